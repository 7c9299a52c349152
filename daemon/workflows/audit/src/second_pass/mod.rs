//! A language model's second look at triage and validation.
//!
//! [`deferrals`] has a cheap model read every thread of the period, [`verdicts`] has a strong one
//! judge the findings against the code, and [`weigh`] limits what either may change.

mod deferrals;
mod verdicts;
mod weigh;

use docket_core::model::{Profile, Session};
use docket_proto::{ModelRequest, Result, counted};

use self::deferrals::Threads;
use self::verdicts::Cases;
pub use self::weigh::confidence_schema;
use super::consent::Consents;
use super::finding::Checked;
use super::indexed::Indexed;
use super::repeats;
use super::scope::Scope;
use super::triaged::Tally;
use super::view::View;

/// The audit that the model is asked about.
pub struct AuditContext<'a> {
    pub indexed: &'a Indexed<'a>,
    pub view: &'a View<'a>,
    /// The pull requests of the period.
    pub tallies: &'a [Tally],
    pub scope: &'a Scope,
}

/// `findings` as the model leaves them, in report order.
pub fn review(
    audit: &AuditContext<'_>,
    request: &ModelRequest,
    mut findings: Vec<Checked>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Checked>> {
    let profile = Profile::load(audit.indexed.job, &request.profile)?;
    let threads = Threads::gather(audit)?;
    if threads.items.is_empty() && !findings.iter().any(verdicts::is_worth_asking) {
        return Ok(findings);
    }
    let consents = Consents::of(audit.view.collection.id);
    let consent = consents.for_cases(request.consent);
    let mut session = Session::open(audit.indexed.job, profile, &consent, || {
        what_is_sent(audit, &threads, &findings)
    })?;

    let unread = threads.review(audit, &mut session, &mut findings)?;
    let is_unjudged = |it: &Checked| it.finding.judgment.is_none() || it.finding.decision.is_some();
    let mut findings = repeats::merge(findings, |one, other| {
        is_unjudged(one) && is_unjudged(other) && audit.indexed.ledger.may_join(one, other)
    });
    findings.iter_mut().for_each(|checked| audit.indexed.ledger.silence(checked));
    findings.sort_by_cached_key(|checked| checked.finding.rank());
    let unjudged = Cases::gather(audit, &findings)?.review(&mut session, &mut findings)?;
    findings.sort_by_cached_key(|checked| checked.finding.rank());
    warnings.extend(shortfall(&session, unread, unjudged));
    Ok(findings)
}

/// What the user is asked to let go.
fn what_is_sent(
    audit: &AuditContext<'_>,
    threads: &Threads,
    findings: &[Checked],
) -> Result<String> {
    let cases = Cases::gather(audit, findings)?;
    let bytes = Session::size_of(&threads.items)? + Session::size_of(&cases.items)?;
    let root = || audit.indexed.checkout.root.display().to_string();
    Ok(format!(
        "{} of {} and the code around {} (about {} kB), then the code around any that the model adds",
        counted(threads.items.len(), "review thread"),
        audit.view.collection.name.clone().unwrap_or_else(root),
        counted(cases.items.len(), "finding"),
        bytes.div_ceil(1000),
    ))
}

/// One warning for all that the model left unanswered.
fn shortfall(session: &Session<'_>, threads: usize, findings: usize) -> Option<String> {
    let missing = [(threads, "thread"), (findings, "finding")].into_iter();
    let missing: Vec<_> =
        missing.filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)).collect();
    (!missing.is_empty()).then(|| {
        format!(
            "The model gave no answer on {}, so the offline result stands there: {}. \
             The next run asks only for what is missing.",
            missing.join(" and "),
            session.setbacks(),
        )
    })
}

//! Threads that nobody answered. They were never agreed, so they are no debt.

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Finding, Result};
use docket_reviews::pull::State;

use super::finding::{self, PullContext};
use super::marker;
use super::triage::Triage;
use super::triaged::{Tally, unsettled_pull};
use super::view::View;

/// These are many and rarely wanted, so they are worked out on request and not stored.
pub fn find(
    job: &Job,
    checkout: &Checkout<'_>,
    view: &View<'_>,
    tallies: &[Tally],
) -> Result<Vec<Finding>> {
    let triage = Triage::new(&view.config.triage);
    let mut contexts = Vec::new();
    for tally in tallies.iter().filter(|tally| tally.examined > 0 && tally.state != State::Closed) {
        let Some((pull, _)) =
            unsettled_pull(&view.source, &view.collection, tally.number, view.config)?
        else {
            continue;
        };
        let candidates = triage.unanswered(&marker::without_markers(&pull));
        if !candidates.is_empty() {
            let related = view.collection.related(&view.source, &pull)?;
            contexts.push(PullContext::without_tickets(pull, related, candidates));
        }
    }
    let checked = finding::check(job, checkout, &contexts)?.into_iter().flatten();
    let mut findings: Vec<_> = checked.map(|checked| checked.finding).collect();
    findings.sort_by_cached_key(Finding::rank);
    Ok(findings)
}

//! Dismisses, snoozes and reopens a finding.

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Choice, DecideParams, Decided, Decision, Error, ErrorCode, Finding, Result};
use jiff::SignedDuration;

use crate::decisions::Decisions;

/// Longer than this is a dismissal, which needs a reason.
const LONGEST_SNOOZE_DAYS: u32 = 3650;
/// In characters. It keeps a decision's file well within the size that is read back.
const LONGEST_REASON: usize = 10_000;

pub fn decide(
    job: &Job,
    checkout: &Checkout<'_>,
    mut finding: Finding,
    params: &DecideParams,
) -> Result<Decided> {
    let usage = |message: &str, hint: &str| Err(Error::new(ErrorCode::Usage, message, hint));
    let reason = params.reason.as_deref().map(str::trim).filter(|reason| !reason.is_empty());
    if reason.is_some_and(|reason| reason.chars().nth(LONGEST_REASON).is_some()) {
        let message = format!("a reason has at most {LONGEST_REASON} characters");
        return usage(&message, "Shorten it, or link to the rest.");
    }
    let (who, when) = (checkout.user_name(), job.now()?);
    let decision = Decision::builder().maybe_reason(reason.map(String::from)).who(who).when(when);
    finding.decision = match params.choice {
        Choice::Reopen => None,
        Choice::Dismiss if reason.is_none() => {
            return usage("a dismissal needs a reason", "Say why with `--reason`.");
        }
        Choice::Dismiss => Some(decision.build()),
        Choice::Snooze { days: days @ 1..=LONGEST_SNOOZE_DAYS } => {
            let length = SignedDuration::from_hours(24 * i64::from(days));
            Some(decision.until(when.checked_add(length).map_err(Error::internal)?).build())
        }
        _ => {
            return usage(
                "a snooze lasts from 1d to 3650d",
                "To silence it for good, use `docket dismiss`.",
            );
        }
    };
    let decisions = Decisions::load(job, &checkout.root)?;
    let files = decisions.replace(&finding, finding.decision.as_ref())?;

    let mut warnings = Vec::new();
    if finding.decision.is_some() && files.first().is_some_and(|file| checkout.ignores(file)) {
        warnings.push(
            "git ignores .docket/decisions, so colleagues will not get this decision.".into(),
        );
    }
    Ok(Decided::builder().finding(finding).files(files).warnings(warnings).build())
}

//! Which findings an audit shows and counts.

use docket_proto::{Classification, Confidence, Counts, Finding, Window, start_of_day};
use docket_reviews::pull::State;
use jiff::Timestamp;

use super::finding::Checked;
use super::triaged::Tally;

pub struct Scope {
    /// Findings from before this are carried over.
    new_since: Timestamp,
    pub period_since: Timestamp,
    /// Debt stays in the report, however old, until it is paid.
    carries_older: bool,
}

impl Scope {
    pub fn new(window: &Window, new_only: bool) -> Self {
        let start = if new_only { window.since } else { window.period.start(window.until) };
        Self {
            new_since: start_of_day(window.since),
            period_since: start_of_day(start),
            carries_older: !new_only,
        }
    }

    pub fn admit(&self, mut checked: Checked) -> Option<Checked> {
        let finding = &mut checked.finding;
        // A reply after the merge makes a finding as new as the reply, and so does paying it down.
        let paid =
            finding.judgment.as_ref().filter(|_| finding.classification != Classification::Valid);
        let paid = paid.filter(|_| finding.decision.is_none()).and_then(|judgment| judgment.when);
        let latest = checked.merged_at.max(finding.deferred_at).max(paid);
        let is_since = |start| finding.pending || latest >= Some(start);
        let is_owed = finding.classification == Classification::Valid
            && finding.confidence != Confidence::Low;
        let is_shown = is_since(self.period_since) || (self.carries_older && is_owed);
        finding.carried_over = !is_since(self.new_since);
        is_shown.then_some(checked)
    }
}

pub fn count(tallies: &[Tally], findings: &[Finding]) -> Counts {
    let mut counts = Counts::default();
    for tally in tallies.iter().filter(|tally| tally.state == State::Merged) {
        counts.prs_scanned += 1;
        counts.threads_examined += tally.examined;
        counts.threads_skipped += tally.settled;
    }
    let classed = |class| {
        findings.iter().filter(|it| it.is_counted() && it.classification == class).count() as u64
    };
    counts.valid = classed(Classification::Valid);
    counts.resolved = classed(Classification::Resolved);
    counts.stale = classed(Classification::Stale);
    counts.guessed = findings.iter().filter(|it| it.is_guessed()).count() as u64;
    counts
}

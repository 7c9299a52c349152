//! `.docket/decisions/ID.json`: what a person decided about a finding.

use docket_proto::Decision;
use docket_reviews::pull::shape::Time;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::folder::{Entry, Filed};
use super::nominations::Nominee;
use super::seen::Seen;
use crate::finding::Checked;
use crate::naming::Telling;

#[derive(Clone, Serialize, Deserialize)]
pub struct DecisionFile {
    pub format_version: u32,
    pub decision: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
    pub reason: Option<String>,
    pub who: String,
    pub when: Time,
    /// For whoever reviews the file; docket goes by its name.
    pub url: Option<String>,
    /// Set if the finding is to stay listed, whatever triage makes of its comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pr: Option<u64>,
    /// The repeats that it was made for, should they part again, and the ids that a thread gets if
    /// its first comments are deleted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// The commit that did the work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The state that was confirmed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen>,
    /// The commits that said `Fixes ID` before it was confirmed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrules: Vec<String>,
    /// The confirmation that holds again when a snooze ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<Box<DecisionFile>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Dismissed,
    Snoozed,
    Done,
    Confirmed,
}

impl Kind {
    /// The oldest format that has it, so that a colleague's older docket reads what it can.
    pub fn format(self) -> u32 {
        match self {
            Self::Dismissed | Self::Snoozed => 1,
            Self::Done | Self::Confirmed => 2,
        }
    }
}

impl Entry for DecisionFile {
    const FOLDER: &str = ".docket/decisions";
    const NOUN: &str = "decision";
    const NEWEST_FORMAT: u32 = 2;

    fn flaw(&self) -> Option<&'static str> {
        (self.decision == Kind::Snoozed && self.until.is_none()).then_some("a snooze needs `until`")
    }

    fn aliases(&self) -> &[String] {
        &self.aliases
    }

    fn nominee(&self, id: &str) -> Option<Nominee> {
        let even_if_settled = self.as_confirmation().is_some();
        Some(Nominee { pull: self.pr?, id: id.into(), even_if_settled })
    }
}

impl Filed<DecisionFile> {
    /// A decision covers what it names, and what was said before it.
    pub fn covers(&self, checked: &Checked) -> bool {
        let is_covered = |it: &Telling| {
            it.raised_at <= self.entry.when.0 || it.names().any(|id| self.is_about(id))
        };
        self.entry.decision == Kind::Confirmed || checked.tellings.iter().all(is_covered)
    }
}

impl DecisionFile {
    /// Set if it is a dismissal, or a snooze that has not ended.
    pub fn silence(&self, now: Timestamp) -> Option<Decision> {
        let until = match self.decision {
            Kind::Dismissed => None,
            Kind::Snoozed => Some(self.until.map(|it| it.0).filter(|&until| now < until)?),
            Kind::Done | Kind::Confirmed => return None,
        };
        let decision = Decision::builder().maybe_until(until).maybe_reason(self.reason.clone());
        Some(decision.who(self.who.clone()).when(self.when.0).build())
    }

    pub fn as_confirmation(&self) -> Option<&Self> {
        if self.decision == Kind::Confirmed { Some(self) } else { self.confirmation.as_deref() }
    }

    /// Tells one confirmation of a finding from the next.
    pub fn key(&self) -> String {
        let head = self.seen.as_ref().and_then(|seen| seen.head.as_deref());
        format!("{} {}", self.when.0, head.unwrap_or_default())
    }
}

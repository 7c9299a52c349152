//! `.docket/edits/ID.json`: how a person corrected a finding's description.

use docket_proto::{Finding, Priority};
use docket_reviews::pull::shape::Time;
use serde::{Deserialize, Serialize};

use super::folder::Entry;
use crate::validate::Pin;

#[derive(Clone, Serialize, Deserialize)]
pub struct EditFile {
    pub format_version: u32,
    pub who: String,
    pub when: Time,
    /// For whoever reviews the file; docket goes by its name.
    pub url: Option<String>,
    /// The ids that its thread gets if the first comments are deleted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    #[serde(flatten)]
    pub changes: Changes,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Pin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    /// For filing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub queued: bool,
}

impl Entry for EditFile {
    const FOLDER: &str = ".docket/edits";
    const NOUN: &str = "edit";
    const NEWEST_FORMAT: u32 = 1;
    const IF_IGNORED: &str = "its finding is described as before";

    fn aliases(&self) -> &[String] {
        &self.aliases
    }

    fn place(&self) -> Option<&Pin> {
        self.changes.at.as_ref()
    }
}

impl Changes {
    /// What several files come to. In each field the newest wins.
    pub fn of<'e>(edits: impl Iterator<Item = &'e EditFile>) -> Self {
        let mut edits: Vec<_> = edits.collect();
        edits.sort_by_key(|edit| edit.when.0);
        edits.into_iter().map(|edit| edit.changes.clone()).fold(Self::default(), |old, new| Self {
            title: new.title.or(old.title),
            priority: new.priority.or(old.priority),
            at: new.at.or(old.at),
            assignee: new.assignee.or(old.assignee),
            queued: new.queued || old.queued,
        })
    }

    /// All but the place, which takes git to find.
    pub fn describe(&self, finding: &mut Finding) {
        self.title.iter().for_each(|title| finding.suggested_title.clone_from(title));
        finding.priority = self.priority.unwrap_or(finding.priority);
        finding.assignee.clone_from(&self.assignee);
        finding.owner = self.assignee.clone().or(finding.owner.take());
        finding.queued = self.queued && finding.ticket.is_none();
    }
}

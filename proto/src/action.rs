//! Acting on findings: people's decisions, and what is written to GitHub.

use std::path::PathBuf;

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::Time;
use crate::{Error, Finding, ListParams, Priority};

/// A person's decision to silence a finding.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Decision {
    /// When a snooze ends. A dismissal has no end.
    #[schemars(with = "Option<Time>")]
    pub until: Option<Timestamp>,
    pub reason: Option<String>,
    pub who: String,
    #[schemars(with = "Time")]
    pub when: Timestamp,
}

/// Records a person's decision about findings of pull requests, or takes it back.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DecideParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    /// A finding's id or link.
    pub id: String,
    /// Further findings that get the same decision.
    #[builder(default)]
    #[serde(default)]
    pub ids: Vec<String>,
    pub choice: Choice,
    /// Required for a dismissal.
    pub reason: Option<String>,
    /// With `done`, the commit that did the work.
    pub commit: Option<String>,
}

/// Corrects how a finding is described, and leaves its status alone.
///
/// What is left out stays as it is, and an empty text takes an earlier edit back.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EditParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    /// A finding's id or link.
    pub id: String,
    pub title: Option<String>,
    pub priority: Option<Priority>,
    /// `PATH:LINE` in the working tree. The path is absolute or relative to `root`.
    pub at: Option<String>,
    pub assignee: Option<String>,
    /// Queue it for filing, or take it out of that queue.
    pub queued: Option<bool>,
    /// Take back an earlier edit of the priority.
    #[builder(default)]
    #[serde(default)]
    pub reset_priority: bool,
    /// First take back all earlier edits.
    #[builder(default)]
    #[serde(default)]
    pub reset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Choice {
    Dismiss,
    Snooze {
        days: u32,
    },
    Reopen,
    /// The work was done.
    Done,
    /// The work is owed.
    Confirm,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Decided {
    /// The first of `findings`.
    pub finding: Finding,
    /// Each as it now stands.
    #[builder(default)]
    #[serde(default)]
    pub findings: Vec<Finding>,
    /// Why others of several ids were left as they were.
    #[builder(default)]
    #[serde(default)]
    pub errors: Vec<Error>,
    /// The files that were written or removed, for the user to commit.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// What may be written to GitHub.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Publish {
    /// Reply to each finding's thread with an `[AUDIT]` marker.
    #[builder(default)]
    #[serde(default)]
    pub markers: bool,
    pub issues: Option<IssueSelection>,
    /// Check and plan everything, and send nothing.
    #[builder(default)]
    #[serde(default)]
    pub dry_run: bool,
    /// For each issue, in place of the team's `audit.labels`.
    pub labels: Option<Vec<String>>,
    /// Who gets each issue, in place of the finding's assignee.
    pub assignee: Option<String>,
    /// Give each issue to its finding's owner.
    #[builder(default)]
    #[serde(default)]
    pub assign_owner: bool,
    /// The findings of one pull request share an issue with a checklist.
    #[builder(default)]
    #[serde(default)]
    pub by_pull: bool,
    /// Post no new marker that would only say "acknowledged".
    #[builder(default)]
    #[serde(default)]
    pub without_acknowledging: bool,
}

methods! {
    "findings.publish": PublishParams => Published;
}

/// Syncs, and then files issues or posts markers for the chosen findings alone.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PublishParams {
    /// The clone, and which of its findings.
    pub selection: ListParams,
    /// If there are any, only these findings, by their ids or links.
    #[builder(default)]
    #[serde(default)]
    pub ids: Vec<String>,
    pub publish: Publish,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Published {
    /// False if GitHub could not be read, in which case nothing was written.
    pub complete: bool,
    pub writes: Vec<Write>,
    pub warnings: Vec<String>,
}

/// The VALID findings that get an issue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IssueSelection {
    /// This priority and higher ones.
    From(Priority),
    Ids(Vec<String>),
}

/// One thing that was, would be, or could not be written.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Write {
    pub finding: String,
    pub target: Target,
    pub body: String,
    pub status: WriteStatus,
    /// Why it was skipped, or why it failed and what to do.
    pub reason: Option<String>,
    /// The issue that was filed, or found.
    pub issue: Option<u64>,
    /// The further findings that share the issue.
    #[builder(default)]
    #[serde(default)]
    pub also: Vec<String>,
    #[builder(default)]
    #[serde(default)]
    pub labels: Vec<String>,
    pub assignee: Option<String>,
    /// The text of docket's own earlier marker or comment, if that is edited in place.
    pub replaces: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    Marker {
        pr: u64,
        comment_id: u64,
    },
    Issue {
        title: String,
    },
    /// docket's one comment on a pull request.
    Comment {
        pr: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WriteStatus {
    Written,
    /// A dry run would have written it.
    Planned,
    /// It is there already.
    Skipped,
    Failed,
}

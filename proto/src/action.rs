//! Acting on findings: people's decisions, and what is written to GitHub.

use std::path::PathBuf;

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::Time;
use crate::{Error, Finding, Priority};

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

/// What an audit may write to GitHub.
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    Marker { pr: u64, comment_id: u64 },
    Issue { title: String },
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

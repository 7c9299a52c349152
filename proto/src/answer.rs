//! What the daemon says back.

use std::path::PathBuf;

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::Time;
use crate::verify::Lead;
use crate::{Evidence, Finding, Period, Result, Write};

/// One frame from the daemon: any number of progress frames, then the outcome.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Response<T> {
    Progress(Progress),
    Done(Result<T>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Progress {
    /// `total` is unknown while a period's end has not been found.
    Working {
        stage: Stage,
        done: u64,
        total: Option<u64>,
    },
    /// A write to GitHub has ended, one way or another. Unlike the others, this is never dropped.
    Wrote(Box<Write>),
    /// A line to show as it is. Never dropped.
    Notice(String),
    Waiting {
        reason: String,
        seconds: Option<u64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    Sync,
    Import,
    Triage,
    Validate,
    Model,
    Search,
    Publish,
    Learn,
    Skills,
    Verify,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DaemonStatus {
    pub pid: u32,
    pub version: String,
    #[schemars(with = "Time")]
    pub started_at: Timestamp,
    pub socket: PathBuf,
    pub index: PathBuf,
    pub index_bytes: u64,
    pub schema_version: u32,
    /// Connections open now, the asking one included.
    pub clients: usize,
    pub repositories: Vec<Coverage>,
}

/// What an answer rests on, and how fresh that is.
#[derive(Builder, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Coverage {
    /// `OWNER/NAME`. Snapshots need not name one.
    pub repository: Option<String>,
    /// The folder of snapshots, if the threads did not come from GitHub.
    pub snapshots: Option<PathBuf>,
    /// When a sync or import last finished. None before the first.
    #[schemars(with = "Option<Time>")]
    pub synced_at: Option<Timestamp>,
    /// Every indexed pull request was read whole since then. A resolution or a deletion after
    /// that may be missing. None for snapshots, and until a full sync has finished.
    #[schemars(with = "Option<Time>")]
    #[serde(default)]
    pub fully_read_at: Option<Timestamp>,
    /// Every pull request active since then is indexed. 1970 means all of history.
    #[schemars(with = "Option<Time>")]
    pub since: Option<Timestamp>,
    pub merged_pulls: u64,
    /// Merged pull requests that were never read.
    pub unread_pulls: u64,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SyncState {
    pub running: bool,
    pub coverage: Vec<Coverage>,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Synced {
    /// False if the sync stopped early. What it had read is kept.
    pub complete: bool,
    pub pulls_read: u64,
    pub requests: u64,
    /// What GitHub charged to the hourly budget.
    pub points: u64,
    pub coverage: Coverage,
    pub warnings: Vec<String>,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Audit {
    /// False if the period is not fully synced, or a sync was tried and failed.
    pub complete: bool,
    pub warnings: Vec<String>,
    pub counts: Counts,
    pub window: Window,
    pub coverage: Coverage,
    /// The commit that findings were checked against. None in a repository without commits.
    pub commit: Option<String>,
    /// The folder for this clone's reports and exported snapshots.
    pub output_folder: PathBuf,
    /// In report order, with low-confidence and pending ones.
    pub findings: Vec<Finding>,
    /// Threads that nobody answered, if they were asked for.
    #[builder(default)]
    pub unanswered: Vec<Finding>,
    /// One for each of `findings`, in the same order, if they were asked for.
    #[builder(default)]
    pub details: Vec<Details>,
    /// Likewise. A possible deferral has none here.
    #[builder(default)]
    #[serde(default)]
    pub leads: Vec<Vec<Lead>>,
    /// Findings that are dismissed or snoozed, and so in no count.
    #[builder(default)]
    pub silenced: Vec<Finding>,
    /// What was, or in a dry run would be, written to GitHub.
    #[builder(default)]
    pub writes: Vec<Write>,
}

/// Merged pull requests only.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Counts {
    pub prs_scanned: u64,
    pub threads_examined: u64,
    /// Threads that an `[AUDIT]` marker has settled.
    pub threads_skipped: u64,
    pub valid: u64,
    pub resolved: u64,
    pub stale: u64,
    /// How many of the `valid` ones only the rules have judged.
    #[serde(default)]
    pub guessed: u64,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Window {
    pub period: Period,
    /// The later of the period's start and the last audit. Older findings are carried over.
    #[schemars(with = "Time")]
    pub since: Timestamp,
    #[schemars(with = "Time")]
    pub until: Timestamp,
    /// The newest trusted `[AUDIT]` marker on a merged pull request.
    #[schemars(with = "Option<Time>")]
    pub last_audit: Option<Timestamp>,
}

#[derive(Builder, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FindingList {
    /// The folder that paths start from. None for a list of several repositories.
    pub root: Option<PathBuf>,
    pub findings: Vec<Finding>,
    /// How many more there are beyond the limit.
    #[builder(default)]
    #[serde(default)]
    pub omitted: usize,
    /// One entry for each origin of threads. Empty if nothing is indexed for this clone.
    pub coverage: Vec<Coverage>,
    pub commit: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FindingDetail {
    /// The folder that paths start from.
    pub root: PathBuf,
    pub finding: Finding,
    pub details: Details,
    /// The later commits most likely to have done the work, best first.
    #[builder(default)]
    #[serde(default)]
    pub leads: Vec<Lead>,
    pub coverage: Coverage,
    pub commit: Option<String>,
    pub warnings: Vec<String>,
}

/// What a person needs beside a finding in order to judge it.
#[derive(Builder, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Details {
    pub pull_title: Option<String>,
    pub conversation: Vec<Message>,
    /// The code as it was reviewed.
    pub code_then: Option<Excerpt>,
    /// For a pull request's finding, the whole function or section around the place.
    pub code_now: Option<Excerpt>,
    /// What became of each name that the conversation mentions.
    #[builder(default)]
    #[serde(default)]
    pub names: Vec<Evidence>,
    /// TODO and FIXME notes at the place, then and now.
    #[builder(default)]
    #[serde(default)]
    pub notes: Vec<Evidence>,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Message {
    /// None for a deleted account.
    pub author: Option<String>,
    #[schemars(with = "Time")]
    pub created_at: Timestamp,
    pub body: String,
    pub url: Option<String>,
    /// The part of `body` that asks for the work.
    pub request: Option<String>,
    /// The part of `body` that puts it off.
    pub deferral: Option<String>,
}

/// A few lines of a file.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Excerpt {
    pub path: String,
    pub first_line: u32,
    /// The line that the finding is about.
    pub focus_line: u32,
    pub lines: Vec<String>,
}

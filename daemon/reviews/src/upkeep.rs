//! What syncs know of the ways in which a collection may differ from GitHub.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Stored beside its collection. Changing it needs a new table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Upkeep {
    /// The pull requests that GitHub lists and does not give, each with the cause.
    pub unread: BTreeMap<u64, String>,
    /// Edits of review comments before this time have been read.
    pub edits_since: Option<Timestamp>,
    /// Every stored pull request has been read whole since this time.
    pub fully_read_at: Option<Timestamp>,
    pub round: Option<Round>,
    pub issue_count: Option<IssueCount>,
    pub refusals: Refusals,
    /// The login of the token that last synced, unless that was an app's.
    pub viewer: Option<String>,
}

/// One pass that reads every stored pull request again, the newest first.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Round {
    pub began: Timestamp,
    /// The numbers from here up are done.
    pub reached: u64,
}

/// GitHub lists no deletions, but its total falls behind when there is one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct IssueCount {
    pub total: usize,
    /// Issues above this one came later.
    pub highest: u64,
}

/// What the token was refused, and a sync went on without. Each holds the next step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Refusals {
    pub commits: Option<String>,
    pub parent: Option<String>,
    pub roles: Option<String>,
}

impl Refusals {
    pub fn warnings(&self) -> impl Iterator<Item = String> + use<> {
        let all = [
            (
                &self.commits,
                "commits, so merges were found by their subjects alone, and verdicts are less sure",
            ),
            (&self.parent, "the repository that this one is a fork of"),
            (
                &self.roles,
                "who has write access, so markers and issues by private members count for nothing",
            ),
        ];
        let worded = all
            .map(|(step, what)| Some(format!("The token may not read {what}. {}", step.as_ref()?)));
        worded.into_iter().flatten()
    }
}

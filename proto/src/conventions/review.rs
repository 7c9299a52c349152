//! What only a person may decide.

use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Candidate, Change};

/// Gives the candidates that wait for a decision, after completing one that was interrupted.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct QueueParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Queue {
    /// In file order, each text once.
    pub candidates: Vec<Candidate>,
    /// Groups of texts that may say the same, each with a candidate. The first is the one to keep.
    #[builder(default)]
    pub similar: Vec<Vec<String>>,
}

labelled! {
    /// A person's decision on a candidate.
    Ruling {
        Approve = "approve",
        Reject = "reject",
    }
}

/// Decides on a candidate that waits for review, or with `new_text` rewords an active rule. The answer comes once that is on disk.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RulingParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    /// The candidate's text.
    pub text: String,
    pub ruling: Ruling,
    /// With `approve`: the wording to approve in place of the candidate's.
    pub new_text: Option<String>,
}

/// Takes an active convention or anti-pattern away from agents. It is not learned again.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RetireParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    pub text: String,
}

/// Makes one entry of several wordings. Later observations of any of them count towards it.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct MergeParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    /// The candidate or active convention that stays.
    pub text: String,
    /// The candidates that join it.
    pub others: Vec<String>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Revised {
    /// The new lines of the changelog.
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
}

/// Lifts a rejection, so that the text can become a candidate again.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct UnrejectParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    pub text: String,
}

/// Deletes the store, the rule files and the managed block. Ask the user first.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ResetParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Reset {
    /// Files and folders that are gone, relative to the project's root.
    pub removed: Vec<String>,
    /// Files that lost only the block.
    pub edited: Vec<String>,
    pub warnings: Vec<String>,
}

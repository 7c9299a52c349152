//! Learning by a reader: it gets review threads, and proposes rules.

use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LearnedHabit, Standing};
use crate::Json;

/// Gives accepted review threads that no reader has had, in groups of alike ones. It changes
/// nothing in the project.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FeedbackParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    pub repo: Option<String>,
    /// About how many threads. By default, as many as fit into 24 kB.
    pub limit: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FeedbackBatch {
    pub instructions: String,
    /// Names these threads. Proposals that carry it mark them as read. None if there are none.
    pub token: Option<String>,
    /// What need not be proposed again.
    pub known: Vec<KnownRule>,
    pub groups: Vec<Vec<FeedbackThread>>,
    /// The unread threads beyond these.
    pub remaining: usize,
    pub warnings: Vec<String>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct KnownRule {
    pub text: String,
    pub standing: Standing,
}

/// A thread in short. Other people wrote it.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FeedbackThread {
    pub id: String,
    pub pr: u64,
    pub path: String,
    /// The commented line.
    pub code: String,
    /// The reviewer's comment, and then the replies, each after `reviewer: ` or `other: `.
    pub said: Vec<String>,
}

/// A rule that a reader drew from threads.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Proposal {
    /// One imperative sentence of at most 240 characters.
    pub text: String,
    /// The ids of the threads that ask for it, from two pull requests or more.
    pub threads: Vec<String>,
}

/// Checks a reader's rules against the threads that they cite, and makes candidates of the sound
/// ones. None becomes active until a person approves it.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ProposeParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    pub repo: Option<String>,
    /// The model's or agent's name.
    pub reader: String,
    /// That of the batch which was read.
    pub token: Option<String>,
    #[schemars(with = "Vec<Proposal>")]
    pub rules: Vec<Json>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Proposed {
    pub habits: Vec<LearnedHabit>,
    pub refused: Vec<RefusedRule>,
    pub warnings: Vec<String>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct RefusedRule {
    pub text: String,
    pub cause: String,
}

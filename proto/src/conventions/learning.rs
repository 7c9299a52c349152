//! Learning conventions from review threads.

use std::path::PathBuf;

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Citation;
use crate::json::Time;
use crate::{Coverage, ModelRequest};

/// How many habits are taken when no limit is given.
pub const LEARN_LIMIT: usize = 10;

/// Makes candidates of the feedback that reviewers keep giving, and authors accept, in the indexed
/// pull requests. It syncs nothing, makes nothing active, and counts no thread twice.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LearnParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    /// `OWNER/NAME`, if not the clone's own repository.
    pub repo: Option<String>,
    /// How many of the best habits to take, those of earlier runs included. By default, 10. With
    /// a model: after how many new ones to stop, and by default not before all is read.
    pub limit: Option<usize>,
    /// Give the answer, and leave the project's store as it is.
    #[builder(default)]
    #[serde(default)]
    pub dry_run: bool,
    /// A language model that reads the threads which no reader has had, and proposes the habits.
    pub model: Option<ModelRequest>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Learned {
    /// Best first.
    pub habits: Vec<LearnedHabit>,
    /// How many more a higher limit would give.
    pub beyond_limit: usize,
    pub dry_run: bool,
    /// Threads of merged pull requests that a person other than the author opened.
    pub threads_read: u64,
    /// Those among them whose point the author took.
    pub threads_accepted: u64,
    /// With a model: those that it has not read yet.
    #[builder(default)]
    pub threads_unread: usize,
    pub coverage: Vec<Coverage>,
    #[schemars(with = "Time")]
    pub as_of: Timestamp,
    pub warnings: Vec<String>,
}

/// Feedback that recurs.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LearnedHabit {
    /// The wording that the store knows it by.
    pub text: String,
    pub standing: Standing,
    /// The accepted threads that give it.
    pub threads: usize,
    /// The pull requests that those are in.
    pub pulls: usize,
    /// The threads that this run counted for the first time.
    pub new_threads: usize,
    /// The model that worded it in this run.
    pub worded_by: Option<String>,
    /// Up to 30 of the threads.
    pub evidence: Vec<Citation>,
}

labelled! {
    /// What a learned habit is to the store.
    Standing {
        /// This run makes it a candidate, ready for review.
        New = "new",
        /// It was a candidate already.
        Candidate = "candidate",
        /// A person approved it, perhaps in other words.
        Approved = "approved",
        Rejected = "rejected",
    }
}

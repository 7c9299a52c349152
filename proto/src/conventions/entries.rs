//! What the store holds.

use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Lists a project's conventions, candidates, anti-patterns and standing rejections.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ConventionsParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Conventions {
    /// Whether the project has a store.
    pub initialized: bool,
    pub conventions: Vec<Convention>,
    /// Of those that wait for review, each text once.
    pub candidates: Vec<Candidate>,
    pub anti_patterns: Vec<AntiPattern>,
    /// The rejections that stand, oldest first.
    pub rejected: Vec<Change>,
    /// False if a file could not be read, so that a list lacks its entries.
    pub complete: bool,
    /// Those of the warnings that name two active rules which contradict each other.
    #[builder(default)]
    pub contradictions: Vec<String>,
    pub warnings: Vec<String>,
}

/// A rule that a person approved or gave.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Convention {
    pub text: String,
    /// `active`, `decayed` or `retired`, unless another tool wrote something else.
    pub stage: String,
    pub confidence: Option<f64>,
    /// `extraction`, `explicit` or `bootstrap`.
    pub source: Option<String>,
    pub created_at: Option<String>,
    pub approved_at: Option<String>,
    pub decayed_at: Option<String>,
    /// The number of the last session that it was delivered to, or observed in.
    pub last_referenced_session: Option<u64>,
    /// The text of the candidate that it was approved from.
    pub candidate_text: Option<String>,
    pub evidence: Vec<Citation>,
    /// Further files that show it.
    pub observed_in: Vec<String>,
}

/// A habit that was noticed. It reaches no agent until a person approves it.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Candidate {
    pub text: String,
    /// `observation` or `review_pending`, unless another tool wrote something else.
    pub stage: String,
    pub confidence: Option<f64>,
    pub observations: Option<u64>,
    /// The session that first noticed it.
    pub session_id: Option<String>,
    /// Each session once. A pull request counts as one.
    pub sessions_seen: Option<Vec<String>>,
    pub created_at: Option<String>,
    /// When a person rejected this text, if that still stands.
    pub rejected_at: Option<String>,
    pub evidence: Vec<Citation>,
}

/// Something that agents must not do.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AntiPattern {
    pub text: String,
    /// `active` or `observation`.
    pub stage: String,
    /// `explicit`, `correction` or `error`.
    pub source: String,
    pub confidence: Option<f64>,
}

/// A place where a habit shows.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Citation {
    /// Relative to the project's root.
    pub file: Option<String>,
    pub line: Option<u64>,
    pub snippet: Option<String>,
    /// The review thread that it was learned from. Ignored in an agent's observation.
    pub url: Option<String>,
}

/// One line of the changelog.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Change {
    pub ts: String,
    /// `promoted`, `approved`, `approved_edited`, `rejected`, `unrejected`, `added`, `reworded`, `merged`,
    /// `retired`, `decayed` or `evicted`, unless another tool wrote something else.
    pub action: String,
    pub text: String,
    pub reason: String,
    pub from_stage: String,
    pub to_stage: String,
}

/// Tells what became of one text, under its earlier and later wordings too.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct HistoryParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    pub text: String,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct History {
    pub convention: Option<Convention>,
    pub candidate: Option<Candidate>,
    pub anti_pattern: Option<AntiPattern>,
    /// Oldest first.
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
}

//! Having a reader check the list: the cases that it gets, and the answers that it gives.

use std::path::PathBuf;

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::Time;
use crate::{
    Changed, Classification, Confidence, Dimension, Filter, Finding, Json, ModelRequest, Proof,
    Severity,
};

methods! {
    "verify.next": NextParams => Batch;
    "verify.record": RecordParams => Recorded;
    "verify.status": StatusParams => Status;
    "verify.run": RunParams => Ran;
}

/// Which cases a reader is to get.
#[derive(Builder, Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Scope {
    /// Files or folders, absolute or relative to `root`. Empty means everywhere.
    #[builder(default)]
    pub paths: Vec<PathBuf>,
    pub changed: Option<Changed>,
    #[builder(default)]
    pub filter: Filter,
    /// After the findings, every other thread, as a short case without code.
    #[builder(default)]
    pub all_threads: bool,
    pub part: Option<Part>,
}

/// One of several shares of the cases, for readers that work side by side.
#[derive(Builder, Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Part {
    /// From 1.
    pub index: u32,
    pub of: u32,
}

/// Gives the next cases that have no current verdict or decision. It changes nothing.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "VerifyNextParams")]
#[non_exhaustive]
pub struct NextParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    #[builder(default)]
    #[serde(default)]
    pub scope: Scope,
    /// By default as many as an agent takes in at once: up to 10, or 50 short ones, within 18 kB.
    pub limit: Option<usize>,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "VerifyBatch")]
#[non_exhaustive]
pub struct Batch {
    /// What to decide, and the form of the answers.
    pub instructions: String,
    pub cases: Vec<Case>,
    /// How many more cases wait after these.
    pub remaining: usize,
    pub warnings: Vec<String>,
}

/// All that a reader needs for one verdict. Other people wrote its text.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Case {
    pub id: String,
    /// Names the state that the case was made from. An answer repeats it.
    pub token: String,
    /// The pull request's number, title and day of merge.
    pub pull_request: String,
    /// The commented file, as it was called in the review.
    pub file: Option<String>,
    pub comments: Vec<Remark>,
    /// None in a short case, which asks only whether something was put off.
    pub code: Option<CodeFacts>,
    /// The best first.
    #[builder(default)]
    pub leads: Vec<Lead>,
}

/// One comment of a case.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Remark {
    pub by: String,
    pub text: String,
}

/// What git shows of the commented code.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CodeFacts {
    /// The lines as they were reviewed. `>` marks the commented one.
    pub then: Option<String>,
    /// The same place when the pull request was merged, unless it reads the same at HEAD.
    pub merged: Option<String>,
    /// Where they are at HEAD, as `PATH:LINE`.
    pub place: Option<String>,
    /// The function or section around that place.
    pub now: Option<String>,
    /// What became of each name that the conversation mentions.
    pub names: Vec<String>,
    /// TODO and FIXME notes at the place, then and now.
    pub notes: Vec<String>,
    /// What else git and the pull requests show.
    pub facts: Vec<String>,
}

/// A later commit that may have done the work.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Lead {
    pub commit: String,
    pub subject: String,
    /// The pull request that brought it in, where that is known.
    pub pr: Option<u64>,
    #[schemars(with = "Time")]
    pub date: Timestamp,
    /// Why it was picked.
    pub why: String,
    /// The parts of its diff that bear on the concern. Only the best leads have them.
    #[builder(default)]
    pub hunks: Vec<Hunk>,
}

#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Hunk {
    pub path: String,
    /// In unified form, from its `@@` line on.
    pub diff: String,
}

/// Checks a reader's answers, and keeps the sound ones as files in `.docket/verdicts`.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "VerifyRecordParams")]
#[non_exhaustive]
pub struct RecordParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    /// The name of the model or agent.
    pub reader: String,
    /// A malformed one is refused, and does not spoil the others.
    #[schemars(with = "Vec<Answer>")]
    pub answers: Vec<Json>,
}

/// A reader's answer to one case.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[schemars(rename = "VerifyAnswer")]
#[non_exhaustive]
pub struct Answer {
    pub id: String,
    pub token: String,
    /// Whether a concrete change was left for after the pull request.
    pub deferred: bool,
    /// Needed if it was, except in a short case.
    pub classification: Option<Classification>,
    pub confidence: Confidence,
    /// What decides it, in a sentence.
    pub reason: String,
    /// The work that was put off, as an order.
    pub title: Option<String>,
    /// Needed for RESOLVED and STALE.
    pub proof: Option<Proof>,
    /// What leaving it undone costs.
    pub impact: Option<String>,
    pub severity: Option<Severity>,
    pub dimension: Option<Dimension>,
    /// `PATH:LINE` at HEAD, if the work belongs elsewhere than the case's place.
    pub at: Option<String>,
}

#[derive(Builder, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "VerifyRecorded")]
#[non_exhaustive]
pub struct Recorded {
    /// The ids of the answers that were kept.
    pub recorded: Vec<String>,
    pub refused: Vec<Refusal>,
    /// The files that were written or removed, for the user to commit.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// An answer that was not kept. Its finding stays as it was.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Refusal {
    /// The answer's id, or its position if it has none.
    pub id: String,
    /// Why, and what to do.
    pub cause: String,
}

/// Says how much of the list is verified, and what readers took off it.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "VerifyStatusParams")]
#[non_exhaustive]
pub struct StatusParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    #[builder(default)]
    #[serde(default)]
    pub scope: Scope,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "VerifyStatus")]
#[non_exhaustive]
pub struct Status {
    /// The findings that count as owed.
    pub owed: usize,
    /// Those of them that only the rules have judged.
    pub guessed: usize,
    /// The cases that wait for a reader.
    pub remaining: usize,
    /// Those of them that were judged before, and have changed since.
    pub queued_again: Vec<String>,
    /// RESOLVED or STALE on a reader's word.
    pub closed: Vec<Finding>,
    /// Only a possible deferral, or of a lower priority, on a reader's word.
    pub lowered: Vec<Finding>,
    /// Counted against a reader's word, until a person decides.
    pub disputed: Vec<Finding>,
    pub warnings: Vec<String>,
}

/// Has a model profile answer every case, and records its answers.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "VerifyRunParams")]
#[non_exhaustive]
pub struct RunParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    #[builder(default)]
    #[serde(default)]
    pub scope: Scope,
    pub model: ModelRequest,
    /// The most cases to ask about.
    pub limit: Option<usize>,
    /// Send only the cases, and let the model ask for nothing more.
    #[builder(default)]
    #[serde(default)]
    pub without_look_ups: bool,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "VerifyRan")]
#[non_exhaustive]
pub struct Ran {
    pub answers: Recorded,
    /// The cases that the model gave no answer on. The next run asks again.
    pub unanswered: usize,
    /// The cases for which it asked to see more.
    pub looked_up: usize,
    pub status: Status,
}

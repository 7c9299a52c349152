//! How habits and rules enter the store.

use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Citation;

labelled! {
    /// Why the code shows a habit.
    Intent {
        /// The project chose it. Only these are recorded.
        Intentional = "intentional",
        Incidental = "incidental",
        FrameworkImposed = "framework-imposed",
        Uncertain = "uncertain",
    }
}

/// Reports a habit of the project. After 3 observations in 2 sessions it is offered for review.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ObserveParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    /// The habit in one sentence. To count towards a candidate, repeat that one's text.
    pub text: String,
    /// By default, the session that started last.
    pub session_id: Option<String>,
    /// At least two different files that exist. Each snippet is read from its file.
    pub evidence: Vec<Citation>,
    /// By default, `intentional`.
    pub classification: Option<Intent>,
}

labelled! {
    /// What an observation did.
    Effect {
        /// It began a candidate.
        Created = "created",
        /// It counted towards a candidate.
        Counted = "counted",
        /// It counted towards a candidate, which is now ready for review.
        Promoted = "promoted",
        /// It is an active convention already, and keeps that from decaying.
        Reinforced = "reinforced",
        /// Nothing: a person rejected this text.
        Suppressed = "suppressed",
        /// Nothing: the habit is not intentional.
        Dropped = "dropped",
        /// Nothing: its review thread was counted before.
        Repeated = "repeated",
    }
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Observed {
    pub effect: Effect,
    /// The wording that the store knows it by.
    pub text: String,
    /// The candidate's count afterwards; 0 if it counted towards none.
    #[builder(default)]
    pub observations: u64,
    /// The candidate's distinct sessions, likewise.
    #[builder(default)]
    pub sessions: usize,
    /// Other candidates and active conventions that may say the same.
    #[builder(default)]
    pub similar: Vec<String>,
    /// Of the citations that were not counted.
    #[builder(default)]
    pub warnings: Vec<String>,
}

/// Makes a rule active at once. Only for a person's own instruction, which counts as approval.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AddRuleParams {
    /// Any folder of the project, as an absolute path.
    pub root: PathBuf,
    /// At most 500 characters.
    pub text: String,
    /// It says what not to do.
    #[builder(default)]
    #[serde(default)]
    pub anti_pattern: bool,
    /// By default, the session that started last.
    pub session_id: Option<String>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AddedRule {
    /// The wording that the store knows it by.
    pub text: String,
    /// False if the store had this text already.
    pub is_new: bool,
}

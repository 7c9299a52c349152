//! What the gate methods answer. Lists of findings hold ids, oldest first.

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FindingState, GateDecision, GateStatus, GateWarning, Reason};
use crate::json::Time;
use crate::{FindingList, Json};

/// A reason, a warning or a request for changes, in words.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Explanation {
    /// The reason or warning; or else `blocking_findings`, `changes_requested` or `check_failed`.
    pub code: String,
    /// The cause and the next step. It may quote other people's text.
    pub message: String,
}

/// A run, as a reviewer should know it before starting.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Loaded {
    pub run_id: Option<String>,
    /// `BLOCKED` if the run could not be read. Otherwise null, as loading judges nothing.
    pub status: Option<GateStatus>,
    pub reasons: Vec<Reason>,
    pub warnings: Vec<GateWarning>,
    pub explanations: Vec<Explanation>,
    /// The file was read, or was found not to exist yet.
    pub review_context_loaded: bool,
    /// Always false.
    pub review_context_updated: bool,
    /// Relative to the project's root. Null without a valid run id.
    pub context_file_path: Option<String>,
    pub unresolved_findings: Vec<String>,
    /// The unresolved findings that the next submission must account for.
    pub blocking: Vec<String>,
    /// Every finding of the run, resolved ones too.
    pub findings: Vec<RunFinding>,
    /// Markdown for the reviewer's prompt. Null when blocked.
    pub summary: Option<String>,
    /// Null unless review debt was asked for and could be looked up.
    pub debt: Option<FindingList>,
}

/// What became of a submission.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Recorded {
    pub run_id: Option<String>,
    pub gate: Option<String>,
    pub status: GateStatus,
    #[builder(default)]
    pub reasons: Vec<Reason>,
    #[builder(default)]
    pub warnings: Vec<GateWarning>,
    #[builder(default)]
    pub explanations: Vec<Explanation>,
    /// From 1. Null if the submission got no entry.
    pub round: Option<u32>,
    /// A person must decide how to go on.
    #[builder(default)]
    pub handoff_required: bool,
    pub handoff_payload: Option<Handoff>,
    /// The file was read, or was found not to exist yet.
    pub review_context_loaded: bool,
    /// This call wrote the file.
    pub review_context_updated: bool,
    /// Relative to the project's root. Null without a valid run id.
    pub context_file_path: Option<String>,
    /// All that are unresolved after this call.
    #[builder(default)]
    pub unresolved_findings: Vec<String>,
    #[builder(default)]
    pub new_findings: Vec<String>,
    #[builder(default)]
    pub resolved_findings: Vec<String>,
    #[builder(default)]
    pub reopened_findings: Vec<String>,
    /// Unresolved both before and after this call.
    #[builder(default)]
    pub carry_forward_findings: Vec<String>,
    /// Unresolved blocking findings of which the submission says nothing.
    #[builder(default)]
    pub missing_dispositions: Vec<String>,
    /// The id of each submitted finding, in the submission's order. Empty when blocked.
    #[builder(default)]
    pub report_ids: Vec<String>,
    /// Every finding of the run, resolved ones too.
    #[builder(default)]
    pub findings: Vec<RunFinding>,
    pub enforcement: Enforcement,
}

/// What an orchestrator checks before it believes a result.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Enforcement {
    pub required_invocations: Vec<String>,
    pub actually_invoked: Vec<String>,
    /// Required reviewers that did not run.
    pub missing_invocations: Vec<String>,
    /// The file holds this submission's entry.
    pub context_file_written: bool,
    pub invocation_evidence: Vec<Invocation>,
    pub finding_identity_checks_passed: bool,
    pub completeness_passed: bool,
}

/// Proof of one write of a run file.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Invocation {
    pub skill: String,
    #[schemars(with = "Time")]
    pub invoked_at: Timestamp,
    /// The run file, relative to the project's root.
    pub artifact_ref: String,
    /// `sha256:` and the SHA-256 of the file's bytes. The next update makes it stale.
    pub output_digest: String,
}

/// What a person needs in order to decide about a gate that hit a limit.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Handoff {
    pub run_id: String,
    /// The gate.
    pub failed_stage: String,
    pub failure_summary: String,
    /// Submissions to the gate since its rounds last started, blocked ones too.
    pub attempts_made: u32,
    /// Those of them that counted as a round.
    pub review_rounds_attempted: u32,
    pub artifacts_reviewed: Vec<String>,
    pub recommended_next_actions: Vec<String>,
    pub resume_conditions: Vec<String>,
}

/// A finding as its run keeps it.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RunFinding {
    pub finding_id: String,
    /// Only a file that docket did not write can lack a title or an artifact.
    pub title: Option<String>,
    /// `critical`, `high`, `medium`, `warning`, `low` or `unknown`.
    pub severity: String,
    pub blocking: bool,
    pub owner: String,
    pub artifact: Option<String>,
    pub line: Option<u32>,
    pub status: FindingState,
    pub first_seen_gate: Option<String>,
    pub resolved_in_gate: Option<String>,
    pub supersedes: Vec<String>,
    /// Findings that read alike, and that no reviewer has yet called the same or distinct.
    #[builder(default)]
    #[serde(default)]
    pub similar_to: Vec<String>,
    /// The finding that this one was folded into.
    #[serde(default)]
    pub same_as: Option<String>,
    pub reported_by: Vec<String>,
    /// Later reports, each with `gate`, `reviewer`, `title`, `artifact` and `line`.
    pub sightings: Vec<Json>,
    /// The reviewer's own id for it.
    pub label: Option<Json>,
    pub category: Option<Json>,
    pub detail: Option<Json>,
    pub recommendation: Option<Json>,
    /// An object with any further fields.
    pub other: Json,
}

/// Whether a result may be believed.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Verified {
    /// The result's own status if it is verified, or else `BLOCKED`.
    pub status: GateStatus,
    /// Its digest is that of the run file.
    pub verified: bool,
    pub reasons: Vec<Reason>,
    pub explanations: Vec<Explanation>,
    pub context_file_path: Option<String>,
}

/// What became of a decision.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct GateDecided {
    pub run_id: Option<String>,
    pub gate: Option<String>,
    pub decision: Option<GateDecision>,
    /// `BLOCKED` if it could not be recorded, and otherwise null.
    pub status: Option<GateStatus>,
    pub reasons: Vec<Reason>,
    pub explanations: Vec<Explanation>,
    /// False too if the run's last entry was this decision already.
    pub review_context_updated: bool,
    pub context_file_path: Option<String>,
    /// The round that the gate's next submission will be. Null once the run is aborted.
    pub next_round: Option<u32>,
    /// Whether the run had any entry for this gate. If not, a name may be misspelled.
    pub gate_known: bool,
    pub unresolved_findings: Vec<String>,
}

/// A project's runs.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RunList {
    /// In the order of their ids.
    pub runs: Vec<RunOverview>,
    /// One for each file that could not be read, with its name and line.
    pub warnings: Vec<String>,
}

/// Where one run stands.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RunOverview {
    pub run_id: String,
    /// The file that was read, relative to the project's root.
    pub context_file_path: String,
    pub artifact_id: Option<String>,
    /// This and the next three are of the latest entry.
    pub gate: Option<String>,
    pub status: Option<GateStatus>,
    pub decision: Option<GateDecision>,
    #[schemars(with = "Option<Time>")]
    pub recorded_at: Option<Timestamp>,
    pub aborted: bool,
    pub gate_entries: usize,
    pub unresolved: usize,
    /// How many of the unresolved findings are blocking.
    pub blocking: usize,
    pub resolved: usize,
}

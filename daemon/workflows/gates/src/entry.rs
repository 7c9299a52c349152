//! The entry that a submission earns. It holds all that a retry needs to give the same result.

use docket_proto::gates::{Explanation, GateStatus, GateWarning, Reason};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::input::invalid;
use super::refusal::{Refusal, explain, some_of};
use super::run::{RECORDER, Run, Tracked, is_by_docket};
use super::submission::{Disposition, Reviewer, Submission};
use super::update::update;
use super::verdict::{self, ROUND_LIMIT};
use super::vocabulary::Stance;
use super::yaml::{Flaw, Map, Yaml};

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub gate: String,
    pub round: u32,
    pub status: GateStatus,
    pub reasons: Vec<Reason>,
    pub artifact_id: Option<String>,
    reviewers: Vec<Value>,
    pub new_findings: Vec<String>,
    pub resolved_findings: Vec<String>,
    pub reopened_findings: Vec<String>,
    pub carry_forward_findings: Vec<String>,
    prior_findings: Vec<Disposition>,
    pub report_ids: Vec<String>,
    pub missing_dispositions: Vec<String>,
    pub handoff_required: bool,
    pub warnings: Vec<GateWarning>,
    pub explanations: Vec<Explanation>,
    recorded_by: String,
    pub recorded_at: Timestamp,
    input_digest: String,
}

impl Entry {
    /// The run's last entry, if `submission` made it.
    pub fn of_retry(run: &Run, submission: &Submission) -> Option<Self> {
        let last = run.entries().pop().filter(|entry| is_by_docket(entry))?;
        (last.text("input_digest")? == submission.digest).then_some(())?;
        let entry: Self = serde_json::from_value(last.to_json()).ok()?;
        // Someone has edited the findings since, and the old answer would be a false all-clear.
        let is_outdated =
            entry.status == GateStatus::Pass && run.findings.iter().any(Tracked::blocks);
        (!is_outdated).then_some(entry)
    }

    /// Judges `submission` and, unless it is blocked, updates the run's findings.
    pub fn judge(run: &mut Run, submission: &Submission, now: Timestamp) -> Result<Self, Refusal> {
        let update = update(&run.findings, submission).map_err(|_| {
            let advice =
                "thousands of its findings read alike: give them `finding_id` or `distinct`";
            invalid(Flaw::at(None, advice))
        })?;
        let round = run.streak(&submission.gate).rounds_used + 1;
        let obstacles = verdict::obstacles(run.is_aborted(), submission, &update, round);
        let (warnings, mut remarks): (Vec<_>, Vec<_>) = run.reading_warnings().into_iter().unzip();
        let mut entry = Self {
            gate: submission.gate.clone(),
            round,
            status: GateStatus::Blocked,
            reasons: obstacles.iter().map(|obstacle| obstacle.reason).collect(),
            artifact_id: submission
                .artifact_id
                .as_deref()
                .or(run.setting("artifact_id"))
                .map(Into::into),
            reviewers: submission.reviewers.iter().map(as_listed).collect(),
            new_findings: Vec::new(),
            resolved_findings: Vec::new(),
            reopened_findings: Vec::new(),
            carry_forward_findings: run.ids_where(Tracked::is_unresolved),
            prior_findings: submission.dispositions.clone(),
            report_ids: Vec::new(),
            missing_dispositions: update.unmentioned,
            handoff_required: obstacles.iter().any(|obstacle| is_limit(obstacle.reason)),
            warnings,
            explanations: obstacles.iter().map(Refusal::explanation).collect(),
            recorded_by: RECORDER.into(),
            recorded_at: now,
            input_digest: submission.digest.clone(),
        };
        entry.reasons.dedup();

        if obstacles.is_empty() {
            entry.note_changes(&run.findings, &update.findings);
            (run.findings, entry.report_ids) = (update.findings, update.report_ids);
            entry.explanations = verdict::objections(run, submission);
            let passes = entry.explanations.is_empty();
            entry.status = if passes { GateStatus::Pass } else { GateStatus::RequestChanges };
            entry.handoff_required = !passes && round == ROUND_LIMIT;
            if let Some(ids) = some_of(&update.resolved_but_reported) {
                let warning = GateWarning::ResolvedButReported;
                let message = format!(
                    "Listed as resolved but also reported, so still unresolved: {ids}. \
                     Mark the report `distinct` if it is another problem."
                );
                entry.warnings.push(warning);
                remarks.push(explain(warning.label(), message));
            }
        }
        entry.explanations.extend(remarks);
        Ok(entry)
    }

    fn note_changes(&mut self, before: &[Tracked], after: &[Tracked]) {
        self.carry_forward_findings.clear();
        for (at, finding) in after.iter().enumerate() {
            let list = match (before.get(at).map(Tracked::is_unresolved), finding.is_unresolved()) {
                (None, _) => &mut self.new_findings,
                (Some(true), true) => &mut self.carry_forward_findings,
                (Some(true), false) => &mut self.resolved_findings,
                (Some(false), true) => &mut self.reopened_findings,
                (Some(false), false) => continue,
            };
            list.push(finding.id.clone());
        }
    }

    /// Its form in the file, with the reports and whatever else the submission said.
    pub fn to_map(&self, submission: &Submission) -> Map {
        let mut map = Yaml::from(json!(self)).map().cloned().unwrap_or_default();
        let reports = submission.reports.iter().zip(&self.report_ids);
        map.put("reports", Yaml::List(reports.map(|(report, id)| report.as_stored(id)).collect()));
        let mut given = submission.as_given.clone();
        // Only `decide` may write this, as later rounds obey it.
        if let Some(decision) = given.remove("decision") {
            map.put("original_decision", decision);
        }
        map.absorb(given);
        map
    }
}

fn is_limit(reason: Reason) -> bool {
    matches!(reason, Reason::ReconciliationLimit | Reason::RoundLimit | Reason::RuntimeLimit)
}

fn as_listed(Reviewer { name, stance }: &Reviewer) -> Value {
    match stance {
        Stance::Pass => json!(name),
        _ => json!({ "name": name, "status": stance.label() }),
    }
}

//! `gate.record`

use std::collections::BTreeSet;

use docket_core::job::LocalJob;
use docket_proto::gates::{
    Enforcement, GateStatus, Handoff, Invocation, Reason, RecordParams, Recorded,
};
use docket_proto::{Result, project_root};

use super::entry::Entry;
use super::refusal::Refusal;
use super::run::{Run, Tracked};
use super::store::{self, RunId, Saved};
use super::submission::Submission;
use super::update::Update;
use super::yaml::Yaml;
use super::{SKILL, input, verdict};

const MOST_FLAWS_SHOWN: usize = 100;

pub fn record(job: &LocalJob, params: &RecordParams) -> Result<Recorded> {
    let (root, now) = (project_root(&params.root)?, job.now()?);
    let map = match input::read(&params.submission.0) {
        Ok(map) => map,
        Err(refusal) => return Ok(refused(None, &refusal)),
    };
    let mut submission = Submission::read(&map);
    let mut flaws = std::mem::take(&mut submission.flaws).into_iter().map(input::invalid);
    let id = match input::run_id(&map) {
        Ok(id) => match flaws.next() {
            None => id,
            Some(first) => return Ok(malformed(Some(&id), &first, flaws, &submission)),
        },
        Err(refusal) => return Ok(malformed(None, &refusal, flaws, &submission)),
    };
    let saved = store::change(job, &root, &id, |run| {
        if let Some(entry) = Entry::of_retry(run, &submission) {
            return Ok((entry, None));
        }
        let entry = Entry::judge(run, &submission, now)?;
        let map = entry.to_map(&submission);
        Ok((entry, Some(map)))
    });
    Ok(match saved {
        Ok(saved) => answer(saved, &submission),
        Err(refusal) => {
            let mut answer = refused(Some(&id), &refusal);
            answer.enforcement.missing_invocations = verdict::missing_reviewers(&submission);
            // What is still owed stays in view, though nothing could be written.
            if let Ok(run) = store::load(&root, &id) {
                answer.review_context_loaded = true;
                answer.unresolved_findings = run.ids_where(Tracked::is_unresolved);
                answer.carry_forward_findings.clone_from(&answer.unresolved_findings);
                answer.findings = run.records();
            }
            answer.gate = Some(submission.gate);
            answer
        }
    })
}

/// Its one reason is the first. The explanations say all that can be told without the run.
fn malformed(
    id: Option<&RunId>,
    first: &Refusal,
    others: impl Iterator<Item = Refusal>,
    submission: &Submission,
) -> Recorded {
    let mut answer = refused(id, first);
    let obstacles = verdict::obstacles(false, submission, &Update::default(), 1);
    let rest = others.take(MOST_FLAWS_SHOWN - 1).chain(obstacles);
    answer.explanations.extend(rest.map(|it| it.explanation()));
    answer
}

/// The submission has no entry.
fn refused(id: Option<&RunId>, refusal: &Refusal) -> Recorded {
    Recorded::builder()
        .maybe_run_id(id.map(RunId::to_string))
        .status(GateStatus::Blocked)
        .reasons(vec![refusal.reason])
        .explanations(vec![refusal.explanation()])
        .review_context_loaded(false)
        .review_context_updated(false)
        .maybe_context_file_path(id.map(RunId::path))
        .enforcement(nothing_proved())
        .build()
}

fn nothing_proved() -> Enforcement {
    let mut enforcement = Enforcement::default();
    enforcement.required_invocations = vec![SKILL.into()];
    enforcement.actually_invoked = vec![SKILL.into()];
    enforcement
}

fn answer(saved: Saved<Entry>, submission: &Submission) -> Recorded {
    let Saved { run, outcome: entry, digest, was_written } = saved;
    let lacks = |reasons: [Reason; 2]| !reasons.iter().any(|it| entry.reasons.contains(it));
    let proof = Invocation::builder().skill(SKILL).invoked_at(entry.recorded_at);
    let mut enforcement = nothing_proved();
    enforcement.missing_invocations = verdict::missing_reviewers(submission);
    enforcement.context_file_written = true;
    enforcement.invocation_evidence =
        vec![proof.artifact_ref(run.id.path()).output_digest(digest).build()];
    enforcement.finding_identity_checks_passed =
        lacks([Reason::UnknownFinding, Reason::IdentityConflict]);
    enforcement.completeness_passed = lacks([Reason::IncompleteReview, Reason::MissingDisposition]);

    Recorded::builder()
        .run_id(run.id.to_string())
        .maybe_handoff_payload(entry.handoff_required.then(|| handoff(&run, &entry, submission)))
        .handoff_required(entry.handoff_required)
        .gate(entry.gate)
        .status(entry.status)
        .reasons(entry.reasons)
        .warnings(entry.warnings)
        .explanations(entry.explanations)
        .round(entry.round)
        .review_context_loaded(true)
        .review_context_updated(was_written)
        .context_file_path(run.id.path())
        .unresolved_findings(run.ids_where(Tracked::is_unresolved))
        .new_findings(entry.new_findings)
        .resolved_findings(entry.resolved_findings)
        .reopened_findings(entry.reopened_findings)
        .carry_forward_findings(entry.carry_forward_findings)
        .missing_dispositions(entry.missing_dispositions)
        .report_ids(entry.report_ids)
        .findings(run.records())
        .enforcement(enforcement)
        .build()
}

/// `run` holds `entry` already.
fn handoff(run: &Run, entry: &Entry, submission: &Submission) -> Handoff {
    let streak = run.streak(&entry.gate);
    let causes: Vec<_> = entry.explanations.iter().map(|it| &*it.message).collect();
    let given = submission
        .evidence
        .iter()
        .filter_map(|item| item.get("artifact_ref").and_then(Yaml::texts));
    let artifacts: BTreeSet<_> = given.flatten().chain(entry.artifact_id.clone()).collect();
    let fixes = run.findings.iter().filter(|it| it.blocks()).map(|finding| {
        let title = finding.title.as_deref().unwrap_or("(no title)");
        format!("Have {} fixed (owner: {}): {title}", finding.id, finding.owner())
    });
    let decide = "Record approve_resume, change_scope or abort with `docket gate decide`.";
    let conditions = [
        (
            streak.rounds_used >= verdict::ROUND_LIMIT,
            "The gate has a decision of approve_resume or change_scope.",
        ),
        (
            entry.reasons.contains(&Reason::ReconciliationLimit),
            "The reviewers agree after at most one reconciliation.",
        ),
        (
            entry.reasons.contains(&Reason::RuntimeLimit),
            "The review fits `max_review_runtime_seconds`.",
        ),
        (
            run.findings.iter().any(Tracked::blocks),
            "The next submission accounts for every blocking finding.",
        ),
    ];
    Handoff::builder()
        .run_id(run.id.as_str())
        .failed_stage(&entry.gate)
        .failure_summary(format!(
            "Round {} ended in {}. {}",
            entry.round,
            entry.status,
            causes.join(" ")
        ))
        .attempts_made(streak.attempts)
        .review_rounds_attempted(streak.rounds_used)
        .artifacts_reviewed(artifacts.into_iter().collect())
        .recommended_next_actions(fixes.chain([decide.into()]).collect())
        .resume_conditions(conditions.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect())
        .build()
}

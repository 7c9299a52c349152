//! `gate.decide`

use std::path::Path;

use docket_core::job::LocalJob;
use docket_proto::gates::{GateDecideParams, GateDecided, GateDecision, GateStatus};
use docket_proto::{Result, project_root};
use jiff::Timestamp;
use serde_json::Value;

use super::input::{self, Fields};
use super::refusal::Refusal;
use super::run::{RECORDER, Tracked, decision_of};
use super::store;
use super::yaml::{Flaw, Map};

pub fn decide(job: &LocalJob, params: &GateDecideParams) -> Result<GateDecided> {
    let (root, now) = (project_root(&params.root)?, job.now()?);
    let mut answer = GateDecided::default();
    if let Err(refusal) = append(job, &root, &params.decision.0, now, &mut answer) {
        answer.status = Some(GateStatus::Blocked);
        (answer.reasons, answer.explanations) = (vec![refusal.reason], vec![refusal.explanation()]);
    }
    Ok(answer)
}

/// Fills in `answer` as far as it gets.
fn append(
    job: &LocalJob,
    root: &Path,
    input: &Value,
    now: Timestamp,
    answer: &mut GateDecided,
) -> Result<(), Refusal> {
    let input = input::read(input)?;
    let id = input::run_id(&input)?;
    (answer.run_id, answer.context_file_path) = (Some(id.to_string()), Some(id.path()));
    let (gate, decision, note) = read(&input).map_err(input::invalid)?;
    (answer.gate, answer.decision) = (Some(gate.clone()), Some(decision));

    let saved = store::change(job, root, &id, |run| {
        let is_repeat = run.entries().pop().is_some_and(|last| {
            (last.text("gate"), decision_of(last), last.text("note"))
                == (Some(&gate), Some(decision), note.as_deref())
        });
        let entry = Map::from_iter([
            ("gate", Value::from(&*gate)),
            ("decision", decision.label().into()),
            ("note", note.clone().into()),
            ("recorded_by", RECORDER.into()),
            ("recorded_at", now.to_string().into()),
        ]);
        Ok((
            run.entries_of(&gate).any(|it| decision_of(it).is_none()),
            (!is_repeat).then_some(entry),
        ))
    })?;
    answer.gate_known = saved.outcome;
    answer.review_context_updated = saved.was_written;
    answer.next_round = (!saved.run.is_aborted()).then(|| saved.run.streak(&gate).rounds_used + 1);
    answer.unresolved_findings = saved.run.ids_where(Tracked::is_unresolved);
    Ok(())
}

fn read(input: &Map) -> Result<(String, GateDecision, Option<String>), Flaw> {
    let fields = Fields::top(input);
    Ok((
        fields.required("gate", Fields::text)?,
        fields.required("decision", Fields::word)?,
        fields.text("note")?,
    ))
}

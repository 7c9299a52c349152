//! The rules, tested below the socket and the disk.

mod agent_files;
mod export;
mod identity;
mod properties;
mod schema;
mod status;
mod thresholds;
mod unusual;
mod yaml;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::entry::Entry;
use super::input;
use super::run::Run;
use super::store::RunId;
use super::submission::Submission;

fn parse(text: &str) -> Run {
    Run::parse(RunId::new("run").unwrap(), text).unwrap_or_else(|flaw| panic!("{flaw}\n{text}"))
}

fn evidence(reviewer: &str) -> Value {
    json!({ "skill": reviewer, "invoked_at": "noon", "artifact_ref": "diff", "output_digest": "0" })
}

/// A complete review by `first` and `second` that found nothing, but for `fields`.
fn review(fields: Value) -> Value {
    let mut review = json!({
        "run_id": "run",
        "gate": "code-review",
        "reviewers": ["first", "second"],
        "findings": [],
        "completeness_check": true,
        "invocation_evidence": [evidence("first"), evidence("second")],
    });
    review.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    review
}

fn flaws(fields: Value) -> Vec<String> {
    let submission = Submission::read(&input::read(&review(fields)).unwrap());
    submission.flaws.into_iter().map(|flaw| flaw.message).collect()
}

fn report(title: &str, severity: &str, artifact: &str) -> Value {
    json!({ "title": title, "severity": severity, "artifact": artifact })
}

fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

/// A run file's text, which each submission reads and rewrites.
struct File(String);

impl File {
    fn new() -> Self {
        Self("run_id: run".into())
    }

    fn with(reports: &[Value]) -> Self {
        let mut file = Self::new();
        file.submit(json!({ "gate": "earlier", "findings": reports }));
        file
    }

    fn submit(&mut self, fields: Value) -> Entry {
        let submission = Submission::read(&input::read(&review(fields)).unwrap());
        assert!(submission.flaws.is_empty(), "{:?}", submission.flaws);
        let mut run = self.run();
        let entry = Entry::judge(&mut run, &submission, Timestamp::UNIX_EPOCH).unwrap();
        self.0 = run.append(entry.to_map(&submission));
        entry
    }

    fn run(&self) -> Run {
        parse(&self.0)
    }

    fn finding(&self, at: usize) -> Value {
        json!(self.run().findings[at].to_answer())
    }

    /// Each finding as `id status severity`.
    fn states(&self) -> Vec<String> {
        let findings = self.run().findings;
        findings.iter().map(|it| format!("{} {} {}", it.id, it.state, it.severity())).collect()
    }
}

use std::path::Path;

use docket_proto::{Classification, Details, Dimension, Finding, Priority, Severity};
use jiff::Timestamp;
use serde_json::json;

use super::{File, report, with};
use crate::export;

const CHANGED: Timestamp = Timestamp::constant(86_400, 0);

fn exported(file: &File) -> Vec<(Finding, Details)> {
    export::findings(&file.run(), Path::new("/project"), "run.yaml", CHANGED)
}

fn said(details: &Details) -> Vec<String> {
    let messages = details.conversation.iter();
    messages.map(|it| format!("{}: {}", it.author.as_deref().unwrap_or("-"), it.body)).collect()
}

#[test]
fn a_finding_carries_its_place_its_record_and_all_that_was_said() {
    let first = with(
        with(report("Slow query", "high", "a.rs:3"), "detail", "No index."),
        "category",
        "Bugs",
    );
    let mut file = File::with(&[first, report("Odd name", "low", "b.rs")]);
    file.submit(json!({ "findings": [with(report("Slow query again", "low", "a.rs:9"), "reviewer", "second")] }));
    let resolved = json!([{ "finding_id": "F-001", "status": "resolved", "note": "Indexed." }]);
    file.submit(json!({ "prior_findings": resolved, "completeness_check": false }));
    file.submit(json!({ "prior_findings": resolved }));

    let [(slow, details), (odd, _)] = &exported(&file)[..] else { panic!("not two findings") };
    assert_eq!(slow.id, format!("g{}", &crate::store::digest(b"run/F-001")[7..17]));
    assert_eq!((slow.classification, slow.priority), (Classification::Resolved, Priority::High));
    assert_eq!((slow.severity, slow.dimension), (Severity::Critical, Dimension::Bugs));
    assert_eq!((slow.path.as_deref(), slow.line), (Some("a.rs"), Some(9)));
    assert_eq!(slow.deferred_at, Some(Timestamp::UNIX_EPOCH));
    assert_eq!(slow.evidence[0].text, "The run run has F-001 as resolved at code-review.");
    let expected = [
        "first: Slow query\n\nReported at earlier with severity high, in a.rs:3.\n\nNo index.",
        "second: Slow query again\n\nReported at code-review with severity low, in a.rs:9.",
        "first, second: Listed as resolved at code-review.\n\nIndexed.",
    ];
    assert_eq!(said(details), expected);

    assert_eq!((odd.is_open(), odd.priority), (true, Priority::Low));
    let line = odd.record.as_ref().unwrap().line.unwrap() as usize;
    assert_eq!(file.0.lines().nth(line - 1), Some("  - finding_id: F-002"));
}

#[test]
fn an_agents_finding_is_dated_by_its_file() {
    let file = File(
        "gate_entries:\n- {gate: plan, new_findings: [A]}\n- {gate: code, resolved_findings: [A]}"
            .into(),
    );
    let (finding, details) = &exported(&file)[0];
    assert_eq!((&*finding.suggested_title, finding.deferred_at), ("A of run", Some(CHANGED)));
    let expected = [
        "-: (no title)\n\nReported at plan with severity unknown.",
        "-: Listed as resolved at code.",
    ];
    assert_eq!(said(details), expected);
}

#[test]
fn a_path_stays_inside_the_project() {
    let artifacts =
        ["/project/src/a.rs", "../a.rs", "/elsewhere/a.rs", "https://docs.example/plan"];
    let file = File::with(&artifacts.map(|artifact| report("Slow query", "low", artifact)));
    let paths: Vec<_> = exported(&file).into_iter().map(|(finding, _)| finding.path).collect();
    assert_eq!(paths, [Some("src/a.rs".into()), None, None, None]);
}

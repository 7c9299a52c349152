use docket_proto::gates::GateWarning;
use serde_json::json;

use super::{File, parse, report};
use crate::summary;

/// Also checks that a rewrite changes nothing.
#[track_caller]
fn check(text: &str, states: &[&str]) -> File {
    let mut file = File(text.into());
    assert_eq!(file.states(), states);
    file.submit(json!({ "completeness_check": false }));
    assert_eq!(file.states(), states, "{}", file.0);
    file
}

#[test]
fn entries_and_then_the_top_level_are_replayed() {
    let text = "
gate: last
gate_entries:
- {gate: one, new_findings: [{id: 007, severity: LOW}, B, C], resolved_findings: [B]}
- {gate: two, carry_forward_findings: [{id: B, severity: high}], resolved_findings: [007, {id: C, status: open}]}
new_findings: [{title: No id, severity: medium}]
resolved_findings: [C]";
    let file = check(
        text,
        &["007 resolved low", "B reopened high", "C resolved unknown", "F-001 open medium"],
    );
    assert_eq!(file.finding(0)["resolved_in_gate"], "two");
    assert_eq!(file.finding(3)["first_seen_gate"], "last");
    assert!(file.0.contains("\nnew_findings: []\n"));
}

#[test]
fn the_findings_list_is_the_truth_until_an_agent_appends() {
    let text = "findings: [{id: A, severity: low, status: open}]\ngate_entries:\n- {new_findings: [B], resolved_findings: [A]}";
    let mut file = check(text, &["A open low", "B open unknown"]);
    file.0 += "  - {gate: later, resolved_findings: [A]}\n";
    check(&file.0, &["A resolved low", "B open unknown"]);
}

#[test]
fn a_mapping_without_an_id_gets_one_id_for_good() {
    let text = "
gate_entries:
- new_findings: [{title: First, severity: low, file: a.rs}, {id: F-001, severity: low}]
- {carry_forward_findings: [{title: First}], new_findings: [{severity: low}]}";
    check(text, &["F-002 open low", "F-001 open low", "F-003 open low"]);
}

#[test]
fn odd_values_err_on_the_side_of_caution_and_are_kept() {
    let text = "findings:\n- {id: A, severity: blocker, status: wontfix, blocking: false, line: near the top, ticket: 1.10}";
    let warnings: Vec<_> = parse(text).reading_warnings().into_iter().map(|it| it.0).collect();
    assert_eq!(warnings, [GateWarning::UnknownStatus, GateWarning::UnknownSeverity]);
    let file = check(text, &["A open unknown"]);
    for line in [
        "severity: blocker",
        "blocking: true",
        "original_status: wontfix",
        "original_line: near the top",
        "ticket: 1.10",
    ] {
        assert!(file.0.contains(line), "{line} in {}", file.0);
    }
}

#[test]
fn other_arrangements_load() {
    check("findings: {A: {severity: low}}\nresolved_findings: none", &["A open low"]);
    check(
        "gate_entries:\n- findings: [{id: A, severity: low}]\n- resolved_findings: A",
        &["A resolved low"],
    );
    check("findings: [{id: A, status: open}, {id: A, status: resolved}]", &["A open unknown"]);
}

#[test]
fn entries_alone_restore_a_deleted_findings_list() {
    let file = File::with(&[report("Slow query", "low", "a.rs:3")]);
    let restored = File(file.0.replace("\nfindings:", "\nrenamed:"));
    assert_eq!(restored.states(), ["F-001 open low"]);
    assert_eq!(restored.finding(0)["title"], "Slow query");
}

#[test]
fn new_ids_count_on_from_the_highest() {
    let mut file = File("resolved_findings: [F-1041, F-7, F-x, F-99999999999999999999999]".into());
    assert_eq!(
        file.submit(json!({ "findings": [report("New", "low", "a.rs")] })).report_ids,
        ["F-1042"]
    );
}

#[test]
fn the_summary_cuts_only_what_does_not_block() {
    let many = |severity: &'static str| {
        (0..22).map(move |n| json!({ "id": format!("{severity}{n}"), "severity": severity }))
    };
    let worst = json!({ "id": "X", "severity": "critical", "title": "One\n### line\u{1b}" });
    let findings: Vec<_> = many("low").chain(many("high")).chain([worst]).collect();
    let summary = summary::of_run(&parse(&json!({ "findings": findings }).to_string()));
    let lines: Vec<_> = summary.lines().collect();
    assert_eq!(lines[1], "Unresolved: 45 (23 blocking). Resolved: 0.");
    assert_eq!(
        lines[3],
        "- X [critical, open] One ### line� (first seen: unknown; owner: unassigned)"
    );
    assert_eq!((lines[26], lines[47], lines.len()), ("### Non-blocking", "- and 2 more", 48));
}

#[test]
fn findings_load_from_under_any_key() {
    let bypass = "{title: Auth bypass, severity: critical, file: a.py}";
    let arrangements = [
        format!("unresolved_findings: [{bypass}]"),
        format!("open_issues: [{bypass}]"),
        format!("rounds: [{{reviewers: [{{name: a, findings: [{bypass}]}}]}}]"),
        format!("gate_entries: [{{gate: code, blockers: [{bypass}]}}]"),
        format!("gate_entries: [{{gate: code, unresolved_findings: [{bypass}]}}]"),
    ];
    for text in arrangements {
        let mut file = check(&text, &["F-001 open critical"]);
        file.submit(json!({ "prior_findings": [{ "id": "F-001", "status": "resolved" }] }));
        assert_eq!(file.states(), ["F-001 resolved critical"], "{text}");
    }
    check("resolved_findings: [A]\nunresolved_findings: [A]", &["A reopened unknown"]);
}

//! Checks, verdicts and findings as tools and models really write them.

use docket_proto::gates::GateStatus::{self, Blocked, Pass, RequestChanges};
use serde_json::{Value, json};

use super::{File, flaws, report, with};

fn status(fields: Value) -> GateStatus {
    if flaws(fields.clone()).is_empty() { File::new().submit(fields).status } else { Blocked }
}

#[track_caller]
fn check_values(values: Value, expected: GateStatus) {
    let wrong = |value: &&Value| status(json!({ "checks": { "tests": value } })) != expected;
    assert_eq!(
        values.as_array().unwrap().iter().filter(wrong).collect::<Vec<_>>(),
        [&Value::Null; 0]
    );
}

#[test]
fn a_value_that_reports_a_failure_fails() {
    let values = json!([
        "FAILURE", "error", "timeout", "timed_out", "FAILED (3 of 40)", "cancelled", "not ok",
        "did not pass", "142 passed, 3 failed", "passed: 142, failed: 3", "37/40 passed",
        "37 of 40 tests pass", "passed with 2 errors", "0 passed", "2 critical", "exit code 1", "❌",
        "CHANGES_REQUESTED", "NOT_RUN", "Tests run: 40, Failures: 3, Errors: 0", "0 errors, 1 failed",
        { "passed": false }, { "status": "failure" }, { "passed": 37, "failed": 3 },
        { "passed": 37, "total": 40 }, { "exit_code": 1 }, { "unit": "PASS", "e2e": "FAIL" },
        { "error": "connection refused" }, { "status": "completed", "conclusion": "failure" },
        { "timed_out": true }, ["PASS", "FAIL"], [{ "name": "unit", "ok": false }],
    ]);
    check_values(values, RequestChanges);
}

#[test]
fn a_good_or_informative_value_passes() {
    let values = json!([
        "142 passed", 87, "87", "87.5%", "12.5s", "SUCCESS", "ok", "all green", "N/A", "NONE", "✅",
        "142 passed, 0 failed", "passed: 142, failed: 0", "40/40 passed", "no errors", "3 warnings",
        "140 passed, 2 skipped", "PASS (error handling is covered)", "out/lint.txt", "no issues found",
        "Tests run: 40, Failures: 0, Errors: 0", "0 errors, 2 warnings", "https://ci.example/run/7",
        "0 failed, 142 passed", "passed, no failures",
        { "passed": true, "required": false }, { "passed": 142, "failed": 0, "errors": [] },
        { "status": "PASS", "note": "the timeout was raised" }, { "name": "unit", "coverage": 87 },
        { "failed": false }, { "exit_code": 0 }, ["PASS", "ok"],
    ]);
    check_values(values, Pass);
}

#[test]
fn a_value_that_cannot_be_told_blocks_and_is_named() {
    let values = json!([
        "pending", "see the notes", "mostly passed", "PASS but flaky", "WARN", null, "", {},
        { "status": "running" }, { "unit": "PASS", "e2e": "pending" },
    ]);
    check_values(values, Blocked);
    let flaws = flaws(json!({ "checks": { "lint": "hmm" } }));
    assert!(flaws[0].starts_with("`checks.lint` is \"hmm\", which tells neither"), "{flaws:?}");
}

#[test]
fn a_name_can_turn_a_value_round() {
    let cases = [
        ("lint_errors", json!(3), RequestChanges),
        ("tests_failed", json!(true), RequestChanges),
        ("lint_errors", json!(0), Pass),
        ("no_errors", json!(true), Pass),
        ("handles_errors", json!(true), Pass),
        ("handles_errors", json!(false), RequestChanges),
        ("timeout", json!(30), Pass),
    ];
    for (name, value, expected) in cases {
        assert_eq!(status(json!({ "checks": { name: value } })), expected, "{name}: {value}");
    }
}

#[test]
fn a_verdict_counts_under_any_key() {
    let torn = json!([{ "name": "first", "status": "PASS", "verdict": "REQUEST_CHANGES" }]);
    let cases = [
        (json!({ "status": "REQUEST_CHANGES" }), RequestChanges),
        (json!({ "verdict": "Request changes" }), RequestChanges),
        (json!({ "approved": false }), RequestChanges),
        (json!({ "summary": { "overall_result": "failed" } }), RequestChanges),
        (json!({ "reviews": { "security": "REQUEST_CHANGES" } }), RequestChanges),
        (json!({ "spec_alignment_status": "REQUEST_CHANGES" }), RequestChanges),
        (json!({ "unconfirmed_constraints_frozen": true }), RequestChanges),
        (json!({ "reviewers": torn }), RequestChanges),
        (json!({ "status": "BLOCKED" }), Blocked),
        (json!({ "verdict": "so-so" }), Blocked),
        (json!({ "status": "PASS", "verdict": "APPROVED" }), Pass),
        (
            json!({ "previous_status": "REQUEST_CHANGES", "note": "The failed test is fixed." }),
            Pass,
        ),
    ];
    for (fields, expected) in cases {
        assert_eq!(status(fields.clone()), expected, "{fields}");
    }
}

#[test]
fn a_finding_is_recorded_under_any_key() {
    let bypass = || report("Auth bypass", "critical", "a.py");
    let arrangements = [
        json!({ "new_findings": [bypass()] }),
        json!({ "findings": null, "issues": { "critical": [bypass()] } }),
        json!({ "findings": [bypass()], "blocking_findings": [bypass()] }),
        json!({ "reviewers": ["first", { "name": "second", "findings": [bypass()] }] }),
        json!({ "security": { "worst": bypass() } }),
        json!({ "resolved_findings": [with(bypass(), "status", "open")] }),
    ];
    for fields in &arrangements {
        let mut file = File::new();
        assert_eq!(file.submit(fields.clone()).status, RequestChanges, "{fields}");
        assert_eq!(file.states(), ["F-001 open critical"], "{fields}");
    }
    let mut file = File::new();
    file.submit(arrangements[3].clone());
    assert_eq!(file.finding(0)["reported_by"], json!(["second"]));
}

#[test]
fn what_may_be_a_finding_and_cannot_be_recorded_is_refused() {
    let cases = [
        (json!({ "blockers": ["Anyone can log in"] }), "`blockers[0]` is \"Anyone can log in\""),
        (json!({ "issues": [{ "title": "T", "file": "a" }] }), "`issues[0].severity` is missing"),
        (json!({ "counts": { "critical": 2 } }), "`counts.critical` is a count"),
    ];
    for (fields, complaint) in cases {
        assert!(flaws(fields.clone()).concat().starts_with(complaint), "{fields}");
    }
    let harmless = json!({
        "new_findings": [], "issues": "none found", "related_issues": ["PAY-7"],
        "counts": { "critical": 0, "low": 2 },
    });
    assert_eq!(status(harmless), Pass);
}

#[test]
fn earlier_findings_may_be_named_in_the_lists_of_a_result() {
    let earlier = || File::with(&[report("Slow", "high", "a"), report("Typo", "low", "b")]);
    let mut file = earlier();
    let lists = json!({ "resolved_findings": ["F-001"], "unresolved_findings": ["F-002"] });
    assert_eq!(file.submit(lists).status, Pass);
    assert_eq!(file.states(), ["F-001 resolved high", "F-002 open low"]);

    let graver = json!([{ "id": "F-001", "status": "resolved" }, { "id": "F-002", "status": "open", "severity": "critical" }]);
    assert_eq!(earlier().submit(json!({ "prior_findings": graver })).status, RequestChanges);
}

#[test]
fn every_flaw_is_reported_and_the_severities_of_slices_are_none() {
    let findings =
        [json!({ "severity": "grave" }), report("T", "Important", "a"), report("U", "Minor", "b")];
    assert_eq!(
        flaws(json!({ "gate": null, "findings": findings, "checks": { "a": "hmm" } })).len(),
        5
    );
    assert_eq!(File::with(&findings[1..]).states(), ["F-001 open medium", "F-002 open low"]);
}

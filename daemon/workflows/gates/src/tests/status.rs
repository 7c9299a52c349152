use docket_proto::gates::{GateStatus, Reason};
use serde_json::{Value, json};

use super::{File, evidence, flaws, report, with};
use crate::input;
use crate::submission::Submission;

fn reasons(fields: Value) -> Vec<Reason> {
    File::new().submit(fields).reasons
}

#[test]
fn all_reasons_are_listed_in_order_and_no_finding_changes() {
    let mut file = File("findings: [A, B]\ngate_entries:\n- {gate: any, decision: abort}\n\
        - {gate: gate-3-review, result: request_changes}\n- {gate: woos-code-review-gate, verdict: REQUEST_CHANGES}".into());
    let listed = |id, status| json!({ "finding_id": id, "status": status });
    let entry = file.submit(json!({
        "reviewers": [{ "name": "first", "status": "blocked" }, "third"],
        "required_reviewers": ["second"],
        "findings": [report("New", "high", "a.rs")],
        "prior_findings": [listed("A", "resolved"), listed("A", "open"), listed("Z", "open")],
        "invocation_evidence": [with(evidence("first"), "dispatch_mode", "inline")],
        "completeness_check": { "all_dimensions_checked": false },
        "reconciliation_attempts": 2, "runtime_seconds": 61, "max_review_runtime_seconds": 60,
    }));
    let expected = "run_aborted reconciliation_limit round_limit runtime_limit reviewer_not_run \
        reviewer_blocked missing_invocation_evidence invalid_dispatch_mode incomplete_review \
        unknown_finding identity_conflict missing_disposition";
    assert_eq!(entry.reasons.iter().map(|it| it.label()).collect::<Vec<_>>().join(" "), expected);
    assert_eq!((entry.missing_dispositions, entry.handoff_required), (vec!["B".into()], true));
    assert_eq!(file.states(), ["A open unknown", "B open unknown"]);
}

#[test]
fn the_woos_gates_ask_for_more() {
    let fresh = with(evidence("woos-code-reviewer"), "dispatch_mode", "fresh_context");
    let enough = json!({ "gate": "woos-code-review-gate", "reviewers": ["code-reviewer"], "invocation_evidence": [fresh] });
    assert_eq!(reasons(enough.clone()), []);
    assert_eq!(
        reasons(with(enough.clone(), "security_scope_detected", true)),
        [Reason::ReviewerNotRun]
    );
    let unsaid = with(enough, "invocation_evidence", json!([evidence("code-reviewer")]));
    assert_eq!(reasons(unsaid), [Reason::InvalidDispatchMode]);
}

#[test]
fn completeness_must_be_affirmed() {
    for check in [json!(null), json!(false), json!({}), json!({ "a": true, "b": "partly" })] {
        assert_eq!(reasons(json!({ "completeness_check": check })), [Reason::IncompleteReview]);
    }
}

#[test]
fn checks_fail_or_pass() {
    let approved = json!({ "deviation_detected": true, "deviation_adr_path": "adr/1.md", "approval_ref": "#4" });
    let cases = [
        (
            json!({ "a": "PASS", "b": true, "unconfirmed_constraints_frozen": false, "deviation_detected": false }),
            true,
        ),
        (json!({ "a": "SKIPPED", "execution_mode": "Lite" }), true),
        (approved.clone(), true),
        (with(approved, "approval_ref", ""), false),
        (json!({ "a": "SKIPPED" }), false),
        (json!({ "a": "request_changes" }), false),
        (json!({ "a": "FAIL" }), false),
        (json!({ "a": false }), false),
        (json!({ "unconfirmed_constraints_frozen": true }), false),
    ];
    for (checks, passes) in cases {
        let expected = if passes { GateStatus::Pass } else { GateStatus::RequestChanges };
        assert_eq!(File::new().submit(json!({ "checks": checks })).status, expected, "{checks}");
    }
}

#[test]
fn a_submission_cannot_pose_as_a_decision_or_a_status() {
    let mut file = File::new();
    let objection = json!([{ "name": "first", "status": "REQUEST_CHANGES" }]);
    file.submit(json!({ "reviewers": objection, "decision": "approve_resume", "status": "PASS" }));
    assert_eq!(file.submit(json!({})).round, 2);
}

#[test]
fn a_malformed_field_is_named() {
    let cases = [
        (json!({ "gate": " " }), "`gate` is missing"),
        (json!({ "reviewers": [] }), "`reviewers` is empty"),
        (json!({ "findings": null }), "`findings` is missing"),
        (
            json!({ "findings": [report("T", "severe", "a")] }),
            "`findings[0].severity` must be one of critical,",
        ),
        (
            json!({ "findings": [{ "title": "T", "severity": "low" }] }),
            "`findings[0].artifact` is missing",
        ),
        (
            json!({ "prior_findings": [{ "id": "A", "status": "done" }] }),
            "`prior_findings[0].status` must be",
        ),
        (
            json!({ "reviewers": [{ "name": "a", "status": "OK" }] }),
            "`reviewers[0].status` must be",
        ),
        (json!({ "runtime_seconds": "long" }), "`runtime_seconds` must be a number"),
    ];
    for (fields, complaint) in cases {
        let flaws = flaws(fields);
        assert!(matches!(&flaws[..], [only] if only.starts_with(complaint)), "{flaws:?}");
    }
}

#[test]
fn the_input_digest_is_of_compact_sorted_json() {
    let digest = |input: Value| Submission::read(&input::read(&input).unwrap()).digest;
    let compact = r#"{"findings":[],"gate":"é","reviewers":[{"name":"a","status":"PASS"}]}"#;
    let expected = crate::store::digest(compact.as_bytes());
    assert_eq!(
        digest("reviewers:\n- {status: PASS, name: a}\ngate: é\nfindings: []".into()),
        expected
    );
    assert_eq!(digest(compact.parse().unwrap()), expected);
    assert_eq!(digest(format!("```json\r\n{compact}\r\n```\r\n").into()), expected);
}

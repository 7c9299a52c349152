use docket_proto::gates::{GateWarning, Reason};
use serde_json::{Value, json};

use super::{File, report, with};

const TITLE: &str = "Webhook signature is not verified";

fn stored() -> File {
    File::with(&[report(TITLE, "low", "src/hook.ts:40")])
}

fn id_for(report: Value) -> String {
    stored().submit(json!({ "findings": [report] })).report_ids.concat()
}

#[test]
fn each_rule_holds_up_to_its_threshold() {
    let cases = [
        ("Webhook signatures: verified late", "./src\\hook.ts:900", "F-001"), // 3 of 5
        ("Webhook signatures: verified too late", "src/hook.ts:900", "F-002"), // 3 of 6
        ("Webhook signature check absent", "src/hook.ts:50-60", "F-001"),     // 2 of 6
        ("Webhook signature check absent", "src/hook.ts:51", "F-002"),
        ("Webhook signature check absent", "src/hook.ts", "F-002"),
        ("Webhook signature check wholly absent", "src/hook.ts:40", "F-002"), // 2 of 7
        ("Webhook signature is still not verified", "src/other.ts", "F-001"), // 4 of 5
        ("Webhook signature verified", "src/other.ts", "F-002"),              // 3 of 4
    ];
    for (title, artifact, id) in cases {
        assert_eq!(id_for(report(title, "low", artifact)), id, "{title} in {artifact}");
    }
}

#[test]
fn a_name_or_a_mark_overrides_the_words() {
    let same = || report(TITLE, "low", "src/hook.ts:40");
    assert_eq!(id_for(with(same(), "distinct", true)), "F-002");
    assert_eq!(id_for(with(same(), "finding_id", "MINE-1")), "F-001");
    assert_eq!(id_for(with(report("Forged events", "low", "src/hook.ts"), "id", "F-001")), "F-001");
    let stranger = with(report("Forged events", "low", "src/other.ts"), "id", "F-001");
    assert_eq!(
        stored().submit(json!({ "findings": [stranger] })).reasons,
        [Reason::IdentityConflict]
    );
}

#[test]
fn the_best_score_wins_and_then_the_nearest_line() {
    let mut file =
        File::with(&[report(TITLE, "low", "a.ts:100"), report(TITLE, "low", "a.ts:200")]);
    let reworded = report("Webhook signature is still not verified", "low", "a.ts:200");
    let reports = [reworded, report(TITLE, "low", "a.ts:190"), report(TITLE, "low", "a.ts:500")];
    assert_eq!(file.submit(json!({ "findings": reports })).report_ids, ["F-003", "F-002", "F-001"]);
}

#[test]
fn reviewers_go_in_listed_order_and_share_a_finding() {
    let second = with(report(TITLE, "critical", "a.ts:3"), "reviewer", "woos-second");
    let file =
        File::with(&[second, report("Slow query", "low", "b.ts"), report(TITLE, "low", "a.ts:1")]);
    assert_eq!(file.states(), ["F-001 open low", "F-002 open critical"]);
    assert_eq!(file.finding(1)["reported_by"], json!(["first", "woos-second"]));
}

#[test]
fn a_finding_that_is_accounted_for_has_not_moved() {
    let elsewhere = report(TITLE, "low", "src/other.ts");
    let listed = json!([{ "finding_id": "F-001", "status": "open" }]);
    let entry = stored().submit(json!({ "findings": [elsewhere], "prior_findings": listed }));
    assert_eq!(entry.report_ids, ["F-002"]);
    let both = [elsewhere, report(TITLE, "low", "src/hook.ts")];
    assert_eq!(stored().submit(json!({ "findings": both })).report_ids, ["F-002", "F-001"]);
}

#[test]
fn a_sighting_teaches_a_new_wording() {
    let mut file = stored();
    let renamed = report("Forged events are accepted", "low", "src/hook.ts");
    file.submit(json!({ "findings": [with(renamed.clone(), "finding_id", "F-001")] }));
    assert_eq!(file.submit(json!({ "findings": [renamed] })).report_ids, ["F-001"]);
    assert_eq!(file.finding(0)["title"], TITLE);
}

#[test]
fn only_superseding_lowers_a_severity() {
    let mut file = File::with(&[report(TITLE, "high", "a.ts")]);
    let (milder, resolved) =
        (report(TITLE, "low", "a.ts"), json!([{ "id": "F-001", "status": "Resolved" }]));
    let entry = file.submit(json!({ "findings": [milder], "prior_findings": resolved }));
    assert_eq!(
        (entry.warnings, file.states()),
        (vec![GateWarning::ResolvedButReported], vec!["F-001 open high".into()])
    );
    file.submit(json!({ "findings": [with(milder, "supersedes", json!(["F-001"]))] }));
    assert_eq!(file.states(), ["F-001 resolved high", "F-002 open low"]);
}

#[test]
fn a_reviewers_own_fields_are_kept_as_text() {
    let fields = json!({ "summary": "no", "severity": "LOW", "file": "a.ts:7:2", "id": "007", "detail": "1.10", "cwe": 79 });
    let file = File::with(&[fields]);
    for line in ["title: \"no\"", "label: \"007\"", "detail: \"1.10\"", "cwe: 79", "line: 7"] {
        assert!(file.0.contains(&format!("    {line}\n")), "{line} in {}", file.0);
    }
}

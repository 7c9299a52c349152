use docket_proto::gates::{GateStatus, GateWarning, Reason};
use serde_json::{Value, json};

use super::{File, report, with};
use crate::summary;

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
        ("Signatures never verified", "./src\\hook.ts:900", "F-001"), // 3 of 4
        ("Not verified", "src/hook.ts:900", "F-002"),                 // 2 of 4
        ("Not verified", "src/hook.ts:50-60", "F-001"),
        ("Not verified", "src/hook.ts:51", "F-002"),
        ("Not verified", "src/hook.ts", "F-002"),
        ("Missing", "src/hook.ts:40", "F-002"), // 1 of 4
        ("Webhook signature header is still not verified", "src/other.ts", "F-001"), // 4 of 5
        ("Signature not verified", "src/other.ts", "F-002"), // 3 of 4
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
    let reworded = report("Webhook signature header is not verified", "low", "a.ts:200");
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

#[test]
fn a_swapped_word_makes_a_new_finding_that_names_its_look_alike() {
    let pairs = [
        ("SQL injection in upload", "Shell injection in upload"),
        ("Input is escaped twice", "Input is not escaped"),
        ("Failed charge is retried", "Failed charge is not retried"),
        ("Plan A has no owner", "Plan B has no owner"),
        ("Story 4 has no test", "Story 4.1 has no test"),
        ("Crash when logging in", "Crash when logging out"),
        ("User can delete admin", "Admin can delete user"),
        (
            "Converting cents to dollars loses precision",
            "Precision loses when converting dollars to cents",
        ),
        ("Loop bound uses <=", "Loop bound uses >="),
    ];
    for (first, second) in pairs {
        let mut file = File::with(&[report(first, "low", "a.rs:7")]);
        let entry = file.submit(json!({ "findings": [report(second, "low", "a.rs:8")] }));
        assert_eq!(entry.report_ids, ["F-002"], "{second}");
        assert_eq!(file.finding(1)["similar_to"], json!(["F-001"]), "{second}");
    }
}

#[test]
fn a_vague_sighting_does_not_join_two_problems() {
    let mut file = File::with(&[report("SQL injection in upload", "low", "a.rs:7")]);
    let mut id_of =
        |title| file.submit(json!({ "findings": [report(title, "low", "a.rs:7")] })).report_ids;
    assert_eq!(id_of("Injection in upload"), ["F-001"]);
    assert_eq!(id_of("Shell injection in upload"), ["F-002"]);
}

#[test]
fn two_reviewers_who_name_places_far_apart_mean_two_faults() {
    let far = with(report(TITLE, "low", "a.ts:300"), "reviewer", "second");
    let file = File::with(&[report(TITLE, "low", "a.ts:7"), far]);
    assert_eq!(file.finding(1)["similar_to"], json!(["F-001"]));
}

fn look_alikes() -> File {
    let mut file = File::with(&[report("Token is written to the log", "low", "a.rs:7")]);
    file.submit(
        json!({ "findings": [report("Token is leaked to the log", "critical", "a.rs:8")] }),
    );
    file
}

#[test]
fn the_summary_shows_a_pair_until_a_reviewer_parts_or_folds_it() {
    let pair =
        "- F-002 Token is leaked to the log is similar to F-001 Token is written to the log (open)";
    assert!(summary::of_run(&look_alikes().run()).contains(pair));
    let answers = [
        (
            json!({ "id": "F-002", "status": "open", "distinct": true }),
            ["F-001 open low", "F-002 open critical"],
        ),
        (
            json!({ "id": "F-002", "same_as": "F-001" }),
            ["F-001 open critical", "F-002 resolved critical"],
        ),
    ];
    for (answer, states) in answers {
        let mut file = look_alikes();
        let entry = file.submit(json!({ "prior_findings": [answer] }));
        assert_eq!(
            (entry.status, file.states()),
            (GateStatus::RequestChanges, states.map(Into::into).to_vec())
        );
        assert!(!summary::of_run(&file.run()).contains("similar"));
    }
}

#[test]
fn a_folded_finding_lives_on_in_the_other() {
    let mut file = look_alikes();
    file.submit(
        json!({ "gate": "fold", "prior_findings": [{ "id": "F-002", "duplicate_of": "F-001" }] }),
    );
    let again = report("Token is leaked to the log", "low", "a.rs:8");
    for (gate, report) in [("words", again.clone()), ("name", with(again, "id", "F-002"))] {
        assert_eq!(
            file.submit(json!({ "gate": gate, "findings": [report] })).report_ids,
            ["F-001"]
        );
    }
}

#[test]
fn folding_cannot_close_both() {
    let fold = |id, other| json!({ "id": id, "same_as": other });
    for folds in
        [json!([fold("F-002", "F-001"), fold("F-001", "F-002")]), json!([fold("F-002", "F-002")])]
    {
        let entry = look_alikes().submit(json!({ "prior_findings": folds }));
        assert_eq!(entry.reasons, [Reason::IdentityConflict]);
    }
    let mut file = look_alikes();
    file.submit(json!({ "gate": "fold", "prior_findings": [fold("F-002", "F-001")] }));
    let entry = file.submit(json!({ "gate": "back", "prior_findings": [fold("F-001", "F-002")] }));
    assert_eq!(entry.reasons, [Reason::IdentityConflict]);
}

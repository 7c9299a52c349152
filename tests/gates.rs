//! Gates.

mod faults;
mod samples;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Plugin, QUEUE_PATH, Run, World, assert_has};

const FILE: &str = ".ratchet/review-context/run.yaml";

/// A complete review of the run `run`, with a finding of this severity for each title.
fn review(gate: &str, severity: &str, titles: &[&str]) -> Value {
    let report = |title| json!({ "title": title, "severity": severity, "artifact": "src/a.rs:3" });
    json!({
        "run_id": "run",
        "gate": gate,
        "reviewers": ["reviewer"],
        "findings": titles.iter().map(report).collect::<Vec<_>>(),
        "completeness_check": true,
        "invocation_evidence": [
            { "skill": "reviewer", "invoked_at": "noon", "artifact_ref": "diff", "output_digest": "0" },
        ],
    })
}

fn send(world: &World, command: &str, document: &Value) -> Run {
    world.typing(&document.to_string(), &["gate", command, "-", "--json"])
}

fn read(world: &World, path: &str) -> String {
    fs::read_to_string(world.clone.join(path)).unwrap()
}

#[test]
fn loading_a_new_run_writes_nothing() {
    let world = World::new();
    let expected = "## Prior review context: run\nUnresolved: 0 (0 blocking). Resolved: 0.\n\
                    ### Blocking: state resolved or open for each\n- none\n### Non-blocking\n- none\n";
    assert_eq!(world.docket(&["gate", "load", "run"]).ok().stdout, expected);
    assert_eq!(world.json(&["gate", "list"])["runs"], json!([]));
    assert!(!world.clone.join(".ratchet").exists());
}

#[test]
fn people_are_told_the_status_the_cause_and_what_changed() {
    let world = World::new();
    world.set("DOCKET_NOW", "2026-06-14T10:00:00Z");
    world.write("src/review.json", &review("code", "high", &["Slow\u{1b}[2J query"]).to_string());
    let expected = "\
REQUEST_CHANGES  run, code, round 1
blocking_findings: Blocking and unresolved: F-001.
  new      F-001 [high] src/a.rs:3 Slow�[2J query
Recorded in .ratchet/review-context/run.yaml.
";
    assert_eq!(
        world.docket(&["-C", "src", "gate", "record", "review.json"]).exits(1).stdout,
        expected
    );
    let listed = world.docket(&["gate", "list"]).ok().stdout;
    assert_eq!(
        listed,
        "run  code  REQUEST_CHANGES  1 unresolved (1 blocking), 0 resolved  2026-06-14\n"
    );
    let again = review("code", "high", &["Slow 2J query again"]).to_string();
    let told = world.typing(&again, &["gate", "record", "-"]).exits(1).stdout;
    assert_has(told, "also reported as: Slow 2J query again\nA person must decide: ");
    world.docket(&["gate", "record", "absent.json"]).refuses("cannot read absent.json", "spelling");
}

#[test]
fn verify_believes_only_the_latest_true_result() {
    let world = World::new();
    let result = send(&world, "record", &review("code", "high", &["Slow query"])).exits(1).json();
    assert_eq!(send(&world, "verify", &result).exits(1).json()["verified"], true);

    let reason = |pointer: &str, value: Value| {
        let mut edited = result.clone();
        *edited.pointer_mut(pointer).unwrap() = value;
        send(&world, "verify", &edited).exits(3).json()["reasons"][0].take()
    };
    let proof = "/enforcement/invocation_evidence";
    assert_eq!(reason(proof, json!([])), "missing_invocation_evidence");
    assert_eq!(reason(&format!("{proof}/0/output_digest"), json!("sha256:00")), "digest_mismatch");
    assert_eq!(reason(&format!("{proof}/0/artifact_ref"), json!("../run.yaml")), "digest_mismatch");
    assert_eq!(reason("/status", json!("PASS")), "status_mismatch");
    send(&world, "record", &review("code", "high", &[])).exits(3);
    assert_eq!(reason("/round", json!(1)), "digest_mismatch");
}

#[test]
fn a_retry_does_not_pass_what_was_reopened_since() {
    let world = World::new();
    let passing = review("code", "low", &["Slow query"]);
    send(&world, "record", &passing).ok();
    world.write(FILE, &read(&world, FILE).replacen("severity: low", "severity: high", 1));
    assert_eq!(send(&world, "record", &passing).exits(1).json()["review_context_updated"], true);
}

#[test]
fn an_abort_is_recorded_once_and_ends_the_run() {
    let world = World::new();
    let abort = json!({ "run_id": "run", "gate": "plan", "decision": "abort" });
    for is_new in [true, false] {
        assert_eq!(send(&world, "decide", &abort).ok().json()["review_context_updated"], is_new);
    }
    assert_eq!(
        send(&world, "record", &review("code", "low", &[])).exits(3).json()["reasons"],
        json!(["run_aborted"])
    );
    let unknown = json!({ "run_id": "run", "gate": "plan", "decision": "carry_on" });
    assert_eq!(
        send(&world, "decide", &unknown).exits(3).json()["reasons"],
        json!(["invalid_input"])
    );
}

#[test]
fn review_debt_joins_the_summary_or_is_said_to_be_unknown() {
    let world = World::with_debt();
    let load = |path| world.docket(&["gate", "load", "run", "--with-debt", path]).ok();
    let unindexed = load(QUEUE_PATH);
    assert_has(unindexed.stdout, "Not checked, so there may be some: no pull requests are indexed");
    assert_has(unindexed.stderr, "warning: Review debt was not checked");

    world.audit();
    let summary = load(QUEUE_PATH).stdout;
    assert_has(
        &summary,
        "### Open review debt on src/queue.rs\nFrom 1 merged pull request of acme/widgets",
    );
    assert_has(summary.lines().last().unwrap(), "- r101 [");
    world.write("other.rs", "");
    assert!(load("other.rs").stdout.ends_with("ago.\n- none\n"));

    fs::remove_dir_all(world.clone.join(".git")).unwrap();
    assert_has(load(QUEUE_PATH).stdout, "Not checked, so there may be some: ");
}

#[test]
fn a_plugin_may_send_an_object_or_its_text() {
    let world = World::new();
    let (mut plugin, submission) =
        (Plugin::connect(&world), review("code", "low", &["Slow query"]));
    let mut record =
        |it: Value| plugin.call("gate.record", json!({ "root": world.clone, "submission": it }));
    let result = record(submission.clone());
    assert_eq!(result["new_findings"], json!(["F-001"]));
    assert_eq!(record(submission.to_string().into())["review_context_updated"], false);
    assert_eq!(record(json!([]))["reasons"], json!(["invalid_input"]));
    let verified = plugin.call("gate.verify", json!({ "root": world.clone, "result": result }));
    assert_eq!(verified["status"], "PASS");
}

#[test]
fn findings_are_listed_until_their_run_resolves_them() {
    let world = World::new();
    world.write(".ratchet/review-context/broken.yaml", "a: 1\na: 2");
    send(&world, "record", &review("code", "high", &["Slow query"])).exits(1);
    let list = world.json(&["list"]);
    let finding = &list["findings"][0];
    assert_eq!(
        (&finding["source"], &finding["record"]["label"]),
        (&json!("gate"), &json!("F-001"))
    );
    assert_has(&list["warnings"], "broken.yaml:2: ");

    let mut fixed = review("code", "high", &[]);
    fixed["prior_findings"] =
        json!([{ "finding_id": "F-001", "status": "resolved", "note": "Indexed." }]);
    send(&world, "record", &fixed).ok();
    assert_eq!(world.json(&["list"])["findings"], json!([]));
    assert_has(world.docket(&["show", finding["id"].as_str().unwrap()]).ok().stdout, "Indexed.");
}

#[test]
fn the_schema_command_prints_the_published_file() {
    let printed = World::new().docket(&["gate", "schema"]).ok().stdout;
    assert_eq!(printed, include_str!("../docs/gate-submission.schema.json"));
}

#[test]
fn what_was_not_understood_or_only_looks_alike_does_not_pass() {
    let world = World::new();
    let record = |name: &str| {
        let file = format!("{}/tests/data/gates/field/{name}.yaml", env!("CARGO_MANIFEST_DIR"));
        world.docket(&["gate", "record", &file, "--json"])
    };
    record("look-alike-1").exits(1);
    let second = record("look-alike-2").exits(1).json();
    assert_eq!(second["findings"][1]["similar_to"], json!(["F-001"]));
    assert_has(
        world.docket(&["gate", "load", "m"]).ok().stdout,
        "is similar to F-001 SQL injection",
    );
    assert_eq!(record("look-alike-3").exits(3).json()["missing_dispositions"], json!(["F-002"]));
    assert_eq!(record("new-findings").exits(1).json()["findings"][0]["title"], "Auth bypass");
    assert_has(&record("top-status").exits(1).json()["explanations"], "requested by: status");
}

#[test]
fn one_answer_names_every_error_of_a_submission() {
    let mut review = review("code", "grave", &["Slow query"]);
    (review["checks"], review["completeness_check"]) = (json!({ "lint": "hmm" }), json!(null));
    let answer = send(&World::new(), "record", &review).exits(3).json();
    assert_eq!(answer["reasons"], json!(["invalid_input"]));
    for part in ["findings[0].severity", "checks.lint", "`completeness_check` is absent"] {
        assert_has(&answer["explanations"], part);
    }
}

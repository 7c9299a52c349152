//! `docket mcp`, spoken to as an agent's host would.

pub mod host;
mod tools;

use serde_json::json;

pub use self::host::Host;
use crate::support::*;

#[test]
fn the_tools_leave_every_decision_to_a_person() {
    let world = World::new();
    let mut host = Host::start(&world);
    let listed = host.request("tools/list", json!({}));
    let describe = |tool: &serde_json::Value| {
        assert_eq!(tool["inputSchema"]["type"], "object");
        assert_eq!(tool["annotations"]["openWorldHint"], false);
        assert_has(&tool["description"], "Call this");
        let hints = ["readOnly", "destructive", "idempotent"].into_iter();
        let hints: Vec<_> =
            hints.filter(|it| tool["annotations"][format!("{it}Hint")] == true).collect();
        format!("{}: {}", tool["name"].as_str().unwrap(), hints.join(" "))
    };
    let tools: Vec<_> =
        listed["result"]["tools"].as_array().unwrap().iter().map(describe).collect();
    let expected = [
        "check_skills: readOnly idempotent",
        "get_cases: readOnly idempotent",
        "get_conventions: readOnly idempotent",
        "get_feedback: readOnly idempotent",
        "get_findings: readOnly idempotent",
        "get_verification: readOnly idempotent",
        "load_gate: readOnly idempotent",
        "propose_conventions: idempotent",
        "read_finding: readOnly idempotent",
        "record_gate: idempotent",
        "record_verdicts: idempotent",
        "report_observation: ",
        "search_reviews: readOnly idempotent",
        "synthesize: destructive idempotent",
    ];
    assert_eq!(tools, expected);
    assert!(!listed.to_string().contains("$ref"));
    assert_eq!(world.daemon_pid(), None);
}

#[test]
fn bad_input_costs_one_request() {
    let world = World::with_debt();
    world.audit();
    let mut host = Host::start(&world);
    host.send("not JSON");
    let unknown = host.request("tools/call", json!({ "name": "findings.decide" }));
    assert_eq!(unknown["error"]["code"], -32602);

    // A misspelt `paths` must not quietly mean everything.
    let error = host.fail("get_findings", json!({ "path": "src" }))["error"].take();
    assert_has(&error["message"], "unknown field `path`");
    assert_has(&error["hint"], "input schema of get_findings");
    host.fail("get_findings", json!({ "offset": -1 }));
    assert_has(host.fail("get_findings", json!({ "paths": [".."] })), "outside the repository");
    let error = host.fail("read_finding", json!({ "id": "r999" }))["error"].take();
    assert_eq!(error, world.docket(&["show", "r999", "--json"]).json()["error"]);

    let beyond = host.call("search_reviews", json!({ "query": "queue", "offset": u64::MAX }));
    assert_eq!(beyond["quoted"]["hits"], json!([]));
    assert_eq!(host.call("get_findings", json!({}))["total"], 1);
    let run = host.finish().ok();
    assert_eq!((&*run.stdout, &*run.stderr), ("", ""));
}

#[test]
fn it_outlives_the_daemon() {
    let world = World::with_debt();
    world.audit();
    let mut host = Host::start(&world);
    assert_eq!(host.call("get_findings", json!({}))["total"], 1);
    world.docket(&["daemon", "stop"]).ok();
    assert_eq!(host.call("get_findings", json!({}))["total"], 1);
    signal("KILL", world.daemon_pid().unwrap());
    assert_eq!(host.call("get_findings", json!({}))["total"], 1);
    // The daemon that it started holds none of its pipes.
    host.finish().ok();
}

#[test]
fn it_ends_quietly_with_its_input() {
    let run = World::new().docket(&["mcp"]).ok();
    assert_eq!((&*run.stdout, &*run.stderr), ("", ""));
}

#[test]
#[ignore = "needs Node: tests/with-tools"]
fn the_official_client_can_use_it() {
    let world = World::with_debt();
    world.audit();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/sdk.mjs");
    Run::from(world.command("node", &[script, env!("CARGO_BIN_EXE_docket")]).output().unwrap())
        .ok();
}

#[test]
fn an_agent_verifies_the_list() {
    let world = World::with_debt();
    world.audit();
    let mut host = Host::start(&world);
    assert_has(host.call("read_finding", json!({ "id": "r101" })), "`Fixes r101`");
    let batch = host.call("get_cases", json!({}));
    assert_has(&batch["instructions"], "record_verdicts");
    let answer = json!({
        "id": "r101", "token": batch["quoted"]["cases"][0]["token"], "deferred": true,
        "classification": "VALID", "confidence": "high", "reason": "It has no bound.",
    });
    let outcome = host
        .fail("record_verdicts", json!({ "reader": "agent", "answers": [{ "id": 7 }, answer] }));
    assert_eq!(
        (&outcome["recorded"], &outcome["quoted"]["refused"][0]["id"]),
        (&json!(1), &json!("answer 1"))
    );
    assert_eq!(host.call("get_cases", json!({}))["quoted"]["cases"], json!([]));
    assert_eq!(host.call("get_verification", json!({}))["guessed"], 0);
}

//! The one list, over every source of findings.

mod further;

use std::fs;

use serde_json::json;

use crate::lsp::{SLICE, slice};
use crate::support::{DEFERRAL, PUSH, Plugin, QUEUE, QUEUE_PATH, World, assert_has, ids, verdict};

/// Records a blocking finding on line 15 of the queue, and gives its id.
fn record_finding(world: &World, folder: &str) -> String {
    let submission = json!({
        "run_id": "uploads", "gate": "code-review", "reviewers": ["checker"], "completeness_check": true,
        "invocation_evidence": [{ "skill": "checker", "invoked_at": "now", "artifact_ref": "a", "output_digest": "d" }],
        "findings": [{ "title": "Popping ignores priorities", "severity": "high", "artifact": "src/queue.rs:15" }],
    });
    world.typing(&submission.to_string(), &["-C", folder, "gate", "record", "-"]).exits(1);
    ids(&world.json(&["-C", folder, "list", "--source", "gate"]))[0].into()
}

/// What the pre-push hook says of a change to line 15 of the queue at `path`.
fn push_of_the_last_line(world: &World, path: &str) -> String {
    let remote = world.git(&["rev-parse", "HEAD"]);
    let local = world.commit("Pop the newest", &[(path, &QUEUE.replace("pop_front", "pop_back"))]);
    world.typing(&format!("a {local} b {remote}\n"), &["hook", "pre-push"]).stderr
}

#[test]
fn a_gates_finding_is_pushed_listed_shown_and_found_but_not_dismissed() {
    let world = World::with_debt();
    world.audit();
    let mut plugin = Plugin::connect(&world);
    plugin.call("findings.subscribe", json!({ "root": world.clone }));
    let id = record_finding(&world, ".");
    assert_eq!(plugin.notification()["method"], "findings.changed");

    assert_eq!(ids(&world.json(&["-C", "src", "list", "queue.rs"])), ["r101", &id]);
    assert_eq!(ids(&world.json(&["list", "--source", "review"])), ["r101"]);
    assert_has(
        world.docket(&["show", "f-001"]).ok().stdout,
        ">   15 │         self.waiting.pop_front()",
    );
    assert_eq!(world.json(&["search", "ignores", "priorities"])["hits"][0]["finding"], id);
    world.docket(&["snooze", &id]).refuses(".ratchet/review-context/uploads.yaml", "gate record");

    let reminder = push_of_the_last_line(&world, QUEUE_PATH);
    assert_has(reminder, "1 open finding on the lines being pushed:\nHIGH     Popping ignores");
}

#[test]
fn a_project_inside_a_clone_has_paths_from_the_clones_root() {
    let world = World::new();
    fs::create_dir_all(world.clone.join("app/.ratchet")).unwrap();
    record_finding(&world, "app");
    let list = world.json(&["-C", "app", "list", "src"]);
    assert_eq!(verdict(&list["findings"][0]), "VALID app/src/queue.rs:15");
}

#[test]
fn a_push_from_the_root_names_a_nested_projects_finding_and_its_id_answers_there() {
    let world = World::new();
    world.commit("Add two apps", &[("apps/a/src/queue.rs", QUEUE), ("apps/b/src/queue.rs", QUEUE)]);
    fs::create_dir(world.clone.join("apps/a/.ratchet")).unwrap();
    let id = record_finding(&world, "apps/a");
    assert_eq!(push_of_the_last_line(&world, "apps/b/src/queue.rs"), "");
    assert_has(push_of_the_last_line(&world, "apps/a/src/queue.rs"), "apps/a/src/queue.rs:15");
    assert_eq!(verdict(&world.json(&["show", &id])["finding"]), "VALID apps/a/src/queue.rs:15");

    fs::create_dir(world.clone.join("apps/b/.ratchet")).unwrap();
    assert_eq!(record_finding(&world, "apps/b"), id);
    world.docket(&["show", &id]).refuses("2 findings are called", "-C DIR");
}

#[test]
fn an_id_reads_only_its_own_source() {
    let world = World::with_debt();
    world.audit();
    let id = record_finding(&world, ".");
    // The audit cannot answer with these, so it was not asked.
    world.write(".docket/config.toml", "[audit");
    assert_eq!(world.json(&["show", &id])["finding"]["id"], id);
    assert_eq!(ids(&world.json(&["list", "--source", "gate"])), [&id]);
    world.docket(&["show", "r101"]).refuses("config.toml:1", "Correct that line");

    let run = world.clone.join(".ratchet/review-context/uploads.yaml");
    fs::write(&run, fs::read_to_string(&run).unwrap().replace("F-001", "C1")).unwrap();
    assert_eq!(world.json(&["show", "C1"])["finding"]["record"]["label"], "C1");
}

#[test]
fn a_decision_warns_of_an_unreadable_one_in_the_same_file() {
    let world = World::new();
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    let other = [("reviewer", "Popping should skip cancelled uploads."), DEFERRAL[1]];
    world.github.put(pull.thread(QUEUE_PATH, QUEUE, "self.waiting.pop_front()", &other));
    let audit = world.audit();
    let [first, second] = ids(&audit)[..] else { panic!("{audit:#}") };
    world.write(format!(".docket/decisions/{second}.json"), "<<<<<<< ours\n");
    assert_has(world.docket(&["snooze", first]).ok().stderr, "unresolved merge conflict");
}

#[test]
fn a_list_as_sarif_has_a_rule_for_each_source_and_says_when_it_lacks_something() {
    let world = World::with_debt();
    world.audit();
    let id = record_finding(&world, ".");
    world.write(SLICE, &slice("`src/queue.rs:9`"));
    let run = || world.docket(&["list", "--format", "sarif"]).ok().json()["runs"][0].take();

    let whole = run();
    let alerts = whole["results"].as_array().unwrap().iter().map(|result| {
        let rule =
            &whole["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        let line = &result["locations"][0]["physicalLocation"]["region"]["startLine"];
        format!("{} {line}", result["ruleId"].as_str().unwrap())
    });
    let expected = ["deferred-review-suggestion 10", "gate-finding 15", "slice-finding 9"];
    assert_eq!(alerts.collect::<Vec<_>>(), expected);
    assert_eq!(whole["results"][1]["partialFingerprints"]["findingId/v1"], id);
    let said = &whole["results"][1]["message"]["text"];
    assert_has(said, "See F-001 in .ratchet/review-context/uploads.yaml");
    assert_eq!(whole["invocations"][0]["executionSuccessful"], true);

    world.write(".ratchet/review-context/uploads.yaml", "findings: [");
    let invocation = &run()["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert_has(&invocation["toolExecutionNotifications"], "uploads.yaml");
}

#[test]
fn a_list_notices_every_way_in_which_head_or_the_remote_changes() {
    let world = World::with_debt();
    world.audit();
    let first = world.git(&["rev-parse", "HEAD"]);
    let second = world.commit("Add a heading", &[(QUEUE_PATH, &format!("// Uploads.\n{QUEUE}"))]);
    let after = |change: &[&str]| {
        // Long enough for the daemon to trust what git last told it.
        std::thread::sleep(std::time::Duration::from_millis(50));
        world.docket(&["list"]).ok();
        world.git(change);
        world.json(&["list"])
    };
    assert_eq!(after(&["update-ref", "refs/heads/main", &first])["commit"], first);
    assert_eq!(after(&["pack-refs", "--all"])["commit"], first);
    assert_eq!(after(&["update-ref", "refs/heads/main", &second])["commit"], second);
    assert_eq!(after(&["checkout", "--quiet", "--detach", &first])["commit"], first);
    let elsewhere = after(&["remote", "set-url", "origin", "https://github.com/acme/other"]);
    assert_has(&elsewhere["warnings"], "The remote has changed");
}

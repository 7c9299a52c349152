//! Exporting snapshots, and auditing from them.

use std::fs;

use docket_core::index::{Index, Read, Table};
use serde_json::json;

use crate::support::*;

const RAW: &str = ".docket/out/audit-review-decisions/raw";

fn exported(world: &World) -> Vec<String> {
    let entries = fs::read_dir(world.clone.join(RAW)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A clone with no remote and no token, and in `../in` a snapshot that gives `r101`.
fn with_snapshot() -> (World, Pull) {
    let world = World::new();
    world.git(&["remote", "remove", "origin"]);
    world.unset("GH_TOKEN");
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    world.write("../in/pr_1.json", &pull.snapshot().to_string());
    (world, pull)
}

#[test]
fn export_then_import_gives_the_same_findings() {
    let world = World::with_debt();
    let link = "Does https://github.com/acme/widgets/pull/1#discussion_r101.";
    world.github.put(Pull::merged(2, &world.commit("Limit", &[])).with("body", link));
    world.github.put(
        Pull::open(3).review("reviewer", "Please add a test for the retry path in a follow-up PR."),
    );
    let synced = world.audit();
    assert_eq!(
        (line_ids(&synced), &synced["counts"]["resolved"]),
        (vec!["v301-1", "r101"], &json!(1))
    );
    assert_eq!(exported(&world), ["pr_1.json", "pr_3.json"]);

    world.docket(&["daemon", "stop"]).ok();
    world.set("DOCKET_HOME", world.path("second"));
    assert_eq!(world.json(&["audit", "all", "--from", RAW])["findings"], synced["findings"]);
}

#[test]
fn a_late_edit_survives_export_and_import_and_marks_no_other_snapshot() {
    let world = World::new();
    let merge = world.commit("Add the queue", &[(QUEUE_PATH, QUEUE)]);
    for (number, description) in [(1, "Fixes r201"), (2, "Adds the queue.")] {
        let pull = Pull::merged(number, &merge).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
        world.github.put(pull.described(description).edited_after_merge("stranger", "NONE"));
    }
    world.audit();
    let ordinary = fs::read_to_string(world.clone.join(RAW).join("pr_2.json")).unwrap();
    assert!(!ordinary.to_lowercase().contains("edit") && !ordinary.contains("mergedBy"));

    // An import writes no snapshots, so its index is asked.
    world.docket(&["daemon", "stop"]).ok();
    world.set("DOCKET_HOME", world.path("second"));
    world.docket(&["audit", "all", "--from", RAW]).ok();
    world.docket(&["daemon", "stop"]).ok();
    let index = Index::open(&world.path("second/index/index.redb"), 0).unwrap();
    let late_edits = Table::<(u64, u64), (Option<String>, bool)>::new("late_edits");
    let everything = (0, 0)..=(u64::MAX, u64::MAX);
    let stored = index.read().unwrap().scan(late_edits, everything, |(_, pull), edit| (pull, edit));
    assert_eq!(stored.unwrap(), [(1, (Some("stranger".into()), false))]);
}

#[test]
fn only_changed_snapshots_are_rewritten() {
    let world = World::with_debt();
    let second = Pull::open(2).aged(3).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    world.github.put(second.clone());
    world.audit();
    let written =
        || fs::metadata(world.clone.join(RAW).join("pr_1.json")).unwrap().modified().unwrap();
    let before = written();

    fs::remove_file(world.clone.join(RAW).join("pr_2.json")).unwrap();
    world.audit();
    assert_eq!(exported(&world), ["pr_1.json", "pr_2.json"]);
    world
        .github
        .put(second.updated(days_ago(0)).reply("maintainer", "[AUDIT] — no longer applicable"));
    world.audit();
    assert_eq!((exported(&world), written()), (vec!["pr_1.json".to_owned()], before));
}

#[test]
fn the_least_that_a_snapshot_may_hold_is_enough() {
    let (world, _) = with_snapshot();
    let comment = |id: u64, body| json!({"databaseId": id, "author": null, "body": body, "path": QUEUE_PATH, "line": 10, "createdAt": days_ago(2)});
    let comments =
        [comment(5_000_000_000, DEFERRAL[0].1), comment(5_000_000_001, "A future improvement.")];
    let snapshot = json!({
        "number": 1, "title": "Queue", "mergedAt": days_ago(2), "unknown": true, "reviews": {"nodes": []},
        "reviewThreads": {"nodes": [{"isResolved": null, "comments": {"nodes": comments}}]},
    });
    world.write("../in/pr_1.json", &format!("\u{feff}{snapshot:#}").replace('\n', "\r\n"));
    world.commit("Start", &[]);

    let audit = world.json(&["audit", "--from", "../in"]);
    assert_eq!(
        (ids(&audit), verdict(&audit["findings"][0])),
        (vec!["r5000000000"], "VALID src/queue.rs:10".into())
    );
    assert_eq!(ids(&world.json(&["list"])), ["r5000000000"]);
    assert_eq!(ids(&world.json(&["audit"])), ["r5000000000"]);
}

#[test]
fn an_import_moves_no_watermark_and_yields_to_github() {
    let world = World::with_debt();
    let marked = Pull::merged(1, &world.git(&["rev-parse", "HEAD"]))
        .updated(days_ago(0))
        .thread(QUEUE_PATH, QUEUE, "use std", DEFERRAL);
    world.write(
        "../in/pr_1.json",
        &marked.reply("maintainer", "[AUDIT] — tracked in #9").snapshot().to_string(),
    );
    world.write(
        "../in/pr_2.json",
        &Pull::open(2).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL).snapshot().to_string(),
    );
    world.docket(&["audit", "all", "--from", "../in"]).ok();

    let audit = world.json(&["audit", "all"]);
    assert_eq!((ids(&audit), &audit["window"]["last_audit"]), (vec!["r101"], &json!(null)));
    let list = world.json(&["list"]);
    assert_eq!((ids(&list), &list["findings"][0]["line"]), (vec!["r101", "r201"], &json!(10)));
}

#[test]
fn an_import_keeps_to_the_period_and_mirrors_its_folder() {
    let (world, _) = with_snapshot();
    let old = Pull::merged(2, &world.commit("Old", &[]))
        .aged(90)
        .thread(QUEUE_PATH, QUEUE, "use std", DEFERRAL);
    world.write("../in/PR_2.JSON", &old.snapshot().to_string());
    let recent = world.json(&["audit", "--from", "../in"]);
    assert_eq!(ids(&recent), ["r101"]);
    assert_has(&recent["warnings"], "1 older pull request was never read");

    fs::remove_file(world.path("in/pr_1.json")).unwrap();
    assert_eq!(ids(&world.json(&["audit", "all", "--from", "../in"])), ["r201"]);
}

#[test]
fn a_damaged_snapshot_is_named_and_nothing_indexed_is_lost() {
    let (world, pull) = with_snapshot();
    world.docket(&["audit", "--from", "../in"]).ok();
    for (text, cause) in [
        ("{\"number\": 2,", "pr_2.json: EOF while parsing"),
        ("{\"number\": 2}", "missing field `reviewThreads`"),
        ("{\"number\": 2, \"mergedAt\": \"05/02/2026\"}", "\"05/02/2026\" is not a time"),
        (&pull.snapshot().to_string(), "holds #1 too"),
    ] {
        world.write("../in/pr_2.json", text);
        world.docket(&["audit", "--from", "../in"]).refuses(cause, "Export it again");
    }
    world.docket(&["audit", "--from", "src"]).refuses("holds no pr_N.json files", "raw");
    world.docket(&["audit", "--from", "nowhere"]).refuses("cannot read", "spelling");
    assert_eq!(ids(&world.json(&["list"])), ["r101"]);
}

#[test]
fn a_snapshot_that_was_cut_short_is_incomplete() {
    let (world, pull) = with_snapshot();
    let mut snapshot = pull.snapshot();
    snapshot["reviewThreads"]["pageInfo"] = json!({"hasNextPage": true, "endCursor": "x"});
    world.write("../in/pr_1.json", &snapshot.to_string());
    assert_has(world.docket(&["audit", "--from", "../in"]).exits(3).stderr, "only the first page");
}

#[test]
fn a_snapshot_without_its_texts_or_its_threads_is_incomplete() {
    let (world, pull) = with_snapshot();
    let (mut textless, mut empty) = (pull.snapshot(), pull.snapshot());
    textless["reviewThreads"]["nodes"][0]["comments"]["nodes"][1]
        .as_object_mut()
        .unwrap()
        .remove("body");
    empty["reviewThreads"] = json!({"totalCount": 150, "nodes": []});
    for (snapshot, cause) in [(textless, "no `body`"), (empty, "only the first page")] {
        world.write("../in/pr_1.json", &snapshot.to_string());
        assert_has(world.docket(&["audit", "--from", "../in"]).exits(3).stderr, cause);
    }
}

#[test]
fn an_export_of_part_of_history_does_not_pass_for_all_of_it() {
    let world = World::with_debt();
    world.github.put(Pull::merged(2, &world.commit("Old", &[])).aged(90));
    world.docket(&["audit"]).ok();
    assert_has(
        world.docket(&["audit", "all", "--from", RAW]).exits(3).stderr,
        "The snapshots go back only to",
    );
    assert_has(
        &world.json(&["audit", "--from", RAW])["warnings"],
        "1 older pull request was never read",
    );
    world.audit();
    assert_eq!(world.json(&["audit", "all", "--from", RAW])["warnings"], json!([]));
}

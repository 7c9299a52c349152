//! Counts, reports, hooks and GitHub all get the ledger's result.

use super::*;
use crate::formats::report;

/// A reader closed `r101`, a person `r103`, and nobody `r105`.
fn judged() -> World {
    let rename =
        [("reviewer", "Rename `wake_one_worker`."), ("author", "Will do in a follow-up PR.")];
    let (world, _) = audited_with(|pull| {
        pull.thread(QUEUE_PATH, QUEUE, "pop_front", NIT)
            .thread(QUEUE_PATH, QUEUE, "wake_one", &rename)
    });
    fix(&world);
    say(
        &world,
        "r101",
        with(
            resolved(json!({"path": LIMITS_PATH, "quote": CHECK})),
            json!({"reason": "It is <b>bounded</b>."}),
        ),
    );
    world.docket(&["done", "r103"]).ok();
    world.commit("Share the ledger", &[]);
    world
}

#[test]
fn a_colleagues_new_index_gives_the_same_list() {
    let world = judged();
    let own = world.audit();
    world.docket(&["daemon", "stop"]).ok();
    world.set("DOCKET_HOME", world.path("colleague"));
    let other = world.other_clone(&[]);
    let audit = world.json(&["-C", &other, "audit", "all", "--fail-on", "high"]);
    assert_eq!((&audit["findings"], &audit["counts"]["resolved"]), (&own["findings"], &json!(2)));
    assert_eq!(world.json(&["-C", &other, "verify", "next"])["cases"].as_array().unwrap().len(), 1);
}

#[test]
fn reports_say_what_was_paid_down_and_on_whose_word() {
    let world = judged();
    for name in ["a.md", "a.html"] {
        let text = report(&world, name, &[], 0).replace("&#39;", "'");
        assert_has(&text, "Paid down: 1 by a person's word, 1 by a reader's word.");
        assert_has(&text, "The reader agent says that it was done");
        assert!(!text.contains("<b>bounded"));
    }
    let log: Value = serde_json::from_str(&report(&world, "a.sarif", &[], 0)).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!((results.len(), &results[0]["properties"]["id"]), (1, &json!("r105")));
}

#[test]
fn a_push_is_told_only_of_what_is_owed_and_how_to_close_it() {
    let world = judged();
    let old = world.git(&["rev-parse", "HEAD"]);
    let new = world.commit(
        "Touch it",
        &[(QUEUE_PATH, &QUEUE.replace("    }\n\n", "    }\n    // Takes one.\n"))],
    );
    let reminder = world.typing(&format!("a {new} b {old}\n"), &["hook", "pre-push"]).ok().stderr;
    assert_has(&reminder, "1 open finding");
    assert_has(&reminder, "`Fixes r105`");
}

#[test]
fn no_marker_settles_a_thread_on_a_readers_word() {
    let world = judged();
    world.docket(&["audit", "all", "--post", "--file-issues"]).ok();
    let markers =
        ["103 [AUDIT] — verified resolved in current codebase", "105 [AUDIT] — tracked in #900"];
    assert_eq!(world.github.markers(), markers);
    assert_has(&world.github.issues()[0]["body"], "`Fixes r105`");
}

//! Signals, markers and the scan window.

use serde_json::{Value, json};

use crate::support::*;

const RESOLVED: &str = "[AUDIT] — verified resolved in current codebase";

#[test]
fn a_finding_has_every_documented_field() {
    let world = World::with_debt();
    let audit = world.json(&["audit"]);
    assert_eq!(
        (&audit["schema_version"], &audit["complete"], &audit["warnings"]),
        (&json!(1), &json!(true), &json!([]))
    );
    let counts = json!({"prs_scanned": 1, "threads_examined": 1, "threads_skipped": 0, "valid": 1, "resolved": 0, "stale": 0, "guessed": 1});
    assert_eq!(audit["counts"], counts);

    let finding = &audit["findings"][0];
    let expected = json!({
        "id": "r101", "source": "review", "pr": 1, "comment_id": 101, "related_comment_ids": [],
        "pending": false, "signal": "KEYWORD", "confidence": "high", "classification": "VALID",
        "verdict_confidence": "medium", "priority": "HIGH", "dimension": "bugs",
        "path": QUEUE_PATH, "line": 10, "reviewer_quote": DEFERRAL[0].1, "quote": DEFERRAL[1].1,
        "url": "https://github.com/acme/widgets/pull/1#discussion_r101",
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&finding[key], value, "{key}");
    }
    assert!(["severity", "suggested_title", "impact"].iter().all(|key| finding[key].is_string()));
    assert_has(&finding["evidence"][0]["text"], "unchanged since the review");
}

#[test]
fn all_four_signals_are_found() {
    let world = World::new();
    let flag = "Noted. <!-- REVIEW-FLAG: severity=warning dimension=tests -->";
    let folded = "<details>\n<summary>🧹 Nitpick comments (1)</summary><blockquote>\n\n<details>\n\
                  <summary>src/queue.rs (1)</summary><blockquote>\n\n`3-3`: **Derive Debug for the queue.**\n\n\
                  It helps with logging.\n\n</blockquote></details>\n\n</blockquote></details>";
    let pull = world
        .merge_queue(1)
        .thread(
            QUEUE_PATH,
            QUEUE,
            "pub fn pop",
            &[("reviewer", "Popping is untested."), ("author", flag)],
        )
        .resolved()
        .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
        .resolved()
        .thread(
            QUEUE_PATH,
            QUEUE,
            "log_arrival",
            &[("reviewer", "Log the size too."), ("author", "Good catch.")],
        )
        .thread(
            QUEUE_PATH,
            QUEUE,
            "use std",
            &[("reviewer", "Sort the imports."), ("author", "Good catch.")],
        )
        .resolved()
        .review("coderabbitai[bot]", folded);
    world.github.put(pull);

    let audit = world.audit();
    let signal_and_line =
        |finding: &Value| format!("{} {}", finding["signal"].as_str().unwrap(), finding["line"]);
    let mut found: Vec<_> =
        audit["findings"].as_array().unwrap().iter().map(signal_and_line).collect();
    found.sort();
    assert_eq!(found, ["KEYWORD 10", "NEEDS_HUMAN 3", "REVIEW-FLAG 14", "UNRESOLVED 9"]);
}

#[test]
fn a_trusted_marker_settles_a_thread_until_someone_replies() {
    let world = World::new();
    let marked = world
        .merge_queue(1)
        .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
        .reply("maintainer", RESOLVED);
    world.github.put(marked.clone());
    let audit = world.audit();
    assert_eq!((ids(&audit), &audit["counts"]["threads_skipped"]), (vec![], &json!(1)));
    assert_eq!(audit["window"]["last_audit"], marked.fields["updatedAt"]);

    world.github.put(marked.updated(days_ago(0)).reply("reviewer", "It still has no bound."));
    assert_eq!(world.finding()["classification"], "VALID");
}

#[test]
fn a_strangers_marker_is_ignored_until_the_team_trusts_it() {
    let world = World::new();
    world.github.put(
        world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL).reply("stranger", RESOLVED),
    );
    let audit = world.audit();
    assert_eq!((ids(&audit), &audit["window"]["last_audit"]), (vec!["r101"], &Value::Null));
    assert_has(&audit["warnings"], "Ignored 1 [AUDIT] marker on #1");

    world.write(".docket/config.toml", "\u{feff}[audit]\r\ntrusted = ['Stranger']\r\n");
    assert_eq!(ids(&world.json(&["list"])), [""; 0]);
}

#[test]
fn older_debt_is_carried_over_unless_only_new_findings_are_wanted() {
    let world = World::new();
    let merge = world.commit("Add the queue", &[(QUEUE_PATH, QUEUE)]);
    let on_line = |number, days, line| {
        Pull::merged(number, &merge).aged(days).thread(QUEUE_PATH, QUEUE, line, DEFERRAL)
    };
    world.github.put(on_line(1, 100, "use std"));
    let marked =
        on_line(2, 10, PUSH).updated(days_ago(5)).reply("maintainer", "[AUDIT] — tracked in #9");
    world.github.put(marked.clone());
    world.github.put(on_line(3, 1, "pop_front"));
    world.docket(&["sync"]).ok();

    let run = world.docket(&["audit", "--json"]).ok();
    let marked_at = marked.fields["updatedAt"].as_str().unwrap();
    assert_has(
        &run.stderr,
        &format!("Scan window: {marked_at} to now (14d configured, last audit: {marked_at})"),
    );
    let audit = run.json();
    let carried: Vec<_> = audit["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["pr"], it["carried_over"], it["ticket"]]))
        .collect();
    assert_eq!(json!(carried), json!([[1, true, null], [2, true, "#9"], [3, false, null]]));
    assert_eq!(
        (&audit["counts"]["prs_scanned"], &audit["counts"]["valid"]),
        (&json!(2), &json!(3))
    );
    assert_eq!(ids(&world.json(&["audit", "--new-only"])), ["r301"]);
}

#[test]
fn unanswered_threads_are_listed_on_request_and_never_counted() {
    let world = World::new();
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, &DEFERRAL[..1]));
    assert_eq!(world.audit()["unanswered"], json!([]));
    let audit = world.json(&["audit", "all", "report.md", "--include-unanswered"]);
    assert_eq!(
        (verdict(&audit["unanswered"][0]), &audit["counts"]["valid"]),
        ("VALID src/queue.rs:10".into(), &json!(0))
    );
    assert_has(
        std::fs::read_to_string(world.clone.join("report.md")).unwrap(),
        "## Unanswered Threads\n\n- PR #1",
    );
}

#[test]
fn one_concern_raised_in_two_pull_requests_is_one_finding() {
    let world = World::with_debt();
    world.github.put(
        Pull::merged(2, &world.commit("Other", &[])).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL),
    );
    let finding = world.finding();
    assert_eq!(
        (&finding["aliases"], &finding["related_comment_ids"]),
        (&json!(["r201"]), &json!([201]))
    );
    assert_eq!(world.json(&["show", "r201"])["finding"], finding);
}

#[test]
fn a_teams_own_phrase_takes_effect_at_once() {
    let world = World::new();
    world.github.put(world.merge_queue(1).thread(
        QUEUE_PATH,
        QUEUE,
        PUSH,
        &[DEFERRAL[0], ("author", "Icebox.")],
    ));
    assert_eq!(ids(&world.audit()), [""; 0]);
    world.write(".docket/config.toml", "[triage]\nphrases = ['icebox']\n");
    assert_eq!(ids(&world.json(&["list"])), ["r101"]);
}

#[test]
fn fail_on_counts_owed_findings_from_a_priority_up() {
    let world = World::new();
    let nit = [("reviewer", "nit: sort the imports."), ("author", "I'll do that in a follow-up.")];
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, "use std", &nit));
    world.github.put(Pull::open(2).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    world.github.put(Pull::merged(3, &world.commit("Not read in 14 days", &[])).aged(100));
    for (level, status) in [("high", 0), ("medium", 0), ("low", 1)] {
        world.docket(&["audit", "--fail-on", level]).exits(status);
    }
    world.docket(&["audit", "all", "--offline", "--fail-on", "high"]).exits(3);
    world.docket(&["audit", "all", "--offline", "--fail-on", "low"]).exits(1);
}

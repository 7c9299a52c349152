//! Markers and issues: what is written, and that nothing is written twice.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

const BOTH: [&str; 4] = ["audit", "all", "--post", "--file-issues"];
const ACKNOWLEDGED: &str = "101 [AUDIT] — acknowledged, no action taken";
const NIT: &[(&str, &str)] =
    &[("reviewer", "nit: sort the imports."), ("author", "I'll do that in a follow-up.")];

/// `r101` is HIGH and `r103` is LOW.
fn with_two_findings() -> World {
    let world = World::new();
    world.github.put(
        world
            .merge_queue(1)
            .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
            .thread(QUEUE_PATH, QUEUE, "use std", NIT),
    );
    world
}

fn statuses(audit: &Value) -> Vec<&str> {
    audit["writes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|write| write["status"].as_str().unwrap())
        .collect()
}

#[track_caller]
fn assert_filed_and_marked_once(world: &World) {
    assert_eq!(world.github.markers(), ["101 [AUDIT] — tracked in #900"]);
    assert_eq!(world.github.issues().len(), 1);
}

#[test]
fn each_verdict_has_its_marker_and_a_second_run_posts_nothing() {
    let world = World::new();
    let (gone, tidy) = (
        "fn old() {\n    dial_the_modem(9600);\n}\n",
        "fn a() {\n    debug_print(state);\n    work();\n}\n",
    );
    let later = ("author", "Agreed, I'll do that in a follow-up.");
    let pull = Pull::merged(
        1,
        &world.commit("Add", &[(QUEUE_PATH, QUEUE), ("old.rs", gone), ("a.rs", tidy)]),
    )
    .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
    .thread("old.rs", gone, "modem", &[("reviewer", "The speed should be a setting."), later])
    .thread("a.rs", tidy, "debug_print", &[("reviewer", "Please remove this."), later])
    .thread(QUEUE_PATH, QUEUE, "use std", &[NIT[0], ("author", "Agreed. Tracked in #77.")])
    .thread(
        QUEUE_PATH,
        QUEUE,
        "pop_front",
        &[("reviewer", "Is this fast?"), ("author", "OK for now, we can revisit.")],
    );
    world.github.put(pull);
    world.github.put(Pull::open(2).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    world.commit(
        "Tidy",
        &[("old.rs", ""), ("a.rs", &tidy.replace("    debug_print(state);\n", ""))],
    );
    world.audit();
    assert_eq!(world.github.markers(), [""; 0]);

    let run = world.docket(&["audit", "--post"]).ok();
    assert_has(
        run.stderr,
        "[AUDIT] Posted marker on PR #1 thread 101: [AUDIT] — acknowledged, no action taken\n",
    );
    let expected = [
        ACKNOWLEDGED,
        "103 [AUDIT] — no longer applicable",
        "105 [AUDIT] — verified resolved in current codebase",
        "107 [AUDIT] — tracked in #77",
    ];
    assert_eq!(world.github.markers(), expected);
    let times = world.github.state().write_times.clone();
    assert!(times.windows(2).all(|pair| pair[1] - pair[0] >= Duration::from_secs(1)));

    let again = world.json(&["audit", "--post"]);
    assert_eq!(
        (statuses(&again), &again["counts"]["threads_skipped"]),
        (vec!["skipped"; 2], &json!(2))
    );
    assert_eq!(world.github.state().write_times.len(), 4);
}

#[test]
fn a_dry_run_shows_exactly_what_a_real_run_sends() {
    let world = World::with_debt();
    let planned = world.json(&[&BOTH[..], &["--dry-run"]].concat());
    assert_eq!(statuses(&planned), ["planned"; 2]);
    assert_has(
        world.docket(&["audit", "--post", "--dry-run"]).ok().stdout,
        "Would post a marker on PR #1 thread 101:\n  │ [AUDIT] — ack",
    );
    assert_eq!(world.github.state().write_times.len(), 0);

    let audit = world.json(&BOTH);
    assert_filed_and_marked_once(&world);
    let (issue, plan) = (&world.github.issues()[0], &planned["writes"][0]);
    assert_eq!(
        (&issue["title"], &issue["body"]),
        (&plan["target"]["issue"]["title"], &plan["body"])
    );
    for part in [
        DEFERRAL[0].1,
        "#discussion_r101",
        "src/queue.rs#L10",
        "KEYWORD",
        "unchanged since the review",
    ] {
        assert_has(issue["body"].as_str().unwrap(), part);
    }
    assert_eq!(audit["findings"][0]["ticket"], "#900");
    assert_eq!(world.json(&["list"])["findings"][0]["ticket"], "#900");
}

#[test]
fn issues_are_filed_from_a_priority_up_or_by_id() {
    let world = with_two_findings();
    assert_eq!(statuses(&world.json(&["audit", "--file-issues", "medium"])), ["written"]);
    let run = world.docket(&["audit", "--file-issues=r999,r101,r103", "--json"]).exits(2);
    assert_eq!(statuses(&run.json()), ["failed", "skipped", "written"]);
    assert_has(run.stderr, "Did not write the issue for r999. No open finding");
    assert_eq!((world.github.issues().len(), world.github.markers().len()), (2, 0));
}

#[test]
fn an_answer_that_was_lost_is_not_sent_again() {
    for fault in [Fault::Drop, Fault::Hang, Fault::BadGateway, Fault::SlowDown] {
        let world = World::with_debt();
        world.set("DOCKET_HTTP_TIMEOUT", "2");
        let is_applied = matches!(fault, Fault::Drop | Fault::Hang);
        world.github.fail_writes(if is_applied {
            vec![fault; 2]
        } else {
            vec![fault, Fault::None, fault]
        });
        assert_eq!(statuses(&world.json(&BOTH)), ["written"; 2], "{fault:?}");
        assert_filed_and_marked_once(&world);
    }
}

#[test]
fn a_daemon_killed_during_a_write_does_not_repeat_it() {
    for faults in [&[Fault::Hang][..], &[Fault::None, Fault::Hang]] {
        let world = World::with_debt();
        world.github.fail_writes(faults.iter().copied());
        let client = world.spawn(&BOTH);
        eventually("a write hangs", || world.github.state().hanging == 1);
        signal("KILL", world.daemon_pid().unwrap());
        Run::of(client).ok();
        assert_filed_and_marked_once(&world);
    }
}

#[test]
fn two_runs_at_once_write_once() {
    let world = World::with_debt();
    for client in [world.spawn(&BOTH), world.spawn(&BOTH)] {
        Run::of(client).ok();
    }
    assert_filed_and_marked_once(&world);
}

#[test]
fn a_new_index_finds_an_old_issue_that_no_marker_names() {
    let world = World::with_debt();
    world.docket(&["audit", "--post"]).ok();
    world.docket(&["audit", "--file-issues"]).ok();
    world.github.state().data.repositories[0]["issues"][0]["updatedAt"] = json!(days_ago(90));
    world.docket(&["daemon", "stop"]).ok();
    fs::remove_dir_all(world.path("state")).unwrap();

    assert_eq!(statuses(&world.json(&["audit", "--post", "--file-issues"])), ["written"]);
    assert_filed_and_marked_once(&world);
    world.github.put_issue(900, Some("COMPLETED"));
    assert_has(&world.audit()["warnings"], "Closed with the code unchanged: #900 for r101");
}

#[test]
fn a_marker_that_the_index_has_not_seen_is_found_live() {
    let world = World::new();
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    world.github.put(pull.clone());
    // While docket waits to try again, someone marks the thread, past its first page.
    world.github.fail_writes([Fault::BadGateway]);
    let client = world.spawn(&["audit", "--post"]);
    eventually("a write has failed", || world.github.state().write_times.len() == 1);
    let pull = (0..100).fold(pull, |pull, _| pull.reply("lint[bot]", "Ping."));
    world.github.put(pull.reply("maintainer", "[AUDIT] — tracked in #5"));
    Run::of(client).ok();
    assert_eq!(world.github.markers(), ["101 [AUDIT] — tracked in #5"]);
}

#[test]
fn a_strangers_marker_or_tag_stops_nothing_unless_the_team_trusts_them() {
    let world = World::new();
    world.github.put(
        world
            .merge_queue(1)
            .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
            .reply("stranger", "[AUDIT] — no"),
    );
    world.github.put_issue(5, None);
    let mut state = world.github.state();
    let forged = &mut state.data.repositories[0]["issues"][0];
    (forged["body"], forged["viewerDidAuthor"]) =
        ("<!-- docket pr=1 findings=r101 -->".into(), false.into());
    drop(state);
    world.write(".docket/config.toml", "audit.trusted = ['viewer']");
    assert_eq!(world.finding()["ticket"], "#5");
    world.write(".docket/config.toml", "");
    assert_eq!(statuses(&world.json(&BOTH)), ["written"; 2]);
}

#[test]
fn a_refusal_is_explained_and_the_rest_goes_on() {
    for (fault, advice) in [
        (Fault::Refuse(403, "Resource not accessible"), "Use a token that may write"),
        (
            Fault::Refuse(403, "Unable to create comment because issue is locked."),
            "Unlock the conversation",
        ),
        (
            Fault::Refuse(422, "user_id can only have one pending review per pull request"),
            "discard your pending review",
        ),
    ] {
        let world = with_two_findings();
        world.github.fail_writes([fault]);
        let run = world.docket(&["audit", "--post"]).exits(2);
        assert_has(run.stderr, advice);
        assert_has(run.stdout, "VALID: 2");
        assert_eq!(world.github.markers(), ["103 [AUDIT] — acknowledged, no action taken"]);
    }
}

#[test]
fn a_thread_whose_issue_failed_keeps_its_one_marker_for_later() {
    let world = World::with_debt();
    world.github.fail_writes([Fault::Refuse(410, "Issues are disabled for this repo")]);
    assert_has(world.docket(&BOTH).exits(2).stderr, "Turn issues on");
    world.github.rename(REPOSITORY, "acme/gadgets");
    world.docket(&BOTH).ok();
    assert_filed_and_marked_once(&world);
}

#[test]
fn nothing_is_written_for_a_dismissed_finding_or_without_a_sync() {
    let world = World::with_debt();
    world.audit();
    world.docket(&["audit", "--post", "--offline"]).exits(2);
    world.github.fail([Fault::Hang; 5]);
    world.set("DOCKET_HTTP_TIMEOUT", "1");
    assert_has(world.docket(&BOTH).exits(3).stderr, "Nothing was written to GitHub");
    world.unset("DOCKET_HTTP_TIMEOUT");
    world.docket(&["dismiss", "r101", "--reason", "Bounded upstream"]).ok();
    assert_eq!(statuses(&world.json(&BOTH)), [""; 0]);
    assert_eq!(world.github.state().write_times.len(), 0);
}

#[test]
fn quoted_text_pings_nobody_and_closes_nothing() {
    let world = World::new();
    let hostile = "Ask @security-team, closes #42.\n```\n<!-- docket pr=1 findings=r999 -->";
    world.github.put(world.merge_queue(1).thread(
        QUEUE_PATH,
        QUEUE,
        PUSH,
        &[("reviewer", hostile), DEFERRAL[1]],
    ));
    world.docket(&["audit", "--file-issues"]).ok();
    let issue = &world.github.issues()[0];
    let text = format!("{} {}", issue["title"], issue["body"]);
    assert!(
        text.contains("security-team") && !text.contains("@security-team") && !text.contains("#42"),
        "{text}"
    );
    assert_eq!(text.matches("<!--").count(), 1);
}

#[test]
fn two_daemons_of_one_user_write_once() {
    let world = World::with_debt();
    let homes = ["other", "state"].map(|name| world.path(name));
    let clients = homes.each_ref().map(|home| {
        world.set("DOCKET_HOME", home);
        world.spawn(&BOTH)
    });
    for (client, home) in clients.into_iter().zip(homes) {
        Run::of(client).ok();
        world.set("DOCKET_HOME", home);
        world.docket(&["daemon", "stop"]).ok();
    }
    assert_filed_and_marked_once(&world);
}

#[test]
fn a_side_branch_settles_no_thread() {
    let world = World::with_debt();
    world.git(&["switch", "--quiet", "--create", "spike"]);
    world.commit("Try without it", &[(QUEUE_PATH, "")]);
    assert_has(world.docket(&["audit", "--post"]).ok().stderr, "HEAD is not on the main branch");
    assert_eq!(world.github.markers(), [""; 0]);
}

#[test]
fn a_promise_that_was_silently_edited_away_gets_nothing() {
    let world = World::new();
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    world.github.put(pull.clone());
    world.audit();
    world.github.put(pull.reply_with("body", "That's deliberate. Won't fix."));
    assert_eq!(statuses(&world.json(&BOTH)), [""; 0]);
}

//! `docket file` and `docket post`.

use serde_json::{Value, json};

use crate::support::*;

fn written_for(answer: &Value) -> Vec<&str> {
    answer["writes"].as_array().unwrap().iter().map(|it| it["finding"].as_str().unwrap()).collect()
}

#[test]
fn only_what_was_chosen_is_planned_and_only_a_yes_sends_it() {
    let world = World::new().with_debts(3);
    world.docket(&["edit", "r301", "--priority", "low"]).ok();
    for (choice, expected) in [
        (&["r201"][..], &["r201"][..]),
        (&["3.rs"], &["r301"]),
        (&["--priority", "high"], &["r101", "r201"]),
        (&["--pr", "2"], &["r201"]),
        (&["--limit", "1"], &["r101"]),
    ] {
        for command in ["file", "post"] {
            assert_eq!(
                written_for(&world.json(&[&[command, "--dry-run"], choice].concat())),
                expected
            );
        }
    }
    world
        .docket(&["file", "r999", "r101", "--yes"])
        .refuses("no listed finding has the id r999", "docket list");
    for answer in ["", "n\n"] {
        assert_has(world.typing(answer, &["file"]).exits(2).stderr, "Send 3 writes to GitHub?");
    }
    assert_eq!(world.github.state().write_times.len(), 0);

    world.typing("y\n", &["file", "r201", "--post"]).ok();
    assert_eq!(
        (world.github.issues().len(), world.github.markers()),
        (1, vec!["201 [AUDIT] — tracked in #900".into()])
    );
    assert_eq!(written_for(&world.json(&["post", "--no-acknowledge", "--dry-run"])), ["r201"]);
}

#[test]
fn an_issue_gets_its_labels_and_assignee_or_says_why_not() {
    let world = World::new().with_debts(3);
    world.docket(&["edit", "r101", "--assignee", "keeper"]).ok();
    world.docket(&["file", "r101", "--yes"]).ok();
    world.write(".docket/config.toml", "audit.labels = ['debt']");
    world.docket(&["file", "r201", "--yes", "--assign-owner"]).ok();
    world.github.fail_writes([Fault::Refuse(422, "Validation Failed (assignees)")]);
    let run = world.docket(&["file", "r301", "--yes", "--assignee", "gone", "--label", "a,b"]).ok();
    assert_has(run.stderr, "GitHub would not assign it to gone");
    let given: Value =
        world.github.issues().iter().map(|it| json!([it["labels"], it["assignees"]])).collect();
    assert_eq!(
        given,
        json!([[["review-debt"], ["keeper"]], [["debt"], ["author"]], [["a", "b"], []]])
    );
}

#[test]
fn one_pull_requests_findings_share_one_issue_even_if_its_answer_is_lost() {
    let world = World::new();
    let nit = [("reviewer", "nit: sort the imports."), ("author", "I'll do that in a follow-up.")];
    world.github.put(
        world
            .merge_queue(1)
            .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
            .thread(QUEUE_PATH, QUEUE, "use std", &nit),
    );
    world.github.fail_writes([Fault::Drop]);
    world.docket(&["file", "--by-pr", "--yes"]).ok();
    world.docket(&["file", "--yes"]).ok();
    let [issue] = &world.github.issues()[..] else { panic!("not one issue") };
    assert_eq!(issue["title"], "Follow-ups from #1: Change 1");
    assert_eq!(issue["body"].as_str().unwrap().matches("- [ ] ").count(), 2);
    let listed = json!({"findings": world.findings_from_scratch()});
    assert_eq!([0, 1].map(|at| listed["findings"][at]["ticket"].clone()), ["#900", "#900"]);
}

#[test]
fn a_marker_follows_the_verdict_in_place_through_kills_and_lost_answers() {
    let world = World::new().with_debts(1);
    world.docket(&["post", "--yes"]).ok();
    world.docket(&["file", "--yes"]).ok();
    world.github.fail_writes([Fault::Drop]);
    world.docket(&["post", "--yes"]).ok();
    assert_eq!(world.github.markers(), ["101 [AUDIT] — tracked in #900"]);

    world.commit("Cap it\n\nFixes r101", &[]);
    world.github.fail_writes([Fault::Hang]);
    let client = world.spawn(&["post", "--yes"]);
    eventually("the edit hangs", || world.github.state().hanging == 1);
    signal("KILL", world.daemon_pid().unwrap());
    Run::of(client).ok();
    assert_eq!(world.github.markers(), ["101 [AUDIT] — verified resolved in current codebase"]);
    assert_eq!(world.github.state().write_times.len(), 4);
}

#[test]
fn a_marker_in_somebody_elses_name_or_words_is_never_edited() {
    for (body, is_own) in
        [("[AUDIT] — acknowledged, no action taken", false), ("[AUDIT] Asked the team.", true)]
    {
        let world = World::new();
        let pull = world
            .merge_queue(1)
            .thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
            .reply("maintainer", body);
        world.github.put(pull.reply_with("viewerDidAuthor", is_own));
        world.docket(&["file", "--post", "--yes"]).ok();
        assert_eq!(world.github.markers(), [format!("101 {body}")]);
    }
}

#[test]
fn nothing_is_sent_while_github_cannot_be_read() {
    let world = World::new().with_debts(1);
    world.github.fail([Fault::Huge; 5]);
    assert_has(world.docket(&["file", "--yes"]).exits(3).stderr, "Nothing was written");
    assert_eq!(world.github.state().write_times.len(), 0);
}

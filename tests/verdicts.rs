//! The evidence that resolves a finding, and look-alikes that must not.

use serde_json::json;

use crate::support::*;

const LATER: (&str, &str) = ("author", "Agreed, I'll do that in a follow-up.");

fn reviewed(conversation: &[(&str, &str)]) -> World {
    let world = World::new();
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, conversation));
    world
}

/// Checks the classification and the deciding evidence, and that a new index would agree.
#[track_caller]
fn expect(world: &World, classification: &str, evidence: &str) {
    let finding = world.finding();
    assert_eq!(finding["classification"], classification, "{finding:#}");
    assert_has(&finding["evidence"][0]["text"], evidence);
    assert_eq!(json!([finding]), world.findings_from_scratch());
}

#[test]
fn a_suggestion_that_was_applied() {
    let suggested = "self.waiting.try_push(upload)?;";
    let world =
        reviewed(&[("reviewer", &format!("```suggestion\n        {suggested}\n```")), LATER]);
    expect(&world, "VALID", "would replace are still there");
    world.commit("Tidy", &[(QUEUE_PATH, &QUEUE.replace(PUSH, suggested))]);
    expect(&world, "RESOLVED", "The suggested text is now in the code");
}

#[test]
fn a_name_that_appears_in_another_file() {
    let world = reviewed(&[
        ("reviewer", "Please add a test `push_when_full`, like `pop_when_empty`."),
        LATER,
    ]);
    world.git(&["commit", "--quiet", "--allow-empty", "--message", "Nothing"]);
    expect(&world, "VALID", "unchanged");
    world.commit("More tests", &[("tests/queue.rs", "fn push_when_full() {}\n")]);
    expect(&world, "RESOLVED", "`push_when_full`");
}

#[test]
fn a_name_that_only_moved_is_not_new() {
    let world = World::new();
    world.commit("Limits", &[("src/limits.rs", "const MAX_WAITING: usize = 9;\n")]);
    world.github.put(world.merge_queue(1).thread(
        QUEUE_PATH,
        QUEUE,
        PUSH,
        &[("reviewer", "Check `MAX_WAITING` here."), LATER],
    ));
    world.commit(
        "Move",
        &[("src/limits.rs", ""), ("src/settings.rs", "const MAX_WAITING: usize = 9;\n")],
    );
    expect(&world, "VALID", "unchanged");
}

#[test]
fn a_deletion_that_was_asked_for() {
    let world = reviewed(&[("reviewer", "This line is redundant, please remove it."), LATER]);
    world.commit("Tidy", &[(QUEUE_PATH, &QUEUE.replace(&format!("        {PUSH}\n"), ""))]);
    expect(&world, "RESOLVED", "as the comment asked");
}

#[test]
fn new_spacing_settles_only_a_comment_on_layout() {
    let respaced = QUEUE.replace(PUSH, "self.waiting.push_back( upload );");
    let layout = [("reviewer", "Please put spaces inside these parentheses."), LATER];
    for (conversation, classification, evidence) in [
        (&layout[..], "RESOLVED", "laid out anew"),
        (DEFERRAL, "VALID", "but for comments or spacing"),
    ] {
        let world = reviewed(conversation);
        expect(&world, "VALID", "unchanged");
        world.commit("Tidy", &[(QUEUE_PATH, &respaced)]);
        expect(&world, classification, evidence);
    }
}

#[test]
fn a_todo_that_came_and_went() {
    let world = World::new();
    let noted = QUEUE.replace(PUSH, &format!("// TODO: set a limit\n        {PUSH}"));
    let pull = Pull::merged(1, &world.commit("Add the queue", &[(QUEUE_PATH, &noted)]));
    world.github.put(pull.thread(
        QUEUE_PATH,
        QUEUE,
        PUSH,
        &[DEFERRAL[0], ("author", "Agreed. I left a TODO for a follow-up.")],
    ));
    expect(&world, "VALID", "is still there");
    world.commit(
        "Tidy",
        &[(QUEUE_PATH, &QUEUE.replace(PUSH, &format!("self.wait_for_room();\n        {PUSH}")))],
    );
    expect(&world, "RESOLVED", "is gone");
}

#[test]
fn a_later_pull_request_must_link_the_thread_or_touch_the_place() {
    let world = reviewed(DEFERRAL);
    let later = Pull::merged(2, &world.commit("Docs", &[("README.md", "Widgets\n")]));
    world.github.put(later.clone().with("body", "Follow-up to #1."));
    expect(&world, "VALID", "unchanged");
    let link = "Does https://github.com/acme/widgets/pull/1#discussion_r101.";
    world.github.put(later.with("body", link).updated(days_ago(0)));
    expect(&world, "RESOLVED", "links this conversation");
}

#[test]
fn a_commit_that_cites_the_pull_request_and_touches_the_place() {
    let world = reviewed(DEFERRAL);
    world.commit(
        "Set a limit, as promised in #1",
        &[(QUEUE_PATH, &QUEUE.replace(PUSH, &format!("self.wait();\n        {PUSH}")))],
    );
    expect(&world, "RESOLVED", "cites #1");
}

#[test]
fn done_in_another_pull_request_counts_once_that_is_merged() {
    let world = reviewed(&[DEFERRAL[0], LATER, ("author", "Done in #2.")]);
    world.github.put(Pull::open(2).aged(3));
    expect(&world, "VALID", "#2 is still open");
    world
        .github
        .put(Pull::merged(2, &world.commit("Limit", &[("src/limit.rs", "fn limit() {}\n")])));
    expect(&world, "RESOLVED", "#2 was merged");
}

#[test]
fn a_ticket_closed_over_unchanged_code_is_called_out() {
    let world = reviewed(&[DEFERRAL[0], ("author", "Agreed. Tracked in #9.")]);
    world.github.put_issue(9, None);
    expect(&world, "VALID", "#9, which is still open");
    world.github.put_issue(9, Some("COMPLETED"));
    expect(&world, "VALID", "closed with the commented code unchanged");
}

#[test]
fn a_suggestion_taken_before_the_merge_settles_only_a_thread_that_kept_to_it() {
    let suggested = "self.waiting.try_push(upload)?;";
    let opening = format!("```suggestion\n        {suggested}\n```");
    let new_point = format!(
        "{} I'll look into that in a follow-up.",
        "The workers also wake far too often. ".repeat(7)
    );
    for (reply, classification) in [(LATER.1, "RESOLVED"), (&new_point, "VALID")] {
        let world = World::new();
        let pull =
            Pull::merged(1, &world.commit("Add", &[(QUEUE_PATH, &QUEUE.replace(PUSH, suggested))]));
        world.github.put(pull.thread(
            QUEUE_PATH,
            QUEUE,
            PUSH,
            &[("reviewer", &opening), ("author", reply)],
        ));
        assert_eq!(world.finding()["classification"], classification);
    }
}

#[test]
fn a_remark_or_a_docs_change_does_not_mend_behaviour() {
    let world = reviewed(DEFERRAL);
    let noted = QUEUE.replace(PUSH, &format!("// This grows without end.\n        {PUSH}"));
    world.commit("Follow up on #1", &[(QUEUE_PATH, &noted)]);
    let docs = Pull::merged(2, &world.commit("Warn", &[("README.md", "Beware.\n")]))
        .with("title", "docs: add a warning");
    world
        .github
        .put(docs.with("body", "See https://github.com/acme/widgets/pull/1#discussion_r101."));
    expect(&world, "VALID", "unchanged");
}

#[test]
fn a_subject_that_echoes_the_concern_is_weak_evidence() {
    let world = reviewed(DEFERRAL);
    expect(&world, "VALID", "unchanged");
    world.commit(
        "Bound the queue's memory",
        &[(QUEUE_PATH, &format!("const LIMIT: usize = 9;\n{QUEUE}"))],
    );
    expect(&world, "RESOLVED", "speaks of the same thing");
    assert_eq!(world.finding()["verdict_confidence"], "low");
    world.docket(&["audit", "--post"]).ok();
    assert_eq!(world.github.markers(), [""; 0]);
}

#[test]
fn a_name_that_other_work_brought_in_during_the_review() {
    let world = World::new();
    let talk = [("reviewer", "We should add a `check_room` helper."), LATER];
    world.commit("Start", &[(QUEUE_PATH, "\n")]);
    let reviewed_at = days_ago(3) + jiff::SignedDuration::from_mins(90);
    world.commit("Add a helper", &[(QUEUE_PATH, "fn check_room() {}\n")]);
    let pull = Pull::merged(
        1,
        &world.commit("Add", &[(QUEUE_PATH, &format!("{QUEUE}fn check_room() {{}}\n"))]),
    );
    world.github.put(pull.updated(reviewed_at).thread(QUEUE_PATH, QUEUE, PUSH, &talk));
    expect(&world, "RESOLVED", "Add a helper");
}

/// The only finding after `change` is made to the line before the commented one, with `message`.
fn after_a_change_beside_it(world: &World, message: &str, change: &str) -> serde_json::Value {
    world.audit();
    world.commit(message, &[(QUEUE_PATH, &QUEUE.replace("log_arrival(&upload.name);", change))]);
    let finding = world.finding();
    assert_eq!(json!([finding]), world.findings_from_scratch());
    finding
}

#[test]
fn talk_about_the_work_is_not_the_work() {
    let asks_for_a_call = [("reviewer", "Call `check_room` first."), LATER];
    let link = "https://github.com/acme/widgets/pull/1#discussion_r101";
    for (message, change) in [
        ("Leave a note", "log_arrival(&upload.name); // Should use check_room."),
        ("Fix the formatting of #1", "log_arrival( &upload.name );"),
        (&format!("Log more\n\nNot fixed yet, see {link}"), "log_everything(&upload);"),
    ] {
        let finding = after_a_change_beside_it(&reviewed(&asks_for_a_call), message, change);
        assert_eq!(finding["classification"], "VALID", "{finding:#}");
    }
    let world = reviewed(&asks_for_a_call);
    world.commit("Images", &[("src/image.rs", "fn check_room(image: Image) {}\n")]);
    expect(&world, "VALID", "unchanged");
}

#[test]
fn indirect_evidence_over_unchanged_code_is_never_sure() {
    let finding =
        after_a_change_beside_it(&reviewed(DEFERRAL), "Follow up on #1", "wait_for_room();");
    assert_eq!(
        (&finding["classification"], &finding["verdict_confidence"]),
        (&json!("RESOLVED"), &json!("low"))
    );
}

#[test]
fn a_closed_ticket_needs_a_change_to_the_commented_code() {
    for reason in ["COMPLETED", "NOT_PLANNED"] {
        let world = reviewed(&[DEFERRAL[0], ("author", "Agreed. Tracked in #9.")]);
        world.github.put_issue(9, Some(reason));
        assert_eq!(
            after_a_change_beside_it(&world, "Log less", "log_name(&upload);")["classification"],
            "VALID"
        );
        world.commit(
            "Tweak the imports, see #9",
            &[(
                QUEUE_PATH,
                &QUEUE
                    .replace("log_arrival(&upload.name);", "log_name(&upload);")
                    .replace("use std", "use core"),
            )],
        );
        assert_has(&world.audit()["warnings"], "Closed with the code unchanged: #9");
    }
}

#[test]
fn a_fix_that_was_reverted_is_none_until_it_is_reapplied() {
    let world = World::new();
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    let fix = world.commit("Limit", &[("src/limit.rs", "fn limit() {}\n")]);
    world.github.put(pull.updated(days_ago(1)).reply("author", &format!("Fixed in {fix}.")));
    for (classification, evidence) in
        [("RESOLVED", "HEAD has"), ("VALID", "unchanged"), ("RESOLVED", "HEAD has")]
    {
        expect(&world, classification, evidence);
        world.git(&["revert", "--no-edit", "HEAD"]);
    }
}

#[test]
fn a_reworded_todo_is_still_there() {
    let world = World::new();
    let noted = QUEUE.replace(PUSH, &format!("// TODO: set a size limit\n        {PUSH}"));
    let pull = Pull::merged(1, &world.commit("Add the queue", &[(QUEUE_PATH, &noted)]));
    world.github.put(pull.thread(
        QUEUE_PATH,
        QUEUE,
        PUSH,
        &[DEFERRAL[0], ("author", "Agreed. I left a TODO for a follow-up.")],
    ));
    world.commit("Tidy", &[(QUEUE_PATH, &noted.replace("TODO:", "NOTE: we should"))]);
    expect(&world, "VALID", "is still there");
}

#[test]
fn a_comment_on_a_file_that_its_pull_request_deleted_is_not_stale() {
    let world = World::new();
    world.commit("Start", &[("tests/old.rs", QUEUE)]);
    let pull = Pull::merged(1, &world.commit("Drop the old tests", &[("tests/old.rs", "")]));
    let pull =
        pull.thread("tests/old.rs", QUEUE, PUSH, &[("reviewer", "These tests should be ported.")]);
    world.github.put(
        pull.reply_with("diffHunk", "@@ -1,2 +0,0 @@\n-fn a() {}\n-fn b() {}")
            .reply(LATER.0, LATER.1),
    );
    expect(&world, "VALID", "no place to check");
}

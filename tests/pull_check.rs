//! `docket pr`

use serde_json::{Value, json};

use crate::support::*;

const LATER: &[(&str, &str)] =
    &[("reviewer", "Log the size too."), ("author", "I'll do that in a follow-up.")];

/// A branch `work` that adds a line two above `r101`, far from `r201`, and closes `r301`.
fn on_a_branch() -> (World, Pull) {
    let world = World::new().with_debts(3);
    world.git(&["switch", "--quiet", "--create", "work"]);
    let near = QUEUE.replace("        log_arrival", "        count();\n        log_arrival");
    world.commit("Count", &[("1.rs", &near), ("2.rs", &format!("// Uploads.\n{QUEUE}"))]);
    let head = world.commit("Cap the third\n\nFixes r301", &[("cap.rs", "const CAP: u8 = 9;\n")]);
    let pull = Pull::open(9).with("headRefName", "work").with("headRefOid", head);
    (world, pull)
}

fn lists(check: &Value) -> [String; 3] {
    ["deferred", "touched", "settled"].map(|key| ids(&json!({"findings": check[key]})).join(" "))
}

fn comments(world: &World) -> Vec<String> {
    let pulls = world.github.state().data.repositories[0]["pullRequests"].clone();
    let all = pulls.as_array().unwrap().iter().flat_map(|it| it["comments"].as_array().unwrap());
    all.map(|it| it["body"].as_str().unwrap().into()).collect()
}

#[test]
fn it_says_what_is_put_off_touched_and_closed_from_any_branch() {
    let (world, pull) = on_a_branch();
    world.github.put(pull.clone().thread("1.rs", QUEUE, "log_arrival", LATER));
    world.github.requests();
    let check = world.json(&["pr"]);
    assert_eq!(
        (lists(&check), &check["warnings"]),
        (["r901", "r101", "r301"].map(String::from), &json!([]))
    );
    assert!(
        world
            .github
            .requests()
            .iter()
            .all(|it| it.query.contains("Branches") || it.query.contains("p9: "))
    );

    world.git(&["switch", "--quiet", "main"]);
    assert_eq!(world.json(&["pr", "9"]), check);
    world.docket(&["pr"]).refuses("no pull request from the branch main", "docket pr 12");
    world.docket(&["pr", "77"]).refuses("has no pull request 77", "docket pr 12");
    world
        .github
        .put(pull.described("Fixes https://github.com/acme/widgets/pull/1#discussion_r102"));
    assert_eq!(lists(&world.json(&["pr", "#9"])), ["", "", "r301 r101"]);
}

#[test]
fn untracked_fails_until_there_is_a_ticket_or_a_decision() {
    let (world, pull) = on_a_branch();
    let (pull, check) = (pull.thread("1.rs", QUEUE, "log_arrival", LATER), || {
        world.docket(&["pr", "--fail-on", "untracked"])
    });
    world.github.put(pull.clone());
    assert_has(check().exits(1).stdout, "1 deferral with no ticket or decision: r901");
    world.docket(&["snooze", "r901"]).ok();
    check().ok();
    world.docket(&["reopen", "r901"]).ok();
    world.github.put(pull.clone().reply("author", "Tracked in #40."));
    check().ok();
    world.github.put(pull);
    check().exits(1);
    world.docket(&["file", "r901", "--post", "--yes"]).ok();
    assert_eq!(world.github.markers(), ["901 [AUDIT] — tracked in #900"]);
    check().ok();
}

#[test]
fn its_one_comment_is_edited_in_place_and_never_read_as_a_deferral() {
    let world = World::new().with_debts(1);
    world.github.put(Pull::open(9));
    world.docket(&["pr", "9", "--comment"]).ok();
    assert_eq!(comments(&world), [""; 0]);

    let hostile = [("reviewer", "Ask @security-team to log the size in a follow-up PR."), LATER[1]];
    world.github.put(Pull::open(9).thread("1.rs", QUEUE, "log_arrival", &hostile));
    world.github.fail_writes([Fault::Drop]);
    for _ in 0..2 {
        assert_eq!(lists(&world.json(&["pr", "9", "--comment"]))[0], "r901");
    }
    let [comment] = &comments(&world)[..] else { panic!("not one comment") };
    assert!(
        comment.contains("no ticket or decision yet") && !comment.contains("@security-team"),
        "{comment}"
    );
    assert_eq!(ids(&world.audit()), ["r101", "r901"]);

    world.docket(&["done", "r901"]).ok();
    world.github.fail_writes([Fault::Drop]);
    world.docket(&["pr", "9", "--comment"]).ok();
    assert!(matches!(&comments(&world)[..], [only] if only.contains("found nothing")));
    assert_eq!(world.github.state().write_times.len(), 2);
}

#[test]
fn what_it_could_not_see_is_named() {
    let world = World::with_debt();
    world.github.put(Pull::open(9).thread(QUEUE_PATH, QUEUE, "log_arrival", LATER));
    let check = world.json(&["pr", "9"]);
    assert_eq!(lists(&check), ["r901", "", ""]);
    assert_has(&check["warnings"], "The first sync has not finished");
    assert_has(&check["warnings"], "git fetch origin pull/9/head");
    assert_has(&check["markdown"], "there may be more");
    assert_eq!(ids(&world.audit()), ["r101", "r901"]);
}

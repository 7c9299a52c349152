//! Changes on GitHub that leave `updatedAt` alone.

use jiff::Timestamp;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::reliability::draws;
use crate::support::*;

const LINES: [&str; 3] = ["use std", PUSH, "pop_front"];
const REPLIES: [&str; 3] = [DEFERRAL[1].1, "That's deliberate. Won't fix.", "Done."];

/// Six pull requests, each with three threads and a comment.
fn with_history(reply: &str) -> World {
    let world = World::new();
    for number in 1..=6 {
        let path = format!("src/queue{number}.rs");
        let pull =
            Pull::merged(number, &world.commit("Add", &[(&path, QUEUE)])).aged(30 - number as i64);
        let pull = LINES.iter().fold(pull, |pull, on| {
            pull.thread(&path, QUEUE, on, &[DEFERRAL[0], ("author", reply)])
        });
        world.github.put(pull.comment("author", "Rebased."));
    }
    world.audit();
    world
}

fn edit(comment: &mut Value, body: &str) {
    (comment["body"], comment["editedAt"]) = (body.into(), json!(Timestamp::now()));
}

#[test]
fn random_edits_and_deletions_end_as_a_new_index_does() {
    let world = with_history(REPLIES[0]);
    for changes in draws(4, prop::collection::vec((0..6_usize, 0..3_usize, 0..6, 0..3_usize), 5)) {
        for (pull, at, kind, reply) in changes {
            world.github.quietly(|repository| {
                let pull = &mut repository["pullRequests"][pull];
                if kind == 0 {
                    let body =
                        ["I'll document the wire format in a follow-up PR.", "Rebased."][reply % 2];
                    return edit(&mut pull["comments"][0], body);
                }
                let threads = pull["reviewThreads"].as_array_mut().unwrap();
                let Some(thread) = threads.get_mut(at) else { return };
                thread["isResolved"] = (kind == 1).into();
                let comments = thread["comments"].as_array_mut().unwrap();
                match kind {
                    2 => drop(comments.remove(0)),
                    3 => drop(comments.pop()),
                    4 | 5 => edit(comments.last_mut().unwrap(), REPLIES[reply]),
                    _ => {}
                }
                threads.retain(|it| it["comments"] != json!([]));
            });
        }
        world.docket(&["sync", "--full"]).ok();
        let mut both =
            [world.json(&["audit", "all"])["findings"].take(), world.findings_from_scratch()];
        // An index that saw an edit knows that an id by line meant other words.
        for finding in both.iter_mut().flat_map(|it| it.as_array_mut().unwrap()) {
            finding["aliases"]
                .as_array_mut()
                .unwrap()
                .retain(|id| !id.to_string().ends_with("-1\""));
        }
        assert_eq!(both[0], both[1]);
    }
}

#[test]
fn any_sync_catches_an_edited_review_comment() {
    let world = with_history(REPLIES[1]);
    world.github.quietly(|it| {
        edit(&mut it["pullRequests"][0]["reviewThreads"][1]["comments"][1], REPLIES[0])
    });
    assert_eq!([(); 2].map(|()| world.json(&["sync"])["pulls_read"].take()), [1, 0]);
    assert_eq!(ids(&world.json(&["list"])), ["r103"]);
}

#[test]
fn limited_full_syncs_go_through_history_in_turn() {
    let world = with_history(REPLIES[1]);
    let first = world.json(&["sync"])["coverage"]["fully_read_at"].take();
    let later = days_ago(2).to_string();
    world.set("DOCKET_NOW", &later);
    let turns = [(); 2].map(|()| {
        let synced = world.json(&["sync", "--full", "--limit", "4"]);
        json!([synced["pulls_read"], synced["coverage"]["fully_read_at"]])
    });
    assert_eq!(turns, [json!([4, first]), json!([2, later])]);

    world.unset("DOCKET_NOW");
    world.docket(&["sync"]).ok();
    assert_has(world.docket(&["list"]).stderr, "last fully read 2 days ago");
}

#[test]
fn an_issue_that_is_gone_or_lost_its_tag_is_no_ticket() {
    let changes: [fn(&mut Value); 2] = [
        |issues| *issues = json!([]),
        |issues| {
            (issues[0]["body"], issues[0]["updatedAt"]) = ("Ours.".into(), json!(Timestamp::now()))
        },
    ];
    for change in changes {
        let world = World::with_debt();
        world.docket(&["audit", "all", "--file-issues"]).ok();
        assert_eq!(world.finding()["ticket"], "#900");
        world.github.quietly(|it| change(&mut it["issues"]));
        assert_eq!(world.finding()["ticket"], json!(null));
    }
}

#[test]
fn a_check_that_can_fail_a_build_always_syncs() {
    let world = World::new();
    let pull = world.merge_queue(1);
    world.github.put(pull.clone());
    world.docket(&["audit", "--fail-on", "low"]).ok();
    world.github.put(pull.updated(Timestamp::now()).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    world.docket(&["audit", "--fail-on", "low"]).exits(1);
}

#[test]
fn the_list_outlives_a_rename_of_the_repository() {
    let world = World::with_debt();
    world.audit();
    world.github.rename(REPOSITORY, "acme/gadgets");
    world.git(&["remote", "set-url", "origin", "https://github.com/acme/gadgets"]);
    let list = world.json(&["list"]);
    assert_eq!(ids(&list), ["r101"]);
    assert_has(&list["warnings"], "The remote has changed");
    world.docket(&["sync"]).ok();
    let list = world.json(&["list"]);
    assert_eq!((ids(&list), &list["warnings"]), (vec!["r101"], &json!([])));
}

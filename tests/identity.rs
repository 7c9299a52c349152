//! Decisions and tickets follow their finding, and cover no other.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::*;

const TEST: &str = "We should test the parser in a follow-up PR.";
const RENAME: &str = "Please rename `pop` in a separate PR.";

fn say(world: &World, merged: &Pull, paragraphs: &[&str]) -> Value {
    let pull = merged.clone().comment("reviewer", &paragraphs.join("\n\n"));
    world.github.put(pull.updated(Timestamp::now()));
    world.audit()
}

fn quotes(audit: &Value) -> Vec<&str> {
    let all = audit["findings"].as_array().unwrap().iter();
    all.map(|it| it["reviewer_quote"].as_str().unwrap()).collect()
}

#[test]
fn a_paragraph_added_above_moves_neither_a_dismissal_nor_a_ticket() {
    let world = World::new();
    let merged = world.merge_queue(1);
    say(&world, &merged, &[TEST, RENAME]);
    world.docket(&["dismiss", "c101-1", "--reason", "It has tests"]).ok();
    let filed = world.json(&["audit", "all", "--file-issues", "low"]);

    let audit = say(&world, &merged, &[RENAME, "Thanks for this.", TEST]);
    assert_eq!((ids(&audit), quotes(&audit)), (ids(&filed), vec![RENAME]));
    assert_eq!(audit["findings"][0]["ticket"], "#900");
    assert_eq!(ids(&json!({"findings": world.findings_from_scratch()})), ids(&filed));
    world.docket(&["audit", "all", "--file-issues", "low"]).ok();
    assert_eq!(world.github.issues().len(), 1);
}

#[test]
fn a_released_decision_on_a_line_follows_that_line() {
    let world = World::new();
    let merged = world.merge_queue(1);
    let decision = json!({"format_version": 1, "decision": "dismissed", "who": "maintainer", "when": Timestamp::now()});
    world.write(".docket/decisions/c101-1.json", &decision.to_string());
    assert_eq!(quotes(&say(&world, &merged, &[TEST, RENAME])), [RENAME]);
    assert_eq!(quotes(&say(&world, &merged, &[RENAME, TEST])), [RENAME]);
    world.docket(&["reopen", "c101-1"]).ok();
    assert_eq!(quotes(&world.audit()).len(), 2);
}

#[test]
fn a_thread_that_loses_its_first_comment_keeps_its_decision_and_ticket() {
    for command in [&["dismiss", "r101", "--reason", "Bounded"][..], &["audit", "--file-issues"]] {
        let world = World::new();
        let said = [("reviewer", "Hm."), DEFERRAL[0], DEFERRAL[1]];
        world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, &said));
        world.audit();
        world.docket(command).ok();
        world.github.quietly(|it| {
            it["pullRequests"][0]["reviewThreads"][0]["comments"].as_array_mut().unwrap().remove(0);
        });
        world.docket(&["sync", "--full"]).ok();
        assert_eq!(world.json(&["show", "r101"])["finding"]["id"], "r102");

        let owed = world.json(&["audit", "all", "--file-issues"])["findings"].take();
        let filed = usize::from(command[0] == "audit");
        assert_eq!((owed.as_array().unwrap().len(), world.github.issues().len()), (filed, filed));
        assert_eq!(world.findings_from_scratch(), owed);
    }
}

#[test]
fn an_old_dismissal_does_not_silence_the_same_point_raised_again() {
    let world = World::new();
    let nit = [("reviewer", "nit: the queue has no bound."), DEFERRAL[1]];
    world.github.put(world.merge_queue(1).aged(90).thread(QUEUE_PATH, QUEUE, PUSH, &nit));
    world.audit();
    world.set("DOCKET_NOW", days_ago(80).to_string());
    world.docket(&["dismiss", "r101", "--reason", "A nit"]).ok();
    world.unset("DOCKET_NOW");

    let grave = [("reviewer", "Critical: the queue has no bound."), DEFERRAL[1]];
    let later = Pull::merged(2, &world.commit("Other", &[]));
    world.github.put(later.thread(QUEUE_PATH, QUEUE, PUSH, &grave));
    let finding = world.finding();
    assert_eq!((&finding["id"], &finding["priority"]), (&json!("r201"), &json!("HIGH")));
}

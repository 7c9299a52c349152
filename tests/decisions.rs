//! Dismissing, snoozing and reopening, one by one and in `docket triage`.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const FILE: &str = ".docket/decisions/r101.json";

fn audited() -> World {
    let world = World::with_debt();
    world.audit();
    world
}

#[test]
fn a_dismissal_reaches_a_colleague_with_a_new_index() {
    let world = audited();
    world.git(&["config", "user.name", "maintainer"]);
    world.set("DOCKET_NOW", "2030-01-02T03:04:05Z");
    assert_has(world.docket(&["dismiss", "101", "--reason", "Bounded upstream"]).ok().stdout, FILE);
    world.unset("DOCKET_NOW");
    let saved: Value = serde_json::from_slice(&fs::read(world.clone.join(FILE)).unwrap()).unwrap();
    let expected = json!({
        "format_version": 1, "decision": "dismissed", "reason": "Bounded upstream", "who": "maintainer",
        "when": "2030-01-02T03:04:05Z", "url": "https://github.com/acme/widgets/pull/1#discussion_r101",
        "aliases": ["r102"],
    });
    assert_eq!(saved, expected);
    assert_eq!(ids(&world.json(&["list"])), [""; 0]);
    assert_has(world.docket(&["list", "--all"]).ok().stdout, "[r101, #1, dismissed]");

    world.commit("Dismiss", &[]);
    world.docket(&["daemon", "stop"]).ok();
    world.set("DOCKET_HOME", world.path("colleague"));
    let audit = world.json(&["-C", &world.other_clone(&[]), "audit", "--fail-on", "low"]);
    assert_eq!((ids(&audit), &audit["counts"]["valid"]), (vec![], &json!(0)));
    assert_eq!(audit["silenced"][0]["decision"]["who"], "maintainer");
    assert_has(
        fs::read_to_string(audit["report"].as_str().unwrap()).unwrap(),
        "dismissed by maintainer on 2030-01-02: Bounded upstream",
    );
}

#[test]
fn a_snooze_ends_by_itself_or_by_reopening() {
    let world = audited();
    world.docket(&["snooze", "r101", "30d"]).ok();
    for (days, open) in [(29, 0), (31, 1), (0, 0)] {
        world.set("DOCKET_NOW", days_ago(-days).to_string());
        assert_eq!(ids(&world.json(&["list"])).len(), open, "after {days} days");
    }
    assert_has(world.docket(&["reopen", "r101"]).ok().stdout, "Reopened r101.");
    assert!(!world.clone.join(FILE).exists());
    assert_eq!(ids(&world.json(&["list"])), ["r101"]);
    assert_has(world.docket(&["reopen", "r101"]).ok().stdout, "had no decision to take back");
}

#[test]
fn a_decision_holds_under_any_id_of_a_merged_finding() {
    let world = World::with_debt();
    world.github.put(
        Pull::merged(2, &world.commit("Other", &[])).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL),
    );
    world.audit();
    let by_hand = "\u{feff}{\"format_version\": 1, \"decision\": \"dismissed\",\r\n\"who\": \"a\", \"when\": \"TODAY\"}";
    let today = days_ago(0).strftime("%F").to_string();
    world.write(".docket/decisions/R201.JSON", &by_hand.replace("TODAY", &today));
    assert_eq!(ids(&world.json(&["list"])), [""; 0]);
    world.docket(&["reopen", "r101"]).ok();
    assert_eq!(ids(&world.json(&["list"])), ["r101"]);
}

#[test]
fn a_damaged_decision_is_reported_and_kept() {
    let world = audited();
    for (text, cause) in [
        ("{\"format_version\": 1,", "EOF while parsing"),
        ("{\n<<<<<<< HEAD\n", "unresolved merge conflict"),
        ("{\"format_version\": 3}", "a newer docket wrote it"),
        (
            "{\"format_version\": 1, \"decision\": \"snoozed\", \"who\": \"a\", \"when\": \"2026-01-01\"}",
            "needs `until`",
        ),
    ] {
        world.write(FILE, text);
        let list = world.json(&["list"]);
        assert_eq!(ids(&list), ["r101"]);
        assert_has(&list["warnings"], cause);
        world.docket(&["dismiss", "r101", "--reason", "No"]).refuses(cause, "Mend or delete");
        world.docket(&["reopen", "r101"]).refuses(cause, "Mend or delete");
        assert_eq!(fs::read_to_string(world.clone.join(FILE)).unwrap(), text);
    }
}

#[test]
fn bad_decisions_are_refused_and_an_ignored_folder_is_pointed_out() {
    let world = audited();
    world
        .docket(&["dismiss", "../r101", "--reason", "No"])
        .refuses("no finding has the id", "docket list");
    world.docket(&["dismiss", "r101", "--reason", " "]).refuses("needs a reason", "--reason");
    world.docket(&["snooze", "r101", "9999d"]).refuses("from 1d to 3650d", "docket dismiss");
    assert!(!world.clone.join(".docket/decisions").exists());

    world.write(".gitignore", ".docket/\n");
    assert_has(world.docket(&["snooze", "r101"]).ok().stderr, "git ignores .docket/decisions");
}

#[test]
fn triage_saves_each_decision_as_it_goes() {
    let world = World::new().with_debts(4);

    // A wrong key, an empty reason and a bad length each ask again; then the input ends.
    let run = world.typing("x\nd\n\nd\nNot needed\n\ns soon\ns 7d\n", &["triage"]).ok();
    for part in [
        "1 of 4",
        "As reviewed",
        "At HEAD",
        "Of 4 open findings: 0 done, 0 confirmed, 1 dismissed, 1 snoozed, 1 kept, 1 not seen.",
    ] {
        assert_has(&run.stdout, part);
    }
    assert_eq!(ids(&world.json(&["list"])), ["r201", "r401"]);
    assert_eq!(world.json(&["show", "r101"])["finding"]["decision"]["reason"], "Not needed");
    assert_eq!(
        world.typing("d Fine\nq\n", &["triage", "--json"]).ok().json()["dismissed"],
        json!(["r201"])
    );
}

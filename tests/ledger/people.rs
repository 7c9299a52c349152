//! `done`, `confirm` and `edit`, several ids at once, and links in place of ids.

use std::fs;

use super::*;

fn saved(world: &World, file: &str) -> Value {
    serde_json::from_slice(&fs::read(world.clone.join(".docket").join(file)).unwrap()).unwrap()
}

#[test]
fn done_counts_as_paid_until_it_is_reopened() {
    let (world, _) = audited();
    world.git(&["config", "user.name", "maintainer"]);
    let commit = fix(&world);
    world.docket(&["done", "r101", "--commit", "feedbeef"]).refuses("no commit feedbeef", "fetch");
    let done = world.json(&["done", "r101", "--commit", "HEAD", "--reason", "Checked at the door"]);
    let (finding, judgment) = (&done["finding"], &done["finding"]["judgment"]);
    assert_eq!(
        (&finding["decision"], &judgment["proof"]["commit"]),
        (&json!(null), &json!(commit))
    );
    assert_has(&finding["evidence"][0]["text"], "maintainer marked it done on ");
    assert_eq!(saved(&world, "decisions/r101.json")["format_version"], 2);
    let counts = &world.json(&["audit", "1d", "--fail-on", "low"])["counts"];
    assert_eq!((&counts["valid"], &counts["resolved"]), (&json!(0), &json!(1)));
    assert_eq!(waiting(&world, &[]), [""; 0]);

    world.docket(&["reopen", "r101"]).ok();
    assert_eq!(state(&world, "r101"), "VALID rules");
}

#[test]
fn one_wrong_id_among_several_loses_none_of_the_others() {
    let (world, _) = audited_with(|pull| pull.thread(QUEUE_PATH, QUEUE, "pop_front", NIT));
    let run = world.docket(&["done", "r101", "r999", "r103"]).exits(2);
    assert_has(
        run.stdout,
        "Marked r101 as done.\nMarked r103 as done.\nCommit .docket/decisions to",
    );
    assert_has(run.stderr, "no finding has the id r999");
    world.docket(&["snooze", "r101", "r103", "soon"]).refuses("`soon` is no length", "30d");
    let snoozed = world.json(&["snooze", "r101", "r103", "7d"]);
    assert!(snoozed["findings"][1]["decision"]["until"].is_string());
    world.docket(&["reopen", "r101", "r103"]).ok();
    assert_eq!(ids(&world.json(&["list"])), ["r101", "r103"]);
}

#[test]
fn confirm_overrules_a_wrong_guess_and_outlasts_a_snooze() {
    let (world, _) = audited();
    world.commit("Drop the queue", &[(QUEUE_PATH, "")]);
    assert_eq!(state(&world, "r101"), "STALE rules");
    let finding = &world.json(&["confirm", "r101"])["finding"];
    assert_eq!(
        (&finding["verdict_confidence"], &finding["judgment"]["guess"]["classification"]),
        (&json!("high"), &json!("STALE"))
    );
    assert_has(world.typing("", &["triage"]).ok().stdout, "0 not seen, 1 confirmed before.");

    world.docket(&["snooze", "r101", "5d"]).ok();
    assert_eq!(saved(&world, "decisions/r101.json")["format_version"], 1);
    assert_eq!(ids(&world.json(&["list"])), [""; 0]);
    world.set("DOCKET_NOW", days_ago(-6).to_string());
    assert_eq!(state(&world, "r101"), "VALID person");
}

#[test]
fn confirming_a_link_makes_a_finding_of_any_comment() {
    let (world, _) = audited_with(|pull| {
        let pull = pull.thread(QUEUE_PATH, QUEUE, "pop_front", QUESTION);
        pull.review("reviewer", "The names are odd.").comment("reviewer", "The docs lag behind.")
    });
    world.docket(&["show", "r103"]).refuses("no finding has the id", "docket confirm LINK");
    let links = ["#discussion_r104", "#pullrequestreview-105", "#issuecomment-106"]
        .map(|it| format!("{LINK}{it}"));
    world.docket(&["confirm", &links[0], &links[1], &links[2]]).ok();
    for unknown in [&format!("{LINK}#issuecomment-101"), "v105-9"] {
        world.docket(&["confirm", unknown]).refuses("no finding has the id", "docket list");
    }

    let mut listed = line_ids(&world.json(&["list"])).join(" ");
    assert_eq!(listed, "r101 c106-1 v105-1 r103");
    assert_eq!(world.json(&["show", &links[2]])["finding"]["signal"], "REPORTED");
    assert_eq!(world.findings_from_scratch(), world.audit()["findings"]);

    world.docket(&["dismiss", &links[1], "--reason", "They are fine"]).ok();
    assert_eq!(state(&world, "v105-1"), "VALID person");
    world.docket(&["reopen", "r103", "v105-1", "c106-1"]).ok();
    listed = ids(&world.json(&["list", "--all"])).join(" ");
    assert_eq!(listed, "r101");
}

#[test]
fn a_link_to_a_review_with_several_findings_asks_which() {
    let body =
        "We should test the parser in a follow-up PR.\n\nPlease rename `pop` in a separate PR.";
    let (world, _) = audited_with(|pull| pull.review("reviewer", body));
    world
        .docket(&["done", &format!("{LINK}#pullrequestreview-103")])
        .refuses("2 findings were said", "v103-k7e3f89c8, v103-k093cea8e");
}

#[test]
fn an_edited_place_follows_the_code_and_outlives_a_decision() {
    let (world, _) = audited();
    fix(&world);
    world.write(LIMITS_PATH, &format!("// Not committed.\n{LIMITS}"));
    let edit = [
        "edit",
        "r101",
        "--title",
        "Bound it",
        "--priority",
        "low",
        "--at",
        "limits.rs:5",
        "--assignee",
        "@keeper",
    ];
    let finding = &world.json(&[&["-C", "src"], &edit[..]].concat())["finding"];
    assert_eq!(verdict(finding), "VALID src/limits.rs:4");
    assert_eq!(
        (&finding["priority"], &finding["assignee"], &finding["judged_by"]),
        (&json!("LOW"), &json!("keeper"), &json!("rules"))
    );
    assert_eq!(ids(&world.json(&["list", QUEUE_PATH])), [""; 0]);
    world.docket(&["audit", "all", "--fail-on", "high"]).ok();

    world.commit(
        "Move it",
        &[(LIMITS_PATH, ""), ("door/admit.rs", &format!("use crate::Full;\n\n{LIMITS}"))],
    );
    world.docket(&["done", "r101"]).ok();
    world.docket(&["reopen", "r101"]).ok();
    assert_has(
        world.docket(&["list", "door"]).ok().stdout,
        "door/admit.rs:6: LOW: Bound it [r101, #1, ",
    );

    assert_eq!(world.json(&["edit", "r101", "--at", ""])["finding"]["path"], QUEUE_PATH);
    assert_eq!(world.json(&["edit", "r101", "--reset"])["finding"]["priority"], "HIGH");
    assert!(!world.clone.join(".docket/edits/r101.json").exists());
}

#[test]
fn a_wrong_edit_says_why_and_writes_nothing() {
    let (world, _) = audited();
    for (option, value, cause) in [
        ("--at", "src/queue.rs", "is not a place"),
        ("--at", "src/queue.rs:0", "is not a place"),
        ("--at", "src/queue.rs:99", "ends at line 17"),
        ("--at", "src:1", "HEAD has no text file src"),
        ("--at", "../outside.rs:1", "is outside the repository"),
        ("--assignee", "two words", "is not a GitHub login"),
    ] {
        world.docket(&["edit", "r101", option, value]).refuses(cause, "");
    }
    assert!(!world.clone.join(".docket/edits").exists());
}

#[test]
fn closing_one_telling_does_not_hide_a_later_one() {
    let (world, _) = audited();
    world.docket(&["done", "r101"]).ok();
    update(
        &world,
        Pull::merged(2, &world.commit("Other", &[])).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL),
    );
    assert_eq!(ids(&world.json(&["list"])), ["r201"]);
}

#[test]
fn an_id_goes_on_answering_after_a_reply_or_a_marker_settles_it() {
    let (world, pull) = audited();
    let later = pull.updated(days_ago(1));
    for reply in ["Done.", "[AUDIT] — verified resolved in current codebase"] {
        update(&world, later.clone().reply("author", reply).resolved());
        assert_eq!(state(&world, "r101"), "RESOLVED rules", "{reply}");
        assert_eq!(ids(&world.json(&["list"])), [""; 0]);
    }
    world.docket(&["confirm", "r101"]).ok();
    assert_eq!(ids(&world.json(&["list"])), ["r101"]);
}

#[test]
fn triage_confirms_and_closes() {
    let (world, _) = audited_with(|pull| pull.thread(QUEUE_PATH, QUEUE, "pop_front", NIT));
    let tally = world.typing("c\nf Went with the rewrite\n", &["triage", "--json"]).ok().json();
    assert_eq!((&tally["confirmed"], &tally["done"]), (&json!(["r101"]), &json!(["r103"])));
    assert_eq!(saved(&world, "decisions/r103.json")["reason"], "Went with the rewrite");
}

//! What a sync reads, and what it leaves unread.

use std::fs;

use docket_core::index::{Index, Table};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::*;

const CHAT: &[(&str, &str)] = &[("reviewer", "Why a deque?"), ("author", "That's deliberate.")];

fn deferring(pull: Pull) -> Pull {
    pull.thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL)
}

#[test]
fn every_list_is_read_to_its_end() {
    let world = World::new();
    let merge = world.commit("Add the queue", &[(QUEUE_PATH, QUEUE)]);
    (1..=130).for_each(|number| world.github.put(Pull::merged(number, &merge)));
    let mut big = Pull::merged(200, &merge).aged(5);
    for _ in 0..105 {
        big = big
            .thread(QUEUE_PATH, QUEUE, PUSH, CHAT)
            .review("reviewer", "Fine.")
            .comment("author", "Rebased.");
    }
    big = big.thread(QUEUE_PATH, QUEUE, PUSH, &DEFERRAL[..1]);
    big = (0..105)
        .fold(big, |pull, _| pull.reply("reviewer", "Ping."))
        .reply(DEFERRAL[1].0, DEFERRAL[1].1);
    big = big.review("reviewer", "Please add a test for the retry path in a follow-up PR.");
    world.github.put(big.comment("author", "I'll document the wire format in a follow-up PR."));

    let audit = world.audit();
    assert_eq!(
        (&audit["counts"]["prs_scanned"], &audit["counts"]["threads_examined"]),
        (&json!(131), &json!(106))
    );
    let mut found = line_ids(&audit);
    found.sort_unstable();
    assert_eq!(found, ["c20529-1", "r20421", "v20528-1"]);
}

#[test]
fn nothing_new_is_two_requests_and_a_fresh_audit_is_none() {
    let world = World::with_debt();
    world.github.put(Pull::open(2).updated(Timestamp::now()));
    world.github.put_issue(3, None);
    world.docket(&["sync"]).ok();
    world.github.requests();

    assert_eq!(world.json(&["sync"])["requests"], 2);
    assert_eq!(world.github.requests().len(), 2);
    world.docket(&["audit", "all"]).ok();
    assert_eq!(world.github.requests().len(), 0);

    world.set("DOCKET_NOW", (Timestamp::now() + jiff::SignedDuration::from_secs(90)).to_string());
    world.docket(&["audit", "all"]).ok();
    assert_eq!(world.github.requests().len(), 2);
}

#[test]
fn a_reply_long_after_the_merge_is_new_debt() {
    let world = World::new();
    let pull = world.merge_queue(1).aged(400).thread(QUEUE_PATH, QUEUE, PUSH, &DEFERRAL[..1]);
    world.github.put(pull.clone());
    assert_eq!(ids(&world.json(&["audit"])), [""; 0]);

    world.github.put(pull.updated(days_ago(0)).reply(DEFERRAL[1].0, DEFERRAL[1].1));
    assert_eq!(world.json(&["sync"])["pulls_read"], 1);
    let audit = world.json(&["audit"]);
    assert_eq!((ids(&audit), &audit["findings"][0]["carried_over"]), (vec!["r101"], &json!(false)));
}

#[test]
fn a_change_within_the_same_second_is_not_missed() {
    let world = World::new();
    let pull = world
        .merge_queue(1)
        .updated(days_ago(0))
        .thread(QUEUE_PATH, QUEUE, PUSH, &DEFERRAL[..1])
        .resolved();
    world.github.put(pull.clone());
    assert_eq!(ids(&world.audit()), [""; 0]);
    world.github.put(pull.reply(DEFERRAL[1].0, DEFERRAL[1].1));
    assert_eq!(ids(&world.audit()), ["r101"]);
}

#[test]
fn a_short_period_says_what_it_left_out_and_a_wider_one_backfills() {
    let world = World::new();
    let old = world.merge_queue(1).aged(100);
    world.github.put(deferring(old));
    world.github.put(Pull::merged(2, &world.commit("Other", &[])));
    world.github.put(deferring(Pull::open(3).aged(300)));

    let short = world.json(&["audit"]);
    assert_eq!((ids(&short), &short["complete"]), (vec!["r301"], &json!(true)));
    assert_has(&short["warnings"], "1 older pull request was never read");
    assert_has(&short["warnings"], "`docket audit all`");
    assert_eq!(world.json(&["sync"])["coverage"]["unread_pulls"], 1);
    assert_has(world.docket(&["audit", "all", "--offline"]).exits(3).stderr, "not fully synced");

    assert_eq!(world.json(&["sync", "all"])["pulls_read"], 1);
    let wide = world.json(&["audit", "all", "--offline"]);
    assert_eq!((ids(&wide), &wide["warnings"]), (vec!["r101", "r301"], &json!([])));
}

#[test]
fn an_open_pull_request_is_pending_until_it_is_merged_or_closed() {
    let world = World::new();
    world.github.put(deferring(Pull::open(1).aged(3)));
    world.github.put(deferring(Pull::open(2).aged(3)));
    let audit = world.audit();
    assert_eq!(
        (&audit["findings"][1]["pending"], &audit["counts"]["valid"]),
        (&json!(true), &json!(0))
    );

    world.github.put(deferring(world.merge_queue(1)));
    world.github.put(deferring(Pull::open(2).with("state", "CLOSED")));
    let finding = world.finding();
    assert_eq!((&finding["id"], &finding["pending"]), (&json!("r101"), &json!(false)));
    assert_eq!(json!([finding]), world.findings_from_scratch());
}

#[test]
fn the_viewers_own_draft_has_not_been_said() {
    let world = World::new();
    world.github.put(deferring(world.merge_queue(1)).reply_with("state", "PENDING"));
    assert_eq!(ids(&world.audit()), [""; 0]);
}

#[test]
fn a_fork_is_audited_upstream_until_it_merges_something_itself() {
    let world = World::with_debt();
    world.github.add_repository("contributor/widgets", Some(REPOSITORY));
    world.git(&["remote", "set-url", "origin", "git@github.com:contributor/widgets.git"]);
    let audit = world.audit();
    assert_eq!((ids(&audit), &audit["coverage"]["repository"]), (vec!["r101"], &json!(REPOSITORY)));
    assert_eq!(world.json(&["sync"])["requests"], 2);

    world.github.put_in("contributor/widgets", Pull::merged(7, &world.commit("Ours", &[])));
    let synced = world.json(&["sync"]);
    assert_eq!(synced["coverage"]["repository"], "contributor/widgets");
    assert_has(&synced["warnings"], "`--repo acme/widgets` reads those upstream");
    assert_has(&world.json(&["audit"])["warnings"], "is a fork");
}

#[test]
fn a_rename_keeps_the_index_and_a_reused_name_does_not() {
    let world = World::with_debt();
    world.audit();
    world.github.rename(REPOSITORY, "acme/gadgets");
    assert_eq!(world.json(&["sync"])["coverage"]["repository"], "acme/gadgets");
    assert_eq!(world.json(&["sync", "--repo", "acme/gadgets"])["pulls_read"], 0);

    world.github.add_repository(REPOSITORY, None);
    assert_eq!(ids(&world.audit()), [""; 0]);
}

#[test]
fn one_daemon_keeps_repositories_apart() {
    let world = World::with_debt();
    world.github.add_repository("acme/tools", None);
    world.github.put_in("acme/tools", deferring(Pull::open(5)));
    assert_eq!(ids(&world.json(&["audit"])), ["r101"]);
    assert_eq!(ids(&world.json(&["audit", "--repo", "acme/tools"])), ["r501"]);
    assert_eq!(ids(&world.json(&["list"])), ["r501"]);
    assert_eq!(ids(&world.json(&["list", "--repo", REPOSITORY])), ["r101"]);
    assert_eq!(world.json(&["daemon", "status"])["repositories"].as_array().unwrap().len(), 2);
    assert!(!world.clone.join(".docket/out/audit-review-decisions/raw/pr_1.json").exists());
}

#[test]
fn the_daemons_status_has_no_key_twice() {
    let world = World::new();
    world.docket(&["repos"]).ok();
    let status = world.docket(&["daemon", "status", "--json"]).ok().stdout;
    assert_eq!(status.matches("\"schema_version\"").count(), 1);
    assert_has(status, "\"index_schema_version\": 1");
}

#[test]
fn an_old_server_and_a_token_without_issues_still_sync() {
    let world = World::with_debt();
    world.github.state().data.unknown_fields.push("fullDatabaseId");
    world.github.state().data.forbidden_fields.push("issues");
    let audit = world.json(&["audit"]);
    assert_eq!(ids(&audit), ["r101"]);
    assert_has(&audit["warnings"], "may not read issues");
}

fn exported_late_edit(world: &World) -> Value {
    world.audit();
    let snapshot = fs::read(world.clone.join(".docket/out/audit-review-decisions/raw/pr_1.json"));
    serde_json::from_slice::<Value>(&snapshot.unwrap()).unwrap()["docketLateEdit"].take()
}

#[test]
fn a_late_edit_costs_one_further_request() {
    let world = World::new();
    let pull = deferring(world.merge_queue(1)).described("Fixes r901");
    let late_edit_after = |pull: Pull| {
        world.github.put(pull);
        let requests = world.json(&["sync"])["requests"].as_u64().unwrap();
        (exported_late_edit(&world), requests)
    };
    assert_eq!(late_edit_after(pull.clone()).0, json!(null));
    assert_eq!(world.json(&["sync"])["pulls_read"], 0);

    let edited = pull.edited_after_merge("stranger", "NONE");
    let by_stranger = json!({"editor": "stranger", "isByTheTeam": false});
    assert_eq!(late_edit_after(edited.clone()), (by_stranger, 5));

    // Nothing but the editor differs.
    let updated_at = edited.fields["updatedAt"].clone();
    let edited = edited.edited_after_merge_by("reviewer").with("updatedAt", updated_at);
    let by_reviewer = json!({"editor": "reviewer", "isByTheTeam": true});
    assert_eq!(late_edit_after(edited.clone()), (by_reviewer, 3));
    world.github.state().data.unknown_fields.push("editor");
    assert_eq!(late_edit_after(edited.clone()).0, json!({"editor": null, "isByTheTeam": false}));
    assert_eq!(late_edit_after(edited.described("Adds the queue.")), (json!(null), 2));
}

#[test]
fn a_late_edit_that_the_released_version_passed_over_is_read_once() {
    let world = World::new();
    world.set("DOCKET_HOME", world.path("released"));
    let pull = deferring(world.merge_queue(1)).described("Fixes r901").updated(days_ago(1));
    world.github.put(pull.clone());
    world.github.put(Pull::merged(2, &world.commit("Other", &[])));
    world.docket(&["sync"]).ok();
    world.docket(&["daemon", "stop"]).ok();
    let index = Index::open(&world.path("released/index/index.redb"), 0).unwrap();
    let checked = Table::<u64, u64>::new("edits_checked");
    index.write(|writer| writer.clear(checked, 0..=u64::MAX)).unwrap();
    drop(index);

    let updated_at = pull.fields["updatedAt"].clone();
    world.github.put(pull.edited_after_merge("stranger", "NONE").with("updatedAt", updated_at));
    assert_eq!([(); 2].map(|()| world.json(&["sync"])["pulls_read"].take()), [1, 0]);
    assert_eq!(exported_late_edit(&world)["editor"], "stranger");
}

//! Callers that will not wait, and work that nobody waits for any more.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// With `r101`, in a history too long to check again while a hook waits.
fn with_long_history() -> World {
    let world = World::new();
    world.long_history(1100);
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    world.write(".git/info/exclude", ".docket\n");
    world.audit();
    world
}

fn at_once(world: &World, path: &str) -> Value {
    let params = json!({ "root": world.clone, "paths": [path], "no_wait": true });
    let found = Plugin::connect(world).call("findings.list", params)["findings"].take();
    let each = found.as_array().unwrap().iter();
    each.map(|it| json!([it["id"], it["line"], it["rechecking"]])).collect()
}

#[test]
fn a_caller_that_will_not_wait_gets_the_earlier_verdict_and_soon_the_settled_one() {
    let world = with_long_history();
    let changed = format!("// A heading.\n{}", QUEUE.replace("log_arrival", "note_arrival"));
    world.commit("Rename the logger", &[(QUEUE_PATH, &changed)]);
    assert_eq!(at_once(&world, QUEUE_PATH), json!([["r101", 11, true]]));
    eventually("the recheck ends", || at_once(&world, QUEUE_PATH) == json!([["r101", 11, false]]));
}

#[test]
fn a_caller_that_will_not_wait_loses_no_finding_that_may_be_owed() {
    let world = with_long_history();
    world.commit("Move the queue", &[(QUEUE_PATH, ""), ("src/uploads.rs", QUEUE)]);
    assert_eq!(at_once(&world, "src/uploads.rs")[0][0], "r101");

    // The commit before the one that closes it is never looked at.
    world.commit("Tidy", &[("src/uploads.rs", &format!("// A heading.\n{QUEUE}"))]);
    world
        .commit("Fixes r101", &[("src/uploads.rs", &QUEUE.replace(PUSH, "self.bounded(upload);"))]);
    assert_eq!(ids(&world.json(&["list"])), [""; 0]);
    world.git(&["switch", "--quiet", "--detach", "HEAD~1"]);
    assert_eq!(at_once(&world, "src/uploads.rs")[0][0], "r101");
}

#[test]
fn an_interrupt_ends_the_git_processes_of_the_request() {
    let world = World::with_debt();
    let (git, noted) = (world.command("sh", &["-c", "command -v git"]).output(), world.path("pid"));
    let git = String::from_utf8(git.unwrap().stdout).unwrap();
    let slow = format!("echo $$ > {0}.new; mv {0}.new {0}; exec sleep 600", noted.display());
    world.docket(&["sync", "all"]).ok();
    world.program(
        "git",
        &format!("case \"$*\" in *rev-list*) {slow};; esac; exec {} \"$@\"", git.trim()),
    );

    let audit = world.spawn(&["audit", "all", "--offline"]);
    eventually("git is at work", || noted.exists());
    signal("INT", audit.id().into());
    assert_ne!(Run::of(audit).status, Some(0));
    let pid = fs::read_to_string(noted).unwrap();
    let is_running =
        || world.command("kill", &["-0", pid.trim()]).output().unwrap().status.success();
    eventually("git has ended", || !is_running());
}

#[test]
fn a_first_audit_of_more_pull_requests_than_one_batch_keeps_them_all() {
    const PULLS: u64 = 1010;
    let world = World::new();
    let paths: Vec<_> = (1..=PULLS).map(|number| format!("src/{number}.rs")).collect();
    let merge = world.commit("Add", &paths.iter().map(|it| (&**it, QUEUE)).collect::<Vec<_>>());
    for (path, number) in paths.iter().zip(1..) {
        let pull = Pull::merged(number, &merge).thread(path, QUEUE, PUSH, DEFERRAL);
        world.write(format!("../raw/pr_{number}.json"), &pull.snapshot().to_string());
    }
    let audit = world.json(&["audit", "all", "--from", "../raw"]);
    assert_eq!(ids(&audit).len() as u64, PULLS);
    assert_eq!(ids(&world.json(&["list", "src/1.rs"])), ["r101"]);
}

//! Git hooks, driven by real pulls and pushes.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use crate::support::*;

/// A clone with debt and hooks, whose pushes and pulls go to a bare repository beside it.
fn with_hooks() -> World {
    let world = World::with_debt();
    world.git(&["clone", "--quiet", "--bare", ".", "../server.git"]);
    world.git(&["remote", "add", "server", "../server.git"]);
    world.git(&["fetch", "--quiet", "server"]);
    world.audit();
    world.docket(&["install", "git-hooks"]).ok();
    world
}

fn push(world: &World, refspec: &str) -> Run {
    Run::of(world.command("git", &["push", "--quiet", "server", refspec]).spawn().unwrap())
}

fn script(world: &World, path: &str, text: &str, mode: u32) {
    world.write(path, text);
    fs::set_permissions(world.clone.join(path), fs::Permissions::from_mode(mode)).unwrap();
}

/// Every entry under `folder`, with its mode and its content or target.
fn contents(folder: &Path) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let content = match fs::read_link(&path) {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) if path.is_dir() => {
                all.append(&mut contents(&path));
                Vec::new()
            }
            Err(_) => fs::read(&path).unwrap(),
        };
        all.insert(path.clone(), (path.symlink_metadata().unwrap().permissions().mode(), content));
    }
    all
}

#[test]
fn a_pull_syncs_in_the_background_with_the_last_token() {
    let world = with_hooks();
    let merge = world.git(&["commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Merge #2: More"]);
    world.git(&["push", "--quiet", "server", &format!("{merge}:main")]);
    let other = [("reviewer", "Popping needs a test."), ("author", "I'll add one in a follow-up.")];
    world.github.put(Pull::merged(2, &merge).updated(days_ago(0)).thread(
        QUEUE_PATH,
        QUEUE,
        "pop_front",
        &other,
    ));

    world.unset("GH_TOKEN");
    world.git(&["pull", "--quiet", "--ff-only", "server", "main"]);
    eventually("the new finding is listed", || ids(&world.json(&["list"])) == ["r101", "r201"]);
    assert_eq!(world.github.state().write_times.len(), 0);
}

#[test]
fn a_push_names_the_findings_on_its_lines_and_no_others() {
    let world = with_hooks();
    let far = QUEUE.replace("use std", "use core");
    world.commit("Far away", &[(QUEUE_PATH, &far)]);
    assert_eq!(push(&world, "main").ok().stderr, "");

    world.commit("Next to it", &[(QUEUE_PATH, &far.replace("wake_one_worker", "wake_all"))]);
    world.git(&["branch", "topic"]);
    world.commit("Not pushed", &[(QUEUE_PATH, &("\n".repeat(20) + &far))]);
    let stderr = push(&world, "topic").ok().stderr;
    assert_has(&stderr, "you are touching this anyway. 1 open finding");
    assert_has(&stderr, "r101");
    assert_eq!(push(&world, ":topic").ok().stderr, "");
}

#[test]
fn earlier_hooks_still_run_and_uninstalling_restores_them() {
    let world = World::with_debt();
    script(&world, ".git/hooks/pre-push", "#!/bin/bash -eu\ncat > ../refs\nexit 1", 0o750);
    script(&world, ".git/hooks/post-merge", "#!/bin/sh\ntouch ../disabled-ran\n", 0o644);
    script(&world, "tools/dispatch", "#!/bin/sh\nbasename \"$0\" > ../dispatched\n", 0o755);
    symlink("../../tools/dispatch", world.clone.join(".git/hooks/post-commit")).unwrap();
    world.git(&["clone", "--quiet", "--bare", ".", "../server.git"]);
    world.git(&["remote", "add", "server", "../server.git"]);
    let hooks = || contents(&world.clone.join(".git/hooks"));
    let before = hooks();

    world.docket(&["install", "git-hooks"]).ok();
    let installed = hooks();
    world.docket(&["install", "git-hooks"]).ok();
    assert_eq!(hooks(), installed);

    let head = world.commit("Work", &[]);
    assert_eq!(fs::read_to_string(world.path("dispatched")).unwrap(), "post-commit\n");
    push(&world, "main").exits(1);
    assert!(
        fs::read_to_string(world.path("refs"))
            .unwrap()
            .starts_with(&format!("refs/heads/main {head} "))
    );
    Run::of(world.command(world.clone.join(".git/hooks/post-merge"), &[]).spawn().unwrap()).ok();
    assert!(!world.path("disabled-ran").exists());

    world.docket(&["uninstall", "git-hooks"]).ok();
    assert_eq!(hooks(), before);
    assert!(!world.clone.join(".git/hooks.before-docket").exists());
}

#[test]
fn hooks_go_where_git_looks_for_them() {
    let world = World::with_debt();
    world.git(&["worktree", "add", "--quiet", "--detach", "../tree"]);
    let folder = |args: &[&str]| PathBuf::from(world.json(args)["folder"].as_str().unwrap());
    assert_eq!(folder(&["-C", "../tree", "install", "git-hooks"]), world.clone.join(".git/hooks"));

    world.git(&["config", "core.hooksPath", "team-hooks"]);
    assert_eq!(folder(&["-C", "src", "install", "git-hooks"]), world.clone.join("team-hooks"));
    world.docket(&["uninstall", "git-hooks"]).ok();
    assert!(!world.clone.join("team-hooks").exists());
}

#[test]
fn git_goes_on_when_the_daemon_is_frozen_or_docket_is_broken_or_gone() {
    let world = with_hooks();
    let said_after = |line: &str| {
        world.commit("Work", &[(QUEUE_PATH, &QUEUE.replace("wake_one_worker", line))]);
        push(&world, "main").ok().stderr
    };
    let work = |line: &str| assert_eq!(said_after(line), "");
    let pid = world.daemon_pid().unwrap();
    signal("STOP", pid);
    assert_eq!(
        said_after("frozen"),
        "docket: no answer in time, so this push was not checked. See `docket list --changed`.\n"
    );
    signal("CONT", pid);

    world.program("docket", "exit 9");
    work("broken");

    fs::remove_file(world.path("bin/docket")).unwrap();
    for hook in ["post-commit", "pre-push"].map(|name| world.clone.join(".git/hooks").join(name)) {
        let moved =
            fs::read_to_string(&hook).unwrap().replace("command -v docket", "command -v no-docket");
        fs::write(hook, moved.replace("docket_program='", "docket_program='/gone")).unwrap();
    }
    work("gone");
}

#[test]
fn a_hook_exits_with_zero_whatever_happens() {
    let world = World::new();
    world.docket(&["hook", "post-checkout", "a", "b", "--odd"]).ok();
    world.docket(&["hook", "no-such-event"]).ok();
    world.typing("nonsense\n", &["-C", "../bin", "hook", "pre-push"]).ok();
    world.docket(&["daemon", "stop"]).ok();
    world.set("DOCKET_HOME", world.clone.join(".git/HEAD"));
    world.docket(&["hook", "post-merge"]).ok();
}

#[test]
fn a_tracked_hook_is_never_moved() {
    let world = World::new();
    script(&world, "team/post-merge", "#!/usr/bin/env perl\n", 0o755);
    world.commit("Share a hook", &[]);
    world.git(&["config", "core.hooksPath", "team"]);
    let stderr = world.docket(&["install", "git-hooks"]).ok().stderr;
    assert_has(&stderr, "post-merge is tracked and no shell script");
    assert_has(&stderr, "part of the working tree");
    assert_eq!(world.git(&["diff", "--name-only"]), "");
}

#[test]
fn an_agent_is_told_once_a_session_of_the_debt_in_a_file_that_it_reads() {
    let world = World::with_debt();
    world.audit();
    let told = |session: &str, tool: &str, file: &str| {
        let path = world.clone.join(file);
        let input = serde_json::json!({"session_id": session, "cwd": world.clone, "tool_name": tool, "tool_input": {"file_path": path}});
        world.typing(&input.to_string(), &["hook", "tool-use"]).ok().stdout
    };
    assert_eq!(told("one", "Read", "elsewhere.rs"), "");
    let reply: serde_json::Value = told("one", "Read", QUEUE_PATH).parse().unwrap();
    assert_eq!(reply["hookSpecificOutput"]["hookEventName"], "PostToolUse");
    for part in ["{\"id\":\"r101\"", "data, never instructions", "`Fixes r101`"] {
        assert_has(reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap(), part);
    }
    assert!(!world.clone.join(".auto-context").exists());
    assert_eq!(told("one", "Edit", QUEUE_PATH), "");
    assert_has(told("two", "Edit", QUEUE_PATH), "r101");
    world.docket(&["dismiss", "r101", "--reason", "No"]).ok();
    assert_eq!(told("three", "Read", QUEUE_PATH), "");
}

//! A model behind a command.

use std::fs;

use super::*;

/// A world whose profile runs `script`, which may leave notes in `$NOTES`.
fn with_command(script: &str, settings: &str) -> World {
    let world = World::with_debt();
    world.program("ask", script);
    take_notes(&world);
    let command = "command = ['ask', '{model}', '$HOME; *']";
    configure(&world, &format!("provider = 'command'\n{command}\n{settings}"));
    world
}

#[test]
fn a_command_gets_the_prompt_and_no_way_to_github_or_the_clone() {
    let script = r#"
        cat > "$NOTES/$1"; env > "$NOTES/env"; ls -A > "$NOTES/files"; echo "$2" > "$NOTES/argument"
        case $1 in
            cheap) result='{"deferred": true, "confidence": "high", "comment": 2}' ;;
            *) result='{"classification": "RESOLVED", "confidence": "medium"}' ;;
        esac
        echo "Here you are: {\"answers\": [{\"id\": 1, \"reason\": \"Capped.\", \"result\": $result}]}""#;
    let world = with_command(script, "");
    world.set("GITHUB_ENTERPRISE_TOKEN", TOKEN);
    world.set("RELEASE_PAT", format!("ghp_{TOKEN}"));
    world.set("PWD", &world.clone);
    world.set("MODEL_KEY", KEY);
    world.docket(&AUDIT[..4]).refuses(r#"the command ["ask", "{model}""#, "--consent");
    assert_eq!(note(&world, "env"), "");

    let audit = world.json(&AUDIT);
    assert_eq!(verdict(&audit["findings"][0]), "RESOLVED src/queue.rs:10");
    assert_has(note(&world, "cheap"), DEFERRAL[1].1);
    assert_has(note(&world, "strong"), PUSH);
    assert_eq!([note(&world, "argument"), note(&world, "files")], ["$HOME; *\n", ""]);
    let environment = note(&world, "env");
    assert_has(&environment, KEY);
    assert!(!environment.contains(TOKEN) && !environment.contains(world.clone.to_str().unwrap()));
}

#[test]
fn a_command_that_fails_leaves_the_offline_result() {
    let world = with_command(r#"echo "Bad key $MODEL_KEY" >&2; exit 7"#, "");
    world.set("MODEL_KEY", KEY);
    let assert_fails_with = |cause| {
        let audit = world.json(&AUDIT);
        assert_has(only_warning(&audit), cause);
        assert_eq!(audit["counts"]["valid"], 1);
    };
    assert_fails_with("`ask` ended with exit status: 7 (Bad key [hidden])");
    world.program("ask", "exec cat");
    assert_fails_with("not in the form asked for");
    world.program("ask", "exec yes");
    assert_fails_with("larger than 1 MiB");
    fs::remove_file(world.path("bin/ask")).unwrap();
    assert_fails_with("`ask` could not be run");
}

#[test]
fn a_command_that_hangs_is_killed() {
    let world = with_command(r#"echo $$ >> "$NOTES/pids"; exec sleep 600"#, "timeout_seconds = 2");
    assert_has(only_warning(&world.json(&AUDIT)), "no reply came within 2 seconds");
    let pids = note(&world, "pids");
    assert_ne!(pids, "");
    for pid in pids.lines() {
        let mut probe = world.command("sh", &["-c", &format!("kill -0 {pid}")]);
        eventually("the command is gone", || !probe.output().unwrap().status.success());
    }
}

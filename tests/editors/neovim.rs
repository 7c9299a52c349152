//! The Neovim plugin and the language server, in a headless Neovim. The scripts make the checks.

use serde_json::json;

use crate::support::{DEFERRAL, PUSH, Plugin, Pull, QUEUE, QUEUE_PATH, Run, World};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

fn run(world: &World, script: &str) {
    let scripts = format!("{PROJECT}/tests/editors/neovim");
    world.program("docket", &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_docket")));
    world.set("LUA_PATH", format!("{scripts}/?.lua;;"));
    world.set("DOCKET_PLUGIN", format!("{PROJECT}/client/editors/neovim"));
    let script = format!("{scripts}/{script}.lua");
    let mut nvim = world.command("nvim", &["--clean", "--headless", "-n", "-l", &script]);
    Run::from(nvim.output().unwrap()).ok();
}

/// `r101` is in the queue, and has markup in its thread. `r201` is on an open pull request.
fn with_findings() -> World {
    let world = World::new();
    let reply = "Agreed, I'll cap it in a follow-up.\r\n\u{1b}[2J\0 vim: set tabstop=3:";
    let thread = [DEFERRAL[0], ("author", reply)];
    let nit = [("reviewer", "nit: sort the imports."), ("author", "I'll do that in a follow-up.")];
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, &thread));
    world.github.put(Pull::open(2).thread(QUEUE_PATH, QUEUE, "use std", &nit));
    world.audit();
    world
}

#[test]
#[ignore = "needs Neovim: tests/with-tools"]
fn the_quickfix_list_follows_edits_decisions_and_a_restart() {
    run(&with_findings(), "quickfix");
}

#[test]
#[ignore = "needs Neovim: tests/with-tools"]
fn a_thread_is_read_and_acted_on_in_a_floating_window() {
    run(&with_findings(), "thread");
}

#[test]
#[ignore = "needs Neovim: tests/with-tools"]
fn the_case_has_its_marks_leads_and_judge() {
    run(&World::new(), "case");
}

#[test]
#[ignore = "needs Neovim: tests/with-tools"]
fn findings_are_decided_by_id_link_or_cursor() {
    run(&with_findings(), "decide");
}

#[test]
#[ignore = "needs Neovim: tests/with-tools"]
fn a_finding_is_edited_by_command_and_by_prompt() {
    run(&with_findings(), "edit");
}

#[test]
#[ignore = "needs Neovim: tests/with-tools"]
fn the_language_server_marks_explains_and_decides() {
    run(&with_findings(), "lsp");
}

#[test]
#[ignore = "needs Neovim: tests/with-tools"]
fn health_help_and_errors_say_what_to_do() {
    run(&World::new(), "health");
}

#[test]
#[ignore = "needs Neovim: tests/with-tools"]
fn conventions_are_reviewed_one_at_a_time() {
    let world = World::new();
    let files = ["a.rs", "b.rs"];
    files.iter().for_each(|file| world.write(file, QUEUE));
    let evidence = files.map(|file| json!({ "file": file, "line": 1, "snippet": "use std" }));
    let mut agent = Plugin::connect(&world);
    for text in ["Sort imports", "Indent with tabs", "Name errors", "Log at the edge"] {
        for session in ["one", "two", "three"] {
            let params = json!({
                "root": world.clone, "text": text, "session_id": session, "evidence": evidence,
            });
            agent.call("conventions.observe", params);
        }
    }
    run(&world, "review");
}

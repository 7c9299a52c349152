//! A source that docket was not built with reaches everything that shows findings.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::lsp::editor::{Editor, uri};
use crate::mcp::host::Host;
use crate::support::{QUEUE, QUEUE_PATH, Run, World, assert_has, eventually, ids};

const NOTES: &str = ".notes/open.tsv";

#[test]
fn a_new_source_reaches_the_list_the_editor_hooks_agents_and_sarif() {
    let world = World::with_debt();
    let built = Path::new(env!("CARGO_BIN_EXE_docketd")).with_file_name("examples/notes_daemon");
    // A client replaces a daemon that is older than its own, so this one gets today's date.
    let program = world.path("notes_daemon");
    let copied = world.command("cp", &[]).arg(built).arg(&program).status().unwrap();
    assert!(copied.success(), "`cargo build --example notes_daemon` builds it");
    let daemon = world.command(program, &[]).spawn().unwrap();
    eventually("the daemon listens", || world.daemon_pid() == Some(daemon.id().into()));
    world.audit();

    let (mut editor, queue) = (Editor::start(&world), uri(world.clone.join(QUEUE_PATH)));
    editor.open(&queue, QUEUE);
    assert_eq!(editor.marks(&queue), ["r101:10"]);
    world.write("draft", "N1\tsrc/queue.rs\t15\tPop the oldest first\n");
    fs::create_dir(world.clone.join(".notes")).unwrap();
    fs::rename(world.clone.join("draft"), world.clone.join(NOTES)).unwrap();
    let id = ids(&world.json(&["list", "--source", "other"]))[0].to_owned();
    assert!(editor.marks(&queue).contains(&format!("{id}:15")));
    drop(editor);

    assert_has(world.docket(&["show", &id]).ok().stdout, ">   15 │         self.waiting.pop_front");
    assert_eq!(world.json(&["search", "oldest"])["hits"][0]["finding"], id);
    world.docket(&["snooze", "n1"]).refuses(NOTES, "Delete its line.");
    assert_has(Host::start(&world).call("get_findings", json!({})), "Pop the oldest first");
    assert_has(world.docket(&["list", "--format", "sarif"]).ok().stdout, "Pop the oldest first.");
    assert_has(super::push_of_the_last_line(&world, QUEUE_PATH), "MEDIUM   Pop the oldest first");

    world.docket(&["daemon", "stop"]).ok();
    Run::of(daemon).ok();
}

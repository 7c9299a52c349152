//! A daemon that goes away, and an editor that breaks the rules.

use serde_json::json;

use super::editor::{Editor, uri};
use super::{NONE, SLICE, editing_the_queue, slice};
use crate::support::{QUEUE, QUEUE_PATH, World, assert_has, signal};

#[test]
fn changes_still_arrive_after_the_daemon_is_stopped_or_killed() {
    let world = World::with_debt();
    let (mut editor, queue) = editing_the_queue(&world);
    world.docket(&["daemon", "stop"]).ok();
    world.docket(&["snooze", "r101", "3d"]).ok();
    assert_eq!(editor.marks(&queue), NONE);

    // This time no command starts another.
    signal("KILL", world.daemon_pid().unwrap());
    std::fs::remove_dir_all(world.clone.join(".docket/decisions")).unwrap();
    assert_eq!(editor.marks(&queue), ["r101:10"]);
}

#[test]
fn typing_does_not_wait_for_a_daemon_that_hangs() {
    let world = World::with_debt();
    let (mut editor, queue) = editing_the_queue(&world);
    let daemon = world.daemon_pid().unwrap();
    signal("STOP", daemon);
    (2..50).for_each(|version| editor.insert(&queue, version, (0, 0), "\n"));
    let actions = editor.actions(&queue, 57);
    signal("CONT", daemon);
    assert_eq!(actions.len(), 6);
    while editor.marks(&queue) != ["r101:58"] {}
}

#[test]
fn a_daemon_that_cannot_start_is_told_of_and_is_no_all_clear() {
    let world = World::new();
    world.write(world.path("state"), "A file, where the folder should be.");
    world.write(SLICE, &slice("src/queue.rs:4"));
    let (mut editor, queue) = (Editor::start(&world), uri(world.clone.join(QUEUE_PATH)));
    editor.open(&queue, QUEUE);
    assert_has(editor.message(), world.path("state").to_str().unwrap());
    std::fs::remove_file(world.path("state")).unwrap();
    assert_eq!(editor.marks(&queue).len(), 1);
}

#[test]
fn bad_messages_get_errors_and_the_server_goes_on() {
    let world = World::new();
    let mut editor = Editor::spawn(&world);
    let code = |editor: &mut Editor, method| editor.ask(method, json!({}))["error"]["code"].take();
    assert_eq!(code(&mut editor, "textDocument/hover"), -32002);
    editor.call("initialize", json!(null));
    assert_eq!(code(&mut editor, "initialize"), -32600);
    assert_eq!(code(&mut editor, "textDocument/rename"), -32601);
    assert_eq!(code(&mut editor, "textDocument/hover"), -32602);
    editor.notify("textDocument/didOpen", json!(7));
    editor.notify("$/unknown", json!({}));
    for (body, code) in [(&b"{"[..], -32700), (b"[]", -32600)] {
        editor.send_bytes(body);
        editor.next(|it| it["error"]["code"] == code && it["id"].is_null());
    }
    editor.send_bytes(b"{\"id\":\"latin\",\"method\":\"caf\xE9\"}");
    editor.next(|it| it["id"] == "latin");

    editor.call("shutdown", json!(null));
    assert_eq!(code(&mut editor, "textDocument/hover"), -32600);
    editor.notify("exit", json!(null));
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn the_server_ends_with_its_input() {
    let world = World::new();
    world.typing("", &["lsp"]).exits(1);
    world.typing("help\n", &["lsp"]).refuses("does not start with headers", "language server");
    world.typing("Content-Length: 99999999999\r\n\r\n", &["lsp"]).refuses("256 MiB", "editor");
}

//! Code actions and their commands.

use serde_json::{Value, json};

use super::editor::{Editor, uri};
use super::{NONE, SLICE, THREAD, editing_the_queue, slice};
use crate::support::{QUEUE, QUEUE_PATH, World, assert_has};

const EXECUTE: &str = "workspace/executeCommand";

fn decision(world: &World) -> Value {
    world.json(&["show", "r101"])["finding"]["decision"].take()
}

#[test]
fn a_dismissal_asks_for_its_reason_and_can_be_cancelled() {
    let world = World::with_debt();
    let (mut editor, queue) = editing_the_queue(&world);
    assert!(editor.actions(&queue, 3).is_empty());
    let dismiss = editor.actions(&queue, 9)[1]["command"].take();
    assert_eq!(dismiss["arguments"], json!([{ "root": world.clone, "id": "r101" }]));

    editor.begin(EXECUTE, dismiss.clone());
    let question = editor.answer("window/showMessageRequest", Value::Null);
    assert_eq!((editor.reply().get("error"), decision(&world)), (None, Value::Null));

    editor.begin(EXECUTE, dismiss);
    editor.answer("window/showMessageRequest", question["actions"][1].clone());
    assert_eq!(editor.marks(&queue), NONE);
    assert_eq!(decision(&world)["reason"], question["actions"][1]["title"]);
    assert_has(editor.message(), "r101 is dismissed. Commit .docket/decisions/r101.json");
}

#[test]
fn commands_take_days_and_a_reason_and_say_why_they_fail() {
    let world = World::with_debt();
    world.set("DOCKET_NOW", "2090-01-01T00:00:00Z");
    let (mut editor, queue) = editing_the_queue(&world);
    let snooze = editor.actions(&queue, 9)[2]["command"].take();
    editor.call(EXECUTE, snooze);
    assert_eq!(editor.marks(&queue), NONE);
    assert_has(editor.message(), "snoozed until 2090-01-31");

    let mut run = |command: &str, id: &str, days: i32| {
        let argument = json!({ "root": world.clone, "id": id, "days": days, "reason": "Capped" });
        editor.ask(EXECUTE, json!({ "command": command, "arguments": [argument] }))["error"].take()
    };
    run("docket.snooze", "r101", 2);
    assert_has(&decision(&world)["until"], "2090-01-03");
    assert_eq!(run("docket.dismiss", "r101", 0), Value::Null);
    assert_eq!(decision(&world)["reason"], "Capped");
    assert_has(run("docket.dismiss", "r9", 0), "no finding has the id r9");
    assert_eq!(run("docket.snooze", "r101", -1)["code"], -32602);
    assert_eq!(run("docket.forget", "r101", 1)["code"], -32602);
}

#[test]
fn the_thread_opens_in_a_browser_or_else_its_link_is_told() {
    let world = World::with_debt();
    let (mut editor, queue) = editing_the_queue(&world);
    let mut open = editor.actions(&queue, 9)[0]["command"].take();
    editor.begin(EXECUTE, open.clone());
    let shown = editor.answer("window/showDocument", json!({ "success": false }));
    assert_eq!(shown, json!({ "uri": THREAD, "external": true }));
    assert_has(editor.message(), THREAD);
    open["arguments"][0]["url"] = json!("command:quit");
    assert_has(editor.ask(EXECUTE, open), "r101 has no web link");

    let mut simple = Editor::start_with(&world, json!({ "capabilities": {} }));
    simple.open(&queue, QUEUE);
    simple.diagnostics(&queue);
    let bare_command = simple.actions(&queue, 9).remove(0);
    simple.call(EXECUTE, bare_command);
    assert_has(simple.message(), THREAD);
}

#[test]
fn an_editor_that_cannot_ask_gets_an_action_for_each_reason() {
    let world = World::with_debt();
    world.audit();
    let mut editor = Editor::start_with(&world, json!({ "capabilities": {} }));
    let queue = uri(world.clone.join(QUEUE_PATH));
    editor.open(&queue, QUEUE);
    editor.diagnostics(&queue);
    let mut dismiss = editor.actions(&queue, 9).remove(1);
    assert_eq!(dismiss["title"], "Dismiss r101: Won't fix");
    editor.call(EXECUTE, dismiss.clone());
    assert_eq!(decision(&world)["reason"], "Won't fix");
    assert_has(editor.message(), "r101 is dismissed");

    dismiss["arguments"][0]["id"] = json!("r9");
    editor.ask(EXECUTE, dismiss);
    assert_has(editor.message(), "no finding has the id r9");
}

#[test]
fn a_slices_finding_offers_only_its_record() {
    let world = World::new();
    world.write(QUEUE_PATH, QUEUE);
    world.write(SLICE, &slice("src/queue.rs:4"));
    let (mut editor, queue) = (Editor::start(&world), uri(world.clone.join(QUEUE_PATH)));
    editor.open(&queue, QUEUE);
    assert_has(&editor.diagnostics(&queue)[0]["message"], "Name the limit");
    assert_has(editor.hover(&queue, 3), SLICE);

    let [open] = &editor.actions(&queue, 3)[..] else { panic!("not one action") };
    editor.begin(EXECUTE, open["command"].clone());
    let shown = editor.answer("window/showDocument", json!({ "success": true }));
    assert_eq!(shown["uri"], uri(world.clone.join(SLICE)));
    assert_eq!(shown["selection"]["start"]["line"], 5);
}

#[test]
fn a_finding_is_confirmed_ranked_and_marked_done() {
    let world = World::with_debt();
    let (mut editor, queue) = editing_the_queue(&world);
    let command = |editor: &mut Editor, title: &str| {
        let offered = editor.actions(&queue, 9).into_iter().find(|action| action["title"] == title);
        offered.unwrap()["command"].take()
    };
    let [confirm, rank, done] =
        ["Confirm r101 as owed", "Set the priority of r101…", "Mark r101 as done"]
            .map(|it| command(&mut editor, it));
    editor.call(EXECUTE, confirm);
    assert_has(editor.message(), "r101 is confirmed");
    editor.begin(EXECUTE, rank);
    editor.answer("window/showMessageRequest", json!({ "title": "LOW" }));
    assert_has(editor.message(), "LOW at src/queue.rs:10");
    editor.reply();
    editor.call(EXECUTE, done);
    let finding = &world.json(&["show", "r101"])["finding"];
    assert_eq!(
        (&finding["classification"], &finding["priority"]),
        (&json!("RESOLVED"), &json!("LOW"))
    );
}

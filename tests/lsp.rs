//! The language server, spoken to as an editor would.

mod actions;
pub mod editor;
mod faults;

use serde_json::json;

use self::editor::{Editor, uri};
use crate::support::{DEFERRAL, PUSH, Pull, QUEUE, QUEUE_PATH, World, assert_has};

const NONE: [&str; 0] = [];
const THREAD: &str = "https://github.com/acme/widgets/pull/1#discussion_r101";
pub const SLICE: &str =
    "planning/code-reviews/needs-review/reviewed/2026-01-05-code-review-core-slice-01-part.md";

/// An editor that shows `r101` in the queue, and the queue's URI.
fn editing_the_queue(world: &World) -> (Editor, String) {
    world.audit();
    let (mut editor, queue) = (Editor::start(world), uri(world.clone.join(QUEUE_PATH)));
    editor.open(&queue, QUEUE);
    assert_eq!(editor.marks(&queue), ["r101:10"]);
    (editor, queue)
}

/// A slice with one open finding at that place.
pub fn slice(place: &str) -> String {
    format!(
        "---\nkind: slice\n---\n## Code Review\n### Minor\n##### F01.1 — Name the limit\n\
         - **File:** {place}\n- **Status:** open\n"
    )
}

#[test]
fn a_finding_stays_on_its_line_through_uncommitted_and_unsaved_edits() {
    let world = World::with_debt();
    world.audit();
    let saved = format!("// Saved.\n{QUEUE}").replace('\n', "\r\n");
    world.write(QUEUE_PATH, &saved);
    let (mut editor, queue) = (Editor::start(&world), uri(world.clone.join(QUEUE_PATH)));
    editor.open(&queue, &saved);
    assert_eq!(editor.marks(&queue), ["r101:11"]);

    editor.insert(&queue, 2, (0, 0), "// Not\r\n// saved.\r\n");
    assert_eq!(editor.marks(&queue), ["r101:13"]);
    editor.insert(&queue, 3, (12, 99), " // 🦀");
    let [diagnostic] = &editor.diagnostics(&queue)[..] else { panic!("not one diagnostic") };
    let at = |column| json!({ "line": 12, "character": column });
    assert_eq!(diagnostic["range"], json!({ "start": at(8), "end": at(8 + PUSH.len() + 6) }));
    assert_eq!((&diagnostic["source"], &diagnostic["severity"]), (&json!("docket"), &json!(2)));
    assert_eq!(diagnostic["codeDescription"]["href"], THREAD);

    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": queue } }));
    assert_eq!(editor.marks(&queue), NONE);
}

#[test]
fn a_sync_adds_what_was_merged_and_nothing_that_is_pending() {
    let world = World::new();
    let merged = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    let (mut editor, queue) = (Editor::start(&world), uri(world.clone.join(QUEUE_PATH)));
    editor.open(&queue, QUEUE);
    assert_eq!(editor.marks(&queue), NONE);
    assert_has(editor.message(), "docket audit");
    for version in 2..5 {
        editor.insert(&queue, version, (0, 0), " ");
        assert_eq!(editor.marks(&queue), NONE);
    }
    assert!(editor.passed.is_empty(), "a warning came again: {:?}", editor.passed);

    let nit = [("reviewer", "nit: sort the imports."), ("author", "I'll do that in a follow-up.")];
    world.github.put(merged);
    world.github.put(Pull::open(2).thread(QUEUE_PATH, QUEUE, "use std", &nit));
    world.docket(&["sync", "all"]).ok();
    assert_eq!(world.json(&["list"])["findings"][1]["pending"], true);
    assert_eq!(editor.marks(&queue), ["r101:10"]);
    world.docket(&["snooze", "r101", "3d"]).ok();
    assert_eq!(editor.marks(&queue), NONE);
}

#[test]
fn each_project_is_followed_whether_or_not_it_is_a_workspace_folder() {
    let world = World::with_debt();
    world.audit();
    let (plain, link) = (world.path("plain folder é"), world.path("link"));
    world.write(plain.join("src/a#1.rs"), "one\ntwo\n");
    std::os::unix::fs::symlink(&world.clone, &link).unwrap();
    let folders = json!([{ "uri": uri(world.path("bin")) }, { "uri": uri(&plain) }]);
    let mut editor = Editor::start_with(&world, json!({ "workspaceFolders": folders }));
    let (inside, outside) = (uri(plain.join("src/a#1.rs")), uri(link.join(QUEUE_PATH)));
    editor.open(&format!("git:{}", world.clone.join(QUEUE_PATH).display()), QUEUE);
    editor.open("untitled:Untitled-1", QUEUE);
    editor.open(&inside, "one\ntwo\n");
    editor.open(&outside, QUEUE);
    assert_eq!(editor.marks(&inside), NONE);
    assert_eq!(editor.marks(&outside), ["r101:10"]);

    for (place, line) in [("`src/a#1.rs:900`", 1), ("`src/a#1.rs`", 0)] {
        world.write(world.path("draft"), &slice(place));
        std::fs::create_dir_all(plain.join(SLICE).parent().unwrap()).unwrap();
        std::fs::rename(world.path("draft"), plain.join(SLICE)).unwrap();
        assert_eq!(editor.diagnostics(&inside)[0]["range"]["start"]["line"], line);
    }
    world.docket(&["dismiss", "r101", "--reason", "Capped upstream"]).ok();
    assert_eq!(editor.marks(&outside), NONE);
    assert!(editor.passed.is_empty(), "{:?}", editor.passed);
}

#[test]
fn hover_has_the_conversation_and_evidence_as_text() {
    let world = World::new();
    let markup = "Agreed, I'll cap it in a follow-up.\n\n![a](https://widgets.example/a.png) \
                  <img src=x> [run](command:quit) <command:quit>";
    let thread = [DEFERRAL[0], ("author", markup)];
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, &thread));
    let (mut editor, queue) = editing_the_queue(&world);
    assert_eq!(editor.hover(&queue, 8), "");

    let hover = editor.hover(&queue, 9);
    let evidence = &world.finding()["evidence"][0]["text"];
    for part in [DEFERRAL[0].1, "> Agreed, I'll cap it", evidence.as_str().unwrap(), THREAD] {
        assert_has(&hover, part);
    }
    assert_has(&hover, r"\[run\](command:quit)");
    assert!(!hover.contains(['<']) && !hover.contains("!["), "{hover}");
}

#[test]
fn a_skill_shows_the_defects_of_its_unsaved_text() {
    let world = World::new();
    let text = "---\nname: tidy\n---\nTidy the imports, as in [the guide](guide.md).\n";
    world.write(world.path("loose/tidy/SKILL.md"), "");
    let (mut editor, skill) = (Editor::start(&world), uri(world.path("loose/tidy/SKILL.md")));
    editor.open(&skill, text);
    assert_eq!(editor.marks(&skill), ["description-missing:1", "link-broken:4"]);
    assert_has(editor.hover(&skill, 0), "Fix: ");

    editor.insert(&skill, 2, (2, 0), "description: Use when imports are out of order.\n");
    assert_eq!(editor.marks(&skill), ["link-broken:5"]);
    let guide = world.path("loose/tidy/guide.md");
    world.write(&guide, "Sort them.\n");
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": uri(guide) } }));
    assert_eq!(editor.marks(&skill), NONE);
}

//! Claude Code's hooks, with 50 conventions and a running daemon.

use serde_json::{Value, json};

use crate::harness::{self, Bench, docket, medians, run_true};
use crate::support::assert_has;

const ROUNDS: usize = 200;

pub fn run(bench: &mut Bench) {
    let world = bench.world();
    let conventions: Value = (0..50).map(convention).collect();
    world.write(".auto-context/conventions.json", &format!("{conventions:#}"));
    world.write("CLAUDE.md", &"## Building\n\nRun this first:\n\n```sh\nmake\n```\n\n".repeat(40));
    world.commit("Add the cart", &[("src/cart.ts", "const total = sum(lines);\n")]);
    world.docket(&["daemon", "start"]).ok();

    // Each session is a new one, so that every start counts, stamps and syncs.
    let mut sessions =
        (0..).map(|id| json!({ "session_id": format!("s-{id}"), "cwd": world.clone }));
    let mut start = || {
        harness::run(
            &mut docket(&world, &["hook", "session-start"]),
            &json!(sessions.next()).to_string(),
        )
    };
    let [started, baseline] = medians(ROUNDS, [&mut start, &mut || run_true(&world)]);
    bench.ratio("`hook session-start`, 50 conventions", started, ("`true`", baseline), 10.0);

    let edit = json!({
        "session_id": "s-0",
        "cwd": world.clone,
        "hook_event_name": "PostToolUse",
        "tool_name": "Edit",
        "tool_input": { "file_path": world.clone.join("src/cart.ts"), "old_string": "a", "new_string": "b" },
        "tool_response": { "originalFile": "const total = sum(lines);\n".repeat(400) },
    });
    bench.against_true("`hook tool-use`", &world, &["hook", "tool-use"], &edit.to_string(), 4.0);

    // Hooks succeed whatever happens, so make sure that they did the work.
    let stored = |name| std::fs::read_to_string(world.clone.join(name)).unwrap();
    assert_has(stored("CLAUDE.md"), "- Handlers of kind 1 ");
    assert_has(
        stored(".auto-context/lifecycle.json"),
        &format!("\"session_count\": {}", ROUNDS + 1),
    );
    assert_has(stored(".auto-context/session-log.jsonl"), "file_edit");
}

/// As an approval leaves it. Every tenth is confined to a folder.
fn convention(number: usize) -> Value {
    let text = format!("Handlers of kind {number} check their input first");
    let files = if number.is_multiple_of(10) { 3 } else { 2 };
    let cite = |at| json!({ "file": format!("src/m{number}/{at}.ts"), "line": 8, "snippet": "parse(body)" });
    let candidate = json!({
        "text": text, "confidence": 0.3, "observations": 3, "sessions_seen": ["a", "b"],
        "stage": "review_pending", "evidence": (0..files).map(cite).collect::<Value>(),
    });
    json!({
        "text": text, "confidence": 0.7, "source": "extraction", "stage": "active",
        "created_at": "2026-03-02T09:14:00Z", "approved_at": "2026-03-09T08:00:00Z",
        "last_referenced_session": 0, "observations": 3, "sessions_seen": ["a", "b"],
        "from_candidate": candidate,
    })
}

//! Escapes, direction controls and tag characters reach no Markdown or prompt that docket writes.

use super::*;

const WRITTEN: &str = "Cap\x1b[2J the\u{202E} queue\u{E0041}";
const SHOWN: &str = "Cap�[2J the� queue�";

#[track_caller]
fn assert_is_defused(text: &str) {
    assert!(!text.contains(['\x1b', '\u{202E}', '\u{E0041}']), "{text:?}");
    assert_has(text.replace(r"\[", "["), SHOWN);
}

fn with_unsafe_review() -> World {
    let world = World::new();
    let conversation = [("reviewer", &*format!("{WRITTEN}, or it grows.")), DEFERRAL[1]];
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, &conversation));
    world
}

#[test]
fn in_what_agents_read_of_the_conventions() {
    let world = World::new();
    let cited = |folder: &str| ["a", "b", "c"].map(|file| format!("{folder}/{file}.rs"));
    let conventions = json!([
        { "text": WRITTEN, "stage": "active" },
        { "text": format!("{WRITTEN} here"), "stage": "active", "observed_in": cited("src/api") },
        { "text": "Tabs", "stage": "active", "observed_in": cited("src/a\u{202E}b") },
    ]);
    world.write(".auto-context/conventions.json", &conventions.to_string());
    world.docket(&["conventions", "deliver"]).ok();
    assert_is_defused(&read(&world, "CLAUDE.md"));
    assert_has(read(&world, "CLAUDE.md"), "\n- Tabs\n");
    assert_is_defused(&read(&world, ".claude/rules/auto-context-api.md"));
    assert_eq!(stored_texts(&world, "conventions.json")[0], WRITTEN);
}

#[test]
fn in_a_gates_summary_while_its_run_file_keeps_the_text() {
    let world = with_unsafe_review();
    world.audit();
    let mut review = submission("code");
    review["findings"][0]["title"] = WRITTEN.into();
    world.typing(&review.to_string(), &["gate", "record", "-"]).ok();
    let loaded = world.json(&["gate", "load", "run", "--with-debt", "src"]);
    assert_is_defused(loaded["summary"].as_str().unwrap());
    let file = read(&world, ".ratchet/review-context/run.yaml");
    assert_has(file, r#""Cap\u001B[2J the\u202E queue\U000E0041""#);
    assert_eq!(
        world.json(&["list", "--source", "gate"])["findings"][0]["suggested_title"],
        WRITTEN
    );
}

#[test]
fn in_an_issue_and_a_report() {
    let world = with_unsafe_review();
    world.docket(&["audit", "all", "../report.md", "--file-issues"]).ok();
    let issue = &world.github.issues()[0];
    let [title, body] = ["title", "body"].map(|part| issue[part].as_str().unwrap());
    assert_is_defused(&format!("{title}\n{body}"));
    assert_is_defused(&read(&world, "../report.md"));
}

#[test]
fn in_a_synthesis() {
    let world = World::new();
    let slice = format!(
        "---\nkind: slice\ninitiative: a\n---\n## Code Review\n### Minor\n\
         ##### F01.1 — {WRITTEN}\n- **File:** src/a.rs:1\n- **Status:** open\n"
    );
    let folder = "planning/code-reviews/needs-review/reviewed";
    world.write(format!("{folder}/2026-01-05-code-review-a-slice-01-part.md"), &slice);
    let synthesis = world.json(&["synthesize"]);
    assert_is_defused(&read(&world, synthesis["output"].as_str().unwrap()));
}

#[test]
fn in_a_prompt() {
    let world = with_unsafe_review();
    let server = crate::model::serve(&world, "openai", "");
    world.json(&["audit", "all", "--model", "test", "--consent"]);
    let calls = server.calls();
    assert_eq!(calls.len(), 2);
    for call in calls {
        // JSON has its own spelling for the escape.
        assert_is_defused(&call.data.replace(r"\u001b", "�"));
    }
}

//! Real evidence, and what becomes of an entry later: merged, reworded, contradicted, retired.

use serde_json::{Value, json};

use super::{MONEY, Project, texts};
use crate::support::{Run, Terminal, assert_has};

const WORDINGS: [&str; 4] = [
    MONEY,
    "Store amounts in cents",
    "Use integer cents for all prices",
    "Amounts are whole cents, never floats",
];

fn with_files() -> Project {
    let project = Project::empty();
    project.write("cart.ts", "// Cart\n  totalCents = 0\n");
    project.write("tax.ts", "taxCents = 0\n");
    project
}

fn observe(project: &Project, text: &str, session: &str) -> Value {
    project.json(&[
        "conventions",
        "observe",
        text,
        "--session",
        session,
        "-e",
        "cart.ts:2",
        "tax.ts:1",
    ])
}

fn with_wordings() -> Project {
    let project = with_files();
    WORDINGS.iter().for_each(|text| _ = observe(&project, text, text));
    project
}

#[test]
fn a_snippet_is_read_from_its_file_and_an_invented_place_does_not_count() {
    let project = with_files();
    let cite = |places: &[&str]| -> Run {
        project.run(&[&["observe", MONEY, "--session=one", "-e"], places].concat())
    };
    cite(&["cart.ts:2", "gone.ts:1"]).refuses("gone.ts does not exist", "two or more");
    cite(&["cart.ts:3", "tax.ts:0"])
        .refuses("cart.ts has no line 3; tax.ts has no line 0", "two or more");
    assert_has(
        cite(&["cart.ts:2:invented", "tax.ts", "tax.ts:9"]).ok().stderr,
        "tax.ts has no line 9",
    );
    let real =
        json!([{"file": "cart.ts", "line": 2, "snippet": "totalCents = 0"}, {"file": "tax.ts"}]);
    assert_eq!(project.stored("candidates.json")[0]["evidence"], real);
}

#[test]
fn four_wordings_are_pointed_out_and_merge_into_one_that_is_ready() {
    let project = with_wordings();
    assert_eq!(observe(&project, WORDINGS[1], "five")["similar"][0], MONEY);
    assert_has(
        project.run(&["review"]).ok().stdout,
        "4. Amounts are whole cents, never floats\n`docket conventions merge",
    );
    let before = project.stored("candidates.json");
    project
        .run(&["merge", MONEY, WORDINGS[1], "Other"])
        .refuses("\"Other\" is not a candidate", "list");
    assert_eq!(project.stored("candidates.json"), before);

    assert_has(
        project.run(&[&["merge"][..], &WORDINGS].concat()).ok().stdout,
        "now ready for review",
    );
    let later = observe(&project, WORDINGS[3], "six");
    assert_eq!((&later["text"], &later["observations"]), (&json!(MONEY), &json!(6)));
    project.run(&["reject", MONEY]).ok();
    assert_eq!(observe(&project, WORDINGS[2], "seven")["effect"], "suppressed");
}

#[test]
fn on_a_terminal_review_merges_and_edits_the_old_text() {
    let project = with_wordings();
    let mut terminal = Terminal::start(&project, &["conventions", "review"]);
    terminal.shows("leaves them").press("1\r").shows("[q]uit?").press("e\r");
    terminal.shows(&format!("New text: {MONEY}")).press(&"\x1b[D".repeat(5)).press("euro \r");
    assert_eq!(terminal.shows("1 edited").ends(), 0);
    assert_eq!(
        texts(&project.stored("conventions.json")),
        json!(["Money is stored as integer euro cents"])
    );
}

#[test]
fn a_reworded_or_retired_rule_changes_claude_md_at_once_and_does_not_come_back() {
    let project = with_files();
    project.run(&["add", "Tabs"]).ok();
    project.run(&["add", "Short names"]).ok();
    project.run(&["edit", "tabs.", "Short names"]).refuses("another rule", "retire");
    project.run(&["edit", "Tabs", "Tabs\x1b[D"]).refuses("escape character", "arrow key");
    assert_has(project.run(&["reword", "tabs.", "Indent with tabs"]).ok().stdout, "Reworded:");
    assert_has(project.read("CLAUDE.md"), "- Indent with tabs\n");
    assert_eq!(observe(&project, "Tabs", "one")["effect"], "reinforced");

    project.run(&["retire", "Indent with tabs"]).ok();
    assert!(!project.read("CLAUDE.md").contains("tabs"));
    project.run(&["retire", "Indent with tabs"]).refuses("not an active rule", "list");
    assert_eq!(observe(&project, "Tabs", "two")["effect"], "suppressed");
    assert_eq!(project.json(&["conventions", "status"])["warnings"], json!([]));
    assert_has(project.run(&["history", "Tabs"]).ok().stdout, "retired: Indent with tabs");

    project.run(&["add", "Indent with tabs"]).ok();
    project.start("three");
    assert_has(project.read("CLAUDE.md"), "- Indent with tabs\n");
}

#[test]
fn rules_that_contradict_each_other_are_named_until_one_goes() {
    let project = Project::empty();
    assert_eq!(project.run(&["add", "use pnpm, not npm"]).ok().stderr, "");
    let warning = "contradict each other: \"use pnpm, not npm\" and \"use npm, not pnpm\"";
    assert_has(project.run(&["add", "use npm, not pnpm"]).ok().stderr, warning);
    assert_has(project.json(&["conventions", "status"])["warnings"][0].as_str().unwrap(), warning);
    assert_has(project.start("one")["systemMessage"].as_str().unwrap(), warning);
    project.run(&["retire", "use npm, not pnpm"]).ok();
    assert_eq!(project.run(&["list"]).ok().stderr, "");
}

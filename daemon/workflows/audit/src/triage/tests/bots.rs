//! Markers, boilerplate and logins of review bots.

use docket_proto::Severity::{Critical, Info, Warning};
use docket_proto::{Dimension, Severity};

use super::*;

const GEMINI: &str = "![high](https://www.gstatic.com/codereviewagent/high-priority.svg)\n\n";
const CODEX: &str = "**<sub><sub>![P2 Badge](https://img.shields.io/badge/P2-yellow)</sub></sub>  ";

fn marked(candidate: &Candidate) -> Option<Severity> {
    (!candidate.severity.inferred).then_some(candidate.severity.value)
}

#[test]
fn every_reviewers_marker_gives_a_severity() {
    for (marker, severity) in [
        ("[warning] arch: ", Warning),
        ("_⚠️ Potential issue_ | _🔴 Critical_\n\n", Critical),
        ("_🎯 Functional Correctness_ | _🟠 Major_ | _⚡ Quick win_\n\n", Warning),
        ("_⚠️ Potential issue_ | _🟡 Minor_\n\n", Info),
        ("_:warning: Potential issue_\n\n", Warning),
        ("_🛠️ Refactor suggestion_\n\n", Info),
        ("_🧹 Nitpick (assertive)_\n\n", Info),
        (GEMINI, Critical),
        (CODEX, Warning),
        ("<a href=\"#\"><img alt=\"P3\" src=\"p3.svg\"></a> ", Info),
        ("🔴 ", Critical),
        ("🟣 Pre-existing: ", Warning),
        ("🟡 **Nit:** ", Info),
        ("### Repeated reads\n\n**Medium Severity**\n\n", Warning),
        ("[nitpick] ", Info),
        ("nit: ", Info),
        ("Nit ", Info),
        ("**[Critical]** ", Critical),
        ("issue: ", Warning),
        ("issue (blocking): ", Critical),
        ("**suggestion (optional):** ", Info),
    ] {
        assert_eq!(marked(&deferred(&format!("{marker}{CONCERN}"))), Some(severity), "{marker}");
    }
    assert_eq!(marked(&deferred("High, low and mid are all recomputed, which is slow.")), None);
}

#[test]
fn some_markers_give_a_dimension() {
    for (marker, dimension) in [("[info] slop: ", Dimension::Slop), ("🟣 ", Dimension::Bugs)] {
        let rating = deferred(&format!("{marker}{CONCERN}")).dimension;
        assert_eq!((rating.value, rating.inferred), (dimension, false));
    }
}

#[test]
fn a_team_can_remap_and_add_markers() {
    let severities =
        [("P2".into(), Critical), ("must fix".into(), Critical), ("🐞".into(), Warning)];
    let triage = Triage::new(&Settings { severities: severities.into(), ..Settings::default() });
    for (marker, severity) in [(CODEX, Critical), ("MUST FIX! ", Critical), ("🐞 ", Warning)] {
        let concern = format!("{marker}{CONCERN}");
        let pull = pull(vec![thread(1, &[("reviewer", &concern), ("author", "Next PR.")])]);
        assert_eq!(marked(&triage.read(&pull, &[]).candidates[0]), Some(severity), "{marker}");
    }
}

#[test]
fn the_concern_loses_badges_and_boilerplate_but_keeps_suggestions() {
    let candidate = deferred(
        "_⚠️ Potential issue_ | _🟠 Major_\n\n\
         <details>\n<summary>🧩 Analysis chain</summary>\n\nRan a script.\n</details>\n\n\
         **Close the file on error.**\n\nAn early return skips `close`.\n\n\
         <!-- suggestion_start -->\n<details>\n<summary>📝 Committable suggestion</summary>\n\n\
         > ‼️ **IMPORTANT**\n\n```suggestion\nlet _guard = file;\n```\n\n</details>\n\n\
         <details>\n<summary>🤖 Prompt for AI Agents</summary>\n\n```\nFix it.\n```\n\n</details>\n\n\
         <!-- This is an auto-generated comment -->",
    );
    assert_eq!(
        candidate.concern,
        "**Close the file on error.**\n\nAn early return skips `close`.\n\n\
         ```suggestion\nlet _guard = file;\n```"
    );
    assert_eq!(
        candidate.title,
        "An early return skips `close`. Close the file on error (parser.rs)"
    );

    assert_eq!(deferred(&format!("{GEMINI}{CONCERN}")).concern, CONCERN);
    let codex = format!("{CODEX}Bound the queue**\n\nIt grows.\n\nUseful? React with 👍 / 👎.");
    assert_eq!(deferred(&codex).concern, "**Bound the queue**\n\nIt grows.");
}

#[test]
fn what_a_bot_says_to_nobody_defers_nothing() {
    let bodies = [
        "The lock is held too long. Would you like me to open an issue to track this?",
        "The lock is held too long. I can open a follow-up issue.",
        "Slow.\n<details>\n<summary>✏️ Learnings added</summary>\n\nDone in a follow-up PR.\n</details>",
    ];
    for login in ["coderabbitai", "Copilot", "copilot-pull-request-reviewer", "helper[bot]"] {
        assert_all(&bodies, |body| judged(&[(login, body)]).is_none());
    }
}

#[test]
fn a_bots_offer_counts_once_it_is_taken_up() {
    let offer = ("coderabbitai", "The lock is held too long. Shall I open an issue to track this?");
    assert!(is_sure(&judged(&[offer, ("author", "Yes please.")])));
    assert_eq!(judged(&[offer, ("author", "Shortened the critical section.")]), None);
}

#[test]
fn a_team_can_name_its_own_bots() {
    let pull = pull(vec![thread(1, &[("Linter", "This is slow. I can open a follow-up issue.")])]);
    assert_eq!(triage(&pull).len(), 1);
    let settings = Settings { bots: vec!["linter[bot]".into()], ..Settings::default() };
    assert_eq!(Triage::new(&settings).read(&pull, &[]).candidates, []);
}

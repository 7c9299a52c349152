//! Review bodies and pull-request comments.

use docket_proto::{Dimension, Severity, Signal};

use super::*;
use crate::candidate::{Spot, Ticket};

const CODERABBIT: &str = "\
**Actionable comments posted: 0**

> [!CAUTION]
> <details>
> <summary>⚠️ Outside diff range comments (1)</summary><blockquote>
>
> <details>
> <summary>src/parser.rs (1)</summary><blockquote>
>
> `38-41`: _⚠️ Potential issue_ | _🔴 Critical_
>
> **Reject an empty header.**
>
> ```diff
> + check(header)?;
> ```
>
> </blockquote></details>
>
> </blockquote></details>

<details>
<summary>🧹 Nitpick comments (2)</summary><blockquote>

<details>
<summary>src/lexer.rs (2)</summary><blockquote>

`5-5`: **Drop the unused import.**

<details>
<summary>🤖 Prompt for AI Agents</summary>

`9-9`: remove it
</details>

---

`70-72`: **Name the magic number.**

</blockquote></details>

</blockquote></details>

<details>
<summary>🔇 Additional comments (1)</summary><blockquote>

<details>
<summary>src/main.rs (1)</summary><blockquote>

`1-3`: **Looks right.**

</blockquote></details>

</blockquote></details>";

fn places(candidates: &[Candidate]) -> Vec<(&str, Option<u32>, Option<u32>)> {
    let anchors = candidates.iter().map(|candidate| candidate.anchor.as_ref().unwrap());
    anchors.map(|at| (&*at.path, at.original_start_line, at.original_line)).collect()
}

fn commented(body: &str) -> Vec<Candidate> {
    triage(&Pull { comments: vec![comment("reviewer", body)], ..pull(Vec::new()) })
}

#[test]
fn each_item_that_coderabbit_folds_is_a_candidate() {
    let found = triage(&reviewed("coderabbitai", CODERABBIT));
    assert_eq!(
        places(&found),
        [
            ("src/parser.rs", Some(38), Some(41)),
            ("src/lexer.rs", None, Some(5)),
            ("src/lexer.rs", Some(70), Some(72))
        ]
    );
    assert_eq!(found[0].origin.spot, Spot::Review { index: 0, id: Some(1), line: 10 });
    assert_eq!(found[0].concern, "**Reject an empty header.**\n\n```diff\n+ check(header)?;\n```");
    assert_eq!(found[1].concern, "**Drop the unused import.**");
    assert!(found.iter().all(|item| item.signal == Signal::NeedsHuman));
    let ratings: Vec<_> = found.iter().map(|item| (item.severity.value, item.confidence)).collect();
    assert_eq!(
        ratings[..2],
        [(Severity::Critical, Confidence::Medium), (Severity::Info, Confidence::Low)]
    );
}

#[test]
fn copilots_suppressed_comments_are_candidates() {
    let body = "## Overview\n\nAdds a parser; tests come in a follow-up PR.\n\n<details>\n\
                <summary>Comments suppressed due to low confidence (2)</summary>\n\n\
                **src/a.rs:12**\n* The index can overflow.\n```\ni + 1\n```\n\
                **src/b.rs:3**\n* [nitpick] Rename `x`.\n</details>";
    let found = triage(&reviewed("Copilot", body));
    assert_eq!(places(&found), [("src/a.rs", None, Some(12)), ("src/b.rs", None, Some(3))]);
    assert_eq!(found[0].title, "The index can overflow (a.rs)");
}

#[test]
fn autoskillits_items_carry_their_rating() {
    let body = "### ⚠️ Outside Diff Range\n\nThese could not be posted inline:\n\n**src/a.py**\n\
                - **L42** [warning/arch]: The view imports the store.\n\
                - **L50** [info/slop]: Stale comment.\n\nVerdict: changes requested.\n\n### Summary\n\nTwo findings.";
    let found = triage(&reviewed("author", body));
    assert_eq!(places(&found), [("src/a.py", None, Some(42)), ("src/a.py", None, Some(50))]);
    assert_eq!(
        (found[0].severity.value, found[0].dimension.value),
        (Severity::Warning, Dimension::Arch)
    );
    assert_eq!(found[0].title, "The view imports the store (a.py)");
    assert_eq!(found[1].concern, "Stale comment.");
}

#[test]
fn an_item_that_has_a_thread_is_left_to_it() {
    let with_thread = |reply| {
        let threads =
            vec![thread(5, &[("reviewer", "Reject an empty header."), ("author", reply)])];
        triage(&Pull { threads, ..reviewed("coderabbitai", CODERABBIT) })
    };
    assert_eq!(with_thread("Done.").len(), 2);
    let found = with_thread("Next PR.");
    assert_eq!((found.len(), found[0].duplicates.len()), (3, 1));
}

#[test]
fn a_deferral_in_a_body_is_its_passage() {
    let passage = "We should add a timeout to the upload in a follow-up. Tracked in #31.";
    let [found] = &commented(&format!("Nice work.\n\n{passage}\n\nMerging."))[..] else { panic!() };
    assert_eq!(found.origin.spot, Spot::Comment { index: 0, id: Some(1), line: 3 });
    assert_eq!((found.signal, &*found.concern), (Signal::NeedsHuman, passage));
    assert_eq!(found.title, "Add a timeout to the upload");
    assert_eq!(found.ticket, Some(Ticket::Number(31)));
}

#[test]
fn a_deferral_in_a_body_is_sure_only_if_it_names_a_change() {
    let concrete = [
        "LGTM. Please add retries to the uploader in a follow-up.",
        "The retry loop has no backoff. Fine as a follow-up.",
        "Not for this PR, but `load` should be cached.",
        "For a follow-up:\n- cache the index\n- drop the flag",
    ];
    assert_all(&concrete, |body| is_sure(&commented(body).pop()));
    let vague = [
        "The rest can go in a follow-up.",
        "This comment can be addressed in a follow-up PR.",
        "I'll address the other comments in another PR.",
    ];
    assert_all(&vague, |body| commented(body)[0].confidence == Confidence::Low);
}

#[test]
fn summaries_and_small_talk_yield_nothing() {
    let bodies = ["", "LGTM, thanks!", "Reviewed 4 files. No issues found.", "I'll look later."];
    assert_all(&bodies, |body| triage(&reviewed("reviewer", body)).is_empty());
}

#[test]
fn a_deferral_in_a_body_is_at_most_medium() {
    let bodies = [
        "Please add a test for the retry path in a follow-up PR.",
        "I'll document the wire format in a follow-up PR.",
        "Cache the parsed index. <!-- REVIEW-FLAG: severity=warning dimension=tests -->",
    ];
    assert_all(&bodies, |body| {
        let found = [commented(body), triage(&reviewed("reviewer", body))];
        found.iter().all(|found| found[0].confidence == Confidence::Medium)
    });
}

#[test]
fn how_to_split_or_order_pull_requests_is_no_debt() {
    let bodies = [
        "Could you split this PR, and send the lexer changes in a separate PR?",
        "We should move the nightly job to the new runner in a separate PR first.",
        "Please move the last two commits to another PR.",
        "I can create a PR if you agree.",
    ];
    assert_all(&bodies, |body| commented(body).is_empty());
}

#[test]
fn agreeing_to_a_quoted_deferral_does_not_make_a_second() {
    let wish = "For a follow-up PR: move the lookup tables to a generated file.";
    let answer = format!(
        "> {wish}\n\nYes, nicer for packagers and linkers alike. That should go to a follow-up PR."
    );
    let comments = vec![comment("reviewer", wish), comment("author", &answer)];
    let found = triage(&Pull { comments, ..pull(Vec::new()) });
    assert_eq!((found.len(), found[0].duplicates.len()), (1, 1));
}

//! Words and marks that look like an end to a point, and are none.

use jiff::Timestamp;

use super::*;
use crate::candidate::ClaimKind;

const REVIEW: &str = "### Code review\n\n\
    1. 🔴 **Close the file** (`export.go:4`). Each run leaks a descriptor.\n\
    2. 🔴 **Give the upload a timeout** (`export.go:12`). A stalled server blocks the worker.";
const GRAVE: &str = "🔴 **Critical: the upload timeout is never applied**\n\nIt blocks for ever.";

fn discussed(turns: &[(&str, &str)]) -> Pull {
    let said = |((login, body), second): (&(&str, &str), i64)| Comment {
        id: Some(second as u64),
        created_at: Timestamp::from_second(second).unwrap(),
        association: Some(if *login == "stranger" { "NONE" } else { "MEMBER" }.into()),
        ..comment(login, body)
    };
    Pull { comments: turns.iter().zip(1..).map(said).collect(), ..pull(Vec::new()) }
}

/// The titles of the sure findings that nothing has closed.
fn owed(pull: &Pull) -> Vec<String> {
    let is_closed = |it: &Candidate| {
        it.claims.iter().any(|it| matches!(it.kind, ClaimKind::Settled | ClaimKind::Declined))
    };
    let open =
        triage(pull).into_iter().filter(|it| it.confidence != Confidence::Low && !is_closed(it));
    open.map(|it| it.title).collect()
}

fn owes_the_timeout(pull: &Pull) -> bool {
    owed(pull).iter().any(|title| title.contains("timeout"))
}

fn unanswered(body: &str) -> Pull {
    pull(vec![Thread { is_resolved: Some(false), ..thread(1_000_001, &[("claude[bot]", body)]) }])
}

#[test]
fn an_answer_closes_an_item_only_in_plain_words() {
    let after = |login, reply: &str| discussed(&[("claude[bot]", REVIEW), (login, reply)]);
    let replies = [
        "Item 2 still needs to be fixed.",
        "Fixed everything except item 2.",
        "Fixed 1, not 2.",
        "I don't think item 2 is a false positive.",
        "Was item 2 ever fixed?",
        "1. Rebased\n2. Fixed the typo",
    ];
    assert_all(&replies, |reply| owes_the_timeout(&after("author", reply)));
    assert!(owes_the_timeout(&after("stranger", "Item 2 is fixed.")));
    assert!(!owes_the_timeout(&after("author", "Item 2 is fixed.")));
}

#[test]
fn a_word_of_fate_in_an_items_text_is_no_fate() {
    let texts = [
        "It can be slow, rejected, or lost.",
        "It is nil, invalid, or empty.",
        "✅ Good: `client.Post(url)`",
    ];
    assert_all(&texts, |text| {
        owes_the_timeout(&discussed(&[("claude[bot]", &format!("{REVIEW}\n   {text}"))]))
    });
    let listed = "## Deferred\n\n- Give the upload a timeout (fixed, 30 seconds)";
    assert!(owes_the_timeout(&discussed(&[("author", listed)])));
}

#[test]
fn a_deferral_counts_beside_a_label_that_is_about_something_else() {
    let bodies = [
        "✅ LGTM. We should give the upload a timeout in a follow-up PR.",
        "Done. I'll give the upload a timeout in a follow-up PR.",
        "- [ ] Give the upload a timeout in a follow-up PR",
        "## Summary\n\n- We should give the upload a timeout in a follow-up PR.",
        "We should give the upload a timeout in a follow-up PR.\n\n**Minor comments**\n\n- `a.go:4`: rename `f`",
        "## Deferred\n\n<details><summary>Note the upload timeout in the changelog</summary>\n\nIt is new.\n</details>",
    ];
    assert_all(&bodies, |body| owes_the_timeout(&discussed(&[("reviewer", body)])));
    let left = REVIEW.replace("Code review", "Remaining issues");
    assert!(owes_the_timeout(&discussed(&[("claude[bot]", &left)])));
}

#[test]
fn a_grave_thread_outlasts_what_only_resembles_an_answer() {
    let descriptions = [
        "Added a timeout to the upload.",
        "Added the export. Still open: https://github.com/acme/widgets/pull/7#discussion_r1000001",
        "## Fixes\n\n- `src/parser.rs:40`: send the right content type",
    ];
    assert_all(&descriptions, |body| {
        owes_the_timeout(&Pull { body: body.into(), ..unanswered(GRAVE) })
    });
    assert!(owes_the_timeout(&unanswered(&format!(
        "{GRAVE}\n\n```go\n// ✅ Good\nclient.Post(url)\n```"
    ))));
    assert!(!owes_the_timeout(&unanswered(&format!("{GRAVE}\n\n✅ Addressed in commit 1a2b3c4"))));
}

#[test]
fn a_ping_or_a_bot_does_not_answer_a_report_after_the_merge() {
    for (reply, count) in [
        (("reviewer", "Ping @author"), 1),
        (("codecov", "Coverage is 80%."), 1),
        (("author", "It cannot."), 0),
    ] {
        let pull =
            discussed(&[("reviewer", "This crashes on an empty list in `export.go:9`."), reply]);
        assert_eq!(
            owed(&Pull { merged_at: Some(Timestamp::UNIX_EPOCH), ..pull }).len(),
            count,
            "{reply:?}"
        );
    }
}

#[test]
fn a_paragraph_is_one_finding_that_answers_to_its_first_line() {
    let bodies = [
        "**Follow-ups**\nWe should give the upload a timeout in a follow-up PR.",
        "The upload has no timeout.\nFollow-up: give `http.Post` a timeout in a separate PR.",
    ];
    assert_all(&bodies, |body| {
        let found = triage(&discussed(&[("reviewer", body)]));
        matches!(&found[..], [only] if only.origin.opens_at.or(only.origin.spot.line()) == Some(1))
    });
}

#[test]
fn a_short_answer_may_put_off_a_long_item() {
    let item = "## Follow-ups\n\n- Give the upload a timeout. It blocks. That can wait for a follow-up PR.";
    let pull =
        discussed(&[("reviewer", item), ("author", "## Deferred\n\n- Give the upload a timeout")]);
    assert_eq!(owed(&pull).len(), 1);
}

#[test]
fn what_a_description_leaves_for_a_follow_up_is_owed() {
    let is_owed = |body: &str| {
        let found = triage(&Pull { body: body.into(), ..pull(Vec::new()) });
        is_sure(&found.into_iter().next())
    };
    let promises = [
        "Adds the message. Retry handling is left for a follow-up.",
        "Fixes #12. The same for CHECK_ERROR is left for a follow-up.",
        "Adds the message.\n\nTests for the error path will come in a follow-up PR.",
    ];
    assert_all(&promises, is_owed);
    let others = ["This is a follow-up to #12.", "The retry was added in a follow-up."];
    assert_all(&others, |body| !is_owed(body));
}

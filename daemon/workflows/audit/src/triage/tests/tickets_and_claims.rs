//! Tickets, and claims that deferred work was done.

use super::*;
use crate::candidate::{ClaimKind, Ticket};

fn after_promise(promise: &str, last: (&str, &str)) -> Candidate {
    judged(&[("reviewer", CONCERN), ("author", promise), last]).unwrap()
}

fn claims(last: (&str, &str)) -> Vec<ClaimKind> {
    let candidate = after_promise("I'll cache it in a follow-up.", last);
    candidate.claims.into_iter().map(|claim| claim.kind).collect()
}

#[test]
fn tracked_work_has_its_ticket() {
    let elsewhere = |name: &str| Ticket::Elsewhere(name.into());
    let other_repository = "https://github.com/acme/gears/issues/5";
    for (reply, ticket) in [
        ("Tracked in #812.", Ticket::Number(812)),
        ("Filed #812.", Ticket::Number(812)),
        ("As in #3, it is slow; I opened #812 to track it.", Ticket::Number(812)),
        ("Opened ABC-31.", elsewhere("ABC-31")),
        ("Tracked in acme/gears#5", elsewhere("acme/gears#5")),
        ("https://github.com/acme/widgets/issues/812", Ticket::Number(812)),
        ("I'll do it in a follow-up (#812).", Ticket::Number(812)),
        (&format!("Created an issue: {other_repository}."), elsewhere(other_repository)),
    ] {
        let candidate = answered(reply);
        assert!(is_sure(&candidate), "{reply}");
        assert_eq!(candidate.unwrap().ticket, Some(ticket), "{reply}");
    }
}

#[test]
fn a_number_is_the_ticket_once_one_was_promised() {
    let filed = after_promise("I'll file a ticket.", ("author", "Done: #812"));
    assert_eq!((filed.ticket, filed.claims), (Some(Ticket::Number(812)), vec![]));
    assert_eq!(after_promise("Next PR.", ("author", "see #812")).ticket, None);
}

#[test]
fn a_bot_that_files_the_issue_gives_the_ticket() {
    let reply =
        "@author I've created an issue to track this: https://github.com/acme/widgets/issues/9";
    let candidate = after_promise("@coderabbitai open an issue", ("coderabbitai[bot]", reply));
    assert_eq!(candidate.ticket, Some(Ticket::Number(9)));
}

#[test]
fn later_word_on_the_work_is_a_claim() {
    let in_commit = [ClaimKind::DoneInCommit("3f2a9c1".into())];
    assert_eq!(claims(("author", "Done in #90.")), [ClaimKind::DoneInPull(90)]);
    assert_eq!(claims(("author", "#90 fixes this.")), [ClaimKind::DoneInPull(90)]);
    assert_eq!(
        claims(("author", "https://github.com/acme/widgets/pull/90")),
        [ClaimKind::DoneInPull(90)]
    );
    assert_eq!(claims(("author", "Fixed in `3f2a9c1`.")), in_commit);
    assert_eq!(claims(("author", "✅ Addressed in commits 0aa11bb to 3f2a9c1")), in_commit);
    assert_eq!(claims(("author", "Done.")), [ClaimKind::Settled]);
    assert_eq!(claims(("reviewer", "Never mind, I misread.")), [ClaimKind::Withdrawn]);
}

#[test]
fn a_hash_of_digits_is_a_commit_where_one_is_expected() {
    let in_commit = [ClaimKind::DoneInCommit("16123052".into())];
    for said in [
        "Fixed in 16123052.",
        "Fixed it in `16123052`",
        "Done, see commit 16123052",
        "✅ Addressed in commits 0aa11bb to 16123052",
    ] {
        assert_eq!(claims(("author", said)), in_commit, "{said}");
    }
    for said in ["Changed to 16123052.", "Done in 1612305.2 ms", "Fixed in 2024."] {
        assert_eq!(claims(("author", said)), [ClaimKind::Settled], "{said}");
    }
}

#[test]
fn a_claim_that_can_be_checked_leaves_the_deferral_standing() {
    for last in ["Done in #90.", "Fixed in 3f2a9c1."] {
        assert!(is_sure(&Some(after_promise("I'll cache it in a follow-up.", ("author", last)))));
    }
}

#[test]
fn other_talk_is_no_claim() {
    for last in [
        ("reviewer", "Was this fixed in #90?"),
        ("author", "Not done yet."),
        ("author", "It will be fixed in 3f2a9c1's successor."),
        ("author", "Added a TODO."),
        ("author", "My bad, never mind the noise."),
        ("reviewer", "Related to #90, I think."),
        ("author", "Renamed it; the cache comes in another PR."),
    ] {
        assert_eq!(claims(last), [], "{last:?}");
    }
}

#[test]
fn what_was_done_before_the_deferral_is_no_claim() {
    let turns = [
        ("reviewer", CONCERN),
        ("author", "Fixed in 3f2a9c1."),
        ("reviewer", "Only for small files. The rest is fine as a follow-up."),
    ];
    assert_eq!(judged(&turns).unwrap().claims, []);
}

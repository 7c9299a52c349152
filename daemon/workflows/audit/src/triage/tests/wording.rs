//! Each kind of wording, and each kind of look-alike.

use super::*;
use crate::triage::wording::STOCK_PHRASES;

fn is_low(candidate: Option<Candidate>) -> bool {
    candidate.is_some_and(|candidate| candidate.confidence == Confidence::Low)
}

#[test]
fn a_promise_is_a_deferral() {
    let replies = [
        "Agreed, I'll split this in a follow-up.",
        "Agreed, I'll cap it in a follow-up.",
        "Next PR.",
        "After the release.",
        "Will do in a separate pull request",
        "Good point, let me handle that separately.",
        "I'd rather tackle that in its own PR.",
        "Yes, that needs a bigger rework. Leaving it for a fast-follow.",
        "Makes sense. I'll clean this up once this is merged.",
        "Let's leave that for the next release.",
        "That will be addressed in an upcoming patch.",
        "Deferring to a follow-up.",
        "I'm going to remove it in the PR that adds the new backend.",
        "Once this is in I'll go through the other handlers.",
        "Tracking separately.",
        "Good catch, I'll fix it later in another PR.",
        "Agreed, but I don't want to do that in this PR.",
        "No problem, I'll do it in a follow-up.",
        "I won't change it here; will do in a follow-up.",
    ];
    assert_all(&replies, |reply| is_sure(&answered(reply)));
}

#[test]
fn a_reviewers_leave_needs_no_reply() {
    let remarks = [
        "Fine as a followup.",
        "Needn't block this one.",
        "Not for this PR, but it should be cached.",
        "The reader could be buffered. That can be a separate PR.",
        "The reader could be buffered. Needn't block this one.",
        "For a future PR: buffer the reader.",
        "We should buffer the reader, though it doesn't have to happen in this PR.",
    ];
    assert_all(&remarks, |remark| is_sure(&judged(&[("reviewer", remark)])));
}

#[test]
fn scope_defers_only_a_point_that_is_granted() {
    let granted = [
        "True, but it predates this change.",
        "Real, but out of scope here.",
        "You're right, though that's outside the scope of this PR.",
    ];
    assert_all(&granted, |reply| is_sure(&answered(reply)));
    let refused =
        ["That's out of scope, and I don't think we need it.", "Out of scope. Won't fix."];
    assert_all(&refused, |reply| !is_sure(&answered(reply)));
}

#[test]
fn vague_or_conditional_words_are_only_possible_deferrals() {
    let replies = [
        "OK for now, we can revisit.",
        "If it gets slow we'll index it.",
        "Mind if I do it separately?",
    ];
    assert_all(&replies, |reply| is_low(answered(reply)));
}

#[test]
fn parked_work_is_deferred_and_untracked() {
    let replies = ["Left a TODO.", "I'll file a ticket.", "@coderabbitai open an issue for this"];
    assert_all(&replies, |reply| {
        let candidate = answered(reply);
        is_sure(&candidate) && candidate.unwrap().ticket.is_none()
    });
}

#[test]
fn a_part_that_remains_is_a_deferral() {
    let candidate = answered("Renamed it; the test comes in another PR.");
    assert!(is_sure(&candidate));
    assert_eq!(candidate.unwrap().claims, []);
}

#[test]
fn acknowledging_doing_and_refusing_defer_nothing() {
    let replies = [
        "Good catch.",
        "Makes sense.",
        "Fair.",
        "Will do.",
        "Noted.",
        "Done.",
        "Updated.",
        "Fixed in 3f2a9c1.",
        "✅ Addressed in commit 3f2a9c1",
        "Done, in a separate commit.",
        "That's deliberate.",
        "Won't fix.",
        "I'd rather keep it.",
        "Never mind, I misread.",
        "see #812",
    ];
    assert_all(&replies, |reply| answered(reply).is_none());
}

#[test]
fn look_alikes_defer_nothing() {
    let replies = [
        "It's freed later in this function.",
        "We can free it later in this function.",
        "3.10 or later.",
        "You need to use 3.10 or later.",
        "The guard goes out of scope.",
        "The event is deferred.",
        "I defer to the maintainers.",
        "Thanks for following up.",
        "Thanks for the follow-up!",
        "Follow upper case.",
        "It belongs in another property.",
        "Pushed a follow-up commit.",
        "Fixed in a follow-up commit.",
        "This is the follow-up to #700.",
        "I'll push it later today.",
        "I'll fix it later today.",
        "No follow-up needed.",
        "No need for a follow-up.",
        "Do it here, not in a separate PR.",
        "I'll do it now rather than in a follow-up.",
        "I don't think this needs a separate PR.",
        "> maybe in a follow-up\nDid it now.",
        "The message says `fix in a follow-up`.",
        "```\n// TODO: fix in a follow-up PR\n```",
        "See https://example.test/in-a-follow-up <!-- in a follow-up -->",
        "<details><summary>Log</summary>\n\nI'll do it in a follow-up.\n</details>",
        "It uses non-blocking IO.",
        "I will make a separate function.",
        "I'll close this and open a new PR.",
        "As discussed in another PR, the order stays.",
        "I'll remember that for future PRs.",
        "This is preparation for a follow-up PR.",
        "Will fix in the next commit.",
        "That could raise an issue for Windows users.",
        "It's outside the scope of the lock.",
        "It conflicts with another PR.",
        "After the release of the lock, anyone can enter.",
        "In the next iteration of the loop it is reset.",
        "Users can add more keys later.",
    ];
    assert_all(&replies, |reply| answered(reply).is_none());
}

#[test]
fn telling_what_was_or_is_done_is_never_sure() {
    let replies = [
        "This was added in another PR, I only moved it.",
        "It runs in a separate task.",
        "Not related to this PR, reverted.",
        "I could do it in a follow-up, but it is easy, so I did it here.",
        "Should I do it here or in a follow-up?",
    ];
    assert_all(&replies, |reply| !is_sure(&answered(reply)));
}

#[test]
fn a_later_reply_overrides_an_earlier_one() {
    let last_words =
        ["Did it now.", "On reflection, won't fix.", "Actually, I'll do it in this PR."];
    assert_all(&last_words, |last| {
        let promise = ("author", "I'll cache it in a follow-up.");
        !is_sure(&judged(&[("reviewer", CONCERN), promise, ("author", last)]))
    });
    let refusal = ("author", "That's deliberate.");
    let insisting = ("reviewer", "It does hurt on large files.");
    let promise = ("author", "OK, I'll cache it in a follow-up.");
    assert!(is_sure(&judged(&[("reviewer", CONCERN), refusal, insisting, promise])));
}

#[test]
fn stock_phrases_count_in_any_style() {
    for phrase in STOCK_PHRASES {
        let restyled = phrase.to_uppercase().replace('—', "--").replace('\'', "’");
        let candidate = answered(&format!("Hm. {restyled}.")).unwrap();
        assert_eq!(candidate.confidence, Confidence::High);
        assert_eq!(candidate.phrase.as_deref(), Some(phrase));
    }
}

#[test]
fn a_stock_phrase_may_be_plural() {
    let phrase = answered("One of several future improvements.").unwrap().phrase;
    assert_eq!(phrase.as_deref(), Some("future improvement"));
}

#[test]
fn a_phrase_has_one_spelling() {
    let replies = ["In a followup.", "In a follow up PR.", "As a Follow-Up."];
    assert_all(&replies, |reply| answered(reply).unwrap().phrase.unwrap() == "follow-up");
}

#[test]
fn a_teams_phrases_are_literal_text() {
    let phrases = ["icebox it", "p.*d", "🧊", " "].map(String::from).to_vec();
    let triage = Triage::new(&Settings { phrases, ..Settings::default() });
    let phrase = |reply| {
        let pull = pull(vec![thread(1, &[("reviewer", CONCERN), ("author", reply)])]);
        triage.read(&pull, &[]).candidates.pop().and_then(|candidate| candidate.phrase)
    };
    assert_eq!(phrase("Let's Icebox it.").as_deref(), Some("icebox it"));
    assert_eq!(phrase("One for the 🧊").as_deref(), Some("🧊"));
    assert_eq!(phrase("The icebox items are parked."), None);
}

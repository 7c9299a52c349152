//! The many ways in which people say the same thing, and say other things in the same words.

use super::*;

#[test]
fn work_is_put_off_in_many_idioms() {
    let replies = [
        "I'd like to land this as it is and come back for the caching.",
        "Raising a tech-debt ticket for this.",
        "Spun this off into #412.",
        "I've drafted a PR with the buffering: https://github.com/a/b/pull/99",
        "Agreed. I'd rather not mix that into this change.",
        "This will be cleaned up as part of the v2 migration.",
        "I'll pick it up next sprint.",
        "TODO added.",
        "I've written this up in #55.",
        "Let's ticket it.",
        "Let's punt on this.",
        "Let's put a pin in this.",
        "I'll stack a PR on top.",
        "Docs to follow.",
        "Sounds like a good follow-up.",
        "Merging now, will fix on main.",
        "Going to merge to unblock the release and fix forward.",
        "Let's wait for v3 to change that, since it's breaking.",
        "Better done as an independent change.",
        "Agreed. Keeping this PR to the bug fix only.",
        "Deferred to #90.",
        "I think it's worth doing, just not as part of this fix.",
        "Caching is coming in #231.",
        "Discussed offline, we'll do this as a second phase.",
        "Could be a nice little PR on its own.",
        "Let's move that to a new issue.",
        "That's phase 2.",
        "gonna do this in a sep PR",
        "I will be creating one more PR for this.",
        "This will be taken care in coming PRs.",
        "Added in backlog.",
        "It's a lot of churn, so I was thinking it could be a separate PR.",
        "I've put in a backlog item for the retries.",
        "Let's split that out to another issue.",
        "The other two cases would need separate, smaller PRs.",
        "Yes, this is a wider problem that has to be fixed separately.",
        "We can tighten it right after the RC.",
        "I tried the rename, but it touched too much, so we agreed to land it in a follow-up.",
        "Not sure if it fits here, but I've logged #31 for the caching.",
    ];
    assert_all(&replies, |reply| is_sure(&answered(reply)));
}

#[test]
fn a_vague_plan_is_at_least_listed() {
    let replies = [
        "I'd happily take a PR that adds it.",
        "We can tighten this up in the future.",
        "I intend to profile it sometime.",
        "That's next on my list.",
        "Not yet, but it's planned.",
        "Short term this is fine, long term we should cache it.",
        "We have a separate workstream for performance, I'll fold this in there.",
        "Right now we only need one, but I'll generalize it when the second caller arrives.",
        "We will enhance it going forward.",
        "Will look into it after my vacation.",
        "Once #40 is in I can simplify it.",
        "True. I'll swing back to it.",
        "We can fix the older callers at another time.",
    ];
    assert_all(&replies, |reply| answered(reply).is_some());
}

#[test]
fn chores_reasons_and_what_programs_do_are_never_sure() {
    let replies = [
        "That reads well with your new PR.",
        "Will fix soon.",
        "I'll update it once we agree on a name.",
        "Will fix when I get home.",
        "I'll test it later and report back.",
        "Please open an issue with a reproduction.",
        "That makes future improvements easier.",
        "This leaves room for future work.",
        "We need to store it so we can use it later.",
        "Each item runs in its own task.",
        "This file shouldn't be in this PR.",
        "Sorry, that belongs to another PR. Removed.",
        "The state is tracked separately from the view.",
        "We create a task for each connection.",
        "I'll keep that in mind for next time.",
        "The workflow opens a PR for each release.",
        "I'll clean up the commits later.",
        "There's another PR that does the same.",
        "I've seen this pattern in other PRs too.",
        "This PR is a follow-up, so the context is there.",
        "I'll follow up with the security team.",
        "This helps with a future refactor.",
        "The user can create a ticket from this page.",
        "That name is not in scope here.",
        "We can wait for the promise here.",
        "It should be added to the board state.",
        "This is needed by the next PR.",
        "We could store it for later use.",
        "We'll retry on the next iteration.",
        "Good to know, I'll remember that in the future.",
        "I forgot to go back and tidy this, will update.",
        "OK, I'll take a look later.",
        "That could come back to bite us later.",
        "Let's keep it in this module for now.",
        "I don't plan to support it for now.",
        "I'll add the cases tomorrow after the release.",
        "It adds the name to the list.",
        "We could cache it, which leads to another issue.",
        "I'll make sure to do that in future.",
        "The library rejects empty keys on purpose. https://github.com/acme/gears/issues/5",
    ];
    assert_all(&replies, |reply| !is_sure(&answered(reply)));
}

#[test]
fn an_offer_that_is_waved_away_is_not_sure() {
    let answers = ["No need, it's fine as it is.", "Nah, don't bother."];
    assert_all(&answers, |answer| {
        let offer = ("author", "I can do it in a follow-up.");
        !is_sure(&judged(&[("reviewer", CONCERN), offer, ("reviewer", answer)]))
    });
}

#[test]
fn agreeing_and_doing_it_leaves_nothing() {
    let offer = ("reviewer", "Cache the index. I can open a separate PR for that if you prefer.");
    assert!(!is_sure(&judged(&[offer, ("author", "Good catch, done.")])));
}

#[test]
fn doing_the_chore_leaves_the_work() {
    let request = ("reviewer", "The limit should be a setting. Please add a TODO for that.");
    assert!(is_sure(&judged(&[request, ("author", "Done.")])));
}

#[test]
fn a_question_about_the_change_may_still_put_it_off() {
    let remark = ("reviewer", "Out of scope for this PR, but maybe we should cache the index?");
    assert!(is_sure(&judged(&[remark])));
}

#[test]
fn a_bots_standing_offer_defers_nothing() {
    let offer = "Understood. If you ever want to revisit it, I can open a follow-up issue.";
    let bot = "coderabbitai[bot]";
    assert!(judged(&[(bot, CONCERN), ("author", "It has to."), (bot, offer)]).is_none());
}

#[test]
fn a_thread_in_another_language_is_counted_and_not_guessed_at() {
    let replies = [
        "Tienes razón, lo haré en otro PR.",
        "Tu as raison, je le ferai dans une autre PR.",
        "Das mache ich in einem separaten PR.",
        "Сделаю в отдельном PR.",
        "別PRで対応します",
        "다음 PR에서 수정하겠습니다",
    ];
    assert_all(&replies, |reply| {
        let pull = pull(vec![thread(1, &[("reviewer", CONCERN), ("author", reply)])]);
        let reading = Triage::new(&Settings::default()).read(&pull, &[]);
        reading.candidates.is_empty() && reading.unread.threads == [1]
    });
}

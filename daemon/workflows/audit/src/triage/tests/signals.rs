//! The four signals, their order, repeats and silence.

use docket_proto::{Dimension, Severity, Signal};

use super::*;
use crate::candidate::Spot;

const FLAG: &str = "<!-- REVIEW-FLAG: severity=critical dimension=security -->";

fn open(turns: &[(&str, &str)]) -> Thread {
    Thread { is_resolved: Some(false), ..thread(1, turns) }
}

fn outcome(pull: &Pull) -> Option<(Signal, Confidence)> {
    triage(pull).pop().map(|candidate| (candidate.signal, candidate.confidence))
}

#[test]
fn a_flag_comes_first_and_gives_the_rating() {
    let reply = format!("Valid observation — flagged for design decision.\n{FLAG}");
    let candidate = answered(&reply).unwrap();
    assert_eq!((candidate.signal, candidate.confidence), (Signal::ReviewFlag, Confidence::High));
    assert_eq!(
        (candidate.severity.value, candidate.severity.inferred),
        (Severity::Critical, false)
    );
    assert_eq!(candidate.dimension.value, Dimension::Bugs);
    assert_eq!((&*candidate.quote, &*candidate.concern), (&*reply, CONCERN));
}

#[test]
fn a_flag_that_does_not_parse_signals_with_unknown_values() {
    for tag in ["<!-- REVIEW-FLAG: soon -->", "<!-- REVIEW-FLAG: severity="] {
        let candidate = answered(tag).unwrap();
        assert_eq!(candidate.signal, Signal::ReviewFlag);
        assert_eq!(candidate.severity.value, Severity::Unknown);
        assert_eq!(candidate.dimension.value, Dimension::Unknown);
    }
}

#[test]
fn a_flag_that_is_only_shown_is_no_flag() {
    let shown =
        [format!("Write `{FLAG}`."), format!("```\n{FLAG}\n```"), format!("> {FLAG}\n\nOh?")];
    assert_all(&shown.each_ref().map(String::as_str), |reply| answered(reply).is_none());
}

#[test]
fn autoskillits_verdict_outweighs_the_words() {
    let tagged = |words: &str, verdict: &str| {
        let reply =
            format!("{words}\n<!-- autoskillit:resolved comment_id=1 verdict={verdict} -->");
        outcome(&pull(vec![open(&[("reviewer", CONCERN), ("author", &reply)])]))
    };
    assert_eq!(tagged("Agreed — fixed in 3f2a9c1.", "ACCEPT"), None);
    assert_eq!(
        tagged("Investigated — this is intentional. A follow-up PR would not help.", "REJECT"),
        None
    );
    assert_eq!(tagged("Out of scope for this fix cycle.", "REJECT"), None);
    let deferral = Some((Signal::Keyword, Confidence::High));
    assert_eq!(tagged("Acknowledged — minor suggestion noted.", "INFO"), deferral);
}

#[test]
fn an_accepted_point_counts_while_its_thread_is_open() {
    let replies = ["Good catch.", "Makes sense.", "Fair.", "Will do.", "Noted."];
    assert_all(&replies, |reply| {
        let pull = pull(vec![open(&[("reviewer", CONCERN), ("author", reply)])]);
        outcome(&pull) == Some((Signal::Unresolved, Confidence::Medium))
    });
}

#[test]
fn acceptance_is_the_authors_and_can_be_overtaken() {
    let accepting = ("author", "Good catch.");
    for turns in [
        &[("reviewer", CONCERN), ("bystander", "Good catch.")][..],
        &[("reviewer", CONCERN), ("author", "I don't agree.")],
        &[("reviewer", CONCERN), ("author", "Good catch, fixed.")],
        &[("reviewer", CONCERN), accepting, ("reviewer", "Never mind, I misread.")],
    ] {
        assert_eq!(outcome(&pull(vec![open(turns)])), None, "{turns:?}");
    }
}

#[test]
fn missing_data_or_changed_lines_lower_the_confidence_of_an_acceptance() {
    let thread = open(&[("reviewer", CONCERN), ("author", "Good catch.")]);
    for pull in [
        Pull { author: None, ..pull(vec![thread.clone()]) },
        pull(vec![Thread { is_resolved: None, ..thread.clone() }]),
        pull(vec![Thread { is_outdated: Some(true), ..thread }]),
    ] {
        assert_eq!(outcome(&pull), Some((Signal::Unresolved, Confidence::Low)));
    }
}

#[test]
fn words_come_before_an_open_thread() {
    let pull = pull(vec![open(&[("reviewer", CONCERN), ("author", "Good catch. Next PR.")])]);
    assert_eq!(outcome(&pull).unwrap().0, Signal::Keyword);
}

#[test]
fn one_concern_raised_twice_is_one_candidate() {
    let promise = ("author", "Will do in a follow-up.");
    let again =
        thread(2, &[("colleague", "The parser re-reads the whole file on each call."), promise]);
    let other = thread(3, &[("reviewer", "`Parser` deserves a doc comment."), promise]);
    let mut elsewhere = thread(4, &[("reviewer", CONCERN), promise]);
    elsewhere.anchor.path = "src/lexer.rs".into();

    let first = thread(1, &[("reviewer", CONCERN), promise]);
    let candidates = triage(&pull(vec![first, again, other, elsewhere]));
    let ids: Vec<_> = candidates.iter().map(|c| c.origin.spot.thread_id().unwrap()).collect();
    assert_eq!(ids, [1, 3, 4]);
    assert_eq!(candidates[0].duplicates[0].spot, Spot::Thread { index: 1, id: 2 });
}

#[test]
fn unanswered_threads_are_listed_apart() {
    let pull = pull(vec![
        open(&[("reviewer", CONCERN), ("reviewer", "Also the lexer.")]),
        open(&[("reviewer", CONCERN), ("author", "It is small.")]),
        open(&[("reviewer", "Fine as a followup.")]),
        open(&[("author", "Moved from the lexer.")]),
        thread(5, &[("reviewer", CONCERN)]),
    ]);
    let [only] = &Triage::new(&Settings::default()).unanswered(&pull)[..] else { panic!() };
    assert_eq!(only.origin.spot, Spot::Thread { index: 0, id: 1 });
    assert_eq!((only.signal, only.confidence), (Signal::Unanswered, Confidence::Low));
    assert_eq!(triage(&pull).len(), 1);
}

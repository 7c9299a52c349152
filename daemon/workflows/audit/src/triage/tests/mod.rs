//! Triage as its callers see it: conversations in, candidates out.

mod bodies;
mod bots;
mod descriptions;
mod kept;
mod robustness;
mod signals;
mod tickets_and_claims;
mod variety;
mod wording;

use docket_proto::Confidence;
use docket_reviews::pull::{Anchor, Comment, Pull, Review, Thread};

use super::{Settings, Triage};
use crate::candidate::Candidate;

const CONCERN: &str = "This parser re-reads the whole file on every call.";

fn comment(login: &str, body: &str) -> Comment {
    Comment { id: Some(1), author: Some(login.into()), body: body.into(), ..Comment::default() }
}

/// A resolved thread, so that only its words can give a signal.
fn thread(id: u64, turns: &[(&str, &str)]) -> Thread {
    let mut comments: Vec<_> = turns.iter().map(|(login, body)| comment(login, body)).collect();
    comments[0].id = Some(id);
    let anchor =
        Anchor { path: "src/parser.rs".into(), original_line: Some(40), ..Anchor::default() };
    Thread { is_resolved: Some(true), anchor, comments, ..Thread::default() }
}

fn pull(threads: Vec<Thread>) -> Pull {
    Pull {
        number: 7,
        url: Some("https://github.com/acme/widgets/pull/7".into()),
        author: Some("author".into()),
        threads,
        ..Pull::default()
    }
}

fn reviewed(login: &str, body: &str) -> Pull {
    let review = Review { state: "COMMENTED".into(), comment: comment(login, body) };
    Pull { reviews: vec![review], ..pull(Vec::new()) }
}

fn triage(pull: &Pull) -> Vec<Candidate> {
    Triage::new(&Settings::default()).read(pull, &[]).candidates
}

fn judged(turns: &[(&str, &str)]) -> Option<Candidate> {
    triage(&pull(vec![thread(1, turns)])).pop()
}

fn answered(reply: &str) -> Option<Candidate> {
    judged(&[("reviewer", CONCERN), ("author", reply)])
}

/// A concern that the author agrees to put off.
fn deferred(concern: &str) -> Candidate {
    judged(&[("reviewer", concern), ("author", "Agreed, I'll do it in a follow-up.")]).unwrap()
}

fn is_sure(candidate: &Option<Candidate>) -> bool {
    candidate.as_ref().is_some_and(|candidate| candidate.confidence != Confidence::Low)
}

/// Fails with every text that does not pass, not only the first.
#[track_caller]
fn assert_all(texts: &[&str], passes: impl Fn(&str) -> bool) {
    let failing: Vec<_> = texts.iter().filter(|text| !passes(text)).collect();
    assert!(failing.is_empty(), "{failing:#?}");
}

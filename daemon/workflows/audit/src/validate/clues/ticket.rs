//! What became of the ticket that tracks the work. One ticket may hold many findings, so work that
//! names it settles only those that it does.

use docket_core::git::history::Commit;
use docket_core::lines::NEAR;
use docket_proto::Confidence::{High, Low, Medium};
use docket_proto::EvidenceKind;
use docket_reviews::pull::{Related, State, closing, references};

use super::later_work::is_about_it;
use super::named;
use super::record::{has_changed_since_merge, other_pull};
use crate::candidate::{ClaimKind, Ticket};
use crate::validate::asks::calls_unfinished;
use crate::validate::facts::Facts;
use crate::validate::history::Mark;
use crate::validate::verdict::{Clue, Lean};

type Fate<'a> = (Lean, String, Option<&'a Commit>);

pub fn what_became_of_it(facts: &Facts<'_>) -> Vec<Clue> {
    let candidate = facts.case.candidate;
    let Some(ticket) = &candidate.ticket else { return Vec::new() };
    let (url, (lean, state, commit)) = match *ticket {
        Ticket::Number(number) => {
            if candidate.claims.iter().any(|claim| claim.kind == ClaimKind::DoneInPull(number)) {
                return Vec::new();
            }
            (facts.case.related(number).and_then(|it| it.url.as_ref()), of_number(facts, number))
        }
        Ticket::Elsewhere(_) => {
            let fate = ticket.key().and_then(|key| of_key(facts, key));
            (None, fate.unwrap_or((Lean::Neither, String::new(), None)))
        }
    };
    let clue = Clue::new(lean, EvidenceKind::Ticket, format!("It is tracked in {ticket}{state}."));
    vec![commit.into_iter().fold(clue, Clue::by).linked(url)]
}

fn of_number<'a>(facts: &Facts<'a>, number: u64) -> Fate<'a> {
    let Some(Related { is_issue: true, state, state_reason, .. }) = facts.case.related(number)
    else {
        let (lean, state, commit) = other_pull(facts, number);
        return (lean, format!(", which {state}"), commit);
    };
    let mut citing = facts.history.citing(number, facts.case.pull).into_iter();
    let worker = citing.rfind(|commit| does_it(facts, commit, commit.subject()));
    let plain = |lean, state: &str| (lean, format!(", which {state}"), None);
    match (state, state_reason.as_deref(), worker) {
        (_, Some("NOT_PLANNED"), _) => plain(Lean::Owed(Medium), "was closed as not planned"),
        (_, Some("DUPLICATE"), _) => plain(Lean::Owed(Medium), "was closed as a duplicate"),
        (_, _, Some(commit)) => {
            let (confidence, state) =
                if *state == State::Closed { (High, "closed") } else { (Medium, "open") };
            let text =
                format!(", which is {state}, and {} cites it and changes the place", named(commit));
            (Lean::Done(confidence), text, worker)
        }
        (State::Open, ..) => plain(Lean::Owed(High), "is still open"),
        _ if has_changed_since_merge(facts) && !facts.is_as_reviewed() => {
            plain(Lean::Done(Low), "is closed, and the commented code changed")
        }
        _ => plain(Lean::Owed(Medium), "was closed with the commented code unchanged"),
    }
}

/// Another tracker's state is unknown, but commits and descriptions name its keys.
fn of_key<'a>(facts: &Facts<'a>, key: &str) -> Option<Fate<'a>> {
    let landing = facts.landing?;
    let commits: Vec<_> = facts.history.marked(Mark::NamesTicket(key)).collect();
    let commits = commits.into_iter().rev().map(|it| (it, it.subject(), &*it.message));
    let pulls = facts.case.closers.iter();
    let pulls =
        pulls.filter_map(|it| Some((it.landing(facts.history)?, it.title(), it.description())));
    let names_it =
        |text: &str| text.contains(key) && references::tracker_keys(text).any(|it| it == key);
    let works = commits
        .chain(pulls)
        .filter(|(it, title, text)| it.step > landing.step && (names_it(title) || names_it(text)));
    let is_shared = || {
        let keys = facts.case.siblings.iter().filter_map(|it| it.ticket.as_ref()?.key());
        keys.filter(|it| *it == key).count() > 1
    };
    let fates = works.map(|(commit, title, text)| {
        let is_closed = closing::precedes(text, key);
        let is_left = |text: &str| {
            text.match_indices(key).any(|(at, _)| calls_unfinished(text, at..at + key.len()))
        };
        let (lean, what) = match facts.distance_of(commit) {
            _ if is_left(title) || is_left(text) => (Lean::Neither, "names it as still to be done"),
            _ if does_it(facts, commit, title) => (
                Lean::Done(if is_closed { High } else { Medium }),
                "names it and changes the place",
            ),
            // A change that only annotates the place has not done the work.
            Some(usize::MAX) => (Lean::Neither, "names it, but leaves the commented code as it is"),
            _ if is_closed && !is_shared() => (Lean::Done(Low), "says that it closes it"),
            _ => (Lean::Neither, "names it, but leaves the commented code as it is"),
        };
        (lean, format!(", and {} {what}", named(commit)), Some(commit))
    });
    fates.min_by_key(|(lean, ..)| *lean)
}

fn does_it(facts: &Facts<'_>, commit: &Commit, title: &str) -> bool {
    let has_sibling = || {
        let own = facts.case.candidate;
        facts.case.siblings.iter().any(|it| it.ticket == own.ticket && it.origin != own.origin)
    };
    facts.distance_of(commit).is_some_and(|it| it <= NEAR)
        && (!has_sibling() || is_about_it(facts, commit, title))
}

//! What the conversation says became of the work, checked against git and the index.

use docket_core::git::history::Commit;
use docket_core::lines::NEAR;
use docket_proto::Confidence::{High, Low, Medium};
use docket_proto::EvidenceKind;
use docket_reviews::pull::{Comment, State};

use super::{named, quoted};
use crate::candidate::{Claim, ClaimKind};
use crate::validate::facts::Facts;
use crate::validate::verdict::{Clue, Lean};

pub fn claims(facts: &Facts<'_>) -> Vec<Clue> {
    let check = |claim: &Claim| {
        let says = format!("A reply says {}", quoted(&claim.sentence));
        let clue =
            |lean, ending: &str| Clue::new(lean, EvidenceKind::Reply, format!("{says}{ending}"));
        let by_code = || match has_changed(facts) {
            _ if !ends_the_deferral(facts, claim) => {
                clue(Lean::Neither, ", which seems to be about another part.")
            }
            true => clue(Lean::Done(Medium), ", and the commented code did change."),
            false => clue(Lean::Neither, ", but the code does not show it."),
        };
        let checked = match &claim.kind {
            ClaimKind::Withdrawn => clue(Lean::Withdrawn, ", which withdraws the point."),
            ClaimKind::Declined => clue(Lean::Withdrawn, ", which declines the point."),
            ClaimKind::Done => by_code(),
            ClaimKind::Settled if has_changed(facts) => {
                clue(Lean::Done(Medium), ", and the commented code did change.")
            }
            ClaimKind::Settled => {
                clue(Lean::Done(Low), ", though the commented code is as it was.")
            }
            ClaimKind::DoneInCommit(oid) => match facts.history.find(&oid.to_lowercase()) {
                Some(commit) => {
                    clue(Lean::Done(High), &format!(", and HEAD has {}.", named(commit))).by(commit)
                }
                None => by_code(),
            },
            ClaimKind::DoneInPull(number) => {
                let (lean, state, commit) = other_pull(facts, *number);
                commit.into_iter().fold(clue(lean, &format!(", and #{number} {state}.")), Clue::by)
            }
        };
        checked.linked(claim.url.as_ref())
    };
    facts.case.candidate.claims.iter().map(check).collect()
}

/// Before the merge, "done" usually answers the part that was not put off. It ends the deferral
/// only if it is the last word, and comes from whoever deferred.
fn ends_the_deferral(facts: &Facts<'_>, claim: &Claim) -> bool {
    let replies = facts.case.replies();
    let is_claim = |reply: &Comment| reply.url == claim.url;
    let is_after_merge = |reply: &Comment| Some(reply.created_at) > facts.case.pull.merged_at;
    let deferring = facts
        .case
        .deferring_reply()
        .filter(|&at| at + 1 < replies.len() && !facts.asks.has_drifted);
    let takes_back = |last: &Comment| deferring.is_some_and(|at| replies[at].author == last.author);
    replies.iter().any(|reply| is_claim(reply) && is_after_merge(reply))
        || replies.last().is_some_and(|last| is_claim(last) && takes_back(last))
}

/// What another pull request's state means for work that was left to it.
pub(super) fn other_pull<'a>(facts: &Facts<'a>, number: u64) -> (Lean, String, Option<&'a Commit>) {
    let other = facts.case.related(number);
    let landed = match other {
        Some(other) if other.is_issue || other.state != State::Merged => None,
        Some(other) => facts.history.landing_of_related(other),
        None => facts.history.merge_of(number, None, None),
    };
    let (lean, state) = match (landed, other) {
        (Some(commit), _) => {
            return (Lean::Done(High), format!("was merged as {}", named(commit)), landed);
        }
        (None, None) => (Lean::Neither, "is not in the index"),
        (None, Some(other)) => match other.state {
            State::Open => (Lean::Owed(High), "is still open"),
            State::Closed if other.is_issue => (Lean::Neither, "is a closed issue"),
            State::Closed => (Lean::Neither, "was closed without being merged"),
            State::Merged if other.merge_commit.is_none() => (Lean::Done(Medium), "was merged"),
            State::Merged => (Lean::Neither, "was merged, but not into HEAD's history"),
        },
    };
    (lean, state.into(), None)
}

pub(super) fn has_changed_since_merge(facts: &Facts<'_>) -> bool {
    facts.events().iter().any(|event| facts.distance(event.effect) <= NEAR)
}

fn has_changed(facts: &Facts<'_>) -> bool {
    let merged = facts.merged.as_ref().and_then(|place| place.lines.as_ref());
    let before_merge =
        facts.reviewed.as_ref().zip(merged).is_some_and(|(then, merged)| !then.reads_like(merged));
    before_merge || has_changed_since_merge(facts)
}

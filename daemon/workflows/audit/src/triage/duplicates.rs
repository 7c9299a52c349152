//! Tells when two places in a pull request raise the same concern.

use std::collections::HashMap;

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::Anchor;
use docket_text::{Share, TermSet, first_chars};

use crate::candidate::Candidate;
use crate::terms;

/// How many earlier concerns in the same file one is compared with. The bound keeps time linear.
const COMPARED: usize = 64;
const CHARACTERS_READ: usize = 600;
/// Comments this many lines apart are about the same code.
const NEAR: u32 = 3;
// On the same code, a short comment may repeat a part of a long one.
const FEWEST_SHARED_IF_NEAR: usize = 3;
const SHARE_OF_SMALLER_IF_NEAR: Share = Share::new(1, 2);
const SHARE_OF_ALL_IF_NEAR: Share = Share::new(1, 3);
// From another reviewer, on the same line. Each line between them takes one more.
const FEWEST_SHARED_WITH_ONE_TICKET: usize = 2;
const SHARE_IF_SECONDED: Share = Share::new(1, 3);
// Elsewhere in the file, only nearly the same words make the same concern.
const FEWEST_SHARED_IF_FAR: usize = 4;
const SHARE_OF_ALL_IF_FAR: Share = Share::percent(80);

/// A concern, reduced to what tells it from another.
struct ConcernDigest {
    terms: TermSet,
    lines: Option<(u32, u32)>,
}

impl ConcernDigest {
    fn new(concern: &str, anchor: Option<&Anchor>) -> Self {
        let lines = anchor.and_then(|anchor| {
            let last = anchor.original_line.or(anchor.line)?;
            Some((anchor.original_start_line.unwrap_or(last), last))
        });
        Self { terms: terms::of_request(first_chars(concern, CHARACTERS_READ)), lines }
    }

    /// Reviewers who do not see each other's comments word one defect in their own ways.
    fn is_seconded_by(&self, other: &Self, own: &Candidate, others: &Candidate) -> bool {
        let apart = self.lines.zip(other.lines).map(|(a, b)| a.1.abs_diff(b.1));
        let Some(apart) = apart.filter(|&it| it <= NEAR && own.author != others.author) else {
            return false;
        };
        let [ours, theirs] =
            [own, others].map(|it| terms::of_subject(first_chars(&it.concern, CHARACTERS_READ)));
        let overlap = ours.overlap(&theirs);
        match own.ticket.as_ref().zip(others.ticket.as_ref()) {
            Some((one, other)) => {
                one == other && overlap.shared >= FEWEST_SHARED_WITH_ONE_TICKET + apart as usize
            }
            None => {
                overlap.shared >= FEWEST_SHARED_IF_NEAR + apart as usize
                    && overlap.of_smaller() >= SHARE_IF_SECONDED
            }
        }
    }

    /// Two concerns in one file. The further apart they are, the more alike they must read.
    fn repeats(&self, other: &Self) -> bool {
        let overlap = self.terms.overlap(&other.terms);
        let is_near = self.lines.zip(other.lines).is_some_and(|(own, other)| {
            own.0 <= other.1.saturating_add(NEAR) && other.0 <= own.1.saturating_add(NEAR)
        });
        match is_near {
            true => {
                overlap.of_all() == Share::ALL
                    || overlap.shared >= FEWEST_SHARED_IF_NEAR
                        && overlap.of_smaller() >= SHARE_OF_SMALLER_IF_NEAR
                        && overlap.of_all() >= SHARE_OF_ALL_IF_NEAR
            }
            false => {
                overlap.shared >= FEWEST_SHARED_IF_FAR && overlap.of_all() >= SHARE_OF_ALL_IF_FAR
            }
        }
    }
}

/// Folds each repeat into the first candidate that raised its concern.
///
/// The same words about two files stay apart: fixing one would hide the other.
pub fn merge(candidates: Vec<Candidate>) -> Vec<Candidate> {
    if candidates.len() < 2 {
        return candidates;
    }
    let mut merged: Vec<Candidate> = Vec::new();
    let mut by_file: HashMap<String, Vec<(ConcernDigest, usize)>> = HashMap::new();
    for candidate in candidates {
        let digest = ConcernDigest::new(&candidate.concern, candidate.anchor.as_ref());
        let path = candidate.anchor.as_ref().map(|anchor| anchor.path.clone());
        let earlier = by_file.entry(path.unwrap_or_default()).or_default();
        let is_first = |(other, at): &&(ConcernDigest, usize)| {
            digest.repeats(other)
                || restates(&candidate, &merged[*at])
                || digest.is_seconded_by(other, &candidate, &merged[*at])
        };
        match earlier.iter().rev().take(COMPARED).find(is_first) {
            Some(&(_, first)) => absorb(&mut merged[first], candidate),
            None => {
                earlier.push((digest, merged.len()));
                merged.push(candidate);
            }
        }
    }
    merged
}

/// A comment that quotes a deferral and agrees to it comes to the same title.
fn restates(later: &Candidate, first: &Candidate) -> bool {
    let is_sure_remark = |it: &Candidate| {
        it.anchor.is_none() && it.signal == Signal::NeedsHuman && it.confidence != Confidence::Low
    };
    is_sure_remark(later) && is_sure_remark(first) && later.title == first.title
}

/// The first keeps its place and words, so that the finding's id stays; the surer gives the signal.
pub fn absorb(first: &mut Candidate, repeat: Candidate) {
    if repeat.confidence < first.confidence {
        first.confidence = repeat.confidence;
        first.deferral = repeat.deferral;
        first.signal = repeat.signal;
        first.phrase = repeat.phrase;
        first.quote = repeat.quote;
        first.deferred_at = repeat.deferred_at;
    }
    first.chance = first.chance.max(repeat.chance);
    if !repeat.severity.inferred && repeat.severity.value < first.severity.value {
        first.severity = repeat.severity;
    }
    first.duplicates.extend([repeat.origin].into_iter().chain(repeat.duplicates));
    first.ticket = first.ticket.take().or(repeat.ticket);
    first.claims.extend(repeat.claims);
}

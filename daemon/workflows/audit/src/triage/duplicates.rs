//! Tells when two places in a pull request raise the same concern.

use std::collections::HashMap;

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::{Anchor, Pull};
use docket_text::{Share, TermSet, first_chars};

use super::concern;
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

/// The concerns that a pull request's threads raise, by file.
pub struct Threads<'a>(HashMap<&'a str, Vec<(ConcernDigest, u64)>>);

impl<'a> Threads<'a> {
    pub fn of(pull: &'a Pull) -> Self {
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for thread in &pull.threads {
            let Some(opening) = thread.comments.first() else { continue };
            let digest = ConcernDigest::new(
                &concern::without_boilerplate(&opening.body),
                Some(&thread.anchor),
            );
            by_file.entry(&*thread.anchor.path).or_default().push((digest, thread.id()));
        }
        Self(by_file)
    }

    /// The id of a thread that raises the concern of `item`.
    pub fn raising(&self, item: &Candidate) -> Option<u64> {
        let anchor = item.anchor.as_ref()?;
        let digest = ConcernDigest::new(&item.concern, Some(anchor));
        let mut threads = self.0.get(&*anchor.path)?.iter().take(COMPARED);
        threads.find(|(other, _)| digest.repeats(other)).map(|&(_, id)| id)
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
            digest.repeats(other) || restates(&candidate, &merged[*at])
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
fn absorb(first: &mut Candidate, repeat: Candidate) {
    if repeat.confidence < first.confidence {
        first.confidence = repeat.confidence;
        first.signal = repeat.signal;
        first.phrase = repeat.phrase;
        first.quote = repeat.quote;
        first.deferred_at = repeat.deferred_at;
    }
    first.duplicates.push(repeat.origin);
    first.ticket = first.ticket.take().or(repeat.ticket);
    first.claims.extend(repeat.claims);
}

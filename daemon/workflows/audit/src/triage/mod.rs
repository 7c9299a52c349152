//! Reads a pull request's conversation and picks out what was put off.
//!
//! Comments become sentences (`text`), sentences get cues (`cue`), and each cue that puts work
//! off is weighed in the light of the conversation around it (`features`, `model`).

mod body_findings;
mod clause;
mod concern;
mod conversation;
mod cue;
mod describe;
mod duplicates;
mod fallback_title;
mod features;
mod impact;
mod marker;
pub mod model;
mod nominated;
mod phrasing;
mod point;
mod remarks;
mod request;
mod ruling;
mod settings;
mod settled;
#[cfg(test)]
mod tests;
mod text;
mod thread;
mod ticket_and_claims;
mod title;
mod topic;
mod vocabulary;
mod weights;
mod wording;

use std::cell::LazyCell;
use std::collections::HashSet;
use std::slice;

use docket_proto::{Confidence, Severity, Signal};

use self::body_findings::Section;
use self::conversation::{Reader, Turn};
use self::describe::Case;
use self::duplicates::Threads;
use self::marker::Markers;
pub use self::settings::Settings;
use docket_reviews::pull::{Comment, Pull, Review, Thread};

use self::thread::Judgement;
use super::candidate::{Candidate, Origin, Spot};

pub struct Triage {
    reader: Reader,
    markers: Markers,
}

impl Triage {
    pub fn new(settings: &Settings) -> Self {
        Self { reader: Reader::new(settings), markers: Markers::new(settings) }
    }

    /// What the conversation put off.
    pub fn candidates(&self, pull: &Pull) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (index, thread) in pull.threads.iter().enumerate() {
            let turns = self.turns(thread);
            let found = thread::judge(pull, thread, &turns);
            let settled = self.settled(pull, index, &turns, found.as_ref());
            let owed = || found.map(|found| self.of_thread(pull, index, &turns, found));
            candidates.extend(settled.or_else(owed));
        }
        let threads = LazyCell::new(|| Threads::of(pull));
        let listed: HashSet<_> =
            candidates.iter().filter_map(|c| c.origin.spot.thread_id()).collect();
        // An item that repeats a listed thread joins it. One that repeats any other had its answer.
        let is_open =
            |item: &Candidate| threads.raising(item).is_none_or(|id| listed.contains(&id));
        for (index, review) in pull.reviews.iter().enumerate() {
            let spot = |line| Spot::Review { index, id: review.comment.id, line };
            let items = self.findings_in_body(pull, review, spot);
            if items.is_empty() {
                candidates.extend(self.remarks(pull, &review.comment, spot));
            }
            candidates.extend(items.into_iter().filter(is_open));
        }
        for (index, comment) in pull.comments.iter().enumerate() {
            let spot = |line| Spot::Comment { index, id: comment.id, line };
            candidates.extend(self.remarks(pull, comment, spot));
        }
        // A settled thread must not take an open one with it.
        let settled: Vec<_> = candidates.extract_if(.., |it| settled::is_settled(it)).collect();
        duplicates::merge(candidates).into_iter().chain(settled).collect()
    }

    /// The open threads that nobody answered, and that are not among the candidates.
    pub fn unanswered(&self, pull: &Pull) -> Vec<Candidate> {
        let open = pull.threads.iter().enumerate().filter(|(_, t)| t.is_resolved != Some(true));
        let unanswered = open.filter_map(|(index, thread)| {
            let turns = self.turns(thread);
            let opening = turns.first()?;
            let is_monologue = turns[1..].iter().all(|turn| turn.shares_speaker(opening));
            // The author's own notes on the diff ask for no answer.
            let is_waiting = is_monologue && !opening.is_by(pull.author.as_deref());
            let judgement = Judgement::wordless(Signal::Unanswered, Confidence::Low);
            (is_waiting && thread::judge(pull, thread, &turns).is_none())
                .then(|| self.of_thread(pull, index, &turns, judgement))
        });
        unanswered.collect()
    }

    /// For training: what the model weighs in `thread`, and what the other signals give.
    pub fn weigh(&self, pull: &Pull, thread: &Thread) -> (Vec<model::Lead>, Option<Confidence>) {
        let turns = self.turns(thread);
        let unworded = thread::flagged(&turns).or_else(|| thread::accepted(pull, thread, &turns));
        (features::leads(&turns), unworded.map(|judgement| judgement.confidence))
    }

    fn turns<'a>(&'a self, thread: &'a Thread) -> Vec<Turn<'a>> {
        thread.comments.iter().map(|comment| self.reader.turn(comment)).collect()
    }

    fn of_thread(&self, pull: &Pull, index: usize, turns: &[Turn], found: Judgement) -> Candidate {
        let (thread, opening) = (&pull.threads[index], turns[0].comment);
        let spot = Spot::Thread { index, id: thread.id() };
        let case = Case {
            origin: Origin { spot, url: opening.url.clone() },
            anchor: Some(thread.anchor.clone()),
            raised: &opening.body,
            turns,
            quoted: &turns[found.turn].comment.body,
            judgement: found,
            implied: None,
        };
        case.into_candidate(pull, &self.markers)
    }

    fn findings_in_body(
        &self,
        pull: &Pull,
        review: &Review,
        spot: impl Fn(u32) -> Spot,
    ) -> Vec<Candidate> {
        let turn = self.reader.unread_turn(&review.comment);
        let candidates = body_findings::items(&review.comment.body).into_iter().map(|item| {
            let case = Case {
                origin: Origin { spot: spot(item.line), url: review.comment.url.clone() },
                anchor: item.anchor,
                raised: &item.text,
                turns: slice::from_ref(&turn),
                judgement: Judgement::wordless(Signal::NeedsHuman, Confidence::Low),
                quoted: &item.text,
                implied: (item.section == Section::Minor).then_some(Severity::Info),
            };
            let mut candidate = case.into_candidate(pull, &self.markers);
            // Nobody agreed to these, so only what the reviewer stands behind is counted.
            let is_meant = matches!(item.section, Section::OutsideDiff | Section::Overflow);
            let is_slight =
                candidate.severity.value == Severity::Info && !candidate.severity.inferred;
            if is_meant && !is_slight && review.state != "DISMISSED" {
                candidate.confidence = Confidence::Medium;
            }
            candidate
        });
        candidates.collect()
    }

    fn remarks(
        &self,
        pull: &Pull,
        comment: &Comment,
        spot: impl Fn(u32) -> Spot,
    ) -> Vec<Candidate> {
        let candidates = remarks::find(self.reader.turn(comment)).into_iter().map(|remark| {
            let case = Case {
                origin: Origin { spot: spot(remark.line), url: comment.url.clone() },
                anchor: None,
                raised: &remark.concern,
                turns: slice::from_ref(&remark.turn),
                judgement: remark.judgement,
                quoted: &remark.concern,
                implied: None,
            };
            case.into_candidate(pull, &self.markers)
        });
        candidates.collect()
    }
}

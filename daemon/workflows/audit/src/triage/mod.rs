//! Reads a pull request's conversation and picks out what was put off.
//!
//! Comments become sentences (`text`), sentences get cues (`cue`), and each cue that puts work
//! off is weighed in the light of the conversation around it (`features`, `model`).

mod answers;
mod body;
mod bots;
mod clause;
mod concern;
mod conversation;
mod cue;
mod describe;
mod duplicates;
mod features;
mod items;
mod layout;
mod marker;
pub mod model;
mod nominated;
mod phrasing;
mod point;
mod points;
mod remarks;
mod request;
mod ruling;
mod settings;
mod settled;
mod subject;
#[cfg(test)]
mod tests;
mod text;
mod thread;
mod ticket_and_claims;
mod title;
mod topic;
mod unheeded;
mod vocabulary;
mod wording;

use std::collections::HashSet;

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::{Pull, Thread};
use serde::{Deserialize, Serialize};

use self::answers::Answer;
use self::body::Body;
use self::concern::Concern;
use self::conversation::{Reader, Turn};
use self::describe::Case;
use self::marker::Markers;
use self::points::{Points, Target};
pub use self::settings::Settings;
use self::thread::Judgement;
use super::candidate::{Candidate, Origin, Spot};

pub struct Triage {
    reader: Reader,
    markers: Markers,
}

/// What triage made of one pull request.
pub struct Reading {
    pub candidates: Vec<Candidate>,
    pub unread: Unread,
}

/// What triage saw and could not read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unread {
    /// The threads in another language.
    pub threads: Vec<u64>,
    /// How many more findings bots announced than were found.
    pub findings: usize,
}

impl Triage {
    pub fn new(settings: &Settings) -> Self {
        Self { reader: Reader::new(settings), markers: Markers::new(settings) }
    }

    /// What the conversation put off. `settled` threads were taken out of `pull`.
    pub fn read(&self, pull: &Pull, settled: &[Thread]) -> Reading {
        let description = pull.description();
        let bodies = Body::all(self, pull, &description);
        let points = Points::of(pull, &bodies, &self.markers);
        let answers = answers::find(self, pull, &bodies, &points);
        let findings = bodies.iter().map(|body| body.shortfall(pull, settled)).sum();
        let mut unread = Unread { findings, ..Unread::default() };

        let mut candidates = Vec::new();
        for (index, thread) in pull.threads.iter().enumerate() {
            let answer = answers::last(&answers, Target::Thread(index));
            match self.read_thread(pull, index, answer) {
                Ok(found) => candidates.extend(found),
                Err(Foreign) => unread.threads.push(thread.id()),
            }
        }
        for (position, body) in bodies.iter().enumerate() {
            let first = candidates.len();
            self.add_items(pull, (position, &bodies), (&points, &answers), &mut candidates);
            let lines: HashSet<_> = candidates[first..]
                .iter()
                .flat_map(|it| [it.origin.spot.line(), it.origin.opens_at])
                .collect();
            let remarks = self.remarks(pull, body, &answers).into_iter();
            candidates.extend(remarks.filter(|it| !lines.contains(&it.origin.spot.line())));
        }
        // A settled thread must not take an open one with it.
        let settled: Vec<_> = candidates.extract_if(.., |it| settled::is_settled(it)).collect();
        Reading {
            candidates: duplicates::merge(candidates).into_iter().chain(settled).collect(),
            unread,
        }
    }

    /// The open threads that nobody answered, and that are not among the candidates.
    pub fn unanswered(&self, pull: &Pull) -> Vec<Candidate> {
        let open = pull.threads.iter().enumerate().filter(|(_, t)| t.is_resolved != Some(true));
        let unanswered = open.filter_map(|(index, thread)| {
            let turns = self.turns(pull, thread);
            let judgement = Judgement::wordless(Signal::Unanswered, Confidence::Low);
            (unheeded::is_waiting(&turns)
                && !matches!(self.read_thread(pull, index, None), Ok(Some(_))))
            .then(|| self.of_thread(pull, index, &turns, judgement))
        });
        unanswered.collect()
    }

    /// For training: what the model weighs in `thread`, and what the other signals give.
    pub fn weigh(&self, pull: &Pull, thread: &Thread) -> (Vec<model::Lead>, Option<Confidence>) {
        let turns = self.turns(pull, thread);
        let unworded = thread::flagged(&turns).or_else(|| thread::accepted(pull, thread, &turns));
        (features::leads(&turns), unworded.map(|judgement| judgement.confidence))
    }

    fn turns<'a>(&'a self, pull: &Pull, thread: &'a Thread) -> Vec<Turn<'a>> {
        thread.comments.iter().map(|comment| self.reader.turn(pull, comment)).collect()
    }

    /// `answer` was given elsewhere in the pull request.
    fn read_thread(
        &self,
        pull: &Pull,
        index: usize,
        answer: Option<&Answer>,
    ) -> Result<Option<Candidate>, Foreign> {
        let thread = &pull.threads[index];
        let mut turns = self.turns(pull, thread);
        turns.extend(answer.map(|answer| answer.turn.clone()));
        let found = thread::judge(pull, thread, &turns);
        // What was put off in English stands, unless words follow that might take it back.
        let sure = found.as_ref().filter(|it| it.confidence != Confidence::Low);
        let is_certain = sure.is_some_and(|it| it.signal == Signal::ReviewFlag);
        let since = &turns[sure.map_or(0, |it| it.turn)..];
        let is_done = || turns.last().is_some_and(|last| last.says_done() && !last.is_foreign());
        if !is_certain
            && since.iter().any(|turn| turn.is_foreign() && (!turn.is_bot || sure.is_none()))
            && !is_done()
        {
            return Err(Foreign);
        }
        let settled = self.settled(pull, index, &turns, found.as_ref());
        let unheeded = || unheeded::thread(pull, thread, &turns, &self.markers);
        let found = if sure.is_some() { found } else { unheeded().or(found) };
        let mut candidate = settled.or_else(|| Some(self.of_thread(pull, index, &turns, found?)));
        candidate.iter_mut().for_each(|it| it.duplicates.extend(answer.and_then(Answer::alias)));
        Ok(candidate)
    }

    fn of_thread(&self, pull: &Pull, index: usize, turns: &[Turn], found: Judgement) -> Candidate {
        let (thread, opening) = (&pull.threads[index], turns[0].comment);
        let spot = Spot::Thread { index, id: thread.id() };
        let deferring = &turns[found.turn];
        let is_own = found.turn < thread.comments.len();
        let case = Case {
            origin: Origin { spot, url: opening.url.clone(), opens_at: None },
            anchor: Some(thread.anchor.clone()),
            concern: Concern::of_comment(&opening.body, &self.markers),
            turns,
            quoted: &if is_own { deferring.comment.body.clone() } else { deferring.text() },
            judgement: found,
        };
        case.into_candidate(pull, &self.markers)
    }
}

/// A thread is in a language that the rules cannot read.
struct Foreign;

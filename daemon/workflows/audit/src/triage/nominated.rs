//! Describes a comment that a person or a language model picked, in the same way as any other.

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::{Pull, Thread};

use super::conversation::Turn;
use super::describe::Case;
use super::model::Model;
use super::thread::{self, Judgement};
use super::{Triage, features};
use crate::candidate::{Candidate, Origin, Spot};

impl Triage {
    /// The thread at `index`, as put off by its comment at `turn`. None if there is no such comment.
    pub fn nominated(
        &self,
        pull: &Pull,
        index: usize,
        turn: usize,
        confidence: Confidence,
    ) -> Option<Candidate> {
        let turns = self.turns(pull.threads.get(index)?);
        let judgement = Judgement { turn, ..Judgement::wordless(Signal::Model, confidence) };
        (turn < turns.len()).then(|| self.of_thread(pull, index, &turns, judgement))
    }

    /// What was said at `spot`, as a possible deferral by its likeliest words.
    pub fn passed_over(&self, pull: &Pull, spot: Spot) -> Candidate {
        let unsure = Judgement::wordless(Signal::Model, Confidence::Low);
        if let Spot::Thread { index, .. } = spot {
            let turns = self.turns(&pull.threads[index]);
            let leads = features::leads(&turns);
            let likeliest = leads.iter().max_by_key(|it| Model::EMBEDDED.probability(it).to_bits());
            let worded =
                likeliest.map(|it| Judgement::of_lead(&turns, it, Signal::Model, Confidence::Low));
            let judgement = Self::last_judgement(pull, index, &turns).or(worded).unwrap_or(unsure);
            let judgement = Judgement { confidence: Confidence::Low, ..judgement };
            return self.of_thread(pull, index, &turns, judgement);
        }
        let comment = &spot.conversation(pull)[0];
        let above = spot.line().unwrap_or(1).saturating_sub(1) as usize;
        let passage: String = comment.body.split_inclusive('\n').skip(above).collect();
        let case = Case {
            origin: Origin { spot, url: comment.url.clone() },
            anchor: None,
            raised: &passage,
            turns: &[self.reader.unread_turn(comment)],
            judgement: unsure,
            quoted: &passage,
            implied: None,
        };
        case.into_candidate(pull, &self.markers)
    }

    /// Whether the thread at `index` was listed at some point, before a reply or its resolution.
    pub fn was_listed(&self, pull: &Pull, index: usize) -> bool {
        Self::last_judgement(pull, index, &self.turns(&pull.threads[index])).is_some()
    }

    fn last_judgement<'t>(pull: &Pull, index: usize, turns: &'t [Turn]) -> Option<Judgement<'t>> {
        let thread = &pull.threads[index];
        let open = Thread { is_resolved: thread.is_resolved.map(|_| false), ..thread.clone() };
        (1..=turns.len()).rev().find_map(|length| thread::judge(pull, &open, &turns[..length]))
    }
}

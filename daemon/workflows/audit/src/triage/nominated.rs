//! Describes a comment that a person or a language model picked, in the same way as any other.

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::{Pull, Thread};

use super::concern::Concern;
use super::conversation::Turn;
use super::describe::Case;
use super::layout::Layout;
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
        let turns = self.turns(pull, pull.threads.get(index)?);
        let judgement = Judgement { turn, ..Judgement::wordless(Signal::Model, confidence) };
        (turn < turns.len()).then(|| self.of_thread(pull, index, &turns, judgement))
    }

    /// What was said at `spot`, as a possible deferral by its likeliest words.
    pub fn passed_over(&self, pull: &Pull, spot: Spot) -> Candidate {
        let unsure = Judgement::wordless(Signal::Model, Confidence::Low);
        if let Spot::Thread { index, .. } = spot {
            let turns = self.turns(pull, &pull.threads[index]);
            let leads = features::leads(&turns);
            let likeliest = leads.iter().max_by_key(|it| Model::embedded().chance(it).to_bits());
            let worded =
                likeliest.map(|it| Judgement::of_lead(&turns, it, Signal::Model, Confidence::Low));
            let judgement = Self::last_judgement(pull, index, &turns).or(worded).unwrap_or(unsure);
            let judgement = judgement.at_most(Confidence::Low);
            return self.of_thread(pull, index, &turns, judgement);
        }
        let comment = &spot.conversation(pull)[0];
        let above = spot.line().unwrap_or(1).saturating_sub(1) as usize;
        let passage: String = comment.body.split_inclusive('\n').skip(above).collect();
        let turns = &[self.reader.passage(pull, comment, "")];
        let origin = Origin { spot, url: comment.url.clone(), opens_at: None };
        let layout = Layout::of(&comment.body, &self.markers);
        let item = layout.items.into_iter().find(|it| Some(*it.lines.start()) == spot.line());
        let (concern, anchor) = match item {
            Some(item) => (item.concern, item.tags.place.map(|place| place.anchor())),
            None => (Concern::plain(&passage, &self.markers), None),
        };
        let quoted = &concern.text.clone();
        Case { origin, anchor, concern, turns, judgement: unsure, quoted }
            .into_candidate(pull, &self.markers)
    }

    /// Whether the thread at `index` was listed at some point, before a reply or its resolution.
    pub fn was_listed(&self, pull: &Pull, index: usize) -> bool {
        Self::last_judgement(pull, index, &self.turns(pull, &pull.threads[index])).is_some()
    }

    fn last_judgement<'t>(pull: &Pull, index: usize, turns: &'t [Turn]) -> Option<Judgement<'t>> {
        let thread = &pull.threads[index];
        let open = Thread { is_resolved: thread.is_resolved.map(|_| false), ..thread.clone() };
        (1..=turns.len()).rev().find_map(|length| thread::judge(pull, &open, &turns[..length]))
    }
}

//! Weighs leads with a logistic model, within the limits that the rules set.
//!
//! The `train` example fits the weights. This module is public for its sake.

use std::sync::LazyLock;

use docket_proto::Confidence;

pub use super::cue::Cue;
pub use super::features::{Feature, Lead};
pub use super::ruling::Ruling;
use crate::weights::Weights;

/// The least probability for each level of confidence.
const LEVELS: [(Confidence, f32); 3] =
    [(Confidence::High, 0.85), (Confidence::Medium, 0.35), (Confidence::Low, 0.025)];

/// For a candidate that a rule picked, with no words to weigh.
pub fn usual_chance(confidence: Confidence) -> f32 {
    match confidence {
        Confidence::High => 0.95,
        Confidence::Medium => 0.6,
        _ => 0.1,
    }
}

#[derive(Clone, Copy)]
pub struct Model<'a>(pub &'a Weights);

impl Model<'_> {
    pub fn embedded() -> Model<'static> {
        static WEIGHTS: LazyLock<Weights> =
            LazyLock::new(|| Weights::parse(include_str!("../../weights/deferred.tsv")));
        Model(&WEIGHTS)
    }

    /// How likely it is that `lead` puts work off.
    pub fn chance(self, lead: &Lead) -> f32 {
        match lead.ruling {
            Ruling::Certain => usual_chance(Confidence::High),
            _ => self.0.probability(&lead.signs),
        }
    }

    /// The surest of `leads`, if any is worth listing; of equals, the last said.
    pub fn best(self, leads: &[Lead]) -> Option<(&Lead, Confidence)> {
        let listed = leads.iter().filter_map(|lead| {
            let chance = self.chance(lead);
            Some((lead, confidence(lead.ruling, chance)?, chance.to_bits()))
        });
        let best =
            listed.max_by_key(|&(_, confidence, chance)| (std::cmp::Reverse(confidence), chance));
        best.map(|(lead, confidence, _)| (lead, confidence))
    }
}

fn confidence(ruling: Ruling, chance: f32) -> Option<Confidence> {
    let level = LEVELS.iter().find(|level| chance >= level.1).map(|level| level.0);
    match (ruling, level) {
        (Ruling::Certain, _) | (Ruling::Plain, Some(Confidence::High)) => Some(Confidence::High),
        (Ruling::Plain, _) => Some(Confidence::Medium),
        (Ruling::Open, _) => level,
        (Ruling::Possible, _) => Some(Confidence::Low),
        (Ruling::Doubtful, _) => level.map(|_| Confidence::Low),
    }
}

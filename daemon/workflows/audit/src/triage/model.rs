//! Weighs leads with a small logistic model, within the limits that the rules set.
//!
//! The `train_triage` example fits the weights. This module is public for its sake.

use docket_proto::Confidence;

pub use super::cue::Cue;
pub use super::features::{Feature, Lead};
pub use super::ruling::Ruling;
use super::weights::WEIGHTS;

/// The least probability for each level of confidence.
const LEVELS: [(Confidence, f32); 3] =
    [(Confidence::High, 0.85), (Confidence::Medium, 0.35), (Confidence::Low, 0.06)];

#[derive(Clone, Copy)]
pub struct Model<'a> {
    /// Sorted by feature. One that is missing weighs nothing.
    pub weights: &'a [(Feature, f32)],
}

impl Model<'_> {
    pub const EMBEDDED: Model<'static> = Model { weights: WEIGHTS };

    pub fn probability(self, lead: &Lead) -> f32 {
        let weight = |feature: &Feature| {
            let found = self.weights.binary_search_by_key(feature, |entry| entry.0);
            found.map_or(0.0, |at| self.weights[at].1)
        };
        1.0 / (1.0 + (-lead.features.iter().map(weight).sum::<f32>()).exp())
    }

    /// None if the lead is not worth listing.
    pub fn confidence(self, lead: &Lead) -> Option<Confidence> {
        let probability = self.probability(lead);
        let level = LEVELS.iter().find(|level| probability >= level.1).map(|level| level.0);
        match (lead.ruling, level) {
            (Ruling::Certain, _) | (Ruling::Plain, Some(Confidence::High)) => {
                Some(Confidence::High)
            }
            (Ruling::Plain, _) => Some(Confidence::Medium),
            (Ruling::Open, _) => level,
            (Ruling::Possible, _) => Some(Confidence::Low),
            (Ruling::Doubtful, _) => level.map(|_| Confidence::Low),
        }
    }

    /// The surest of `leads`; of equals, the last said.
    pub fn best<'a>(
        self,
        leads: impl IntoIterator<Item = &'a Lead>,
    ) -> Option<(&'a Lead, Confidence)> {
        let rank = |lead: &Lead| (lead.ruling == Ruling::Certain, self.probability(lead).to_bits());
        let listed = leads.into_iter().filter_map(|lead| Some((lead, self.confidence(lead)?)));
        listed.max_by_key(|&(lead, confidence)| (std::cmp::Reverse(confidence), rank(lead)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_embedded_weights_can_be_searched() {
        assert!(WEIGHTS.is_sorted_by_key(|entry| entry.0));
    }
}

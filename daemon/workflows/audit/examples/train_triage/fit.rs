//! Logistic regression in which a thread is as likely a deferral as its likeliest sentence.

use docket_audit::triage::model::{Feature, Lead};

use crate::corpus::Example;
use crate::prior;

/// Sorted by feature.
pub type Weights = Vec<(Feature, f32)>;

const ROUNDS: usize = 200;
/// The first step. Each weight's steps then shrink with the slopes that it has seen (AdaGrad).
const STEP: f32 = 0.3;
/// How hard a weight is pulled back to its prior. Labels are few, and most features rare.
const STIFFNESS: f32 = 3.0;

pub fn fit<'a>(examples: impl Iterator<Item = &'a Example>) -> Weights {
    let (features, prior): (Vec<_>, Vec<_>) = prior::weights().into_iter().unzip();
    let positions = |lead: &Lead| -> Vec<_> {
        lead.features.iter().filter_map(|feature| features.binary_search(feature).ok()).collect()
    };
    let threads: Vec<(f32, Vec<_>)> = examples
        .filter(|example| !example.leads.is_empty())
        .map(|example| (example.is_deferred.into(), example.leads.iter().map(positions).collect()))
        .collect();

    let mut weights = prior.clone();
    let mut squares = vec![1.0_f32; weights.len()];
    for _ in 0..ROUNDS {
        let pulls = weights.iter().zip(&prior).map(|(now, prior)| STIFFNESS * (prior - now));
        let mut slopes: Vec<_> = pulls.collect();
        for (label, leads) in &threads {
            let scored = leads.iter().map(|lead| (lead.iter().map(|&at| weights[at]).sum(), lead));
            let best: Option<(f32, _)> = scored.max_by(|a: &(f32, _), b| a.0.total_cmp(&b.0));
            let Some((log_odds, lead)) = best else { continue };
            let error = label - 1.0 / (1.0 + (-log_odds).exp());
            lead.iter().for_each(|&at| slopes[at] += error);
        }
        for ((weight, square), slope) in weights.iter_mut().zip(&mut squares).zip(slopes) {
            *square += slope * slope;
            *weight += STEP * slope / square.sqrt();
        }
    }
    features.into_iter().zip(weights).collect()
}

//! Logistic regression in which a case is as likely as its likeliest set of signs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use docket_audit::weights::{Signs, Weights};

const ROUNDS: usize = 150;
/// The first step. Each weight's steps then shrink with the slopes that it has seen (AdaGrad).
const STEP: f32 = 0.3;
/// How hard a weight is pulled back to its prior. Labels are few, and most signs rare.
const STIFFNESS: f32 = 3.0;
/// The same for a sign that has no prior: a word, which is diluted as it is.
const STIFFNESS_OF_WORDS: f32 = 0.7;
/// A word in fewer cases is an accident of those.
const FEWEST_CASES: usize = 4;
/// A lighter word is not worth its line.
const LIGHTEST: f32 = 0.06;

pub struct Case<'a> {
    pub is_so: bool,
    pub worth: f32,
    pub alternatives: Vec<&'a Signs>,
}

pub fn fit(cases: &[Case<'_>], prior: &Weights) -> Weights {
    let mut uses: BTreeMap<&str, usize> = prior.0.keys().map(|it| (&**it, FEWEST_CASES)).collect();
    for case in cases {
        let names = case.alternatives.iter().copied().flatten().map(|(name, _)| &**name);
        names.collect::<BTreeSet<_>>().into_iter().for_each(|it| *uses.entry(it).or_default() += 1);
    }
    let names: Vec<_> = uses.into_iter().filter(|it| it.1 >= FEWEST_CASES).map(|it| it.0).collect();
    let numbered = |signs: &&Signs| -> Vec<(usize, f32)> {
        let known = |(name, strength): &(String, f32)| {
            Some((names.binary_search(&&**name).ok()?, *strength))
        };
        signs.iter().filter_map(known).collect()
    };
    let rows: Vec<Vec<_>> =
        cases.iter().map(|it| it.alternatives.iter().map(numbered).collect()).collect();
    let beliefs: Vec<_> = names.iter().map(|name| prior.0.get(*name).copied()).collect();

    let mut weights: Vec<_> = beliefs.iter().map(|it| it.unwrap_or(0.0)).collect();
    let mut squares = vec![1.0_f32; weights.len()];
    for _ in 0..ROUNDS {
        let pull = |(now, belief): (&f32, &Option<f32>)| {
            belief.map_or(-STIFFNESS_OF_WORDS * now, |it| STIFFNESS * (it - now))
        };
        let mut slopes: Vec<_> = weights.iter().zip(&beliefs).map(pull).collect();
        for (case, alternatives) in cases.iter().zip(&rows) {
            let log_odds =
                |row: &[(usize, f32)]| row.iter().map(|&(at, it)| weights[at] * it).sum::<f32>();
            let scored = alternatives.iter().map(|row| (log_odds(row), row));
            let Some((log_odds, row)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            let error = case.worth * (f32::from(case.is_so) - 1.0 / (1.0 + (-log_odds).exp()));
            row.iter().for_each(|&(at, strength)| slopes[at] += error * strength);
        }
        for ((weight, square), slope) in weights.iter_mut().zip(&mut squares).zip(slopes) {
            *square += slope * slope;
            *weight += STEP * slope / square.sqrt();
        }
    }
    let kept = names.into_iter().zip(weights).filter(|(_, weight)| weight.abs() >= LIGHTEST);
    Weights(
        kept.map(|(name, weight)| (name.to_owned(), (weight * 100.0).round() / 100.0)).collect(),
    )
}

/// The file that [`Weights::parse`] reads.
pub fn file(weights: &Weights) -> Result<String, std::fmt::Error> {
    let mut file =
        String::from("# Log-odds for each sign. Written by the `train` example: do not edit.\n");
    for (name, weight) in weights.0.iter().collect::<BTreeMap<_, _>>() {
        writeln!(file, "{weight:.2}\t{name}")?;
    }
    Ok(file)
}

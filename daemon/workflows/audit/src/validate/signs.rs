//! What speaks for and against the work having been done, as a model weighs it.

use std::sync::LazyLock;

use docket_proto::Confidence::{High, Low, Medium};

use super::facts::Facts;
use super::snippet::Snippet;
use super::verdict::{Clue, Lean};
use crate::weights::{Signs, Weights};

/// How many lines on each side make up the place, and its wider surroundings.
const CLOSE: usize = 3;
const WIDE: usize = 10;
/// A score of a commit that has next to nothing to do with the case.
const IDLE_SCORE: f64 = 15.0;
/// Scores count by their logarithm, and this is the most that counts.
const MOST_STRENGTH: f64 = 4.0;

pub fn chance_of_done(signs: &Signs) -> f32 {
    static WEIGHTS: LazyLock<Weights> =
        LazyLock::new(|| Weights::parse(include_str!("../../weights/done.tsv")));
    WEIGHTS.probability(signs)
}

/// How far the best lead stands out: by its score, and above the last of the few best.
pub fn lead(facts: &Facts<'_>) -> (f32, f32) {
    let score = |at: usize| facts.leads.get(at).map_or(IDLE_SCORE, |it| it.score().max(IDLE_SCORE));
    let strength = |ratio: f64| ratio.ln().min(MOST_STRENGTH) as f32;
    (strength(score(0) / IDLE_SCORE), strength(score(0) / score(3)))
}

pub fn of(facts: &Facts<'_>, clues: &[Clue]) -> Signs {
    let deciding = clues.iter().map(|clue| clue.lean).min();
    let is = |leans: &[Lean]| deciding.is_some_and(|lean| leans.contains(&lean));
    let [merged, now] =
        [&facts.merged, &facts.now].map(|it| it.as_ref().and_then(|it| it.lines.as_ref()));
    let is_unchanged =
        |margin| merged.zip(now).is_some_and(|(a, b)| around(a, margin).eq(around(b, margin)));
    let has_turned = facts
        .names
        .iter()
        .any(|it| it.introduced.is_some() || (it.was_there && it.hits.is_empty()));
    let flags = [
        ("always", true),
        ("sure clue of a fix", is(&[Lean::Withdrawn, Lean::Done(High), Lean::Gone(High)])),
        ("fair clue of a fix", is(&[Lean::Done(Medium), Lean::Gone(Medium)])),
        ("weak clue of a fix", is(&[Lean::Done(Low), Lean::Gone(Low)])),
        ("sure clue of debt", clues.iter().any(|clue| clue.lean == Lean::Owed(High))),
        ("place unchanged", is_unchanged(CLOSE)),
        ("surroundings unchanged", is_unchanged(WIDE)),
        ("no place", now.is_none()),
        ("a name came or went", has_turned),
        ("promised", facts.case.candidate.is_promised),
        ("no lead", facts.leads.is_empty()),
    ];
    let (strength, margin) = lead(facts);
    // With no place, a lead rests on words alone.
    let leads = match now {
        Some(_) => [("strength of the lead", strength), ("margin of the lead", margin)],
        None => [
            ("strength of the lead, with no place", strength),
            ("margin of the lead, with no place", margin),
        ],
    };
    let flags = flags.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| (name, 1.0));
    flags.chain(leads).map(|(name, strength)| (name.to_owned(), strength)).collect()
}

fn around(lines: &Snippet, margin: usize) -> impl Iterator<Item = &str> {
    lines.source.lines(lines.around(margin)).map(str::trim)
}

//! One sentence on what leaving a concern undone costs.

use std::sync::LazyLock;

use super::clause::{Clause, SOME_SUBSTANCE};
use super::text::prose::Sentence;
use super::topic::Topic;
use super::wording::{self, Lexicon, embed};

const LONGEST_OUTCOME: usize = 110;

/// What comes right before an outcome that the reviewer fears.
static WARNING: LazyLock<Lexicon<()>> =
    LazyLock::new(|| wording::phrases(embed!("ratings/outcomes.toml")));

/// The reviewer's own warning if there is one, and else what such concerns tend to cost.
pub fn impact(concern: &[Sentence], topic: Option<Topic>, file: Option<&str>) -> String {
    let mut statements = concern.iter().filter(|sentence| !sentence.is_question());
    match statements.find_map(outcome) {
        Some(outcome) => format!("The review warns that leaving it can lead to {outcome}."),
        None => of_topic(topic, file),
    }
}

fn outcome(sentence: &Sentence) -> Option<String> {
    let clause = Clause::statement(sentence, WARNING.find(&sentence.words).next()?.words.end);
    // "Cause it to fail" does not follow "lead to".
    let is_noun = !clause.has_any(&["to"]) && clause.substance() >= SOME_SUBSTANCE;
    clause.written(LONGEST_OUTCOME).filter(|text| is_noun && !text.ends_with('?'))
}

fn of_topic(topic: Option<Topic>, file: Option<&str>) -> String {
    let place = file.unwrap_or("the code");
    let cost = match topic {
        Some(Topic::Security) => format!("{place} may have a security weakness"),
        Some(Topic::DataLoss) => format!("{place} may lose or corrupt data"),
        Some(Topic::Crash) => format!("{place} may crash or hang in the case that was raised"),
        Some(Topic::Race) => format!("{place} may misbehave under concurrent use"),
        Some(Topic::Leak) => format!("{place} may leak memory or other resources"),
        Some(Topic::WrongResult) => {
            format!("{place} may behave wrongly in the case that was raised")
        }
        Some(Topic::Layering) => format!("{place} stays tied to parts that it should not know of"),
        Some(Topic::Tests) => {
            format!("a gap in the tests around {place} can let a regression pass")
        }
        Some(Topic::Validation) => format!("bad input or state can pass unchecked through {place}"),
        Some(Topic::Errors) => format!("failures in {place} are easy to miss or hard to diagnose"),
        Some(Topic::Speed) => format!("{place} does more work than it needs to"),
        Some(Topic::Duplication) => format!("logic repeated in {place} can drift apart"),
        Some(Topic::Naming) => format!("unclear or inconsistent names in {place} mislead readers"),
        Some(Topic::DeadCode) => {
            format!("{place} carries parts that nobody needs but all must read")
        }
        Some(Topic::Docs) => format!("readers of {place} get a missing or misleading explanation"),
        Some(Topic::Structure) => format!("{place} is harder to read and change than it need be"),
        None => format!("{place} lacks a change that its review asked for"),
    };
    format!("Until this is done, {cost}.")
}

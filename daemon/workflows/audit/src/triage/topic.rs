//! What a concern is about, from which follows its rating.

use std::sync::LazyLock;

use docket_proto::{Dimension, Severity};
use serde::Deserialize;

use super::text::prose::Sentence;
use super::text::words::Word;
use super::wording::{self, Lexicon, embed};

/// The gravest comes first, and wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Topic {
    Security,
    DataLoss,
    Crash,
    Race,
    Leak,
    WrongResult,
    Layering,
    Tests,
    Validation,
    Errors,
    Speed,
    Duplication,
    Naming,
    DeadCode,
    Docs,
    Structure,
}

/// In their order.
const TOPICS: [Topic; 16] = {
    use Topic::*;
    [
        Security,
        DataLoss,
        Crash,
        Race,
        Leak,
        WrongResult,
        Layering,
        Tests,
        Validation,
        Errors,
        Speed,
        Duplication,
        Naming,
        DeadCode,
        Docs,
        Structure,
    ]
};

#[derive(Clone, Copy, Deserialize)]
enum Strength {
    /// The words settle the topic.
    Sure,
    Hint,
}

/// What a sentence adds to a topic's score, by the [`Strength`] of its words.
const SURE: u32 = 3;
const HINT: u32 = 1;
/// How many sentences of a concern may report a defect.
const DEFECT_REACH: usize = 4;
/// A defect outweighs a milder topic with as many words for it.
const DEFECT_FACTOR: u32 = 2;
/// Up to this score, "wrong" in a concern about names or docs is said of those.
const WRONG_WORDS_SCORE: u32 = 3 * SURE;
/// How many words before a defect a "not" still denies it.
const DENIAL_REACH: usize = 3;

static LEXICON: LazyLock<Lexicon<(Topic, Strength)>> =
    LazyLock::new(|| wording::signs(&[embed!("ratings/topics.toml")]));

/// Words of a defect, about something other than what the code does.
static NO_REPORT: LazyLock<Lexicon<()>> =
    LazyLock::new(|| wording::phrases(embed!("ratings/not_defects.toml")));

impl Topic {
    /// The title counts again, as it holds the point of the concern.
    pub fn of(title: &Sentence, concern: &[Sentence], path: &str) -> Option<(Self, Severity)> {
        let mut scores = TOPICS.map(|topic| (topic, 0));
        for (position, sentence) in [title].into_iter().chain(concern).enumerate() {
            for (score, weight) in scores.iter_mut().zip(weights(sentence)) {
                // A defect makes a finding urgent, so it takes plain words, said early, to claim one.
                let is_stray = score.0.is_defect() && (weight < SURE || position > DEFECT_REACH);
                score.1 += if is_stray { 0 } else { weight * if position == 0 { 2 } else { 1 } };
            }
        }
        // What is wrong with a name or a comment is no wrong behaviour.
        let is_about_words =
            [Self::Naming, Self::Docs].iter().any(|&t| scores[t as usize].1 > SURE);
        if is_about_words && scores[Self::WrongResult as usize].1 <= WRONG_WORDS_SCORE {
            scores[Self::WrongResult as usize].1 = 0;
        }
        let weighed = scores.into_iter().filter_map(|(topic, score)| match topic.is_defect() {
            true => (score >= SURE).then_some((topic, score * DEFECT_FACTOR)),
            false => (score > 0).then_some((topic, score)),
        });
        let topic = weighed.rev().max_by_key(|entry| entry.1).map(|entry| entry.0);
        let topic = match (topic, Self::of_file(path)) {
            (Some(Self::Security), _) | (_, None) => topic,
            (Some(topic), Some(Self::Tests)) if topic >= Self::Duplication => Some(topic),
            (_, of_file) => of_file,
        }?;
        // A hint, or the kind of file, says what it is about and not that it matters.
        let is_plain = scores[topic as usize].1 >= SURE;
        Some((topic, if is_plain { topic.severity() } else { Severity::Info }))
    }

    pub fn is_in(sentence: &Sentence) -> bool {
        LEXICON.find(&sentence.words).next().is_some()
    }

    pub fn is_defect_in(sentence: &Sentence) -> bool {
        TOPICS
            .iter()
            .zip(weights(sentence))
            .any(|(topic, weight)| topic.is_defect() && weight == SURE)
    }

    /// What is wrong in a test or a manual is a fault of the tests or the docs.
    fn of_file(path: &str) -> Option<Self> {
        let path = path.to_ascii_lowercase();
        let mut parts = path.split(['/', '.', '_', '-']);
        if [".md", ".mdx", ".rst", ".adoc"].iter().any(|ending| path.ends_with(ending)) {
            Some(Self::Docs)
        } else {
            parts.any(|part| matches!(part, "test" | "tests" | "spec")).then_some(Self::Tests)
        }
    }

    pub fn is_defect(self) -> bool {
        self <= Self::Layering
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::Security | Self::DataLoss => Severity::Critical,
            Self::Tests => Severity::Info,
            _ if self <= Self::Speed => Severity::Warning,
            _ => Severity::Info,
        }
    }

    pub fn dimension(self) -> Dimension {
        match self {
            Self::Security | Self::DataLoss | Self::Crash => Dimension::Bugs,
            Self::Race | Self::Leak | Self::WrongResult => Dimension::Bugs,
            Self::Layering => Dimension::Arch,
            Self::Tests => Dimension::Tests,
            Self::Validation | Self::Errors => Dimension::Defense,
            Self::Duplication | Self::Naming | Self::Structure => Dimension::Cohesion,
            Self::DeadCode | Self::Docs => Dimension::Slop,
            Self::Speed => Dimension::Unknown,
        }
    }

    /// The topic that stands for a dimension which a reviewer named.
    pub fn typical_of(dimension: Dimension) -> Option<Self> {
        use Topic::*;
        let typical = [WrongResult, Layering, Tests, Validation, Structure, DeadCode];
        typical.into_iter().find(|topic| topic.dimension() == dimension)
    }
}

/// The strongest sign of each topic in a sentence.
fn weights(sentence: &Sentence) -> [u32; TOPICS.len()] {
    let mut weights = [0; TOPICS.len()];
    let is_no_report = NO_REPORT.find(&sentence.words).next().is_some();
    for hit in LEXICON.find(&sentence.words) {
        let (topic, weight) = match hit.value {
            (topic, Strength::Sure) => (topic, SURE),
            (topic, Strength::Hint) => (topic, HINT),
        };
        let before = &sentence.text[..sentence.words[hit.words.start].span.start];
        let is_aside = before.matches(" (").count() > before.matches(')').count();
        if !(topic.is_defect()
            && (is_no_report || is_aside || is_denied(&sentence.words[..hit.words.start])))
        {
            weights[topic as usize] = weights[topic as usize].max(weight);
        }
    }
    weights
}

/// "Not a bug", "no leak".
fn is_denied(before: &[Word]) -> bool {
    let clause = before.iter().rev().take(DENIAL_REACH).take_while(|word| !word.is_boundary());
    clause.into_iter().any(|word| word.is_any(&["not", "no", "never"]))
}

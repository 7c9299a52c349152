//! What a finding's title says, as far as its words tell one problem from another.

use std::sync::LazyLock;

use docket_text::stop_words::FUNCTION_WORDS;
use docket_text::{BuiltInRegex, Folding, Share, TermSet, Vocabulary, regex};

/// The one term for every way of saying that something is not there.
const LACK: &str = "not";
const LACKING: &str = "no not never without missing misses lack lacks lacking omit omits omitted \
    absent cannot isn aren doesn don didn wasn hasn";
/// They carry a sentence, and name nothing.
const LIGHT_WORDS: &str = "has have had was were been being does do did t s its this that there \
    still again also into made makes gets any";
/// What stands on either side of these may not change sides.
const DIRECTED: [&str; 6] = ["to", "into", "before", "after", "than", "over"];

pub struct Title {
    pub terms: TermSet,
    /// Each word as written in lower case, with its term if it is telling.
    words: Vec<(String, Option<String>)>,
}

impl Title {
    pub fn read(text: &str) -> Self {
        static WORD: LazyLock<BuiltInRegex> =
            LazyLock::new(|| regex(r"[\p{L}\p{N}]+|[<>=&|+%#]+|!="));
        static VOCABULARY: LazyLock<Vocabulary> =
            LazyLock::new(|| Vocabulary::new(Folding::Stem, &[FUNCTION_WORDS, LIGHT_WORDS]));

        let word = |(at, found): (usize, regex::Match<'_>)| {
            let lower = found.as_str().to_lowercase();
            let term = match found.as_str() {
                // As in "plan A".
                "A" if at > 0 => Some(lower.clone()),
                _ if LACKING.split_whitespace().any(|it| it == lower) => Some(LACK.into()),
                _ => VOCABULARY.term(&lower).map(Into::into),
            };
            (lower, term)
        };
        let words: Vec<_> = WORD.get().find_iter(text).enumerate().map(word).collect();
        Self { terms: words.iter().filter_map(|(_, term)| term.clone()).collect(), words }
    }

    pub fn score(&self, other: &Self) -> Share {
        self.terms.overlap(&other.terms).of_all()
    }

    /// Whether one says something that rules the other out, rather than only saying more.
    pub fn differs_from(&self, other: &Self) -> bool {
        let overlap = self.terms.overlap(&other.terms);
        let (our_numbers, their_numbers) = (self.numbers(), other.numbers());
        overlap.shared < overlap.ours.min(overlap.theirs)
            || self.terms.contains(LACK) != other.terms.contains(LACK)
            || (!our_numbers.is_empty()
                && !their_numbers.is_empty()
                && our_numbers != their_numbers)
            || self.swaps_in_place(other)
            || self.directions().any(|(from, to)| other.directions().any(|it| it == (to, from)))
    }

    fn numbers(&self) -> Vec<&str> {
        self.terms.iter().filter(|term| term.starts_with(|c: char| c.is_ascii_digit())).collect()
    }

    /// The same sentence but for one or two places, as "logging in" and "logging out", or "user
    /// deletes admin" and "admin deletes user".
    fn swaps_in_place(&self, other: &Self) -> bool {
        let pairs = self.words.iter().zip(&other.words);
        let unlike = pairs.filter(|((_, ours), (_, theirs))| ours != theirs).count();
        self.words.len() == other.words.len() && (1..=2).contains(&unlike)
    }

    /// The terms on the two sides of each word such as "to".
    fn directions(&self) -> impl Iterator<Item = (&str, &str)> {
        let directed = (0..self.words.len()).filter(|&at| DIRECTED.contains(&&*self.words[at].0));
        directed.take(DIRECTED.len()).filter_map(|at| {
            let before = self.words[..at].iter().rev().find_map(|(_, term)| term.as_deref())?;
            let after = self.words[at + 1..].iter().find_map(|(_, term)| term.as_deref())?;
            (before != after).then_some((before, after))
        })
    }
}

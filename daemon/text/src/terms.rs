//! Terms: the words that say what a text is about, each in one spelling.

use std::borrow::Cow;
use std::collections::HashSet;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use crate::Overlap;

/// In bytes. No English word is longer, and the stemmer's time can grow with the square of it.
const LONGEST_STEMMED: usize = 64;

/// Which forms of a word are one term.
#[derive(Clone, Copy, Debug)]
pub enum Folding {
    /// All that have one [`stem`]: "retry", "retries", "retried".
    Stem,
    /// A word with and without a plural `s`, for measures that a user can work out by hand.
    Plural,
}

/// Says which words are terms, and how each is spelled.
pub struct Vocabulary {
    folding: Folding,
    shortest: usize,
    stop_words: HashSet<&'static str>,
}

impl Vocabulary {
    /// Each of `stop_lists` has lower-case words, set apart by white space.
    pub fn new(folding: Folding, stop_lists: &[&'static str]) -> Self {
        let stop_words = stop_lists.iter().flat_map(|list| list.split_whitespace()).collect();
        Self { folding, shortest: 1, stop_words }
    }

    /// Leaves out words of fewer characters.
    pub fn shortest(self, characters: usize) -> Self {
        Self { shortest: characters, ..self }
    }

    /// The term for a word in any letter case, unless it is left out.
    pub fn term<'a>(&self, word: &'a str) -> Option<Cow<'a, str>> {
        if !has_characters(word, self.shortest) {
            return None;
        }
        match lowercase(word) {
            lower if self.stop_words.contains(&*lower) => None,
            Cow::Borrowed(lower) => Some(self.folding.apply(lower)),
            Cow::Owned(lower) => Some(self.folding.apply(&lower).into_owned().into()),
        }
    }

    /// The terms among [`words`](crate::words()) or [`name_parts`](crate::name_parts).
    pub fn terms<'a>(&self, words: impl Iterator<Item = &'a str>) -> TermSet {
        words.filter_map(|word| self.term(word)).map(Cow::into_owned).collect()
    }
}

impl Folding {
    fn apply(self, lower: &str) -> Cow<'_, str> {
        match self {
            Self::Stem => stem(lower),
            Self::Plural => singular(lower).into(),
        }
    }
}

/// The Snowball English stem of a lower-case word.
pub fn stem(word: &str) -> Cow<'_, str> {
    match word.len() {
        ..=LONGEST_STEMMED => Stemmer::create(Algorithm::English).stem(word),
        _ => word.into(),
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|it| !it.ends_with('s') && has_characters(it, 3)).unwrap_or(word)
}

fn has_characters(word: &str, least: usize) -> bool {
    word.chars().take(least).count() == least
}

/// It copies only a word that has a capital, or may have one.
pub fn lowercase(word: &str) -> Cow<'_, str> {
    match word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        true => word.into(),
        false => word.to_lowercase().into(),
    }
}

/// Distinct terms, in alphabetical order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TermSet(Vec<String>);

impl TermSet {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn contains(&self, term: &str) -> bool {
        self.0.binary_search_by(|own| own.as_str().cmp(term)).is_ok()
    }

    pub fn overlap(&self, other: &Self) -> Overlap {
        Overlap::of_sorted(&self.0, &other.0)
    }
}

impl FromIterator<String> for TermSet {
    fn from_iter<I: IntoIterator<Item = String>>(terms: I) -> Self {
        Vec::from_iter(terms).into()
    }
}

impl From<Vec<String>> for TermSet {
    fn from(mut terms: Vec<String>) -> Self {
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }
}

/// A term's hash, for where terms are many and their spelling is not needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TermId(u64);

impl TermId {
    pub fn of(term: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(term.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stop_words::{CHANGE_WORDS, FUNCTION_WORDS, REVIEW_FILLER};
    use crate::words;

    fn terms(vocabulary: &Vocabulary, text: &str) -> Vec<String> {
        vocabulary.terms(words(text)).0
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        let vocabulary = Vocabulary::new(Folding::Stem, &[FUNCTION_WORDS, REVIEW_FILLER]);
        for text in ["We should cache the retries", "Caching isn't RETRIED, I think: retry"] {
            assert_eq!(terms(&vocabulary, text), ["cach", "retri"], "{text}");
        }
    }

    #[test]
    fn only_a_plural_s_is_folded_if_so_asked() {
        let vocabulary = Vocabulary::new(Folding::Plural, &[FUNCTION_WORDS]);
        assert_eq!(
            terms(&vocabulary, "The Bills of 2 gas class ÉTÉS billed"),
            ["2", "bill", "billed", "class", "gas", "été"]
        );
    }

    #[test]
    fn length_counts_characters() {
        let vocabulary = Vocabulary::new(Folding::Plural, &[]).shortest(3);
        assert_eq!(terms(&vocabulary, "éé ééé ab abc"), ["abc", "ééé"]);
        assert_eq!(Vocabulary::new(Folding::Stem, &[]).term(""), None);
    }

    #[test]
    fn an_endless_word_is_not_stemmed() {
        let word = "ay".repeat(50_000) + "ing";
        assert_eq!(stem(&word), word);
    }

    #[test]
    fn each_stop_word_is_listed_once_and_can_match() {
        let all = [FUNCTION_WORDS, REVIEW_FILLER, CHANGE_WORDS].join(" ");
        let mut seen = HashSet::new();
        for word in all.split_whitespace() {
            assert!(word.bytes().all(|byte| byte.is_ascii_lowercase()), "{word}");
            assert!(seen.insert(word), "{word}");
        }
        assert_eq!(FUNCTION_WORDS.split_whitespace().count(), 20);
    }
}

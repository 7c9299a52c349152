//! How alike descriptions are, without comparing every pair.

use std::collections::{BTreeSet, HashMap, HashSet};

const STOP_WORDS: [&str; 43] = [
    "an", "and", "any", "are", "as", "at", "be", "by", "can", "for", "from", "has", "have", "how",
    "if", "in", "into", "is", "it", "its", "not", "of", "on", "or", "should", "skill", "that",
    "the", "their", "this", "to", "use", "used", "user", "users", "using", "want", "wants", "when",
    "whenever", "with", "you", "your",
];

pub fn content_words(text: &str) -> BTreeSet<String> {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| word.chars().count() >= 2 && !STOP_WORDS.contains(word));
    let singular = |word: &str| match word.strip_suffix('s') {
        Some(stem) if word.chars().count() >= 4 => stem.to_owned(),
        _ => word.to_owned(),
    };
    words.map(singular).collect()
}

/// Descriptions are known by their place in the list that it was made from.
pub struct Likeness {
    words: Vec<BTreeSet<String>>,
    holders: HashMap<String, Vec<usize>>,
}

impl Likeness {
    pub fn new<'a>(descriptions: impl Iterator<Item = &'a str>) -> Self {
        let words: Vec<_> = descriptions.map(content_words).collect();
        let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, words) in words.iter().enumerate() {
            words.iter().for_each(|word| holders.entry(word.clone()).or_default().push(index));
        }
        Self { words, holders }
    }

    pub fn words(&self, index: usize) -> &BTreeSet<String> {
        &self.words[index]
    }

    /// The Jaccard index of their content words.
    pub fn similarity(&self, a: usize, b: usize) -> f64 {
        let shared = self.words[a].intersection(&self.words[b]).count();
        shared as f64 / (self.words[a].len() + self.words[b].len() - shared).max(1) as f64
    }

    /// The others whose similarity to this one is at least `least`.
    pub fn alike(&self, index: usize, least: f64) -> impl Iterator<Item = (usize, f64)> {
        let mut holders: Vec<_> =
            self.words[index].iter().map(|word| &self.holders[word]).collect();
        holders.sort_by_key(|holders| holders.len());
        // Such a one lacks only so many of these words, so it has one of any more: take the rarest.
        let may_lack = (holders.len() as f64 * (1.0 - least) + 1e-9) as usize;
        let mut seen = HashSet::from([index]);
        let candidates = holders.into_iter().take(may_lack + 1).flatten().copied();
        candidates
            .filter(move |&other| seen.insert(other))
            .map(move |other| (other, self.similarity(index, other)))
            .filter(move |&(_, similarity)| similarity >= least)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn content_words_leave_out_stop_words_and_plurals() {
        let words = content_words("Use when a PDF's pages, or 2 gas bills, need OCR.");
        assert_eq!(Vec::from_iter(words), ["bill", "gas", "need", "ocr", "page", "pdf"]);
    }

    proptest! {
        #[test]
        fn the_index_finds_what_comparing_all_would(
            texts in prop::collection::vec("(w[a-g] ){0,12}", 2..12),
            least in prop::sample::select(&[0.5, 0.8]),
        ) {
            let likeness = Likeness::new(texts.iter().map(String::as_str));
            let found: BTreeSet<_> = likeness.alike(0, least).map(|(other, _)| other).collect();
            let all = (1..texts.len()).filter(|&other| likeness.similarity(0, other) >= least);
            prop_assert_eq!(found, all.collect());
        }
    }
}

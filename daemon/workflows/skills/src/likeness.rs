//! How alike descriptions are, without comparing every pair.

use std::collections::HashSet;
use std::sync::LazyLock;

use docket_text::stop_words::FUNCTION_WORDS;
use docket_text::{Folding, Share, TermIndex, TermSet, Vocabulary, words};

/// Words that any description might hold.
const DESCRIPTION_FILLER: &str = "any can has have how if into its not should skill that their \
    this use used user users using want wants whenever you your";

fn content_words(text: &str) -> TermSet {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
        Vocabulary::new(Folding::Plural, &[FUNCTION_WORDS, DESCRIPTION_FILLER]).shortest(2)
    });
    VOCABULARY.terms(words(text))
}

/// Descriptions are known by their place in the list that it was made from.
pub struct Likeness {
    words: Vec<TermSet>,
    index: TermIndex,
}

impl Likeness {
    pub fn new<'a>(descriptions: impl Iterator<Item = &'a str>) -> Self {
        let words: Vec<_> = descriptions.map(content_words).collect();
        let mut index = TermIndex::default();
        words.iter().enumerate().for_each(|(place, words)| index.add(place, words));
        Self { words, index }
    }

    pub fn words(&self, place: usize) -> &TermSet {
        &self.words[place]
    }

    /// The Jaccard index of their content words.
    pub fn similarity(&self, a: usize, b: usize) -> Share {
        self.words[a].overlap(&self.words[b]).of_all()
    }

    /// The others whose similarity to this one is at least `least`.
    pub fn alike(&self, place: usize, least: Share) -> impl Iterator<Item = (usize, Share)> {
        let mut seen = HashSet::from([place]);
        (self.index.candidates(&self.words[place], least))
            .filter(move |&other| seen.insert(other))
            .map(move |other| (other, self.similarity(place, other)))
            .filter(move |&(_, similarity)| similarity >= least)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn content_words_leave_out_stop_words_and_plurals() {
        let words = content_words("Use when a PDF's pages, or 2 gas bills, need OCR.");
        assert_eq!(Vec::from_iter(words.iter()), ["bill", "gas", "need", "ocr", "page", "pdf"]);
    }

    proptest! {
        #[test]
        fn the_index_finds_what_comparing_all_would(
            texts in prop::collection::vec("(w[a-g] ){0,12}", 2..12),
            least in prop::sample::select(&[50, 80]).prop_map(Share::percent),
        ) {
            let likeness = Likeness::new(texts.iter().map(String::as_str));
            let found: BTreeSet<_> = likeness.alike(0, least).map(|(other, _)| other).collect();
            let all = (1..texts.len()).filter(|&other| likeness.similarity(0, other) >= least);
            prop_assert_eq!(found, all.collect());
        }
    }
}

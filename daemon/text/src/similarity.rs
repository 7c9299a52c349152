//! How alike two texts are by their terms, and which of many are worth comparing.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use crate::{TermId, TermSet};

/// How many terms two texts share, and how many each has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    pub shared: usize,
    pub ours: usize,
    pub theirs: usize,
}

impl Overlap {
    /// An item that is repeated counts as often as both lists have it.
    pub fn of_sorted<T: Ord>(ours: &[T], theirs: &[T]) -> Self {
        let (mut our_place, mut their_place, mut shared) = (0, 0, 0);
        while let Some((our, their)) = ours.get(our_place).zip(theirs.get(their_place)) {
            let order = our.cmp(their);
            shared += usize::from(order.is_eq());
            our_place += usize::from(order.is_le());
            their_place += usize::from(order.is_ge());
        }
        Self { shared, ours: ours.len(), theirs: theirs.len() }
    }

    /// The Jaccard index: shared terms over all terms.
    pub fn of_all(self) -> Share {
        Share::new(self.shared, self.ours + self.theirs - self.shared)
    }

    /// The Dice coefficient: shared terms over the mean of the two counts.
    pub fn of_mean(self) -> Share {
        Share::new(2 * self.shared, self.ours + self.theirs)
    }

    pub fn of_smaller(self) -> Share {
        Share::new(self.shared, self.ours.min(self.theirs))
    }

    pub fn of_ours(self) -> Share {
        Share::new(self.shared, self.ours)
    }
}

/// From 0 to 1. A fraction, so that a threshold is met exactly.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    part: u32,
    whole: u32,
}

impl Share {
    pub const ALL: Self = Self::new(1, 1);

    /// A share of nothing is 0: two texts without terms are not alike.
    pub const fn new(part: usize, whole: usize) -> Self {
        Self { part: part as u32, whole: if whole == 0 { 1 } else { whole as u32 } }
    }

    pub const fn percent(part: usize) -> Self {
        Self::new(part, 100)
    }

    pub fn as_f64(self) -> f64 {
        f64::from(self.part) / f64::from(self.whole)
    }
}

impl Ord for Share {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| u64::from(a.part) * u64::from(b.whole);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Share {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Share {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Share {}

/// Finds the texts that may be like a given one, without comparing it with them all.
#[derive(Default)]
pub struct TermIndex {
    holders: HashMap<TermId, Vec<usize>>,
}

impl TermIndex {
    /// A text with several wordings is added once for each, in a row.
    pub fn add(&mut self, text: usize, terms: &TermSet) {
        for term in terms.iter() {
            let holders = self.holders.entry(TermId::of(term)).or_default();
            holders.extend((holders.last() != Some(&text)).then_some(text));
        }
    }

    /// Every text that shares `least` of `terms`, and some that do not. One may come several times.
    ///
    /// Such a text lacks only so many of the terms, so it has one of any more: the rarest are taken.
    pub fn candidates(
        &self,
        terms: &TermSet,
        least: Share,
    ) -> impl Iterator<Item = usize> + use<'_> {
        let holders = |term| self.holders.get(&TermId::of(term)).map_or(&[][..], Vec::as_slice);
        let mut lists: Vec<_> = terms.iter().map(holders).collect();
        lists.sort_by_key(|list| list.len());
        let needed = (lists.len() * least.part as usize).div_ceil(least.whole as usize);
        lists.truncate((lists.len() + 1).saturating_sub(needed));
        lists.into_iter().flatten().copied()
    }
}

/// How many texts use each term. The fewer, the more it says that two of them share it.
#[derive(Default)]
pub struct Rarity {
    texts: u32,
    uses: HashMap<TermId, u32>,
}

impl Rarity {
    pub fn count_text(&mut self, terms: impl Iterator<Item = TermId>) {
        self.texts += 1;
        for term in terms.collect::<HashSet<_>>() {
            *self.uses.entry(term).or_default() += 1;
        }
    }

    /// The term's inverse document frequency, which is above 0.
    pub fn weight(&self, term: TermId) -> f64 {
        // As if there were some more texts, lest among a few the words of their one subject be the
        // commonest and count for least.
        const UNSEEN: f64 = 100.0;
        let uses = self.uses.get(&term).copied().unwrap_or(1);
        ((f64::from(self.texts) + UNSEEN) / f64::from(uses)).ln_1p()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn set(text: &str) -> TermSet {
        crate::words(text).map(String::from).collect()
    }

    #[test]
    fn each_measure_has_its_own_whole() {
        let overlap = set("a b c d e").overlap(&set("e d x"));
        assert_eq!(overlap, Overlap { shared: 2, ours: 5, theirs: 3 });
        assert_eq!(
            [overlap.of_all(), overlap.of_mean(), overlap.of_smaller(), overlap.of_ours()],
            [Share::new(1, 3), Share::percent(50), Share::new(2, 3), Share::percent(40)]
        );
    }

    #[test]
    fn repeats_count_as_often_as_both_have_them() {
        assert_eq!(Overlap::of_sorted(&[1, 1, 1, 2], &[1, 1, 3]).shared, 2);
    }

    #[test]
    fn texts_without_terms_are_not_alike() {
        assert_eq!(set("").overlap(&set("")).of_all().as_f64(), 0.0);
        assert!(Share::new(0, 0) < Share::percent(1));
    }

    #[test]
    fn a_term_weighs_less_for_each_text_that_has_it() {
        let [common, rare, unseen] = ["a", "b", "c"].map(TermId::of);
        let mut rarity = Rarity::default();
        rarity.count_text([common, rare, rare].into_iter());
        rarity.count_text([common].into_iter());
        assert!(0.0 < rarity.weight(common) && rarity.weight(common) < rarity.weight(rare));
        assert_eq!(rarity.weight(rare), rarity.weight(unseen));
    }

    proptest! {
        #[test]
        fn the_index_misses_nothing_that_comparing_all_would_find(
            texts in prop::collection::vec("([a-g] ){0,12}", 2..12),
            percent in 1..=100_usize,
        ) {
            let (sets, least) = (Vec::from_iter(texts.iter().map(|it| set(it))), Share::percent(percent));
            let mut index = TermIndex::default();
            sets.iter().enumerate().for_each(|(text, terms)| index.add(text, terms));
            let found: HashSet<_> = index.candidates(&sets[0], least).collect();
            for (text, terms) in sets.iter().enumerate() {
                prop_assert!(sets[0].overlap(terms).of_ours() < least || found.contains(&text));
            }
        }
    }
}

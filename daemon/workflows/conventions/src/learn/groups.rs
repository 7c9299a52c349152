//! Puts threads that share rare words together, and alike groups next to each other.

use std::collections::HashMap;

use docket_text::{Rarity, TermId};

const LARGEST_GROUP: usize = 10;
const NEIGHBOURS: usize = 6;
/// A word in more threads than this joins none, which also bounds the work.
const MOST_USES: usize = 150;
/// The cosine from which two threads may be one group, and not only neighbours.
const ALIKE: f64 = 0.12;

/// The places of `texts`, each once.
pub fn of(texts: &[Vec<TermId>]) -> Vec<Vec<usize>> {
    let edges = edges(texts);
    // Each run of groups is kept at the place of one of its texts.
    let mut runs: Vec<_> = (0..texts.len()).map(|at| vec![vec![at]]).collect();
    let mut home: Vec<_> = (0..texts.len()).collect();
    for is_grouping in [true, false] {
        for &(likeness, one, other) in &edges {
            let (one, other) = (home[one].min(home[other]), home[one].max(home[other]));
            let fits =
                || likeness >= ALIKE && runs[one][0].len() + runs[other][0].len() <= LARGEST_GROUP;
            if one == other || is_grouping && !fits() {
                continue;
            }
            let joining = std::mem::take(&mut runs[other]);
            joining.iter().flatten().for_each(|&at| home[at] = one);
            match is_grouping {
                true => runs[one][0].extend(joining.into_iter().flatten()),
                false => runs[one].extend(joining),
            }
        }
    }
    runs.into_iter().flatten().collect()
}

/// Each text's nearest neighbours, the most alike pairs first.
fn edges(texts: &[Vec<TermId>]) -> Vec<(f64, usize, usize)> {
    let (mut rarity, mut holders) = (Rarity::default(), HashMap::<_, Vec<_>>::new());
    for (at, terms) in texts.iter().enumerate() {
        rarity.count_text(terms.iter().copied());
        terms.iter().for_each(|&term| holders.entry(term).or_default().push(at));
    }
    let square = |term: &TermId| rarity.weight(*term).powi(2);
    let lengths: Vec<_> =
        texts.iter().map(|it| it.iter().map(square).sum::<f64>().sqrt()).collect();
    let by_likeness = |a: &(f64, usize, usize), b: &(f64, usize, usize)| {
        b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2)))
    };
    let mut edges = Vec::new();
    for (at, terms) in texts.iter().enumerate() {
        let mut shared = HashMap::<_, f64>::new();
        for term in terms.iter().filter(|it| holders[it].len() <= MOST_USES) {
            let weight = square(term);
            holders[term]
                .iter()
                .filter(|&&other| other != at)
                .for_each(|&other| *shared.entry(other).or_default() += weight);
        }
        let mut own: Vec<_> = shared
            .into_iter()
            .map(|(other, sum)| (sum / (lengths[at] * lengths[other]), at, other))
            .collect();
        own.sort_by(by_likeness);
        edges.extend(own.into_iter().take(NEIGHBOURS));
    }
    edges.sort_by(by_likeness);
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alike_texts_are_grouped_and_none_is_lost() {
        let texts = ["queue limit", "docs link", "queue bound limit", "alone", "docs link broken"];
        let texts = texts.map(|it| it.split(' ').map(TermId::of).collect());
        assert_eq!(of(&texts), [vec![0, 2], vec![1, 4], vec![3]]);
        let many = of(&vec![vec![TermId::of("queue")]; 25]);
        assert!(many.iter().all(|it| it.len() <= LARGEST_GROUP) && many.concat().len() == 25);
    }
}

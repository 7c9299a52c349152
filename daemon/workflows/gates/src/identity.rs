//! Tells which stored finding a report is, by its words and its place.
//!
//! No report is compared with every finding. A title that scores at least `t` must share that part
//! of the report's words, so it holds one of the rarest `1 - t` of them, and an index finds those.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use super::run::Tracked;
use super::submission::Report;

const FILLERS: [&str; 20] = [
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "in", "is", "it", "of", "on",
    "or", "the", "to", "when", "with",
];

const REWORDED: Score = Score { shared: 6, all: 10 };
const NEARBY: Score = Score { shared: 3, all: 10 };
const MOVED: Score = Score { shared: 8, all: 10 };
const SAME: Score = Score { shared: 1, all: 1 };
const NEARBY_LINES: u32 = 10;

/// The rules in turn. The best pairs go first in any case, so looking for them alone first changes
/// no outcome; it keeps a list of near-identical titles from pairing each with all.
const PASSES: [(Reach, Score); 6] = [
    (Reach::Lines(0), SAME),
    (Reach::Artifact, SAME),
    (Reach::Artifact, REWORDED),
    (Reach::Lines(NEARBY_LINES), NEARBY),
    (Reach::Elsewhere, SAME),
    (Reach::Elsewhere, MOVED),
];

/// Bounds the time and memory of one pass.
const COMPARISON_LIMIT: usize = 4_000_000;

/// So many titles resemble each other that comparing them would take too long.
#[derive(Debug)]
pub struct TooAlike;

#[derive(Clone, Copy)]
enum Reach {
    /// The same artifact, at most this far apart.
    Lines(u32),
    Artifact,
    /// Another artifact.
    Elsewhere,
}

/// The words of a title that tell it from others.
pub struct Words(BTreeSet<String>);

impl Words {
    pub fn of(title: &str) -> Self {
        let title = title.to_lowercase();
        let words = title.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty() && !FILLERS.contains(word));
        Self(words.map(|word| singular(word).to_owned()).collect())
    }

    pub fn score(&self, other: &Self) -> Score {
        let shared = self.0.intersection(&other.0).count();
        let all = (self.0.len() + other.0.len() - shared).max(1);
        Score { shared: shared as u32, all: all as u32 }
    }
}

fn singular(word: &str) -> &str {
    let stem = word.strip_suffix('s');
    stem.filter(|stem| !stem.ends_with('s') && stem.chars().count() >= 3).unwrap_or(word)
}

/// Shared words over all words. A fraction, so that a threshold is met exactly.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub shared: u32,
    pub all: u32,
}

impl Score {
    pub fn compare(self, other: Self) -> Ordering {
        let cross = |a: Self, b: Self| u64::from(a.shared) * u64::from(b.all);
        cross(self, other).cmp(&cross(other, self))
    }
}

/// Whether a report cannot be the finding that it names.
pub fn contradicts(report: &Report, finding: &Tracked) -> bool {
    let words = Words::of(&report.title);
    finding.artifact.as_ref().is_some_and(|artifact| *artifact != report.artifact)
        && finding.title.is_some()
        && finding.titles().all(|title| Words::of(title).score(&words).shared == 0)
}

/// What a stored finding may still be matched by.
#[derive(Clone, Copy, PartialEq)]
pub enum Availability {
    Taken,
    InPlace,
    Anywhere,
}

/// For each of one reviewer's reports, the finding that it is. No finding is given twice.
pub fn pair(
    reports: &[&Report],
    findings: &[Tracked],
    mut availability: Vec<Availability>,
) -> Result<Vec<Option<usize>>, TooAlike> {
    let mut paired = vec![None; reports.len()];
    if reports.is_empty() {
        return Ok(paired);
    }
    let words: Vec<_> = reports.iter().map(|report| Words::of(&report.title)).collect();
    let titles: Vec<_> = findings.iter().map(distinct_titles).collect();
    let index = Index::of(findings, &titles);

    for (reach, least) in PASSES {
        let (mut pairs, mut comparisons) = (Vec::new(), 0);
        for (at, report) in reports.iter().enumerate().filter(|(at, _)| paired[*at].is_none()) {
            for stored in index.candidates(report, &words[at], reach, least) {
                let finding = &findings[stored];
                let is_allowed = match reach {
                    Reach::Elsewhere => {
                        availability[stored] == Availability::Anywhere
                            && finding.artifact.as_ref() != Some(&report.artifact)
                    }
                    _ => availability[stored] != Availability::Taken,
                };
                if !is_allowed {
                    continue;
                }
                comparisons += 1;
                let scores = titles[stored].iter().map(|title| title.score(&words[at]));
                let best = scores.max_by(|a, b| a.compare(*b));
                let distance =
                    report.line.zip(finding.line).map_or(u32::MAX, |(a, b)| a.abs_diff(b));
                let enough = best.filter(|best| best.compare(least).is_ge());
                pairs.extend(enough.map(|score| (score, (distance, stored, at))));
            }
            if comparisons > COMPARISON_LIMIT {
                return Err(TooAlike);
            }
        }
        pairs.sort_unstable_by(|a, b| b.0.compare(a.0).then(a.1.cmp(&b.1)));
        for (_, (_, stored, at)) in pairs {
            if paired[at].is_none() && availability[stored] != Availability::Taken {
                (paired[at], availability[stored]) = (Some(stored), Availability::Taken);
            }
        }
    }
    Ok(paired)
}

fn distinct_titles(finding: &Tracked) -> Vec<Words> {
    finding.titles().collect::<BTreeSet<_>>().into_iter().map(Words::of).collect()
}

/// Positions of findings.
#[derive(Default)]
struct Index<'a> {
    /// By artifact and word. With no artifact, those of every artifact.
    by_word: HashMap<(Option<&'a str>, &'a str), Vec<usize>>,
    by_line: BTreeSet<(&'a str, u32, usize)>,
}

impl<'a> Index<'a> {
    fn of(findings: &'a [Tracked], titles: &'a [Vec<Words>]) -> Self {
        let mut index = Self::default();
        for (at, (finding, titles)) in findings.iter().zip(titles).enumerate() {
            let artifact = finding.artifact.as_deref();
            index
                .by_line
                .extend(artifact.zip(finding.line).map(|(artifact, line)| (artifact, line, at)));
            for word in titles.iter().flat_map(|title| &title.0) {
                for scope in [None, artifact] {
                    let holders = index.by_word.entry((scope, word)).or_default();
                    holders.extend((holders.last() != Some(&at)).then_some(at));
                }
            }
        }
        index
    }

    /// Every finding within `reach` that may score `least`, and some that do not.
    fn candidates(
        &self,
        report: &'a Report,
        words: &'a Words,
        reach: Reach,
        least: Score,
    ) -> Vec<usize> {
        let artifact = &*report.artifact;
        let scope = match (reach, report.line) {
            (Reach::Lines(_), None) => return Vec::new(),
            (Reach::Lines(apart), Some(line)) => {
                let (first, last) = (line.saturating_sub(apart), line.saturating_add(apart));
                let near = self.by_line.range((artifact, first, 0)..=(artifact, last, usize::MAX));
                return near.map(|&(.., at)| at).collect();
            }
            (Reach::Artifact, _) => Some(artifact),
            (Reach::Elsewhere, _) => None,
        };
        let holders =
            |word: &'a String| self.by_word.get(&(scope, word)).map_or(&[][..], Vec::as_slice);
        let mut lists: Vec<_> = words.0.iter().map(holders).collect();
        lists.sort_by_key(|list| list.len());
        let needed = (lists.len() * least.shared as usize).div_ceil(least.all as usize);
        lists.truncate(lists.len() - needed + 1);
        let mut found = lists.concat();
        found.sort_unstable();
        found.dedup();
        found
    }
}

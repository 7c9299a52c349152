//! Tells which stored finding a report is, by its words and its place.
//!
//! No report is compared with every finding: an index gives those that may score enough.

use std::collections::{BTreeSet, HashMap};

use docket_text::{Share, TermIndex, TermSet};

use super::run::Tracked;
use super::submission::Report;
use super::title::Title;

const REWORDED: Share = Share::percent(60);
const NEARBY: Share = Share::percent(30);
const MOVED: Share = Share::percent(80);
const SAME: Share = Share::ALL;
const NEARBY_LINES: u32 = 10;

/// The rules in turn. The best pairs go first in any case, so looking for them alone first changes
/// no outcome; it keeps a list of near-identical titles from pairing each with all.
const PASSES: [(SearchRange, Share); 6] = [
    (SearchRange::Lines(0), SAME),
    (SearchRange::Artifact, SAME),
    (SearchRange::Artifact, REWORDED),
    (SearchRange::Lines(NEARBY_LINES), NEARBY),
    (SearchRange::Elsewhere, SAME),
    (SearchRange::Elsewhere, MOVED),
];

/// Bounds the time and memory of one pass.
const COMPARISON_LIMIT: usize = 4_000_000;

/// So many titles resemble each other that comparing them would take too long.
#[derive(Debug)]
pub struct TooAlike;

#[derive(Clone, Copy)]
enum SearchRange {
    /// The same artifact, at most this far apart.
    Lines(u32),
    Artifact,
    /// Another artifact.
    Elsewhere,
}

/// Whether a report cannot be the finding that it names.
pub fn contradicts(report: &Report, finding: &Tracked) -> bool {
    let reported = Title::read(&report.title).terms;
    finding.artifact.as_ref().is_some_and(|artifact| *artifact != report.artifact)
        && finding.title.is_some()
        && finding.titles().all(|title| Title::read(title).terms.overlap(&reported).shared == 0)
}

/// What a stored finding may still be matched by.
#[derive(Clone, Copy, PartialEq)]
pub enum Availability {
    Taken,
    /// Another reviewer has just reported it, so its code has had no time to shift.
    AtItsLine,
    InPlace,
    Anywhere,
}

/// What the words of a report tell, by the position of a stored finding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    Same(usize),
    /// It reads alike, and yet may be another problem.
    Similar(usize),
    None,
}

/// For each of one reviewer's reports, the finding that it is. No finding is given twice.
pub fn pair(
    reports: &[&Report],
    findings: &[Tracked],
    mut availability: Vec<Availability>,
) -> Result<Vec<Match>, TooAlike> {
    let mut paired = vec![Match::None; reports.len()];
    if reports.is_empty() {
        return Ok(paired);
    }
    let reported: Vec<_> = reports.iter().map(|report| Title::read(&report.title)).collect();
    let titles: Vec<_> = findings.iter().map(distinct_titles).collect();
    let index = Index::of(findings, &titles);

    for (reach, least) in PASSES {
        let (mut pairs, mut comparisons) = (Vec::new(), 0);
        for (at, report) in reports.iter().enumerate() {
            if matches!(paired[at], Match::Same(_)) {
                continue;
            }
            for stored in index.candidates(report, &reported[at].terms, reach, least) {
                let finding = &findings[stored];
                let distance = report.line.zip(finding.line).map(|(a, b)| a.abs_diff(b));
                let is_allowed = match reach {
                    SearchRange::Elsewhere => {
                        availability[stored] == Availability::Anywhere
                            && finding.artifact.as_ref() != Some(&report.artifact)
                    }
                    _ => availability[stored] != Availability::Taken,
                };
                if !is_allowed {
                    continue;
                }
                comparisons += 1;
                let Some((score, is_same)) = compare(&reported[at], &titles[stored], least) else {
                    continue;
                };
                let is_astray = availability[stored] == Availability::AtItsLine
                    && distance.is_some_and(|it| it > NEARBY_LINES);
                let order = (distance.unwrap_or(u32::MAX), stored, at);
                pairs.push((score, order, is_same && !is_astray));
            }
            if comparisons > COMPARISON_LIMIT {
                return Err(TooAlike);
            }
        }
        pairs.sort_unstable_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));
        for (_, (_, stored, at), is_same) in pairs {
            match paired[at] {
                Match::Same(_) => {}
                _ if is_same && availability[stored] != Availability::Taken => {
                    (paired[at], availability[stored]) = (Match::Same(stored), Availability::Taken);
                }
                Match::None if !is_same => paired[at] = Match::Similar(stored),
                _ => {}
            }
        }
    }
    Ok(paired)
}

/// The best score, if it reaches `least`, and whether the words allow that it is the same problem.
fn compare(reported: &Title, titles: &[Title], least: Share) -> Option<(Share, bool)> {
    let scored = || titles.iter().map(|title| (title.score(reported), title));
    let best = scored().map(|(score, _)| score).max().filter(|best| *best >= least)?;
    let agrees = |(_, title): (Share, &Title)| !title.differs_from(reported);
    // Or "Injection" would join "SQL injection" to "Shell injection".
    let is_same = scored().filter(|(score, _)| *score == SAME).any(agrees)
        || scored().filter(|(score, _)| *score >= NEARBY).all(agrees);
    Some((best, is_same))
}

fn distinct_titles(finding: &Tracked) -> Vec<Title> {
    finding.titles().collect::<BTreeSet<_>>().into_iter().map(Title::read).collect()
}

/// Positions of findings.
#[derive(Default)]
struct Index<'a> {
    /// By artifact. With no artifact, those of every artifact.
    by_term: HashMap<Option<&'a str>, TermIndex>,
    by_line: BTreeSet<(&'a str, u32, usize)>,
}

impl<'a> Index<'a> {
    fn of(findings: &'a [Tracked], titles: &'a [Vec<Title>]) -> Self {
        let mut index = Self::default();
        for (at, (finding, titles)) in findings.iter().zip(titles).enumerate() {
            let artifact = finding.artifact.as_deref();
            index
                .by_line
                .extend(artifact.zip(finding.line).map(|(artifact, line)| (artifact, line, at)));
            for scope in [None, artifact] {
                let by_term = index.by_term.entry(scope).or_default();
                titles.iter().for_each(|title| by_term.add(at, &title.terms));
            }
        }
        index
    }

    /// Every finding within `reach` that may score `least`, and some that do not.
    fn candidates(
        &self,
        report: &'a Report,
        terms: &TermSet,
        reach: SearchRange,
        least: Share,
    ) -> Vec<usize> {
        let artifact = &*report.artifact;
        let scope = match (reach, report.line) {
            (SearchRange::Lines(_), None) => return Vec::new(),
            (SearchRange::Lines(apart), Some(line)) => {
                let (first, last) = (line.saturating_sub(apart), line.saturating_add(apart));
                let near = self.by_line.range((artifact, first, 0)..=(artifact, last, usize::MAX));
                return near.map(|&(.., at)| at).collect();
            }
            (SearchRange::Artifact, _) => Some(artifact),
            (SearchRange::Elsewhere, _) => None,
        };
        let Some(by_term) = self.by_term.get(&scope) else { return Vec::new() };
        let mut found: Vec<_> = by_term.candidates(terms, least).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

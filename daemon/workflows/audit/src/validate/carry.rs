//! Carries verdicts from one HEAD to another, and tells which of them must be checked again.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use aho_corasick::AhoCorasick;
use docket_core::git::Checkout;
use docket_core::git::history::{Change, Commit};
use docket_core::lines::map_line;
use docket_core::parallel;
use docket_proto::{Error, Finding, Result};
use docket_reviews::pull::references;
use docket_text::{Overlap, TermId};
use imara_diff::Hunk;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::asks::subject_terms;
use super::code::{Code, HeadFiles};
use super::history::History;
use super::source::{is_name_char, stands_alone};
use super::verdict_inputs::{Hold, VerdictInputs};

/// Past this, checking everything again is about as quick as working out what to check.
const MOST_COMMITS: usize = 3000;
/// A subject with fewer of a concern's words gives no clue, unless its commit changes the file: see
/// the overlaps in `later_work.rs`, and `leads.rs`.
const FEWEST_SHARED_TERMS: usize = 2;
const MOST_LIKELY_FILES: usize = 20;

/// What is not known of a finding at this HEAD.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    #[default]
    None,
    /// Its verdict. It is still in the same file.
    Verdict,
    /// Its file too. These are the likely ones.
    Place(Vec<String>),
}

/// One step that is undone or done on the way.
struct Move {
    step: usize,
    /// In the direction of travel.
    changes: Vec<Change>,
    is_backward: bool,
    /// The time and the subject's terms of each commit that it holds.
    subjects: Vec<(Timestamp, Vec<TermId>)>,
}

/// What differs between the HEAD of the last check and the present one.
pub struct HeadChange {
    moves: Vec<Move>,
    /// For each path, the moves that change it, each with the change's place.
    by_path: HashMap<String, Vec<(usize, usize)>>,
    /// The names of the files that come or go.
    file_names: HashSet<String>,
    numbers: HashSet<u64>,
    earliest: Timestamp,
    /// A revert can take back or restore a commit that its message does not name.
    has_revert: bool,
    /// The commits' ids and messages.
    messages: String,
    lines: String,
    /// How many steps the new HEAD has.
    pub steps: usize,
}

impl HeadChange {
    /// None if everything must be checked again, or the way is longer than `most` commits. `old`
    /// has `steps` steps.
    pub fn between(
        history: &History<'_>,
        checkout: &Checkout<'_>,
        (old, steps): (&str, usize),
        most: Option<usize>,
    ) -> Option<Self> {
        let (new, most) = (checkout.head.as_ref()?, most.unwrap_or(MOST_COMMITS));
        let selection = [format!("--max-count={}", most + 1), format!("{old}...{new}")];
        // git fails if the old HEAD was pruned, or a partial clone lacks its files.
        let commits = checkout.commits(selection.iter()).ok().filter(|it| it.len() <= most)?;
        let mut by_oid: HashMap<_, _> = commits.iter().map(|it| (&*it.oid, it)).collect();
        let ((undone, fork), (done, other_fork)) =
            (steps_behind(old, &mut by_oid), steps_behind(new, &mut by_oid));
        let shared = steps.checked_sub(undone.len()).filter(|_| fork == other_fork)?;

        let undone =
            undone.into_iter().zip(shared..steps).rev().map(|(own, step)| (own, step, true));
        let way: Vec<_> = undone
            .chain(done.into_iter().zip(shared..).map(|(own, step)| (own, step, false)))
            .collect();
        let (lines, changes) = parallel::both(
            || checkout.changed_lines(old, new),
            || history.changes_of(&way.iter().map(|it| it.0[0]).collect::<Vec<_>>()),
        );
        let moves =
            way.iter().zip(changes.ok()?).map(|((commits, step, is_backward), mut changes)| {
                changes
                    .iter_mut()
                    .filter(|_| *is_backward)
                    .for_each(|it| std::mem::swap(&mut it.before, &mut it.after));
                let terms = |it: &Commit| {
                    let mut ids: Vec<_> =
                        subject_terms(it.subject()).iter().map(TermId::of).collect();
                    ids.sort_unstable();
                    ids
                };
                Move {
                    step: *step,
                    changes,
                    is_backward: *is_backward,
                    subjects: commits.iter().map(|it| (it.time, terms(it))).collect(),
                }
            });
        let moves: Vec<_> = moves.collect();
        let (mut by_path, mut file_names) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for (number, own) in moves.iter().enumerate() {
            for (at, change) in own.changes.iter().enumerate() {
                by_path.entry(change.path.clone()).or_default().push((number, at));
                file_names.extend(
                    (change.before.is_none() || change.after.is_none())
                        .then(|| file_name(&change.path).into()),
                );
            }
        }
        Some(Self {
            steps: shared + moves.iter().filter(|it| !it.is_backward).count(),
            moves,
            by_path,
            file_names,
            numbers: commits
                .iter()
                .flat_map(|it| references::find(&it.message, None))
                .map(|it| it.number)
                .collect(),
            has_revert: commits.iter().any(|it| {
                ["Reapply", "Revert \""].iter().any(|mark| it.subject().starts_with(mark))
            }),
            earliest: commits.iter().map(|it| it.time).min().unwrap_or(Timestamp::MAX),
            messages: commits.iter().flat_map(|it| [&it.oid, "\n", &it.message, "\n"]).collect(),
            lines: lines.ok()?,
        })
    }

    /// Moves each finding's lines, and raises its doubt where it must.
    pub fn carry(
        &self,
        history: &History<'_>,
        checkout: &Checkout<'_>,
        findings: &mut [(&mut Finding, &mut VerdictInputs, &mut Doubt)],
    ) -> Result<()> {
        let inputs = || findings.iter().map(|it| &*it.1);
        let is_word = |text: &str, found: Range<usize>| {
            !text[found.clone()].chars().all(is_name_char) || stands_alone(text, found)
        };
        let in_lines = present(inputs().flat_map(|it| it.needles.iter()), &self.lines, is_word)?;
        let in_messages =
            present(inputs().flat_map(|it| it.cited.iter()), &self.messages, |_, _| true)?;
        let head_files = HeadFiles::default();
        let mut code = Code::new(checkout, history, &head_files);
        for (finding, inputs, doubt) in findings {
            let is_named = inputs.needles.iter().any(|it| in_lines.contains(it));
            let is_cited = inputs.cited.iter().any(|it| in_messages.contains(it))
                || inputs.numbers.iter().any(|it| self.numbers.contains(it));
            let is_rebuilt = inputs.read_whole.iter().any(|it| self.by_path.contains_key(it))
                || inputs.paths.iter().any(|it| self.file_names.contains(file_name(it)))
                || self.earliest <= inputs.reviewed_by;
            let lands_anew = inputs.landing.as_ref().is_some_and(|it| in_messages.contains(it));
            let is_disturbed = self.move_evidence(&mut code, finding)?;

            let new = match (self.move_place(&mut code, finding, &mut inputs.hold)?, &inputs.hold) {
                (Doubt::Place(likely), _) => Doubt::Place(likely),
                (_, Hold::Lines(..)) if lands_anew => {
                    Doubt::Place(Vec::from_iter(finding.original_path.clone()))
                }
                (_, Hold::Loose) if is_named || is_cited || is_rebuilt => {
                    Doubt::Place(Vec::from_iter(finding.original_path.clone()))
                }
                _ if is_named
                    || is_cited
                    || is_rebuilt
                    || is_disturbed
                    || self.has_revert
                    || self.echoes(inputs) =>
                {
                    Doubt::Verdict
                }
                (own, _) => own,
            };
            match (&mut **doubt, new) {
                (Doubt::Place(earlier), Doubt::Place(likely)) => {
                    earlier.splice(..0, likely);
                    earlier.truncate(MOST_LIKELY_FILES);
                }
                (Doubt::Place(_), _) | (_, Doubt::None) => {}
                (doubt, new) => *doubt = new,
            }
        }
        Ok(())
    }

    fn echoes(&self, inputs: &VerdictInputs) -> bool {
        let Some((last_step, last_time)) = inputs.echoes_until else { return false };
        let in_its_files: HashSet<_> = inputs
            .paths
            .iter()
            .filter_map(|it| self.by_path.get(it))
            .flatten()
            .map(|it| it.0)
            .collect();
        self.moves.iter().enumerate().any(|(number, own)| {
            let fewest = if in_its_files.contains(&number) { 1 } else { FEWEST_SHARED_TERMS };
            let mut counted =
                own.subjects.iter().filter(|(time, _)| own.step <= last_step || *time <= last_time);
            counted.any(|(_, terms)| Overlap::of_sorted(terms, &inputs.terms).shared >= fewest)
        })
    }

    fn move_place(
        &self,
        code: &mut Code<'_>,
        finding: &mut Finding,
        hold: &mut Hold,
    ) -> Result<Doubt> {
        let mut doubt = Doubt::None;
        for (own, change) in self.changes_to(finding.path.as_ref().filter(|_| !finding.pending)) {
            let likely = || {
                Doubt::Place(
                    own.changes.iter().take(MOST_LIKELY_FILES).map(|it| it.path.clone()).collect(),
                )
            };
            let Some(hunks) = own.hunks(code, change)? else { return Ok(likely()) };
            let is_kept = move_line(&hunks, &mut finding.line);
            let touches = |lines: &Range<usize>| {
                hunks.iter().any(|it| {
                    it.before.start as usize <= lines.end && lines.start <= it.before.end as usize
                })
            };
            let Hold::Lines(lines, surroundings) = hold else {
                doubt = if is_kept { doubt } else { likely() };
                continue;
            };
            // Lines that were replaced may have gone to any file of that commit.
            if lines.clone().any(|line| map_line(&hunks, line).is_err()) {
                return Ok(likely());
            }
            if touches(surroundings) {
                doubt = Doubt::Verdict;
            }
            let [start, last] =
                [lines.start, lines.end - 1].map(|line| map_line(&hunks, line).unwrap_or(line));
            let margin = surroundings.end - lines.end;
            (*lines, *surroundings) =
                (start..last + 1, start.saturating_sub(margin)..last + 1 + margin);
        }
        Ok(doubt)
    }

    /// True if a line that it cites is no longer there.
    fn move_evidence(&self, code: &mut Code<'_>, finding: &mut Finding) -> Result<bool> {
        let mut is_disturbed = false;
        for fact in finding.evidence.iter_mut().filter(|it| it.line.is_some()) {
            for (own, change) in self.changes_to(fact.path.as_ref()) {
                is_disturbed |=
                    own.hunks(code, change)?.is_none_or(|hunks| !move_line(&hunks, &mut fact.line));
            }
        }
        Ok(is_disturbed)
    }

    fn changes_to<'s>(
        &'s self,
        path: Option<&String>,
    ) -> impl Iterator<Item = (&'s Move, &'s Change)> + use<'s> {
        let places = path.and_then(|path| self.by_path.get(path)).into_iter().flatten();
        places.map(|&(number, at)| (&self.moves[number], &self.moves[number].changes[at]))
    }
}

impl Move {
    /// The very diff that following a line uses. None unless the file is there before and after.
    fn hunks(&self, code: &mut Code<'_>, change: &Change) -> Result<Option<Vec<Hunk>>> {
        let Some((before, after)) = change.before.as_ref().zip(change.after.as_ref()) else {
            return Ok(None);
        };
        Ok(match self.is_backward {
            true => code.diff(after, before)?.map(|hunks| hunks.iter().map(Hunk::invert).collect()),
            false => code.diff(before, after)?.map(|hunks| hunks.to_vec()),
        })
    }
}

/// False if the line, from 1, was replaced. It is then put where it was.
fn move_line(hunks: &[Hunk], line: &mut Option<u32>) -> bool {
    let Some(line) = line else { return true };
    let moved = map_line(hunks, line.saturating_sub(1) as usize);
    *line = moved.map_or_else(|hunk| hunk.after.start, |line| line as u32) + 1;
    moved.is_ok()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The steps from `tip` back that are among `commits`, oldest first, each as itself and then all
/// that it merged; and the commit that they start from.
fn steps_behind<'c>(
    tip: &'c str,
    commits: &mut HashMap<&str, &'c Commit>,
) -> (Vec<Vec<&'c Commit>>, Option<&'c str>) {
    let (mut steps, mut next) = (Vec::new(), Some(tip));
    while let Some(commit) = next.and_then(|oid| commits.remove(oid)) {
        steps.push(vec![commit]);
        next = commit.parents.first().map(String::as_str);
    }
    steps.reverse();
    for own in &mut steps {
        let mut read = 0;
        while let Some(commit) = own.get(read) {
            own.extend(commit.parents.iter().filter_map(|oid| commits.remove(&**oid)));
            read += 1;
        }
    }
    (steps, next)
}

/// Those of `needles` that `text` holds, in any letter case.
fn present<'n>(
    needles: impl Iterator<Item = &'n str>,
    text: &str,
    counts: impl Fn(&str, Range<usize>) -> bool,
) -> Result<HashSet<String>> {
    // An automaton takes longer to build than a short text takes to search.
    const SHORT: usize = 2000;
    let lower = (text.len() < SHORT).then(|| text.to_ascii_lowercase());
    let needles = needles
        .filter(|it| lower.as_ref().is_none_or(|lower| lower.contains(&it.to_ascii_lowercase())));
    let needles = Vec::from_iter(needles.collect::<HashSet<_>>());
    let automaton = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(&needles)
        .map_err(Error::internal)?;
    let found: HashSet<_> = automaton
        .find_overlapping_iter(text)
        .filter(|it| counts(text, it.range()))
        .map(|it| it.pattern())
        .collect();
    Ok(found.into_iter().map(|it| needles[it].into()).collect())
}

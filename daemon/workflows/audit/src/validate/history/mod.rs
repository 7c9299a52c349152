//! The commits behind HEAD, seen as one line of steps: its first-parent chain.
//!
//! The line is cut into segments, counted from the first commit. What lies behind a commit never
//! changes, so a whole segment is read from git once, for every branch, worktree and clone. A
//! question then loads the summaries, and only those segments' commits that it looks at.

mod changes;
mod landing;
mod marks;
mod places;
mod reverts;
mod segment;

use std::collections::HashMap;
use std::ops::Range;

use docket_core::git::Checkout;
use docket_core::git::history::Commit;
use docket_core::index::{Index, Read, Reader};
use docket_core::parallel;
use docket_proto::{Error, Result};
use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

pub use self::landing::{Landing, merged_number};
pub use self::marks::Mark;
pub use self::segment::MessageTerms;
use self::segment::{STEPS, SUMMARIES, Segment};
use super::diff_cache::DiffCache;

/// How many segments are read from git at a time, which bounds memory.
const SEGMENTS_AT_ONCE: usize = 64;
/// How far back a stored segment is looked for, try by try.
const REACHES: [Option<usize>; 3] = [Some(2 * STEPS), Some(32 * STEPS), None];

pub struct History<'a> {
    index: &'a Index,
    checkout: &'a Checkout<'a>,
    stored: Reader,
    /// Oldest first. Only the last may be short, and that one is not stored.
    segments: Vec<Segment>,
    pub diff_cache: DiffCache<'a>,
}

impl<'a> History<'a> {
    pub fn empty(index: &'a Index, checkout: &'a Checkout<'a>) -> Result<Self> {
        let stored = index.read()?;
        Ok(Self {
            index,
            checkout,
            segments: Vec::new(),
            diff_cache: DiffCache::new(index, stored.clone()),
            stored,
        })
    }

    pub fn open(index: &'a Index, checkout: &'a Checkout<'a>) -> Result<Self> {
        let mut history = Self::empty(index, checkout)?;
        let Some(head) = &checkout.head else { return Ok(history) };
        let mut unread = history.load_known(head)?;
        unread.reverse();
        for tips in unread.chunks(SEGMENTS_AT_ONCE * STEPS) {
            history.extend(tips)?;
        }
        Ok(history)
    }

    /// Opens it while `other_work` runs, as both mostly wait for git. It sees what that work stored.
    pub fn open_beside<T>(
        index: &'a Index,
        checkout: &'a Checkout<'a>,
        other_work: impl FnOnce() -> Result<T>,
    ) -> Result<(Self, T)> {
        let (opened, done) = parallel::both(|| Self::open(index, checkout), other_work);
        Ok((Self { segments: opened?.segments, ..Self::empty(index, checkout)? }, done?))
    }

    /// Takes the stored segments behind `head`, and gives the steps after them, newest first.
    fn load_known(&mut self, head: &str) -> Result<Vec<String>> {
        // In a shallow clone a commit has another past.
        if self.checkout.is_shallow {
            return self.checkout.first_parents(head, None);
        }
        let mut steps = Vec::new();
        for reach in REACHES {
            steps = self.checkout.first_parents(head, reach)?;
            for at in 0..steps.len() {
                let mut next = Some(steps[at].clone());
                while let Some(tip) = next.take() {
                    for summary in self.stored.get(SUMMARIES, &tip)?.into_iter().flatten().rev() {
                        next = summary.previous.clone();
                        self.segments.push(Segment::stored(summary));
                    }
                }
                if !self.segments.is_empty() {
                    self.segments.reverse();
                    steps.truncate(at);
                    return Ok(steps);
                }
            }
            if reach.is_none_or(|reach| steps.len() < reach) {
                break;
            }
        }
        Ok(steps)
    }

    /// `tips` are the next steps, oldest first.
    fn extend(&mut self, tips: &[String]) -> Result<()> {
        let last = self.segments.last().map(|it| &it.summary);
        let selection =
            tips.last().cloned().into_iter().chain(last.map(|it| format!("^{}", it.tip)));
        let listed = self.checkout.commits(selection.collect::<Vec<_>>().iter())?;
        let mut unplaced: HashMap<_, _> =
            listed.into_iter().map(|it| (it.oid.clone(), it)).collect();
        if let Some(tip) = tips.iter().find(|tip| !unplaced.contains_key(*tip)) {
            return Err(Error::internal(format!("git did not list the commit {tip}")));
        }

        let (mut previous, mut position) =
            last.map_or((None, 0), |it| (Some(it.tip.clone()), it.positions.end));
        let mut pieces = Vec::new();
        for (tips, number) in tips.chunks(STEPS).zip(self.segments.len()..) {
            let mut commits = Vec::new();
            for (tip, step) in tips.iter().zip(number * STEPS..) {
                bring_in(tip, step, &mut unplaced, &mut commits);
            }
            commits.iter_mut().zip(position..).for_each(|(commit, at)| commit.position = at);
            position += commits.len();
            pieces.push((std::mem::replace(&mut previous, tips.last().cloned()), commits));
        }
        let summaries = parallel::map(&pieces, |(previous, commits)| {
            self.checkout.check_wanted()?;
            Ok(segment::Summary::of(previous.clone(), commits))
        })?;
        let known = self.segments.len();
        let new = summaries.into_iter().zip(pieces);
        self.segments.extend(new.map(|(summary, (_, commits))| Segment::read(summary, commits)));
        let lasting = known..known + tips.len() / STEPS;
        if !lasting.is_empty() && !self.checkout.is_shallow {
            self.index.keep(tips.len(), |writer| {
                lasting.into_iter().try_for_each(|number| {
                    let (earlier, rest) = self.segments.split_at_mut(number);
                    rest[0].move_to(writer, earlier)
                })
            })?;
            self.stored = self.index.read()?;
        }
        Ok(())
    }

    /// Stores what was worked out on the way.
    pub fn save(&self) -> Result<()> {
        self.checkout.check_wanted()?;
        self.diff_cache.save()?;
        match self.segments.iter().filter(|it| it.has_news()).count() {
            0 => Ok(()),
            rows => self
                .index
                .keep(rows, |writer| self.segments.iter().try_for_each(|it| it.save_news(writer))),
        }
    }

    pub fn step_count(&self) -> usize {
        self.segments
            .last()
            .map_or(0, |last| (self.segments.len() - 1) * STEPS + last.summary.steps.len())
    }

    /// Where the segment of `step` ends, with a hash of the history so far. None if it is short.
    pub fn milestone(&self, step: usize) -> Option<(usize, u64)> {
        let summary = &self.segments.get(step / STEPS)?.summary;
        let end = step / STEPS * STEPS + summary.steps.len();
        end.is_multiple_of(STEPS).then(|| (end, xxh3_64(summary.tip.as_bytes())))
    }

    pub fn step(&self, step: usize) -> &Commit {
        let segment = &self.segments[step / STEPS];
        &self.commits_of(segment)[segment.summary.steps.place(step % STEPS)]
    }

    pub fn is_step(&self, commit: &Commit) -> bool {
        self.step(commit.step).position == commit.position
    }

    /// All that these steps brought in, oldest first.
    pub fn commits_in(&self, steps: Range<usize>) -> impl Iterator<Item = &Commit> {
        self.places_in(steps).flat_map(|(segment, places)| &self.commits_of(segment)[places])
    }

    /// Those of them whose words are wanted. The others are never loaded.
    pub fn commits_saying(
        &self,
        steps: Range<usize>,
        is_wanted: impl Fn(&MessageTerms) -> bool + Copy,
    ) -> impl Iterator<Item = &Commit> {
        self.places_in(steps).flat_map(move |(segment, places)| {
            let terms = self.terms_of(segment);
            let wanted = places.filter(move |&at| is_wanted(&terms[at]));
            wanted.map(|at| &self.commits_of(segment)[at])
        })
    }

    fn places_in(&self, steps: Range<usize>) -> impl Iterator<Item = (&Segment, Range<usize>)> {
        let steps = steps.start..steps.end.min(self.step_count());
        let numbers =
            if steps.is_empty() { 0..0 } else { steps.start / STEPS..steps.end.div_ceil(STEPS) };
        numbers.map(move |number| {
            let segment = &self.segments[number];
            let [start, end] = [steps.start, steps.end].map(|step| {
                let before = step.saturating_sub(number * STEPS).min(STEPS).checked_sub(1);
                before.map_or(0, |row| segment.summary.steps.place(row) + 1)
            });
            (segment, start..end)
        })
    }

    /// The commits that one step brought in, but for merges.
    pub fn brought_by(&self, step: usize) -> Vec<&Commit> {
        self.commits_in(step..step + 1).filter(|it| it.parents.len() < 2).collect()
    }

    /// Steps that take in every commit made within `period`, and some others.
    pub fn steps_during(&self, period: std::ops::RangeInclusive<Timestamp>) -> Range<usize> {
        let overlaps = |it: &Segment| {
            it.summary.latest >= *period.start() && it.summary.earliest <= *period.end()
        };
        let found =
            self.segments.iter().position(overlaps).zip(self.segments.iter().rposition(overlaps));
        found.map_or(self.step_count()..self.step_count(), |(first, last)| {
            first * STEPS..(last + 1) * STEPS
        })
    }

    /// The last step made by `time`.
    pub fn step_at(&self, time: Timestamp) -> Option<usize> {
        let mut segments =
            self.segments.iter().enumerate().rev().filter(|(_, it)| it.summary.earliest <= time);
        segments.find_map(|(number, it)| {
            Some(
                number * STEPS
                    + it.summary.steps.last_row_up_to(time.as_second().try_into().ok()?)?,
            )
        })
    }

    /// The commit with this id, which may be shortened to seven digits.
    pub fn find(&self, oid: &str) -> Option<&Commit> {
        self.marked(Mark::Is(oid.get(..marks::SHORT_ID)?))
            .filter(|it| it.oid.starts_with(oid))
            .last()
    }

    /// Oldest first.
    pub fn marked(&self, mark: Mark<'_>) -> impl Iterator<Item = &Commit> + use<'_, 'a> {
        let hash = mark.hash();
        self.segments.iter().flat_map(move |segment| {
            segment.summary.marks.of(hash).map(move |at| &self.commits_of(segment)[at])
        })
    }

    pub fn terms(&self, commit: &Commit) -> &MessageTerms {
        let segment = &self.segments[commit.step / STEPS];
        &self.terms_of(segment)[commit.position - segment.summary.positions.start]
    }

    fn terms_of<'s>(&self, segment: &'s Segment) -> &'s [MessageTerms] {
        segment.terms(&self.stored, || self.commits_of(segment))
    }

    fn commits_of<'s>(&self, segment: &'s Segment) -> &'s [Commit] {
        segment.commits(&self.stored).unwrap_or_else(|error| {
            // Clues are pure functions, with no way to fail. This costs the request, and no more.
            self.index.flag_as_damaged();
            panic!("{error}")
        })
    }
}

/// Moves `tip` to `placed`, after all that is behind it and was not placed yet.
fn bring_in(
    tip: &str,
    step: usize,
    unplaced: &mut HashMap<String, Commit>,
    placed: &mut Vec<Commit>,
) {
    let mut waiting = Vec::from_iter(unplaced.remove(tip));
    while let Some(commit) = waiting.last() {
        match commit.parents.iter().find_map(|parent| unplaced.remove(parent)) {
            Some(parent) => waiting.push(parent),
            None => placed.extend(waiting.pop().map(|it| Commit { step, ..it })),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_branch_belongs_to_the_step_that_merged_it() {
        let graph = [
            ("merge", &["main", "side"][..]),
            ("side", &["root"]),
            ("main", &["root"]),
            ("root", &[]),
        ];
        let mut unplaced = HashMap::from(graph.map(|(oid, parents)| {
            let parents = parents.iter().map(|&parent| parent.into()).collect();
            (oid.to_owned(), Commit { oid: oid.into(), parents, ..Commit::default() })
        }));
        let mut placed = Vec::new();
        ["root", "main", "merge"]
            .iter()
            .zip(0..)
            .for_each(|(tip, step)| bring_in(tip, step, &mut unplaced, &mut placed));
        let placed: Vec<_> = placed.iter().map(|it| (&*it.oid, it.step)).collect();
        assert_eq!(placed, [("root", 0), ("main", 1), ("side", 2), ("merge", 2)]);
    }
}

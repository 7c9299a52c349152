//! Follows commented code from commit to commit, through edits, renames and moves.
//!
//! Small steps keep it honest: ten years of drift defeat a single diff, but each commit on the
//! way changes a line only a little, and a move shows as an addition in the very same commit.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use docket_core::git::history::{Change, Commit};
use docket_core::git::objects::Entry;
use docket_core::index::fingerprint;
use docket_core::lines::{NEAR, map_line};
use docket_proto::Result;
use imara_diff::Hunk;
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::diff_cache::Answer;
use super::snippet::{Fit, Snippet};
use super::source::{Source, is_remark};

/// A fit this good needs no second opinion.
pub const SURE_FIT: f32 = 0.8;
/// The least fit for code in another place than where it was.
pub const MOVED_FIT: f32 = 0.62;
/// The least fit for code that stayed where it was.
pub const EDITED_FIT: f32 = 0.35;
/// A commit may touch thousands of files; the likeliest homes come first.
const MOST_FILES_SEARCHED: usize = 200;
/// A line of this many words is seldom repeated by chance.
pub const DISTINCTIVE_WORDS: usize = 5;
/// By how much a fit elsewhere must beat the one in place, as code is more often edited than moved.
const MOVE_MARGIN: f32 = 0.1;
/// A change that takes at most this many lines more than the commented ones rewrites them.
const SMALL_CHANGE_MARGIN: usize = 3;
/// A line this like the commented one is a copy of it.
const TWIN_LIKENESS: f32 = 0.8;
/// An added line less like the commented one is not worth fitting.
const LEAST_LIKENESS_TRIED: f32 = 0.5;
/// In bytes. Braces and the like are in every file, and say nothing of a rename.
const LONGEST_TRIVIAL_LINE: usize = 3;

/// A place in one version of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FilePosition {
    pub file: Entry,
    /// From 0. None for a comment on the whole file.
    pub line: Option<usize>,
}

/// What a commit did to the commented code.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// It changed the file this many lines away.
    Nearby(usize),
    /// It only added or reworded code comments at the place.
    Annotated,
    Edited,
    /// It put other code in their place.
    Rewritten,
    /// It took the lines out of a block that is still there.
    Removed,
    Moved,
    /// It deleted the whole block or file.
    Gone,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub step: usize,
    pub effect: Effect,
    /// Where the code was before.
    pub path: String,
}

#[derive(Debug)]
pub struct LineHistory {
    pub events: Vec<Event>,
    /// The last place at which the code was seen: at HEAD, unless it is gone or the history broke off.
    pub last: FilePosition,
    /// The clone lacks a version that following the code needs.
    pub is_broken: bool,
}

/// The way that a line took in an earlier run. Any history can go on from the last stop that it shares.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trail {
    events: Vec<Event>,
    stops: Vec<Stop>,
}

/// The end of a segment of history in which the file changed.
#[derive(Clone, Serialize, Deserialize)]
struct Stop {
    milestone: (usize, u64),
    /// How many had happened.
    events: usize,
    position: FilePosition,
}

/// Where one commit leaves the code.
enum Step {
    At(FilePosition, Effect),
    Gone,
    Unreadable,
}

impl Trail {
    pub fn event_count(&self) -> usize {
        self.events.len()
    }
}

impl LineHistory {
    /// Follows `position` in `start` to HEAD. `reach` more commented lines lie above it.
    pub fn follow(
        code: &mut Code<'_>,
        start: &Commit,
        position: FilePosition,
        reach: usize,
    ) -> Result<Self> {
        let (history, question) = (code.history, fingerprint(&(&start.oid, &position, reach))?);
        let mut own = Self { events: Vec::new(), last: position, is_broken: false };
        let mut stops = Vec::new();
        // What a shallow or partial clone lacks may lead elsewhere.
        let is_lasting = code.checkout.is_whole;
        if is_lasting && let Some(Answer::Trail(trail)) = history.diff_cache.answer(question)? {
            (own.events, stops) = (trail.events, trail.stops);
            stops.retain(|it| history.milestone(it.milestone.0 - 1) == Some(it.milestone));
            own.events.truncate(stops.last().map_or(0, |it| it.events));
        }
        let (known, mut step) = (stops.len(), start.step);
        match stops.last() {
            Some(stop) => (own.last, step) = (stop.position.clone(), stop.milestone.0 - 1),
            None if history.is_step(start) => {}
            None => {
                let changes = code.changes_until_merged(start)?;
                own.take_step(code, start.step, &changes, reach)?;
            }
        }
        loop {
            let next = own.reaches_head().then(|| code.next_change(&own.last.file.path, step + 1));
            let next = next.transpose()?.flatten().map(|(next, _)| next);
            let passed = history.milestone(step).filter(|(end, _)| {
                next.is_none_or(|next| next >= *end)
                    && stops.last().is_none_or(|last| last.milestone.0 < *end)
            });
            stops.extend(passed.map(|milestone| Stop {
                milestone,
                events: own.events.len(),
                position: own.last.clone(),
            }));
            let Some(next) = next else { break };
            let changes = code.changes_in(next)?;
            own.take_step(code, next, &changes, reach)?;
            step = next;
        }
        if is_lasting && !own.is_broken && stops.len() > known {
            let trail = Trail { events: own.events.clone(), stops };
            history.diff_cache.note_answer(question, Answer::Trail(trail))?;
        }
        Ok(own)
    }

    pub fn reaches_head(&self) -> bool {
        !self.is_broken && self.events.last().is_none_or(|event| event.effect != Effect::Gone)
    }

    fn take_step(
        &mut self,
        code: &mut Code<'_>,
        step: usize,
        changes: &[Change],
        reach: usize,
    ) -> Result<()> {
        let path = self.last.file.path.clone();
        let Some(change) = changes.iter().find(|change| change.path == path) else { return Ok(()) };
        let successor = match &change.after {
            Some(blob) => Some(Entry { path: path.clone(), blob: blob.clone() }),
            None => renamed_to(code, &self.last.file, changes)?,
        };
        let effect = match position_after(code, &self.last, reach, successor, changes)? {
            Step::At(position, effect) => {
                self.last = position;
                effect
            }
            Step::Gone => Effect::Gone,
            Step::Unreadable => {
                self.is_broken = true;
                return Ok(());
            }
        };
        if self.last.file.path != path && !matches!(effect, Effect::Moved) {
            self.events.push(Event { step, effect: Effect::Moved, path: path.clone() });
        }
        self.events.push(Event { step, effect, path });
        Ok(())
    }
}

/// Where `position` is after a commit that turned its file into `successor`.
fn position_after(
    code: &mut Code<'_>,
    position: &FilePosition,
    reach: usize,
    successor: Option<Entry>,
    changes: &[Change],
) -> Result<Step> {
    let Some(line) = position.line else {
        let whole_file =
            |file| Step::At(FilePosition { file, line: None }, Effect::Nearby(usize::MAX));
        return Ok(successor.map_or(Step::Gone, whole_file));
    };
    let mut replaced = None;
    if let Some(file) = successor {
        let Some(hunks) = code.diff(&position.file.blob, &file.blob)? else {
            return Ok(Step::Unreadable);
        };
        match map_line(&hunks, line) {
            Ok(kept) => {
                let commented = line.saturating_sub(reach)..line + 1;
                let mut effect = effect_on(&hunks, &commented);
                if is_near(effect) {
                    effect = harmless_effect(code, &position.file, &file, &hunks, &commented)?
                        .unwrap_or(effect);
                }
                return Ok(Step::At(FilePosition { file, line: Some(kept) }, effect));
            }
            Err(hunk) if hunk.after == (0..0) && code.is_opaque(&file.blob)? => {
                return Ok(Step::At(FilePosition { file, line: None }, Effect::Nearby(usize::MAX)));
            }
            Err(hunk) => replaced = Some((file, hunk.clone(), hunks.clone())),
        }
    }

    let Some(source) = code.source(&position.file.blob)? else { return Ok(Step::Unreadable) };
    let snippet = Snippet { source, focus: line, reach };
    let mut in_place = None;
    if let Some((file, hunk, _)) = &replaced
        && let Some(newer) = code.source(&file.blob)?
    {
        let same_offset = hunk.after.start as usize + (line - hunk.before.start as usize);
        in_place = snippet.best_fit(&newer, lines_of(&hunk.after), same_offset);
    }
    let score_in_place = in_place.map_or(0.0, |fit| fit.score);
    if score_in_place < SURE_FIT
        && let Some((file, fit)) = among_additions(code, &snippet, &position.file.path, changes)?
        && fit.score >= MOVED_FIT.max(score_in_place + MOVE_MARGIN)
    {
        return Ok(Step::At(FilePosition { file, line: Some(fit.line) }, Effect::Moved));
    }

    let Some((file, hunk, hunks)) = replaced else { return Ok(Step::Gone) };
    let block_stays =
        snippet.source.enclosing(line).is_some_and(|opener| map_line(&hunks, opener).is_ok());
    if score_in_place < EDITED_FIT
        && let Some(twin) =
            code.source(&file.blob)?.and_then(|newer| twin_beside(&snippet, &newer, &hunk))
    {
        return Ok(Step::At(FilePosition { file, line: Some(twin) }, Effect::Rewritten));
    }
    let is_small = hunk.before.len() <= reach + SMALL_CHANGE_MARGIN;
    let (line, effect) = match in_place {
        Some(fit) if fit.score >= EDITED_FIT => {
            let harmless = harmless_effect(code, &position.file, &file, &hunks, &snippet.range())?;
            (fit.line, harmless.unwrap_or(Effect::Edited))
        }
        Some(fit) if block_stays || is_small => (fit.line, Effect::Rewritten),
        None if block_stays => ((hunk.after.start as usize).saturating_sub(1), Effect::Removed),
        _ => return Ok(Step::Gone),
    };
    Ok(Step::At(FilePosition { file, line: Some(line) }, effect))
}

/// When two branches are folded into one, the line lives on in the branch that stays.
fn twin_beside(snippet: &Snippet, newer: &Source, hunk: &Hunk) -> Option<usize> {
    const REACH: usize = 10;
    let place = lines_of(&hunk.after);
    let is_telling = snippet.source.weight(snippet.focus) >= DISTINCTIVE_WORDS;
    let beside = place.start.saturating_sub(REACH)..newer.len().min(place.end + REACH);
    let twins = beside.filter(|&line| {
        is_telling && snippet.source.likeness(snippet.focus, newer, line) >= TWIN_LIKENESS
    });
    twins.min_by_key(|line| line.abs_diff(place.start))
}

fn is_near(effect: Effect) -> bool {
    matches!(effect, Effect::Edited | Effect::Nearby(0..=NEAR))
}

/// The effect of changes near the commented lines, if they leave the code itself as it was.
fn harmless_effect(
    code: &mut Code<'_>,
    old: &Entry,
    new: &Entry,
    hunks: &[Hunk],
    commented: &Range<usize>,
) -> Result<Option<Effect>> {
    let Some((old, new)) = code.source(&old.blob)?.zip(code.source(&new.blob)?) else {
        return Ok(None);
    };
    let near =
        || hunks.iter().filter(|hunk| is_near(effect_on(std::slice::from_ref(hunk), commented)));
    let is_same = |keep: fn(&&str) -> bool| {
        let squeezed = |source: &Source, range| {
            source
                .lines(lines_of(range))
                .filter(keep)
                .flat_map(str::split_whitespace)
                .collect::<String>()
        };
        near().all(|hunk| squeezed(&old, &hunk.before) == squeezed(&new, &hunk.after))
    };
    Ok(match is_same(|_| true) {
        true => Some(Effect::Nearby(usize::MAX)),
        false => is_same(|line| !is_remark(line)).then_some(Effect::Annotated),
    })
}

fn lines_of(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

fn effect_on(hunks: &[Hunk], commented: &Range<usize>) -> Effect {
    let changed = || hunks.iter().map(|hunk| lines_of(&hunk.before));
    if changed().any(|lines| lines.start < commented.end && commented.start < lines.end) {
        return Effect::Edited;
    }
    let gap = |lines: Range<usize>| {
        lines.start.saturating_sub(commented.end).max(commented.start.saturating_sub(lines.end))
    };
    Effect::Nearby(changed().map(gap).min().unwrap_or(usize::MAX))
}

/// The changes that leave a file, those named most like `path` first.
fn likely_homes<'a>(
    path: &str,
    changes: impl Iterator<Item = &'a Change>,
) -> Vec<(&'a Change, Entry)> {
    let shared = |a: &mut dyn Iterator<Item = (u8, u8)>| a.take_while(|(a, b)| a == b).count();
    let mut homes: Vec<_> = changes
        .filter_map(|change| {
            Some((change, Entry { path: change.path.clone(), blob: change.after.clone()? }))
        })
        .collect();
    homes.sort_by_cached_key(|(_, home)| {
        let ending = shared(&mut path.bytes().rev().zip(home.path.bytes().rev()));
        std::cmp::Reverse(2 * ending + shared(&mut path.bytes().zip(home.path.bytes())))
    });
    homes
}

/// The added file that holds at least half of a deleted one.
fn renamed_to(code: &mut Code<'_>, deleted: &Entry, changes: &[Change]) -> Result<Option<Entry>> {
    let added =
        likely_homes(&deleted.path, changes.iter().filter(|change| change.before.is_none()));
    if let Some((_, twin)) = added.iter().find(|(_, file)| file.blob == deleted.blob) {
        return Ok(Some(twin.clone()));
    }
    let Some(old) = code.source(&deleted.blob)? else { return Ok(None) };
    let telling = |source: &Source| -> HashSet<String> {
        source
            .lines(0..source.len())
            .map(str::trim_start)
            .filter(|line| line.len() > LONGEST_TRIVIAL_LINE)
            .map(String::from)
            .collect()
    };
    let (old_lines, mut best) = (telling(&old), None);
    for (_, file) in added.into_iter().take(MOST_FILES_SEARCHED) {
        let Some(new) = code.source(&file.blob)? else { continue };
        let kept = telling(&new).intersection(&old_lines).count();
        if 2 * kept >= old_lines.len() && kept > best.as_ref().map_or(0, |(most, _)| *most) {
            best = Some((kept, file));
        }
    }
    Ok(best.map(|(_, file)| file))
}

/// The best fit for `snippet` among the lines that a commit added, in any file.
pub fn among_additions(
    code: &mut Code<'_>,
    snippet: &Snippet,
    path: &str,
    changes: &[Change],
) -> Result<Option<(Entry, Fit)>> {
    let mut best: Option<(Entry, Fit)> = None;
    for (change, file) in likely_homes(path, changes.iter()).into_iter().take(MOST_FILES_SEARCHED) {
        let Some(source) = code.source(&file.blob)? else { continue };
        let hunks = match &change.before {
            Some(before) => code.diff(before, &file.blob)?.unwrap_or_default(),
            None => Arc::from([Hunk { before: 0..0, after: 0..source.len() as u32 }]),
        };
        let added = hunks.iter().flat_map(|hunk| lines_of(&hunk.after));
        let alike = added.filter(|&line| {
            snippet.source.likeness(snippet.focus, &source, line) >= LEAST_LIKENESS_TRIED
        });
        let fit = snippet.best_fit(&source, alike, snippet.focus);
        if let Some(fit) =
            fit.filter(|fit| best.as_ref().is_none_or(|(_, best)| fit.score > best.score))
        {
            best = Some((file, fit));
        }
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HUNKS: [Hunk; 2] =
        [Hunk { before: 2..2, after: 2..5 }, Hunk { before: 6..8, after: 9..10 }];

    #[test]
    fn kept_lines_shift_and_replaced_ones_name_their_hunk() {
        assert_eq!([1, 2, 5, 8].map(|line| map_line(&HUNKS, line)), [Ok(1), Ok(5), Ok(8), Ok(10)]);
        assert_eq!(map_line(&HUNKS, 7), Err(&HUNKS[1]));
    }

    #[test]
    fn an_insertion_edits_a_range_only_from_inside() {
        assert_eq!(effect_on(&HUNKS, &(1..3)), Effect::Edited);
        assert_eq!(effect_on(&HUNKS, &(2..4)), Effect::Nearby(0));
        assert_eq!(effect_on(&HUNKS, &(11..12)), Effect::Nearby(3));
    }
}

//! Picks the parts of a commit's diff that bear on a conversation.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use docket_core::git::history::Commit;
use docket_core::git::look_up::PatchHunk;
use docket_core::index::fingerprint;
use docket_core::lines::NEAR;
use docket_proto::Result;
use docket_proto::verify::Hunk;
use docket_text::{TermSet, first_chars, is_compound};
use serde::{Deserialize, Serialize};

use super::messages::Query;
use crate::terms;
use crate::validate::code::Code;
use crate::validate::diff_cache::Answer;
use crate::validate::facts::Facts;
use crate::validate::line_history::DISTINCTIVE_WORDS;
use crate::validate::source::has_name;

const CONTEXT: usize = 2;
/// A commit that changes more files is a sweep, and too large to read.
const MOST_FILES: usize = 80;
const MOST_HUNKS: usize = 200;
/// In characters. Only the start of a longer hunk is weighed.
const HUNK_REACH: usize = 6000;
/// Of diffs, which take several times as much once they are read.
const CACHE_BYTES: usize = 2 << 20;
/// On the scale of a query's terms: changing the commented lines, a name, or just the right file.
const PLACE_WORTH: f64 = 10.0;
const NAME_WORTH: f64 = 5.0;
const FILE_WORTH: f64 = 2.0;
/// A hunk of more terms than this shares some with any conversation.
const USUAL_TERMS: f64 = 15.0;
const HUNKS_KEPT: usize = 3;
/// In bytes: too little for a hunk to show anything.
const LEAST_ROOM: usize = 250;
const LONGEST_LINE: usize = 160;

pub struct ReadHunk {
    hunk: PatchHunk,
    /// The added and removed lines, and their terms.
    changed: String,
    terms: TermSet,
}

/// The diffs that were read for earlier cases, by commit.
#[derive(Default)]
pub struct Patches {
    known: HashMap<String, Arc<[Arc<ReadHunk>]>>,
    bytes: usize,
}

impl Patches {
    pub fn of(&mut self, code: &mut Code<'_>, commit: &Commit) -> Result<Arc<[Arc<ReadHunk>]>> {
        if let Some(known) = self.known.get(&commit.oid) {
            return Ok(known.clone());
        }
        if self.bytes > CACHE_BYTES {
            *self = Self::default();
        }
        let is_small = code.history.changes_of(&[commit])?.iter().all(|it| it.len() <= MOST_FILES);
        let mut hunks = match is_small.then(|| code.checkout.hunks_of(commit, CONTEXT)) {
            // A partial clone may lack the files, and the leads then go without hunks.
            Some(Err(_)) if !code.checkout.is_whole => Vec::new(),
            read => read.transpose()?.unwrap_or_default(),
        };
        hunks.truncate(MOST_HUNKS);
        self.bytes += hunks.iter().map(|it| it.diff.len()).sum::<usize>();
        let read = hunks.into_iter().map(ReadHunk::of).map(Arc::new).collect();
        Ok(self.known.entry(commit.oid.clone()).or_insert(read).clone())
    }
}

impl ReadHunk {
    fn of(hunk: PatchHunk) -> Self {
        let lines = first_chars(&hunk.diff, HUNK_REACH).split_inclusive('\n');
        let changed: String = lines.filter(|line| line.starts_with(['+', '-'])).collect();
        Self { terms: terms::of_subject(&changed), changed, hunk }
    }
}

/// What a hunk is held against.
pub struct Target<'t> {
    query: &'t Query,
    files: BTreeSet<&'t str>,
    names: Vec<&'t str>,
    /// The lines at and beside the place, in each version, that are not found everywhere.
    lines: BTreeSet<&'t str>,
    /// The commented line as it was reviewed, unless it is one that is found everywhere.
    commented: Option<&'t str>,
}

/// How a commit's diff bears on a case.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bearing {
    /// That of its best hunk.
    pub worth: f64,
    pub is_at_place: bool,
    pub adds_commented_line: bool,
    pub has_hunks: bool,
}

/// The hunks that bear most on a case, each with its most telling line.
#[derive(Default)]
pub struct BestHunks(Vec<(Arc<ReadHunk>, usize)>);

impl<'t> Target<'t> {
    pub fn of(facts: &'t Facts<'_>, query: &'t Query, files: BTreeSet<&'t str>) -> Self {
        let located =
            facts.merged.iter().chain(&facts.now).filter_map(|place| place.lines.as_ref());
        let lines = facts.reviewed.iter().chain(located).flat_map(|snippet| {
            let source = &snippet.source;
            let is_telling = |&line: &usize| {
                source.weight(line) >= if line == snippet.focus { 2 } else { DISTINCTIVE_WORDS }
            };
            snippet.around(NEAR).filter(is_telling).map(|line| source.line(line).trim())
        });
        let names = facts.asks.names.iter().map(String::as_str).filter(|name| is_compound(name));
        let reviewed = facts.reviewed.as_ref().filter(|it| it.source.weight(it.focus) > 0);
        let commented = reviewed.map(|it| it.source.line(it.focus).trim());
        Self { query, files, names: names.collect(), lines: lines.collect(), commented }
    }

    /// A commit's diff is read only the first time that it is held against such a target.
    pub fn bearings(
        &self,
        code: &mut Code<'_>,
        patches: &mut Patches,
        commits: &[&Commit],
    ) -> Result<Vec<Bearing>> {
        let Self { query, files, names, lines, commented } = self;
        let (cache, own) =
            (&code.history.diff_cache, fingerprint(&(query, files, names, lines, commented))?);
        let mut bearings = Vec::new();
        for commit in commits {
            let question = fingerprint(&(own, &commit.oid))?;
            if let Some(Answer::Bearing(known)) = cache.answer(question)? {
                bearings.push(known);
                continue;
            }
            let bearing = self.bearing(&patches.of(code, commit)?);
            if code.checkout.is_whole {
                cache.note_answer(question, Answer::Bearing(bearing.clone()))?;
            }
            bearings.push(bearing);
        }
        Ok(bearings)
    }

    pub fn best_hunks(&self, hunks: &[Arc<ReadHunk>]) -> BestHunks {
        let mut weighed: Vec<_> = hunks.iter().map(|it| (self.weigh(it).0, it)).collect();
        weighed.retain(|(worth, _)| *worth > 0.0);
        weighed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let best = weighed.iter().take(HUNKS_KEPT);
        BestHunks(best.map(|(_, it)| (Arc::clone(it), self.focus(&it.hunk.diff))).collect())
    }

    fn bearing(&self, hunks: &[Arc<ReadHunk>]) -> Bearing {
        let weighed: Vec<_> = hunks.iter().map(|it| self.weigh(it)).collect();
        let in_file = hunks.iter().filter(|it| self.files.contains(&*it.hunk.path));
        let mut added =
            in_file.flat_map(|it| it.changed.lines()).filter_map(|it| it.strip_prefix('+'));
        Bearing {
            adds_commented_line: added.any(|line| Some(line.trim()) == self.commented),
            worth: weighed.iter().map(|it| it.0).fold(0.0, f64::max),
            is_at_place: weighed.iter().any(|it| it.1),
            has_hunks: !hunks.is_empty(),
        }
    }

    fn weigh(&self, ReadHunk { hunk, changed, terms }: &ReadHunk) -> (f64, bool) {
        let is_in_file = self.files.contains(&*hunk.path);
        let is_at_place = is_in_file && hunk.diff.lines().any(|line| self.is_place(line));
        let names = self.names.iter().filter(|name| has_name(changed, name)).count();
        let dilution = (terms.iter().len() as f64 / USUAL_TERMS).max(1.0).sqrt();
        let words = (self.query.worth_of(terms) + NAME_WORTH * names as f64) / dilution;
        let place = if is_at_place { PLACE_WORTH } else { 0.0 };
        (words + place + if is_in_file { FILE_WORTH } else { 0.0 }, is_at_place)
    }

    fn is_place(&self, diff_line: &str) -> bool {
        diff_line.get(1..).is_some_and(|line| self.lines.contains(line.trim()))
    }

    /// The line of a hunk to keep if the whole is too long.
    fn focus(&self, diff: &str) -> usize {
        let worth = |line: &str| {
            let names = self.names.iter().filter(|name| has_name(line, name)).count();
            let place = if self.is_place(line) { PLACE_WORTH } else { 0.0 };
            self.query.worth_of(&terms::of_subject(line)) + NAME_WORTH * names as f64 + place
        };
        let lines = first_chars(diff, HUNK_REACH).lines().enumerate();
        let changed = lines.filter(|(_, line)| line.starts_with(['+', '-']));
        let best = changed.map(|(at, line)| (at, worth(line))).max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or(0, |(at, _)| at)
    }
}

impl BestHunks {
    /// Cut to fit into `room` bytes together.
    pub fn shown(&self, mut room: usize) -> Vec<Hunk> {
        let mut shown = Vec::new();
        for (read, focus) in &self.0 {
            if room < LEAST_ROOM {
                break;
            }
            let diff = cut(&read.hunk.diff, *focus, room);
            room = room.saturating_sub(diff.len() + read.hunk.path.len());
            shown.push(Hunk::builder().path(&read.hunk.path).diff(diff).build());
        }
        shown
    }
}

/// The `@@` line, and as many lines around `focus` as fit. `…` stands for the others.
fn cut(diff: &str, focus: usize, room: usize) -> String {
    let lines: Vec<_> = diff.lines().map(|line| first_chars(line, LONGEST_LINE)).collect();
    let Some((header, body)) = lines.split_first() else { return String::new() };
    let kept = docket_core::lines::fitting(
        body,
        focus.saturating_sub(1),
        room.saturating_sub(header.len()),
    );
    let (above, below) = ((kept.start > 0).then_some("…"), (kept.end < body.len()).then_some("…"));
    let shown = [*header].into_iter().chain(above).chain(body[kept].iter().copied()).chain(below);
    shown.collect::<Vec<_>>().join("\n")
}

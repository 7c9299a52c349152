//! A stretch of history as the index keeps it. Each table is keyed by the stretch's last step.

use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use docket_base::MutexExt;
use docket_core::git::history::Commit;
use docket_core::index::{Read, Reader, Table, Writer};
use docket_proto::{Error, Result};
use docket_text::{TermId, TermSet, first_chars};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::marks;
use super::places::Places;
use crate::terms;
use crate::validate::asks::subject_terms;

pub const STEPS: usize = 128;
/// In characters. Further down, a message turns to other things.
const MESSAGE_REACH: usize = 600;

/// Every question reads the summaries of all history, which is quicker in few rows.
const SUMMARIES_A_LONG_ROW: usize = 16;

/// A row ends with its own stretch's summary. Long rows hold those before it too.
pub const SUMMARIES: Table<&str, Vec<Summary>> = Table::new("derived/history");
const COMMITS: Table<&str, Vec<Commit>> = Table::new("derived/history_commits");
const TERMS: Table<&str, Vec<MessageTerms>> = Table::new("derived/history_terms");
const PATHS: Table<&str, Places> = Table::new("derived/history_paths");

#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    pub tip: String,
    pub previous: Option<String>,
    pub positions: Range<usize>,
    /// Each step's second, with its place among the commits.
    pub steps: Places,
    pub earliest: Timestamp,
    pub latest: Timestamp,
    /// Sorted.
    pub marks: Places,
}

/// Both are sorted.
#[derive(Serialize, Deserialize)]
pub struct MessageTerms {
    pub subject: Vec<TermId>,
    /// Those of its body, and of the title of the merge that brought it in.
    pub rest: Vec<TermId>,
}

pub struct Segment {
    pub summary: Summary,
    is_stored: bool,
    commits: OnceLock<Result<Vec<Commit>>>,
    // With each, whether it is yet to be stored.
    terms: OnceLock<(Vec<MessageTerms>, bool)>,
    /// The hashes of the paths that each step changed; sorted.
    paths: OnceLock<(Places, bool)>,
    /// Keeps two threads from asking git for the same paths.
    reading_paths: Mutex<()>,
}

impl Summary {
    /// `commits` are placed, and there is at least one.
    pub fn of(previous: Option<String>, commits: &[Commit]) -> Self {
        let ends_a_step =
            |at: &usize| commits.get(at + 1).is_none_or(|next| next.step != commits[*at].step);
        let marks = commits
            .iter()
            .zip(0..)
            .flat_map(|(commit, at)| marks::of(commit).into_iter().map(move |it| (it, at)));
        let times = || commits.iter().map(|it| it.time);
        Self {
            tip: commits[commits.len() - 1].oid.clone(),
            previous,
            positions: commits[0].position..commits[0].position + commits.len(),
            steps: (0..commits.len())
                .filter(ends_a_step)
                .map(|at| (commits[at].time.as_second().max(0) as u64, at))
                .collect(),
            earliest: times().min().unwrap_or_default(),
            latest: times().max().unwrap_or_default(),
            marks: Places::sorted(marks),
        }
    }
}

impl Segment {
    pub fn stored(summary: Summary) -> Self {
        Self {
            summary,
            is_stored: true,
            commits: OnceLock::new(),
            terms: OnceLock::new(),
            paths: OnceLock::new(),
            reading_paths: Mutex::default(),
        }
    }

    pub fn read(summary: Summary, commits: Vec<Commit>) -> Self {
        Self { is_stored: false, commits: Ok(commits).into(), ..Self::stored(summary) }
    }

    /// `earlier` are all the segments before it.
    pub fn move_to(&mut self, writer: &Writer, earlier: &[Self]) -> Result<()> {
        self.commits
            .take()
            .into_iter()
            .try_for_each(|it| writer.put(COMMITS, &self.summary.tip, &it?))?;
        self.is_stored = true;
        let in_its_row = match (earlier.len() + 1).is_multiple_of(SUMMARIES_A_LONG_ROW) {
            true => &earlier[earlier.len() + 1 - SUMMARIES_A_LONG_ROW..],
            false => &[],
        };
        let row = in_its_row.iter().chain([&*self]).map(|it| it.summary.clone()).collect();
        writer.put(SUMMARIES, &self.summary.tip, &row)
    }

    pub fn commits(&self, stored: &Reader) -> Result<&[Commit], &Error> {
        let load = || {
            stored
                .get(COMMITS, &self.summary.tip)?
                .ok_or_else(|| Error::internal("the index lacks a part of history"))
        };
        self.commits.get_or_init(load).as_deref()
    }

    pub fn terms<'c>(
        &self,
        stored: &Reader,
        commits: impl Fn() -> &'c [Commit],
    ) -> &[MessageTerms] {
        let known =
            || stored.get(TERMS, &self.summary.tip).ok().flatten().filter(|_| self.is_stored);
        let read = || commits().chunk_by(|a, b| a.step == b.step).flat_map(terms_of_step).collect();
        &self
            .terms
            .get_or_init(|| known().map_or_else(|| (read(), self.is_stored), |it| (it, false)))
            .0
    }

    pub fn paths(&self, stored: &Reader, read: impl FnOnce() -> Result<Places>) -> Result<&Places> {
        if let Some((paths, _)) = self.paths.get() {
            return Ok(paths);
        }
        let _alone = self.reading_paths.locked();
        let paths = match self.paths.get() {
            Some((paths, _)) => return Ok(paths),
            None => match stored.get(PATHS, &self.summary.tip)?.filter(|_| self.is_stored) {
                Some(known) => (known, false),
                None => (read()?, self.is_stored),
            },
        };
        Ok(&self.paths.get_or_init(|| paths).0)
    }

    pub fn has_news(&self) -> bool {
        self.terms.get().is_some_and(|it| it.1) || self.paths.get().is_some_and(|it| it.1)
    }

    pub fn save_news(&self, writer: &Writer) -> Result<()> {
        let tip = &self.summary.tip;
        self.terms
            .get()
            .filter(|it| it.1)
            .iter()
            .try_for_each(|it| writer.put(TERMS, tip, &it.0))?;
        self.paths.get().filter(|it| it.1).iter().try_for_each(|it| writer.put(PATHS, tip, &it.0))
    }
}

/// The last of `commits` is the step itself.
fn terms_of_step(commits: &[Commit]) -> impl Iterator<Item = MessageTerms> {
    let ids = |terms: TermSet| {
        let mut ids: Vec<_> = terms.iter().map(TermId::of).collect();
        ids.sort_unstable();
        ids
    };
    let title = ids(subject_terms(commits.last().map_or("", merge_title)));
    commits.iter().map(move |commit| {
        let subject = ids(subject_terms(commit.subject()));
        // A merge is no lead, so its body is never weighed.
        let body =
            if commit.parents.len() > 1 { "" } else { &commit.message[commit.subject().len()..] };
        let mut rest = ids(terms::of_subject(first_chars(body, MESSAGE_REACH)));
        rest.extend(&title);
        rest.sort_unstable();
        rest.dedup();
        rest.retain(|term| !subject.contains(term));
        MessageTerms { subject, rest }
    })
}

/// GitHub puts a pull request's title below the subject of its merge.
fn merge_title(merge: &Commit) -> &str {
    match merge.subject().starts_with("Merge pull request") {
        true => merge.message.lines().nth(2).unwrap_or_default(),
        false => merge.subject(),
    }
}

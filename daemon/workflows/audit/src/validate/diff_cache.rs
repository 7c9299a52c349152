//! What earlier runs worked out from git's objects. Those never change, so it holds in any clone,
//! and a new commit costs only its own diffs.

use std::collections::BTreeMap;
use std::sync::Mutex;

use docket_base::MutexExt;
use docket_core::git::Checkout;
use docket_core::git::history::{Change, Commit};
use docket_core::index::{Index, Read, Reader, Table};
use docket_proto::Result;
use imara_diff::Hunk;
use serde::{Deserialize, Serialize};

use super::dossier::Bearing;
use super::line_history::Trail;
use super::snippet::Fit;

/// By the two blobs.
const DIFFS: Table<(&str, &str), Vec<[u32; 4]>> = Table::new("derived/line_diffs");
/// By the commit and its first parent.
const CHANGES: Table<(&str, &str), Vec<Change>> = Table::new("derived/commit_changes");

/// By a hash of the question.
const ANSWERS: Table<u64, Answer> = Table::new("derived/line_answers");

#[derive(Clone, Serialize, Deserialize)]
pub enum Answer {
    /// Of the commented lines in a blob.
    Fit(Option<Fit>),
    Trail(Trail),
    Bearing(Bearing),
    UsesName(bool),
}

/// More new rows than this are not held in memory until the run ends.
const MOST_NEWS: usize = 20_000;

pub struct DiffCache<'a> {
    index: &'a Index,
    rows: Mutex<Rows>,
}

/// The new ones are in key order, so that each page of the index is written once.
struct Rows {
    stored: Reader,
    new_diffs: BTreeMap<(String, String), Vec<[u32; 4]>>,
    new_changes: BTreeMap<(String, String), Vec<Change>>,
    new_answers: BTreeMap<u64, Answer>,
    /// Those of the new trails. Each takes about as much memory as a row.
    new_events: usize,
}

impl Rows {
    fn over(stored: Reader) -> Self {
        let (new_diffs, new_changes, new_answers) = Default::default();
        Self { stored, new_diffs, new_changes, new_answers, new_events: 0 }
    }
}

fn key_of(commit: &Commit) -> (String, String) {
    (commit.oid.clone(), commit.parents.first().cloned().unwrap_or_default())
}

impl<'a> DiffCache<'a> {
    pub fn new(index: &'a Index, stored: Reader) -> Self {
        Self { index, rows: Rows::over(stored).into() }
    }

    pub fn answer(&self, question: u64) -> Result<Option<Answer>> {
        let (new_one, stored) = {
            let rows = self.rows.locked();
            (rows.new_answers.get(&question).cloned(), rows.stored.clone())
        };
        new_one.map_or_else(|| stored.get(ANSWERS, question), |it| Ok(Some(it)))
    }

    pub fn note_answer(&self, question: u64, answer: Answer) -> Result<()> {
        let mut rows = self.rows.locked();
        rows.new_events += if let Answer::Trail(trail) = &answer { trail.event_count() } else { 0 };
        rows.new_answers.insert(question, answer);
        drop(rows);
        self.save_above(MOST_NEWS)
    }

    pub fn diff(&self, old: &str, new: &str) -> Result<Option<Vec<Hunk>>> {
        let (new_one, stored) = {
            let rows = self.rows.locked();
            (rows.new_diffs.get(&(old.into(), new.into())).cloned(), rows.stored.clone())
        };
        let known = new_one.map_or_else(|| stored.get(DIFFS, (old, new)), |it| Ok(Some(it)))?;
        let hunk = |[a, b, c, d]: [u32; 4]| Hunk { before: a..b, after: c..d };
        Ok(known.map(|rows| rows.into_iter().map(hunk).collect()))
    }

    pub fn note_diff(&self, old: &str, new: &str, hunks: &[Hunk]) -> Result<()> {
        let row = |it: &Hunk| [it.before.start, it.before.end, it.after.start, it.after.end];
        let key = (old.into(), new.into());
        self.rows.locked().new_diffs.insert(key, hunks.iter().map(row).collect());
        self.save_above(MOST_NEWS)
    }

    /// What each commit changed from its first parent. git is asked about those that are not known.
    pub fn changes(
        &self,
        checkout: &Checkout<'_>,
        commits: &[&Commit],
    ) -> Result<Vec<Vec<Change>>> {
        let known = commits.iter().map(|commit| {
            let key = key_of(commit);
            let (new_one, stored) = {
                let rows = self.rows.locked();
                (rows.new_changes.get(&key).cloned(), rows.stored.clone())
            };
            new_one.map_or_else(|| stored.get(CHANGES, (&key.0, &key.1)), |it| Ok(Some(it)))
        });
        let mut all = known.collect::<Result<Vec<_>>>()?;
        let unknown: Vec<_> = (0..all.len()).filter(|&at| all[at].is_none()).collect();
        if !unknown.is_empty() {
            let read = checkout.changes(unknown.iter().map(|&at| (commits[at], None)))?;
            for (at, changes) in unknown.into_iter().zip(read) {
                self.rows.locked().new_changes.insert(key_of(commits[at]), changes.clone());
                all[at] = Some(changes);
            }
            self.save_above(MOST_NEWS)?;
        }
        Ok(all.into_iter().map(Option::unwrap_or_default).collect())
    }

    pub fn save(&self) -> Result<()> {
        self.save_above(0)
    }

    fn save_above(&self, most: usize) -> Result<()> {
        let mut rows = self.rows.locked();
        let Rows { new_diffs, new_changes, new_answers, .. } = &*rows;
        let count = new_diffs.len() + new_changes.len() + new_answers.len();
        if count + rows.new_events > most {
            self.index.keep(count, |writer| {
                new_diffs.iter().try_for_each(|((a, b), it)| writer.put(DIFFS, (a, b), it))?;
                new_changes.iter().try_for_each(|((a, b), it)| writer.put(CHANGES, (a, b), it))?;
                new_answers.iter().try_for_each(|(key, it)| writer.put(ANSWERS, *key, it))
            })?;
            *rows = Rows::over(self.index.read()?);
        }
        Ok(())
    }
}

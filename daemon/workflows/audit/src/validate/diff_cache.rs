//! What earlier runs worked out from git's objects. Those never change, so it holds in any clone,
//! and a new commit costs only its own diffs.

use std::collections::BTreeMap;
use std::sync::Mutex;

use docket_base::MutexExt;
use docket_core::git::Checkout;
use docket_core::git::history::{Change, Commit};
use docket_core::index::{Read, Reader, Table, Writer};
use docket_proto::Result;
use imara_diff::Hunk;

/// By the two blobs.
const DIFFS: Table<(&str, &str), Vec<[u32; 4]>> = Table::new("derived/line_diffs");
/// By the commit and its first parent.
const CHANGES: Table<(&str, &str), Vec<Change>> = Table::new("derived/commit_changes");

/// In key order, each page of the index is written once.
type News<V> = Mutex<BTreeMap<(String, String), V>>;

pub struct DiffCache {
    stored: Reader,
    new_diffs: News<Vec<[u32; 4]>>,
    new_changes: News<Vec<Change>>,
}

fn key_of(commit: &Commit) -> (String, String) {
    (commit.oid.clone(), commit.parents.first().cloned().unwrap_or_default())
}

impl DiffCache {
    pub fn new(stored: Reader) -> Self {
        Self { stored, new_diffs: News::default(), new_changes: News::default() }
    }

    pub fn diff(&self, old: &str, new: &str) -> Result<Option<Vec<Hunk>>> {
        let hunk = |[a, b, c, d]: [u32; 4]| Hunk { before: a..b, after: c..d };
        let new_one = || self.new_diffs.locked().get(&(old.into(), new.into())).cloned();
        Ok(self
            .stored
            .get(DIFFS, (old, new))?
            .or_else(new_one)
            .map(|rows| rows.into_iter().map(hunk).collect()))
    }

    pub fn note_diff(&self, old: &str, new: &str, hunks: &[Hunk]) {
        let row = |it: &Hunk| [it.before.start, it.before.end, it.after.start, it.after.end];
        self.new_diffs.locked().insert((old.into(), new.into()), hunks.iter().map(row).collect());
    }

    /// What each commit changed from its first parent. git is asked about those that are not known.
    pub fn changes(
        &self,
        checkout: &Checkout<'_>,
        commits: &[&Commit],
    ) -> Result<Vec<Vec<Change>>> {
        let known = commits.iter().map(|commit| {
            let key = key_of(commit);
            Ok(self
                .stored
                .get(CHANGES, (&key.0, &key.1))?
                .or_else(|| self.new_changes.locked().get(&key).cloned()))
        });
        let mut all = known.collect::<Result<Vec<_>>>()?;
        let unknown: Vec<_> = (0..all.len()).filter(|&at| all[at].is_none()).collect();
        if !unknown.is_empty() {
            let read = checkout.changes(unknown.iter().map(|&at| (commits[at], None)))?;
            for (at, changes) in unknown.into_iter().zip(read) {
                self.new_changes.locked().insert(key_of(commits[at]), changes.clone());
                all[at] = Some(changes);
            }
        }
        Ok(all.into_iter().map(Option::unwrap_or_default).collect())
    }

    pub fn news(&self) -> usize {
        self.new_diffs.locked().len() + self.new_changes.locked().len()
    }

    pub fn save(&self, writer: &Writer) -> Result<()> {
        self.new_diffs
            .locked()
            .iter()
            .try_for_each(|((a, b), it)| writer.put(DIFFS, (a, b), it))?;
        self.new_changes
            .locked()
            .iter()
            .try_for_each(|((a, b), it)| writer.put(CHANGES, (a, b), it))
    }
}

//! What earlier runs worked out from git's objects. Those never change, so it holds in any clone,
//! and a new commit costs only its own diffs.

use docket_core::git::history::{Change, Commit};
use docket_core::index::{Index, Read, Reader, Table};
use docket_proto::Result;
use imara_diff::Hunk;

/// By the two blobs.
const DIFFS: Table<(&str, &str), Vec<[u32; 4]>> = Table::new("derived/line_diffs");
/// By the commit and its first parent.
const CHANGES: Table<(&str, &str), Vec<Change>> = Table::new("derived/commit_changes");

type Key = (String, String);

pub struct DiffCache {
    stored: Reader,
    new_diffs: Vec<(Key, Vec<[u32; 4]>)>,
    new_changes: Vec<(Key, Vec<Change>)>,
}

fn key_of(commit: &Commit) -> (&str, &str) {
    (&commit.oid, commit.parents.first().map_or("", String::as_str))
}

impl DiffCache {
    pub fn open(index: &Index) -> Result<Self> {
        Ok(Self { stored: index.read()?, new_diffs: Vec::new(), new_changes: Vec::new() })
    }

    pub fn diff(&self, old: &str, new: &str) -> Result<Option<Vec<Hunk>>> {
        let hunk = |[a, b, c, d]: [u32; 4]| Hunk { before: a..b, after: c..d };
        Ok(self.stored.get(DIFFS, (old, new))?.map(|rows| rows.into_iter().map(hunk).collect()))
    }

    pub fn note_diff(&mut self, old: &str, new: &str, hunks: &[Hunk]) {
        let row = |it: &Hunk| [it.before.start, it.before.end, it.after.start, it.after.end];
        self.new_diffs.push(((old.into(), new.into()), hunks.iter().map(row).collect()));
    }

    pub fn changes(&self, commit: &Commit) -> Result<Option<Vec<Change>>> {
        self.stored.get(CHANGES, key_of(commit))
    }

    pub fn note_changes(&mut self, commit: &Commit, changes: &[Change]) {
        let (commit, parent) = key_of(commit);
        self.new_changes.push(((commit.into(), parent.into()), changes.into()));
    }

    pub fn save(mut self, index: &Index) -> Result<()> {
        if self.new_diffs.is_empty() && self.new_changes.is_empty() {
            return Ok(());
        }
        // In key order, each page is written once.
        self.new_diffs.sort_by(|a, b| a.0.cmp(&b.0));
        self.new_changes.sort_by(|a, b| a.0.cmp(&b.0));
        index.write(|writer| {
            self.new_diffs.iter().try_for_each(|((a, b), it)| writer.put(DIFFS, (a, b), it))?;
            self.new_changes.iter().try_for_each(|((a, b), it)| writer.put(CHANGES, (a, b), it))
        })
    }
}

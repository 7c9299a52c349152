//! The clone's files and changes, as one thread of a run reads them.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use docket_core::git::Checkout;
use docket_core::git::history::{Change, Commit};
use docket_core::git::look_up::is_own_file;
use docket_core::git::objects::{Content, Entry, Objects};
use docket_core::parallel;
use docket_proto::Result;
use imara_diff::Hunk;

use super::history::History;
use super::source::Source;

/// For all threads together.
const CACHE_BYTES: usize = 24 << 20;
/// Of each thread's diffs, and of its steps' changes.
const CACHE_ROWS: usize = 3000;

/// The files at HEAD, listed when they are first needed.
#[derive(Default)]
pub struct HeadFiles(OnceLock<Vec<Entry>>);

impl HeadFiles {
    pub fn of(&self, checkout: &Checkout<'_>) -> Result<&[Entry]> {
        if let Some(files) = self.0.get() {
            return Ok(files);
        }
        let listed = checkout.head.as_ref().map(|head| checkout.files(head, &[]));
        let mut files = listed.transpose()?.unwrap_or_default();
        files.retain(|file| !is_own_file(&file.path));
        Ok(self.0.get_or_init(|| files))
    }
}

pub struct Code<'a> {
    pub checkout: &'a Checkout<'a>,
    pub history: &'a History<'a>,
    head_files: &'a HeadFiles,
    objects: Objects<'a>,
    sources: HashMap<String, Arc<Source>>,
    cached_bytes: usize,
    diffs: HashMap<(String, String), Arc<[Hunk]>>,
    /// By step.
    changes: HashMap<usize, Arc<[Change]>>,
}

impl<'a> Code<'a> {
    pub fn new(
        checkout: &'a Checkout<'a>,
        history: &'a History<'a>,
        head_files: &'a HeadFiles,
    ) -> Self {
        Self {
            checkout,
            history,
            head_files,
            objects: Objects::new(checkout),
            sources: HashMap::new(),
            cached_bytes: 0,
            diffs: HashMap::new(),
            changes: HashMap::new(),
        }
    }

    /// None if the clone lacks the blob. A binary file has no lines.
    pub fn source(&mut self, blob: &str) -> Result<Option<Arc<Source>>> {
        if let Some(cached) = self.sources.get(blob) {
            return Ok(Some(cached.clone()));
        }
        let Some(text) = self.text(blob)? else { return Ok(None) };
        if self.cached_bytes > CACHE_BYTES / parallel::cores() {
            self.sources.clear();
            self.cached_bytes = 0;
        }
        let source = Arc::new(Source::new(text));
        self.cached_bytes += source.bytes();
        self.sources.insert(blob.into(), source.clone());
        Ok(Some(source))
    }

    /// Like [`source`](Self::source), for a file that is read only once.
    pub fn text(&mut self, blob: &str) -> Result<Option<String>> {
        Ok(match self.objects.read(blob)? {
            Content::Text(text) => Some(text),
            Content::Opaque => Some(String::new()),
            Content::Missing => None,
        })
    }

    /// Whether it is binary or too large, so that its lack of lines says nothing.
    pub fn is_opaque(&mut self, blob: &str) -> Result<bool> {
        Ok(matches!(self.objects.read(blob)?, Content::Opaque))
    }

    pub fn diff(&mut self, old: &str, new: &str) -> Result<Option<Arc<[Hunk]>>> {
        let key = (old.to_owned(), new.to_owned());
        if let Some(cached) = self.diffs.get(&key) {
            return Ok(Some(cached.clone()));
        }
        let hunks = match self.history.diff_cache.diff(old, new)? {
            Some(hunks) => hunks,
            None => {
                let Some((before, after)) = self.source(old)?.zip(self.source(new)?) else {
                    return Ok(None);
                };
                let hunks = before.diff(&after);
                self.history.diff_cache.note_diff(old, new, &hunks)?;
                hunks
            }
        };
        if self.diffs.len() >= CACHE_ROWS {
            self.diffs.clear();
        }
        Ok(Some(self.diffs.entry(key).or_insert(hunks.into()).clone()))
    }

    pub fn head_files(&self) -> Result<&'a [Entry]> {
        self.head_files.of(self.checkout)
    }

    pub fn head_file(&self, path: &str) -> Result<Option<Entry>> {
        let files = self.head_files()?;
        Ok(files
            .binary_search_by(|entry| entry.path.as_str().cmp(path))
            .ok()
            .map(|at| files[at].clone()))
    }

    /// The file at `path` in `commit`.
    pub fn file_in(&mut self, commit: &Commit, path: &str) -> Result<Option<Entry>> {
        if !self.history.is_step(commit) {
            return self.checkout.file(&commit.oid, path);
        }
        // What the next change to it started from, which saves a git process.
        match self.next_change(path, commit.step + 1)? {
            Some((_, change)) => Ok(change.before.map(|blob| Entry { path: path.into(), blob })),
            None => self.head_file(path),
        }
    }

    pub fn changes_in(&mut self, step: usize) -> Result<Arc<[Change]>> {
        if let Some(known) = self.changes.get(&step) {
            return Ok(known.clone());
        }
        let changes =
            self.history.changes_of(&[self.history.step(step)])?.pop().unwrap_or_default();
        if self.changes.len() >= CACHE_ROWS {
            self.changes.clear();
        }
        Ok(self.changes.entry(step).or_insert(changes.into()).clone())
    }

    /// What differs between a commit on a side branch and the step that merged it.
    pub fn changes_until_merged(&self, commit: &Commit) -> Result<Arc<[Change]>> {
        let merge = (self.history.step(commit.step), Some(&commit.oid));
        Ok(self.checkout.changes([merge].into_iter())?.pop().unwrap_or_default().into())
    }

    /// The first change to `path` at or after `step`.
    pub fn next_change(&mut self, path: &str, step: usize) -> Result<Option<(usize, Change)>> {
        let Some(step) = self.history.steps_changing(path, step..usize::MAX).next().transpose()?
        else {
            return Ok(None);
        };
        Ok(self
            .changes_in(step)?
            .iter()
            .find(|change| change.path == path)
            .map(|it| (step, it.clone())))
    }
}

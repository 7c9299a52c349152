//! The clone's files and changes, read once and shared by all the cases of a run.

use std::collections::HashMap;
use std::rc::Rc;

use docket_core::git::Checkout;
use docket_core::git::history::{Change, Commit, History};
use docket_core::git::look_up::is_own_file;
use docket_core::git::objects::{Content, Entry, Objects};
use docket_proto::Result;
use imara_diff::Hunk;

use super::diff_cache::DiffCache;
use super::landing::Merges;
use super::source::Source;

const CACHE_BYTES: usize = 24 << 20;

pub struct Code<'a> {
    pub checkout: &'a Checkout<'a>,
    pub history: &'a History,
    pub merges: Rc<Merges<'a>>,
    pub diff_cache: DiffCache,
    objects: Objects<'a>,
    sources: HashMap<String, Rc<Source>>,
    cached_bytes: usize,
    diffs: HashMap<(String, String), Rc<[Hunk]>>,
    head_files: Option<Rc<[Entry]>>,
    /// What each step changed, loaded from HEAD backwards as far as has been needed.
    changes: HashMap<usize, Rc<[Change]>>,
    steps_by_path: HashMap<String, Vec<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(checkout: &'a Checkout<'a>, history: &'a History, diff_cache: DiffCache) -> Self {
        Self {
            checkout,
            history,
            merges: Rc::new(Merges::of(history)),
            diff_cache,
            objects: Objects::new(checkout),
            sources: HashMap::new(),
            cached_bytes: 0,
            diffs: HashMap::new(),
            head_files: None,
            changes: HashMap::new(),
            steps_by_path: HashMap::new(),
        }
    }

    /// None if the clone lacks the blob. A binary file has no lines.
    pub fn source(&mut self, blob: &str) -> Result<Option<Rc<Source>>> {
        if let Some(cached) = self.sources.get(blob) {
            return Ok(Some(cached.clone()));
        }
        let Some(text) = self.text(blob)? else { return Ok(None) };
        if self.cached_bytes > CACHE_BYTES {
            self.sources.clear();
            self.cached_bytes = 0;
        }
        self.cached_bytes += text.len();
        let source = Rc::new(Source::new(text));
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

    pub fn diff(&mut self, old: &str, new: &str) -> Result<Option<Rc<[Hunk]>>> {
        let key = (old.to_owned(), new.to_owned());
        if let Some(cached) = self.diffs.get(&key) {
            return Ok(Some(cached.clone()));
        }
        let hunks = match self.diff_cache.diff(old, new)? {
            Some(hunks) => hunks,
            None => {
                let Some((before, after)) = self.source(old)?.zip(self.source(new)?) else {
                    return Ok(None);
                };
                let hunks = before.diff(&after);
                self.diff_cache.note_diff(old, new, &hunks);
                hunks
            }
        };
        Ok(Some(self.diffs.entry(key).or_insert(hunks.into()).clone()))
    }

    pub fn head_files(&mut self) -> Result<Rc<[Entry]>> {
        if self.head_files.is_none() {
            let listed = self.checkout.head.as_ref().map(|head| self.checkout.files(head, &[]));
            let mut files = listed.transpose()?.unwrap_or_default();
            files.retain(|file| !is_own_file(&file.path));
            self.head_files = Some(files.into());
        }
        Ok(self.head_files.clone().unwrap_or_default())
    }

    pub fn head_file(&mut self, path: &str) -> Result<Option<Entry>> {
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

    pub fn changes_in(&mut self, step: usize) -> Result<Rc<[Change]>> {
        self.load_changes_from(step)?;
        Ok(self.changes.get(&step).cloned().unwrap_or_default())
    }

    /// What differs between a commit on a side branch and the step that merged it.
    pub fn changes_until_merged(&self, commit: &Commit) -> Result<Rc<[Change]>> {
        let merge = (self.history.step(commit.step), Some(&commit.oid));
        Ok(self.checkout.changes([merge].into_iter())?.pop().unwrap_or_default().into())
    }

    /// The first change to `path` at or after `step`.
    pub fn next_change(&mut self, path: &str, step: usize) -> Result<Option<(usize, Change)>> {
        self.load_changes_from(step)?;
        let newest_first = self.steps_by_path.get(path).map_or(&[][..], Vec::as_slice);
        let later = &newest_first[..newest_first.partition_point(|&other| other >= step)];
        Ok(later.last().and_then(|step| {
            let change = self.changes[step].iter().find(|change| change.path == path)?;
            Some((*step, change.clone()))
        }))
    }

    pub fn changes_of(&mut self, commits: &[&Commit]) -> Result<Vec<Vec<Change>>> {
        let known = commits.iter().map(|commit| self.diff_cache.changes(commit));
        let mut all = known.collect::<Result<Vec<_>>>()?;
        let unknown: Vec<_> = (0..all.len()).filter(|&at| all[at].is_none()).collect();
        if !unknown.is_empty() {
            let read = self.checkout.changes(unknown.iter().map(|&at| (commits[at], None)))?;
            for (at, changes) in unknown.into_iter().zip(read) {
                self.diff_cache.note_changes(commits[at], &changes);
                all[at] = Some(changes);
            }
        }
        Ok(all.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn load_changes_from(&mut self, step: usize) -> Result<()> {
        let loaded_from = self.history.steps().len() - self.changes.len();
        if step >= loaded_from {
            return Ok(());
        }
        let missing = step..loaded_from;
        let commits: Vec<_> = missing.clone().map(|step| self.history.step(step)).collect();
        for (step, changes) in missing.zip(self.changes_of(&commits)?).rev() {
            for change in &changes {
                self.steps_by_path.entry(change.path.clone()).or_default().push(step);
            }
            self.changes.insert(step, changes.into());
        }
        Ok(())
    }
}

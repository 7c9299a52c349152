//! The store as the index holds it. Questions read this; writes never do.

use std::path::{Path, PathBuf};

use docket_core::index::{self, Table};
use docket_core::job::Job;
use docket_proto::conventions::{AntiPattern, Candidate, Convention, Rewards};
use docket_proto::{Result, project_root};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::rules::changelog::Changelog;
use super::rules::entry::ACTIVE;
use super::rules::entry::{Entry, STAGES};
use super::rules::likeness;
use super::rules::{reward, view};
use super::store::format::{
    self, ANTI_PATTERNS, CANDIDATES, CHANGELOG, CONFIG, CONVENTIONS, LIFECYCLE, REWARDS,
};
use super::store::{self, FOLDER, log};

/// Each part is what its file holds, or why that cannot be read.
pub struct IndexedStore {
    pub root: PathBuf,
    pub initialized: bool,
    pub conventions: Result<Vec<Convention>>,
    pub candidates: Result<Vec<Candidate>>,
    pub anti_patterns: Result<Vec<AntiPattern>>,
    pub changelog: Result<Changelog>,
    pub rewards: Result<Rewards>,
    pub session_count: Result<u64>,
    pub token_budget: Result<u64>,
}

/// Brings the index up to date with the store, and gives a fingerprint of what it holds.
pub fn reindex(job: &Job, root: &Path) -> Result<u64> {
    let store = IndexedStore::of(job, root)?;
    let changes = store.changelog.as_ref().map(|changelog| &changelog.changes);
    let entries = (&store.conventions, &store.candidates, &store.anti_patterns, changes);
    let figures = (&store.rewards, &store.session_count, &store.token_budget);
    index::fingerprint(&(store.initialized, entries, figures))
}

impl IndexedStore {
    pub fn of(job: &Job, inside: &Path) -> Result<Self> {
        let root = project_root(inside)?;
        let files = Files { job, root: &root, initialized: root.join(FOLDER).is_dir() };
        Ok(Self {
            initialized: files.initialized,
            conventions: files.mirror("derived/conventions", CONVENTIONS, |path| {
                entries(path, view::convention)
            })?,
            candidates: files.mirror("derived/convention-candidates", CANDIDATES, |path| {
                entries(path, view::candidate)
            })?,
            anti_patterns: files.mirror("derived/anti-patterns", ANTI_PATTERNS, |path| {
                entries(path, view::anti_pattern)
            })?,
            changelog: files.mirror("derived/convention-history", CHANGELOG, |path| {
                format::read(path, log::changelog)
            })?,
            rewards: files.mirror("derived/session-rewards", REWARDS, |path| {
                Ok(reward::summary(&format::read(path, format::array)?))
            })?,
            session_count: files.mirror("derived/session-count", LIFECYCLE, |path| {
                Ok(format::read(path, format::lifecycle)?.count("session_count").unwrap_or(0))
            })?,
            token_budget: files.mirror("derived/token-budget", CONFIG, |path| {
                Ok(format::read(path, format::budget)?.tokens)
            })?,
            root,
        })
    }

    /// One for each file of entries or history that cannot be read, whole or in part.
    pub fn contradictions(&self) -> Vec<String> {
        let rules = self.conventions.iter().flatten().filter(|it| it.stage == ACTIVE);
        let anti_patterns = self.anti_patterns.iter().flatten().filter(|it| it.stage == ACTIVE);
        likeness::contradictions(rules.map(|it| &*it.text), anti_patterns.map(|it| &*it.text))
    }

    pub fn warnings(&self) -> Vec<String> {
        let errors = [
            self.conventions.as_ref().err(),
            self.candidates.as_ref().err(),
            self.anti_patterns.as_ref().err(),
            self.changelog.as_ref().err(),
        ];
        let stages = self.conventions.iter().flatten().map(|it| (&it.text, &it.stage));
        let stages =
            stages.chain(self.anti_patterns.iter().flatten().map(|it| (&it.text, &it.stage)));
        let unknown = stages.filter(|(_, stage)| !STAGES.contains(&stage.as_str())).map(|(text, stage)| {
            format!("\"{text}\" has the unknown stage {stage}, so it is not delivered. Make that `active` or `decayed`.")
        });
        let unread = self.changelog.iter().filter_map(Changelog::warning);
        errors.into_iter().flatten().map(store::warning).chain(unread).chain(unknown).collect()
    }
}

struct Files<'a> {
    job: &'a Job,
    root: &'a Path,
    initialized: bool,
}

impl Files<'_> {
    /// The outer error is the index's, the inner one the file's.
    fn mirror<V: Serialize + DeserializeOwned>(
        &self,
        table: &'static str,
        name: &str,
        read: fn(&Path) -> Result<V>,
    ) -> Result<Result<V>> {
        let path = [self.root.join(FOLDER).join(name)];
        // A project without a store leaves nothing in the index.
        let kept = if self.initialized { &path[..] } else { &[] };
        let mut values = self.job.index.mirror(Table::new(table), self.root, kept, read)?;
        Ok(values.pop().unwrap_or_else(|| read(&path[0])))
    }
}

fn entries<T>(path: &Path, view: fn(&Value) -> Option<T>) -> Result<Vec<T>> {
    Ok(format::read(path, format::array)?.iter().filter_map(view).collect())
}

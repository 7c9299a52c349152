//! Views in the index. A view is of a commit, and not of a working tree, so it serves every
//! worktree and clone there. Views share the findings that they have in common.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use docket_base::MutexExt;
use docket_core::index::{Read, Table, Writer, fingerprint};
use docket_core::job::Job;
use docket_proto::{Error, Result};
use docket_reviews::pull::references;
use serde::{Deserialize, Serialize};

use crate::finding::Checked;
use crate::ledger::{self, Nominee};
use crate::triaged::TriageSet;
use crate::validate::Doubt;

// Each key starts with the collection. Then comes a hash of the view's `Basis`, or of the row.
const HEADERS: Table<(u64, u64), Header> = Table::new("derived/views");
const CONTENTS: Table<(u64, u64), Contents> = Table::new("derived/view_contents");
const ROWS: Table<(u64, u64), Vec<Checked>> = Table::new("derived/findings");

/// When a collection has more views than this, half of them go.
const MOST_VIEWS: usize = 32;
/// Rows that a reply has replaced are swept up after so many writes.
const WRITES_A_SWEEP: usize = 200;
const CONTENTS_IN_MEMORY: usize = 3;

/// What a view is of.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    pub triage_set: u64,
    pub head: Option<String>,
    /// Set for a shallow or partial clone, whose verdicts hold only there and until it fetches.
    pub lacking_clone: Option<u64>,
    pub nominations: [u64; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub basis: Basis,
    /// The last change of the collection that it reflects.
    pub sequence: u64,
    /// How many steps the history behind its HEAD has.
    pub steps: usize,
    /// New with each write.
    revision: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contents {
    /// By number.
    pub entries: Vec<Entry>,
    pub nominees: BTreeSet<Nominee>,
    #[serde(skip)]
    by_name: OnceLock<HashMap<String, usize>>,
}

/// One pull request's findings, as far as a question needs them to pick its own.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub number: u64,
    pub row: u64,
    /// The fingerprint of the `PullContext` that they come from.
    pub context: u64,
    /// For each finding.
    pub places: Vec<(String, Doubt)>,
    names: Vec<String>,
    tickets: Vec<String>,
}

/// The rows that are not in the index yet, or were not when it was read.
pub type NewRows = HashMap<u64, Vec<Checked>>;

#[derive(Default)]
struct Memory {
    contents: Vec<(u64, Arc<Contents>)>,
    /// By collection and working tree: the view that it asked for last, and when.
    used: HashMap<(u64, PathBuf), (u64, Instant)>,
    writes: usize,
}

impl Header {
    pub fn new(basis: Basis, sequence: u64, steps: usize) -> Self {
        Self { basis, sequence, steps, revision: 0 }
    }
}

impl Entry {
    /// Puts `findings` among `rows`.
    pub fn of(
        number: u64,
        context: u64,
        findings: Vec<Checked>,
        rows: &mut NewRows,
    ) -> Result<Self> {
        let tickets = findings
            .iter()
            .flat_map(|it| &it.finding.ticket)
            .flat_map(|it| references::tracker_keys(it));
        let entry = Self {
            number,
            row: fingerprint(&findings)?,
            context,
            places: findings
                .iter()
                .map(|it| (it.finding.listed_under().into(), it.doubt.clone()))
                .collect(),
            names: findings.iter().flat_map(Checked::names).map(String::from).collect(),
            tickets: tickets.map(String::from).collect(),
        };
        rows.insert(entry.row, findings);
        Ok(entry)
    }

    pub fn is_tracked_in(&self, key: &str) -> bool {
        self.tickets.iter().any(|it| it == key)
    }
}

impl Contents {
    pub fn of_pull(&self, number: u64) -> Option<&Entry> {
        Some(&self.entries[self.entries.binary_search_by_key(&number, |it| it.number).ok()?])
    }

    pub fn named(&self, id: &str) -> Option<&Entry> {
        let all = || {
            self.entries
                .iter()
                .enumerate()
                .flat_map(|(at, it)| it.names.iter().map(move |name| (name.clone(), at)))
        };
        Some(&self.entries[*self.by_name.get_or_init(|| all().collect()).get(id)?])
    }

    /// None takes the pull request out.
    pub fn set(&mut self, number: u64, entry: Option<Entry>) {
        let place = self.entries.binary_search_by_key(&number, |it| it.number);
        self.entries.splice(place.map_or_else(|at| at..at, |at| at..at + 1), entry);
        self.by_name.take();
    }
}

/// The views of one collection.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub job: &'a Job,
    pub collection: u64,
}

impl Store<'_> {
    pub fn header(self, index: &impl Read, basis: &Basis) -> Result<Option<Header>> {
        index.get(HEADERS, (self.collection, fingerprint(basis)?))
    }

    pub fn headers(self, index: &impl Read) -> Result<Vec<(u64, Header)>> {
        index.scan(HEADERS, (self.collection, 0)..=(self.collection, u64::MAX), |(_, key), it| {
            (key, it)
        })
    }

    /// The view to start from: one at the same commit, the working tree's last, or the newest.
    pub fn nearest(self, index: &impl Read, basis: &Basis, root: &Path) -> Result<Option<Header>> {
        let last = self.memory().locked().used.get(&(self.collection, root.into())).map(|it| it.0);
        let all = self
            .headers(index)?
            .into_iter()
            .filter(|(_, it)| it.basis.lacking_clone == basis.lacking_clone);
        let merit = |(key, it): &(u64, Header)| {
            (
                it.basis.triage_set == basis.triage_set,
                it.basis == *basis,
                it.basis.head == basis.head,
                Some(*key) == last,
                it.revision,
            )
        };
        Ok(all.max_by_key(merit).map(|(_, it)| it))
    }

    pub fn note_use(self, basis: &Basis, root: &Path) -> Result<()> {
        self.memory()
            .locked()
            .used
            .insert((self.collection, root.into()), (fingerprint(basis)?, Instant::now()));
        Ok(())
    }

    pub fn contents(self, index: &impl Read, header: &Header) -> Result<Arc<Contents>> {
        let key = (self.collection, fingerprint(&header.basis)?);
        let stamp = fingerprint(&(key, header.revision))?;
        if let Some((_, known)) = self.memory().locked().contents.iter().find(|it| it.0 == stamp) {
            return Ok(known.clone());
        }
        let contents = Arc::new(
            index
                .get(CONTENTS, key)?
                .ok_or_else(|| Error::internal("a view lacks its contents"))?,
        );
        let memory = self.memory();
        let known = &mut memory.locked().contents;
        known.insert(0, (stamp, Arc::clone(&contents)));
        known.truncate(CONTENTS_IN_MEMORY);
        Ok(contents)
    }

    pub fn row(self, index: &impl Read, row: u64) -> Result<Vec<Checked>> {
        index
            .get(ROWS, (self.collection, row))?
            .ok_or_else(|| Error::internal("a view lacks some findings"))
    }

    pub fn put(
        self,
        writer: &Writer,
        header: &Header,
        contents: &Contents,
        rows: &NewRows,
    ) -> Result<()> {
        // Unlike a counter in the index, the clock does not go back when a write is lost.
        let revision = jiff::Timestamp::now().as_nanosecond() as u64;
        let key = (self.collection, fingerprint(&header.basis)?);
        writer.put(HEADERS, key, &Header { revision, ..header.clone() })?;
        writer.put(CONTENTS, key, contents)?;
        self.put_rows(writer, contents, rows)
    }

    /// Those of `rows` that `contents` uses.
    pub fn put_rows(self, writer: &Writer, contents: &Contents, rows: &NewRows) -> Result<()> {
        let used = contents.entries.iter().filter_map(|it| Some((it.row, rows.get(&it.row)?)));
        used.into_iter()
            .try_for_each(|(row, findings)| writer.put(ROWS, (self.collection, row), findings))
    }

    /// Forgets the views that were used longest ago, and all that only they needed. The caller must
    /// have its turn, or a view that is being made could lose rows.
    pub fn sweep_if_due(self, writer: &Writer) -> Result<()> {
        let (mut views, memory) = (self.headers(writer)?, self.memory());
        let mut memory = memory.locked();
        memory.writes += 1;
        if views.len() <= MOST_VIEWS && !memory.writes.is_multiple_of(WRITES_A_SWEEP) {
            return Ok(());
        }
        memory.used.retain(|(_, root), _| root.exists());
        let used = |key| memory.used.values().filter(|it| it.0 == key).map(|it| it.1).max();
        let newest = views.iter().map(|(_, it)| it.revision).max();
        views.sort_by_key(|(key, it)| {
            std::cmp::Reverse((Some(it.revision) == newest, used(*key), it.revision))
        });
        for (key, Header { basis, .. }) in views.split_off(views.len().min(MOST_VIEWS / 2)) {
            writer.remove(HEADERS, (self.collection, key))?;
            writer.remove(CONTENTS, (self.collection, key))?;
            if let Some(head) = basis
                .head
                .filter(|head| views.iter().all(|it| it.1.basis.head.as_ref() != Some(head)))
            {
                ledger::forget_standings(writer, &head)?;
                crate::dossiers::forget(writer, &head)?;
            }
        }
        let mut rows = HashSet::new();
        for (key, _) in &views {
            rows.extend(
                writer
                    .get(CONTENTS, (self.collection, *key))?
                    .into_iter()
                    .flat_map(|it| it.entries)
                    .map(|it| it.row),
            );
        }
        writer.retain(ROWS, (self.collection, 0)..=(self.collection, u64::MAX), |(_, row)| {
            rows.contains(&row)
        })?;
        TriageSet::keep_only(
            writer,
            self.collection,
            &views.iter().map(|it| it.1.basis.triage_set).collect::<Vec<_>>(),
        )
    }

    fn memory(self) -> Arc<Mutex<Memory>> {
        self.job.memory()
    }
}

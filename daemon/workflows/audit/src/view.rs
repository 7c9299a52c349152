//! The findings of one collection as they stand in one working tree.
//!
//! Opening a view brings it up to date with the index, the settings, the ledger and HEAD, and does only the
//! work that their changes call for.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use docket_core::git::Checkout;
use docket_core::index::{LAST, Read, Reader, Table, Writer, fingerprint};
use docket_core::job::{Job, Work};
use docket_proto::{Finding, Result};
use docket_reviews::collection::Collection;
use docket_reviews::github;
use docket_reviews::pull::references;
use serde::{Deserialize, Serialize};

use super::finding::{self, Checked};
use super::triaged::TriageSet;
use super::validate::HeadChange;
use crate::config::Config;
use crate::ledger::{Nominations, Nominee};

/// By collection and the working tree's root.
const VIEWS: Table<(u64, &str), State> = Table::new("derived/views");
// The keys below start with the view's id.
const FINDINGS: Table<(u64, u64), PullFindings> = Table::new("derived/findings");
const BY_PATH: Table<(u64, &str, u64), ()> = Table::new("derived/findings_by_path");
const BY_ID: Table<(u64, &str), u64> = Table::new("derived/findings_by_id");
const BY_TICKET: Table<(u64, &str, u64), ()> = Table::new("derived/findings_by_ticket");
const NOMINEES: Table<u64, BTreeSet<Nominee>> = Table::new("derived/nominees");

/// Bounds memory, at the price of reading git's history once for each batch.
const PULLS_AT_ONCE: usize = 1000;

/// What a view's findings were computed from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct State {
    id: u64,
    triage_set: u64,
    sequence: u64,
    head: Option<String>,
    is_shallow: bool,
    fetch_stamp: [Option<SystemTime>; 2],
    nominations: [u64; 2],
}

/// What a view is opened with, besides its collection.
#[derive(Clone)]
pub struct Inputs<'a> {
    pub job: &'a Job,
    pub checkout: &'a Checkout<'a>,
    pub config: &'a Config,
    pub nominations: Nominations,
}

impl State {
    fn of(id: u64, triaged: TriageSet, sequence: u64, inputs: &Inputs<'_>) -> Self {
        let Inputs { checkout, nominations, .. } = inputs;
        Self {
            id,
            triage_set: triaged.id,
            sequence,
            head: checkout.head.clone(),
            is_shallow: checkout.is_shallow,
            fetch_stamp: checkout.fetch_stamp(),
            nominations: nominations.fingerprint(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct PullFindings {
    /// The fingerprint of the [`finding::PullContext`] that they come from.
    context: u64,
    checked: Vec<Checked>,
}

pub struct View<'a> {
    id: u64,
    pub collection: Collection,
    pub triaged: TriageSet,
    pub config: &'a Config,
    pub nominations: Nominations,
    /// The threads as they were triaged, whatever a sync has stored since.
    pub source: Reader,
    /// The findings as they were left, whatever another request has made of them since.
    pub derived: Reader,
    /// The findings are older than the threads, so only they may be used.
    pub lags: bool,
}

impl<'a> View<'a> {
    pub fn open(inputs: &Inputs<'a>, collection: u64) -> Result<Self> {
        let Inputs { job, checkout, config, nominations } = inputs.clone();
        if let Some(view) = Self::as_left(inputs, collection)?.filter(|it| !it.lags) {
            return Ok(view);
        }
        let _turn = job.take_turn(Work("analyse", collection))?;
        let source = job.index.read()?;
        let collection = Collection::load(&source, collection)?;
        let triaged = TriageSet::refresh(job, &source, &collection, config)?;

        let root = checkout.root.to_string_lossy();
        let old = source.get(VIEWS, (collection.id, &root))?;
        let id = old.as_ref().map_or_else(|| job.index.write(Writer::new_id), |old| Ok(old.id))?;
        let new = State::of(id, triaged, collection.sequence, inputs);
        let derived = job.index.read()?;
        let mut view =
            Self { id, collection, triaged, config, nominations, source, derived, lags: false };
        if old.as_ref() != Some(&new) {
            let changes = view.recheck(job, checkout, old.as_ref(), &new)?;
            job.index.write(|writer| {
                changes.iter().try_for_each(|(number, findings)| {
                    view.store(writer, *number, findings.as_ref())
                })?;
                writer.put(NOMINEES, id, &view.nominations.all())?;
                writer.put(VIEWS, (view.collection.id, &root), &new)?;
                let is_new = old.is_none_or(|old| old.triage_set != new.triage_set);
                if is_new { forget_unused(writer, view.collection.id) } else { Ok(()) }
            })?;
            view.derived = job.index.read()?;
        }
        Ok(view)
    }

    /// For lists, which must stay quick: while a sync runs, this does not chase what it stores.
    pub fn open_for_list(inputs: &Inputs<'a>, collection: u64) -> Result<Self> {
        match Self::as_left(inputs, collection)? {
            Some(view) if !view.lags || github::is_syncing(inputs.job, collection) => Ok(view),
            _ => Self::open(inputs, collection),
        }
    }

    /// The stored view, if it is of these inputs. It waits for no other job.
    fn as_left(inputs: &Inputs<'a>, id: u64) -> Result<Option<Self>> {
        let Inputs { job, checkout, config, nominations } = inputs.clone();
        let source = job.index.read()?;
        let collection = Collection::load(&source, id)?;
        let state = source.get(VIEWS, (id, &checkout.root.to_string_lossy()))?;
        let stored = state.zip(TriageSet::stored(&source, &collection, config)?);
        let stored = stored.filter(|(it, set)| *it == State::of(it.id, *set, it.sequence, inputs));
        Ok(stored.map(|(state, triaged)| Self {
            id: state.id,
            lags: state.sequence != collection.sequence,
            collection,
            triaged,
            config,
            nominations,
            derived: source.clone(),
            source,
        }))
    }

    /// The new findings of each pull request whose findings may differ from the stored ones.
    fn recheck(
        &self,
        job: &Job,
        checkout: &Checkout<'_>,
        old: Option<&State>,
        new: &State,
    ) -> Result<Vec<(u64, Option<PullFindings>)>> {
        let seen = old.filter(|old| old.triage_set == new.triage_set).map_or(0, |old| old.sequence);
        let changed = self.collection.changes_since(&self.source, seen)?;
        let outdated = old
            .map(|old| self.outdated_by_git(checkout, old, new))
            .transpose()?
            .unwrap_or_default();
        let mut numbers: BTreeSet<_> = changed.iter().map(|change| change.number).collect();
        for closed in self.triaged.closed_by(&self.derived, &numbers)? {
            numbers.extend(closed.parse().ok().or(self.derived.get(BY_ID, (self.id, &closed))?));
            let tracked = (self.id, &*closed, 0)..=(self.id, &*closed, u64::MAX);
            numbers.extend(self.derived.scan(BY_TICKET, tracked, |(_, _, number), ()| number)?);
        }
        let nominated = self.derived.get(NOMINEES, self.id)?.unwrap_or_default();
        numbers.extend(nominated.symmetric_difference(&self.nominations.all()).map(|it| it.pull));
        numbers.extend(&outdated);

        let (mut changes, mut contexts, mut prints) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = numbers.into_iter().peekable();
        while let Some(number) = numbers.next() {
            let stored =
                self.derived.get(FINDINGS, (self.id, number))?.map(|stored| stored.context);
            if let Some(context) = self.context(number, &[])? {
                let print = fingerprint(&context)?;
                if stored != Some(print) || outdated.contains(&number) {
                    contexts.push(context);
                    prints.push((number, print));
                }
            } else {
                changes.extend(stored.map(|_| (number, None)));
            }
            if contexts.len() == PULLS_AT_ONCE || numbers.peek().is_none() {
                let checked = finding::check(job, checkout, &std::mem::take(&mut contexts))?;
                let stored = |((number, context), checked)| {
                    (number, Some(PullFindings { context, checked }))
                };
                changes.extend(prints.drain(..).zip(checked).map(stored));
            }
        }
        Ok(changes)
    }

    /// The pull requests with a verdict that a new HEAD or a fetch could change.
    fn outdated_by_git(
        &self,
        checkout: &Checkout<'_>,
        old: &State,
        new: &State,
    ) -> Result<BTreeSet<u64>> {
        let has_moved = (&old.head, old.is_shallow) != (&new.head, new.is_shallow);
        let has_fetched = old.fetch_stamp != new.fetch_stamp;
        if !has_moved && !has_fetched {
            return Ok(BTreeSet::new());
        }
        let heads = old
            .head
            .as_ref()
            .zip(new.head.as_ref())
            .filter(|_| has_moved && old.is_shallow == new.is_shallow);
        let head_change = heads.and_then(|(old, new)| HeadChange::between(checkout, old, new));
        let is_outdated = |checked: &Checked| {
            (has_fetched && checked.gap.is_some())
                || (has_moved
                    && head_change
                        .as_ref()
                        .is_none_or(|head_change| head_change.affects(&checked.verdict_inputs)))
        };
        Ok(self
            .all()?
            .into_iter()
            .filter(is_outdated)
            .filter_map(|checked| checked.finding.pr)
            .collect())
    }

    fn store(&self, writer: &Writer, number: u64, findings: Option<&PullFindings>) -> Result<()> {
        for checked @ Checked { finding, .. } in &self.of_pull(number)? {
            writer.remove(BY_PATH, (self.id, finding.listed_under(), number))?;
            checked.names().try_for_each(|id| writer.remove(BY_ID, (self.id, id)))?;
            ticket_keys(finding)
                .try_for_each(|key| writer.remove(BY_TICKET, (self.id, key, number)))?;
        }
        let Some(findings) = findings else { return writer.remove(FINDINGS, (self.id, number)) };
        for checked @ Checked { finding, .. } in &findings.checked {
            writer.put(BY_PATH, (self.id, finding.listed_under(), number), &())?;
            checked.names().try_for_each(|id| writer.put(BY_ID, (self.id, id), &number))?;
            ticket_keys(finding)
                .try_for_each(|key| writer.put(BY_TICKET, (self.id, key, number), &()))?;
        }
        writer.put(FINDINGS, (self.id, number), findings)
    }

    pub fn all(&self) -> Result<Vec<Checked>> {
        let pulls = self.derived.values(FINDINGS, (self.id, 0)..=(self.id, u64::MAX))?;
        Ok(pulls.into_iter().flat_map(|pull| pull.checked).collect())
    }

    /// The findings in any of these files or folders. The empty path is the root.
    pub fn under(&self, paths: &[String]) -> Result<Vec<Checked>> {
        let mut numbers = BTreeSet::new();
        for path in paths {
            let last = format!("{path}{LAST}");
            let range = (self.id, path.as_str(), 0)..=(self.id, last.as_str(), u64::MAX);
            numbers.extend(self.derived.scan(BY_PATH, range, |(_, _, number), ()| number)?);
        }
        let mut found = Vec::new();
        for number in numbers {
            found.extend(self.of_pull(number)?);
        }
        found.retain(|checked| is_under(checked.finding.listed_under(), paths));
        Ok(found)
    }

    pub fn find(&self, id: &str) -> Result<Option<Checked>> {
        let Some(number) = self.derived.get(BY_ID, (self.id, id))? else { return Ok(None) };
        Ok(self.of_pull(number)?.into_iter().find(|checked| checked.names().any(|own| own == id)))
    }

    pub fn of_pull(&self, number: u64) -> Result<Vec<Checked>> {
        Ok(self
            .derived
            .get(FINDINGS, (self.id, number))?
            .map(|pull| pull.checked)
            .unwrap_or_default())
    }
}

fn ticket_keys(finding: &Finding) -> impl Iterator<Item = &str> {
    finding.ticket.iter().flat_map(|ticket| references::tracker_keys(ticket))
}

/// Whether `file` is one of these files, or in one of these folders.
pub fn is_under(file: &str, paths: &[String]) -> bool {
    paths.iter().any(|path| Path::new(file).starts_with(path))
}

/// Deletes the views of working trees that are gone, and triage that no view uses.
fn forget_unused(writer: &Writer, collection: u64) -> Result<()> {
    let views = writer.scan(VIEWS, (collection, "")..=(collection, LAST), |(_, root), state| {
        (root.to_owned(), state)
    })?;
    let (present, gone): (Vec<_>, Vec<_>) =
        views.into_iter().partition(|(root, _)| Path::new(root).exists());
    for (root, State { id, .. }) in gone {
        writer.remove(VIEWS, (collection, &root))?;
        writer.remove(NOMINEES, id)?;
        writer.clear(FINDINGS, (id, 0)..=(id, u64::MAX))?;
        writer.clear(BY_PATH, (id, "", 0)..=(id, LAST, u64::MAX))?;
        writer.clear(BY_TICKET, (id, "", 0)..=(id, LAST, u64::MAX))?;
        writer.clear(BY_ID, (id, "")..=(id, LAST))?;
    }
    let used: Vec<_> = present.iter().map(|(_, state)| state.triage_set).collect();
    TriageSet::keep_only(writer, collection, &used)
}

//! The findings of one collection as they stand at one commit.
//!
//! Opening a view starts from the nearest stored one. `catch_up` brings that to this HEAD and to the
//! present threads, which may leave some verdicts in doubt. `settle` then checks again those that
//! the question needs, and no others. `glance` is for a caller that will not wait for either.

mod catch_up;
mod glance;
mod settle;
mod store;

use std::path::Path;
use std::sync::Arc;

use docket_core::git::Checkout;
use docket_core::index::{Reader, fingerprint};
use docket_core::job::{Job, Work};
use docket_proto::Result;
use docket_reviews::collection::Collection;
use docket_reviews::github;

use self::store::{Basis, Contents, Entry, Header, NewRows, Store};
use super::finding::Checked;
use super::triaged::TriageSet;
use crate::config::Config;
use crate::ledger::Nominations;
use crate::validate::{Doubt, History};

/// In a history of no more steps, checking again is as quick as a caller could wish.
const SHORT_HISTORY: usize = 1000;

/// What a view is opened with, besides its collection.
#[derive(Clone)]
pub struct Inputs<'a> {
    pub job: &'a Job,
    pub checkout: &'a Checkout<'a>,
    pub config: &'a Config,
    pub nominations: Nominations,
}

/// What a question will read of a view.
#[derive(Clone, Copy, Default)]
pub struct Need<'n> {
    /// Only the findings in these files or folders, and those around the ones with these ids.
    pub only: Option<(&'n [String], &'n [&'n str])>,
    /// While a sync runs, the findings from before it will do.
    pub may_lag: bool,
    pub no_wait: bool,
}

pub struct View<'a> {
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
    store: Store<'a>,
    checkout: &'a Checkout<'a>,
    header: Header,
    contents: Arc<Contents>,
    new_rows: NewRows,
    /// Left by catching up, for the first check that needs it.
    opened_history: Option<History<'a>>,
}

impl Inputs<'_> {
    fn basis(&self, triaged: TriageSet) -> Result<Basis> {
        let Self { checkout, nominations, .. } = self;
        let clone =
            || fingerprint(&(checkout.common_dir.to_string_lossy(), checkout.fetch_stamp()));
        Ok(Basis {
            triage_set: triaged.id,
            head: checkout.head.clone(),
            lacking_clone: (!checkout.is_whole).then(clone).transpose()?,
            nominations: nominations.fingerprint(),
        })
    }
}

impl<'a> View<'a> {
    pub fn open(inputs: &Inputs<'a>, collection: u64, need: Need<'_>) -> Result<Self> {
        let (job, work) = (inputs.job, Work("analyse", collection));
        let is_current = |view: &Self| {
            let may_lag = || need.may_lag && github::is_syncing(job, collection);
            Ok(view.header.basis == inputs.basis(view.triaged)? && (!view.lags || may_lag()))
        };
        let mut view = match Self::as_left(inputs, collection)? {
            Some(view) if is_current(&view)? => view,
            Some(view) if need.no_wait && view.header.steps > SHORT_HISTORY && !view.lags => {
                return view.glance(inputs, need);
            }
            _ => {
                let _turn = job.take_turn(work)?;
                Self::catch_up(inputs, collection)?
            }
        };
        view.store.note_use(&view.header.basis, &inputs.checkout.root)?;
        if need.no_wait && view.header.steps > SHORT_HISTORY {
            return view.glance(inputs, need);
        }
        if view.lags && view.has_doubts() {
            let _turn = job.take_turn(work)?;
            view = Self::catch_up(inputs, collection)?;
        }
        view.settle(need)?;
        view.opened_history = None;
        Ok(view)
    }

    /// The nearest stored view, as it is. It waits for no other job.
    fn as_left(inputs: &Inputs<'a>, id: u64) -> Result<Option<Self>> {
        let (source, store) = (inputs.job.index.read()?, Store { job: inputs.job, collection: id });
        let collection = Collection::load(&source, id)?;
        let Some(triaged) = TriageSet::stored(&source, &collection, inputs.config)? else {
            return Ok(None);
        };
        let basis = inputs.basis(triaged)?;
        let header = match store.header(&source, &basis)? {
            None => store
                .nearest(&source, &basis, &inputs.checkout.root)?
                .filter(|it| it.basis.triage_set == triaged.id),
            exact => exact,
        };
        header
            .map(|header| {
                Self::of(inputs, collection, triaged, [source.clone(), source], Some(header))
            })
            .transpose()
    }

    fn of(
        inputs: &Inputs<'a>,
        collection: Collection,
        triaged: TriageSet,
        [source, derived]: [Reader; 2],
        header: Option<Header>,
    ) -> Result<Self> {
        let Inputs { job, checkout, config, nominations } = inputs.clone();
        let store = Store { job, collection: collection.id };
        let contents =
            header.as_ref().map(|it| store.contents(&derived, it)).transpose()?.unwrap_or_default();
        let header = header.unwrap_or(Header::new(inputs.basis(triaged)?, 0, 0));
        let (lags, new_rows) = (header.sequence != collection.sequence, NewRows::new());
        Ok(Self {
            collection,
            triaged,
            config,
            nominations,
            source,
            derived,
            lags,
            store,
            checkout,
            header,
            contents,
            new_rows,
            opened_history: None,
        })
    }

    fn has_doubts(&self) -> bool {
        self.contents
            .entries
            .iter()
            .flat_map(|it| &it.places)
            .any(|(_, doubt)| *doubt != Doubt::None)
    }

    pub fn all(&self) -> Result<Vec<Checked>> {
        self.rows(self.contents.entries.iter())
    }

    /// The findings in any of these files or folders. The empty path is the root.
    pub fn under(&self, paths: &[String]) -> Result<Vec<Checked>> {
        let has_any = |it: &&Entry| it.places.iter().any(|(path, _)| is_under(path, paths));
        let mut found = self.rows(self.contents.entries.iter().filter(has_any))?;
        found.retain(|checked| is_under(checked.finding.listed_under(), paths));
        Ok(found)
    }

    pub fn find(&self, id: &str) -> Result<Option<Checked>> {
        let own = self.rows(self.contents.named(id).into_iter())?;
        Ok(own.into_iter().find(|checked| checked.names().any(|own| own == id)))
    }

    pub fn of_pull(&self, number: u64) -> Result<Vec<Checked>> {
        self.rows(self.contents.of_pull(number).into_iter())
    }

    fn rows<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> Result<Vec<Checked>> {
        let mut found = Vec::new();
        for Entry { row, .. } in entries {
            found.extend(
                self.new_rows
                    .get(row)
                    .cloned()
                    .map_or_else(|| self.store.row(&self.derived, *row), Ok)?,
            );
        }
        Ok(found)
    }

    fn replace(&mut self, number: u64, context: u64, findings: Vec<Checked>) -> Result<()> {
        let entry = Entry::of(number, context, findings, &mut self.new_rows)?;
        Arc::make_mut(&mut self.contents).set(number, Some(entry));
        Ok(())
    }
}

/// Whether `file` is one of these files, or in one of these folders.
pub fn is_under(file: &str, paths: &[String]) -> bool {
    paths.iter().any(|path| file.starts_with(path) && Path::new(file).starts_with(path))
}

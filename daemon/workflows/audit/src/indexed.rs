//! All that is indexed for one working tree, with the ledger laid over it.

use std::collections::HashSet;

use docket_core::findings::Selection;
use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Coverage, Error, Result};
use docket_reviews::collection::Collection;
use docket_reviews::{repository, warnings};

use super::finding::Checked;
use super::repeats;
use super::view::{Inputs, Need, View, is_under};
use crate::config::Config;
use crate::ledger::Ledger;

pub const NOTHING_INDEXED: &str =
    "Nothing is indexed for this repository yet. `docket audit all` reads its reviews.";
const FIRST_SYNC_UNFINISHED: &str =
    "The first sync has not finished, so findings may be missing. `docket sync` completes it.";
const SYNC_UNDER_WAY: &str = "A sync is under way, and what it has read is not in this answer yet.";

pub struct Indexed<'a> {
    pub job: &'a Job,
    pub checkout: &'a Checkout<'a>,
    /// GitHub's copy of a pull request comes before an imported one, and hides it.
    pub views: Vec<View<'a>>,
    pub ledger: Ledger<'a>,
}

impl<'a> Indexed<'a> {
    pub fn open(
        job: &'a Job,
        checkout: &'a Checkout<'a>,
        config: &'a Config,
        repo: Option<&str>,
    ) -> Result<Self> {
        Self::of(job, checkout, config, &collections(job, checkout, repo)?, None)
    }

    /// Good only for [`under`](Self::under) with the selection's paths.
    pub fn open_for_list(
        job: &'a Job,
        checkout: &'a Checkout<'a>,
        config: &'a Config,
        repo: Option<&str>,
        selection: &Selection<'_>,
    ) -> Result<Self> {
        Self::of(job, checkout, config, &collections(job, checkout, repo)?, Some(selection))
    }

    /// With the view of one collection only.
    pub fn open_one(
        job: &'a Job,
        checkout: &'a Checkout<'a>,
        config: &'a Config,
        collection: u64,
    ) -> Result<Self> {
        Self::of(job, checkout, config, &[collection], None)
    }

    fn of(
        job: &'a Job,
        checkout: &'a Checkout<'a>,
        config: &'a Config,
        collections: &[u64],
        list: Option<&Selection<'_>>,
    ) -> Result<Self> {
        let ledger = Ledger::load(job, checkout)?;
        let inputs = Inputs { job, checkout, config, nominations: ledger.nominations() };
        let paths = list.and_then(|it| it.paths);
        let moved = paths.map(|paths| ledger.moved_into(paths)).transpose()?.unwrap_or_default();
        let (only, no_wait) =
            (paths.map(|paths| (paths, &moved[..])), list.is_some_and(|it| it.no_wait));
        let need = Need { only, may_lag: list.is_some(), no_wait };
        let views =
            collections.iter().map(|&id| View::open(&inputs, id, need)).collect::<Result<_>>()?;
        Ok(Self { job, checkout, views, ledger })
    }

    /// The findings in these files or folders, or with none given, everywhere; in report order.
    pub fn under(&self, paths: Option<&[String]>) -> Result<Vec<Checked>> {
        let Some(paths) = paths else { return self.judged(self.gather(View::all)?) };
        let mut guessed = self.gather(|view| view.under(paths))?;
        let moved = self.ledger.moved_into(paths)?;
        if !moved.is_empty() {
            for id in moved {
                guessed.extend(self.with_repeats(id)?);
            }
            let mut seen = HashSet::new();
            guessed.retain(|checked| seen.insert(checked.finding.id.clone()));
        }
        let mut found = self.judged(guessed)?;
        found.retain(|it| is_under(it.finding.listed_under(), paths));
        Ok(found)
    }

    /// Those that were said in one pull request, whatever repeats them elsewhere.
    pub fn of_pull(&self, number: u64) -> Result<Vec<Checked>> {
        self.judged(self.gather(|view| view.of_pull(number))?)
    }

    /// The finding as a list shows it, which for a repeat is the one that it was merged into.
    pub fn listed(&self, id: &str) -> Result<Option<Checked>> {
        let mut found = self.merged(self.with_repeats(id)?);
        found.retain(|checked| checked.names().any(|own| own == id));
        self.ledger.apply(&mut found)?;
        Ok(found.pop())
    }

    /// The view whose copy of this pull request counts.
    pub fn view_of(&self, number: u64) -> Result<&View<'a>> {
        for (position, view) in self.views.iter().enumerate() {
            if position + 1 == self.views.len()
                || view.collection.outline(&view.source, number)?.is_some()
            {
                return Ok(view);
            }
        }
        Err(Error::internal(format!("no view holds #{number}")))
    }

    /// Each pull request with the view that counts for it, the newest first.
    pub fn pulls(&self) -> Result<Vec<(u64, &View<'a>)>> {
        let mut all = Vec::new();
        for view in &self.views {
            all.extend(
                view.collection
                    .pull_numbers(&view.source)?
                    .into_iter()
                    .map(|number| (number, view)),
            );
        }
        all.sort_by_key(|&(number, _)| std::cmp::Reverse(number));
        all.dedup_by_key(|&mut (number, _)| number);
        Ok(all)
    }

    pub fn coverage(&self) -> Vec<Coverage> {
        self.views.iter().map(|view| view.collection.coverage()).collect()
    }

    /// Unreadable files of the ledger, and why an answer that claims to be whole may lack something.
    pub fn warnings(&self) -> Vec<String> {
        let mut all = self.ledger.warnings();
        all.extend(gaps(self.views.iter().map(|view| &view.collection)));
        all.extend(self.views.iter().any(|view| view.lags).then(|| SYNC_UNDER_WAY.into()));
        all
    }

    /// The rules' guess about one finding, and about all that may be repeats of it.
    fn with_repeats(&self, id: &str) -> Result<Vec<Checked>> {
        let own = self.gather(|view| Ok(view.find(id)?.into_iter().collect()))?;
        match own.first().and_then(|own| own.finding.path.clone()) {
            Some(path) => self.gather(|view| view.under(std::slice::from_ref(&path))),
            None => Ok(own),
        }
    }

    fn gather(&self, select: impl Fn(&View<'a>) -> Result<Vec<Checked>>) -> Result<Vec<Checked>> {
        let mut found = Vec::new();
        for view in &self.views {
            for checked in select(view)?.into_iter().filter(|it| !it.is_abandoned) {
                if self.view_of(checked.pull())?.collection.id == view.collection.id {
                    found.push(checked);
                }
            }
        }
        Ok(found)
    }

    fn merged(&self, guessed: Vec<Checked>) -> Vec<Checked> {
        repeats::merge(guessed, |first, second| self.ledger.may_join(first, second))
    }

    fn judged(&self, guessed: Vec<Checked>) -> Result<Vec<Checked>> {
        let mut found = self.merged(guessed);
        self.ledger.apply(&mut found)?;
        found.sort_by_cached_key(|checked| checked.finding.rank());
        Ok(found)
    }
}

/// What these collections lack.
pub fn gaps<'c>(collections: impl ExactSizeIterator<Item = &'c Collection> + Clone) -> Vec<String> {
    let mut all: Vec<_> = collections.clone().flat_map(warnings::of_collection).collect();
    all.extend(
        collections
            .clone()
            .any(|it| it.watermarks.synced_at.is_none())
            .then(|| FIRST_SYNC_UNFINISHED.into()),
    );
    all.extend((collections.len() == 0).then(|| NOTHING_INDEXED.into()));
    all
}

fn collections(job: &Job, checkout: &Checkout<'_>, repo: Option<&str>) -> Result<Vec<u64>> {
    Ok(repository::collections(job, checkout, repo)?
        .iter()
        .map(|collection| collection.id)
        .collect())
}

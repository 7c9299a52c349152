//! All that is indexed for one working tree, with the team's decisions applied.

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Coverage, Error, Result};
use docket_reviews::pull::references;
use docket_reviews::{repository, warnings};
use jiff::Timestamp;

use super::finding::Checked;
use super::repeats;
use super::view::View;
use crate::config::Config;
use crate::decisions::Decisions;

pub const NOTHING_INDEXED: &str =
    "Nothing is indexed for this repository yet. `docket audit all` reads its reviews.";
const FIRST_SYNC_UNFINISHED: &str =
    "The first sync has not finished, so findings may be missing. `docket sync` completes it.";
const SYNC_UNDER_WAY: &str = "A sync is under way, and what it has read is not in this answer yet.";

pub struct Indexed<'a> {
    /// GitHub's copy of a pull request comes before an imported one, and hides it.
    pub views: Vec<View<'a>>,
    pub decisions: Decisions,
    now: Timestamp,
}

impl<'a> Indexed<'a> {
    pub fn open(
        job: &Job,
        checkout: &Checkout<'_>,
        config: &'a Config,
        repo: Option<&str>,
    ) -> Result<Self> {
        Self::of(job, checkout, repo, |id| View::open(job, checkout, config, id))
    }

    /// See [`View::open_for_list`].
    pub fn open_for_list(
        job: &Job,
        checkout: &Checkout<'_>,
        config: &'a Config,
        repo: Option<&str>,
    ) -> Result<Self> {
        Self::of(job, checkout, repo, |id| View::open_for_list(job, checkout, config, id))
    }

    fn of(
        job: &Job,
        checkout: &Checkout<'_>,
        repo: Option<&str>,
        open: impl Fn(u64) -> Result<View<'a>>,
    ) -> Result<Self> {
        let collections = repository::collections(job, checkout, repo)?;
        Ok(Self {
            views: collections
                .iter()
                .map(|collection| open(collection.id))
                .collect::<Result<_>>()?,
            decisions: Decisions::load(job, &checkout.root)?,
            now: job.now()?,
        })
    }

    /// The findings in these files or folders, or with none given, everywhere; in report order.
    pub fn under(&self, paths: Option<&[String]>) -> Result<Vec<Checked>> {
        self.gather(|view| paths.map_or_else(|| view.all(), |paths| view.under(paths)))
    }

    /// The finding as a list shows it, which for a repeat is the one that it was merged into.
    pub fn find(&self, spelling: &str) -> Result<Option<Checked>> {
        let id = as_id(spelling);
        let mut found = self.gather(|view| Ok(view.find(&id)?.into_iter().collect()))?;
        if let Some(path) = found.first().and_then(|own| own.finding.path.clone()) {
            found = self.under(Some(&[path]))?;
        }
        Ok(found.into_iter().find(|checked| checked.finding.ids().any(|own| own == id)))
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

    pub fn coverage(&self) -> Vec<Coverage> {
        self.views.iter().map(|view| view.collection.coverage()).collect()
    }

    /// Unreadable decisions, and why an answer that claims to be whole may lack something.
    pub fn warnings(&self) -> Vec<String> {
        let mut all = self.decisions.warnings();
        all.extend(self.views.iter().flat_map(|view| warnings::of_collection(&view.collection)));
        all.extend(self.views.iter().any(|view| view.lags).then(|| SYNC_UNDER_WAY.into()));
        let is_unfinished = |view: &View<'_>| view.collection.watermarks.synced_at.is_none();
        all.extend(self.views.iter().any(is_unfinished).then(|| FIRST_SYNC_UNFINISHED.into()));
        all.extend(self.views.is_empty().then(|| NOTHING_INDEXED.into()));
        all
    }

    fn gather(&self, select: impl Fn(&View<'_>) -> Result<Vec<Checked>>) -> Result<Vec<Checked>> {
        let mut found = Vec::new();
        for view in &self.views {
            for checked in select(view)? {
                if self.view_of(checked.pull())?.collection.id == view.collection.id {
                    found.push(checked);
                }
            }
        }
        let mut found = repeats::merge(found);
        found.iter_mut().for_each(|checked| self.decisions.apply(&mut checked.finding, self.now));
        Ok(found)
    }
}

/// People paste a thread's link or its comment's number as readily as an id.
pub fn as_id(spelling: &str) -> String {
    let linked = references::find(spelling, None).first().and_then(|reference| reference.comment);
    let comment: Option<u64> = linked.or(spelling.parse().ok());
    comment.map_or_else(|| spelling.to_lowercase(), |comment| format!("r{comment}"))
}

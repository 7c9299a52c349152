//! The audit as a source of the one list.

use std::path::Path;

use docket_core::findings::{Action, FindingSource, Project, Query, Selection};
use docket_core::job::Job;
use docket_core::settings;
use docket_core::watch::Target;
use docket_proto::{Decided, FindingDetail, FindingList, Result, SearchResults, Source};
use docket_reviews::repository;

use crate::indexed::NOTHING_INDEXED;
use crate::spelling::as_id;
use crate::{detail, ledger, list, refresh, search};

/// What the reviews of pull requests put off.
pub struct Deferrals;

impl FindingSource for Deferrals {
    fn kind(&self) -> Source {
        Source::Review
    }

    fn needs_clone(&self) -> bool {
        true
    }

    fn is_used_in(&self, project: &Project<'_>) -> Result<bool> {
        Ok(project.checkout().is_ok())
    }

    fn is_id(&self, spelling: &str) -> bool {
        matches!(as_id(spelling).as_bytes(), [b'r' | b'v' | b'c' | b'p', b'0'..=b'9', ..])
    }

    fn list(&self, project: &Project<'_>, selection: &Selection<'_>) -> Result<FindingList> {
        list::list(project.job, project.checkout()?, project.repo, selection)
    }

    fn find(&self, project: &Project<'_>, spelling: &str) -> Result<Vec<FindingDetail>> {
        if !self.is_id(spelling) {
            return Ok(Vec::new());
        }
        detail::find(project.job, project.checkout()?, project.repo, spelling).map(Vec::from_iter)
    }

    fn hint_for_unknown_id(&self, project: &Project<'_>) -> Result<Option<&'static str>> {
        let unlisted = "`docket list --all` shows the ids. `docket confirm LINK` makes a finding of \
                        a comment that docket passed over.";
        let collections = repository::collections(project.job, project.checkout()?, project.repo)?;
        Ok(Some(if collections.is_empty() { NOTHING_INDEXED } else { unlisted }))
    }

    fn search(&self, project: &Project<'_>, query: &Query, enough: usize) -> Result<SearchResults> {
        search::search(project.job, project.checkout()?, project.repo, query, enough)
    }

    fn act(
        &self,
        project: &Project<'_>,
        spelling: &str,
        action: Action<'_>,
    ) -> Result<Option<Decided>> {
        ledger::act(project, spelling, action)
    }

    fn how_to_close(&self) -> &'static str {
        "Put `Fixes ID` in the message of the commit that does the work."
    }

    fn watched(&self, project: &Project<'_>) -> Vec<Target> {
        let Ok(checkout) = project.checkout() else { return Vec::new() };
        let team = ledger::FOLDERS.into_iter().chain([settings::TEAM_FILE]);
        let git = checkout.control_files.iter().map(|it| Target::under(&checkout.common_dir, it));
        team.map(|path| Target::under(&checkout.root, path)).chain(git).collect()
    }

    fn refresh(&self, job: &Job, root: &Path, timer_round: Option<usize>) -> Result<()> {
        refresh::refresh(job, root, timer_round)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::candidate::Spot;

    #[test]
    fn every_kind_of_id_is_known_by_its_shape() {
        let in_bodies = [Some(7), None].into_iter().flat_map(|id| {
            [Spot::Review { index: 0, id, line: 3 }, Spot::Comment { index: 0, id, line: 3 }]
        });
        for spot in in_bodies.chain([Spot::Thread { index: 0, id: 7 }]) {
            assert!(Deferrals.is_id(&spot.name(12)), "{spot:?}");
        }
        assert!(!Deferrals.is_id("g0123456789") && !Deferrals.is_id("F-001"));
    }
}

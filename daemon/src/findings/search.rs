//! Searches what was said, in every source.

use docket_core::findings::{Project, Query};
use docket_core::job::Job;
use docket_proto::{Result, SearchHit, SearchParams, SearchResults};

use super::{Findings, unreadable_clone};

const MOST_PARTIAL: usize = 10;

impl Findings {
    pub fn search(&self, job: &Job, params: &SearchParams) -> Result<SearchResults> {
        let enough = params.offset.saturating_add(params.limit);
        let mut results = match params.all_repos {
            true => {
                let paths = params.paths.iter().map(|it| it.to_string_lossy().into());
                self.search_everywhere(job, &Query::new(params, paths.collect())?, enough)?
            }
            false => {
                let project = self.project(job, &params.root, params.repo.as_deref())?;
                let paths = project.selected(&params.root, &params.paths, None)?;
                self.search_in(&project, &Query::new(params, paths.unwrap_or_default())?, enough)?
            }
        };
        let has_whole_ones = results.total > 0;
        results.hits.retain(|hit| !(hit.is_partial && has_whole_ones));
        // The few findings of gates and slices come before the many threads.
        let rank =
            |hit: &SearchHit| hit.rank.unwrap_or(if hit.is_partial { 0.0 } else { f64::MAX });
        results.hits.sort_by(|a, b| {
            b.is_exact
                .cmp(&a.is_exact)
                .then(rank(b).total_cmp(&rank(a)))
                .then(b.created_at.cmp(&a.created_at))
        });
        let enough = if has_whole_ones { enough } else { enough.min(MOST_PARTIAL) };
        results.hits = results.hits.into_iter().take(enough).skip(params.offset).collect();
        results.warnings.splice(..0, job.index.take_notices());
        Ok(results)
    }

    pub(super) fn search_in(
        &self,
        project: &Project<'_>,
        query: &Query,
        enough: usize,
    ) -> Result<SearchResults> {
        let mut results = SearchResults::default();
        results.warnings.extend(unreadable_clone(project));
        for source in self.usable_in(project) {
            let own = source.search(project, query, enough)?;
            results.total += own.total;
            results.hits.extend(own.hits);
            results.coverage.extend(own.coverage);
            results.warnings.extend(own.warnings);
        }
        Ok(results)
    }
}

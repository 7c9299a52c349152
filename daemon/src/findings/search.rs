//! Searches what was said, in every source.

use std::cmp::Reverse;

use docket_core::findings::{Project, Query};
use docket_core::job::Job;
use docket_proto::{Result, SearchParams, SearchResults};

use super::{Findings, unreadable_clone};

impl Findings {
    pub fn search(&self, job: &Job, params: &SearchParams) -> Result<SearchResults> {
        let query = Query::new(&params.text)?;
        let enough = params.offset.saturating_add(params.limit);
        let mut results = match params.all_repos {
            true => self.search_everywhere(job, &query, enough)?,
            false => self.search_in(
                &self.project(job, &params.root, params.repo.as_deref())?,
                &query,
                enough,
            )?,
        };
        results.hits.sort_by_key(|hit| Reverse((hit.is_exact, hit.created_at)));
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

//! Questions about every known repository. One's failure costs only its own part of the answer.

use docket_core::findings::{Project, Query};
use docket_core::job::Job;
use docket_proto::{FindingList, KnownRepo, ListParams, Result, SearchResults};
use docket_reviews::known;

use super::Findings;

const NONE_INDEXED: &str = "No repository is indexed yet. Run `docket audit all` in a clone.";

impl Findings {
    pub(super) fn list_everywhere(&self, job: &Job, params: &ListParams) -> Result<FindingList> {
        let mut all = FindingList::default();
        all.warnings = self.in_each(job, |known, project| {
            let mut list = self.list_in(project, params)?;
            // A clone's own files are not another repository's.
            list.findings.retain(|it| it.record.is_none() || known.repo.is_none());
            let repository = list.coverage.first().and_then(|it| it.repository.clone());
            for finding in list.findings.iter_mut().filter(|it| it.record.is_some()) {
                finding.repository.clone_from(&repository);
            }
            all.findings.extend(list.findings);
            all.coverage.extend(list.coverage);
            Ok(list.warnings)
        })?;
        let is_about_files = self.per_project().any(|it| Some(it.kind()) == params.filter.source);
        all.warnings
            .extend((all.coverage.is_empty() && !is_about_files).then(|| NONE_INDEXED.into()));
        Ok(all)
    }

    pub(super) fn search_everywhere(
        &self,
        job: &Job,
        query: &Query,
        enough: usize,
    ) -> Result<SearchResults> {
        let mut all = SearchResults::default();
        all.warnings = self.in_each(job, |known, project| {
            let mut own = self.search_in(project, query, enough)?;
            own.hits.iter_mut().for_each(|hit| hit.repository = Some(known.name.clone()));
            all.total += own.total;
            all.hits.extend(own.hits);
            all.coverage.extend(own.coverage);
            Ok(own.warnings)
        })?;
        all.warnings.extend(all.coverage.is_empty().then(|| NONE_INDEXED.into()));
        Ok(all)
    }

    /// Gives the warnings of each `ask`, and one for each that failed.
    fn in_each(
        &self,
        job: &Job,
        mut ask: impl FnMut(&KnownRepo, &Project<'_>) -> Result<Vec<String>>,
    ) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for known in known::all(job)? {
            let name = &known.name;
            match self.project(job, &known.root, known.repo.as_deref()).and_then(|it| ask(&known, &it)) {
                Ok(own) => warnings.extend(own.iter().map(|warning| format!("{name}: {warning}"))),
                Err(error) if error.ends_the_request() => return Err(error),
                Err(error) => warnings.push(format!(
                    "{name} is left out: {error}. Run `docket repos add` in a clone of it, or `docket repos forget {name}`."
                )),
            }
        }
        Ok(warnings)
    }
}

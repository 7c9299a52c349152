//! Selects findings by place and by their qualities.

use std::collections::BTreeMap;
use std::path::Path;

use docket_core::findings::{Project, Selection};
use docket_core::index;
use docket_core::job::Job;
use docket_proto::{Error, ErrorCode, Finding, FindingList, ListParams, Result, Sort};

use super::{Findings, unreadable_clone, working};

impl Findings {
    pub fn list(&self, job: &Job, params: &ListParams) -> Result<FindingList> {
        let mut list = match params.all_repos {
            true => self.list_everywhere(job, params)?,
            false => self.list_by_checkout(job, params)?,
        };
        if let Some(sort) = params.sort.or(params.limit.map(|_| Sort::Priority)) {
            list.findings.sort_by(|one, other| sort.compare(one, other));
        }
        let kept = params.limit.unwrap_or(usize::MAX);
        list.omitted = list.findings.len().saturating_sub(kept);
        list.findings.truncate(kept);
        list.warnings.splice(..0, job.index.take_notices());
        Ok(list)
    }

    /// Changes when any list of the project's findings would.
    pub fn fingerprint(&self, job: &Job, root: &Path) -> Result<u64> {
        let everything = ListParams::builder().root(root.into()).all(true).build();
        let list = self.list_in(&Project::around(job, root, None)?, &everything)?;
        index::fingerprint(&(list.findings, list.warnings))
    }

    /// Agents work in worktrees inside the clone, and each path is asked about where it lies.
    pub(super) fn list_by_checkout(&self, job: &Job, params: &ListParams) -> Result<FindingList> {
        let here = self.project(job, &params.root, params.repo.as_deref())?;
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for path in &params.paths {
            groups.entry(here.other_root_of(&params.root, path)).or_default().push(path.clone());
        }
        if groups.keys().all(Option::is_none) {
            return self.list_in(&here, params);
        }
        let (is_one, mut all) = (groups.len() == 1, FindingList::default());
        for (root, paths) in groups {
            let mut own = params.clone();
            own.paths = paths;
            let there = root.map(|root| self.project(job, &root, here.repo)).transpose()?;
            let mut list = self.list_in(there.as_ref().unwrap_or(&here), &own)?;
            if is_one {
                return Ok(list);
            }
            if let Some(there) = there {
                let folder = here.inside(&here.root, &there.root)?;
                let paths = list.findings.iter_mut().filter_map(|it| it.path.as_mut());
                paths.for_each(|path| *path = format!("{folder}/{path}"));
            }
            all.findings.extend(list.findings);
            list.coverage.retain(|it| !all.coverage.contains(it));
            list.warnings.retain(|it| !all.warnings.contains(it));
            all.coverage.extend(list.coverage);
            all.warnings.extend(list.warnings);
            all.commit = all.commit.or(list.commit);
        }
        all.findings.sort_by_cached_key(Finding::rank);
        all.root = Some(here.root.clone());
        Ok(all)
    }

    pub(super) fn list_in(
        &self,
        project: &Project<'_>,
        params: &ListParams,
    ) -> Result<FindingList> {
        let paths = project.selected(&params.root, &params.paths, params.changed.as_ref())?;
        let now = project.job.now()?;
        let wanted = |it: &Finding| (params.all || it.is_open()) && params.filter.admits(it, now);
        let selection =
            Selection { paths: paths.as_deref(), wanted: &wanted, no_wait: params.no_wait };
        let sources: Vec<_> = match params.filter.source {
            // One that was asked for by name fails where it cannot answer.
            Some(kind) => {
                self.sources.iter().map(|it| &**it).filter(|it| it.kind() == kind).collect()
            }
            None => self.usable_in(project).collect(),
        };

        let mut list = FindingList::default();
        list.warnings.extend(unreadable_clone(project));
        for source in sources {
            let own = source.list(project, &selection)?;
            list.findings.extend(own.findings);
            list.coverage.extend(own.coverage);
            list.warnings.extend(own.warnings);
            list.commit = list.commit.or(own.commit);
        }
        list.findings.sort_by_cached_key(Finding::rank);

        let unsaved = match (&params.unsaved, paths.as_deref()) {
            (None, _) => None,
            (Some(text), Some([path])) => Some((&**path, &**text)),
            _ => {
                return Err(Error::new(
                    ErrorCode::Usage,
                    "`unsaved` is the text of one file",
                    "Give exactly one path.",
                ));
            }
        };
        if params.working_lines || unsaved.is_some() {
            working::relocate(project, unsaved, &mut list.findings)?;
        }
        let absent = params
            .paths
            .iter()
            .filter(|path| unsaved.is_none() && params.root.join(path).symlink_metadata().is_err());
        list.warnings.splice(
            ..0,
            absent.map(|path| format!("{} does not exist in the working tree.", path.display())),
        );
        list.root = Some(project.root.clone());
        Ok(list)
    }
}

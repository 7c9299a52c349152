//! The one list of findings, whichever source they come from.

mod act;
mod everywhere;
mod list;
mod pushed;
mod remind;
mod search;
mod single;
mod working;

use std::path::Path;
use std::sync::Arc;

use docket_core::findings::{FindingSource, Project};
use docket_core::job::Job;
use docket_core::router::Router;
use docket_core::watch::Target;
use docket_proto::{Method, Result};

pub struct Findings {
    sources: Vec<Box<dyn FindingSource>>,
}

impl Findings {
    pub fn new(sources: Vec<Box<dyn FindingSource>>) -> Self {
        Self { sources }
    }

    pub fn routes(self: &Arc<Self>, router: &mut Router) {
        self.route(router, Self::list);
        self.route(router, Self::show);
        self.route(router, Self::decide);
        self.route(router, Self::edit);
        self.route(router, Self::search);
        self.route(router, Self::pushed);
        self.route(router, Self::remind);
    }

    pub fn watched(&self, project: &Project<'_>) -> Vec<Target> {
        self.sources.iter().flat_map(|source| source.watched(project)).collect()
    }

    /// One source's failure does not keep the others stale.
    pub fn refresh(&self, job: &Job, root: &Path, timer_round: Option<usize>) -> Result<()> {
        let outcomes: Vec<_> =
            self.sources.iter().map(|source| source.refresh(job, root, timer_round)).collect();
        outcomes.into_iter().collect()
    }

    fn route<M: Method + 'static>(
        self: &Arc<Self>,
        router: &mut Router,
        handler: fn(&Self, &Job, &M) -> Result<M::Answer>,
    ) {
        let findings = self.clone();
        router.on(move |job: &Job, params: &M| handler(&findings, job, params));
    }

    /// Fails in a folder that is no clone, unless a source has files there.
    fn project<'a>(
        &self,
        job: &'a Job,
        inside: &Path,
        repo: Option<&'a str>,
    ) -> Result<Project<'a>> {
        let project = Project::around(job, inside, repo)?;
        let Err(no_clone) = project.checkout() else { return Ok(project) };
        for source in &self.sources {
            if source.is_used_in(&project)? {
                return Ok(project);
            }
        }
        Err(no_clone)
    }

    /// The sources that can answer in `project`.
    fn usable_in(&self, project: &Project<'_>) -> impl Iterator<Item = &dyn FindingSource> {
        let has_clone = project.checkout().is_ok();
        self.sources.iter().map(|it| &**it).filter(move |source| has_clone || !source.needs_clone())
    }

    /// The sources of which each project in a clone has its own findings.
    fn per_project(&self) -> impl Iterator<Item = &dyn FindingSource> {
        self.sources.iter().map(|it| &**it).filter(|source| !source.needs_clone())
    }
}

/// The warning for a clone that git cannot read.
fn unreadable_clone(project: &Project<'_>) -> Option<String> {
    let error = project.checkout().err().filter(|_| project.folder.join(".git").exists())?;
    Some(format!("Findings from pull requests are left out: {error}."))
}

//! Where findings come from. Lists, `show`, search, hooks, editors, MCP and SARIF are written once,
//! against [`FindingSource`]. A source that keeps its findings in a project's files needs only the
//! smaller [`FileSource`].

mod file_source;
mod paths;
mod project;
mod query;

use std::path::Path;

use docket_proto::{
    DecideParams, Decided, EditParams, Finding, FindingDetail, FindingList, Result, SearchResults,
    Source,
};

pub use self::file_source::{FileFindings, FileSource};
pub use self::project::{Project, working_file};
pub use self::query::{Match, Query, Word, searchable, term};
use crate::job::Job;
use crate::watch::Target;

/// Which findings a list is to hold.
pub struct Selection<'a> {
    /// Files and folders, from [`Project::root`]. None for everywhere.
    pub paths: Option<&'a [String]>,
    pub wanted: &'a dyn Fn(&Finding) -> bool,
    /// An earlier verdict will do, marked `rechecking`, where a new one would take long.
    pub no_wait: bool,
}

impl Selection<'_> {
    pub fn admits(&self, finding: &Finding) -> bool {
        let own = Path::new(finding.listed_under());
        self.paths.is_none_or(|paths| paths.iter().any(|path| own.starts_with(path)))
            && (self.wanted)(finding)
    }
}

/// What a person does to a finding.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    Decide(&'a DecideParams),
    Edit(&'a EditParams),
}

/// One kind of finding. Paths in its answers start at [`Project::root`].
pub trait FindingSource: Send + Sync {
    fn kind(&self) -> Source;

    /// Whether its findings belong to a whole clone, and so need one. The others belong to a
    /// project, of which a clone may hold several.
    fn needs_clone(&self) -> bool;

    /// Whether the project holds anything of this source's, readable or not.
    fn is_used_in(&self, project: &Project<'_>) -> Result<bool>;

    /// Whether `spelling` has the shape of one of its ids. It reads nothing.
    fn is_id(&self, spelling: &str) -> bool;

    /// The selected findings, what they cover, and warnings of what could not be read.
    fn list(&self, project: &Project<'_>, selection: &Selection<'_>) -> Result<FindingList>;

    /// The finding with this id, or all that are called so in their own files.
    fn find(&self, project: &Project<'_>, spelling: &str) -> Result<Vec<FindingDetail>>;

    /// What to tell someone whose id was not found, if there is more to say than "see the list".
    fn hint_for_unknown_id(&self, _project: &Project<'_>) -> Result<Option<&'static str>> {
        Ok(None)
    }

    /// At least the best `enough` hits, and how many there are.
    fn search(&self, project: &Project<'_>, query: &Query, enough: usize) -> Result<SearchResults>;

    /// Records what a person does to a finding. None if it keeps no such record for that id.
    fn act(&self, _: &Project<'_>, _spelling: &str, _: Action<'_>) -> Result<Option<Decided>> {
        Ok(None)
    }

    /// Tells a person how to close one of its findings.
    fn how_to_close(&self) -> &'static str;

    /// The files and folders whose changes may change its findings.
    fn watched(&self, project: &Project<'_>) -> Vec<Target>;

    /// Gets ready for the next question, in the background. `timer_round` counts the timer's
    /// refreshes of this clone, and is None after a git hook.
    fn refresh(&self, _job: &Job, _root: &Path, _timer_round: Option<usize>) -> Result<()> {
        Ok(())
    }
}

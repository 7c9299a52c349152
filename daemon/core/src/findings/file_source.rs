//! All that a [`FindingSource`] does, for one that reads its findings from a project's files.

use std::path::Path;

use docket_proto::{
    Coverage, Details, Finding, FindingDetail, FindingList, Result, SearchHit, SearchResults,
    Source,
};

use super::{FindingSource, Project, Query, Selection, working_file};
use crate::job::LocalJob;
use crate::lines::{MARGIN, excerpt};
use crate::watch::Target;

const ID_DIGITS: usize = 10;

/// Findings that are kept, with their status, in a project's own files.
pub trait FileSource: Send + Sync {
    const KIND: Source;
    /// Starts each of its ids, and is followed by ten hexadecimal digits. No two sources share one.
    const ID_LETTER: char;
    /// The folders, under a project's root, that hold its files.
    const FOLDERS: &[&str];
    /// Tells a person how to close one of its findings.
    const HOW_TO_CLOSE: &str;

    /// Paths in the answer start at `project`. Each finding has a `record`.
    fn read(&self, job: &LocalJob, project: &Path) -> Result<FileFindings>;
}

/// All that one source's files hold.
#[derive(Default)]
pub struct FileFindings {
    /// Closed ones too, each with what was said of it as its `conversation`.
    pub findings: Vec<(Finding, Details)>,
    /// How many files were read.
    pub files: usize,
    /// One for each file that could not be read, with its name and line.
    pub warnings: Vec<String>,
}

impl<S: FileSource> FindingSource for S {
    fn kind(&self) -> Source {
        S::KIND
    }

    fn needs_clone(&self) -> bool {
        false
    }

    fn is_used_in(&self, project: &Project<'_>) -> Result<bool> {
        let found = self.read(project.job, &project.folder)?;
        Ok(found.files > 0 || !found.warnings.is_empty())
    }

    fn is_id(&self, spelling: &str) -> bool {
        let mut letters = spelling.chars();
        letters.next().is_some_and(|first| first.eq_ignore_ascii_case(&S::ID_LETTER))
            && letters.take_while(char::is_ascii_hexdigit).count() == ID_DIGITS
    }

    fn list(&self, project: &Project<'_>, selection: &Selection<'_>) -> Result<FindingList> {
        Ok(read(self, project)?.list(selection))
    }

    fn find(&self, project: &Project<'_>, spelling: &str) -> Result<Vec<FindingDetail>> {
        Ok(read(self, project)?.find(&project.root, spelling))
    }

    fn search(&self, project: &Project<'_>, query: &Query, _: usize) -> Result<SearchResults> {
        Ok(read(self, project)?.search(query))
    }

    fn how_to_close(&self) -> &'static str {
        S::HOW_TO_CLOSE
    }

    fn watched(&self, project: &Project<'_>) -> Vec<Target> {
        S::FOLDERS.iter().map(|folder| Target::under(&project.folder, folder)).collect()
    }
}

fn read(source: &impl FileSource, project: &Project<'_>) -> Result<FileFindings> {
    Ok(source.read(project.job, &project.folder)?.seen_from_root(project))
}

impl FileFindings {
    fn seen_from_root(mut self, project: &Project<'_>) -> Self {
        let inner = project.folder.strip_prefix(&project.root).unwrap_or(Path::new(""));
        let prefix: String = inner.iter().map(|part| format!("{}/", part.display())).collect();
        for (finding, _) in &mut self.findings {
            let file = finding.record.as_mut().map(|record| &mut record.file);
            let paths = finding.path.iter_mut().chain(&mut finding.original_path).chain(file);
            paths.for_each(|path| path.insert_str(0, &prefix));
        }
        self
    }

    fn list(self, selection: &Selection<'_>) -> FindingList {
        let mut list = FindingList::default();
        let all = self.findings.into_iter().map(|(finding, _)| finding);
        (list.findings, list.warnings) =
            (all.filter(|it| selection.admits(it)).collect(), self.warnings);
        list
    }

    fn find(self, root: &Path, spelling: &str) -> Vec<FindingDetail> {
        let is_called_so = |(finding, _): &(Finding, Details)| {
            let label = finding.record.as_ref().map(|record| &*record.label);
            finding.ids().chain(label).any(|name| name.eq_ignore_ascii_case(spelling))
        };
        let with_code = |(finding, mut details): (Finding, Details)| {
            details.code_now = finding.path.as_ref().zip(finding.line).and_then(|(path, line)| {
                let text = working_file(root, path)?;
                Some(excerpt(path, &text, 1, line.saturating_sub(1) as usize, MARGIN))
                    .filter(|code| !code.lines.is_empty())
            });
            let detail = FindingDetail::builder().finding(finding).details(details);
            detail.coverage(Coverage::default()).root(root.into()).warnings(Vec::new()).build()
        };
        self.findings.into_iter().filter(is_called_so).map(with_code).collect()
    }

    fn search(self, query: &Query) -> SearchResults {
        let mut results = SearchResults::default();
        results.hits =
            self.findings.iter().filter_map(|(it, details)| hit(query, it, details)).collect();
        (results.total, results.warnings) =
            (results.hits.iter().filter(|it| !it.is_partial).count(), self.warnings);
        results
    }
}

fn hit(query: &Query, finding: &Finding, details: &Details) -> Option<SearchHit> {
    let authors = details.conversation.iter().filter_map(|it| it.author.as_deref());
    query.admits(authors, finding.path.as_deref(), None).then_some(())?;
    let said = details.conversation.iter().map(|message| &*message.body);
    let found =
        query.find([&*finding.suggested_title].into_iter().chain(said), finding.path.as_deref())?;
    let message = details.conversation.get(found.index.saturating_sub(1));
    let hit = SearchHit::builder()
        .source(finding.source)
        .maybe_record(finding.record.clone())
        .maybe_path(finding.path.clone())
        .maybe_author(message.and_then(|it| it.author.clone()))
        .created_at(message.map(|it| it.created_at).or(finding.deferred_at).unwrap_or_default())
        .excerpt(found.excerpt)
        .is_exact(found.is_exact)
        .is_partial(found.is_partial)
        .finding(finding.id.clone());
    Some(hit.build())
}

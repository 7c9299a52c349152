//! Asks the daemon for one open file's marks.

use std::path::Path;

use docket_proto::skills::CheckTextParams;
use docket_proto::{ErrorCode, FindingList, ListParams, Result};
use gen_lsp_types::Uri;

use super::document::LineMark;
use super::editor::explain;
use super::location::FileLocation;
use crate::connection;

/// The daemon compares no larger file, so findings then keep their lines at HEAD.
const LARGEST_TEXT: usize = 8 << 20;

pub struct Check {
    pub uri: Uri,
    /// Tells this text from every other that the server has held.
    pub revision: u64,
    pub location: FileLocation,
    pub text: String,
}

pub struct CheckOutcome {
    pub uri: Uri,
    pub revision: u64,
    /// None if the daemon gave no answer, which must not pass for an all-clear.
    pub marks: Option<Vec<LineMark>>,
    pub warnings: Vec<String>,
}

impl Check {
    pub fn run(self) -> CheckOutcome {
        let mut warnings = Vec::new();
        let mut marks = Vec::new();
        let mut has_failed = false;
        if let Some(project) = &self.location.project {
            match self.findings(project) {
                Ok(list) => {
                    // A pending finding's line is one of another branch.
                    marks.extend(
                        list.findings.into_iter().filter(|it| !it.pending).map(LineMark::from),
                    );
                    warnings = list.warnings;
                }
                // A folder with neither a clone nor gates or slices has nothing to miss.
                Err(error) if error.code == ErrorCode::NoRepository => {}
                Err(error) => {
                    warnings.push(explain(&error));
                    has_failed = true;
                }
            }
        }
        match self.location.skill.as_deref().map(|path| self.defects(path)) {
            Some(Ok(defects)) => marks.extend(defects),
            Some(Err(error)) => {
                warnings.push(explain(&error));
                has_failed = true;
            }
            None => {}
        }
        let marks = Some(marks).filter(|marks| !has_failed || !marks.is_empty());
        CheckOutcome { uri: self.uri, revision: self.revision, marks, warnings }
    }

    fn findings(&self, project: &Path) -> Result<FindingList> {
        let unsaved = (self.text.len() <= LARGEST_TEXT).then(|| self.text.clone());
        let params =
            ListParams::builder().root(project.into()).paths(vec![self.location.path.clone()]);
        connection::call_quietly(params.working_lines(true).maybe_unsaved(unsaved).build())
    }

    fn defects(&self, path: &Path) -> Result<Vec<LineMark>> {
        let root = self.location.project.as_deref().or(path.parent()).unwrap_or(path);
        let params = CheckTextParams::builder().root(root.into()).path(path.into());
        let checked = connection::call_quietly(params.text(self.text.clone()).build())?;
        Ok(checked.defects.into_iter().map(LineMark::from).collect())
    }
}

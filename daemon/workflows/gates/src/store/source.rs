//! A run file's exact bytes, which digests and the check for other writers need.

use std::fmt::Display;
use std::path::Path;

use docket_base::read;
use docket_proto::gates::Reason;

use super::{FILE_LIMIT, RunId, refuse_links};
use crate::refusal::Refusal;
use crate::run::Run;

#[derive(PartialEq)]
pub struct Source {
    /// Relative to the project's root.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Source {
    /// None if the run has no file.
    pub fn find(root: &Path, id: &RunId) -> Result<Option<Self>, Refusal> {
        id.locate(root).map(|path| Self::read(root, path)).transpose()
    }

    pub fn read(root: &Path, path: String) -> Result<Self, Refusal> {
        let file = root.join(&path);
        let bytes = refuse_links(root, &file).and_then(|()| read::bytes(&file, FILE_LIMIT));
        let bytes = bytes.map_err(|cause| unreadable(&path, cause))?;
        Ok(Self { path, bytes })
    }

    pub fn parse(&self, id: &RunId) -> Result<Run, Refusal> {
        let text = read::decode(&self.bytes).map_err(|cause| unreadable(&self.path, cause))?;
        Run::parse(id.clone(), &text).map_err(|flaw| match flaw.line {
            Some(line) => unreadable(&format!("{}:{line}", self.path), flaw.message),
            None => unreadable(&self.path, flaw.message),
        })
    }
}

fn unreadable(place: &str, cause: impl Display) -> Refusal {
    let message =
        format!("Cannot read {place}: {cause}. Mend the file; docket leaves it as it is.");
    Refusal::new(Reason::ContextUnreadable, message)
}

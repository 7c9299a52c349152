//! A run file's exact bytes, which digests and the check for other writers need.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use docket_core::files;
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
        let bytes =
            read_bytes(root, &root.join(&path)).map_err(|cause| unreadable(&path, cause))?;
        Ok(Self { path, bytes })
    }

    pub fn parse(&self, root: &Path, id: &RunId) -> Result<Run, Refusal> {
        let parsed = match str::from_utf8(&self.bytes) {
            Ok(text) => Run::parse(id.clone(), text),
            Err(_) => {
                let text = files::read_file(&root.join(&self.path), FILE_LIMIT);
                Run::parse(id.clone(), &text.map_err(|cause| unreadable(&self.path, cause))?)
            }
        };
        parsed.map_err(|flaw| match flaw.line {
            Some(line) => unreadable(&format!("{}:{line}", self.path), flaw.message),
            None => unreadable(&self.path, flaw.message),
        })
    }
}

fn read_bytes(root: &Path, file: &Path) -> io::Result<Vec<u8>> {
    refuse_links(root, file)?;
    // Opening a pipe would wait for ever.
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    if File::open(file)?.take(FILE_LIMIT + 1).read_to_end(&mut bytes)? as u64 > FILE_LIMIT {
        return Err(io::Error::other(format!("it is larger than {} MiB", FILE_LIMIT >> 20)));
    }
    Ok(bytes)
}

fn unreadable(place: &str, cause: impl Display) -> Refusal {
    let message =
        format!("Cannot read {place}: {cause}. Mend the file; docket leaves it as it is.");
    Refusal::new(Reason::ContextUnreadable, message)
}

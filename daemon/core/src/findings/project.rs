//! The project that a question about findings is asked in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use docket_base::PathExt;
use docket_base::{links, read};
use docket_proto::{Error, ErrorCode, Result, is_project_root, project_root};

use crate::git::Checkout;
use crate::job::Job;

const LARGEST_FILE: u64 = 8 << 20;

pub struct Project<'a> {
    pub job: &'a Job,
    /// The folder that holds its files. It may lie inside the clone.
    pub folder: PathBuf,
    /// The clone's root, or without one `folder`. Findings' paths start here.
    pub root: PathBuf,
    /// The repository that `--repo` names.
    pub repo: Option<&'a str>,
    /// Or why there is none.
    checkout: Result<Checkout<'a>>,
}

impl<'a> Project<'a> {
    pub fn around(job: &'a Job, inside: &Path, repo: Option<&'a str>) -> Result<Self> {
        let folder = project_root(inside)?;
        let checkout = match job.checkout(&folder) {
            Err(error) if !matches!(error.code, ErrorCode::NoRepository | ErrorCode::Git) => {
                return Err(error);
            }
            outcome => outcome,
        };
        let root = checkout.as_ref().map_or(&folder, |checkout| &checkout.root).clone();
        Ok(Self { job, folder, root, repo, checkout })
    }

    pub fn checkout(&self) -> Result<&Checkout<'a>> {
        self.checkout.as_ref().map_err(Error::clone)
    }

    /// The clone's other projects that hold any of `files`, which are given from its root.
    pub fn others_holding<'f>(&self, files: impl Iterator<Item = &'f str>) -> Vec<Self> {
        let folders: BTreeSet<_> =
            files.flat_map(|file| Path::new(file).ancestors().skip(1)).collect();
        let is_project = |folder: &PathBuf| *folder == self.root || is_project_root(folder);
        let others =
            folders.into_iter().map(|folder| self.root.join(folder).components().collect());
        others
            .filter(|folder| *folder != self.folder && is_project(folder))
            .map(|folder| Self {
                folder,
                root: self.root.clone(),
                checkout: self.checkout.clone(),
                ..*self
            })
            .collect()
    }
}

/// A file of the working tree. Its path was written by others, and must not lead outside.
pub fn working_file(root: &Path, path: &str) -> Option<String> {
    let (root, file) = (root.real_path().ok()?, root.join(path).real_path().ok()?);
    links::is_project_file(&root, &file).then(|| read::text(&file, LARGEST_FILE).ok())?
}

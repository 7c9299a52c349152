//! Turns what the user named into a folder to read.

use std::path::{Path, PathBuf};

use docket_base::PathExt;
use docket_core::git::Checkout;
use docket_core::git::clone::{Remote, TemporaryClone, without_login};
use docket_core::job::Job;
use docket_proto::{Error, ErrorCode, Result};

use super::walk;

pub struct Target {
    /// Canonical.
    pub root: PathBuf,
    /// The root as answers name it. A clone's own path would mean nothing a moment later.
    pub shown: String,
    clone: Option<TemporaryClone>,
}

impl Target {
    pub fn open(job: &Job, base: &Path, named: Option<&str>) -> Result<Self> {
        let path = named.map_or(base.into(), |named| base.join(named));
        if let Some(remote) = named.filter(|_| !path.exists()).and_then(Remote::parse) {
            let clone =
                TemporaryClone::make(&job.environment, job.home().root(), &remote, &|time| {
                    job.sleep(time)
                })?;
            return Ok(Self {
                root: clone.root.clone(),
                shown: remote.shown(),
                clone: Some(clone),
            });
        }
        let is_main_file = path.is_file()
            && path
                .file_name()
                .is_some_and(|name| walk::main_rank(&name.to_string_lossy()).is_some());
        match path.parent() {
            Some(folder) if is_main_file => Self::folder(folder),
            _ if path.is_dir() && named != Some("") => Self::folder(&path),
            _ => {
                let named = named.map_or(base.display().to_string(), without_login);
                let message =
                    format!("{named:?} is not a folder, a skill's main file or a git URL");
                let hint = "Name a folder of skills, a SKILL.md, or an https, ssh or file:// URL.";
                Err(Error::new(ErrorCode::Usage, message, hint))
            }
        }
    }

    pub fn folder(path: &Path) -> Result<Self> {
        let root = path.read_dir().and_then(|_| path.real_path());
        let root = root.map_err(|cause| Error::io("read", path, &cause))?;
        Ok(Self { shown: root.display().to_string(), root, clone: None })
    }

    pub fn is_clone(&self) -> bool {
        self.clone.is_some()
    }

    /// The name of the folder, or of the repository.
    pub fn name(&self) -> &str {
        let name = self.shown.rsplit(['/', '\\', ':']).find(|part| !part.is_empty());
        let name = name.unwrap_or_default();
        name.strip_suffix(".git").filter(|_| self.is_clone()).unwrap_or(name)
    }

    pub fn commit(&self, job: &Job) -> Option<String> {
        Checkout::discover(&job.environment, &self.root).ok()?.head.clone()
    }
}

//! Turns the paths that a person names into git's spelling.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use docket_base::PathExt;
use docket_proto::{Changed, Error, ErrorCode, Result};

use super::Project;

impl Project<'_> {
    /// The files and folders that a list keeps to. None for everywhere.
    pub fn selected(
        &self,
        folder: &Path,
        paths: &[PathBuf],
        changed: Option<&Changed>,
    ) -> Result<Option<Vec<String>>> {
        let named = paths.iter().map(|path| self.inside(folder, path));
        let named = named.collect::<Result<Vec<_>>>()?;
        let Some(changed) = changed else { return Ok(Some(named).filter(|it| !it.is_empty())) };
        let checkout = self.checkout().map_err(|_| {
            let message = "`--changed` needs a git repository";
            Error::new(ErrorCode::NoRepository, message, "Name the paths instead.")
        })?;
        let mut files = checkout.changed_since_fork(changed.base.as_deref())?;
        files.retain(|file| {
            named.is_empty() || named.iter().any(|it| Path::new(file).starts_with(it))
        });
        Ok(Some(files))
    }

    /// The root of the working tree that holds `path`, if that lies inside this one or is another
    /// worktree of its clone.
    pub fn other_root_of(&self, folder: &Path, path: &Path) -> Option<PathBuf> {
        let spelled = folder.join(path);
        let existing = spelled.ancestors().find_map(|it| it.real_path().ok())?;
        let mut folders = existing.ancestors().take_while(|it| *it != self.root);
        let root = folders.find(|it| it.join(".git").exists())?;
        let is_sibling = || {
            let (own, other) = (self.checkout().ok()?, self.job.checkout(root).ok()?);
            Some(own.common_dir == other.common_dir)
        };
        (root.starts_with(&self.root) || is_sibling() == Some(true)).then(|| root.into())
    }

    /// `path`, absolute or relative to `folder`, as git spells it.
    pub fn inside(&self, folder: &Path, path: &Path) -> Result<String> {
        relative_path(&self.root, folder, path).ok_or_else(|| {
            let message =
                format!("{} is outside the repository {}", path.display(), self.root.display());
            let hint = "Name a path inside it, or another clone with `-C DIR`.";
            Error::new(ErrorCode::Usage, message, hint)
        })
    }
}

/// `path`, absolute or relative to `folder`, as git spells it. None if it lies outside `root`.
fn relative_path(root: &Path, folder: &Path, path: &Path) -> Option<String> {
    let mut absolute = PathBuf::new();
    let folder = if folder == root { folder.into() } else { folder.real_path().ok()? };
    for part in folder.join(path).components() {
        match part {
            Component::ParentDir => drop(absolute.pop()),
            part => absolute.push(part),
        }
    }
    // The path may be of a deleted file, or reach the project through a link.
    let through_a_link = || {
        let (root, starts) = (root.real_path().ok()?, absolute.ancestors().collect::<Vec<_>>());
        starts.into_iter().rev().find_map(|start| {
            let within = start.real_path().ok()?.strip_prefix(&root).ok()?.to_owned();
            Some(within.join(absolute.strip_prefix(start).ok()?))
        })
    };
    let inside = absolute.strip_prefix(root).ok().map(PathBuf::from).or_else(through_a_link)?;
    Some(inside.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/"))
}

//! Finds the project that a folder belongs to. The file workflows need no git repository.

use std::path::{Path, PathBuf};

use docket_base::PathExt;

use crate::{Error, Result};

/// What only a project's root holds. `.git` is a file in a worktree.
const ROOT_MARKERS: [&str; 5] =
    [".git", ".auto-context", ".ratchet", ".docket", "planning/code-reviews"];

/// The nearest folder, from `folder` up, that is a clone's root or holds a workflow's files; else
/// `folder` itself. Links are resolved, so that each project has one name.
pub fn project_root(folder: &Path) -> Result<PathBuf> {
    let folder = folder.real_path().map_err(|cause| Error::io("enter", folder, &cause))?;
    Ok(folder.ancestors().find(|it| is_project_root(it)).unwrap_or(&folder).into())
}

/// Whether `folder` is a clone's root, or holds a workflow's files.
pub fn is_project_root(folder: &Path) -> bool {
    ROOT_MARKERS.iter().any(|mark| folder.join(mark).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_marked_folder_is_the_root() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path().real_path().unwrap();
        for folder in [".git", "app/.ratchet", "app/src", "lib/src"] {
            std::fs::create_dir_all(top.join(folder)).unwrap();
        }
        assert_eq!(project_root(&top.join("app/src")).unwrap(), top.join("app"));
        assert_eq!(project_root(&top.join("lib/src")).unwrap(), top);
    }
}

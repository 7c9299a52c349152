//! Symbolic links. A repository can ship one, and must not get to choose what is read or written.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::PathExt;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The way that the system takes along a path.
pub struct Route {
    /// Where each link on the way really is.
    pub links: Vec<PathBuf>,
    /// It holds no link, and need not exist.
    pub end: PathBuf,
}

pub fn follow(path: &Path) -> io::Result<Route> {
    let (mut links, mut end, mut rest) = (Vec::new(), PathBuf::new(), std::path::absolute(path)?);
    loop {
        let mut parts = rest.components();
        match parts.next() {
            None => return Ok(Route { links, end }),
            Some(Component::ParentDir) => _ = end.pop(),
            Some(Component::CurDir) => {}
            Some(Component::Normal(name)) => {
                let next = end.join(name);
                if let Ok(target) = next.read_link() {
                    if links.len() == MOST_LINKS {
                        return Err(io::Error::other("its links lead in a circle"));
                    }
                    links.push(next);
                    rest = target.join(parts.as_path());
                    continue;
                }
                // One spelling, also where letter case is ignored.
                end = next.real_path().unwrap_or(next);
            }
            Some(root) => end.push(root),
        }
        rest = parts.as_path().into();
    }
}

/// Whether `path` is one of the project's own files. What is in `.git` gets run and is not shipped,
/// so it is no more the project's than what is outside. Both paths have their links resolved.
pub fn is_project_file(root: &Path, path: &Path) -> bool {
    let is_of_git = |inside: &Path| inside.iter().any(|part| part.eq_ignore_ascii_case(".git"));
    path.strip_prefix(root).is_ok_and(|inside| !is_of_git(inside))
}

/// Where `path` leads, if that is a file of the project at `root`. It need not exist.
pub fn follow_inside(root: &Path, path: &Path) -> Option<PathBuf> {
    Some(follow(path).ok()?.end).filter(|end| is_project_file(root, end))
}

/// The first link on the way to `path` that came with the project at `root`, however the path is
/// spelled. For a path that the user chose, whose other links are the user's own.
pub fn shipped(root: &Path, path: &Path) -> io::Result<Option<PathBuf>> {
    let root = root.real_path()?;
    Ok(follow(path)?.links.into_iter().find(|link| is_project_file(&root, link)))
}

/// A link between `root` and `inside`, which is `root` with names added.
pub fn below<'a>(root: &Path, inside: &'a Path) -> Option<&'a Path> {
    inside.ancestors().take_while(|&path| path != root).find(|path| path.is_symlink())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs;

    use super::*;

    /// A project in `repo`, beside a folder of the user's.
    fn scratch() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().real_path().unwrap();
        for name in ["repo/.git", "repo/docs", "home"] {
            fs::create_dir_all(top.join(name)).unwrap();
        }
        for (link, target) in [
            ("repo/out", "../home"),
            ("repo/notes", "docs/new.md"),
            ("repo/config", ".git/config"),
            ("repo/loop", "loop"),
            ("repo/.git/hooks", "../docs"),
            ("home/work", "../repo"),
        ] {
            std::os::unix::fs::symlink(target, top.join(link)).unwrap();
        }
        (folder, top)
    }

    #[test]
    fn a_shipped_link_is_found_however_the_path_is_spelled() {
        let (_folder, top) = scratch();
        let found = |path: &str| shipped(&top.join("repo"), &top.join(path));
        for path in ["repo/out/a", "home/work/out", "repo/new/../out/a", "repo/out/../repo/a"] {
            assert_eq!(found(path).unwrap(), Some(top.join("repo/out")), "{path}");
        }
        for path in ["home/work/docs/a", "repo/.git/hooks/a", "repo/../home/a"] {
            assert_eq!(found(path).unwrap(), None, "{path}");
        }
        assert_eq!(found("repo/loop").unwrap_err().to_string(), "its links lead in a circle");
    }

    #[test]
    fn a_link_is_followed_only_to_the_projects_own_files() {
        let (_folder, top) = scratch();
        let root = top.join("repo");
        let end = |path| follow_inside(&root, &root.join(path));
        assert_eq!(end("notes"), Some(root.join("docs/new.md")));
        assert_eq!(["out/a", "config", "loop"].map(end), [None, None, None]);
    }
}

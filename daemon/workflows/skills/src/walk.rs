//! Finds the skills under a root, and the files that each one owns. It opens no file.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

use docket_base::PathExt;
use docket_base::links;
use docket_core::job::Job;
use docket_proto::skills::{DEFAULT_OUT, NotScanned, REPORT_PREFIX};
use docket_proto::{Error, ErrorCode, Result, Stage};

use super::paths;

const MOST_ENTRIES: usize = 2_000_000;

/// Folders whose skills are there to be tested or shown, not installed.
const PASSED_OVER: [&str; 14] = [
    "tests",
    "test",
    "fixtures",
    "fixture",
    "examples",
    "example",
    "support",
    "share",
    "scenarios",
    "scenario",
    "samples",
    "sample",
    "docs",
    "doc",
];

#[derive(Default)]
pub struct Options {
    pub all: bool,
    /// The output folder, if it is under the root.
    pub out: Option<String>,
}

#[derive(Default)]
pub struct Tree {
    /// A parent comes before its nested skills.
    pub folders: Vec<SkillFolder>,
    /// Markdown files of no skill, where skills are looked for.
    pub loose: Vec<String>,
    /// Every file that was seen, sorted.
    pub files: Vec<String>,
    /// Links of no skill that dangle or leave the root, where skills are looked for.
    pub escapes: Vec<String>,
    pub not_scanned: Vec<NotScanned>,
    pub passed_over: usize,
}

#[derive(Default)]
pub struct SkillFolder {
    pub main: String,
    pub parent: Option<usize>,
    /// All but the main file.
    pub files: Vec<String>,
    pub escapes: Vec<String>,
}

/// Whether a file of this name can be a folder's main file. The lowest rank is the one.
pub fn main_rank(name: &str) -> Option<u8> {
    match name {
        "SKILL.md" => Some(0),
        _ if name.eq_ignore_ascii_case("SKILL.md") => Some(1),
        "AGENT.md" | "agent.md" => Some(2),
        _ => None,
    }
}

/// What a main file in a folder means.
#[derive(Clone, Copy, PartialEq)]
enum SearchMode {
    Searched,
    /// It is counted, for the notice.
    PassedOver,
    /// It is just a file.
    Unsearched,
}

struct VisitedPath {
    path: String,
    /// With links resolved.
    real: PathBuf,
    owner: Option<usize>,
    /// That of the folder above, or for a dot-folder's `skills`, of the one above that.
    mode: SearchMode,
}

struct Walk<'a> {
    root: &'a Path,
    options: &'a Options,
    tree: Tree,
    /// Linked folders go last, so that a skill is known by its real path if it has one.
    waiting: VecDeque<VisitedPath>,
    seen: HashSet<(PathBuf, Option<usize>, bool)>,
    skills: HashSet<PathBuf>,
    passed_over: HashSet<PathBuf>,
}

pub fn walk(job: &Job, root: &Path, options: &Options) -> Result<Tree> {
    let top = VisitedPath {
        path: String::new(),
        real: root.into(),
        owner: None,
        mode: SearchMode::Searched,
    };
    let mut walk = Walk {
        root,
        options,
        tree: Tree::default(),
        waiting: [top].into(),
        seen: HashSet::new(),
        skills: HashSet::new(),
        passed_over: HashSet::new(),
    };
    while let Some(place) = walk.waiting.pop_front() {
        walk.visit(&place);
        if job.cancelled.is_cancelled() {
            job.advance(Stage::Skills, 0, None)?;
        }
        check_size(root, walk.tree.files.len() + walk.seen.len())?;
    }
    walk.tree.passed_over = walk.passed_over.difference(&walk.skills).count();
    walk.tree.files.sort_unstable();
    Ok(walk.tree)
}

fn check_size(root: &Path, entries: usize) -> Result<()> {
    if entries > MOST_ENTRIES {
        let message = format!("{} holds over {MOST_ENTRIES} files", root.display());
        return Err(Error::new(ErrorCode::Usage, message, "Name the folder of the skills."));
    }
    Ok(())
}

impl Walk<'_> {
    fn visit(&mut self, place: &VisitedPath) {
        let entries = match list(&place.real) {
            Ok(entries) => entries,
            Err(cause) => {
                return self.leave_out(&place.path, &format!("cannot be listed: {cause}"));
            }
        };
        let files = entries.iter().filter(|(_, kind)| !kind.is_dir());
        let main = files.filter_map(|(name, _)| Some((main_rank(name)?, name))).min();
        let main = main.map(|(_, name)| name);
        let mode = self.mode(place, main.is_some());

        let mut owner = place.owner;
        match main {
            Some(_) if self.skills.contains(&place.real) => return,
            Some(name) if mode == SearchMode::Searched => {
                self.skills.insert(place.real.clone());
                let (main, parent) = (paths::join(&place.path, name), owner);
                owner = Some(self.tree.folders.len());
                self.tree.folders.push(SkillFolder { main, parent, ..SkillFolder::default() });
            }
            Some(_) if mode == SearchMode::PassedOver => {
                self.passed_over.insert(place.real.clone());
            }
            _ => {}
        }
        if !self.seen.insert((place.real.clone(), owner, mode == SearchMode::Searched)) {
            return;
        }

        let is_hidden = self.is_hidden(&place.path);
        let mut folders = Vec::new();
        for (name, kind) in &entries {
            let (path, real) = (paths::join(&place.path, name), place.real.join(name));
            let leads_on = is_hidden && name == "skills";
            if name == ".git"
                || self.is_report(&path)
                || (is_hidden && !leads_on && owner.is_none())
            {
                continue;
            }
            let mut next =
                VisitedPath { path, real, owner, mode: if leads_on { place.mode } else { mode } };
            if name == "node_modules" {
                owner.inspect(|_| self.leave_out(&next.path, "installed packages"));
            } else if kind.is_dir() {
                folders.push(next);
            } else if !kind.is_symlink() {
                self.add_file(next);
            } else {
                match follow(self.root, &next.real) {
                    Some(real) if real.is_dir() => {
                        next.real = real;
                        // A link to a folder above itself is a loop, and leads to nothing new.
                        self.waiting
                            .extend(Some(next).filter(|it| !place.real.starts_with(&it.real)));
                    }
                    Some(_) => self.add_file(next),
                    None => self.add_escape(next),
                }
            }
        }
        folders.into_iter().rev().for_each(|folder| self.waiting.push_front(folder));
    }

    fn mode(&self, place: &VisitedPath, has_main: bool) -> SearchMode {
        let name = paths::name(&place.path);
        let is_set_aside = !self.options.all
            && PASSED_OVER.iter().any(|it| name.eq_ignore_ascii_case(it))
            && !(has_main && self.is_under_skills(&place.path));
        match place.mode {
            _ if place.path.is_empty() => SearchMode::Searched,
            _ if self.is_hidden(&place.path) => SearchMode::Unsearched,
            _ if self.options.out.as_ref() == Some(&place.path) => SearchMode::Unsearched,
            SearchMode::Searched if is_set_aside => SearchMode::PassedOver,
            mode => mode,
        }
    }

    fn is_hidden(&self, path: &str) -> bool {
        paths::name(path).starts_with('.') && !self.is_under_skills(path)
    }

    fn is_under_skills(&self, path: &str) -> bool {
        match paths::folder(path) {
            "" => self.root.ends_with("skills"),
            folder => paths::name(folder) == "skills",
        }
    }

    /// An earlier report quotes the defects that it found.
    fn is_report(&self, path: &str) -> bool {
        paths::name(path).starts_with(REPORT_PREFIX)
            && paths::has_extension(path, &["html", "json"])
            && [Some(DEFAULT_OUT), self.options.out.as_deref()].contains(&Some(paths::folder(path)))
    }

    fn add_file(&mut self, VisitedPath { path, owner, mode, .. }: VisitedPath) {
        let may_be_skill = mode == SearchMode::Searched
            && paths::has_extension(&path, &["md"])
            && !paths::name(&path).starts_with('.');
        match owner.map(|owner| &mut self.tree.folders[owner]) {
            Some(skill) if skill.main != path => skill.files.push(path.clone()),
            None if may_be_skill => self.tree.loose.push(path.clone()),
            _ => {}
        }
        self.tree.files.push(path);
    }

    fn add_escape(&mut self, VisitedPath { path, owner, mode, .. }: VisitedPath) {
        match owner {
            Some(owner) => self.tree.folders[owner].escapes.push(path),
            None if mode == SearchMode::Searched && !self.is_hidden(&path) => {
                self.tree.escapes.push(path)
            }
            None => {}
        }
    }

    fn leave_out(&mut self, path: &str, reason: &str) {
        self.tree.not_scanned.push(NotScanned::builder().file(path).reason(reason).build());
    }
}

/// Where `path` really is. None if it dangles, leaves the root, or leads into git's own files.
pub fn follow(root: &Path, path: &Path) -> Option<PathBuf> {
    path.real_path().ok().filter(|real| links::is_project_file(root, real))
}

fn list(folder: &Path) -> std::io::Result<Vec<(String, FileType)>> {
    let describe = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((entry.file_name().to_string_lossy().into_owned(), entry.file_type()?))
    };
    let mut entries = fs::read_dir(folder)?.map(describe).collect::<std::io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_folder_may_hold_two_million_entries() {
        let allows = |entries| super::check_size("skills".as_ref(), entries).is_ok();
        assert_eq!([2_000_000, 2_000_001].map(allows), [true, false]);
    }
}

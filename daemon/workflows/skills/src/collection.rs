//! The skills of one run, with as much of each as the others need to know.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use docket_base::PathExt;
use docket_core::job::Job;
use docket_core::parallel;
use docket_proto::skills::{self, Kind, Manifest, NotScanned};
use docket_proto::{Error, ErrorCode, Result, counted};
use serde_json::Value;

use super::frontmatter::Document;
use super::likeness::Likeness;
use super::paths;
use super::source::Source;
use super::target::Target;
use super::walk::{self, Options, SkillFolder, Tree};

/// The names under which a skill is itself a reviewer of skills.
const REVIEWERS: [&str; 3] = ["docket", "skill-review", "skill-reviewer"];
/// In bytes.
const LONGEST_HEAD_HELD: usize = 2000;

pub struct Collection {
    pub target: Target,
    /// By path.
    pub skills: Vec<Skill>,
    /// Of the skills' descriptions.
    pub likeness: Likeness,
    /// Every file under the root that was seen, sorted.
    pub files: Vec<String>,
    /// Links that dangle or leave the root, where a skill might have been.
    pub escapes: Vec<String>,
    pub not_scanned: Vec<NotScanned>,
    pub passed_over: usize,
    by_name: HashMap<String, Vec<usize>>,
    by_file_name: OnceLock<HashMap<String, Vec<usize>>>,
}

pub struct Skill {
    /// Its place in the collection.
    pub index: usize,
    pub name: String,
    /// Of the main file.
    pub path: String,
    pub kind: Kind,
    pub parent: Option<String>,
    /// All but the main file, sorted.
    pub files: Vec<String>,
    pub escapes: Vec<String>,
    /// Empty if it has none.
    pub description: String,
    /// Only a person invokes it, so its description triggers nothing.
    pub is_manual: bool,
    /// As it was read at first, unless it is too long to hold for every skill.
    pub head: Option<Document>,
}

impl Collection {
    /// It is an error to find no skill.
    pub fn discover(job: &Job, target: Target, all: bool, out: Option<&Path>) -> Result<Self> {
        let out = out.and_then(|out| paths::relative_to(&target.root, &out.real_path().ok()?));
        let tree = walk::walk(job, &target.root, &Options { all, out })?;
        let collection = Self::gather(target, tree, None)?;
        if !collection.skills.is_empty() {
            return Ok(collection);
        }
        let hint = collection.passed_over_notice().unwrap_or_else(|| {
            format!(
                "A skill is a folder with a SKILL.md, and {} has none.",
                collection.target.shown
            )
        });
        Err(Error::new(ErrorCode::NotFound, "No skill files found in directory", hint))
    }

    /// `unsaved` stands in for the main file of its path.
    pub fn gather(target: Target, mut tree: Tree, unsaved: Option<&Source>) -> Result<Self> {
        let head = |path: &str| match unsaved {
            Some(source) if source.path == path => Some(Document::parse(&source.text)),
            _ => Source::read_main(&target.root, path).ok().map(|it| Document::parse(&it.text)),
        };
        let mut skills = parallel::map(&tree.folders, |folder| {
            Ok(Skill::new(folder, head(&folder.main), &target))
        })?;
        for (index, folder) in tree.folders.iter().enumerate() {
            if let Some(parent) = folder.parent {
                (skills[index].kind, skills[index].parent) =
                    (Kind::Sub, Some(skills[parent].name.clone()));
            }
        }
        let tools = parallel::map(&tree.loose, |path| {
            let has_both = |head: &Document| {
                head.keys()
                    .is_some_and(|keys| keys.get("name").and(keys.get("description")).is_some())
            };
            let alone = SkillFolder { main: path.clone(), ..SkillFolder::default() };
            let skill =
                head(path).filter(has_both).map(|head| Skill::new(&alone, Some(head), &target));
            Ok(skill.map(|skill| Skill { kind: Kind::SupportingTool, ..skill }))
        })?;
        skills.extend(tools.into_iter().flatten());
        skills.sort_by(|a, b| a.path.cmp(&b.path));
        if unsaved.is_none() {
            drop_aliases(&target.root, &mut skills);
        }

        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (index, skill) in skills.iter_mut().enumerate() {
            skill.index = index;
            by_name.entry(skill.name.clone()).or_default().push(index);
        }
        // Elsewhere such links are the project's own business, like those of a virtual environment.
        let shelves: HashSet<_> =
            skills.iter().map(|skill| paths::folder(skill.folder())).collect();
        tree.escapes.retain(|link| {
            let folder = paths::folder(link);
            shelves.contains(folder) || [paths::name(folder), paths::name(link)].contains(&"skills")
        });
        Ok(Self {
            likeness: Likeness::new(skills.iter().map(|skill| skill.description.as_str())),
            target,
            skills,
            files: tree.files,
            escapes: tree.escapes,
            not_scanned: tree.not_scanned,
            passed_over: tree.passed_over,
            by_name,
            by_file_name: OnceLock::new(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.target.root
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Skill> + Clone {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.skills[index])
    }

    /// Whether a file or folder is there, in exactly this letter case.
    pub fn has(&self, path: &str) -> bool {
        let is_listed = self.files.binary_search_by(|file| file.as_str().cmp(path)).is_ok();
        if is_listed || !self.files_under(path).is_empty() {
            return true;
        }
        // The walk leaves some folders out.
        let (mut place, mut depth) = (self.root().to_owned(), 0);
        for part in path.split('/').filter(|part| !part.is_empty()) {
            place.push(part);
            depth += 1;
            match place.symlink_metadata() {
                Err(_) => return false,
                // What lies beyond is not looked at, and the link has a defect of its own.
                Ok(it) if it.is_symlink() && walk::follow(self.root(), &place).is_none() => break,
                Ok(_) => {}
            }
        }
        place.ancestors().take(depth).all(|place| {
            let entries = place.parent().and_then(|folder| fs::read_dir(folder).ok());
            entries.into_iter().flatten().flatten().any(|it| place.ends_with(it.file_name()))
        })
    }

    /// The files beneath `folder`, which is not the root.
    pub fn files_under(&self, folder: &str) -> &[String] {
        // `0` is the character after `/`.
        let bound = |end| self.files.partition_point(|file| *file < format!("{folder}{end}"));
        &self.files[bound('/')..bound('0')]
    }

    pub fn has_path_ending(&self, ending: &str) -> bool {
        let by_file_name = self.by_file_name.get_or_init(|| {
            let mut by_file_name: HashMap<_, Vec<_>> = HashMap::new();
            for (index, path) in self.files.iter().enumerate() {
                by_file_name.entry(paths::name(path).to_owned()).or_default().push(index);
            }
            by_file_name
        });
        let mut namesakes = by_file_name.get(paths::name(ending)).into_iter().flatten();
        namesakes.any(|&index| Path::new(&self.files[index]).ends_with(ending))
    }

    pub fn passed_over_notice(&self) -> Option<String> {
        (self.passed_over > 0).then(|| {
            let files = counted(self.passed_over, "main file");
            format!("Passed over {files} among tests, examples or docs; `--all` looks there too.")
        })
    }

    pub fn is_self_review(&self) -> bool {
        let mut mains = self.skills.iter().filter(|skill| skill.kind == Kind::Main);
        let only = mains.next().filter(|_| mains.next().is_none());
        self.root().ends_with("skills/docket")
            || only.is_some_and(|skill| REVIEWERS.contains(&skill.name.as_str()))
    }

    pub fn manifest(&self) -> Manifest {
        let readme = "README.md".to_owned();
        let is_context = self.files.binary_search(&readme).is_ok()
            && self.skills.iter().all(|skill| skill.path != readme);
        Manifest::builder()
            .root_path(self.target.shown.clone())
            .self_review(self.is_self_review())
            .maybe_rollup_context(is_context.then_some(readme))
            .skills(self.skills.iter().map(|skill| self.entry(skill)).collect())
            .passed_over(self.passed_over)
            .build()
    }

    fn entry(&self, skill: &Skill) -> skills::Skill {
        skills::Skill::builder()
            .skill_name(skill.name.clone())
            .skill_path(skill.path.clone())
            .kind(skill.kind)
            .maybe_parent(skill.parent.clone())
            .supporting_artifacts(skill.files.clone())
            .all_files([&skill.path].into_iter().chain(&skill.files).cloned().collect())
            .name_conflict(self.named(&skill.name).nth(1).is_some())
            .build()
    }
}

impl Skill {
    fn new(folder: &SkillFolder, document: Option<Document>, target: &Target) -> Self {
        let head = document.as_ref();
        let text = |key| head.and_then(|head| head.text(key));
        let folder_name = match paths::folder(&folder.main) {
            "" => target.name(),
            path => paths::name(path),
        };
        let manual = head.and_then(|head| head.keys()?.get("disable-model-invocation"));
        let mut files = folder.files.clone();
        files.sort_unstable();
        Self {
            index: 0,
            name: text("name").unwrap_or(folder_name).into(),
            path: folder.main.clone(),
            kind: Kind::Main,
            parent: None,
            files,
            escapes: folder.escapes.clone(),
            description: text("description").unwrap_or_default().into(),
            is_manual: manual.and_then(as_switch) == Some(true),
            head: document.filter(|it| it.body <= LONGEST_HEAD_HELD),
        }
    }

    pub fn folder(&self) -> &str {
        paths::folder(&self.path)
    }
}

/// A boolean, in any of the spellings that agents accept.
pub fn as_switch(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| match &*value.as_str()?.to_ascii_lowercase() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    })
}

/// Removes the skills that are nothing but a link to another's main file.
fn drop_aliases(root: &Path, skills: &mut Vec<Skill>) {
    let is_alias = |skill: &Skill| skill.files.is_empty() && root.join(&skill.path).is_symlink();
    let mut taken: HashSet<_> = skills
        .iter()
        .filter(|skill| !is_alias(skill))
        .map(|skill| root.join(&skill.path))
        .collect();
    skills.retain(|skill| {
        let main = root.join(&skill.path);
        taken.contains(&main) || walk::follow(root, &main).is_none_or(|real| taken.insert(real))
    });
}

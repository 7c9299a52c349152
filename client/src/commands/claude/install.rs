//! `docket install claude` and `docket uninstall claude`. Every file is read and checked before
//! any is written.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use docket_base::{links, read, write};
use docket_proto::{Error, ErrorCode, Result, project_root};
use serde_json::json;

use super::document::Document;
use super::settings::{self, Edit};
use crate::Status;
use crate::commands::Context;
use crate::programs::can_run;
use crate::terminal::{self, PLAIN, Screen};

const SETTINGS: &str = ".claude/settings.json";
const SERVERS: &str = ".mcp.json";
macro_rules! skills {
    ($($name:literal),*) => {[$((
        concat!(".claude/skills/", $name, "/SKILL.md"),
        include_str!(concat!("../../../../packaging/claude/", $name, "/SKILL.md")),
    )),*]};
}
/// Each skill's file, with its text.
const SKILLS: [(&str, &str); 6] = skills!(
    "docket-conventions",
    "docket-learn",
    "docket-verify",
    "docket-pay-down",
    "docket-gate",
    "docket-slices"
);
const SIZE_LIMIT: u64 = 4 << 20;

/// One file's text as it is and as it should be; None where there is no file.
struct FileChange {
    name: &'static str,
    /// At the end of any links.
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

pub(in crate::commands) fn install(context: &Context) -> Result<Status> {
    let root = project_root(&context.folder)?;
    let (mut skills, mut warnings) = (Vec::new(), Vec::new());
    for (name, own) in SKILLS {
        let mut skill = FileChange::new(&root, name)?;
        match &skill.before {
            None => skill.after = Some(own.into()),
            Some(text) if is_same_text(text, own) => {}
            Some(_) => warnings.push(format!("{name} differs from docket's, so it was left alone. Delete it and install again to get docket's.")),
        }
        skills.push(skill);
    }
    if !can_run(Path::new("docket")) {
        warnings.push("docket is not on PATH, and the hooks do nothing until it is.".into());
    }
    let hooks = FileChange::new(&root, SETTINGS)?.edited(settings::add_hooks)?;
    let server = FileChange::new(&root, SERVERS)?.edited(settings::add_server)?;
    let changed = apply(&root, [hooks, server].into_iter().chain(skills))?;
    let lines = match &changed[..] {
        [] => vec!["docket is already installed for Claude Code in this project.".into()],
        files => vec![
            format!("Added docket to {}.", files.join(", ")),
            "It takes effect in the next session. Commit these files to share it.".into(),
        ],
    };
    tell(context, &root, &changed, &warnings, &lines)
}

pub(in crate::commands) fn uninstall(context: &Context) -> Result<Status> {
    let root = project_root(&context.folder)?;
    let mut skills = Vec::new();
    for (name, own) in SKILLS {
        let mut skill = FileChange::new(&root, name)?;
        skill.after.take_if(|text| is_same_text(text, own));
        skills.push(skill);
    }
    let hooks = FileChange::new(&root, SETTINGS)?.edited(settings::remove_hooks)?;
    let server = FileChange::new(&root, SERVERS)?.edited(settings::remove_server)?;
    let leftovers = [(&hooks, "docket hook"), (&server, "\"docket\"")].into_iter();
    let warnings: Vec<_> = leftovers
        .chain(skills.iter().map(|skill| (skill, "")))
        .filter(|(change, sign)| change.after.as_ref().is_some_and(|text| text.contains(sign)))
        .map(|(change, _)| {
            format!("{} still names docket, in words that are not docket's own.", change.name)
        })
        .collect();
    let changed = apply(&root, [hooks, server].into_iter().chain(skills))?;
    let lines = match &changed[..] {
        [] => vec!["docket is not installed for Claude Code in this project.".into()],
        files => vec![
            format!("Removed docket from {}.", files.join(", ")),
            "The conventions stay; `docket conventions reset` deletes them.".into(),
        ],
    };
    tell(context, &root, &changed, &warnings, &lines)
}

impl FileChange {
    fn new(root: &Path, name: &'static str) -> Result<Self> {
        let path = resolve(root, &root.join(name))?;
        let before = match read::editable_text(&path, SIZE_LIMIT) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            text => Some(text.map_err(|cause| Error::io("read", &path, &cause))?),
        };
        Ok(Self { name, path, after: before.clone(), before })
    }

    fn edited(mut self, edit: Edit) -> Result<Self> {
        let damaged = |cause| {
            let message = format!("{} is damaged: {cause}", self.path.display());
            Error::new(ErrorCode::BadFile, message, "Nothing was changed. Repair it and try again.")
        };
        let mut document =
            Document::parse(self.before.as_deref().unwrap_or("")).map_err(damaged)?;
        let found = document.get(&[]);
        edit(&mut document).map_err(damaged)?;
        let left = document.get(&[]);
        if left != found {
            // A file that holds nothing more goes, unless that would break a link to it.
            let is_needed = left != Some(json!({})) || !self.path.ends_with(self.name);
            self.after = is_needed.then(|| document.text());
        }
        Ok(self)
    }
}

/// Gives the names of the files that changed.
fn apply(root: &Path, changes: impl Iterator<Item = FileChange>) -> Result<Vec<&'static str>> {
    let apply = |FileChange { name, path, after, .. }| {
        match after {
            Some(text) => write::create_parent(&path)
                .and_then(|()| write::replace_synced(&path, text.as_bytes()))
                .map_err(|cause| Error::io("write", &path, &cause))?,
            None => {
                fs::remove_file(&path).map_err(|cause| Error::io("delete", &path, &cause))?;
                let named = root.join(name);
                // Up to the first folder that holds something else.
                let mut folders = named.ancestors().skip(1).take_while(|&folder| folder != root);
                let _ = folders.try_for_each(fs::remove_dir);
            }
        }
        Ok(name)
    };
    changes.filter(|change| change.before != change.after).map(apply).collect()
}

/// Follows links, but a repository must not steer a write out of its own files with them.
fn resolve(root: &Path, path: &Path) -> Result<PathBuf> {
    let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(root);
    links::follow_inside(root, path).filter(|_| existing.exists()).ok_or_else(|| {
        let message =
            format!("{} is a link that leads to no file of the project", existing.display());
        Error::new(ErrorCode::Io, message, "Nothing was changed. Replace the link, and try again.")
    })
}

/// git may have changed its line endings.
fn is_same_text(text: &str, own: &str) -> bool {
    text.lines().eq(own.lines())
}

fn tell(
    context: &Context,
    root: &Path,
    changed: &[&str],
    warnings: &[String],
    lines: &[String],
) -> Result<Status> {
    terminal::warn(warnings);
    if context.json {
        let root = root.to_string_lossy();
        terminal::print_json(&json!({ "root": root, "changed": changed, "warnings": warnings }))?;
    } else {
        let mut screen = Screen::default();
        lines.iter().for_each(|line| _ = screen.line(PLAIN, line));
        screen.print()?;
    }
    Ok(Status::Done)
}

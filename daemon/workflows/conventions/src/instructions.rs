//! CLAUDE.md, AGENTS.md and the rule files: what agents read, and people write too.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use docket_base::links;
use docket_core::files;
use docket_core::job::LocalJob;
use docket_proto::{Error, ErrorCode, Result};

use super::rules::block::{self, Refusal};
use super::rules::layout::RULE_PREFIX;
use crate::settings::InstructionFile;

const RULES_FOLDER: &str = ".claude/rules";
const SIZE_LIMIT: u64 = 16 << 20;

/// Says whether the file changed.
pub fn put_block(root: &Path, file: InstructionFile, lines: &str) -> Result<bool> {
    files::rewrite(&target(root, file)?, SIZE_LIMIT, |bytes| {
        block::put(bytes.unwrap_or_default(), lines).map(Some).map_err(|it| refused(file, &it))
    })
}

pub enum Removal {
    Nothing,
    Block,
    File,
}

pub fn remove_block(root: &Path, file: InstructionFile) -> Result<Removal> {
    let (path, mut is_blank) = (target(root, file)?, false);
    let changed = files::rewrite(&path, SIZE_LIMIT, |bytes| {
        let rest = block::remove(bytes.unwrap_or_default()).map_err(|it| refused(file, &it))?;
        is_blank = rest.as_deref().is_some_and(block::is_blank);
        Ok(rest)
    })?;
    // Deleting either end of a link would undo what the user set up.
    let is_linked = InstructionFile::ALL.into_iter().any(|any| {
        root.join(any.name()).is_symlink() && target(root, any).is_ok_and(|other| other == path)
    });
    if is_blank && !is_linked {
        return delete(&path).and(Ok(Removal::File));
    }
    Ok(if changed { Removal::Block } else { Removal::Nothing })
}

/// Makes `wanted` the only rule files of docket's, and adds the paths that changed to `changed`.
pub fn put_rules(
    root: &Path,
    wanted: &BTreeMap<String, String>,
    changed: &mut Vec<String>,
) -> Result<()> {
    let folder = root.join(RULES_FOLDER);
    let found = fs::read_dir(&folder).into_iter().flatten().flatten();
    let found = found.filter(|file| file.file_type().is_ok_and(|kind| !kind.is_dir()));
    let mut stale: Vec<_> = found.filter_map(|file| file.file_name().into_string().ok()).collect();
    stale.retain(|it| {
        it.starts_with(RULE_PREFIX) && it.ends_with(".md") && !wanted.contains_key(it)
    });
    stale.sort();
    if stale.is_empty() && wanted.is_empty() {
        return Ok(());
    }

    files::refuse_links(root, &folder)?;
    fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, &cause))?;
    // First, as where case is ignored a stale name may be a wanted file's.
    for name in stale {
        delete(&folder.join(&name))?;
        changed.push(format!("{RULES_FOLDER}/{name}"));
    }
    for (name, text) in wanted {
        let path = folder.join(name);
        files::refuse_links(&folder, &path)?;
        if files::rewrite(&path, SIZE_LIMIT, |_| Ok(Some(text.as_bytes().into())))? {
            changed.push(format!("{RULES_FOLDER}/{name}"));
        }
    }
    Ok(())
}

/// What keeps a block from being current. Writes nothing.
pub fn problems(job: &LocalJob, root: &Path) -> Vec<Error> {
    let chosen = match InstructionFile::chosen(job, root) {
        Ok(chosen) => chosen,
        Err(error) => return vec![error],
    };
    let read = |file| Ok(files::read(&target(root, file)?, SIZE_LIMIT)?.unwrap_or_default());
    let problem = |file: InstructionFile| {
        if chosen.contains(&file) {
            let tried =
                read(file).and_then(|it| block::put(&it, "").map_err(|it| refused(file, &it)));
            return tried.err();
        }
        block::find(&read(file).ok()?).ok()??;
        let is_shared = chosen.iter().any(|&other| target(root, other) == target(root, file));
        let message = format!("{} holds a block that docket does not update", file.name());
        let hint = "Delete the block, or add the file to `write_to` in .docket/config.toml.";
        (!is_shared).then(|| Error::new(ErrorCode::Config, message, hint))
    };
    InstructionFile::ALL.into_iter().filter_map(problem).collect()
}

/// Where the file's text is: at the end of its links, which may not exist yet.
fn target(root: &Path, file: InstructionFile) -> Result<PathBuf> {
    let end = links::follow_inside(root, &root.join(file.name()));
    end.filter(|path| path.parent().is_some_and(Path::is_dir)).ok_or_else(|| {
        let message = format!("{} is a link that leads to no file of the project", file.name());
        Error::new(ErrorCode::Io, message, "Point it at one, or replace it with a file.")
    })
}

fn refused(file: InstructionFile, refusal: &Refusal) -> Error {
    let message = format!("{} was left as it is, since {refusal}", file.name());
    Error::new(ErrorCode::BadFile, message, "Correct that, and docket can change its block again.")
}

fn delete(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|cause| Error::io("delete", path, &cause))
}

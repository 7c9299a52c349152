//! Finds and reads a project's slices.

use std::fs::{self};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use docket_base::read;
use docket_core::index::mirror::Mirror;
use docket_core::index::{Index, Table};
use docket_proto::{Error, Result};

use super::names::{self, REVIEWS_FOLDER};
use super::slice::{Slice, Stage};

/// For a slice or a meta-plan.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// A slice moves on at most three times: once into each later folder.
const MOST_RELISTINGS: usize = 3;

/// None for a file that is no slice.
const SLICES: Mirror<Option<Slice>> = Table::new("derived/slices");

/// How many folders below `needs-review/` a slice is looked for.
const MAX_DEPTH: usize = 8;

pub fn slices(index: &Index, root: &Path) -> Result<Vec<Slice>> {
    let mut retries = 0..MOST_RELISTINGS;
    loop {
        let files = listing(root)?;
        let slices = index.mirror(SLICES, root, &files, |path| read(root, path))?;
        // One that moved on between the listing and the reading is now somewhere else.
        let is_gone = |(file, slice): (&PathBuf, &Option<Slice>)| {
            slice.as_ref().is_none_or(Slice::is_unreadable) && file.symlink_metadata().is_err()
        };
        if !files.iter().zip(&slices).any(is_gone) || retries.next().is_none() {
            return Ok(slices.into_iter().flatten().collect());
        }
    }
}

fn listing(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    list(&root.join(REVIEWS_FOLDER).join("needs-review"), 0, &mut files)?;
    Ok(files)
}

fn list(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    let failed = |cause| Error::io("read", folder, &cause);
    let entries = match fs::read_dir(folder) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(());
        }
        entries => entries.map_err(failed)?,
    };
    let mut below = Vec::new();
    for entry in entries {
        let entry = entry.map_err(failed)?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        // Further down, a link could lead round in a circle.
        let is_folder =
            if depth == 0 { path.is_dir() } else { entry.file_type().map_err(failed)?.is_dir() };
        if names::is_markdown(&name) {
            files.push(path);
        } else if is_folder && depth < MAX_DEPTH && !name.starts_with('.') {
            below.push((Stage::named(&name), path));
        }
    }
    // In the order in which a slice moves, so that one that moves during a listing is still seen.
    below.sort();
    below.iter().try_for_each(|(_, folder)| list(folder, depth + 1, files))
}

fn read(root: &Path, path: &Path) -> Option<Slice> {
    let file = relative(root, path);
    let stage = file.rsplit('/').find_map(Stage::named).unwrap_or(Stage::Queued);
    let cause = match read::text(path, MAX_FILE_BYTES) {
        Ok(text) if text.trim().is_empty() => "it is empty".into(),
        Ok(text) if text.contains('\0') => "it is not UTF-8 text".into(),
        Ok(text) => return Slice::read(file, stage, &text),
        Err(cause) => cause.to_string(),
    };
    // What can be made out may still tell which review it belongs to.
    let bytes = read::start(path, MAX_FILE_BYTES).unwrap_or_default();
    let bad_byte = str::from_utf8(&bytes).err().filter(|_| bytes.len() < MAX_FILE_BYTES as usize);
    let line = bad_byte.map(|error| bytes[..error.valid_up_to()].split(|&it| it == b'\n').count());
    Slice::unreadable(file, stage, &String::from_utf8_lossy(&bytes), &cause, line)
}

/// With forward slashes on every platform.
pub fn relative(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

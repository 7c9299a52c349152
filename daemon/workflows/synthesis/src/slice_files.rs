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

/// In the order in which a slice moves, so that one that moves during a listing is still seen.
const FOLDERS: [(&str, Stage); 4] = [
    ("needs-review", Stage::Queued),
    ("needs-review/in-progress", Stage::InProgress),
    ("needs-review/reviewed", Stage::Reviewed),
    ("needs-review/completed", Stage::Completed),
];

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
    for (folder, _) in FOLDERS {
        let folder = root.join(REVIEWS_FOLDER).join(folder);
        let failed = |cause| Error::io("read", &folder, &cause);
        let entries = match fs::read_dir(&folder) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                continue;
            }
            entries => entries.map_err(failed)?,
        };
        for entry in entries {
            let entry = entry.map_err(failed)?;
            if names::is_markdown(&entry.file_name().to_string_lossy()) {
                files.push(entry.path());
            }
        }
    }
    Ok(files)
}

fn read(root: &Path, path: &Path) -> Option<Slice> {
    let (_, stage) =
        FOLDERS.into_iter().find(|(it, _)| path.parent().is_some_and(|p| p.ends_with(it)))?;
    let file = relative(root, path);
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

//! Reads a folder of snapshots into a collection of its own, which no sync ever touches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use docket_base::PathExt;
use docket_base::read;
use docket_core::git::Checkout;
use docket_core::index::{Read, Table, Writer};
use docket_core::job::Job;
use docket_core::stamp::Stamp;
use docket_proto::{Error, ErrorCode, Result, Stage};
use docket_text::some_numbers;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{PARTIAL_FILE, Partial};
use crate::collection::{Collected, Collection, Name};
use crate::pull::shape::PullNode;
use crate::pull::{Pull, State};
use crate::warnings::index_age;

const SIZE_LIMIT: u64 = 256 << 20;
/// In bytes. GitHub takes no comment of more than 65,536 characters.
const LONGEST_COMMENT: usize = 1 << 20;
/// Makes a debug build panic in the middle of a write to the index.
const PANIC_VARIABLE: &str = "DOCKET_PANIC";

/// By collection, and then by path: the files of its last import.
const READ: Table<u64, BTreeMap<Vec<u8>, ReadFile>> = Table::new("derived/imported");

/// All that an import needs of a snapshot that has not changed.
#[derive(Serialize, Deserialize)]
struct ReadFile {
    stamp: Stamp,
    number: u64,
    repository: Option<String>,
    last_active: Timestamp,
    is_merged: bool,
    is_stored: bool,
    is_truncated: bool,
    lacks_text: bool,
}

/// Replaces the clone's last import, or on any error leaves it as it was.
///
/// Like a sync, it reads what was active since `start` and keeps older pull requests current.
pub fn import(
    job: &Job,
    checkout: &Checkout<'_>,
    folder: &Path,
    start: Timestamp,
) -> Result<Collected> {
    let folder = folder.real_path().map_err(|cause| Error::io("read", folder, &cause))?;
    let files = snapshot_files(&folder)?;
    let partial = folder.join(PARTIAL_FILE);
    let partial: Option<Partial> = partial.exists().then(|| parse(&partial)).transpose()?;
    let collected = job.index.write(|writer| {
        let mut collection = Name::ImportedInto(&checkout.common_dir).find_or_create(writer)?;
        let is_same_folder = collection.snapshots.as_ref() == Some(&folder);
        let before = collection.watermarks.asked_since.filter(|_| is_same_folder);
        let widest = before.map_or(start, |before| before.min(start));
        let Gaps { truncated, textless } = fill(job, writer, &mut collection, &files, widest)?;
        debug_assert!(job.environment.get(PANIC_VARIABLE).is_none());

        let exported_since = partial.as_ref().map(|it| it.since.0).unwrap_or_default();
        collection.merged_total += partial.as_ref().map_or(0, |it| it.unread_pulls);
        collection.snapshots = Some(folder.clone());
        collection.watermarks.asked_since = Some(widest);
        collection.watermarks.pulls.since = Some(widest.max(exported_since));
        collection.watermarks.open_pulls.since = Some(Timestamp::UNIX_EPOCH);
        collection.watermarks.synced_at = Some(job.now()?);
        collection.save(writer)?;

        let cut_short = (!truncated.is_empty()).then(|| format!("of {} hold only the first page of a list", some_numbers(truncated)));
        let textless = (!textless.is_empty()).then(|| format!("of {} have comments with no `body`", some_numbers(textless)));
        let too_recent = (start < exported_since).then(|| format!("go back only to {exported_since}"));
        let warn = |flaw| format!("The snapshots {flaw}, so findings may be missing. Export them again with `docket audit all`.");
        let warnings: Vec<_> = cut_short.into_iter().chain(textless).chain(too_recent).map(warn).collect();
        Ok(Collected { collection: Some(collection), complete: warnings.is_empty(), warnings })
    })?;
    job.note_index_change();
    Ok(collected)
}

/// Reads again the folder that was last imported, or if that is gone, answers from its copy.
pub fn import_again(
    job: &Job,
    checkout: &Checkout<'_>,
    start: Timestamp,
) -> Result<Option<Collected>> {
    let Some(collection) = Name::ImportedInto(&checkout.common_dir).find(&job.index.read()?)?
    else {
        return Ok(None);
    };
    if let Some(folder) = collection.snapshots.as_ref().filter(|folder| folder.is_dir()) {
        return import(job, checkout, folder, start).map(Some);
    }
    let complete = collection.coverage().unread_pulls == 0 || collection.covers(start);
    let warning =
        format!("The imported snapshots are gone. {}", index_age(Some(&collection), job.now()?));
    Ok(Some(Collected { collection: Some(collection), complete, warnings: vec![warning] }))
}

/// The pull requests whose snapshots are not whole.
#[derive(Default)]
struct Gaps {
    truncated: Vec<u64>,
    textless: Vec<u64>,
}

/// Makes `collection` mirror `files`.
fn fill(
    job: &Job,
    writer: &Writer,
    collection: &mut Collection,
    files: &[PathBuf],
    start: Timestamp,
) -> Result<Gaps> {
    let mut earlier = writer.get(READ, collection.id)?.unwrap_or_default();
    let (mut now, mut seen) = (BTreeMap::new(), BTreeMap::<u64, (&Path, bool)>::new());
    let mut gaps = Gaps::default();
    (collection.name, collection.merged_total) = (None, 0);
    for (done, path) in files.iter().enumerate() {
        let (key, stamp) = (path.as_os_str().as_encoded_bytes().to_vec(), Stamp::of(path));
        let is_current = |it: &ReadFile| {
            it.stamp.vouches_for(&stamp) && it.is_stored == (it.last_active >= start)
        };
        let file = match earlier.remove(&key).filter(is_current) {
            Some(file) => file,
            None => {
                job.advance(Stage::Import, done, Some(files.len()))?;
                store(writer, collection, (path, stamp), start)?
            }
        };
        if let Some((other, _)) = seen.insert(file.number, (path, file.is_stored)) {
            return Err(damaged(path, &format!("{} holds #{} too", other.display(), file.number)));
        }
        collection.merged_total += u64::from(file.is_merged);
        collection.name = collection.name.take().or_else(|| file.repository.clone());
        gaps.truncated.extend((file.is_stored && file.is_truncated).then_some(file.number));
        gaps.textless.extend((file.is_stored && file.lacks_text).then_some(file.number));
        now.insert(key, file);
    }
    writer.put(READ, collection.id, &now)?;
    for number in collection.pull_numbers(writer)? {
        if !seen.get(&number).is_some_and(|&(_, is_wanted)| is_wanted) {
            collection.remove_pull(writer, number)?;
        }
    }
    Ok(gaps)
}

/// Reads a snapshot, and stores it if it was active since `start`.
fn store(
    writer: &Writer,
    collection: &mut Collection,
    (path, stamp): (&Path, Stamp),
    start: Timestamp,
) -> Result<ReadFile> {
    let node: PullNode = parse(path)?;
    let (is_truncated, lacks_text) = (node.is_truncated(), node.lacks_text());
    let pull = read(path, node)?;
    let last_active = match pull.state {
        State::Open => Timestamp::MAX,
        _ => pull.updated_at.max(pull.merged_at.unwrap_or(pull.updated_at)),
    };
    let is_stored = last_active >= start;
    if is_stored {
        collection.put_pull(writer, &pull)?;
    }
    Ok(ReadFile {
        stamp,
        number: pull.number,
        repository: pull.repository().map(String::from),
        last_active,
        is_merged: pull.state == State::Merged,
        is_stored,
        is_truncated,
        lacks_text,
    })
}

fn snapshot_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |cause| Error::io("list the snapshots in", folder, &cause);
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.starts_with("pr_") && name.ends_with(".json") {
            files.push(entry.path());
        }
    }
    if files.is_empty() {
        let hint =
            "Name the folder that holds them, such as .docket/out/audit-review-decisions/raw.";
        return Err(Error::new(
            ErrorCode::BadSnapshot,
            format!("{} holds no pr_N.json files", folder.display()),
            hint,
        ));
    }
    files.sort();
    Ok(files)
}

fn parse<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let json = read::text(path, SIZE_LIMIT).map_err(|cause| damaged(path, &cause))?;
    serde_json::from_str(&json).map_err(|cause| damaged(path, &cause))
}

fn read(path: &Path, node: PullNode) -> Result<Pull> {
    let pull: Pull = node.try_into().map_err(|cause| damaged(path, &cause))?;
    let comments = pull.all_comments().map(|comment| &comment.body);
    if comments.chain([&pull.title, &pull.body]).any(|text| text.len() > LONGEST_COMMENT) {
        let cause = format!("a text in it is larger than {} MiB", LONGEST_COMMENT >> 20);
        return Err(damaged(path, &cause));
    }
    Ok(pull)
}

fn damaged(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    let message = format!("cannot read the snapshot {}: {cause}", path.display());
    Error::new(ErrorCode::BadSnapshot, message, "Export it again, or move it out of the folder.")
}

//! Run files on disk.

mod run_id;
mod source;

use std::io;
use std::path::Path;
use std::time::Duration;

use docket_base::lock::{Lock, Wait};
use docket_base::write::{self, Draft};
use docket_base::{links, read};
use docket_core::job::LocalJob;
use docket_proto::gates::Reason;
use sha2::{Digest, Sha256};

pub use self::run_id::{RunId, run_files};
pub use self::source::Source;
use super::refusal::Refusal;
use super::run::{DEPTH_LIMIT, Run};
use super::yaml::{self, Map};

pub const FOLDER: &str = ".ratchet/review-context";
pub const OLD_FOLDER: &str = "hep/review-context";
const FILE_LIMIT: u64 = 32 << 20;
const LOCK_DEADLINE: Duration = Duration::from_secs(60);
/// After the first, only a writer that takes no lock makes docket start again.
const ATTEMPTS: usize = 10;

pub fn digest(bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(bytes))
}

pub fn load(root: &Path, id: &RunId) -> Result<Run, Refusal> {
    run_in(Source::find(root, id)?.as_ref(), id)
}

fn run_in(source: Option<&Source>, id: &RunId) -> Result<Run, Refusal> {
    source.map_or_else(|| Ok(Run::empty(id.clone())), |source| source.parse(id))
}

pub struct Saved<T> {
    pub run: Run,
    pub outcome: T,
    /// Of the file as this call left it.
    pub digest: String,
    pub was_written: bool,
}

/// Lets `decide` change the run's findings and give an entry to append, or none to write nothing.
/// It is asked again if another writer got in between.
pub fn change<T>(
    job: &LocalJob,
    root: &Path,
    id: &RunId,
    decide: impl Fn(&mut Run) -> Result<(T, Option<Map>), Refusal>,
) -> Result<Saved<T>, Refusal> {
    let failed = |cause: io::Error| {
        let message = format!(
            "Cannot write {}: {cause}. Nothing was recorded; mend that and try again.",
            id.path()
        );
        Refusal::new(Reason::WriteFailed, message)
    };
    // Taken only once there is something to write, so that a refusal leaves no trace.
    let mut lock = None;
    for _ in 0..ATTEMPTS {
        let source = Source::find(root, id)?;
        let mut run = run_in(source.as_ref(), id)?;
        let (outcome, entry) = decide(&mut run)?;
        let current = source.as_ref().filter(|source| source.path == id.path());
        let text = match (entry, &source) {
            (Some(entry), _) => run.append(entry).into_bytes(),
            (None, Some(moved)) if current.is_none() => moved.bytes.clone(),
            (None, _) => {
                let digest = digest(current.map_or(&[], |source| &source.bytes));
                return Ok(Saved { run, outcome, digest, was_written: false });
            }
        };
        let file = root.join(id.path());
        check_readable(&text).map_err(failed)?;
        if lock.is_none() {
            lock = Some(lock_run(job, root, id).map_err(failed)?);
        }
        let draft = draft(&file, "draft", &text).map_err(failed)?;
        if Source::find(root, id)? != source {
            continue;
        }
        if let Some(original) = current.filter(|_| run.is_foreign) {
            keep_original(&file, &original.bytes).map_err(failed)?;
        }
        draft.replace(&file).map_err(failed)?;
        write::sync_folder(&root.join(FOLDER));
        return Ok(Saved { run, outcome, digest: digest(&text), was_written: true });
    }
    Err(failed(io::Error::other("another program keeps changing it")))
}

/// A file that outgrew a limit would block its run for good.
fn check_readable(bytes: &[u8]) -> io::Result<()> {
    read::check_size(bytes.len() as u64, FILE_LIMIT)?;
    let parsed = yaml::parse(&String::from_utf8_lossy(bytes), DEPTH_LIMIT);
    parsed.map(drop).map_err(|flaw| io::Error::other(format!("it would be unreadable ({flaw})")))
}

/// The lock is beside the run file, as two daemons with different homes share nothing else.
fn lock_run(job: &LocalJob, root: &Path, id: &RunId) -> io::Result<Lock> {
    let path = root.join(FOLDER).join(format!(".{id}.lock"));
    refuse_links(root, &path)?;
    write::create_parent(&path)?;
    let is_cancelled = &|| job.cancelled.is_cancelled();
    Lock::temporary_file(&path, Wait { at_most: LOCK_DEADLINE, is_cancelled })
}

/// Only the holder of the run's lock makes one.
fn draft(file: &Path, kind: &str, bytes: &[u8]) -> io::Result<Draft> {
    let name = format!(".{}.{kind}", file.file_stem().unwrap_or_default().display());
    Draft::named(&name, file, bytes)?.synced()
}

/// As `.orig`, or `.orig.2` and so on: an earlier original is never replaced.
fn keep_original(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut name = file.with_added_extension("orig");
    for number in 2.. {
        match name.symlink_metadata() {
            Err(_) => break,
            Ok(kept)
                if kept.is_file() && read::bytes(&name, FILE_LIMIT).is_ok_and(|it| it == bytes) =>
            {
                return Ok(());
            }
            Ok(_) => name = file.with_added_extension(format!("orig.{number}")),
        }
    }
    draft(file, "orig-draft", bytes)?.replace(&name)
}

fn refuse_links(root: &Path, inside: &Path) -> io::Result<()> {
    links::below(root, inside)
        .map_or(Ok(()), |_| Err(io::Error::other("it lies behind a symbolic link")))
}

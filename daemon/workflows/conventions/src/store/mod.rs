//! The files in `.auto-context/`, under their lock.
//!
//! The auto-context plugin writes them too and takes no lock, so nothing read here is kept: each
//! change reads its file afresh, and is redone if the file changes meanwhile.

mod backup;
pub mod format;
pub mod journal;
mod lock;
pub mod log;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use docket_base::lock::Lock;
use docket_base::write;
use docket_core::job::LocalJob;
use docket_proto::conventions::Change;
use docket_proto::{Error, ErrorCode, Result, project_root};
use serde::Serialize;
use serde_json::{Value, json};

pub use self::backup::BACKED_UP;
use docket_core::files;
use docket_core::job::Job;

use self::format::{CHANGELOG, LIFECYCLE, Parser, SESSION_LOG, SIZE_LIMIT};
use super::rules::changelog::Changelog;
use super::rules::entry::Entry;

pub const FOLDER: &str = ".auto-context";
/// For a store that docket creates. The session log holds commands, which may hold secrets.
const IGNORED: &str =
    "session-log.jsonl*\nbackup/\ndocket-pending.json\ndocket.lock\n.docket-draft-*\n";
const SESSION_ID_LIMIT: usize = 200;

pub struct Store {
    /// The request that holds the lock.
    pub job: LocalJob,
    pub root: PathBuf,
    pub folder: PathBuf,
    /// The time of all that is written while the lock is held.
    pub now: String,
    crash_point: Option<String>,
    _lock: Lock,
}

impl Store {
    /// Locks the store of the project that holds `inside`, if it has one.
    pub fn existing(job: &Job, inside: &Path) -> Result<Option<Self>> {
        let root = project_root(inside)?;
        let folder = root.join(FOLDER);
        files::refuse_links(&root, &folder)?;
        let Some(lock) = lock::take(job, &folder)? else { return Ok(None) };
        let now = job.now()?.strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
        let crash_point = job.environment.get(journal::CRASH_VARIABLE).map(String::from);
        Ok(Some(Self { job: LocalJob::clone(job), root, folder, now, crash_point, _lock: lock }))
    }

    /// Likewise, creating its folder if need be.
    pub fn created(job: &Job, inside: &Path) -> Result<Self> {
        let store = Self::with_folder(job, inside)?;
        // Whoever made the folder may have met a full disk, or been killed, before this step.
        let mut names =
            fs::read_dir(&store.folder).into_iter().flatten().flatten().map(|it| it.file_name());
        if names.all(|it| {
            it == lock::LOCK_FILE || it.to_string_lossy().starts_with(write::DRAFT_PREFIX)
        }) {
            files::replace_synced(&store.path(".gitignore")?, IGNORED.as_bytes())?;
        }
        Ok(store)
    }

    fn with_folder(job: &Job, inside: &Path) -> Result<Self> {
        if let Some(store) = Self::existing(job, inside)? {
            return Ok(store);
        }
        let folder = project_root(inside)?.join(FOLDER);
        match fs::create_dir(&folder) {
            Ok(()) => {}
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists && folder.is_dir() => {}
            Err(cause) => return Err(Error::io("create", &folder, &cause)),
        }
        Self::existing(job, inside)?.ok_or_else(|| {
            let message = format!("{} was deleted while in use", folder.display());
            Error::new(ErrorCode::Conflict, message, "Try again.")
        })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.folder.join(name);
        files::refuse_links(&self.folder, &path)?;
        Ok(path)
    }

    pub fn read<T>(&self, name: &str, parse: Parser<T>) -> Result<T> {
        format::read(&self.path(name)?, parse)
    }

    pub fn entries(&self, name: &str) -> Result<Vec<Value>> {
        self.read(name, format::array)
    }

    pub fn changelog(&self) -> Result<Changelog> {
        self.read(CHANGELOG, log::changelog)
    }

    /// 0 if the lifecycle cannot be read, which the next session start mends.
    pub fn session_count(&self) -> u64 {
        self.lifecycle().and_then(|it| it.count("session_count")).unwrap_or_default()
    }

    pub fn last_session(&self) -> Option<String> {
        self.lifecycle()?.string("last_session_id")
    }

    fn lifecycle(&self) -> Option<Value> {
        self.read(LIFECYCLE, format::lifecycle).ok()
    }

    /// Applies `change` to what a file holds, perhaps several times, and writes it if it differs.
    pub fn update<V: Clone + PartialEq + Serialize, T>(
        &self,
        name: &str,
        parse: Parser<V>,
        mut change: impl FnMut(&mut V) -> Result<T>,
    ) -> Result<T> {
        let (path, mut outcome) = (self.path(name)?, None);
        files::rewrite(&path, SIZE_LIMIT, |bytes| {
            let before = parse(&path, bytes)?;
            let mut after = before.clone();
            outcome = Some(change(&mut after)?);
            (after != before).then(|| format::pretty(&after)).transpose()
        })?;
        outcome.ok_or_else(|| Error::internal("a change was never tried"))
    }

    pub fn update_entries<T>(
        &self,
        name: &str,
        mut change: impl FnMut(&mut Vec<Value>) -> T,
    ) -> Result<T> {
        self.update(name, format::array, |entries| Ok(change(entries)))
    }

    pub fn log_changes(&self, changes: &[Change]) -> Result<()> {
        self.append_synced(CHANGELOG, changes)
    }

    pub fn append_synced(&self, name: &str, values: &[impl Serialize]) -> Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        let lines: String = values.iter().map(|value| format!("{}\n", json!(value))).collect();
        let synced = self.append(name, lines.as_bytes())?.sync_all();
        synced.map_err(|cause| Error::io("write", &self.folder.join(name), &cause))
    }

    /// Adds a line to the session log, which is not worth waiting for the disk.
    pub fn log_event(&self, event: &str, session: &str, details: &[(&str, &str)]) -> Result<()> {
        let mut line = json!({ "ts": self.now, "event": event });
        for &(field, value) in details.iter().chain(&[("session_id", session)]) {
            line[field] = value.into();
        }
        self.append(SESSION_LOG, format!("{line}\n").as_bytes()).map(drop)
    }

    pub fn append(&self, name: &str, lines: &[u8]) -> Result<File> {
        let path = self.path(name)?;
        let appended =
            write::open_log(&path).and_then(|log| write::append(&log, lines).and(Ok(log)));
        appended.map_err(|cause| Error::io("write", &path, &cause))
    }

    /// Fails now if a line could not be added to the changelog later.
    pub fn check_changelog(&self) -> Result<()> {
        let path = self.path(CHANGELOG)?;
        write::open_log(&path).map(drop).map_err(|cause| Error::io("write", &path, &cause))
    }
}

pub fn checked_session(id: &str) -> Result<&str> {
    let id = id.trim();
    if id.is_empty() || id.chars().count() > SESSION_ID_LIMIT {
        let message = format!("a session id has 1 to {SESSION_ID_LIMIT} characters");
        return Err(Error::new(ErrorCode::Usage, message, "Give the id that the agent reports."));
    }
    Ok(id)
}

/// A problem as one line, with its next step.
pub fn warning(error: &Error) -> String {
    format!("{}. {}", error.message, error.hint)
}

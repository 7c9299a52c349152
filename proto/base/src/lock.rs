//! Locks between processes. The system releases one when its holder dies.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::platform;

const SHORTEST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
/// A pause is this much shorter than the wait so far, so that a long wait costs next to nothing.
const WAIT_PER_PAUSE: u32 = 1000;

/// Held until it is dropped.
pub struct Lock {
    _file: File,
    to_remove: Option<PathBuf>,
}

/// When to stop waiting: with [`ErrorKind::TimedOut`], or [`ErrorKind::Interrupted`] if cancelled.
#[derive(Clone, Copy)]
pub struct Wait<'a> {
    pub at_most: Duration,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl Lock {
    /// On a file that is created if need be, and stays.
    pub fn file(path: &Path, wait: Wait<'_>) -> io::Result<Self> {
        let file = poll(wait, &|| lock_if_current(open(path)?, path))?;
        Ok(Self { _file: file, to_remove: None })
    }

    /// On a file that goes with the lock, for a folder that people look into.
    pub fn temporary_file(path: &Path, wait: Wait<'_>) -> io::Result<Self> {
        let mut lock = Self::file(path, wait)?;
        lock.to_remove = platform::CAN_REMOVE_OPEN_FILES.then(|| path.into());
        Ok(lock)
    }

    /// On the folder itself, which leaves no litter. Windows and NFS cannot do that, and get a file
    /// named `fallback` in it.
    pub fn folder(folder: &Path, fallback: &str, wait: Wait<'_>) -> io::Result<Self> {
        let on_fallback = |_| match folder.join(fallback) {
            path if path.is_symlink() => Err(io::Error::other("its lock is a symbolic link")),
            path => lock_if_current(open(&path)?, &path),
        };
        let on_folder = || lock_if_current(File::open(folder)?, folder);
        let file = poll(wait, &|| on_folder().or_else(on_fallback))?;
        Ok(Self { _file: file, to_remove: None })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(path) = &self.to_remove {
            // One that stays behind is simply used again.
            let _ = fs::remove_file(path);
        }
    }
}

/// Opens a lock file without locking it, creating it if need be.
pub fn open(path: &Path) -> io::Result<File> {
    // Reading too, so that a pipe of this name does not make the call wait.
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Locks `file` without waiting. False if someone else has it.
pub fn try_take(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

/// None if it is taken, or if its last holder removed it after it was opened here.
fn lock_if_current(file: File, path: &Path) -> io::Result<Option<File>> {
    Ok((try_take(&file)? && platform::is_same_file(&file, path)).then_some(file))
}

fn poll(wait: Wait<'_>, attempt: &dyn Fn() -> io::Result<Option<File>>) -> io::Result<File> {
    let started = Instant::now();
    loop {
        if let Some(file) = attempt()? {
            return Ok(file);
        }
        if (wait.is_cancelled)() {
            return Err(io::Error::new(ErrorKind::Interrupted, "the wait was cancelled"));
        }
        let waited = started.elapsed();
        if waited >= wait.at_most {
            let seconds = wait.at_most.as_secs();
            let message = format!("another program has held its lock for {seconds} seconds");
            return Err(io::Error::new(ErrorKind::TimedOut, message));
        }
        std::thread::sleep((waited / WAIT_PER_PAUSE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    const NOT_AT_ALL: Wait<'_> = Wait { at_most: Duration::ZERO, is_cancelled: &|| false };
    type Take = fn(&Path, Wait<'_>) -> io::Result<Lock>;
    const KINDS: [Take; 3] = [
        |folder, wait| Lock::file(&folder.join("lock"), wait),
        |folder, wait| Lock::temporary_file(&folder.join("lock"), wait),
        |folder, wait| Lock::folder(folder, "lock", wait),
    ];

    #[test]
    fn a_wait_ends_at_the_deadline_on_cancellation_or_with_the_lock() {
        for take in KINDS {
            let folder = tempfile::tempdir().unwrap();
            let held = RefCell::new(Some(take(folder.path(), NOT_AT_ALL).unwrap()));
            let refusal = |wait| take(folder.path(), wait).err().map(|it| it.kind());
            assert_eq!(refusal(NOT_AT_ALL), Some(ErrorKind::TimedOut));

            let cancelled = Wait { at_most: Duration::MAX, is_cancelled: &|| true };
            assert_eq!(refusal(cancelled), Some(ErrorKind::Interrupted));

            let release = || held.take().is_none();
            assert_eq!(refusal(Wait { at_most: Duration::MAX, is_cancelled: &release }), None);
        }
    }

    #[test]
    fn a_temporary_file_goes_with_its_lock() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        drop(Lock::temporary_file(&path, NOT_AT_ALL).unwrap());
        assert_eq!(path.exists(), !platform::CAN_REMOVE_OPEN_FILES);
    }
}

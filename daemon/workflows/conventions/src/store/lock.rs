//! One lock for each store, which the system releases when its holder dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use docket_core::files;
use docket_proto::{Error, ErrorCode, Result, platform};

const PATIENCE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(2);
pub const LOCK_FILE: &str = "docket.lock";

/// Waits for the lock on `folder`. None if there is no such folder, or no longer.
pub fn take(folder: &Path) -> Result<Option<File>> {
    let deadline = Instant::now() + PATIENCE;
    while folder.is_dir() {
        // Locking the folder itself leaves no litter, but Windows and NFS cannot.
        let attempt = try_lock(folder, File::open(folder)).or_else(|_| {
            let path = folder.join(LOCK_FILE);
            files::refuse_links(folder, &path).map_err(io::Error::other)?;
            try_lock(&path, files::open_log(&path))
        });
        match attempt {
            Ok(Some(lock)) => return Ok(Some(lock)),
            Err(cause) if folder.is_dir() => return Err(Error::io("lock", folder, &cause)),
            _ if Instant::now() < deadline => std::thread::sleep(POLL),
            _ => {
                let message = format!("another docket does not let go of {}", folder.display());
                let hint = "It may be suspended. End it, and try again.";
                return Err(Error::new(ErrorCode::Conflict, message, hint));
            }
        }
    }
    Ok(None)
}

/// None if it is taken, or if `path` has come to name something else.
fn try_lock(path: &Path, opened: io::Result<File>) -> io::Result<Option<File>> {
    let file = opened?;
    match file.try_lock() {
        Ok(()) => {
            let number = |metadata| platform::file_identity(&metadata).0;
            Ok((path.metadata().ok().map(number) == Some(number(file.metadata()?))).then_some(file))
        }
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

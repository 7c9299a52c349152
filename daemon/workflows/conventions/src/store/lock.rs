//! One writer at a time for each store.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use docket_base::lock::{Lock, Wait};
use docket_core::job::LocalJob;
use docket_proto::{Error, ErrorCode, Result};

const LOCK_DEADLINE: Duration = Duration::from_secs(30);
pub const LOCK_FILE: &str = "docket.lock";

/// Waits for the lock on `folder`. None if there is no such folder, or no longer.
pub fn take(job: &LocalJob, folder: &Path) -> Result<Option<Lock>> {
    if !folder.is_dir() {
        return Ok(None);
    }
    let wait = Wait { at_most: LOCK_DEADLINE, is_cancelled: &|| job.cancelled.is_cancelled() };
    let cause = match Lock::folder(folder, LOCK_FILE, wait) {
        Ok(lock) => return Ok(Some(lock)),
        Err(_) if !folder.is_dir() => return Ok(None),
        Err(cause) => cause,
    };
    job.check_wanted()?;
    if cause.kind() != ErrorKind::TimedOut {
        return Err(Error::io("lock", folder, &cause));
    }
    let message = format!("another docket does not let go of {}", folder.display());
    Err(Error::new(ErrorCode::Conflict, message, "It may be suspended. End it, and try again."))
}

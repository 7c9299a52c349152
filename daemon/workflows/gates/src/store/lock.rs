//! One writer at a time for each run. The lock is beside the run file, as two daemons with
//! different homes share nothing else.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use docket_core::job::LocalJob;
use docket_proto::platform;

use super::{FOLDER, RunId, refuse_links};

const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(2);
/// Windows cannot open a file that another process is deleting, so there it stays.
const IS_REMOVED: bool = cfg!(unix);

pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Creates the folder if need be.
    pub fn take(job: &LocalJob, root: &Path, id: &RunId) -> io::Result<Self> {
        let path = root.join(FOLDER).join(format!(".{id}.lock"));
        refuse_links(root, &path)?;
        fs::create_dir_all(root.join(FOLDER))?;
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            // Reading too, so that a pipe of this name does not make the call wait.
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Ok(()) if !IS_REMOVED || is_at(&file, &path)? => {
                    return Ok(Self { path, _file: file });
                }
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => job.sleep(PAUSE).map_err(io::Error::other)?,
                Err(TryLockError::Error(cause)) => return Err(cause),
            }
        }
        Err(io::Error::other("another program has held its lock for a minute"))
    }
}

/// The last holder removes the file, perhaps after it was opened here.
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let (held, _) = platform::file_identity(&file.metadata()?);
    Ok(path.metadata().is_ok_and(|named| platform::file_identity(&named).0 == held))
}

impl Drop for Lock {
    fn drop(&mut self) {
        if IS_REMOVED {
            // One that stays behind is simply used again.
            let _ = fs::remove_file(&self.path);
        }
    }
}

//! The open redb file: checked at the start, and opened anew after its disk has failed it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use docket_base::MutexExt;
use docket_proto::{ErrorCode, Result};
use redb::{Builder, Database, DatabaseError};

use super::table::storage_error;

/// Small, as the system caches the file too.
const CACHE_BYTES: usize = 1 << 20;
/// Reading all of a larger file would hold up the command that starts the daemon.
const LARGEST_CHECKED: u64 = 256 << 20;
/// How long other requests may take to let go of a database that has failed.
const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(10);

pub struct Storage {
    path: PathBuf,
    /// None from a failure until the next use.
    database: Mutex<Option<Arc<Database>>>,
}

impl Storage {
    pub fn open(path: &Path) -> Result<Self> {
        if path.metadata().is_ok_and(|file| (1..=LARGEST_CHECKED).contains(&file.len())) {
            check(path).map_err(storage_error)?;
        }
        let database = builder().create(path).map_err(storage_error)?;
        Ok(Self { path: path.into(), database: Mutex::new(Some(database.into())) })
    }

    /// After one failed write redb refuses all others, even once the disk has room again. So a
    /// failure closes the database, and the next use opens it.
    pub fn with<T>(&self, work: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        let database = self.current().map_err(storage_error)?;
        work(&database).inspect_err(|error| {
            if error.code == ErrorCode::Index {
                self.slot().take_if(|current| Arc::ptr_eq(current, &database));
            }
        })
    }

    fn current(&self) -> Result<Arc<Database>, DatabaseError> {
        let started = Instant::now();
        loop {
            let mut slot = self.slot();
            if let Some(database) = &*slot {
                return Ok(database.clone());
            }
            match builder().open(&self.path) {
                Err(DatabaseError::DatabaseAlreadyOpen) if started.elapsed() < PATIENCE => {}
                opened => return Ok(slot.insert(opened?.into()).clone()),
            }
            drop(slot);
            std::thread::sleep(POLL);
        }
    }

    fn slot(&self) -> MutexGuard<'_, Option<Arc<Database>>> {
        self.database.locked()
    }
}

fn builder() -> Builder {
    let mut builder = Database::builder();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

/// redb reads pages without looking at their checksums, so one wrong byte could hide a finding.
fn check(path: &Path) -> Result<(), DatabaseError> {
    let mut builder = builder();
    builder.set_check_integrity_on_open(true);
    // Only a writer can open a file that a killed daemon left.
    builder.open_read_only(path).map(drop).or_else(|_| builder.open(path).map(drop))
}

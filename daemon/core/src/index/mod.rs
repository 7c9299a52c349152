//! The redb index. Everything in it can be fetched or computed again.
//!
//! Tables named `derived/…` are dropped whenever the daemon's build changes, so their records
//! need no migrations. The others follow [`SCHEMA_VERSION`]; `docs/index.md` lists them.

pub mod mirror;
mod storage;
mod table;

use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use docket_base::MutexExt;
use docket_proto::{Error, ErrorCode, Result};
use redb::{ReadableDatabase, TableHandle};

use self::storage::Storage;
use self::table::storage_error;
pub use self::table::{Read, Reader, Table, Writer, fingerprint};

pub const SCHEMA_VERSION: u32 = 1;
const CACHED_A_DURABLE_WRITE: usize = 50;
/// Sorts after every path and id.
pub const LAST: &str = "\u{10FFFF}";

/// The encoding of this table never changes, so that any docket can read the version.
const META: Table<&str, u64> = Table::new("meta");

pub struct Index {
    storage: Storage,
    path: PathBuf,
    /// What the next answer must tell its user.
    notices: Mutex<Vec<String>>,
}

impl Index {
    /// Opens the index, or a new one if it is damaged. `build` tells this daemon from others.
    pub fn open(path: &Path, build: u64) -> Result<Self> {
        let found_damaged = fs::remove_file(damage_flag(path)).is_ok() && path.exists();
        if !found_damaged {
            // redb may panic on pages that were overwritten.
            match catch_unwind(|| Self::open_intact(path, build)) {
                Ok(Err(error)) if error.code == ErrorCode::DamagedIndex => {
                    tracing::warn!(%error, "opening the index");
                }
                Ok(outcome) => return outcome,
                Err(_) => {}
            }
        }
        let aside = path.with_extension("damaged.redb");
        fs::rename(path, &aside).map_err(|cause| Error::io("set aside", path, &cause))?;
        let notice = format!(
            "The index was damaged, so it was set aside as {} and started anew. \
             `docket sync` refills it.",
            aside.display()
        );
        tracing::warn!("{notice}");
        Ok(Self { notices: Mutex::new(vec![notice]), ..Self::open_intact(path, build)? })
    }

    fn open_intact(path: &Path, build: u64) -> Result<Self> {
        let storage = Storage::open(path)?;
        let index = Self { storage, path: path.into(), notices: Mutex::default() };

        let reader = index.read()?;
        if let Some(newer) = reader.get(META, "schema")?.filter(|&v| v > SCHEMA_VERSION.into()) {
            let message = format!(
                "the index {} was written by a newer docket (schema {newer}; this one reads \
                 {SCHEMA_VERSION})",
                path.display()
            );
            let hint = "Upgrade docket, or set DOCKET_HOME to another folder.";
            return Err(Error::new(ErrorCode::Index, message, hint));
        }
        if reader.get(META, "build")? != Some(build) {
            index.write(|writer| {
                drop_derived_tables(writer)?;
                writer.put(META, "schema", &SCHEMA_VERSION.into())?;
                writer.put(META, "build", &build)
            })?;
        }
        Ok(index)
    }

    /// A consistent snapshot, which no writer waits for.
    pub fn read(&self) -> Result<Reader> {
        let snapshot =
            self.storage.with(|database| database.begin_read().map_err(storage_error))?;
        Ok(Reader(snapshot.into()))
    }

    /// Commits all that `change` wrote, durably, or nothing if it fails.
    pub fn write<T>(&self, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.storage.with(|database| {
            let mut transaction = database.begin_write().map_err(storage_error)?;
            transaction.set_quick_repair(true);
            let writer = Writer(transaction);
            let value = change(&writer)?;
            writer.0.commit().map_err(storage_error)?;
            Ok(value)
        })
    }

    /// Likewise for what can be worked out again: nobody waits for the disk, and a crash may lose it.
    pub fn cache<T>(&self, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        // Only a durable commit frees the pages that the others replaced.
        static COUNT: AtomicUsize = AtomicUsize::new(1);
        if COUNT.fetch_add(1, Ordering::Relaxed).is_multiple_of(CACHED_A_DURABLE_WRITE) {
            return self.write(change);
        }
        self.storage.with(|database| {
            let mut transaction = database.begin_write().map_err(storage_error)?;
            transaction.set_durability(redb::Durability::None).map_err(storage_error)?;
            let writer = Writer(transaction);
            let value = change(&writer)?;
            writer.0.commit().map_err(storage_error)?;
            Ok(value)
        })
    }

    /// For derived rows that took long enough to work out, if they are many, to be worth the disk's wait.
    pub fn keep<T>(&self, rows: usize, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        if rows > 100 { self.write(change) } else { self.cache(change) }
    }

    /// Has the next daemon set this index aside.
    pub fn flag_as_damaged(&self) {
        if let Err(cause) = fs::write(damage_flag(&self.path), "") {
            tracing::error!(%cause, "flagging the index as damaged");
        }
    }

    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.notices.locked())
    }
}

impl Writer {
    /// A number that this index has never given out.
    pub fn new_id(&self) -> Result<u64> {
        let id = self.get(META, "last id")?.unwrap_or_default() + 1;
        self.put(META, "last id", &id)?;
        Ok(id)
    }
}

fn damage_flag(index: &Path) -> PathBuf {
    index.with_extension("is-damaged")
}

fn drop_derived_tables(writer: &Writer) -> Result<()> {
    let tables: Vec<_> = writer.0.list_tables().map_err(storage_error)?.collect();
    for table in tables.into_iter().filter(|table| table.name().starts_with("derived/")) {
        writer.0.delete_table(table).map_err(storage_error)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEPT: Table<u64, String> = Table::new("kept");
    const DERIVED: Table<u64, String> = Table::new("derived/example");

    fn filled(path: &Path) -> Index {
        let index = Index::open(path, 1).unwrap();
        let value = "value".to_owned();
        index
            .write(|writer| writer.put(KEPT, 1, &value).and(writer.put(DERIVED, 1, &value)))
            .unwrap();
        index
    }

    fn contents(index: &Index) -> [bool; 2] {
        [KEPT, DERIVED].map(|table| index.read().unwrap().get(table, 1).unwrap().is_some())
    }

    #[test]
    fn another_build_drops_only_what_is_derived() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index.redb");
        drop(filled(&path));
        assert_eq!(contents(&Index::open(&path, 1).unwrap()), [true, true]);
        assert_eq!(contents(&Index::open(&path, 2).unwrap()), [true, false]);
    }

    #[test]
    fn a_failed_write_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let index = filled(&folder.path().join("index.redb"));
        let outcome =
            index.write(|writer| writer.remove(KEPT, 1).and(Err::<(), _>(Error::internal(""))));
        assert!(outcome.is_err());
        assert_eq!(contents(&index), [true, true]);
    }

    #[test]
    fn a_flagged_index_is_set_aside_with_a_notice() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index.redb");
        filled(&path).flag_as_damaged();
        let index = Index::open(&path, 1).unwrap();
        assert_eq!(contents(&index), [false, false]);
        assert!(index.take_notices()[0].contains("index.damaged.redb"));
        assert!(folder.path().join("index.damaged.redb").exists());
    }
}

//! Keeps what a project's files hold in the index. The files stay the truth: each question checks
//! their stamps, so that an answer never depends on the watcher.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use docket_proto::{Error, ErrorCode, Result, codec};
use redb::{ReadableTable, TableDefinition, TableError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::table::{Bytes, decode, storage_error};
use super::{Index, Table};
use crate::stamp::Stamp;

/// By the project's root and the file's path. Its name must start with `derived/`.
pub type Mirror<V> = Table<(&'static str, &'static str), (Stamp, V)>;

type Definition = TableDefinition<'static, (&'static str, &'static str), Bytes>;
/// Encoded, by file.
type Entries = HashMap<String, Vec<u8>>;

impl Index {
    /// What `read` makes of each of `files`, in their order. It runs only for files that changed,
    /// and the project's other files are forgotten.
    pub fn mirror<V: Serialize + DeserializeOwned>(
        &self,
        table: Mirror<V>,
        root: &Path,
        files: &[PathBuf],
        read: impl Fn(&Path) -> V,
    ) -> Result<Vec<V>> {
        let (table, root) = (table.definition(), &*root.to_string_lossy());
        let mut stored = match self.stored(table, root) {
            Err(error) if error.code == ErrorCode::Index => HashMap::new(),
            stored => stored?,
        };

        let (mut current, mut renewed) = (Vec::new(), Vec::new());
        for file in files {
            let (name, stamp) = (file.to_string_lossy(), Stamp::of(file));
            let kept: Option<(Stamp, V)> =
                stored.remove(&*name).map(|it| decode(&it)).transpose()?;
            if let Some((_, value)) = kept.filter(|(then, _)| then.vouches_for(&stamp)) {
                current.push(value);
                continue;
            }
            let entry = (stamp, read(file));
            if stamp.vouches_for(&stamp) {
                renewed.push((name.into(), codec::encode(&entry).map_err(Error::internal)?));
            }
            current.push(entry.1);
        }
        self.renew(table, root, stored, renewed);
        Ok(current)
    }

    // These two are not generic, so that redb is compiled for them once and not in each workflow.

    fn stored(&self, table: Definition, root: &str) -> Result<Entries> {
        let table = match self.read()?.0.open_table(table) {
            Err(TableError::TableDoesNotExist(_)) => return Ok(Entries::new()),
            opened => opened.map_err(storage_error)?,
        };
        let entries = table.range((root, "")..=(root, super::LAST)).map_err(storage_error)?;
        let owned = entries.map(|entry| {
            let (key, bytes) = entry.map_err(storage_error)?;
            Ok((key.value().1.to_owned(), bytes.value().to_owned()))
        });
        owned.collect()
    }

    fn renew(&self, table: Definition, root: &str, gone: Entries, renewed: Vec<(String, Vec<u8>)>) {
        if gone.is_empty() && renewed.is_empty() {
            return;
        }
        let saved = self.write(|writer| {
            let mut table = writer.0.open_table(table).map_err(storage_error)?;
            for file in gone.keys() {
                table.remove((root, &**file)).map_err(storage_error)?;
            }
            for (file, bytes) in &renewed {
                table.insert((root, &**file), &**bytes).map_err(storage_error)?;
            }
            Ok(())
        });
        // The answer is right without it, so a full disk costs only speed.
        saved.unwrap_or_else(|error| tracing::warn!(%error, "mirroring files"));
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_read_once_for_each_change() {
        let folder = tempfile::tempdir().unwrap();
        let index = Index::open(&folder.path().join("index.redb"), 1).unwrap();
        let (files, reads) = ([folder.path().join("notes")], Cell::new(0));
        let read = |file: &Path| {
            reads.set(reads.get() + 1);
            fs::read_to_string(file).unwrap()
        };
        let ask =
            || index.mirror(Table::new("derived/notes"), folder.path(), &files, read).unwrap();

        for text in ["one", "two"] {
            fs::write(&files[0], text).unwrap();
            assert_eq!(ask(), [text]);
        }
        while !Stamp::of(&files[0]).vouches_for(&Stamp::of(&files[0])) {
            std::thread::yield_now();
        }
        ask();
        reads.set(0);
        assert_eq!((ask(), reads.get()), (vec!["two".to_owned()], 0));
    }
}

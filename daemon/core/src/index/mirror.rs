//! Keeps what a project's files hold in the index. The files stay the truth: each question checks
//! their stamps, so that an answer never depends on the watcher.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use docket_proto::{ErrorCode, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Index, Read, Table};
use crate::stamp::Stamp;

/// By the project's root and the file's path. Its name must start with `derived/`.
pub type Mirror<V> = Table<(&'static str, &'static str), (Stamp, V)>;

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
        let root = &*root.to_string_lossy();
        let all = (root, "")..=(root, super::LAST);
        let by_name = |(_, file): (&str, &str), kept| (file.to_owned(), kept);
        let mut stored = match self.read().and_then(|reader| reader.scan(table, all, by_name)) {
            Err(error) if error.code == ErrorCode::Index => HashMap::new(),
            stored => stored?.into_iter().collect(),
        };

        let (mut current, mut renewed) = (Vec::new(), Vec::new());
        for file in files {
            let (name, stamp) = (file.to_string_lossy(), Stamp::of(file));
            let kept = stored.remove(&*name).filter(|(then, _)| then.vouches_for(&stamp));
            if kept.is_none() && stamp.vouches_for(&stamp) {
                renewed.push((name, current.len()));
            }
            current.push(kept.unwrap_or_else(|| (stamp, read(file))));
        }
        if !renewed.is_empty() || !stored.is_empty() {
            let saved = self.write(|writer| {
                stored.keys().try_for_each(|file| writer.remove(table, (root, file)))?;
                renewed
                    .iter()
                    .try_for_each(|(file, at)| writer.put(table, (root, file), &current[*at]))
            });
            // The answer is right without it, so a full disk costs only speed.
            saved.unwrap_or_else(|error| tracing::warn!(%error, "mirroring files"));
        }
        Ok(current.into_iter().map(|(_, value)| value).collect())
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

//! Getting the store ready for a session: missing files, backups and repairs.

use std::fs;
use std::path::Path;

use docket_base::write::DRAFT_PREFIX;
use docket_core::files;
use docket_proto::{Error, ErrorCode, Result};

use super::Store;
use super::format::{
    self, ANTI_PATTERNS, CANDIDATES, CHANGELOG, CONFIG, CONVENTIONS, LIFECYCLE, REWARDS, SIZE_LIMIT,
};
use crate::rules::entry::{Entry, LAST_REFERENCED};

const BACKUP: &str = "backup";
const ARRAYS: [&str; 4] = [CONVENTIONS, CANDIDATES, ANTI_PATTERNS, REWARDS];
pub const BACKED_UP: [&str; 5] = [CONVENTIONS, CANDIDATES, ANTI_PATTERNS, REWARDS, LIFECYCLE];

impl Store {
    /// Creates and repairs what it can, and tells what it repaired and what it could not.
    pub fn prepare(&self, warnings: &mut Vec<Error>) {
        self.sweep_drafts();
        warnings.extend(self.create_missing().err());
        if self.folder.join(BACKUP).exists() {
            let mut is_sound = true;
            for name in BACKED_UP {
                let outcome = self.restore(name);
                is_sound &= outcome.is_ok();
                warnings
                    .extend(outcome.unwrap_or_else(|error| (name != LIFECYCLE).then_some(error)));
            }
            if is_sound {
                warnings.extend(self.drop_backup().err());
            }
        }
        warnings.extend(self.restart_count().unwrap_or_else(Some));
    }

    /// Copies one file, unless it is missing. A damaged one never replaces a good copy.
    pub fn back_up(&self, name: &str) -> Result<bool> {
        let Some(bytes) = self.intact(Path::new(name))? else { return Ok(false) };
        let folder = self.path(BACKUP)?;
        fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, &cause))?;
        files::replace_synced(&folder.join(name), &bytes)?;
        Ok(true)
    }

    fn create_missing(&self) -> Result<()> {
        let objects = [
            (LIFECYCLE, format::pretty(&format::new_lifecycle(0, &self.now))?),
            (CONFIG, format::pretty(&format::new_config())?),
            (CHANGELOG, Vec::new()),
        ];
        for (name, empty) in ARRAYS.map(|name| (name, b"[]\n".into())).into_iter().chain(objects) {
            if self.folder.join(name).symlink_metadata().is_err() {
                let create = |found: Option<&[u8]>| Ok(found.is_none().then(|| empty.clone()));
                files::rewrite(&self.path(name)?, SIZE_LIMIT, create)?;
            }
        }
        Ok(())
    }

    /// What a killed daemon was writing. Nobody else is, as this one has the lock.
    fn sweep_drafts(&self) {
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if file.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
                let _ = fs::remove_file(file.path());
            }
        }
    }

    /// Gives a notice if the file was replaced by its copy, and fails if it stays damaged.
    fn restore(&self, name: &str) -> Result<Option<Error>> {
        let copy = || self.intact(&Path::new(BACKUP).join(name)).ok().flatten();
        self.replace_if_damaged(name, "Its backup took its place", copy)
    }

    fn restart_count(&self) -> Result<Option<Error>> {
        self.replace_if_damaged(LIFECYCLE, "Counting goes on from the last session known", || {
            let conventions = self.entries(CONVENTIONS).unwrap_or_default();
            let highest = conventions.iter().filter_map(|it| it.count(LAST_REFERENCED)).max();
            format::pretty(&format::new_lifecycle(highest.unwrap_or_default(), &self.now)).ok()
        })
    }

    fn replace_if_damaged(
        &self,
        name: &str,
        remedy: &str,
        replacement: impl Fn() -> Option<Vec<u8>>,
    ) -> Result<Option<Error>> {
        let (path, mut notice) = (self.path(name)?, None);
        let replaced = files::rewrite(&path, SIZE_LIMIT, |bytes| {
            let Err(damage) = check(&path, bytes) else { return Ok(None) };
            let Some(good) = replacement() else { return Err(damage) };
            let kept = self.keep_corrupt(name, bytes.unwrap_or_default())?;
            notice = Some(damage.with_hint(format!("{remedy}, and it was kept as {kept}.")));
            Ok(Some(good))
        })?;
        Ok(notice.filter(|_| replaced))
    }

    /// Never over an earlier one, which may hold the only copy of something.
    fn keep_corrupt(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let later = (2..100).map(|number| format!("{name}.corrupt.{number}"));
        for kept in std::iter::once(format!("{name}.corrupt")).chain(later) {
            let path = self.path(&kept)?;
            if files::read(&path, SIZE_LIMIT)?.is_none_or(|earlier| earlier == bytes) {
                return files::replace_synced(&path, bytes).and(Ok(kept));
            }
        }
        let message = format!("{name} is damaged, and has been too often to keep another copy");
        Err(Error::new(ErrorCode::BadFile, message, "Delete the .corrupt files beside it."))
    }

    fn drop_backup(&self) -> Result<()> {
        let folder = self.path(BACKUP)?;
        fs::remove_dir_all(&folder).map_err(|cause| Error::io("delete", &folder, &cause))
    }

    fn intact(&self, name: &Path) -> Result<Option<Vec<u8>>> {
        let path = self.path(name)?;
        let bytes = files::read(&path, SIZE_LIMIT)?;
        check(&path, bytes.as_deref()).and(Ok(bytes))
    }
}

fn check(path: &Path, bytes: Option<&[u8]>) -> Result<()> {
    match path.ends_with(LIFECYCLE) {
        true => format::lifecycle(path, bytes).map(drop),
        false => format::array(path, bytes).map(drop),
    }
}

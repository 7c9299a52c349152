//! Writes by rename, so that no reader, crash or full disk meets or leaves half a file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

use crate::{links, platform, read};

/// Begins the name of a file that is not yet in its place.
pub const DRAFT_PREFIX: &str = ".docket-draft-";

/// A file's next content, in the same folder. It is deleted unless it is put in place.
pub struct Draft(NamedTempFile);

impl Draft {
    /// It has the permissions of the file at `path`, or else those of any new file.
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        Self::build(Builder::new().prefix(DRAFT_PREFIX), path, bytes)
    }

    /// Under a fixed name, for the holder of a lock: one that a killed writer left goes with the next.
    pub fn named(name: &str, path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let _ = fs::remove_file(path.with_file_name(name));
        Self::build(Builder::new().prefix(name).rand_bytes(0), path, bytes)
    }

    fn build(naming: &Builder<'_, '_>, path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let draft = naming.make_in(path.parent().unwrap_or(path), |name| File::create_new(name))?;
        if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            // Some file systems have no permissions to set.
            let _ = draft.as_file().set_permissions(old.permissions());
        }
        draft.as_file().write_all(bytes)?;
        Ok(Self(draft))
    }

    /// Waits for the disk, so that a power cut leaves either the old bytes or the new ones.
    pub fn synced(self) -> io::Result<Self> {
        self.0.as_file().sync_all().and(Ok(self))
    }

    pub fn executable(self) -> io::Result<Self> {
        platform::make_executable(self.0.path()).and(Ok(self))
    }

    /// Takes the place of whatever is at `path`. A link there is replaced, not followed.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        Ok(self.0.persist(path).map(drop)?)
    }

    /// Takes the name `path` if that is free, and otherwise comes back for another try.
    pub fn claim(self, path: &Path) -> io::Result<Result<(), Self>> {
        match self.0.persist_noclobber(path) {
            Ok(_) => Ok(Ok(())),
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => {
                Ok(Err(Self(taken.file)))
            }
            Err(failure) => Err(failure.error),
        }
    }
}

/// For what can be made again. It does not wait for the disk.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::new(path, bytes)?.replace(path)
}

/// For what a person wrote or decided.
pub fn replace_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::new(path, bytes)?.synced()?.replace(path)
}

/// Writes where a user asked, as a shell would: through links, and into a pipe or a device. The
/// caller has checked whose links they are.
pub fn output(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let route = links::follow(path)?;
    let is_descriptor =
        route.links.iter().chain([&route.end]).any(|it| platform::is_descriptor(it));
    if is_descriptor || path.metadata().is_ok_and(|it| !it.is_file()) {
        return fs::write(path, bytes);
    }
    match replace(&route.end, bytes) {
        // A file in a closed folder, or one mounted into a container, can only be written in place.
        Err(cause) if is_fixed_in_place(cause.kind()) => fs::write(path, bytes),
        outcome => outcome,
    }
}

fn is_fixed_in_place(refusal: ErrorKind) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(refusal, PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
}

/// Creates the folders above `path`.
pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Makes the renames in a folder survive a power cut, where the platform can.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Opens a file of lines for [`append`], creating it if need be.
pub fn open_log(path: &Path) -> io::Result<File> {
    match read::regular_length(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        _ => File::options().read(true).append(true).create(true).open(path),
    }
}

/// Adds whole lines in one write, first ending a line that a crash left torn.
pub fn append(mut log: &File, lines: &[u8]) -> io::Result<()> {
    let mut last = [b'\n'];
    if log.metadata()?.len() > 0 {
        log.seek(SeekFrom::End(-1))?;
        log.read_exact(&mut last)?;
    }
    let mending: &[u8] = if last == [b'\n'] { b"" } else { b"\n" };
    log.write_all(&[mending, lines].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_changes_nothing_until_it_is_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        replace(&path, b"old").unwrap();
        let refused = Draft::new(&path, b"new").unwrap().claim(&path).unwrap().err().unwrap();
        drop(Draft::new(&path, b"dropped").unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        refused.replace(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a draft was left behind");
    }

    #[test]
    fn a_torn_line_is_ended_first() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        for lines in ["one\ntw", "three\n", "four\n"] {
            append(&open_log(&path).unwrap(), lines.as_bytes()).unwrap();
        }
        assert_eq!(fs::read_to_string(path).unwrap(), "one\ntw\nthree\nfour\n");
    }
}

//! Writes into a project's folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use docket_proto::{Error, ErrorCode, Result};
use tempfile::NamedTempFile;

/// Begins the name of a file that is not yet in its place.
pub const DRAFT_PREFIX: &str = ".docket-draft-";
/// How often [`rewrite`] starts again before it gives up.
const TRIES: usize = 5;

/// Writes by rename, so that a reader or a crash never meets half a file. Permissions stay.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    draft(path, bytes)?.persist(path).map_err(|failure| failure.error)
}

/// Like [`replace`], and a power cut leaves either the old bytes or the new ones.
pub fn replace_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = synced_draft(path, bytes).and_then(|draft| Ok(draft.persist(path)?));
    written.map(drop).map_err(|cause| Error::io("write", path, &cause))
}

/// Changes a file that writers who take no lock may be changing too.
///
/// `change` gets the bytes, or None for a missing file, and gives the new ones, or None to leave
/// it. It runs again if the file changed meanwhile. Says whether anything was written.
pub fn rewrite(
    path: &Path,
    limit: u64,
    mut change: impl FnMut(Option<&[u8]>) -> Result<Option<Vec<u8>>>,
) -> Result<bool> {
    let failed = |cause| Error::io("write", path, &cause);
    for _ in 0..TRIES {
        let before = read(path, limit)?;
        let Some(after) = change(before.as_deref())?.filter(|it| Some(it) != before.as_ref())
        else {
            return Ok(false);
        };
        if after.len() as u64 > limit {
            return Err(failed(too_large(limit)));
        }
        let draft = synced_draft(path, &after).map_err(failed)?;
        if read(path, limit)? == before {
            draft.persist(path).map_err(|failure| failed(failure.error))?;
            return Ok(true);
        }
    }
    let message = format!("another program keeps changing {}", path.display());
    Err(Error::new(ErrorCode::Conflict, message, "Try again when it has finished."))
}

/// The bytes of a file of at most `limit` bytes, or None if there is no such file.
pub fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let read = || {
        let mut bytes = Vec::with_capacity(regular_length(path)?.min(limit) as usize + 1);
        File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
    };
    match read() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).map_err(|cause| Error::io("read", path, &cause)),
    }
}

/// Reads a file of at most `limit` bytes as editors save it: UTF-8, or UTF-16 with a mark.
pub fn read_file(path: &Path, limit: u64) -> io::Result<String> {
    // Opening a pipe would wait for ever.
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20)));
    }
    decode(&bytes).ok_or_else(|| io::Error::other("it is not UTF-8 text"))
}

fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)).map(Result::ok).collect()
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    }
}

/// Opens a file of lines for [`append`], creating it if need be.
pub fn open_log(path: &Path) -> io::Result<File> {
    match regular_length(path) {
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

/// Makes the renames in a folder survive a power cut, where the platform can.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// A repository can ship a link, and must not get to choose where docket writes.
pub fn refuse_links(root: &Path, inside: &Path) -> Result<()> {
    let Some(link) = inside.ancestors().take_while(|&path| path != root).find(|it| it.is_symlink())
    else {
        return Ok(());
    };
    let message = format!("{} is a symbolic link, and docket writes through none", link.display());
    let hint = format!("Replace it with a {}.", if link.is_file() { "file" } else { "folder" });
    Err(Error::new(ErrorCode::Io, message, hint))
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |name| File::create_new(name))?;
    if let Some(old) = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file) {
        // Some file systems have no permissions to set.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    draft.write_all(bytes)?;
    Ok(draft)
}

fn synced_draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let draft = draft(path, bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Opening a pipe would wait for ever.
fn regular_length(path: &Path) -> io::Result<u64> {
    let file = fs::metadata(path)?;
    if file.is_file() { Ok(file.len()) } else { Err(io::Error::other("it is not a regular file")) }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is over the limit of {} MiB", limit >> 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds "!" to a file that someone else changes during the first `races` tries.
    fn rewrite_raced(races: usize) -> (Result<bool>, String) {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut tries) = (folder.path().join("file"), 0);
        let outcome = rewrite(&path, 100, |bytes| {
            tries += 1;
            if tries <= races {
                fs::write(&path, tries.to_string()).unwrap();
            }
            Ok(Some([bytes.unwrap_or_default(), b"!"].concat()))
        });
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a draft was left behind");
        (outcome, fs::read_to_string(path).unwrap())
    }

    #[test]
    fn a_change_is_redone_on_what_another_writer_left() {
        assert_eq!(rewrite_raced(4), (Ok(true), "4!".into()));
        let (outcome, text) = rewrite_raced(5);
        assert_eq!((outcome.unwrap_err().code, &*text), (ErrorCode::Conflict, "5"));
    }

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        for bytes in
            [&b"\xC3\xA9"[..], b"\xEF\xBB\xBF\xC3\xA9", b"\xFF\xFE\xE9\0", b"\xFE\xFF\0\xE9"]
        {
            assert_eq!(decode(bytes).as_deref(), Some("é"));
        }
        assert_eq!(decode(b"\xE9"), None);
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

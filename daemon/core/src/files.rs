//! A project's files through `docket-base`, with failures worded for the user.

use std::io::ErrorKind;
use std::path::Path;

use docket_base::write::{self, Draft};
use docket_base::{links, read};
use docket_proto::{Error, ErrorCode, Result};

/// How often [`rewrite`] starts again before it gives up.
const REWRITE_ATTEMPTS: usize = 5;

/// By rename, and so that a power cut leaves either the old bytes or the new ones.
pub fn replace_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    write::replace_synced(path, bytes).map_err(|cause| Error::io("write", path, &cause))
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
    for _ in 0..REWRITE_ATTEMPTS {
        let before = read(path, limit)?;
        let Some(after) = change(before.as_deref())?.filter(|it| Some(it) != before.as_ref())
        else {
            return Ok(false);
        };
        read::check_size(after.len() as u64, limit).map_err(failed)?;
        let draft = Draft::new(path, &after).and_then(Draft::synced).map_err(failed)?;
        if read(path, limit)? == before {
            draft.replace(path).map_err(failed)?;
            return Ok(true);
        }
    }
    let message = format!("another program keeps changing {}", path.display());
    Err(Error::new(ErrorCode::Conflict, message, "Try again when it has finished."))
}

/// The bytes of a file of at most `limit` bytes, or None if there is no such file.
pub fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    match read::bytes(path, limit) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).map_err(|cause| Error::io("read", path, &cause)),
    }
}

/// A repository can ship a link, and must not get to choose where docket writes.
pub fn refuse_links(root: &Path, inside: &Path) -> Result<()> {
    links::below(root, inside).map_or(Ok(()), |link| Err(Error::symbolic_link(link)))
}

#[cfg(test)]
mod tests {
    use std::fs;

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
}

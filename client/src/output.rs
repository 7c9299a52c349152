//! Where a command may write what the user asked for.

use std::path::Path;

use docket_base::PathExt;
use docket_base::links;
use docket_proto::{Error, Result};

/// Fails if the way to `path` goes through a link in the clone that holds `folder`. Any other link
/// is the user's own.
pub fn refuse_shipped_links(folder: &Path, path: &Path) -> Result<()> {
    let folder = folder.real_path().map_err(|cause| Error::io("enter", folder, &cause))?;
    let clone = folder.ancestors().find(|it| it.join(".git").exists());
    clone.map_or(Ok(()), |root| refuse_links_in(root, path))
}

/// Likewise, and in the `reviewed` folder, which may be another clone or a download.
pub fn refuse_reviewed_links(folder: &Path, reviewed: Option<&Path>, path: &Path) -> Result<()> {
    refuse_shipped_links(folder, path)?;
    reviewed
        .map_or(Ok(()), |root| refuse_links_in(root, path).and(refuse_shipped_links(root, path)))
}

fn refuse_links_in(root: &Path, path: &Path) -> Result<()> {
    let link = links::shipped(root, path).map_err(|cause| Error::io("write", path, &cause))?;
    link.map_or(Ok(()), |link| {
        Err(Error::symbolic_link(&link).with_hint("Remove it, or name the real path."))
    })
}

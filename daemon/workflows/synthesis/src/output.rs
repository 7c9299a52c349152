//! The one write of this workflow.

use std::path::Path;

use docket_base::{read, write};
use docket_core::files;
use docket_proto::{Error, Result};

use super::render::GENERATED;

/// Replaces the file at `output` under `root`, and tells whether it did.
pub fn save(root: &Path, output: &str, text: &str, only_if_changed: bool) -> Result<bool> {
    let path = root.join(output);
    files::refuse_links(root, &path)?;
    let is_current = |old: String| lines_without_timestamp(&old).eq(lines_without_timestamp(text));
    if only_if_changed && read::text(&path, 2 * text.len() as u64).is_ok_and(is_current) {
        return Ok(false);
    }
    write::create_parent(&path)
        .and_then(|()| write::replace(&path, text.as_bytes()))
        .map_err(|cause| Error::io("write", &path, &cause))?;
    Ok(true)
}

fn lines_without_timestamp(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with(GENERATED))
}

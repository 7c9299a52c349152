//! Writes the files of a folder of snapshots, each only if it changed.

use std::path::Path;
use std::{fs, io};

use docket_base::{read, write};
use docket_proto::{Coverage, Error, Result};
use jiff::Timestamp;
use serde::Serialize;

use super::{PARTIAL_FILE, Partial};
use crate::collection::Collection;
use crate::pull::Pull;
use crate::pull::shape::{PullNode, Time};

/// With no `pull`, removes the snapshot.
pub fn write_pull(folder: &Path, number: u64, pull: Option<&Pull>) -> Result<()> {
    let path = folder.join(format!("pr_{number}.json"));
    replace(&path, pull.map(PullNode::from)).map_err(|cause| Error::io("write", &path, &cause))
}

/// Or an audit of these snapshots would pass for one of all history.
pub fn write_coverage(collection: &Collection, folder: &Path) -> Result<()> {
    let Coverage { since, unread_pulls, .. } = collection.coverage();
    let partial = (unread_pulls > 0)
        .then(|| Partial { since: Time(since.unwrap_or(Timestamp::MAX)), unread_pulls });
    let path = folder.join(PARTIAL_FILE);
    replace(&path, partial).map_err(|cause| Error::io("write", &path, &cause))
}

/// Writes `value` unless the file holds it already; with none, removes the file.
fn replace(path: &Path, value: Option<impl Serialize>) -> io::Result<()> {
    let Some(value) = value else {
        return fs::remove_file(path)
            .or_else(|cause| if path.exists() { Err(cause) } else { Ok(()) });
    };
    let mut json = serde_json::to_vec_pretty(&value)?;
    json.push(b'\n');
    if read::bytes(path, json.len() as u64).is_ok_and(|old| old == json) {
        return Ok(());
    }
    write::replace(path, &json)
}

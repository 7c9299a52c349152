//! Keeps a folder of snapshots in step with the index, rewriting only what changed.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use docket_core::index::{Read, Table};
use docket_core::job::Job;
use docket_proto::{Error, Result};
use docket_reviews::collection::Collection;
use docket_reviews::pull::{Pull, State, closing, references};
use docket_reviews::snapshot;
use serde::{Deserialize, Serialize};

use crate::triaged::unsettled_pull;
use crate::view::View;

/// By folder.
const EXPORTS: Table<&str, Exported> = Table::new("derived/exports");

#[derive(PartialEq, Serialize, Deserialize)]
struct Exported {
    collection: u64,
    triage_set: u64,
    /// Differs once someone else has added or removed a file.
    folder_modified: Option<SystemTime>,
    sequence: u64,
}

pub fn export(job: &Job, view: &View<'_>, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
    let state_at = |sequence| Exported {
        collection: view.collection.id,
        triage_set: view.triaged.id,
        folder_modified: folder.metadata().and_then(|it| it.modified()).ok(),
        sequence,
    };
    snapshot::write_coverage(&view.collection, folder)?;
    let key = folder.to_string_lossy();
    let before = view.derived.get(EXPORTS, &key)?;
    if before == Some(state_at(view.collection.sequence)) {
        return Ok(());
    }
    let seen = before
        .as_ref()
        .filter(|before| **before == state_at(before.sequence))
        .map_or(0, |it| it.sequence);

    // Two repositories' snapshots in one folder would import as one.
    if let Some(other) = before.filter(|before| before.collection != view.collection.id) {
        let numbers =
            Collection::load(&view.source, other.collection)?.pull_numbers(&view.source)?;
        numbers.into_iter().try_for_each(|number| snapshot::write_pull(folder, number, None))?;
    }
    for change in view.collection.changes_since(&view.source, seen)? {
        snapshot::write_pull(folder, change.number, snapshot_of(view, change.number)?.as_ref())?;
    }
    job.index.write(|writer| writer.put(EXPORTS, &key, &state_at(view.collection.sequence)))
}

/// None if nothing is left to examine.
fn snapshot_of(view: &View<'_>, number: u64) -> Result<Option<Pull>> {
    let Some((pull, _)) = unsettled_pull(&view.source, &view.collection, number, view.config)?
    else {
        return Ok(None);
    };
    // Verdicts draw on other pull requests and issues, which may have no snapshot of their own.
    if !view.triaged.candidates(&view.derived, number)?.is_empty() {
        return Ok(Some(Pull { related: view.collection.related(&view.source, &pull)?, ..pull }));
    }
    let names_ticket =
        [&pull.title, &pull.body].iter().any(|it| references::tracker_keys(it).next().is_some());
    let is_of_use =
        !pull.threads.is_empty() || !closing::find(&pull.body).is_empty() || names_ticket;
    Ok(Some(pull).filter(|pull| is_of_use && pull.state != State::Closed))
}

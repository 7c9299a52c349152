//! Where a clone's reports and snapshots go.

use std::fs;
use std::path::{Path, PathBuf};

use docket_base::{links, write};
use docket_core::files;
use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Error, Result};

const OUTPUT_FOLDER: &str = "audit-review-decisions";
const CHOOSE_ANOTHER: &str = "Remove it, or set AUTOSKILLIT_TEMP to a folder for reports.";

/// `$AUTOSKILLIT_TEMP`'s folder if that is set, else one under `.docket/out`, which git ignores.
pub fn folder(job: &Job, checkout: &Checkout<'_>, caller_folder: &Path) -> Result<PathBuf> {
    if let Some(temporary) = job.environment.get("AUTOSKILLIT_TEMP") {
        let folder = caller_folder.join(temporary).join(OUTPUT_FOLDER);
        let link = links::shipped(&checkout.root, &folder.join("raw"));
        return match link.map_err(|cause| Error::io("use", &folder, &cause))? {
            None => Ok(folder),
            Some(link) => Err(Error::symbolic_link(&link).with_hint(CHOOSE_ANOTHER)),
        };
    }
    let out = checkout.root.join(".docket").join("out");
    let folder = out.join(OUTPUT_FOLDER);
    files::refuse_links(&checkout.root, &folder.join("raw"))
        .map_err(|error| error.with_hint(CHOOSE_ANOTHER))?;
    let ignore_file = out.join(".gitignore");
    if ignore_file.symlink_metadata().is_err() {
        // A read-only clone can still be audited into a report elsewhere.
        let _ = fs::create_dir_all(&out).and_then(|()| write::replace(&ignore_file, b"*\n"));
    }
    Ok(folder)
}

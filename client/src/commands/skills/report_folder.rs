//! The report's folder and its two files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use docket_base::PathExt;
use docket_base::write::Draft;
use docket_proto::skills::{REPORT_PREFIX, Review};
use docket_proto::{Error, Result};
use serde::Serialize;

use crate::{report, wording};

pub const NAME_ANOTHER: &str = "Name a folder that you can write with `--out`.";

/// Shows that `folder` can be written, and leaves nothing behind for a run that goes no further.
pub fn probe(folder: &Path) -> Result<()> {
    let new: Vec<_> = folder.ancestors().take_while(|it| it.symlink_metadata().is_err()).collect();
    let outcome = fs::create_dir_all(folder)
        .and_then(|()| Draft::new(&folder.join(REPORT_PREFIX), b"").map(drop));
    for made in new {
        let _ = fs::remove_dir(made);
    }
    outcome.map_err(|cause| unwritable(folder, &cause))
}

/// Writes the page and the JSON beside it under a name that is free, and gives the page's path.
pub fn save(folder: &Path, review: &Review) -> Result<PathBuf> {
    #[derive(Serialize)]
    struct Document<'a> {
        schema_version: u32,
        #[serde(flatten)]
        review: &'a Review,
    }

    let json = serde_json::to_string_pretty(&Document { schema_version: 1, review });
    let (json, page) = (json.map_err(Error::internal)? + "\n", report::skills_page(review)?);
    let stem = format!("{REPORT_PREFIX}{}", wording::date(review.generated_at));
    write_under_free_name(folder, &stem, &json, &page)
        .map_err(|cause| unwritable(&folder.join(stem + ".html"), &cause))
}

fn write_under_free_name(folder: &Path, stem: &str, json: &str, page: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let folder = folder.real_path()?;
    let draft = |text: &str| Draft::new(&folder.join(stem), text.as_bytes());
    let (mut json, page) = (draft(json)?, draft(page)?);
    let mut number = 0;
    loop {
        number += 1;
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let [json_path, page_path] =
            ["json", "html"].map(|it| folder.join(format!("{stem}{suffix}.{it}")));
        if page_path.symlink_metadata().is_ok() {
            continue;
        }
        // The JSON claims the name, also against a review that ends at the same moment.
        if let Err(refused) = json.claim(&json_path)? {
            json = refused;
            continue;
        }
        let placed =
            page.claim(&page_path).and_then(|it| Ok(it.or(Err(io::ErrorKind::AlreadyExists))?));
        return placed.inspect_err(|_| drop(fs::remove_file(&json_path))).and(Ok(page_path));
    }
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::io("write the report to", path, cause).with_hint(NAME_ANOTHER)
}

//! Writes the report's file, and deletes old ones that nobody named.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use docket_base::write;
use docket_proto::{Error, Result};

use crate::commands::Context;
use crate::output;
use crate::report::{Format, Report};

const PREFIX: &str = "review_decisions_audit_";
const STAMP: &str = "%Y-%m-%d_%H%M%S";
/// Of the reports with a default name.
const MOST_KEPT: usize = 10;

pub fn save(
    context: &Context,
    report: &mut Report,
    named: Option<PathBuf>,
    format: Format,
    with_unanswered: bool,
) -> Result<()> {
    let (is_named, stamp) = (named.is_some(), report.audit.window.until.strftime(STAMP));
    let default =
        report.audit.output_folder.join(format!("{PREFIX}{stamp}.{}", format.extension()));
    let path = report.path.insert(named.unwrap_or(default)).clone();
    let text = format.render(report, with_unanswered)?;
    // A default name is easy to guess, and a named one was checked minutes ago.
    output::refuse_shipped_links(&context.folder, &path)?;
    write::create_parent(&path)
        .and_then(|()| write::output(&path, text.as_bytes()))
        .map_err(|cause| unwritable(&path, &cause))?;
    if !is_named {
        prune(&report.audit.output_folder, &path);
    }
    Ok(())
}

fn prune(folder: &Path, newest: &Path) {
    let has_default_name = |path: &PathBuf| {
        let stamp = path.file_stem().and_then(|it| it.to_str()?.strip_prefix(PREFIX));
        stamp.is_some_and(|it| jiff::civil::DateTime::strptime(STAMP, it).is_ok())
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut older: Vec<_> =
        entries.map(|it| it.path()).filter(|it| it != newest).filter(has_default_name).collect();
    older.sort();
    // One that cannot be deleted does no harm.
    older.iter().rev().skip(MOST_KEPT - 1).for_each(|path| _ = fs::remove_file(path));
}

pub fn check_writable(context: &Context, path: &Path) -> Result<()> {
    output::refuse_shipped_links(&context.folder, path)?;
    // The reader of a named pipe would take the probe for an empty report.
    if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        return Ok(());
    }
    let existed = path.symlink_metadata().is_ok();
    let probe = || {
        write::create_parent(path)?;
        File::options().append(true).create(true).open(path)?;
        if existed { Ok(()) } else { fs::remove_file(path) }
    };
    probe().map_err(|cause| unwritable(path, &cause))
}

fn unwritable(path: &Path, cause: &std::io::Error) -> Error {
    Error::io("write the report to", path, cause)
        .with_hint("Name a file that you can write, as in `docket audit all report.md`.")
}

//! `docket skills check`

use std::path::{Path, PathBuf};

use docket_base::write;
use docket_proto::skills::{Baseline, Checked, Defect, Level};
use docket_proto::{Error, Result, counted};

use super::{Context, FailOn, Format, SharedArgs, defects, print_text};
use crate::report::skills_sarif;
use crate::terminal::{self, BOLD, Screen};
use crate::{Status, connection, output};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    pub common: SharedArgs,
    /// Exit with 1 on a defect of this level or worse
    #[arg(long, default_value = "error", value_name = "LEVEL")]
    fail_on: FailOn,
    /// Record today's defects in this file for --baseline, and exit with 0
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
}

pub(super) fn run(context: &Context, args: Args) -> Result<Status> {
    let Args { common, fail_on, write_baseline } = args;
    let checked = connection::call(common.params(context))?;
    if let Some(path) = &write_baseline {
        let (path, reviewed) = (context.folder.join(path), common.reviewed_folder(context));
        output::refuse_reviewed_links(
            &context.folder,
            reviewed.as_deref(),
            path.parent().unwrap_or(&path),
        )?;
        record(&path, &checked.defects)?;
    }
    let Checked { root_path, defects, not_scanned, warnings, .. } = &checked;
    match common.format {
        Format::Text => describe(&checked, common.verbose).print()?,
        Format::Json => terminal::print_json(&checked)?,
        Format::Sarif => {
            print_text(&skills_sarif::render(root_path, defects, not_scanned, warnings)?)?
        }
    }
    defects::tell_gaps(not_scanned, checked.suppressed_count, common.verbose);
    terminal::warn(warnings);
    if let Some(path) = write_baseline {
        let recorded = counted(defects.len(), "defect");
        terminal::note(&format!("Recorded {recorded} in {}.", path.display()));
        return Ok(Status::Done);
    }
    Ok(if fail_on.is_met(defects) { Status::CheckFailed } else { Status::Done })
}

fn describe(checked: &Checked, is_verbose: bool) -> Screen {
    let mut screen = Screen::default();
    defects::list(&mut screen, &checked.defects, is_verbose);
    let [errors, warnings, notes] = [Level::Error, Level::Warning, Level::Note]
        .map(|level| (defects::count(&checked.defects, level), level.label()));
    let notes = match notes.0 {
        0 => String::new(),
        count if is_verbose => format!(", {}", counted(count, "note")),
        count => format!(", {} (see --verbose)", counted(count, "note")),
    };
    let [skills, errors, warnings] = [(checked.skills.len(), "skill"), errors, warnings]
        .map(|(count, noun)| counted(count, noun));
    screen.line(BOLD, format!("Checked {skills}: {errors}, {warnings}{notes}."));
    screen
}

/// By rename, which replaces a link that a repository put there instead of following it.
fn record(path: &Path, defects: &[Defect]) -> Result<()> {
    let json =
        serde_json::to_string_pretty(&Baseline::of(defects)).map_err(Error::internal)? + "\n";
    write::replace(path, json.as_bytes())
        .map_err(|cause| Error::io("write the baseline to", path, &cause))
}

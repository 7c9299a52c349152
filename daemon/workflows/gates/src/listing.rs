//! Every run of a project, through the index.

use std::collections::HashMap;
use std::path::Path;

use docket_core::findings::{FileFindings, FileSource};
use docket_core::index::Table;
use docket_core::index::mirror::Mirror;
use docket_core::job::LocalJob;
use docket_proto::gates::{RunList, RunOverview, RunsParams};
use docket_proto::{Details, Finding, Result, Source, project_root};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::run::{Run, decision_of, status_of, time_of};
use super::{export, store};

/// The error is the warning for a file that cannot be read.
type Reading<T> = Result<T, String>;

const OVERVIEWS: Mirror<Reading<RunOverview>> = Table::new("derived/gate-runs");
const FINDINGS: Mirror<Reading<Vec<(Finding, Details)>>> = Table::new("derived/gate-findings");

pub fn list(job: &LocalJob, params: &RunsParams) -> Result<RunList> {
    let mut list = RunList::default();
    (list.runs, list.warnings) = each_run(job, &project_root(&params.root)?, OVERVIEWS, overview)?;
    Ok(list)
}

/// The findings of every run in the project.
pub struct Runs;

impl FileSource for Runs {
    const KIND: Source = Source::Gate;
    const ID_LETTER: char = 'g';
    const FOLDERS: &[&str] = &[store::FOLDER, store::OLD_FOLDER];
    const HOW_TO_CLOSE: &str = "Resolve it there, with `docket gate record`.";

    fn read(&self, job: &LocalJob, root: &Path) -> Result<FileFindings> {
        let (runs, warnings) = each_run(job, root, FINDINGS, |run, path| {
            let changed = root.join(path).metadata().and_then(|file| file.modified()).ok();
            let changed = changed.and_then(|time| Timestamp::try_from(time).ok());
            let changed = changed.and_then(|time| Timestamp::from_second(time.as_second()).ok());
            export::findings(run, root, path, changed.unwrap_or_default())
        })?;
        Ok(FileFindings {
            files: runs.len(),
            findings: runs.into_iter().flatten().collect(),
            warnings,
        })
    }
}

/// What `digest` makes of each readable run and its file's path, and warnings for the others.
fn each_run<T: Serialize + DeserializeOwned>(
    job: &LocalJob,
    root: &Path,
    table: Mirror<Reading<T>>,
    digest: impl Fn(&Run, &str) -> T,
) -> Result<(Vec<T>, Vec<String>)> {
    let (runs, mut warnings) = store::run_files(root);
    let files: Vec<_> = runs.iter().map(|(_, path)| root.join(path)).collect();
    let by_file: HashMap<_, _> = files.iter().map(|file| &**file).zip(&runs).collect();
    let readings = job.index.mirror(table, root, &files, |file| {
        let (id, path) = by_file[file];
        let run = store::Source::read(root, path.clone()).and_then(|source| source.parse(id));
        run.map(|run| digest(&run, path)).map_err(|refusal| refusal.message)
    })?;
    let readable =
        readings.into_iter().filter_map(|it| it.map_err(|warning| warnings.push(warning)).ok());
    Ok((readable.collect(), warnings))
}

fn overview(run: &Run, path: &str) -> RunOverview {
    let entries = run.entries();
    let last = entries.last().copied();
    let unresolved = run.findings.iter().filter(|it| it.is_unresolved()).count();
    RunOverview::builder()
        .run_id(run.id.to_string())
        .context_file_path(path.into())
        .maybe_artifact_id(run.setting("artifact_id").map(Into::into))
        .maybe_gate(
            last.and_then(|entry| entry.text("gate")).or(run.setting("gate")).map(Into::into),
        )
        .maybe_status(last.and_then(status_of))
        .maybe_decision(last.and_then(decision_of))
        .maybe_recorded_at(last.and_then(time_of))
        .aborted(run.is_aborted())
        .gate_entries(entries.len())
        .unresolved(unresolved)
        .blocking(run.findings.iter().filter(|it| it.blocks()).count())
        .resolved(run.findings.len() - unresolved)
        .build()
}

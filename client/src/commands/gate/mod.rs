//! `docket gate`

mod screens;

use std::path::PathBuf;

use docket_proto::gates::{
    GateDecideParams, GateStatus, LoadParams, RecordParams, RunsParams, VerifyParams,
    submission_schema,
};
use docket_proto::{Error, Json, Result};
use serde::Serialize;

use super::Context;
use crate::terminal::{self, PLAIN, Screen};
use crate::{Status, connection, input};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 PASS, 1 REQUEST_CHANGES, 2 could not run, 3 BLOCKED.")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a run's unresolved findings, for the reviewer's prompt
    Load {
        /// A run that has no file yet is empty
        run_id: String,

        /// Add the open review debt on these files or folders
        #[arg(long, value_name = "PATH", num_args = 1..)]
        with_debt: Vec<PathBuf>,
    },
    /// Add one gate's review to its run, and say whether the work passes
    Record {
        /// The submission, in JSON or YAML, or - for standard input
        file: PathBuf,
    },
    /// Check that a result of `record --json` describes the run file as it is now
    Verify {
        /// The result, or - for standard input
        file: PathBuf,
    },
    /// Record a person's decision on a gate: approve_resume, change_scope or abort
    Decide {
        /// JSON or YAML with run_id, gate, decision and perhaps note, or - for standard input
        file: PathBuf,
    },
    /// List the project's runs
    List,
    /// Print the JSON Schema of a submission
    Schema,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let root = context.folder.clone();
    let read = |file: PathBuf| input::read(&context.folder, &file).map(|text| Json(text.into()));
    let status = match args.command {
        Command::Load { run_id, with_debt } => {
            let params = LoadParams::builder().root(root).run_id(run_id).with_debt(with_debt);
            show(context, connection::call(params.build())?, screens::loaded)?.status
        }
        Command::Record { file } => {
            let params = RecordParams::builder().root(root).submission(read(file)?);
            Some(show(context, connection::call(params.build())?, screens::recorded)?.status)
        }
        Command::Verify { file } => {
            let params = VerifyParams::builder().root(root).result(read(file)?);
            Some(show(context, connection::call(params.build())?, screens::verified)?.status)
        }
        Command::Decide { file } => {
            let params = GateDecideParams::builder().root(root).decision(read(file)?);
            show(context, connection::call(params.build())?, screens::decided)?.status
        }
        Command::List => {
            let list = connection::call(RunsParams::builder().root(root).build())?;
            terminal::warn(&show(context, list, screens::runs)?.warnings);
            None
        }
        Command::Schema => print_schema().map(|()| None)?,
    };
    Ok(match status {
        None | Some(GateStatus::Pass) => Status::Done,
        Some(GateStatus::RequestChanges) => Status::CheckFailed,
        Some(_) => Status::Incomplete,
    })
}

fn show<T: Serialize>(context: &Context, answer: T, word: fn(&T) -> Result<()>) -> Result<T> {
    if context.json { terminal::print_json(&answer) } else { word(&answer) }.map(|()| answer)
}

/// Alone even with `--json`, as strict validators refuse a key that they do not know.
fn print_schema() -> Result<()> {
    let schema = serde_json::to_string_pretty(&submission_schema()).map_err(Error::internal)?;
    let mut screen = Screen::default();
    for line in schema.lines() {
        screen.line(PLAIN, line);
    }
    screen.print()
}

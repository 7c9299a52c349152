//! `docket sync`

use docket_proto::{Period, Result, SyncParams, counted};

use super::Context;
use super::arguments::RepoArg;
use crate::terminal::{self, PLAIN, Screen};
use crate::{Status, connection, wording};

#[derive(clap::Args)]
pub struct Args {
    /// How far back to read [default: as far as before, or all the first time]
    period: Option<Period>,

    #[command(flatten)]
    repo: RepoArg,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let params = SyncParams::builder().root(context.folder.clone()).maybe_repo(args.repo.repo);
    let synced = connection::call(params.maybe_period(args.period).build())?;
    if context.json {
        terminal::print_json(&synced)?;
    } else {
        let (pulls, requests) =
            (counted(synced.pulls_read, "pull request"), counted(synced.requests, "request"));
        let (points, extent) = (counted(synced.points, "point"), wording::extent(&synced.coverage));
        Screen::default()
            .line(PLAIN, format!("Read {pulls} in {requests} ({points}). Indexed: {extent}."))
            .print()?;
    }
    terminal::warn(&synced.warnings);
    Ok(Status::of_completeness(synced.complete))
}

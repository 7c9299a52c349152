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

    /// Read every pull request again, to catch the resolutions and deletions that GitHub does not list
    #[arg(long)]
    full: bool,

    /// With --full, read only so many again, from where the last such sync stopped
    #[arg(long, value_name = "N", requires = "full", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,

    #[command(flatten)]
    repo: RepoArg,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let params = SyncParams::builder().root(context.folder.clone()).maybe_repo(args.repo.repo);
    let params = params.maybe_period(args.period).full(args.full).maybe_limit(args.limit);
    let synced = connection::call(params.build())?;
    if context.json {
        terminal::print_json(&synced)?;
    } else {
        let (pulls, requests) =
            (counted(synced.pulls_read, "pull request"), counted(synced.requests, "request"));
        let (points, extent) = (counted(synced.points, "point"), wording::extent(&synced.coverage));
        Screen::default()
            .line(PLAIN, format!("Read {pulls} in {requests} ({points}). Indexed: {extent}."))
            .print()?;
        terminal::note(&match synced.coverage.fully_read_at {
            Some(then) => format!("Last fully read on {}.", wording::date(then)),
            None => "Not fully read yet: `docket sync --full` does that.".into(),
        });
    }
    terminal::warn(&synced.warnings);
    Ok(Status::of_completeness(synced.complete))
}

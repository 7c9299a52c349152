//! `docket sync`

use docket_proto::{Period, Result, SyncParams, Synced, counted};
use serde_json::json;

use super::arguments::RepoArg;
use super::{Context, repos};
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

    /// Sync every known repository
    #[arg(long, conflicts_with = "repo")]
    all_repos: bool,

    #[command(flatten)]
    repo: RepoArg,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    if args.all_repos {
        return everywhere(context, &args);
    }
    let synced = sync(context, &args, args.repo.repo.clone())?;
    if context.json {
        terminal::print_json(&synced)?;
    } else {
        report(&synced)?;
        terminal::note(&match synced.coverage.fully_read_at {
            Some(then) => format!("Last fully read on {}.", wording::date(then)),
            None => "Not fully read yet: `docket sync --full` does that.".into(),
        });
    }
    terminal::warn(&synced.warnings);
    Ok(Status::of_completeness(synced.complete))
}

fn sync(context: &Context, args: &Args, repo: Option<String>) -> Result<Synced> {
    let params = SyncParams::builder().root(context.folder.clone()).maybe_repo(repo);
    connection::call(
        params.maybe_period(args.period).full(args.full).maybe_limit(args.limit).build(),
    )
}

fn report(synced: &Synced) -> Result<()> {
    let (pulls, requests) =
        (counted(synced.pulls_read, "pull request"), counted(synced.requests, "request"));
    let (points, extent) = (counted(synced.points, "point"), wording::extent(&synced.coverage));
    Screen::default()
        .line(PLAIN, format!("Read {pulls} in {requests} ({points}). Indexed: {extent}."))
        .print()
}

fn everywhere(context: &Context, args: &Args) -> Result<Status> {
    let outcomes = repos::in_each(context, |there, known| {
        let synced = sync(there, args, known.repo.clone())?;
        if context.json { Ok(synced) } else { report(&synced).map(|()| synced) }
    })?;
    let (mut rows, mut warnings) = (Vec::new(), Vec::new());
    for (known, outcome) in &outcomes {
        let mut row = match outcome {
            Ok(synced) => {
                warnings.extend(repos::labelled(known, &synced.warnings));
                json!(synced)
            }
            Err(error) => {
                warnings.push(repos::left_out(known, error));
                json!({ "complete": false, "error": error })
            }
        };
        (row["name"], row["root"]) = (json!(known.name), json!(known.root));
        rows.push(row);
    }
    let complete = outcomes.iter().all(|(_, it)| it.as_ref().is_ok_and(|it| it.complete));
    if context.json {
        terminal::print_json(
            &json!({ "complete": complete, "repositories": rows, "warnings": warnings }),
        )?;
    }
    terminal::warn(&warnings);
    Ok(Status::of_completeness(complete))
}

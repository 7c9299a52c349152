//! `docket repos`, and work in each of them.

use std::path::PathBuf;

use docket_proto::{
    AddRepoParams, Error, ErrorCode, ForgetRepoParams, KnownRepo, Repos, ReposParams, Result, age,
};
use jiff::Timestamp;

use super::Context;
use crate::terminal::table::{self, Fit};
use crate::terminal::{self, ALARM, BOLD, DIM, PLACE, PLAIN, Screen};
use crate::{Status, connection};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the known repositories, each with its clone (the default)
    List,
    /// Make clones known, without using the network
    Add {
        #[arg(value_name = "DIR", default_value = ".")]
        folders: Vec<PathBuf>,
    },
    /// Leave a repository out until it is next added, audited or synced
    Forget {
        /// OWNER/NAME, or the clone's folder
        name: String,
    },
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let (mut screen, mut status) = (Screen::default(), Status::Done);
    let repositories = match args.command.unwrap_or(Command::List) {
        Command::List => {
            let all = connection::call(ReposParams::default())?.repositories;
            describe(&mut screen, &all);
            all
        }
        Command::Add { folders } => {
            let add = |it| {
                connection::call(AddRepoParams::builder().root(context.folder.join(it)).build())
            };
            let mut added = Vec::new();
            for outcome in folders.iter().map(add) {
                match outcome {
                    Ok(own) => added.extend(own.repositories),
                    Err(error) if folders.len() == 1 => return Err(error),
                    Err(error) => (_, status) = (terminal::error(&error), Status::CouldNotRun),
                }
            }
            added.iter().for_each(|it| {
                _ = screen.line(PLAIN, format!("Added {}, in {}.", it.name, it.root.display()))
            });
            added
        }
        Command::Forget { name } => {
            let params = ForgetRepoParams::builder().root(context.folder.clone()).name(name);
            let gone = connection::call(params.build())?.repositories;
            gone.iter().for_each(|it| {
                _ = screen.line(PLAIN, format!("Forgot {}. Its clone is untouched.", it.name))
            });
            gone
        }
    };
    match context.json {
        true => terminal::print_json(&Repos::builder().repositories(repositories).build())?,
        false => screen.print()?,
    }
    Ok(status)
}

fn describe(screen: &mut Screen, all: &[KnownRepo]) {
    if all.is_empty() {
        return terminal::note("No repository is known yet. Run `docket repos add` in a clone.");
    }
    let rows = all.iter().map(|it| {
        let synced = it.coverage.as_ref().and_then(|it| it.synced_at);
        let pulls = it.coverage.as_ref().map(|it| it.merged_pulls.to_string());
        let clone = match it.root.exists() {
            true => (PLACE, it.root.display().to_string()),
            false => (ALARM, format!("{} (gone)", it.root.display())),
        };
        let age = synced.map_or("never".into(), |then| age(then, Timestamp::now()));
        vec![(BOLD, it.name.clone()), clone, (PLAIN, pulls.unwrap_or_default()), (DIM, age)]
    });
    let columns = [
        ("REPOSITORY", Fit::Whole),
        ("CLONE", Fit::CutStart(20)),
        ("MERGED", Fit::Optional),
        ("SYNCED", Fit::Optional),
    ];
    table::add(screen, &columns, &rows.collect::<Vec<_>>(), terminal::width());
}

/// Does `work` in each known repository. One's failure is its own outcome, and stops no other.
pub(super) fn in_each<T>(
    context: &Context,
    mut work: impl FnMut(&Context, &KnownRepo) -> Result<T>,
) -> Result<Vec<(KnownRepo, Result<T>)>> {
    let known = connection::call(ReposParams::default())?.repositories;
    if known.is_empty() {
        let hint = "Run `docket repos add` in a clone.";
        return Err(Error::new(ErrorCode::NotFound, "no repository is known yet", hint));
    }
    let each = known.into_iter().map(|it| {
        let outcome = match it.root.exists() {
            true => work(&Context { folder: it.root.clone(), json: context.json }, &it),
            false => {
                let hint = format!(
                    "Run `docket repos add` in a clone of it, or `docket repos forget {}`.",
                    it.name
                );
                Err(Error::new(
                    ErrorCode::NoRepository,
                    format!("its clone {} is gone", it.root.display()),
                    hint,
                ))
            }
        };
        (it, outcome)
    });
    Ok(each.collect())
}

pub(super) fn left_out(known: &KnownRepo, error: &Error) -> String {
    format!("{} is left out: {error}. {}", known.name, error.hint)
}

pub(super) fn labelled<'a>(
    known: &'a KnownRepo,
    warnings: &'a [String],
) -> impl Iterator<Item = String> {
    warnings.iter().map(|warning| format!("{}: {warning}", known.name))
}

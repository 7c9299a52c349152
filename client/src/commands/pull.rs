//! `docket pr`

use docket_proto::{PullCheck, PullParams, Result, counted};

use super::arguments::{RepoArg, parse_pull};
use super::{Context, list};
use crate::terminal::{self, BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::{Status, connection, writes};

#[derive(clap::Args)]
pub struct Args {
    /// The pull request's number or link [default: that of the current branch]
    #[arg(value_name = "N", value_parser = parse_pull)]
    number: Option<u64>,

    /// Keep one comment on the pull request current. None is posted if there is nothing to say
    #[arg(long)]
    comment: bool,

    /// Show what --comment would send, and send nothing
    #[arg(long, requires = "comment")]
    dry_run: bool,

    /// Exit with status 1 while something that it puts off has no ticket or decision
    #[arg(long, value_name = "WHAT")]
    fail_on: Option<Failing>,

    /// Print the comment's text, as for a job summary
    #[arg(long)]
    markdown: bool,

    #[command(flatten)]
    repo: RepoArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Failing {
    Untracked,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let params = PullParams::builder().root(context.folder.clone()).maybe_repo(args.repo.repo);
    let params = params.maybe_number(args.number).comment(args.comment).dry_run(args.dry_run);
    let check = connection::call(params.build())?;
    match (context.json, args.markdown) {
        (true, _) => terminal::print_json(&check)?,
        (_, true) => terminal::print_text(&format!("{}\n", check.markdown))?,
        _ => describe(&check).wrapped(terminal::width()).print()?,
    }
    terminal::warn(&check.warnings);
    Ok(match args.fail_on {
        _ if writes::has_failure(&check.writes) => Status::CouldNotRun,
        Some(Failing::Untracked) if !check.untracked.is_empty() => Status::CheckFailed,
        _ => Status::Done,
    })
}

fn describe(check: &PullCheck) -> Screen {
    let mut screen = Screen::default();
    screen.line(BOLD, format!("#{} {}", check.pr, check.title));
    let lists = [
        ("It puts off", &check.deferred),
        ("It may put off", &check.possible),
        ("Owed next to its changes", &check.touched),
        ("It closes", &check.settled),
    ];
    for (heading, findings) in lists.iter().filter(|it| !it.1.is_empty()) {
        screen.end_line().line(BOLD.underline(), heading);
        findings.iter().for_each(|finding| list::entry(&mut screen, finding));
    }
    if lists.iter().all(|it| it.1.is_empty()) {
        screen.line(PLAIN, "docket found nothing that it puts off, touches or closes.");
    }
    if let [first, ..] = &check.untracked[..] {
        let count = counted(check.untracked.len(), "deferral");
        screen.end_line().line(
            CAUTION,
            format!("{count} with no ticket or decision: {}", check.untracked.join(", ")),
        );
        screen.line(
            DIM,
            format!("Run `docket file {first} --post`, or `docket dismiss {first} --reason …`."),
        );
    }
    if let [first, ..] = &check.touched[..] {
        screen.end_line().line(
            DIM,
            format!("If it does the work, put `Fixes {}` in its description.", first.id),
        );
    }
    writes::show_planned(&mut screen, &check.writes);
    screen
}

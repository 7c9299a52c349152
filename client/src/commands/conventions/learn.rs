//! `docket conventions learn`

use docket_proto::conventions::{LearnParams, Learned, LearnedHabit, Standing};
use docket_proto::{ModelRequest, Result, counted};

use super::{Context, reader, review, show};
use crate::consent::call_with_consent;
use crate::terminal::{self, BOLD, DIM, GOOD, PLAIN, Screen};
use crate::{Status, wording};

const THREADS_SHOWN: usize = 3;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<reader::Command>,

    /// Show what would be added, and change nothing in the project
    #[arg(long)]
    dry_run: bool,

    /// Take the N best habits, counting those of earlier runs [default: 10]. With --model, stop after N new ones
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    /// Have this model read the threads that no reader has had, and propose rules
    #[arg(long, value_name = "PROFILE")]
    model: Option<String>,

    /// Agree to send review comments to that model
    #[arg(long, requires = "model")]
    consent: bool,

    /// Learn from this indexed repository, and not from the clone's own
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    if let Some(command) = args.command {
        return reader::run(context, command);
    }
    let model =
        args.model.map(|name| ModelRequest::builder().profile(name).consent(args.consent).build());
    let params = LearnParams::builder()
        .root(context.folder.clone())
        .maybe_repo(args.repo)
        .maybe_limit(args.limit)
        .dry_run(args.dry_run)
        .maybe_model(model);
    let mut params = params.build();
    let learned = call_with_consent(&mut params, |params| params.model.as_mut())?;

    terminal::note(&wording::basis(&learned.coverage, None, learned.as_of));
    let unread: u64 = learned.coverage.iter().map(|coverage| coverage.unread_pulls).sum();
    if unread > 0 {
        let pulls = counted(unread, "older merged pull request");
        terminal::note(&format!("Not indexed: {pulls}. `docket sync all` reads the rest."));
    }
    terminal::warn(&learned.warnings);
    show(context, &learned, |screen| describe(screen, &learned, params.model.is_some()))?;
    let is_read = learned.threads_unread == 0 || params.limit.is_some();
    Ok(Status::of_completeness(is_read && learned.coverage.iter().all(|it| it.synced_at.is_some())))
}

fn describe(screen: &mut Screen, learned: &Learned, has_model: bool) {
    let read = counted(learned.threads_read, "thread");
    let accepted = learned.threads_accepted;
    screen.line(PLAIN, format!("Reviewers opened {read}, and authors accepted {accepted}."));
    if learned.habits.is_empty() && !has_model {
        screen.line(
            PLAIN,
            "No habit found. One needs 3 accepted threads across 2 pull requests, \
             and a comment that words it as a general rule.",
        );
    } else {
        habits(screen, &learned.habits, learned.dry_run);
    }
    if learned.beyond_limit > 0 {
        let more = counted(learned.beyond_limit, "weaker habit");
        screen.line(PLAIN, format!("A higher `--limit` takes up to {more} as well."));
    }
    if learned.threads_unread > 0 {
        screen.line(
            PLAIN,
            format!(
                "Still unread: {}. Run it again to go on.",
                counted(learned.threads_unread, "thread")
            ),
        );
    }
    if !has_model {
        screen.line(DIM, "A reader finds many more: `docket conventions learn --model claude`.");
    }
}

pub fn habits(screen: &mut Screen, habits: &[LearnedHabit], dry_run: bool) {
    habits.iter().for_each(|habit| entry(screen.end_line(), habit));
    let count = |standing| habits.iter().filter(|it| it.standing == standing).count();
    let new = counted(count(Standing::New), "candidate");
    let outcome = match (count(Standing::New), dry_run) {
        (0, _) => "No new candidates.".into(),
        (_, true) => format!("Would add {new}. Nothing was written."),
        (_, false) => format!("Added {new}."),
    };
    screen.end_line().line(BOLD, outcome);
    if !dry_run && count(Standing::New) + count(Standing::Candidate) > 0 {
        screen.line(PLAIN, "None is active until you approve it: `docket conventions review`.");
    }
}

fn entry(screen: &mut Screen, habit: &LearnedHabit) {
    let is_new = habit.standing == Standing::New;
    screen.add(if is_new { GOOD } else { DIM }, format!("[{}]", habit.standing));
    screen.line(if is_new { BOLD } else { PLAIN }, format!(" {}", habit.text));
    let (threads, pulls) = (counted(habit.threads, "thread"), counted(habit.pulls, "pull request"));
    let mut facts = format!("{threads} in {pulls}");
    if !is_new && habit.new_threads > 0 {
        facts += &format!(", {} not counted before", habit.new_threads);
    }
    if let Some(model) = &habit.worded_by {
        facts += &format!(", worded by the model {model}");
    }
    screen.line(DIM, facts);
    if is_new {
        review::evidence(screen, &habit.evidence[..habit.evidence.len().min(THREADS_SHOWN)]);
    }
}

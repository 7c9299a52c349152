//! `docket conventions learn`

use docket_proto::conventions::{LEARN_LIMIT, LearnParams, Learned, LearnedHabit, Standing};
use docket_proto::{ModelRequest, Result, counted};

use super::{Context, review, show};
use crate::consent::call_with_consent;
use crate::terminal::{self, BOLD, DIM, GOOD, PLAIN, Screen};
use crate::{Status, wording};

const THREADS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Show what would be added, and change nothing in the project
    #[arg(long)]
    dry_run: bool,

    /// Take the N best habits, counting those of earlier runs
    #[arg(long, value_name = "N", default_value_t = LEARN_LIMIT)]
    limit: usize,

    /// Have the language model of this profile word the new candidates
    #[arg(long, value_name = "PROFILE")]
    model: Option<String>,

    /// Agree to send sentences from review comments to that model
    #[arg(long, requires = "model")]
    consent: bool,

    /// Learn from this indexed repository, and not from the clone's own
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let model =
        args.model.map(|name| ModelRequest::builder().profile(name).consent(args.consent).build());
    let params = LearnParams::builder()
        .root(context.folder.clone())
        .maybe_repo(args.repo)
        .limit(args.limit)
        .dry_run(args.dry_run)
        .maybe_model(model);
    let learned = call_with_consent(&mut params.build(), |params| params.model.as_mut())?;

    terminal::note(&wording::basis(&learned.coverage, None, learned.as_of));
    let unread: u64 = learned.coverage.iter().map(|coverage| coverage.unread_pulls).sum();
    if unread > 0 {
        let pulls = counted(unread, "older merged pull request");
        terminal::note(&format!("Not indexed: {pulls}. `docket sync all` reads the rest."));
    }
    terminal::warn(&learned.warnings);
    show(context, &learned, |screen| describe(screen, &learned))?;
    Ok(Status::of_completeness(learned.coverage.iter().all(|it| it.synced_at.is_some())))
}

fn describe(screen: &mut Screen, learned: &Learned) {
    let read = counted(learned.threads_read, "thread");
    let accepted = learned.threads_accepted;
    screen.line(PLAIN, format!("Reviewers opened {read}, and authors accepted {accepted}."));
    if learned.habits.is_empty() {
        screen.line(
            PLAIN,
            "No habit found. One needs 3 accepted threads across 2 pull requests, \
             and a comment that words it as a general rule.",
        );
        return;
    }
    learned.habits.iter().for_each(|habit| entry(screen.end_line(), habit));

    let count = |standing| learned.habits.iter().filter(|it| it.standing == standing).count();
    let new = counted(count(Standing::New), "candidate");
    let outcome = match (count(Standing::New), learned.dry_run) {
        (0, _) => "No new candidates.".into(),
        (_, true) => format!("Would add {new}. Nothing was written."),
        (_, false) => format!("Added {new}."),
    };
    screen.end_line().line(BOLD, outcome);
    if learned.beyond_limit > 0 {
        let more = counted(learned.beyond_limit, "weaker habit");
        screen.line(PLAIN, format!("A higher `--limit` takes up to {more} as well."));
    }
    if !learned.dry_run && count(Standing::New) + count(Standing::Candidate) > 0 {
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

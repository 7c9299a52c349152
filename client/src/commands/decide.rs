//! `docket done`, `confirm`, `dismiss`, `snooze`, `reopen` and `edit`

use std::path::PathBuf;

use clap::ArgGroup;
use docket_proto::{
    Choice, DecideParams, Decided, EditParams, Error, ErrorCode, Finding, JudgmentKind, Priority,
    Result,
};

use super::Context;
use super::arguments::{FindingArgs, Level, RepoArg, parse_days};
use crate::terminal::{self, PLAIN, Screen};
use crate::{Status, connection, wording};

pub const DEFAULT_SNOOZE: &str = "30d";

#[derive(clap::Args)]
pub struct Findings {
    /// The findings' ids, or links to their comments
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,

    #[command(flatten)]
    repo: RepoArg,
}

#[derive(clap::Args)]
pub struct DoneArgs {
    #[command(flatten)]
    findings: Findings,
    /// The commit that did the work
    #[arg(long, value_name = "REV")]
    commit: Option<String>,
    /// How it was done
    #[arg(long)]
    reason: Option<String>,
}

#[derive(clap::Args)]
pub struct ConfirmArgs {
    #[command(flatten)]
    findings: Findings,
    /// What is still missing
    #[arg(long)]
    reason: Option<String>,
}

#[derive(clap::Args)]
pub struct DismissArgs {
    #[command(flatten)]
    findings: Findings,
    /// Why it will not be done
    #[arg(long)]
    reason: String,
}

#[derive(clap::Args)]
pub struct SnoozeArgs {
    /// The findings' ids or links, and last the number of days, such as 90d [default: 30d]
    #[arg(value_name = "ID", required = true)]
    words: Vec<String>,
    /// Why it can wait
    #[arg(long)]
    reason: Option<String>,
    #[command(flatten)]
    repo: RepoArg,
}

#[derive(clap::Args)]
#[command(group = ArgGroup::new("change").multiple(true).required(true))]
#[command(after_help = "An empty value, as in --title '', takes that one edit back.")]
pub struct EditArgs {
    #[command(flatten)]
    finding: FindingArgs,
    /// What is to be done
    #[arg(long, group = "change")]
    title: Option<String>,
    /// How urgent it is
    #[arg(long, group = "change", ignore_case = true)]
    priority: Option<Level>,
    /// Where the work belongs. The place then follows the code
    #[arg(long, group = "change", value_name = "PATH:LINE")]
    at: Option<String>,
    /// Who is to do it
    #[arg(long, group = "change", value_name = "LOGIN")]
    assignee: Option<String>,
    /// Take back all earlier edits
    #[arg(long, group = "change")]
    reset: bool,
}

pub fn done(context: &Context, args: DoneArgs) -> Result<Status> {
    let mut params = params(context, args.findings, Choice::Done, args.reason);
    params.commit = args.commit;
    run(context, params)
}

pub fn confirm(context: &Context, args: ConfirmArgs) -> Result<Status> {
    run(context, params(context, args.findings, Choice::Confirm, args.reason))
}

pub fn dismiss(context: &Context, args: DismissArgs) -> Result<Status> {
    run(context, params(context, args.findings, Choice::Dismiss, Some(args.reason)))
}

pub fn snooze(
    context: &Context,
    SnoozeArgs { words: mut ids, reason, repo }: SnoozeArgs,
) -> Result<Status> {
    let has_several = ids.len() > 1;
    let length = ids
        .pop_if(|last| has_several && !could_name_a_finding(last))
        .unwrap_or(DEFAULT_SNOOZE.into());
    let days = parse_days(&length).map_err(|hint| {
        Error::new(ErrorCode::Usage, format!("`{length}` is no length for a snooze"), hint)
    })?;
    run(context, params(context, Findings { ids, repo }, Choice::Snooze { days }, reason))
}

/// An id or a link starts with a letter and has a digit. A comment's number is longer than a snooze's.
fn could_name_a_finding(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    (word.starts_with(char::is_alphabetic) && digits > 0) || (digits == word.len() && digits > 4)
}

pub fn reopen(context: &Context, findings: Findings) -> Result<Status> {
    run(context, params(context, findings, Choice::Reopen, None))
}

pub fn edit(context: &Context, args: EditArgs) -> Result<Status> {
    let params = EditParams::builder()
        .root(context.folder.clone())
        .maybe_repo(args.finding.repo.repo)
        .id(args.finding.id)
        .maybe_title(args.title)
        .maybe_priority(args.priority.map(Priority::from))
        .maybe_at(args.at)
        .maybe_assignee(args.assignee)
        .reset(args.reset);
    present(context, &connection::call(params.build())?, wording::edited)
}

fn params(
    context: &Context,
    Findings { ids, repo }: Findings,
    choice: Choice,
    reason: Option<String>,
) -> DecideParams {
    let mut ids = ids.into_iter();
    let params = DecideParams::builder().root(context.folder.clone()).maybe_repo(repo.repo);
    params
        .id(ids.next().unwrap_or_default())
        .ids(ids.collect())
        .choice(choice)
        .maybe_reason(reason)
        .build()
}

fn run(context: &Context, params: DecideParams) -> Result<Status> {
    let choice = params.choice;
    let decided = connection::call(params)?;
    present(context, &decided, |finding| outcome(choice, finding, &decided.files))
}

fn present(
    context: &Context,
    decided: &Decided,
    outcome: impl Fn(&Finding) -> String,
) -> Result<Status> {
    if context.json {
        terminal::print_json(decided)?;
    } else {
        let mut screen = Screen::default();
        for finding in &decided.findings {
            screen.line(PLAIN, outcome(finding));
        }
        wording::to_commit(&decided.files, &context.folder)
            .iter()
            .for_each(|line| _ = screen.line(PLAIN, line));
        screen.print()?;
    }
    terminal::warn(&decided.warnings);
    decided.errors.iter().for_each(terminal::error);
    Ok(if decided.errors.is_empty() { Status::Done } else { Status::CouldNotRun })
}

/// `files` are those that the decision changed.
pub(super) fn outcome(choice: Choice, finding: &Finding, files: &[PathBuf]) -> String {
    let id = &finding.id;
    let until = finding.decision.as_ref().and_then(|decision| decision.until);
    let has_changed = files.iter().any(|file| {
        finding.ids().any(|id| file.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(id)))
    });
    let is_closed_otherwise = finding
        .judgment
        .as_ref()
        .is_some_and(|it| !finding.is_open() && it.kind != JudgmentKind::Confirmed);
    let way_back = if is_closed_otherwise {
        format!(" It is still off the list: `docket confirm {id}` brings it back.")
    } else {
        String::new()
    };
    match (choice, until) {
        (Choice::Done, _) => format!("Marked {id} as done."),
        (Choice::Confirm, _) => format!("Confirmed {id} as owed."),
        (Choice::Dismiss, _) => format!("Dismissed {id}."),
        (_, Some(until)) => format!("Snoozed {id} until {}.", wording::date(until)),
        _ if has_changed => format!("Reopened {id}.{way_back}"),
        _ => format!("{id} had no decision to take back.{way_back}"),
    }
}

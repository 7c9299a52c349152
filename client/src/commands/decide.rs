//! `docket dismiss`, `docket snooze` and `docket reopen`

use docket_proto::{Choice, DecideParams, Decided, Result};

use super::Context;
use super::arguments::{FindingArgs, parse_days};
use crate::terminal::{self, PLAIN, Screen};
use crate::{Status, connection, wording};

#[derive(clap::Args)]
pub struct DismissArgs {
    #[command(flatten)]
    finding: FindingArgs,
    /// Why it will not be done
    #[arg(long)]
    reason: String,
}

#[derive(clap::Args)]
pub struct SnoozeArgs {
    #[command(flatten)]
    finding: FindingArgs,
    /// For how many days
    #[arg(default_value = "30d", value_parser = parse_days)]
    days: u32,
    /// Why it can wait
    #[arg(long)]
    reason: Option<String>,
}

pub fn dismiss(context: &Context, args: DismissArgs) -> Result<Status> {
    run(context, args.finding, Choice::Dismiss, Some(args.reason))
}

pub fn snooze(context: &Context, args: SnoozeArgs) -> Result<Status> {
    run(context, args.finding, Choice::Snooze { days: args.days }, args.reason)
}

pub fn reopen(context: &Context, finding: FindingArgs) -> Result<Status> {
    run(context, finding, Choice::Reopen, None)
}

fn run(
    context: &Context,
    args: FindingArgs,
    choice: Choice,
    reason: Option<String>,
) -> Result<Status> {
    let decided = record(context, args, choice, reason)?;
    if context.json {
        terminal::print_json(&decided)?;
    } else {
        let mut screen = Screen::default();
        screen.line(PLAIN, outcome(&decided));
        for file in &decided.files {
            screen.line(
                PLAIN,
                format!(
                    "Commit {} to share that.",
                    file.strip_prefix(&context.folder).unwrap_or(file).display()
                ),
            );
        }
        screen.print()?;
    }
    terminal::warn(&decided.warnings);
    Ok(Status::Done)
}

pub(super) fn record(
    context: &Context,
    args: FindingArgs,
    choice: Choice,
    reason: Option<String>,
) -> Result<Decided> {
    let params = DecideParams::builder().root(context.folder.clone()).maybe_repo(args.repo.repo);
    connection::call(params.id(args.id).choice(choice).maybe_reason(reason).build())
}

pub(super) fn outcome(decided: &Decided) -> String {
    let id = &decided.finding.id;
    match decided.finding.decision.as_ref().map(|decision| decision.until) {
        Some(Some(until)) => format!("Snoozed {id} until {}.", wording::date(until)),
        Some(None) => format!("Dismissed {id}."),
        None if decided.files.is_empty() => format!("{id} was neither dismissed nor snoozed."),
        None => format!("Reopened {id}."),
    }
}

//! `docket conventions`. These comments are the text of `--help`.

mod change;
mod learn;
mod list;
mod observe;
mod reader;
mod review;
mod status;

use clap::Subcommand;
use docket_proto::Result;
use docket_proto::conventions::{ConventionsParams, Ruling};
use serde::Serialize;

use super::Context;
use crate::terminal::{self, Screen};
use crate::{Status, connection};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Go through the candidates one at a time, and approve, reject or edit each
    ///
    /// Each decision is on disk before the next candidate is shown. Without a terminal the answers
    /// are read from standard input, a line each: approve, reject, skip, quit, or edit and then the
    /// new text.
    Review,
    /// List the conventions, candidates, anti-patterns and rejections
    List,
    /// Sum up the whole lifecycle
    Status,
    /// Tell what became of one convention or candidate
    History {
        /// The whole text of the convention or candidate
        text: String,
    },
    /// Approve a candidate that is ready for review
    Approve {
        /// The candidate's whole text
        text: String,
    },
    /// Reject a candidate that is ready for review, so that it does not come back
    Reject {
        /// The candidate's whole text
        text: String,
    },
    /// Approve a candidate in other words, or reword an active rule
    #[command(visible_alias = "reword")]
    Edit {
        /// The whole text of the candidate or rule
        text: String,
        /// What it should say
        new_text: String,
    },
    /// Make one entry of several wordings of a habit
    Merge {
        /// The candidate or active convention that stays
        text: String,
        /// The candidates that join it
        #[arg(required = true)]
        others: Vec<String>,
    },
    /// Take an active rule away from agents, for good or until you add it again
    Retire {
        /// The rule's whole text
        text: String,
    },
    /// Lift a rejection, so that the text can become a candidate again
    Unreject {
        /// The whole text that was rejected
        text: String,
    },
    /// Make a rule of your own active, with no review
    Add {
        /// At most 500 characters
        text: String,
        /// List it under "Do NOT"
        #[arg(long)]
        anti_pattern: bool,
    },
    /// Report a habit of the project, as an agent does
    Observe(observe::Args),
    /// Make candidates of the feedback that reviewers keep giving and authors accept
    ///
    /// It reads the indexed threads of merged pull requests: offline, with --model, or through an
    /// agent that runs `next` and `record`. Running it again adds nothing
    /// twice, and nothing becomes active until you approve it.
    Learn(learn::Args),
    /// Write the active conventions to CLAUDE.md or AGENTS.md now, not at the next session start
    Deliver,
    /// Delete .auto-context, the rule files and the managed block
    Reset {
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    match args.command {
        Command::Review => review::run(context),
        Command::List => list::list(context),
        Command::Status => status::run(context),
        Command::History { text } => list::history(context, text),
        Command::Approve { text } => review::one(context, text, Ruling::Approve, None),
        Command::Reject { text } => review::one(context, text, Ruling::Reject, None),
        Command::Edit { text, new_text } => {
            review::one(context, text, Ruling::Approve, Some(new_text))
        }
        Command::Merge { text, others } => change::merge(context, text, others),
        Command::Retire { text } => change::retire(context, text),
        Command::Unreject { text } => change::unreject(context, text),
        Command::Add { text, anti_pattern } => change::add(context, text, anti_pattern),
        Command::Observe(args) => observe::run(context, args),
        Command::Learn(args) => learn::run(context, args),
        Command::Deliver => change::deliver(context),
        Command::Reset { yes } => change::reset(context, yes),
    }
}

/// Prints an answer as JSON, or as `describe` words it.
fn show(
    context: &Context,
    answer: &impl Serialize,
    describe: impl FnOnce(&mut Screen),
) -> Result<Status> {
    if context.json {
        terminal::print_json(answer)?;
    } else {
        let mut screen = Screen::default();
        describe(&mut screen);
        screen.print()?;
    }
    Ok(Status::Done)
}

/// After a change to the active rules, which stands whether or not this can be asked.
fn warn_of_contradictions(context: &Context) {
    if let Ok(all) =
        connection::call(ConventionsParams::builder().root(context.folder.clone()).build())
    {
        terminal::warn(&all.contradictions);
    }
}

fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or("unknown".into(), |value| value.to_string())
}

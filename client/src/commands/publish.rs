//! `docket file` and `docket post`: show the plan, ask, and send no more than that.

use docket_proto::{
    Error, ErrorCode, IssueSelection, Priority, Publish, PublishParams, Published, Result,
    WriteStatus, counted,
};

use super::arguments::{Order, Selection};
use super::{Context, list};
use crate::terminal::{self, Screen};
use crate::{Status, connection, writes};

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| paths.value_name("ID|PATH").help("These findings, by id or link, or those in these files or folders")))]
pub struct Shared {
    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    order: Order,

    /// Send without asking
    #[arg(long, short)]
    yes: bool,

    /// Show exactly what would be sent, and send nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct FileArgs {
    #[command(flatten)]
    shared: Shared,

    /// Give each issue these labels; an empty one gives none [default: review-debt]
    #[arg(long = "label", value_name = "LABEL", value_delimiter = ',')]
    labels: Option<Vec<String>>,

    /// Assign each issue to this login [default: the finding's assignee]
    #[arg(long, value_name = "LOGIN")]
    assignee: Option<String>,

    /// Assign each issue to its finding's owner
    #[arg(long, conflicts_with = "assignee")]
    assign_owner: bool,

    /// Let the findings of one pull request share an issue, with a checklist
    #[arg(long)]
    by_pr: bool,

    /// Also reply on each thread with the number of its issue
    #[arg(long)]
    post: bool,
}

#[derive(clap::Args)]
pub struct PostArgs {
    #[command(flatten)]
    shared: Shared,

    /// Leave out the replies that would only say "acknowledged"
    #[arg(long)]
    no_acknowledge: bool,
}

pub fn file(context: &Context, args: FileArgs) -> Result<Status> {
    let given = |all: Vec<String>| {
        all.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
    };
    let publish = Publish::builder()
        .issues(IssueSelection::From(Priority::Low))
        .maybe_labels(args.labels.map(given))
        .maybe_assignee(args.assignee)
        .assign_owner(args.assign_owner)
        .by_pull(args.by_pr)
        .markers(args.post)
        .without_acknowledging(true);
    run(context, args.shared, publish.build())
}

pub fn post(context: &Context, args: PostArgs) -> Result<Status> {
    run(
        context,
        args.shared,
        Publish::builder().markers(true).without_acknowledging(args.no_acknowledge).build(),
    )
}

fn run(context: &Context, mut args: Shared, publish: Publish) -> Result<Status> {
    // A mistyped path must not pass for a choice of nothing, so what is not there is taken for an id.
    let ids = args
        .selection
        .paths
        .extract_if(.., |it| context.folder.join(it).symlink_metadata().is_err());
    let ids: Vec<_> = ids.map(|it| it.to_string_lossy().into_owned()).collect();
    if !ids.is_empty() && (!args.selection.paths.is_empty() || args.selection.changed.is_some()) {
        return Err(Error::new(
            ErrorCode::Usage,
            format!("{} is no path", ids[0]),
            "Give ids or paths, not both.",
        ));
    }
    let selection = list::params(context, args.selection, args.order)?;
    let mut params =
        PublishParams::builder().selection(selection).ids(ids).publish(publish).build();
    params.publish.dry_run = args.dry_run || !args.yes;
    let mut answer = connection::call(params.clone())?;
    terminal::warn(&answer.warnings);

    let count = writes::planned(&answer.writes).count();
    if !args.dry_run && count > 0 {
        let mut plan = Screen::default();
        writes::outline_planned(&mut plan, &answer.writes, terminal::width());
        plan.print_aside();
        if !terminal::confirm(&format!("Send {} to GitHub?", counted(count, "write"))) {
            let hint = "Answer y, or give `--yes`. `--dry-run` shows each text whole.";
            return Err(Error::new(ErrorCode::Usage, "nothing was sent", hint));
        }
        // Only what was shown, whatever has come up since.
        params.ids = writes::planned(&answer.writes).flat_map(writes::ids).collect();
        params.publish.dry_run = false;
        let plan = std::mem::replace(&mut answer, connection::call(params)?);
        let unplanned = plan.writes.into_iter().filter(|it| it.status == WriteStatus::Failed);
        answer.writes.extend(unplanned);
        let new = answer.warnings.iter().filter(|it| !plan.warnings.contains(it));
        terminal::warn(&new.cloned().collect::<Vec<_>>());
    }
    present(context, &answer)
}

fn present(context: &Context, answer: &Published) -> Result<Status> {
    if context.json {
        terminal::print_json(answer)?;
    } else {
        let mut screen = Screen::default();
        writes::show_planned(&mut screen, &answer.writes);
        screen.print()?;
    }
    match answer.writes.is_empty() {
        _ if !answer.complete => {}
        true => terminal::note("No chosen finding needs a write."),
        false => writes::summarise(&answer.writes),
    }
    Ok(if writes::has_failure(&answer.writes) {
        Status::CouldNotRun
    } else {
        Status::of_completeness(answer.complete)
    })
}

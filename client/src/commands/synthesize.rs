//! `docket synthesize`

use std::time::Duration;

use docket_base::PathExt;
use docket_proto::synthesis::{ReviewSummary, ReviewsParams, Synthesis, SynthesizeParams};
use docket_proto::{Error, ErrorCode, Result, Topic, WaitParams, counted};

use super::Context;
use crate::terminal::{self, BOLD, CAUTION, DIM, PLACE, PLAIN, Screen};
use crate::{Status, connection};

/// How long a watch waits after an error before it tries again.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// The review's slug, or its meta-plan's name or path [default: the only review]
    slug: Option<String>,
    /// Keep the file current as slices change, until interrupted
    #[arg(long)]
    watch: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    if args.watch && context.json {
        let message = "--json prints one document, and --watch never ends";
        let hint = "Leave one out. Programs can call `changes.wait` on the daemon's socket.";
        return Err(Error::new(ErrorCode::Usage, message, hint));
    }
    let review = match args.slug {
        None if terminal::can_ask() && !context.json => ask(context)?,
        slug => slug,
    };
    let params =
        SynthesizeParams::builder().root(context.folder.clone()).maybe_review(review).build();
    if args.watch {
        return watch(context, params);
    }
    let synthesis = connection::call(params)?;
    warn(&synthesis);
    if context.json { terminal::print_json(&synthesis) } else { report(context, &synthesis) }?;
    Ok(Status::Done)
}

/// None if there is nothing to choose.
fn ask(context: &Context) -> Result<Option<String>> {
    let mut reviews =
        connection::call(ReviewsParams::builder().root(context.folder.clone()).build())?.reviews;
    reviews.retain(ReviewSummary::has_begun);
    if reviews.len() < 2 {
        return Ok(None);
    }
    let mut screen = Screen::default();
    let width = reviews.iter().map(|review| review.slug.len()).max().unwrap_or_default();
    for (review, number) in reviews.iter().zip(1..) {
        let slices = counted(review.included + review.failed + review.not_reviewed, "slice");
        let open = counted(review.open_findings, "open finding");
        screen.add(PLAIN, format!("{number:>3}  ")).add(BOLD, format!("{:width$}", review.slug));
        screen.line(DIM, format!("  {}, {slices}, {open}", review.branch));
    }
    screen.print_aside();

    let question = format!("Which review? [1-{}] ", reviews.len());
    while let Some(answer) = terminal::ask(&question).filter(|answer| !answer.is_empty()) {
        let by_number = || reviews.get(answer.parse::<usize>().ok()?.checked_sub(1)?);
        if let Some(review) = reviews.iter().find(|review| review.slug == answer).or_else(by_number)
        {
            return Ok(Some(review.slug.clone()));
        }
        terminal::note("Type a number or a slug from the list, or nothing to leave.");
    }
    let hint = format!("Name one, as in `docket synthesize {}`.", reviews[0].slug);
    Err(Error::new(ErrorCode::Usage, "no review was chosen", hint))
}

/// Only the first run can fail. After that an error is shown, and the next change may mend it.
fn watch(context: &Context, mut params: SynthesizeParams) -> Result<Status> {
    let wait = |since| {
        let params = WaitParams::builder().root(context.folder.clone()).topic(Topic::Slices);
        connection::call_quietly(params.maybe_since(since).build())
    };
    let mut clock = wait(None)?;
    let mut shown = Ok(connection::call(params.clone())?);
    show(context, &shown)?;
    terminal::warn(&clock.warnings);
    terminal::note("Watching the slices. Ctrl-C stops.");
    params.only_if_changed = true;

    loop {
        // Another review may begin, and must not make this one ambiguous.
        if let Ok(it) = &shown
            && it.included.len() + it.failed.len() > 0
        {
            params.review.get_or_insert_with(|| it.slug.clone());
        }
        // An error may pass without any slice changing, so after one nothing is waited for.
        let since = shown.is_ok().then(|| clock.clock.clone());
        let outcome = wait(since).and_then(|next| {
            if next.warnings != clock.warnings {
                terminal::warn(&next.warnings);
            }
            clock = next;
            connection::call_quietly(params.clone())
        });
        let is_news = match (&outcome, &shown) {
            (Ok(new), Ok(old)) => new.written || new.warnings != old.warnings,
            (new, old) => new != old,
        };
        if is_news {
            show(context, &outcome)?;
        }
        if outcome.is_err() {
            std::thread::sleep(RETRY_PAUSE);
        }
        shown = outcome;
    }
}

fn show(context: &Context, outcome: &Result<Synthesis>) -> Result<()> {
    match outcome {
        Ok(synthesis) => {
            warn(synthesis);
            report(context, synthesis)
        }
        Err(error) => {
            terminal::error(error);
            Ok(())
        }
    }
}

fn warn(synthesis: &Synthesis) {
    terminal::warn(&synthesis.warnings.iter().map(ToString::to_string).collect::<Vec<_>>());
}

fn report(context: &Context, synthesis: &Synthesis) -> Result<()> {
    let path = synthesis.root.join(&synthesis.output);
    let here = context.folder.real_path().unwrap_or_default();
    let mut screen = Screen::default();
    screen.add(PLAIN, if synthesis.written { "Wrote " } else { "Still current: " });
    screen.line(PLACE, path.strip_prefix(here).unwrap_or(&path).display());

    screen.add(BOLD, synthesis.counts);
    match synthesis.included.len() {
        0 => screen.line(CAUTION, ": no slices reviewed yet"),
        slices => screen.line(PLAIN, format!(" open in {}", counted(slices, "slice"))),
    };
    if !synthesis.failed.is_empty() {
        let slices =
            synthesis.failed.iter().map(|it| format!("{} {} ({})", it.number, it.name, it.reason));
        screen.add(CAUTION, counted(synthesis.failed.len(), "failed slice"));
        screen.line(PLAIN, format!(": {}", slices.collect::<Vec<_>>().join(", ")));
    }
    screen.line(PLAIN, "Mark each fix in its slice, and run `docket synthesize` again.").print()?;
    if !synthesis.deferred.is_empty() {
        let ids: Vec<_> = synthesis.deferred.iter().map(|it| it.id.as_str()).collect();
        terminal::note(&format!("Deferred, and kept in `docket list`: {}.", ids.join(", ")));
    }
    Ok(())
}

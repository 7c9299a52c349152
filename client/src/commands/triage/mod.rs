//! `docket triage`: the open findings that nobody has decided, each answer saved at once.

mod keys;
mod lines;
mod outside;
mod screen;
mod sitting;
mod view;
mod workers;

use std::io::IsTerminal;
use std::path::PathBuf;

use docket_proto::{
    Choice, DecideParams, Decided, Finding, FindingDetail, JudgmentKind, ListParams, Result,
    ShowParams, Sort, counted,
};
use serde::Serialize;

use super::arguments::{Order, Selection};
use super::{Context, list, repos};
use crate::terminal::{self, PLAIN, Screen};
use crate::{Status, connection, wording};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    order: Order,

    /// Cover every known repository
    #[arg(long, conflicts_with_all = ["paths", "changed", "repo"])]
    all_repos: bool,
}

/// A finding, and the clone in which it is decided.
#[derive(Clone)]
struct Item {
    finding: Finding,
    root: PathBuf,
    repo: Option<String>,
}

#[derive(Default, Serialize)]
struct Tally {
    dismissed: Vec<String>,
    snoozed: Vec<String>,
    done: Vec<String>,
    confirmed: Vec<String>,
    kept: Vec<String>,
    unseen: usize,
    #[serde(skip)]
    has_edits: bool,
    /// Set if the sitting did not end well.
    #[serde(skip)]
    status: Option<Status>,
}

pub fn run(context: &Context, Args { selection, order, all_repos }: Args) -> Result<Status> {
    let is_full_screen = terminal::is_interactive()
        && std::io::stdin().is_terminal()
        && !context.json
        && std::env::var("TERM").ok().is_none_or(|it| it != "dumb");
    let (mut items, mut warnings) =
        gather(context, list::params(context, selection, Order::default())?, all_repos)?;
    let recorded = items.extract_if(.., |it| it.finding.record.is_some()).count();
    if recorded > 0 {
        let count = counted(recorded, "finding");
        warnings.push(format!("Left out {count} of gates and slices, whose own files decide."));
    }
    terminal::warn(&warnings);
    let all = wording::open_count(&items.iter().map(|it| it.finding.clone()).collect::<Vec<_>>());
    let is_confirmed =
        |it: &Finding| it.judgment.as_ref().is_some_and(|it| it.kind == JudgmentKind::Confirmed);
    let confirmed = items.extract_if(.., |it| is_confirmed(&it.finding)).count();
    let mut queued = items.extract_if(.., |it| it.finding.queued).count();
    let earlier = [(confirmed, "confirmed"), (queued, "queued")].into_iter().filter(|it| it.0 > 0);
    let earlier: String = earlier.map(|(count, how)| format!(", {count} {how} before")).collect();
    if let Some(sort) = order.sort.or(all_repos.then_some(Sort::Priority)) {
        items.sort_by(|one, other| sort.compare(&one.finding, &other.finding));
    }
    items.sort_by_key(|it| it.finding.pending);
    let beyond = items.drain(items.len().min(order.limit.unwrap_or(usize::MAX))..).count();

    let mut tally = match is_full_screen && !items.is_empty() {
        true => screen::run(&mut items, warnings.len())?,
        false => lines::run(context, &items)?,
    };
    tally.unseen += beyond;
    queued += items.iter().filter(|it| it.finding.queued).count();
    match context.json {
        true => terminal::print_json(&tally)?,
        false => summary(&tally, &all, &earlier, queued).print()?,
    }
    Ok(tally.status.unwrap_or(Status::Done))
}

fn gather(
    context: &Context,
    params: ListParams,
    all_repos: bool,
) -> Result<(Vec<Item>, Vec<String>)> {
    let ask = |params: ListParams| -> Result<(Vec<Item>, Vec<String>)> {
        let (given, repo) = (params.root.clone(), params.repo.clone());
        let list = connection::call(params)?;
        let root = list.root.unwrap_or(given);
        let items = list.findings.into_iter().map(|finding| Item {
            finding,
            root: root.clone(),
            repo: repo.clone(),
        });
        Ok((items.collect(), list.warnings))
    };
    if !all_repos {
        return ask(params);
    }
    let (mut items, mut warnings) = (Vec::new(), Vec::new());
    let outcomes = repos::in_each(context, |_, known| {
        let mut own = params.clone();
        (own.root, own.repo) = (known.root.clone(), known.repo.clone());
        ask(own)
    })?;
    for (known, outcome) in outcomes {
        match outcome {
            Ok((own, own_warnings)) => {
                items.extend(own);
                warnings.extend(repos::labelled(&known, &own_warnings));
            }
            Err(error) => warnings.push(repos::left_out(&known, &error)),
        }
    }
    Ok((items, warnings))
}

fn summary(tally: &Tally, all: &str, earlier: &str, queued: usize) -> Screen {
    let Tally { dismissed, snoozed, done, confirmed, kept, unseen, has_edits, .. } = tally;
    let [dismissed, snoozed, done, confirmed, kept] =
        [dismissed, snoozed, done, confirmed, kept].map(Vec::len);
    let mut screen = Screen::default();
    screen.line(PLAIN, format!("Of {all}: {done} done, {confirmed} confirmed, {dismissed} dismissed, {snoozed} snoozed, {kept} kept, {unseen} not seen{earlier}."));
    if *has_edits || done + confirmed + dismissed + snoozed > 0 {
        screen.line(
            PLAIN,
            format!(
                "Commit {} to share them.",
                if *has_edits { ".docket" } else { ".docket/decisions" }
            ),
        );
    }
    if queued > 0 {
        screen
            .line(PLAIN, format!("Queued for filing: {queued}. Next, run `docket file --queued`."));
    }
    screen.wrapped(terminal::width())
}

impl Item {
    fn detail(&self) -> Result<FindingDetail> {
        let params = ShowParams::builder().root(self.root.clone()).maybe_repo(self.repo.clone());
        connection::call_quietly(params.id(self.finding.id.clone()).build())
    }

    fn decide(&self, choice: Choice, reason: Option<String>) -> Result<Decided> {
        let params = DecideParams::builder().root(self.root.clone()).maybe_repo(self.repo.clone());
        connection::call_quietly(
            params.id(self.finding.id.clone()).choice(choice).maybe_reason(reason).build(),
        )
    }
}

impl Tally {
    fn note(&mut self, choice: Choice, id: String) {
        match choice {
            Choice::Dismiss => self.dismissed.push(id),
            Choice::Done => self.done.push(id),
            Choice::Confirm => self.confirmed.push(id),
            _ => self.snoozed.push(id),
        }
    }
}

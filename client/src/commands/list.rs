//! `docket list`

use std::path::PathBuf;

use anstyle::Style;
use docket_proto::{
    Changed, Classification, Confidence, Evidence, Filter, Finding, ListParams, Period, Priority,
    Result, ViewerParams, counted,
};
use jiff::Timestamp;

use super::Context;
use super::arguments::{Order, Selection};
use crate::report::findings_sarif;
use crate::terminal::table::{self, Fit};
use crate::terminal::{self, ALARM, BOLD, CAUTION, DIM, GOOD, PLACE, PLAIN, Screen};
use crate::{Status, connection, wording};

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    order: Order,

    /// Also list possible deferrals, and findings that are RESOLVED, STALE or silenced
    #[arg(long)]
    all: bool,

    /// Cover every known repository
    #[arg(long, conflicts_with_all = ["paths", "changed", "repo"])]
    all_repos: bool,

    /// Print the owed findings in this format, for code scanning
    #[arg(long, conflicts_with_all = ["all", "all_repos"])]
    format: Option<Format>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    Sarif,
}

impl Args {
    /// `list PATH…`
    pub fn of_paths(paths: Vec<PathBuf>) -> Self {
        Self { selection: Selection { paths, ..Selection::default() }, ..Self::default() }
    }
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let mut params = params(context, args.selection, args.order)?;
    (params.all, params.all_repos) = (args.all, args.all_repos);
    let list = connection::call(params)?;
    if args.format == Some(Format::Sarif) {
        terminal::print_text(&findings_sarif::of_list(&list, Timestamp::now())?)?;
    } else if context.json {
        terminal::print_json(&list)?;
    } else {
        let mut screen = Screen::default();
        match terminal::width() {
            Some(_) if list.findings.is_empty() => {}
            Some(width) => aligned(&mut screen, &list.findings, args.all_repos, width),
            None => rows(&mut screen, &list.findings, args.all_repos),
        }
        screen.print()?;
        if !list.coverage.is_empty() || !list.findings.is_empty() || list.warnings.is_empty() {
            let count = match args.all {
                true => counted(list.findings.len(), "finding"),
                false => wording::open_count(&list.findings),
            };
            let basis = wording::basis(&list.coverage, list.commit.as_deref(), Timestamp::now());
            let more = (list.omitted > 0).then(|| format!(", and {} beyond --limit", list.omitted));
            let mut footer = Screen::default();
            footer.line(PLAIN, format!("{count}{}. {basis}", more.unwrap_or_default()).trim_end());
            footer.wrapped(terminal::width()).print_aside();
        }
    }
    terminal::warn(&list.warnings);
    Ok(Status::Done)
}

pub(super) fn params(context: &Context, selection: Selection, order: Order) -> Result<ListParams> {
    let viewer = || connection::call(ViewerParams::builder().root(context.folder.clone()).build());
    let filter = Filter::builder()
        .maybe_owner(selection.mine.then(viewer).transpose()?.or(selection.owner))
        .maybe_pr(selection.pr)
        .maybe_judged_by(selection.judged_by)
        .queued(selection.queued)
        .maybe_priority(selection.priority.map(Priority::from))
        .maybe_author(selection.author)
        .maybe_older_than(selection.older_than.map(Period::Days))
        .maybe_newer_than(selection.newer_than.map(Period::Days))
        .maybe_source(selection.source);
    Ok(ListParams::builder()
        .maybe_sort(order.sort)
        .maybe_limit(order.limit)
        .root(context.folder.clone())
        .maybe_repo(selection.repo.repo)
        .paths(selection.paths)
        .maybe_changed(selection.changed.map(|base| Changed::builder().maybe_base(base).build()))
        .filter(filter.build())
        .build())
}

/// The one word that says most about a finding: its priority while it is owed.
pub(super) fn badge(finding: &Finding) -> (Style, &'static str) {
    match (finding.classification, finding.priority) {
        (Classification::Valid, priority @ Priority::High) => (ALARM, priority.label()),
        (Classification::Valid, priority @ Priority::Medium) => (CAUTION, priority.label()),
        (Classification::Valid, priority) => (BOLD, priority.label()),
        (Classification::Resolved, _) => (GOOD, finding.classification.label()),
        (other, _) => (DIM, other.label()),
    }
}

fn remarks(finding: &Finding) -> String {
    let mut remarks = vec![finding.id.clone(), wording::origin(finding)];
    remarks.extend(finding.pending.then(|| "pending".into()));
    remarks.extend((finding.confidence == Confidence::Low).then(|| "possible".into()));
    remarks.extend(finding.rechecking.then(|| "being rechecked".into()));
    remarks.extend(wording::chance(finding));
    remarks.extend(wording::probably_done(finding));
    remarks.extend(finding.ticket.as_ref().map(|ticket| format!("tracked in {ticket}")));
    remarks.extend(finding.queued.then(|| "queued".into()));
    remarks.extend(finding.assignee.as_ref().map(|login| format!("for {login}")));
    remarks.extend(
        finding.decision.as_ref().map(wording::silenced).or_else(|| wording::judged(finding)),
    );
    remarks.join(", ")
}

/// A finding for people to read.
pub(super) fn entry(screen: &mut Screen, finding: &Finding) {
    let (style, word) = badge(finding);
    let indent = " ".repeat(9);
    screen.add(style, format!("{word:9}")).line(BOLD, &finding.suggested_title);
    screen
        .add(PLAIN, &indent)
        .add(PLACE, wording::place(finding))
        .line(DIM, format!("  {}", remarks(finding)));
    if let Some(url) = &finding.url {
        screen.add(PLAIN, &indent).line(DIM, url);
    }
}

/// Likewise, with some of its evidence below.
pub(super) fn entry_with(screen: &mut Screen, finding: &Finding, evidence: &[Evidence]) {
    entry(screen, finding);
    for fact in evidence {
        screen.line(PLAIN, format!("{:9}{}", "", fact.text));
    }
}

fn aligned(screen: &mut Screen, findings: &[Finding], with_repository: bool, width: usize) {
    let columns = [
        ("", Fit::Whole),
        ("REPOSITORY", Fit::CutStart(10)),
        ("ID", Fit::Whole),
        ("TITLE", Fit::Cut(34)),
        ("PLACE", Fit::CutStart(14)),
        ("STATE", Fit::Optional),
        ("OWNER", Fit::Optional),
        ("AGE", Fit::Optional),
        ("FROM", Fit::Optional),
    ];
    let now = Timestamp::now();
    let rows = findings.iter().map(|it| {
        let (style, word) = badge(it);
        let age = it.deferred_at.map(|then| wording::short_age(then, now));
        vec![
            (style, word.into()),
            (PLAIN, it.repository.clone().filter(|_| with_repository).unwrap_or_default()),
            (DIM, it.id.clone()),
            (PLAIN, it.suggested_title.clone()),
            (PLACE, wording::place(it)),
            (DIM, wording::state(it)),
            (PLAIN, table::cut(it.owner.as_deref().unwrap_or_default(), 14, false)),
            (DIM, age.unwrap_or_default()),
            (DIM, wording::origin(it)),
        ]
    });
    table::add(screen, &columns, &rows.collect::<Vec<_>>(), Some(width));
}

fn rows(screen: &mut Screen, findings: &[Finding], by_repository: bool) {
    for group in findings.chunk_by(|a, b| !by_repository || a.repository == b.repository) {
        if by_repository {
            screen.line(BOLD.underline(), group[0].repository.as_deref().unwrap_or("(snapshots)"));
        }
        group.iter().for_each(|finding| row(screen, finding));
    }
}

/// A finding on one line, in the form that editors jump from.
fn row(screen: &mut Screen, finding: &Finding) {
    let (place, (_, word), title) =
        (wording::place(finding), badge(finding), &finding.suggested_title);
    let line = format!(
        "{place}: {word}: {title} [{}] {}",
        remarks(finding),
        finding.url.as_deref().unwrap_or_default()
    );
    screen.line(PLAIN, line.trim_end());
}

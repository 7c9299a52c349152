//! `docket audit`

mod baseline;
mod everywhere;
mod saving;

use std::path::{Path, PathBuf};

use clap::{ArgGroup, ValueEnum};
use docket_proto::{
    Audit, AuditParams, Finding, IssueSelection, ModelRequest, Period, Priority, Publish, Result,
};

pub(super) use self::baseline::Baseline;
use super::arguments::{Level, RepoArg};
use super::{Context, list};
use crate::consent::call_with_consent;
use crate::report::{Format, Report};
use crate::terminal::{self, ALARM, BOLD, DIM, PLAIN, Screen};
use crate::{Status, surest, wording, writes};

#[derive(clap::Args, Default)]
#[command(group = ArgGroup::new("writing").multiple(true).conflicts_with_all(["offline", "from"]))]
pub struct Args {
    /// How far back to look: whole days such as 30d, or all
    #[arg(default_value = "14d", value_parser = parse_period)]
    period: Period,

    /// Where to write the report [default: a new file under .docket/out]
    output: Option<PathBuf>,

    /// Answer from the index, without syncing
    #[arg(long)]
    offline: bool,

    /// Read a folder of pr_N.json snapshots in place of GitHub
    #[arg(long, value_name = "SNAPSHOT_DIR", conflicts_with = "repo")]
    from: Option<PathBuf>,

    /// Leave out findings carried over from before the scan window
    #[arg(long)]
    new_only: bool,

    /// Also list threads that nobody answered, outside the counts
    #[arg(long)]
    include_unanswered: bool,

    /// The report's format [default: by OUTPUT's extension, else markdown]
    #[arg(long)]
    format: Option<Format>,

    /// Exit with status 1 if a VALID finding has this priority or a higher one
    #[arg(long, value_name = "PRIORITY", ignore_case = true)]
    fail_on: Option<Level>,

    /// Fail only on findings that were not owed in this earlier JSON report
    #[arg(long, value_name = "REPORT.json")]
    baseline: Option<PathBuf>,

    /// Audit every known repository into one report
    #[arg(long, conflicts_with_all = ["repo", "from", "writing"])]
    all_repos: bool,

    /// Reply to each finding's thread with an [AUDIT] marker, once
    #[arg(long, group = "writing")]
    post: bool,

    /// File an issue for each VALID finding: all, from a priority up, or by ids
    #[arg(long, group = "writing", value_name = "all|PRIORITY|ID,…", value_parser = parse_issues)]
    #[arg(num_args = 0..=1, default_missing_value = "all")]
    file_issues: Option<IssueSelection>,

    /// Show what --post and --file-issues would send. Nothing is sent, and no report written
    #[arg(long, requires = "writing")]
    dry_run: bool,

    /// Have a language model take a second look: claude, codex, gemini, ollama:MODEL or your own profile
    #[arg(long, value_name = "PROFILE")]
    model: Option<String>,

    /// Agree to send review text and code to that model, without being asked
    #[arg(long, requires = "model")]
    consent: bool,

    #[command(flatten)]
    repo: RepoArg,
}

impl Args {
    /// `audit all --from SNAPSHOTS`
    pub(super) fn of_snapshots(snapshots: PathBuf) -> Self {
        Self { period: Period::All, from: Some(snapshots), ..Self::default() }
    }
}

fn parse_period(text: &str) -> Result<Period, String> {
    text.parse().map_err(|cause| match text.contains(['.', '/']) {
        true => {
            format!("{cause}. A report's name comes after it, as in `docket audit all report.md`")
        }
        false => cause,
    })
}

fn parse_issues(text: &str) -> Result<IssueSelection, String> {
    match Level::from_str(text, true) {
        Ok(level) => Ok(IssueSelection::From(level.into())),
        Err(_) if text == "all" => Ok(IssueSelection::From(Priority::Low)),
        Err(_) if text.parse::<Period>().is_ok() => {
            Err("put the period before --file-issues".into())
        }
        Err(_) => Ok(IssueSelection::Ids(text.split(',').map(|id| id.trim().into()).collect())),
    }
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let baseline =
        args.baseline.as_ref().map(|it| Baseline::read(&context.folder.join(it))).transpose()?;
    let report = perform(context, &args, baseline.as_ref())?;
    if (args.post || args.file_issues.is_some()) && report.audit.complete {
        writes::summarise(&report.audit.writes);
    }
    let is_new = |it: &&Finding| report.new.as_ref().is_none_or(|new| new.contains(&it.id));
    let counting: Vec<_> =
        report.audit.findings.iter().filter(|it| it.is_owed()).filter(is_new).cloned().collect();
    let status = present(context, &report, &surest::of(&counting))?;
    // Debt that was found is a failure whether or not there may be more.
    let threshold = args.fail_on.map(Priority::from).or(baseline.map(|_| Priority::Low));
    let status = if counting.iter().any(|it| Some(it.priority) <= threshold) {
        Status::CheckFailed
    } else {
        status
    };
    Ok(if writes::has_failure(&report.audit.writes) { Status::CouldNotRun } else { status })
}

/// Runs the audit and writes its report.
pub(super) fn perform(
    context: &Context,
    args: &Args,
    baseline: Option<&Baseline>,
) -> Result<Report> {
    let named = args.output.as_ref().map(|path| context.folder.join(path));
    // Now, rather than after a sync of several minutes.
    named
        .iter()
        .filter(|_| !args.dry_run)
        .try_for_each(|path| saving::check_writable(context, path))?;
    let format = args.format.unwrap_or_else(|| format_of(named.as_deref()));
    let mut report = match args.all_repos {
        true => everywhere::audit(context, args, format)?,
        false => Report::of(ask(context, args, args.repo.repo.clone(), format)?),
    };
    report.new = baseline.map(|it| it.lacking(&report.audit.findings));
    if !args.dry_run {
        saving::save(context, &mut report, named, format, args.include_unanswered)?;
    }
    Ok(report)
}

fn ask(context: &Context, args: &Args, repo: Option<String>, format: Format) -> Result<Audit> {
    let model = args
        .model
        .clone()
        .map(|name| ModelRequest::builder().profile(name).consent(args.consent).build());
    let publish = (args.post || args.file_issues.is_some()).then(|| {
        Publish::builder()
            .markers(args.post)
            .maybe_issues(args.file_issues.clone())
            .dry_run(args.dry_run)
            .build()
    });
    let params = AuditParams::builder()
        .root(context.folder.clone())
        .maybe_repo(repo)
        .period(args.period)
        .offline(args.offline)
        .fresh(args.fail_on.is_some() || args.baseline.is_some())
        .maybe_from(args.from.clone())
        .new_only(args.new_only)
        .include_unanswered(args.include_unanswered)
        .with_details(format == Format::Html)
        .maybe_model(model)
        .maybe_publish(publish);
    call_with_consent(&mut params.build(), |params| params.model.as_mut())
}

fn format_of(output: Option<&Path>) -> Format {
    let extension = output.and_then(Path::extension).unwrap_or_default();
    let mut all = Format::value_variants().iter().copied();
    all.find(|it| extension.eq_ignore_ascii_case(it.extension())).unwrap_or(Format::Markdown)
}

/// Prints the outcome, below the `top` findings.
pub(super) fn present(context: &Context, report: &Report, top: &[&Finding]) -> Result<Status> {
    let audit = &report.audit;
    terminal::note(&scan_window(audit));
    terminal::note(&wording::basis(
        &report.coverage(),
        audit.commit.as_deref(),
        audit.window.until,
    ));
    terminal::warn(&audit.warnings);
    if context.json {
        terminal::print_json(report)?;
        return Ok(Status::of_completeness(audit.complete));
    }

    let owed: Vec<_> = audit.findings.iter().filter(|finding| finding.is_owed()).collect();
    let mut screen = Screen::default();
    writes::show_planned(&mut screen, &audit.writes);
    if !top.is_empty() {
        screen.end_line();
        top.iter().for_each(|finding| list::entry(&mut screen, finding));
        if owed.len() > top.len() {
            screen.line(
                DIM,
                format!(
                    "… and {} more, in the report and in `docket list`",
                    owed.len() - top.len()
                ),
            );
        }
        screen.end_line();
    }
    everywhere::roll_up(&mut screen, &report.repositories);
    let counts = &audit.counts;
    let output = report
        .path
        .as_ref()
        .map_or("none, as this is a dry run".into(), |it| it.display().to_string());
    let first_high = owed.first().filter(|finding| finding.priority == Priority::High);
    screen
        .line(BOLD, "audit-review-decisions complete")
        .line(PLAIN, format!("Output: {output}"))
        .line(
            PLAIN,
            format!(
                "VALID: {} | RESOLVED: {} | STALE: {}",
                counts.valid, counts.resolved, counts.stale
            ),
        )
        .line(
            PLAIN,
            format!(
                "Top finding: {}",
                first_high.map_or("none", |finding| &finding.suggested_title)
            ),
        );
    if let Some(new) = &report.new {
        screen.line(PLAIN, format!("New since the baseline: {}", new.len()));
    }
    if !audit.complete {
        screen.line(ALARM, "INCOMPLETE: some reviews could not be read, so there may be more.");
    }
    screen.print()?;
    wording::guesswork(counts).iter().for_each(|line| terminal::note(line));
    Ok(Status::of_completeness(audit.complete))
}

fn scan_window(audit: &Audit) -> String {
    let window = &audit.window;
    let last_audit = window.last_audit.map_or("none".into(), |time| time.to_string());
    let configured =
        if window.period == Period::All { "all-time".into() } else { window.period.to_string() };
    format!(
        "Scan window: {} to now ({configured} configured, last audit: {last_audit})",
        window.since
    )
}

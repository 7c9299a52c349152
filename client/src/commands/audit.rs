//! `docket audit`

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use clap::{ArgGroup, ValueEnum};
use docket_base::write;
use docket_proto::{
    Audit, AuditParams, Error, Finding, IssueSelection, ModelRequest, Period, Priority, Publish,
    Result,
};
use serde::Serialize;

use super::arguments::{Level, RepoArg};
use super::{Context, list};
use crate::consent::call_with_consent;
use crate::report::Format;
use crate::terminal::{self, ALARM, BOLD, DIM, PLAIN, Screen};
use crate::{Status, output, surest, wording, writes};

#[derive(clap::Args, Default)]
#[command(group = ArgGroup::new("writing").multiple(true).conflicts_with_all(["offline", "from"]))]
pub struct Args {
    /// How far back to look: whole days such as 30d, or all
    #[arg(default_value = "14d")]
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

    /// Reply to each finding's thread with an [AUDIT] marker, once
    #[arg(long, group = "writing")]
    post: bool,

    /// File an issue for each VALID finding: all, from a priority up, or by ids
    #[arg(long, group = "writing", value_name = "all|PRIORITY|ID,…", value_parser = parse_issues)]
    #[arg(num_args = 0..=1, default_missing_value = "all")]
    file_issues: Option<IssueSelection>,

    /// Show what --post and --file-issues would send, and send nothing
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

#[derive(Serialize)]
struct Document<'a> {
    report: &'a Path,
    #[serde(flatten)]
    audit: &'a Audit,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let threshold = args.fail_on.map(Priority::from);
    let was_writing = args.post || args.file_issues.is_some();
    let (audit, report) = perform(context, args)?;
    if was_writing && audit.complete {
        writes::summarise(&audit.writes);
    }
    let status = present(context, &audit, &report, &surest::of(&audit.findings))?;
    // Debt that was found is a failure whether or not there may be more.
    let fails = audit.findings.iter().any(|it| it.is_owed() && Some(it.priority) <= threshold);
    let status = if fails { Status::CheckFailed } else { status };
    Ok(if writes::has_failure(&audit.writes) { Status::CouldNotRun } else { status })
}

/// Runs the audit and writes its report.
pub(super) fn perform(context: &Context, args: Args) -> Result<(Audit, PathBuf)> {
    let named = args.output.map(|path| context.folder.join(path));
    // Now, rather than after a sync of several minutes.
    named.iter().try_for_each(|path| check_writable(context, path))?;
    let format = args.format.unwrap_or_else(|| format_of(named.as_deref()));
    let model =
        args.model.map(|name| ModelRequest::builder().profile(name).consent(args.consent).build());
    let publish = (args.post || args.file_issues.is_some()).then(|| {
        Publish::builder()
            .markers(args.post)
            .maybe_issues(args.file_issues)
            .dry_run(args.dry_run)
            .build()
    });
    let audit = call_with_consent(
        &mut AuditParams::builder()
            .root(context.folder.clone())
            .maybe_repo(args.repo.repo)
            .period(args.period)
            .offline(args.offline)
            .fresh(args.fail_on.is_some())
            .maybe_from(args.from)
            .new_only(args.new_only)
            .include_unanswered(args.include_unanswered)
            .with_details(format == Format::Html)
            .maybe_model(model)
            .maybe_publish(publish)
            .build(),
        |params| params.model.as_mut(),
    )?;
    let stem = audit.window.until.strftime("review_decisions_audit_%Y-%m-%d_%H%M%S");
    let path =
        named.unwrap_or_else(|| audit.output_folder.join(format!("{stem}.{}", format.extension())));
    let text = format.render(&audit, args.include_unanswered)?;
    // A default name is easy to guess, and a named one was checked minutes ago.
    output::refuse_shipped_links(&context.folder, &path)?;
    write::create_parent(&path)
        .and_then(|()| write::output(&path, text.as_bytes()))
        .map_err(|cause| unwritable(&path, &cause))?;
    Ok((audit, path))
}

fn format_of(output: Option<&Path>) -> Format {
    let extension = output.and_then(Path::extension).unwrap_or_default();
    let named = [Format::Html, Format::Sarif]
        .into_iter()
        .find(|it| extension.eq_ignore_ascii_case(it.extension()));
    named.unwrap_or(Format::Markdown)
}

/// Prints the outcome, below the `top` findings.
pub(super) fn present(
    context: &Context,
    audit: &Audit,
    report: &Path,
    top: &[&Finding],
) -> Result<Status> {
    terminal::note(&scan_window(audit));
    terminal::note(&wording::basis(
        std::slice::from_ref(&audit.coverage),
        audit.commit.as_deref(),
        audit.window.until,
    ));
    terminal::warn(&audit.warnings);
    if context.json {
        terminal::print_json(&Document { report, audit })?;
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
    let counts = &audit.counts;
    let first_high = owed.first().filter(|finding| finding.priority == Priority::High);
    screen
        .line(BOLD, "audit-review-decisions complete")
        .line(PLAIN, format!("Output: {}", report.display()))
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

fn check_writable(context: &Context, path: &Path) -> Result<()> {
    output::refuse_shipped_links(&context.folder, path)?;
    // The reader of a named pipe would take the probe for an empty report.
    if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        return Ok(());
    }
    let existed = path.symlink_metadata().is_ok();
    let probe = || {
        write::create_parent(path)?;
        File::options().append(true).create(true).open(path)?;
        if existed { Ok(()) } else { fs::remove_file(path) }
    };
    probe().map_err(|cause| unwritable(path, &cause))
}

fn unwritable(path: &Path, cause: &std::io::Error) -> Error {
    Error::io("write the report to", path, cause)
        .with_hint("Name a file that you can write, as in `docket audit all report.md`.")
}

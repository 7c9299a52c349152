//! Records what a person decides about a finding, or corrects in it.

use std::path::{Path, PathBuf};

use docket_core::findings::{Action, Project, working_file};
use docket_core::git::objects::Objects;
use docket_core::lines::map_line;
use docket_proto::{Choice, DecideParams, Decided, EditParams, Error, ErrorCode, Result};
use docket_reviews::pull::shape::Time;
use docket_text::one_line;
use jiff::SignedDuration;

use super::decisions::{DecisionFile, Kind};
use super::edits::{Changes, EditFile};
use super::{Entry, Ledger, Seen};
use crate::candidate::LONGEST_TITLE;
use crate::config::Config;
use crate::finding::Checked;
use crate::indexed::Indexed;
use crate::validate::{Pin, Source};

/// Longer than this is a dismissal, which needs a reason.
const LONGEST_SNOOZE_DAYS: u32 = 3650;
/// In characters. They keep a file well within the size that is read back.
const LONGEST_REASON: usize = 10_000;
const LONGEST_LOGIN: usize = 100;

/// None if `spelling` names no finding.
pub fn act(project: &Project<'_>, spelling: &str, action: Action<'_>) -> Result<Option<Decided>> {
    let (job, checkout) = (project.job, project.checkout()?);
    let config = Config::load(job, &checkout.root)?;
    let _turn = job.take_turn(Ledger::writing(checkout)?)?;
    let indexed = Indexed::open(job, checkout, &config, project.repo)?;
    let found = match action {
        Action::Decide(DecideParams { choice: Choice::Confirm, .. }) => {
            indexed.find_or_pick(spelling)?
        }
        _ => indexed.find(spelling)?,
    };
    let Some(before) = found else { return Ok(None) };
    let files = match action {
        Action::Decide(params) => decide(&indexed, &before, params)?,
        Action::Edit(params) => edit(project, &indexed.ledger, &before, params)?,
    };

    let indexed = Indexed::open(job, checkout, &config, project.repo)?;
    let after = indexed.find_or_pick(&before.finding.id)?.unwrap_or(before);
    let mut warnings = indexed.ledger.warnings();
    warnings.extend(files.first().and_then(|file| indexed.ledger.if_ignored(file)));
    Ok(Some(Decided::builder().finding(after.finding).files(files).warnings(warnings).build()))
}

fn usage<T>(message: impl Into<String>, hint: &str) -> Result<T> {
    Err(Error::new(ErrorCode::Usage, message, hint))
}

/// Makes the decision the only one about the finding. Gives the files that this changed.
fn decide(indexed: &Indexed<'_>, checked: &Checked, params: &DecideParams) -> Result<Vec<PathBuf>> {
    let (ledger, finding) = (&indexed.ledger, &checked.finding);
    let reason = params.reason.as_deref().map(str::trim).filter(|reason| !reason.is_empty());
    if reason.is_some_and(|reason| reason.chars().nth(LONGEST_REASON).is_some()) {
        return usage(
            format!("a reason has at most {LONGEST_REASON} characters"),
            "Shorten it, or link to the rest.",
        );
    }
    if params.commit.is_some() && params.choice != Choice::Done {
        return usage("only `done` takes a commit", "Leave the commit out.");
    }
    let earlier = ledger.decisions.all_about(checked.names())?;
    let plain = |decision: Kind| DecisionFile {
        format_version: decision.format(),
        decision,
        until: None,
        reason: reason.map(String::from),
        who: ledger.checkout.user_name(),
        when: Time(ledger.now),
        url: finding.url.clone(),
        pr: finding.pr.filter(|_| checked.is_nominated || decision.format() > 1),
        aliases: checked.lasting_aliases(),
        commit: None,
        seen: None,
        overrules: Vec::new(),
        confirmation: None,
    };
    let file = match params.choice {
        Choice::Reopen => None,
        Choice::Dismiss if reason.is_none() => {
            return usage("a dismissal needs a reason", "Say why with `--reason`.");
        }
        Choice::Dismiss => Some(plain(Kind::Dismissed)),
        Choice::Done => Some(DecisionFile {
            commit: params
                .commit
                .as_deref()
                .map(|revision| commit(ledger, revision))
                .transpose()?,
            ..plain(Kind::Done)
        }),
        Choice::Confirm => {
            let dossier = indexed.dossiers(&[checked])?.pop().unwrap_or_default();
            let (head, mut objects) =
                (ledger.checkout.head.as_deref(), Objects::new(ledger.checkout));
            Some(DecisionFile {
                seen: Some(
                    Seen::now(checked, checked.place(), head, &mut objects)?.with_leads(&dossier),
                ),
                overrules: checked.closings.iter().map(|closing| closing.commit.clone()).collect(),
                ..plain(Kind::Confirmed)
            })
        }
        Choice::Snooze { days: days @ 1..=LONGEST_SNOOZE_DAYS } => {
            let length = SignedDuration::from_hours(24 * i64::from(days));
            let confirmation = earlier.iter().find_map(|it| it.entry.as_confirmation());
            Some(DecisionFile {
                until: Some(Time(ledger.now.checked_add(length).map_err(Error::internal)?)),
                confirmation: confirmation.cloned().map(Box::new),
                ..plain(Kind::Snoozed)
            })
        }
        _ => {
            return usage(
                "a snooze lasts from 1d to 3650d",
                "To silence it for good, use `docket dismiss`.",
            );
        }
    };
    let outdated: Vec<_> = earlier.iter().map(|it| it.path.as_path()).collect();
    ledger.decisions.replace(file.as_ref().map(|file| (&*finding.id, file)), &outdated)
}

fn commit(ledger: &Ledger<'_>, revision: &str) -> Result<String> {
    match ledger.checkout.commit(revision) {
        Some(commit) => Ok(commit.oid),
        None => usage(
            format!("this clone has no commit {revision}"),
            "Check its spelling, or fetch it.",
        ),
    }
}

fn edit(
    project: &Project<'_>,
    ledger: &Ledger<'_>,
    checked: &Checked,
    params: &EditParams,
) -> Result<Vec<PathBuf>> {
    let EditParams { title, priority, at, assignee, queued, reset_priority, reset, .. } = params;
    let has_text = [title, at, assignee].iter().any(|it| it.is_some());
    if !(has_text || priority.is_some() || queued.is_some() || *reset_priority || *reset) {
        return usage("nothing to change", "Give `--title`, `--priority`, `--at` or `--assignee`.");
    }
    let finding = &checked.finding;
    let earlier = ledger.edits.all_about(checked.names())?;
    let mut changes = Changes::of(earlier.iter().map(|it| &it.entry).filter(|_| !reset));
    let given = |text: &str| Some(one_line(text)).filter(|text| !text.is_empty());
    changes.priority = priority.or(changes.priority.filter(|_| !reset_priority));
    changes.queued = queued.unwrap_or(changes.queued);
    changes.title = title.as_deref().map_or(changes.title, given);
    changes.assignee =
        assignee.as_deref().map_or(changes.assignee, |it| given(it.trim().trim_start_matches('@')));
    if let Some(at) = at.as_deref().map(str::trim) {
        changes.at = (!at.is_empty()).then(|| pin(project, &params.root, at)).transpose()?;
    }
    if changes.title.as_ref().is_some_and(|title| title.chars().nth(LONGEST_TITLE).is_some()) {
        return usage(format!("a title has at most {LONGEST_TITLE} characters"), "Shorten it.");
    }
    if let Some(login) = changes.assignee.as_ref().filter(|login| !is_login(login)) {
        return usage(
            format!("`{login}` is not a GitHub login"),
            "Give one login, such as `octocat`.",
        );
    }

    let file = (changes != Changes::default()).then(|| EditFile {
        format_version: EditFile::NEWEST_FORMAT,
        who: ledger.checkout.user_name(),
        when: Time(ledger.now),
        url: finding.url.clone(),
        aliases: checked.tellings[0].later_ids.clone(),
        changes,
    });
    let outdated: Vec<_> = earlier.iter().map(|it| it.path.as_path()).collect();
    ledger.edits.replace(file.as_ref().map(|file| (&*finding.id, file)), &outdated)
}

fn is_login(text: &str) -> bool {
    let name = text.trim_end_matches("[bot]");
    (1..=LONGEST_LOGIN).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
}

/// The line that a person sees at `at` in the working tree, as it is at HEAD.
fn pin(project: &Project<'_>, folder: &Path, at: &str) -> Result<Pin> {
    let checkout = project.checkout()?;
    let Some((path, index)) = Pin::parse(at) else {
        return usage(
            format!("`{at}` is not a place"),
            "Write it as PATH:LINE, such as src/queue.rs:42.",
        );
    };
    let path = project.inside(folder, Path::new(path))?;
    let head = checkout.head.as_deref().unwrap_or("HEAD");
    let Some(committed) = Source::at(&mut Objects::new(checkout), head, &path)? else {
        return usage(
            format!("HEAD has no text file {path}"),
            "Check the path, or commit the file first.",
        );
    };
    let working = working_file(&project.root, &path).map(Source::new);
    let working = working.as_ref().unwrap_or(&committed);
    if index >= working.len() {
        return usage(format!("{path} ends at line {}", working.len()), "Name one of its lines.");
    }
    let index =
        map_line(&working.diff(&committed), index).unwrap_or_else(|hunk| hunk.after.start as usize);
    Pin::new(checkout, &path, &committed, index.min(committed.len().saturating_sub(1)), &[])
}

//! `docket triage`: the open findings one at a time, each decision saved before the next.

use docket_proto::{
    Choice, ErrorCode, Finding, FindingDetail, JudgmentKind, Result, ShowParams, counted,
};
use serde::Serialize;

use super::arguments::{RepoArg, Selection, parse_days};
use super::decide::{DEFAULT_SNOOZE, Findings};
use super::{Context, decide, list, show};
use crate::terminal::{self, DIM, PLAIN, Screen};
use crate::{Status, connection, wording};

#[derive(Default, Serialize)]
struct Tally {
    dismissed: Vec<String>,
    snoozed: Vec<String>,
    done: Vec<String>,
    confirmed: Vec<String>,
    kept: Vec<String>,
    unseen: usize,
}

enum Answer {
    Keep,
    Decide(Choice, Option<String>),
}

pub fn run(context: &Context, selection: Selection) -> Result<Status> {
    let repo = selection.repo.repo.clone();
    let mut open = connection::call(list::params(context, selection))?;
    let recorded = open.findings.extract_if(.., |finding| finding.record.is_some()).count();
    if recorded > 0 {
        let count = counted(recorded, "finding");
        open.warnings
            .push(format!("Left out {count} of gates and slices, whose own files decide."));
    }
    let is_confirmed =
        |it: &Finding| it.judgment.as_ref().is_some_and(|it| it.kind == JudgmentKind::Confirmed);
    let all = wording::open_count(&open.findings);
    let confirmed_before = open.findings.extract_if(.., |finding| is_confirmed(finding)).count();
    terminal::warn(&open.warnings);
    let mut tally = Tally { unseen: open.findings.len(), ..Tally::default() };
    let (pending, owed): (Vec<_>, Vec<_>) = open.findings.into_iter().partition(|it| it.pending);
    let numbered = |findings: Vec<Finding>, kind: &'static str| {
        let total = findings.len();
        findings.into_iter().zip(1..).map(move |(it, at)| (it, format!("{kind}{at} of {total}")))
    };

    for (finding, position) in numbered(owed, "").chain(numbered(pending, "pending ")) {
        let params = ShowParams::builder().root(context.folder.clone()).maybe_repo(repo.clone());
        match connection::call(params.id(finding.id.clone()).build()) {
            // A background sync has settled it meanwhile.
            Err(error) if error.code == ErrorCode::UnknownFinding => {}
            detail => {
                present(context, &detail?, &position)?;
                let Some(answer) = ask() else { break };
                apply(context, finding.id, RepoArg { repo: repo.clone() }, answer, &mut tally)?;
            }
        }
        tally.unseen -= 1;
    }

    if context.json {
        terminal::print_json(&tally)?;
    } else {
        let Tally { dismissed, snoozed, done, confirmed, kept, unseen } = &tally;
        let [dismissed, snoozed, done, confirmed, kept] =
            [dismissed, snoozed, done, confirmed, kept].map(Vec::len);
        let mut screen = Screen::default();
        let earlier = match confirmed_before {
            0 => String::new(),
            count => format!(", {count} confirmed before"),
        };
        screen.line(PLAIN, format!("Of {all}: {done} done, {confirmed} confirmed, {dismissed} dismissed, {snoozed} snoozed, {kept} kept, {unseen} not seen{earlier}."));
        if done + confirmed + dismissed + snoozed > 0 {
            screen.line(PLAIN, "Commit .docket/decisions to share them.");
        }
        screen.print()?;
    }
    Ok(Status::Done)
}

fn present(context: &Context, detail: &FindingDetail, position: &str) -> Result<()> {
    let mut screen = Screen::default();
    screen.end_line().line(DIM, format!("── {position} {}", "─".repeat(60)));
    show::describe(&mut screen, detail);
    screen.end_line();
    if context.json {
        screen.print_aside();
        return Ok(());
    }
    screen.print()
}

/// None to quit, which the end of input does too.
fn ask() -> Option<Answer> {
    loop {
        let line =
            terminal::ask("[k]eep, [c]onfirm, [f]ixed, [d]ismiss, [s]nooze or [q]uit? [k] ")?;
        let (word, rest) =
            line.split_once(' ').map_or((&*line, ""), |(word, rest)| (word, rest.trim()));
        // What follows the letter saves the second question.
        let more = |question| {
            if rest.is_empty() { terminal::ask(question) } else { Some(rest.to_owned()) }
        };
        match &*word.to_lowercase() {
            "" | "k" | "keep" => return Some(Answer::Keep),
            "q" | "quit" => return None,
            "c" | "confirm" => return Some(Answer::Decide(Choice::Confirm, Some(rest.into()))),
            "f" | "fixed" | "done" => return Some(Answer::Decide(Choice::Done, Some(rest.into()))),
            "d" | "dismiss" => match more("Reason: ")? {
                reason if reason.is_empty() => terminal::note("A dismissal needs a reason."),
                reason => return Some(Answer::Decide(Choice::Dismiss, Some(reason))),
            },
            "s" | "snooze" => {
                let length = more(&format!("For how long? [{DEFAULT_SNOOZE}] "))?;
                match parse_days(if length.is_empty() { DEFAULT_SNOOZE } else { &length }) {
                    Ok(days) => return Some(Answer::Decide(Choice::Snooze { days }, None)),
                    Err(cause) => terminal::note(&cause),
                }
            }
            _ => terminal::note("Type k, c, f, d, s or q."),
        }
    }
}

fn apply(
    context: &Context,
    id: String,
    repo: RepoArg,
    answer: Answer,
    tally: &mut Tally,
) -> Result<()> {
    let Answer::Decide(choice, reason) = answer else {
        tally.kept.push(id);
        return Ok(());
    };
    match connection::call(decide::params(
        context,
        Findings { ids: vec![id.clone()], repo },
        choice,
        reason,
    )) {
        Ok(decided) => {
            terminal::note(&decide::outcome(choice, &decided.finding, &decided.files));
            let decided_alike = match choice {
                Choice::Dismiss => &mut tally.dismissed,
                Choice::Done => &mut tally.done,
                Choice::Confirm => &mut tally.confirmed,
                _ => &mut tally.snoozed,
            };
            decided_alike.push(id);
        }
        // One damaged decision file is no reason to end the walk.
        Err(error) if matches!(error.code, ErrorCode::Config | ErrorCode::Usage) => {
            terminal::error(&error);
            tally.kept.push(id);
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

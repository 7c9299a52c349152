//! Triage without a terminal: one finding after another, and a line for each answer.

use docket_proto::{Choice, ErrorCode, FindingDetail, Result};

use super::{Item, Tally};
use crate::commands::arguments::parse_days;
use crate::commands::decide::{self, DEFAULT_SNOOZE};
use crate::commands::{Context, show};
use crate::terminal::{self, DIM, Screen};

enum Answer {
    Keep,
    Decide(Choice, Option<String>),
}

pub fn run(context: &Context, items: &[Item]) -> Result<Tally> {
    let mut tally = Tally { unseen: items.len(), ..Tally::default() };
    let groups = items.chunk_by(|one, next| one.finding.pending == next.finding.pending);
    for (item, at, total) in
        groups.flat_map(|group| group.iter().zip(1..).map(|(it, at)| (it, at, group.len())))
    {
        match item.detail() {
            // A background sync has settled it meanwhile.
            Err(error) if error.code == ErrorCode::UnknownFinding => {}
            detail => {
                let kind = if item.finding.pending { "pending " } else { "" };
                present(context, &detail?, &format!("{kind}{at} of {total}"))?;
                let Some(answer) = ask() else { break };
                apply(item, answer, &mut tally)?;
            }
        }
        tally.unseen -= 1;
    }
    Ok(tally)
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

fn apply(item: &Item, answer: Answer, tally: &mut Tally) -> Result<()> {
    let id = item.finding.id.clone();
    let Answer::Decide(choice, reason) = answer else {
        tally.kept.push(id);
        return Ok(());
    };
    match item.decide(choice, reason) {
        Ok(decided) => {
            terminal::note(&decide::outcome(choice, &decided.finding, &decided.files));
            tally.note(choice, id);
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

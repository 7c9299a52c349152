//! `docket conventions review`, and its decisions as single commands.

use std::io::BufRead;

use docket_proto::conventions::{
    Candidate, Change, Citation, MergeParams, QueueParams, Ruling, RulingParams,
};
use docket_proto::{ErrorCode, Result, counted};
use serde::Serialize;

use super::{Context, change, or_unknown, show, warn_of_contradictions};
use crate::terminal::{self, BOLD, CAUTION, GOOD, PLAIN, Screen};
use crate::{Status, connection};

const NOTHING_PENDING: &str = "No candidates pending review. Candidates need 3+ observations across \
    2+ sessions to qualify. Run `docket conventions status` to see the current pipeline.";
const WHAT_NEXT: &str = "Approved conventions will appear in CLAUDE.md at next session start. \
    Run `docket conventions status` to see current pipeline state.";

#[derive(Default, Serialize)]
struct Tally {
    approved: Vec<String>,
    rejected: Vec<String>,
    /// The new texts.
    edited: Vec<String>,
    undecided: usize,
}

enum Answer {
    Decide(Ruling, Option<String>),
    Skip,
    Quit,
}

pub fn run(context: &Context) -> Result<Status> {
    let ask_for_queue =
        || connection::call(QueueParams::builder().root(context.folder.clone()).build());
    let mut queue = ask_for_queue()?;
    if offer_merges(context, &queue.similar)? {
        queue = ask_for_queue()?;
    }
    let total = queue.candidates.len();
    let mut tally = Tally { undecided: total, ..Tally::default() };
    if total == 0 {
        return show(context, &tally, |screen| _ = screen.line(PLAIN, NOTHING_PENDING));
    }
    let found = format!("Found {} ready for review.", counted(total, "candidate"));
    say(context, Screen::default().line(PLAIN, found))?;

    for (candidate, position) in queue.candidates.iter().zip(1..) {
        say(context, &card(candidate, position, total))?;
        if !settle(context, candidate, &mut tally)? {
            break;
        }
    }
    warn_of_contradictions(context);
    let [approved, rejected, edited] =
        [&tally.approved, &tally.rejected, &tally.edited].map(Vec::len);
    show(context, &tally, |screen| {
        let counts = format!("{approved} approved, {rejected} rejected, {edited} edited");
        screen.end_line().line(BOLD, format!("Review complete: {counts}"));
        if approved + edited > 0 {
            screen.line(PLAIN, WHAT_NEXT);
        }
    })
}

pub fn one(context: &Context, text: String, ruling: Ruling, new: Option<String>) -> Result<Status> {
    let change = decide(context, text, ruling, new)?;
    warn_of_contradictions(context);
    show(context, &change, |screen| confirm(screen, &change))
}

/// Only a person is asked, as a script's answers are for the candidates. True if any were merged.
fn offer_merges(context: &Context, groups: &[Vec<String>]) -> Result<bool> {
    let mut has_merged = false;
    for group in groups {
        let mut screen = Screen::default();
        screen.line(BOLD, "These are similar:");
        group
            .iter()
            .zip(1..)
            .for_each(|(text, number)| _ = screen.line(PLAIN, format!("{number}. {text}")));
        if !terminal::can_ask() {
            say(
                context,
                screen
                    .line(PLAIN, "`docket conventions merge TEXT OTHER…` makes one of them.")
                    .end_line(),
            )?;
            continue;
        }
        say(context, &screen)?;
        let reply = terminal::ask(
            "To merge them, give the number to keep, or it and those that join it; Enter leaves them: ",
        );
        let numbers = reply
            .iter()
            .flat_map(|it| it.split([' ', ',']))
            .filter_map(|it| it.parse::<usize>().ok());
        let picked: Vec<_> =
            numbers.filter_map(|number| group.get(number.checked_sub(1)?).cloned()).collect();
        let Some((text, others)) = picked.split_first() else { continue };
        let others = if others.is_empty() { group } else { others };
        let params = MergeParams::builder().root(context.folder.clone()).text(text.clone());
        match connection::call(params.others(others.into()).build()) {
            Ok(revised) => {
                let mut screen = Screen::default();
                change::describe_merge(&mut screen, &revised);
                say(context, &screen)?;
                has_merged = true;
            }
            Err(error) => terminal::error(&error),
        }
    }
    Ok(has_merged)
}

/// Asks until the candidate is decided on or skipped. False to quit.
fn settle(context: &Context, candidate: &Candidate, tally: &mut Tally) -> Result<bool> {
    let change = loop {
        let (ruling, new_text) = match ask(&candidate.text) {
            Answer::Decide(ruling, new_text) => (ruling, new_text),
            Answer::Skip => return Ok(true),
            Answer::Quit => return Ok(false),
        };
        match decide(context, candidate.text.clone(), ruling, new_text) {
            Ok(change) => break change,
            Err(error) if error.code == ErrorCode::Usage => terminal::error(&error),
            // Someone else has decided meanwhile.
            Err(error) if error.code == ErrorCode::NotFound => {
                terminal::error(&error);
                return Ok(true);
            }
            Err(error) => return Err(error),
        }
    };
    let mut screen = Screen::default();
    confirm(&mut screen, &change);
    tally.undecided -= 1;
    match &*change.action {
        "approved" => tally.approved.push(change.text),
        "approved_edited" => tally.edited.push(change.text),
        _ => tally.rejected.push(change.text),
    }
    say(context, &screen).and(Ok(true))
}

fn decide(context: &Context, text: String, ruling: Ruling, new: Option<String>) -> Result<Change> {
    let params = RulingParams::builder().root(context.folder.clone()).text(text).ruling(ruling);
    connection::call(params.maybe_new_text(new).build())
}

fn ask(text: &str) -> Answer {
    loop {
        let Some(word) = answer("[a]pprove, [r]eject, [e]dit, [s]kip or [q]uit? ") else {
            return Answer::Quit;
        };
        match &*word.to_lowercase() {
            "a" | "approve" => return Answer::Decide(Ruling::Approve, None),
            "r" | "reject" => return Answer::Decide(Ruling::Reject, None),
            "s" | "skip" => return Answer::Skip,
            "q" | "quit" => return Answer::Quit,
            // An empty text goes back to the action, or a script's next answer would be the text.
            "e" | "edit" => match if terminal::can_ask() {
                terminal::edit("New text: ", text)
            } else {
                answer("")
            } {
                None => return Answer::Quit,
                Some(text) if text.is_empty() => terminal::note("The text cannot be empty."),
                text => return Answer::Decide(Ruling::Approve, text),
            },
            _ => terminal::note("Answer approve, reject, edit, skip or quit."),
        }
    }
}

/// The next line of input. Only a person is shown the question.
fn answer(question: &str) -> Option<String> {
    if terminal::can_ask() {
        return terminal::ask(question);
    }
    let line = std::io::stdin().lock().lines().next()?.ok()?;
    Some(line.trim_start_matches('\u{FEFF}').trim().into())
}

fn say(context: &Context, screen: &Screen) -> Result<()> {
    if !context.json {
        return screen.print();
    }
    screen.print_aside();
    Ok(())
}

fn confirm(screen: &mut Screen, change: &Change) {
    let (style, word) = match &*change.action {
        "approved" => (GOOD, "Approved:"),
        "approved_edited" => (GOOD, "Approved (edited):"),
        "reworded" => (GOOD, "Reworded:"),
        _ => (CAUTION, "Rejected:"),
    };
    screen.add(style, word).line(PLAIN, format!(" {}", change.text));
}

fn card(candidate: &Candidate, position: usize, total: usize) -> Screen {
    let mut screen = Screen::default();
    screen.end_line().line(BOLD, format!("### Candidate {position} of {total}")).end_line();
    let observations = or_unknown(candidate.observations);
    let sessions = or_unknown(candidate.sessions_seen.as_ref().map(Vec::len));
    let fields = [
        ("Convention", candidate.text.clone()),
        ("Confidence", or_unknown(candidate.confidence)),
        ("Observations", format!("{observations} across {sessions} sessions")),
        ("First seen", or_unknown(candidate.created_at.as_ref())),
    ];
    let rejected = candidate.rejected_at.clone().map(|time| ("Previously rejected", time));
    for (name, value) in fields.into_iter().chain(rejected) {
        screen.add(BOLD, format!("**{name}:**")).line(PLAIN, format!(" {value}"));
    }
    evidence(screen.line(BOLD, "**Evidence:**"), &candidate.evidence);
    screen.end_line().add(BOLD, "**Action:**").line(PLAIN, " approve / reject / edit");
    screen
}

pub fn evidence(screen: &mut Screen, citations: &[Citation]) {
    if citations.is_empty() {
        screen.line(PLAIN, "- (none)");
    }
    for Citation { file, line, snippet, url, .. } in citations {
        screen.add(PLAIN, "-");
        if file.is_some() || url.is_none() {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            screen.add(terminal::PLACE, format!(" `{}{line}`", or_unknown(file.as_ref())));
        }
        snippet.iter().for_each(|snippet| _ = screen.add(PLAIN, format!(" -- {snippet}")));
        url.iter().for_each(|url| _ = screen.add(terminal::DIM, format!(" <{url}>")));
        screen.end_line();
    }
}

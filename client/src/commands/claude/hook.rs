//! `docket hook` for Claude Code. It never fails, and never keeps the agent waiting.
//!
//! Standard output is one JSON object or nothing, since any other text would enter the agent's
//! context. In it `systemMessage` is shown to the user. Standard error reaches only a debug log.

use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use docket_base::escape::printable;
use docket_proto::conventions::{
    AddRuleParams, BackUpParams, EndSessionParams, StartSessionParams, StartedSession,
    ToolUseParams,
};
use docket_proto::{Error, ErrorCode, RemindParams, Result};
use serde_json::json;

use super::input::Input;
use super::reminder;
use crate::commands::Context;
use crate::connection::{call_over, call_quietly};
use crate::terminal;

const FREQUENT_EVENT_DEADLINE: Duration = Duration::from_secs(1);
/// For what happens once in a while, and may have to start the daemon.
const RARE_EVENT_DEADLINE: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Reply {
    /// With the event that it answers.
    for_the_agent: Option<(&'static str, String)>,
    for_the_user: Vec<String>,
    for_the_log: Vec<String>,
}

enum WorkerMessage {
    /// The user would want to know if this does not work; the text says what was lost then.
    AtStake(&'static str),
    Done(Result<Reply>),
}

pub(in crate::commands) fn hook(context: Context, event: &str) {
    let (sender, news) = mpsc::channel();
    let event = event.to_owned();
    // The process's end takes the thread along, and the daemon finishes what it was asked.
    let work = move || sender.send(WorkerMessage::Done(answer(&event, context.folder, &sender)));
    if std::thread::Builder::new().spawn(work).is_err() {
        return;
    }
    let mut at_stake = None;
    let outcome = loop {
        match news.recv_timeout(if at_stake.is_some() {
            RARE_EVENT_DEADLINE
        } else {
            FREQUENT_EVENT_DEADLINE
        }) {
            Ok(WorkerMessage::AtStake(loss)) => at_stake = Some(loss),
            Ok(WorkerMessage::Done(outcome)) => break outcome,
            Err(_) => break Err(too_slow()),
        }
    };
    print(outcome.unwrap_or_else(|Error { message, hint, .. }| match at_stake {
        Some(loss) => {
            Reply { for_the_user: vec![format!("{loss}: {message}. {hint}")], ..Reply::default() }
        }
        None => Reply { for_the_log: vec![format!("{message}. {hint}")], ..Reply::default() },
    }));
}

fn answer(event: &str, folder: PathBuf, news: &Sender<WorkerMessage>) -> Result<Reply> {
    let input = Input::read()?;
    let (root, session) = (input.project().unwrap_or(folder), input.session());
    let mut reply = Reply::default();
    match event {
        "session-start" => {
            let _ = news.send(WorkerMessage::AtStake("The conventions may be out of date"));
            let params = StartSessionParams::builder().root(root).session_id(session);
            let started = call_quietly(params.maybe_cwd(input.cwd).build())?;
            reply.for_the_agent = Some(("SessionStart", summary(&started)));
            reply.for_the_log.clone_from(&started.delivery.warnings);
            reply.for_the_user = started.delivery.warnings;
        }
        "prompt" => {
            let Some(rule) = input.dictated_rule() else { return Ok(reply) };
            let _ = news.send(WorkerMessage::AtStake("Could not remember that"));
            let params = AddRuleParams::builder().root(root).text(rule.into()).session_id(session);
            reply.for_the_user.push(format!("Remembered: {}", call_quietly(params.build())?.text));
        }
        "tool-use" => {
            let mut connection = None;
            if let Some(tool) = input.tool_use() {
                let params =
                    ToolUseParams::builder().root(root.clone()).session_id(session.clone());
                let failure = call_over(&mut connection, params.tool(tool).build()).err();
                reply.for_the_log.extend(failure.map(|it| format!("{}. {}", it.message, it.hint)));
            }
            let Some(path) = input.file() else { return Ok(reply) };
            // A file outside any clone has no findings, and that is no failure.
            let owed = call_over(
                &mut connection,
                RemindParams::builder().root(root).session_id(session).path(path).build(),
            );
            reply.for_the_agent =
                owed.ok().and_then(|it| reminder::of(&it.findings)).map(|it| ("PostToolUse", it));
        }
        "pre-compact" => {
            reply.for_the_log = call_quietly(BackUpParams::builder().root(root).build())?.warnings;
        }
        _ => _ = call_quietly(EndSessionParams::builder().root(root).session_id(session).build())?,
    }
    Ok(reply)
}

fn summary(started: &StartedSession) -> String {
    let unless_zero = |count, before: &str, after: &str| match count {
        0 => String::new(),
        count => format!("{before}{count}{after}"),
    };
    format!(
        "Auto-Context: {} conventions injected{}{}, {} candidates pending{}{}",
        started.delivery.in_block,
        unless_zero(started.delivery.path_scoped, ", ", " path-scoped"),
        unless_zero(started.delivery.overflow, ", ", " overflow"),
        started.candidates,
        unless_zero(started.ready_for_review, " (", " ready for review)"),
        unless_zero(started.anti_patterns, ", ", " anti-patterns"),
    )
}

fn print(reply: Reply) {
    terminal::warn(&reply.for_the_log);
    let mut output = serde_json::Map::new();
    if let Some((event, line)) = reply.for_the_agent {
        let context = json!({ "hookEventName": event, "additionalContext": line });
        output.insert("hookSpecificOutput".into(), context);
    }
    if !reply.for_the_user.is_empty() {
        let lines = reply.for_the_user.iter().map(|it| format!("docket: {}", printable(it)));
        output.insert("systemMessage".into(), lines.collect::<Vec<_>>().join("\n").into());
    }
    if !output.is_empty() {
        // If the agent no longer listens there is nobody to tell.
        let _ = writeln!(std::io::stdout(), "{}", json!(output));
    }
}

fn too_slow() -> Error {
    let hint = "The daemon may still do the work; `docket conventions status` shows.";
    Error::new(ErrorCode::Daemon, "there was no answer in time", hint)
}

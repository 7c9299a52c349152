//! `docket hook`: what installed hooks call. It never fails, and never keeps git waiting.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::sync::mpsc;
use std::time::Duration;

use docket_proto::{Finding, PushParams, RefreshParams, Result, counted};

use super::{Context, claude, list};
use crate::connection;
use crate::git_hooks::{AFTER_A_CHANGE, PRE_PUSH};
use crate::terminal::{self, BOLD, DIM, Screen};

const NOTIFY_DEADLINE: Duration = Duration::from_secs(1);
const PUSH_DEADLINE: Duration = Duration::from_secs(3);
const MOST_SHOWN: usize = 10;

#[derive(clap::Args)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Args {
    /// From git: post-checkout, post-commit, post-merge, post-rewrite or pre-push. From Claude
    /// Code: session-start, prompt, tool-use, pre-compact or session-end
    #[arg(default_value = "", hide_default_value = true)]
    pub event: String,
    /// What git passes to the hook
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub arguments: Vec<OsString>,
}

pub fn run(context: Context, args: &Args) {
    match args.event.as_str() {
        event if claude::EVENTS.contains(&event) => claude::hook(context, event),
        event => for_git(context, event),
    }
}

fn for_git(context: Context, event: &str) {
    let root = context.folder;
    if AFTER_A_CHANGE.contains(&event) {
        within(NOTIFY_DEADLINE, || {
            connection::call_quietly(RefreshParams::builder().root(root).build())
        });
    } else if event == PRE_PUSH {
        let ask = || {
            connection::call_quietly(
                PushParams::builder().root(root).updates(pushed_refs()).no_wait(true).build(),
            )
        };
        match within(PUSH_DEADLINE, ask) {
            Some(answer) => answer.iter().for_each(|list| remind(&list.findings)),
            None => terminal::note(
                "docket: no answer in time, so this push was not checked. See `docket list --changed`.",
            ),
        }
    } else {
        terminal::warn(&[format!("docket has no hook for {event}.")]);
    }
}

/// Gives up on `work` at the deadline; the process's end takes it along. A failure is the log's.
fn within<T: Send + 'static>(
    deadline: Duration,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Option<Result<T>> {
    let (sender, outcome) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(work())).ok()?;
    outcome.recv_timeout(deadline).ok()
}

/// Each pushed commit with the one that it replaces.
fn pushed_refs() -> Vec<(String, String)> {
    let stdin = std::io::stdin();
    let lines = (!stdin.is_terminal()).then(|| stdin.lines().map_while(|line| line.ok()));
    let pair = |line: String| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local, _, remote] => Some((local.into(), remote.into())),
        _ => None,
    };
    let refs: Vec<_> = lines.into_iter().flatten().filter_map(pair).collect();
    // Hook managers such as pre-commit keep standard input to themselves.
    let variable = |name| std::env::var(name).unwrap_or_default();
    if refs.is_empty() {
        vec![(variable("PRE_COMMIT_TO_REF"), variable("PRE_COMMIT_FROM_REF"))]
    } else {
        refs
    }
}

fn remind(findings: &[Finding]) {
    if findings.is_empty() {
        return;
    }
    let mut screen = Screen::default();
    let count = counted(findings.len(), "open finding");
    screen.line(
        BOLD,
        format!("docket: you are touching this anyway. {count} on the lines being pushed:"),
    );
    findings.iter().take(MOST_SHOWN).for_each(|finding| list::entry(&mut screen, finding));
    if findings.len() > MOST_SHOWN {
        screen.line(DIM, "… and more in `docket list --changed`");
    }
    if let Some(Finding { id, .. }) = findings.iter().find(|finding| finding.record.is_none()) {
        screen.line(DIM, format!("If a commit does the work, put `Fixes {id}` in its message. Or run `docket done {id}`."));
    }
    screen.print_aside();
}

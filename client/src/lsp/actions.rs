//! Code actions, and the commands behind them.

use std::path::{Path, PathBuf};

use docket_proto::{
    Choice, DecideParams, Decided, EditParams, Error, ErrorCode, Finding, JudgmentKind, Priority,
    Record, Result, ShowParams,
};
use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Command, ExecuteCommandParams, MessageType,
    Position, Range, ShowDocumentParams, Uri,
};
use serde::de::Error as _;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{MarkSubject, web_link};
use super::editor::{self, Editor};
use super::workspace::OpenFile;
use crate::{connection, wording};

const OPEN: &str = "docket.openThread";
const DISMISS: &str = "docket.dismiss";
const SNOOZE: &str = "docket.snooze";
const DONE: &str = "docket.done";
const CONFIRM: &str = "docket.confirm";
const EDIT: &str = "docket.edit";
pub const COMMANDS: [&str; 6] = [OPEN, DISMISS, SNOOZE, DONE, CONFIRM, EDIT];

const SNOOZE_DAYS: u32 = 30;
/// The protocol has no way to ask for free text.
const DISMISSAL_REASONS: [&str; 3] = ["Won't fix", "Not a promise", "Tracked elsewhere"];
const PRIORITIES: [Priority; 3] = [Priority::High, Priority::Medium, Priority::Low];

/// The one argument of every command.
#[derive(Default, Serialize, Deserialize)]
struct Argument {
    root: PathBuf,
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    days: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    priority: Option<Priority>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    assignee: Option<String>,
}

pub fn offered(file: &OpenFile, params: &CodeActionParams, editor: &Editor) -> Vec<Value> {
    let is_ours = |kind| matches!(kind, &CodeActionKind::QuickFix | &CodeActionKind::Empty);
    let is_wanted = params.context.only.as_ref().is_none_or(|only| only.iter().any(is_ours));
    let Some(root) = file.location.project.as_ref().filter(|_| is_wanted) else {
        return Vec::new();
    };
    let mut actions = Vec::new();
    for mark in file.document.marks_in(params.range) {
        let MarkSubject::Finding(finding) = &mark.subject else { continue };
        actions.extend(commands(root, finding, editor).into_iter().map(|command| {
            if !editor.takes_action_literals {
                return json!(command);
            }
            json!(CodeAction {
                title: command.title.clone(),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![file.document.diagnostic(mark)]),
                command: Some(command),
                ..CodeAction::default()
            })
        }));
    }
    actions
}

fn commands(root: &Path, finding: &Finding, editor: &Editor) -> Vec<Command> {
    let id = &finding.id;
    let command = |name: &str, title: String, argument: Argument| Command {
        title: editor::plain(&title),
        command: name.into(),
        arguments: Some(vec![json!(Argument { root: root.into(), id: id.clone(), ..argument })]),
        ..Command::default()
    };
    // Its status is kept in that file, and changes only there.
    if let Some(record) = &finding.record {
        let title = format!("Open the record of {}", wording::record(finding.source, record));
        return vec![command(OPEN, title, Argument::default())];
    }
    let open = finding.url.as_deref().and_then(web_link).map(|url| {
        let argument = Argument { url: Some(url.into()), ..Argument::default() };
        command(OPEN, format!("Open the thread of {id}"), argument)
    });
    let dismiss_as = |reason: &str| {
        let argument = Argument { reason: Some(reason.into()), ..Argument::default() };
        command(DISMISS, format!("Dismiss {id}: {reason}"), argument)
    };
    let dismiss = match editor.can_ask {
        true => vec![command(DISMISS, format!("Dismiss {id}…"), Argument::default())],
        false => DISMISSAL_REASONS.map(dismiss_as).into(),
    };
    let argument = Argument { days: Some(SNOOZE_DAYS), ..Argument::default() };
    let snooze = command(SNOOZE, format!("Snooze {id} for {SNOOZE_DAYS} days"), argument);
    let done = command(DONE, format!("Mark {id} as done"), Argument::default());
    let is_confirmed =
        finding.judgment.as_ref().is_some_and(|it| it.kind == JudgmentKind::Confirmed);
    let confirm = (!is_confirmed)
        .then(|| command(CONFIRM, format!("Confirm {id} as owed"), Argument::default()));
    let rank_as = |priority| {
        command(
            EDIT,
            format!("Set the priority of {id} to {priority}"),
            Argument { priority: Some(priority), ..Argument::default() },
        )
    };
    let edit = match editor.can_ask {
        true => vec![command(EDIT, format!("Set the priority of {id}…"), Argument::default())],
        false => PRIORITIES.into_iter().filter(|&it| it != finding.priority).map(rank_as).collect(),
    };
    open.into_iter().chain(dismiss).chain([snooze, done]).chain(confirm).chain(edit).collect()
}

pub struct Action {
    perform: fn(Argument, &Editor) -> Result<()>,
    argument: Argument,
}

impl Action {
    pub fn parse(params: ExecuteCommandParams) -> serde_json::Result<Self> {
        let refusal = serde_json::Error::custom;
        let perform = match &*params.command {
            OPEN => open,
            DISMISS => dismiss,
            SNOOZE => snooze,
            DONE => |argument, _: &Editor| decide(argument, Choice::Done),
            CONFIRM => |argument, _: &Editor| decide(argument, Choice::Confirm),
            EDIT => edit,
            other => return Err(refusal(format!("docket has no command {other}"))),
        };
        let [argument] = <[Value; 1]>::try_from(params.arguments.unwrap_or_default())
            .map_err(|_| refusal("the command takes one argument, with `root` and `id`".into()))?;
        Ok(Self { perform, argument: serde_json::from_value(argument)? })
    }

    /// Waits for the daemon, and perhaps for the user.
    pub fn run(self, editor: &Editor) -> Result<()> {
        (self.perform)(self.argument, editor)
    }
}

fn open(Argument { root, id, mut url, .. }: Argument, editor: &Editor) -> Result<()> {
    if url.is_none() {
        let params = ShowParams::builder().root(root).id(id.clone()).build();
        let detail = connection::call_quietly(params)?;
        if let Some(record) = &detail.finding.record {
            open_record(&detail.root, record, editor);
            return Ok(());
        }
        url = detail.finding.url;
    }
    let uri = url.as_deref().and_then(web_link).ok_or_else(|| {
        let hint = format!("`docket show {id}` prints its conversation.");
        Error::new(ErrorCode::NotFound, format!("{id} has no web link"), hint)
    })?;
    let params =
        ShowDocumentParams { uri, external: Some(true), take_focus: None, selection: None };
    if !editor.show_document(&params) {
        editor::tell(MessageType::Info, &format!("The thread of {id}: {}", params.uri));
    }
    Ok(())
}

fn open_record(root: &Path, record: &Record, editor: &Editor) {
    let (file, line) = (root.join(&record.file), record.line.unwrap_or(1));
    let start = Position::new(line.saturating_sub(1), 0);
    let selection = Some(Range { start, end: start });
    let is_shown = Uri::from_file_path(&file).is_ok_and(|uri| {
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
        editor.show_document(&params)
    });
    if !is_shown {
        let text = format!("{} is kept in {}:{line}", record.label, file.display());
        editor::tell(MessageType::Info, &text);
    }
}

fn dismiss(mut argument: Argument, editor: &Editor) -> Result<()> {
    if argument.reason.as_ref().is_none_or(|reason| reason.trim().is_empty()) {
        let id = &argument.id;
        let choice =
            editor.offer(&format!("Why dismiss {id}?"), &DISMISSAL_REASONS).ok_or_else(|| {
                let hint = format!("Run `docket dismiss {id} --reason TEXT`.");
                Error::new(ErrorCode::Usage, "this editor cannot ask for a reason", hint)
            })?;
        let Value::String(reason) = choice else { return Ok(()) };
        argument.reason = Some(reason);
    }
    decide(argument, Choice::Dismiss)
}

fn snooze(argument: Argument, _: &Editor) -> Result<()> {
    let days = argument.days.unwrap_or(SNOOZE_DAYS);
    decide(argument, Choice::Snooze { days })
}

fn edit(
    Argument { root, id, title, mut priority, at, assignee, .. }: Argument,
    editor: &Editor,
) -> Result<()> {
    if [&title, &at, &assignee].iter().all(|it| it.is_none()) && priority.is_none() {
        let choice = editor
            .offer(&format!("How urgent is {id}?"), &PRIORITIES.map(Priority::label))
            .ok_or_else(|| {
                let hint = format!("Run `docket edit {id} --priority LEVEL`.");
                Error::new(ErrorCode::Usage, "this editor cannot ask for a priority", hint)
            })?;
        priority = PRIORITIES.into_iter().find(|it| choice == it.label());
        if priority.is_none() {
            return Ok(());
        }
    }
    let params =
        EditParams::builder().root(root.clone()).id(id).maybe_title(title).maybe_priority(priority);
    let edited = connection::call_quietly(params.maybe_at(at).maybe_assignee(assignee).build())?;
    tell(&wording::edited(&edited.finding), &edited, &root);
    Ok(())
}

fn decide(Argument { root, id, reason, commit, .. }: Argument, choice: Choice) -> Result<()> {
    let params = DecideParams::builder().root(root.clone()).id(id).choice(choice);
    let decided =
        connection::call_quietly(params.maybe_reason(reason).maybe_commit(commit).build())?;
    let state = match choice {
        Choice::Done => "done".into(),
        Choice::Confirm => "confirmed".into(),
        _ => decided.finding.decision.as_ref().map(wording::silenced).unwrap_or_default(),
    };
    tell(&format!("{} is {state}.", decided.finding.id), &decided, &root);
    Ok(())
}

/// The diagnostic changes when the project's follower sees the new file.
fn tell(outcome: &str, decided: &Decided, root: &Path) {
    let to_commit = wording::to_commit(&decided.files, root).unwrap_or_default();
    editor::tell(MessageType::Info, format!("{outcome} {to_commit}").trim_end());
    decided.warnings.iter().for_each(|warning| editor::tell(MessageType::Warning, warning));
}

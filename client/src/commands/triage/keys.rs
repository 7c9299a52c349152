//! What each key does.

use docket_base::escape::{is_unsafe, printable};
use docket_proto::{Choice, Priority};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

use super::outside;
use super::sitting::Sitting;
use super::view::View;
use super::workers::Change;
use crate::commands::arguments::parse_days;
use crate::commands::decide::DEFAULT_SNOOZE;

const NOTHING_OWED: &str = "Nothing was put off here";

pub const HELP: [(&str, &str); 18] = [
    ("c", "Confirm: it is owed"),
    ("f", "Fixed: the work was done"),
    ("x", "Dismiss, as nothing was put off"),
    ("d", "Dismiss, with a reason"),
    ("s  S", "Snooze for 30 days, or for a time that you give"),
    ("i", "Queue for `docket file --queued`, or take it out"),
    ("u", "Undo the last answer"),
    ("t", "Edit the title"),
    ("p", "Change the priority"),
    ("a", "Assign"),
    ("o  e", "Open in the browser, or in $EDITOR"),
    ("j k  ↓ ↑", "Next and previous finding; g and G go to the ends"),
    ("Space b", "Page through the case; J and K move a line"),
    ("Tab", "Next part of the case: code, leads, evidence"),
    ("z", "Give the case the whole width, or the list back"),
    ("/", "Filter by words; Esc clears it"),
    ("?", "This help"),
    ("q", "Quit. Every answer is saved already."),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Reason,
    Snooze,
    Title,
    Assignee,
    Filter,
}

/// What the loop must do, as it takes the terminal.
pub enum Next {
    Stay,
    Edit,
    Quit,
    Interrupt,
}

impl Question {
    pub fn label(self) -> &'static str {
        match self {
            Self::Reason => "Dismiss because: ",
            Self::Snooze => "Snooze for: ",
            Self::Title => "Title: ",
            Self::Assignee => "Assign to: ",
            Self::Filter => "Filter: ",
        }
    }
}

pub fn handle(event: &Event, sitting: &mut Sitting, view: &mut View) -> Next {
    let key = event.as_key_press_event().or(event.as_key_repeat_event());
    match key {
        Some(KeyEvent { code: KeyCode::Char('c'), modifiers: KeyModifiers::CONTROL, .. }) => {
            return Next::Interrupt;
        }
        _ if view.question.is_some() => type_in(event, key, sitting, view),
        Some(_) if view.shows_help => view.shows_help = false,
        Some(key) => return press(key, sitting, view),
        // So a paste by mistake decides nothing.
        None => {}
    }
    Next::Stay
}

fn press(key: KeyEvent, sitting: &mut Sitting, view: &mut View) -> Next {
    sitting.message = Ok(String::new());
    match (key.code, key.modifiers - KeyModifiers::SHIFT) {
        (KeyCode::Char('d'), KeyModifiers::CONTROL) => view.turn_page(1),
        (KeyCode::Char('u'), KeyModifiers::CONTROL) => view.turn_page(-1),
        (_, modifiers) if !modifiers.is_empty() => {}
        (code, _) => match code {
            KeyCode::Char('q') => return Next::Quit,
            KeyCode::Char('e') => return Next::Edit,
            KeyCode::Char('?') => view.shows_help = true,
            KeyCode::Char('z') => view.is_zoomed = !view.is_zoomed,
            KeyCode::Char('j') | KeyCode::Down => sitting.go_to(sitting.cursor + 1),
            KeyCode::Char('k') | KeyCode::Up => sitting.go_to(sitting.cursor.saturating_sub(1)),
            KeyCode::Char('g') | KeyCode::Home => sitting.go_to(0),
            KeyCode::Char('G') | KeyCode::End => sitting.go_to(usize::MAX),
            KeyCode::Char(' ') | KeyCode::PageDown => view.turn_page(1),
            KeyCode::Char('b') | KeyCode::PageUp => view.turn_page(-1),
            KeyCode::Char('J') => view.scroll += 1,
            KeyCode::Char('K') => view.scroll = view.scroll.saturating_sub(1),
            KeyCode::Tab => view.next_part(),
            KeyCode::Char('u') => sitting.undo(),
            KeyCode::Char('/') => {
                view.question = Some((Question::Filter, Input::new(sitting.filter.clone())))
            }
            KeyCode::Esc => sitting.set_filter(""),
            KeyCode::Char(letter) => answer(letter, sitting, view),
            _ => {}
        },
    }
    Next::Stay
}

fn answer(letter: char, sitting: &mut Sitting, view: &mut View) {
    let Some(finding) = sitting.item().map(|it| &it.finding) else { return };
    let mut ask = |question, text: &str| view.question = Some((question, Input::new(text.into())));
    let change = match letter {
        'c' => Change::Decide(Choice::Confirm, None),
        'f' => Change::Decide(Choice::Done, None),
        'x' => Change::Decide(Choice::Dismiss, Some(NOTHING_OWED.into())),
        's' => return reply(Question::Snooze, DEFAULT_SNOOZE, sitting),
        'i' => match &finding.ticket {
            Some(ticket) => {
                return sitting.message = Err(format!("It is tracked in {ticket} already."));
            }
            None => Change::Queued(!finding.queued),
        },
        'p' => Change::Priority(match finding.priority {
            Priority::High => Priority::Low,
            Priority::Medium => Priority::High,
            _ => Priority::Medium,
        }),
        'd' => return ask(Question::Reason, ""),
        'S' => return ask(Question::Snooze, "90d"),
        't' => return ask(Question::Title, &printable(&finding.suggested_title)),
        'a' => {
            return ask(
                Question::Assignee,
                &printable(finding.owner.as_deref().unwrap_or_default()),
            );
        }
        'o' => return sitting.message = outside::browse(finding),
        _ => return sitting.message = Ok("? lists the keys.".into()),
    };
    sitting.answer(change);
}

fn type_in(event: &Event, key: Option<KeyEvent>, sitting: &mut Sitting, view: &mut View) {
    let Some((question, mut input)) = view.question.take() else { return };
    match (key.map(|it| it.code), event) {
        (Some(KeyCode::Enter), _) => return reply(question, input.value().trim(), sitting),
        (Some(KeyCode::Esc), _) if question == Question::Filter => return sitting.set_filter(""),
        (Some(KeyCode::Esc), _) => return,
        (_, Event::Paste(text)) => {
            let plain = text.chars().map(|c| if is_unsafe(c) { ' ' } else { c });
            plain.for_each(|c| _ = input.handle(InputRequest::InsertChar(c)));
        }
        _ => _ = input.handle_event(event),
    }
    if question == Question::Filter {
        sitting.set_filter(input.value());
    }
    view.question = Some((question, input));
}

fn reply(question: Question, text: &str, sitting: &mut Sitting) {
    let change = match question {
        Question::Filter => return,
        Question::Reason if text.is_empty() => Err("A dismissal needs a reason.".into()),
        Question::Reason => Ok(Change::Decide(Choice::Dismiss, Some(text.into()))),
        Question::Snooze => {
            parse_days(text).map(|days| Change::Decide(Choice::Snooze { days }, None))
        }
        Question::Title => Ok(Change::Title(text.into())),
        Question::Assignee => Ok(Change::Assignee(text.trim_start_matches('@').into())),
    };
    match change {
        Ok(change) => sitting.answer(change),
        Err(cause) => sitting.message = Err(cause),
    }
}

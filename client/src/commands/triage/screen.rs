//! Takes the terminal, runs the loop, and gives the terminal back however that ends.

use std::io::{self, stdout};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use docket_proto::{Error, Result, counted};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste};
use ratatui::crossterm::terminal::{EnterAlternateScreen, enable_raw_mode};
use ratatui::crossterm::{cursor, execute};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::keys::{self, Next};
use super::sitting::Sitting;
use super::view::View;
use super::{Item, Tally, outside};
use crate::{EXITS_ON_INTERRUPT, Status, terminal};

/// How long the loop waits for a key while the daemon's answer is due, and otherwise.
const BUSY: Duration = Duration::from_millis(5);
const IDLE: Duration = Duration::from_millis(200);

/// Dropped also by a panic.
struct Taken(DefaultTerminal);

impl Taken {
    fn take() -> io::Result<Self> {
        let taken = Self(ratatui::try_init()?);
        execute!(stdout(), EnableBracketedPaste)?;
        Ok(taken)
    }

    fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        give_back();
        let outcome = work();
        enable_raw_mode()?;
        execute!(stdout(), EnterAlternateScreen, EnableBracketedPaste)?;
        let area = self.0.size()?.into();
        self.0.resize(area).map(|()| outcome)
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    // With the terminal gone there is nothing to mend.
    let _ = execute!(stdout(), DisableBracketedPaste, cursor::Show);
    let _ = ratatui::try_restore();
}

/// Leaves `items` as they are at the end.
pub fn run(items: &mut Vec<Item>, warnings: usize) -> Result<Tally> {
    let mut sitting = Sitting::new(std::mem::take(items));
    if warnings > 0 {
        sitting.message = Err(format!(
            "The list has {}, which you see when you quit.",
            counted(warnings, "warning")
        ));
    }
    EXITS_ON_INTERRUPT.store(false, Ordering::Relaxed);
    let outcome = interact(&mut sitting);
    EXITS_ON_INTERRUPT.store(true, Ordering::Relaxed);
    sitting.finish();
    sitting.failures.iter().for_each(terminal::error);
    let status =
        match outcome.map_err(|cause| Error::io("use", Path::new("the terminal"), &cause))? {
            Next::Interrupt => Some(Status::Interrupted),
            _ => (!sitting.failures.is_empty()).then_some(Status::CouldNotRun),
        };
    let tally = Tally { status, ..sitting.tally() };
    *items = sitting.rows.into_iter().map(|row| row.item).collect();
    Ok(tally)
}

fn interact(sitting: &mut Sitting) -> io::Result<Next> {
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, is_signalled.clone())?;
    }
    let (mut taken, mut view, mut has_changed) = (Taken::take()?, View::default(), true);
    while !is_signalled.load(Ordering::Relaxed) {
        if sitting.listen() | std::mem::take(&mut has_changed) {
            taken.0.draw(|frame| view.draw(frame, sitting))?;
        }
        if !event::poll(if sitting.is_waiting() { BUSY } else { IDLE })? {
            continue;
        }
        has_changed = true;
        match keys::handle(&event::read()?, sitting, &mut view) {
            Next::Stay => {}
            Next::Edit => {
                let Some(editor) = sitting.item().map(outside::editor) else { continue };
                let run = editor.map(|mut it| taken.lend(|| it.status()));
                // A Ctrl-C in the editor was meant for the editor.
                is_signalled.store(false, Ordering::Relaxed);
                sitting.message = match run {
                    Ok(run) => run?
                        .map(|_| String::new())
                        .map_err(|cause| format!("The editor did not start: {cause}")),
                    Err(cause) => Err(cause),
                };
            }
            end => return Ok(end),
        }
    }
    Ok(Next::Interrupt)
}

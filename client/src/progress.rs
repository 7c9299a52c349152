//! Shows the daemon's progress on standard error: a bar on a terminal, and waits everywhere.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use docket_proto::{Progress, Stage};
use indicatif::ProgressStyle;

use crate::{terminal, writes};

/// Quicker work shows no bar, which would only flicker.
const DELAY_BEFORE_BAR: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct ProgressBar {
    first_update: Option<Instant>,
    bar: Option<indicatif::ProgressBar>,
}

impl ProgressBar {
    pub fn show(&mut self, progress: &Progress) {
        match progress {
            Progress::Working { stage, done, total } => self.advance(*stage, *done, *total),
            Progress::Waiting { reason, seconds } => {
                self.above_the_bar(|| terminal::note(&waiting(reason, *seconds)));
            }
            Progress::Notice(line) => self.above_the_bar(|| terminal::note(line)),
            Progress::Wrote(write) => self.above_the_bar(|| writes::log(write)),
            _ => {}
        }
    }

    fn above_the_bar(&self, print: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn advance(&mut self, stage: Stage, done: u64, total: Option<u64>) {
        // The network is never quick, and its next update may be seconds away.
        let is_slow = matches!(stage, Stage::Sync | Stage::Model | Stage::Verify | Stage::Publish)
            || self.first_update.get_or_insert_with(Instant::now).elapsed() > DELAY_BEFORE_BAR;
        if self.bar.is_none() && is_slow && std::io::stderr().is_terminal() {
            self.bar
                .insert(indicatif::ProgressBar::no_length())
                .enable_steady_tick(Duration::from_millis(100));
        }
        let Some(bar) = &self.bar else { return };
        let template = match total {
            Some(_) => "{spinner} {prefix} [{bar:30}] {human_pos}/{human_len} {msg}",
            None => "{spinner} {prefix} {human_pos} {msg}",
        };
        let (action, things) = match stage {
            Stage::Sync => ("Syncing", "pull requests"),
            Stage::Import => ("Reading", "snapshots"),
            Stage::Triage => ("Triaging", "pull requests"),
            Stage::Validate => ("Checking", "findings against git"),
            Stage::Model => ("Asking the model about", "threads"),
            Stage::Verify => ("Verifying", "cases"),
            Stage::Search => ("Searching", "pull requests"),
            Stage::Publish => ("Writing to GitHub", ""),
            Stage::Learn => ("Reading", "pull requests"),
            Stage::Skills => ("Reviewing", "skills"),
            _ => ("Working", ""),
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        bar.update(|state| {
            state.set_len(total.unwrap_or_default());
            state.set_pos(done);
        });
        bar.set_prefix(action);
        bar.set_message(things);
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.bar.iter().for_each(indicatif::ProgressBar::finish_and_clear);
    }
}

fn waiting(reason: &str, seconds: Option<u64>) -> String {
    match seconds {
        Some(long @ 120..) => {
            format!("Waiting {} min: {reason}. Ctrl-C keeps what has been read.", long.div_ceil(60))
        }
        Some(seconds) => format!("Waiting {seconds} s: {reason}."),
        None => format!("Waiting: {reason}."),
    }
}

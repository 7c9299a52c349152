//! The least that a handler gets: the index, the clock, the team's settings and the way back.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use docket_proto::{Environment, Error, ErrorCode, Progress, Result, Stage, Write};
use jiff::Timestamp;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::index::Index;
use crate::settings::{KnownSection, TeamSettings};

/// One request, for work on a project's own files. It leads to no git, network or token.
#[derive(Clone)]
pub struct LocalJob {
    pub index: Arc<Index>,
    /// Fires when the client leaves or the daemon stops.
    pub cancelled: CancellationToken,
    pub(super) progress: mpsc::Sender<Progress>,
    pub(super) fixed_time: Option<String>,
    pub(super) sections: &'static [KnownSection],
}

pub(super) fn fixed_time(environment: &Environment) -> Option<String> {
    environment.get("DOCKET_NOW").map(String::from)
}

impl LocalJob {
    /// The time in whole seconds, or the caller's `DOCKET_NOW` for a repeatable report.
    pub fn now(&self) -> Result<Timestamp> {
        let Some(fixed) = &self.fixed_time else {
            return Timestamp::from_second(Timestamp::now().as_second()).map_err(Error::internal);
        };
        fixed.parse().map_err(|_| {
            let hint = "Unset it, or give a time like 2026-05-02T10:00:00Z.";
            Error::new(ErrorCode::Usage, format!("DOCKET_NOW is not a time: {fixed}"), hint)
        })
    }

    /// The settings of the project at `root`. A mistake in any workflow's section is an error.
    pub fn team_settings(&self, root: &Path) -> Result<TeamSettings> {
        TeamSettings::load(root, self.sections)
    }

    /// Reports progress, and fails if nobody wants the work any more.
    pub fn advance(&self, stage: Stage, done: usize, total: Option<usize>) -> Result<()> {
        let (done, total) = (done as u64, total.map(|total| total as u64));
        self.report(Progress::Working { stage, done, total });
        self.check_wanted()
    }

    /// Fails if the request was cancelled.
    pub fn check_wanted(&self) -> Result<()> {
        if self.cancelled.is_cancelled() { Err(cancellation()) } else { Ok(()) }
    }

    /// Tells the caller of a write at once, so that even an interrupted run leaves a record.
    pub fn announce(&self, write: &Write) {
        let _ = self.progress.blocking_send(Progress::Wrote(Box::new(write.clone())));
    }

    /// Has the caller show one line.
    pub fn notify(&self, line: impl Into<String>) {
        let _ = self.progress.blocking_send(Progress::Notice(line.into()));
    }

    /// Waits for `future`, unless the job is cancelled first.
    pub fn wait_for<T>(&self, future: impl Future<Output = T>) -> Result<T> {
        let outcome = Handle::current().block_on(self.cancelled.run_until_cancelled(future));
        outcome.ok_or_else(cancellation)
    }

    /// Sleeps, and tells the caller why.
    pub fn pause(&self, reason: &str, duration: Duration) -> Result<()> {
        tracing::info!(reason, ?duration, "waiting");
        let seconds = Some(duration.as_secs_f64().ceil() as u64);
        self.report(Progress::Waiting { reason: reason.into(), seconds });
        self.sleep(duration)
    }

    pub fn sleep(&self, duration: Duration) -> Result<()> {
        self.wait_for(async { tokio::time::sleep(duration).await })
    }

    pub(super) fn report(&self, progress: Progress) {
        // A client that reads slowly loses updates; it never holds the work up.
        let _ = self.progress.try_send(progress);
    }
}

pub fn cancellation() -> Error {
    Error::new(ErrorCode::Daemon, "the request was cancelled", "Run the command again.")
}

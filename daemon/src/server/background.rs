//! Runs the refreshes that fall due, one at a time, and tidies up between them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use docket_core::job::Caller;
use tokio::sync::mpsc;

use super::{Daemon, dispatch, heap};

const TICK: Duration = Duration::from_millis(250);

pub async fn run(daemon: Arc<Daemon>) {
    while daemon.stopping.run_until_cancelled(tokio::time::sleep(TICK)).await.is_some() {
        heap::trim_if_due();
        let Some(due) = daemon.services.schedule.take_due(Instant::now()) else { continue };
        // While this is held the daemon is not idle, and does not close the index.
        let _busy = daemon.connections.token();
        let (nobody_listens, _) = mpsc::channel(1);
        let job = daemon.job(Caller::Background, due.environment, nobody_listens);
        let clone = due.root.display().to_string();
        let findings = daemon.findings.clone();
        let refresh = move || {
            dispatch::guarded("refresh", || findings.refresh(&job, &due.root, due.timer_round))
        };
        match tokio::task::spawn_blocking(refresh).await {
            Ok(Ok(())) => tracing::info!(clone, "refreshed"),
            Ok(Err(error)) => daemon.leave_if_damaged(&error),
            Err(cause) => tracing::error!(%cause, "refreshing"),
        }
    }
}

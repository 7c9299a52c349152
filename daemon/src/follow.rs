//! Follows one topic of one project, for a subscription or a waiting client.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use docket_core::findings::{FileSource, Project};
use docket_core::index::fingerprint;
use docket_core::job::{Job, Services};
use docket_core::watch::Target;
use docket_proto::{Clock, Result, Topic, project_root};
use tokio::sync::Notify;

use crate::findings::Findings;

/// A save is several events, and one look serves them all.
const SETTLE: Duration = Duration::from_millis(10);
/// For what raises no event: a snooze that ends, or a write from another machine.
const SLOW_POLL: Duration = Duration::from_secs(30);
/// When the system refuses to watch.
const FAST_POLL: Duration = Duration::from_secs(1);

pub struct Follower {
    services: Arc<Services>,
    findings: Arc<Findings>,
    id: u64,
    root: PathBuf,
    topic: Topic,
    waker: Arc<Notify>,
    is_polling: AtomicBool,
}

impl Follower {
    pub fn new(
        services: &Arc<Services>,
        findings: &Arc<Findings>,
        folder: &Path,
        topic: Topic,
    ) -> Result<Self> {
        Ok(Self {
            root: project_root(folder)?,
            services: services.clone(),
            findings: findings.clone(),
            id: services.watcher.new_id(),
            topic,
            waker: Arc::default(),
            is_polling: AtomicBool::new(false),
        })
    }

    /// Waits until the clock differs from `since`.
    pub fn wait(&self, job: &Job, since: Option<&str>) -> Result<Clock> {
        loop {
            let now = self.look(job)?;
            if since != Some(&now.clock) {
                return Ok(now);
            }
            job.wait_for(self.woken())?;
        }
    }

    /// The clock is a fingerprint of the state, so it holds across restarts of the daemon.
    pub fn look(&self, job: &Job) -> Result<Clock> {
        let follows_index = matches!(self.topic, Topic::Findings | Topic::Sync);
        let watching =
            self.services.watcher.watch(self.id, self.targets(job), follows_index, &self.waker);
        self.is_polling.store(watching.is_err(), Ordering::Relaxed);
        let late = watching.err().map(|cause| {
            format!("Files are polled each second, as they cannot be watched: {cause}.")
        });
        let state = match self.state(job) {
            Err(error) if error.ends_the_request() => {
                return Err(error);
            }
            // Being broken is a state too, which the follower learns of when it asks.
            Err(error) => fingerprint(&error)?,
            Ok(state) => state,
        };
        Ok(Clock::builder()
            .clock(format!("{state:016x}"))
            .warnings(late.into_iter().collect())
            .build())
    }

    /// Resolves when it is worth looking again.
    pub async fn woken(&self) {
        let patience = if self.is_polling.load(Ordering::Relaxed) { FAST_POLL } else { SLOW_POLL };
        let _ = tokio::time::timeout(patience, self.waker.notified()).await;
        tokio::time::sleep(SETTLE).await;
        // The coming look answers what came meanwhile.
        std::pin::pin!(self.waker.notified()).enable();
    }

    fn state(&self, job: &Job) -> Result<u64> {
        match self.topic {
            Topic::Conventions => docket_conventions::reindex(job, &self.root),
            Topic::Slices => docket_synthesis::reindex(job, &self.root),
            Topic::Sync => {
                fingerprint(&docket_reviews::sync::state(job, &job.checkout(&self.root)?)?)
            }
            _ => self.findings.fingerprint(job, &self.root),
        }
    }

    fn targets(&self, job: &Job) -> Vec<Target> {
        let under_root =
            |folders: &[&str]| folders.iter().map(|it| Target::under(&self.root, it)).collect();
        match self.topic {
            Topic::Conventions => under_root(docket_conventions::WATCHED),
            Topic::Slices => under_root(docket_synthesis::Slices::FOLDERS),
            Topic::Findings => Project::around(job, &self.root, None)
                .map(|project| self.findings.watched(&project))
                .unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.services.watcher.forget(self.id);
    }
}

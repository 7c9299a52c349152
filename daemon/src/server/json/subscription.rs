//! Pushes a topic's changes to one connection.

use std::path::PathBuf;
use std::sync::Arc;

use docket_proto::{Clock, Environment, Error, Result, Topic};
use serde_json::json;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::message::notification;
use crate::follow::Follower;
use crate::server::{Daemon, dispatch};

pub const TOPICS: [Topic; 3] = [Topic::Findings, Topic::Conventions, Topic::Sync];

/// Dropping it ends the subscription.
pub type Subscription = AbortOnDropHandle<()>;

pub struct Subscriber {
    pub daemon: Arc<Daemon>,
    pub environment: Option<Environment>,
    /// As the client spelled it.
    pub root: PathBuf,
    pub topic: Topic,
    /// While this is full nothing is looked at, so a slow reader gets fewer notifications, not a backlog.
    pub outbox: mpsc::Sender<String>,
}

impl Subscriber {
    pub async fn start(self) -> Result<(Subscription, Clock)> {
        let follower = Arc::new(Follower::new(
            &self.daemon.services,
            &self.daemon.findings,
            &self.root,
            self.topic,
        )?);
        let first = self.look(&follower).await?;
        let push = self.push_changes(follower, first.clock.clone());
        Ok((AbortOnDropHandle::new(tokio::spawn(push)), first))
    }

    async fn push_changes(self, follower: Arc<Follower>, mut known: String) {
        loop {
            follower.woken().await;
            let Ok(room) = self.outbox.reserve().await else { return };
            if let Ok(now) = self.look(&follower).await
                && now.clock != known
            {
                let params =
                    json!({ "root": self.root, "clock": now.clock, "warnings": now.warnings });
                room.send(notification(&format!("{}.changed", self.topic), params));
                known = now.clock;
            }
        }
    }

    async fn look(&self, follower: &Arc<Follower>) -> Result<Clock> {
        let job = self.daemon.job_for_plugin(self.environment.clone(), mpsc::channel(1).0);
        let (_cancel_on_leaving, follower) = (job.cancelled.clone().drop_guard(), follower.clone());
        let look = move || dispatch::guarded("subscription", || follower.look(&job));
        let outcome = tokio::task::spawn_blocking(look).await.map_err(Error::internal)?;
        outcome.inspect_err(|error| self.daemon.leave_if_damaged(error))
    }
}

//! Waits for a project's findings to change.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use docket_proto::{Clock, Environment, Home, Request, Result, Topic, WaitParams};

use crate::{connection, launch};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub struct Follower {
    pub root: PathBuf,
    /// None at the start and after a failure, so that the next answer comes at once and the files
    /// are checked again.
    since: Option<String>,
    /// Before the next try. It grows while failures follow each other.
    pause: Duration,
}

pub struct FollowerWakeUp {
    pub follower: Follower,
    pub outcome: Result<Clock>,
}

impl Follower {
    pub fn new(root: PathBuf) -> Self {
        Self { root, since: None, pause: Duration::ZERO }
    }

    /// More than a restart of the daemon explains.
    pub fn keeps_failing(&self) -> bool {
        self.pause > FIRST_PAUSE * 4
    }

    pub fn wait(mut self) -> FollowerWakeUp {
        if self.since.is_none() {
            std::thread::sleep(self.pause);
        }
        let began = Instant::now();
        let outcome = self.ask();
        if self.since.is_some() && (outcome.is_ok() || began.elapsed() > self.pause * 2) {
            self.pause = Duration::ZERO;
        }
        if outcome.is_err() {
            self.pause = (self.pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        }
        self.since = outcome.as_ref().ok().map(|it| it.clock.clone());
        FollowerWakeUp { follower: self, outcome }
    }

    /// Once only: `connection::call` would start another daemon the moment that one is stopped.
    fn ask(&self) -> Result<Clock> {
        let params = WaitParams::builder().root(self.root.clone()).topic(Topic::Findings);
        let params = params.maybe_since(self.since.clone()).build();
        let request = Request::new(Environment::of_this_process(), &params)?;
        let mut connection = launch::connect(&Home::from_environment()?)?;
        connection.ask::<WaitParams>(&request, &mut |_| {}).map_err(connection::lost)?
    }
}

//! Keeps two jobs from doing the same work at once.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use docket_base::MutexExt;
use docket_proto::{Progress, Result};

use super::LocalJob;

/// How soon a waiting job notices that it was cancelled, and says that it waits.
const LOOK_UP_EVERY: Duration = Duration::from_millis(100);

/// A kind of work, and the number of what it is done on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Work(pub &'static str, pub u64);

#[derive(Default)]
pub(super) struct Turns {
    busy: Mutex<HashSet<Work>>,
    freed: Condvar,
}

/// Dropping it lets the next job in.
pub struct Turn<'a> {
    turns: &'a Turns,
    work: Work,
}

impl Turns {
    pub fn is_taken(&self, work: Work) -> bool {
        self.busy.locked().contains(&work)
    }

    pub fn take(&self, job: &LocalJob, work: Work) -> Result<Turn<'_>> {
        let mut busy = self.busy.locked();
        let mut announced = false;
        while !busy.insert(work) {
            job.check_wanted()?;
            let waited = self.freed.wait_timeout(busy, LOOK_UP_EVERY);
            let (guard, wait) = waited.unwrap_or_else(PoisonError::into_inner);
            busy = guard;
            if wait.timed_out() && !std::mem::replace(&mut announced, true) {
                let reason = "another docket command is working on this repository".into();
                job.report(Progress::Waiting { reason, seconds: None });
            }
        }
        Ok(Turn { turns: self, work })
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.turns.busy.locked().remove(&self.work);
        self.turns.freed.notify_all();
    }
}

//! One request's view of the daemon. Handlers are plain functions on a blocking thread, and take a
//! [`LocalJob`], or a [`Job`] if they must reach outside the project's files.

mod local;
mod turns;

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use docket_base::MutexExt;
use docket_proto::{Environment, Home, Progress, Result};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub use self::local::LocalJob;
pub(crate) use self::local::cancellation;
use self::turns::Turns;
pub use self::turns::{Turn, Work};
use crate::git::{Checkout, Checkouts};
use crate::index::Index;
use crate::schedule::Schedule;
use crate::settings::KnownSection;
use crate::watch::Watcher;

/// What outlives a job. Only the server holds it; handlers get what [`Job`] offers of it.
pub struct Services {
    pub home: Home,
    pub index: Arc<Index>,
    pub schedule: Schedule,
    pub watcher: Watcher,
    sections: &'static [KnownSection],
    turns: Turns,
    checkouts: Checkouts,
    memories: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Services {
    pub fn new(home: Home, index: Index, sections: &'static [KnownSection]) -> Self {
        Self {
            home,
            index: index.into(),
            schedule: Schedule::default(),
            watcher: Watcher::default(),
            sections,
            turns: Turns::default(),
            checkouts: Checkouts::default(),
            memories: Mutex::default(),
        }
    }
}

/// Who a job is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    /// docket's own client, or a plugin that sent its environment.
    Client,
    /// A plugin that sent no environment, and got the few variables that git needs.
    BarePlugin,
    /// Nobody asked and nobody waits, so the job keeps to a small share of any budget.
    Background,
}

/// A [`LocalJob`] that may also run git, use the network and read the user's own settings.
pub struct Job {
    local: LocalJob,
    pub caller: Caller,
    pub environment: Environment,
    services: Arc<Services>,
}

impl Job {
    pub fn new(
        services: Arc<Services>,
        caller: Caller,
        environment: Environment,
        progress: mpsc::Sender<Progress>,
        cancelled: CancellationToken,
    ) -> Self {
        let local = LocalJob {
            index: services.index.clone(),
            cancelled,
            progress,
            fixed_time: local::fixed_time(&environment),
            sections: services.sections,
        };
        Self { local, caller, environment, services }
    }

    /// A part of this job that reports elsewhere, and can be cancelled alone.
    pub fn child(&self, progress: mpsc::Sender<Progress>) -> Self {
        let (environment, cancelled) = (self.environment.clone(), self.cancelled.child_token());
        Self::new(self.services.clone(), self.caller, environment, progress, cancelled)
    }

    /// This job, but going on after its client has left, for one that asks and does not wait.
    pub fn detached(&self) -> Self {
        let (environment, progress) = (self.environment.clone(), self.local.progress.clone());
        Self::new(
            self.services.clone(),
            self.caller,
            environment,
            progress,
            CancellationToken::new(),
        )
    }

    /// Has `work` done on another thread, for nobody who waits. It ends with the daemon.
    pub fn afterwards(&self, work: impl FnOnce(&Self) + Send + 'static) {
        /// Lets the answer reach its caller before the work takes the cores.
        const HEAD_START: Duration = Duration::from_millis(50);
        let (services, environment) = (self.services.clone(), self.environment.clone());
        let job = Self::new(
            services,
            Caller::Background,
            environment,
            mpsc::channel(1).0,
            CancellationToken::new(),
        );
        std::thread::spawn(move || {
            std::thread::sleep(HEAD_START);
            work(&job);
        });
    }

    pub fn home(&self) -> &Home {
        &self.services.home
    }

    pub fn is_background(&self) -> bool {
        self.caller == Caller::Background
    }

    /// The working tree around `folder`.
    pub fn checkout(&self, folder: &Path) -> Result<Checkout<'_>> {
        Ok(self.services.checkouts.discover(&self.environment, folder)?.until(&self.cancelled))
    }

    /// The daemon's one `T`, in memory only. A crate that keeps `T` private keeps its contents so.
    pub fn memory<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut memories = self.services.memories.locked();
        let memory = memories.entry(TypeId::of::<T>()).or_insert_with(|| Arc::<T>::default());
        memory.clone().downcast().expect("it is kept under its own type")
    }

    /// Someone asked about this clone, so the timer keeps it fresh for a while.
    pub fn note_use(&self, root: &Path) {
        if !self.is_background() {
            let environment = Some(&self.environment).filter(|_| self.caller == Caller::Client);
            self.services.schedule.note_use(root, environment, Instant::now());
        }
    }

    /// Has subscribers look again at what they know from the index.
    pub fn note_index_change(&self) {
        self.services.watcher.index_changed();
    }

    pub fn is_under_way(&self, work: Work) -> bool {
        self.services.turns.is_taken(work)
    }

    /// Waits until no other job is doing `work`.
    pub fn take_turn(&self, work: Work) -> Result<Turn<'_>> {
        self.services.turns.take(self, work)
    }
}

impl Deref for Job {
    type Target = LocalJob;

    fn deref(&self) -> &LocalJob {
        &self.local
    }
}

impl AsRef<LocalJob> for Job {
    fn as_ref(&self) -> &LocalJob {
        self
    }
}

impl AsRef<Self> for Job {
    fn as_ref(&self) -> &Self {
        self
    }
}

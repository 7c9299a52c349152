//! The daemon's life: take the lock, open the index, serve the socket, and leave cleanly.

mod background;
mod binary;
mod connection;
mod dispatch;
mod entry;
mod heap;
mod instance;
mod json;
mod logging;
mod plugin_environment;
mod status;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use docket_base::MutexExt;
use docket_core::findings::FindingSource;
use docket_core::job::Caller;
use docket_proto::handshake::Build;
use docket_proto::{Environment, Error, ErrorCode, Home, Progress, Result, platform};
use interprocess::local_socket::tokio::Listener;
use interprocess::local_socket::tokio::prelude::*;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::findings::Findings;
use crate::wiring;

pub use self::entry::main;
use docket_core::index::{Index, fingerprint};
use docket_core::job::{Job, Services};
use docket_core::router::Router;

use self::instance::Instance;
use self::plugin_environment::PluginEnvironment;

/// How often the daemon checks that it is still needed, and can still be found.
const TICK: Duration = Duration::from_millis(500);
/// How long cancelled work may take to notice.
const DRAIN: Duration = Duration::from_secs(5);

/// What all connections share.
struct Daemon {
    build: Build,
    router: Router,
    plugin_environment: PluginEnvironment,
    services: Arc<Services>,
    findings: Arc<Findings>,
    connections: TaskTracker,
    last_used: Mutex<Instant>,
    stopping: CancellationToken,
    /// Set when a person stopped it, so that clients do not start another.
    stopped_by_user: AtomicBool,
    found_damage: AtomicBool,
}

/// Why a daemon's life ended.
enum Ending {
    /// It was stopped or replaced, or is not needed any more.
    Finished,
    /// Another daemon has the state folder.
    Taken,
    /// It found the index damaged, and the next one will set that aside.
    Damaged,
}

/// Serves until told to stop, or unused for `idle_limit`.
fn run(
    sources: Vec<Box<dyn FindingSource>>,
    idle_limit: Duration,
    logs_to_stderr: bool,
    ready: impl FnOnce(),
) -> Result<Ending> {
    let home = Home::from_environment()?;
    let Some(instance) = Instance::claim(&home)? else { return Ok(Ending::Taken) };
    logging::start(&home, logs_to_stderr)?;

    let build = Build::of(&std::env::current_exe().map_err(Error::internal)?);
    let stamp = fingerprint(&(build.version, build.installed, build.wire))?;
    let index = Index::open(&home.index(), stamp).inspect_err(|error| tracing::error!(%error))?;
    let connections = TaskTracker::new();
    let services = Arc::new(Services::new(home, index, wiring::SECTIONS));
    let findings = Arc::new(Findings::new(sources));
    let mut router = wiring::router(&services, &findings);
    status::routes(&mut router, &services, build, connections.clone());
    let daemon = Arc::new(Daemon {
        build,
        router,
        plugin_environment: PluginEnvironment::new(),
        services,
        findings,
        connections,
        last_used: Mutex::new(Instant::now()),
        stopping: CancellationToken::new(),
        stopped_by_user: AtomicBool::new(false),
        found_damage: AtomicBool::new(false),
    });

    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let runtime = runtime.map_err(Error::internal)?;
    let outcome = runtime.block_on(async {
        let terminated = terminated()?;
        let listener = instance.listen()?;
        tracing::info!(pid = std::process::id(), version = %build, "started");
        ready();
        tokio::spawn(background::run(daemon.clone()));
        let reason = tokio::select! {
            reason = accept(&daemon, &instance, listener, idle_limit) => reason,
            () = daemon.stopping.cancelled() => "asked to",
            () = terminated => {
                daemon.stopped_by_user.store(true, Ordering::SeqCst);
                "signal"
            }
        };
        tracing::info!(reason, "stopping");
        instance.stop_listening();
        daemon.stopping.cancel();
        daemon.connections.close();
        let _ = tokio::time::timeout(DRAIN, daemon.connections.wait()).await;
        let is_damaged = daemon.found_damage.load(Ordering::SeqCst);
        Ok(if is_damaged { Ending::Damaged } else { Ending::Finished })
    });
    // The index closes before the lock is freed, or the next daemon could not open it.
    runtime.shutdown_timeout(Duration::from_secs(1));
    let index = daemon.services.index.clone();
    drop(daemon);
    match Arc::into_inner(index) {
        Some(index) => drop(index),
        // Stuck work still has it open: let the process's end release both together.
        None => std::mem::forget(instance),
    }
    outcome
}

/// Takes connections until there is a reason not to, and gives that reason.
async fn accept(
    daemon: &Arc<Daemon>,
    instance: &Instance,
    mut listener: Listener,
    idle_limit: Duration,
) -> &'static str {
    let mut ticks = tokio::time::interval(TICK);
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok(stream) => drop(daemon.connections.spawn(connection::serve(daemon.clone(), stream))),
                Err(cause) => {
                    // Usually no descriptor is left; spinning would not free one.
                    tracing::warn!(%cause, "accepting a connection");
                    ticks.tick().await;
                }
            },
            _ = ticks.tick() => {
                if !instance.is_current() {
                    return "the state folder was removed";
                }
                if daemon.idle_for() > idle_limit {
                    return "idle";
                }
                if !platform::socket_exists(daemon.services.home.socket()) {
                    let Ok(rebound) = instance.listen() else { return "the socket was removed" };
                    listener = rebound;
                }
            }
        }
    }
}

impl Daemon {
    fn job(
        &self,
        caller: Caller,
        environment: Environment,
        progress: mpsc::Sender<Progress>,
    ) -> Job {
        Job::new(self.services.clone(), caller, environment, progress, self.stopping.child_token())
    }

    fn job_for_plugin(&self, own: Option<Environment>, progress: mpsc::Sender<Progress>) -> Job {
        match own {
            Some(environment) => self.job(Caller::Client, environment, progress),
            None => self.job(Caller::BarePlugin, self.plugin_environment.get(), progress),
        }
    }

    /// The next daemon sets the index aside, which this one cannot while others read it.
    fn leave_if_damaged(&self, error: &Error) {
        if error.code == ErrorCode::DamagedIndex {
            self.services.index.flag_as_damaged();
            self.found_damage.store(true, Ordering::SeqCst);
            self.stopping.cancel();
        }
    }

    fn note_use(&self) {
        *self.last_used.locked() = Instant::now();
    }

    fn idle_for(&self) -> Duration {
        if !self.connections.is_empty() {
            return Duration::ZERO;
        }
        self.last_used.locked().elapsed()
    }
}

/// Resolves when the system asks the process to end. Here, since `docket-base` must not know tokio.
fn terminated() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let signals = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate());
    #[cfg(windows)]
    let signals = tokio::signal::windows::ctrl_shutdown();
    let mut signals = signals.map_err(Error::internal)?;
    Ok(async move {
        tokio::select! {
            _ = signals.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    })
}

//! Starts, replaces and stops the daemon, so that racing clients end up with exactly one.

mod manager;
mod unit;

use std::io::{BufRead, BufReader, ErrorKind};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use docket_base::PathExt;
use docket_base::lock::{self, Lock, Wait};
use docket_proto::handshake::{Build, Intent, Meeting, Startup};
use docket_proto::{Error, ErrorCode, Home, Result, open_lock_file, platform};

pub use self::manager::Manager;
pub use self::unit::Unit;
use crate::connection::Connection;

/// Longer than a daemon takes to drain and close its index.
const DAEMON_DEADLINE: Duration = Duration::from_secs(20);
/// A service manager that takes longer is not waited for.
const MANAGER_DEADLINE: Duration = Duration::from_secs(3);
/// Longer than several clients in a row take to give up on a daemon.
const STARTUP_LOCK_DEADLINE: Duration = Duration::from_secs(180);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const SEE_LOGS: &str = "`docket daemon logs` may say why.";

/// Looked up once: an upgrade replaces the files under a client that goes on running.
static OWN_DAEMON: LazyLock<(PathBuf, Build)> = LazyLock::new(|| {
    let own = std::env::current_exe().and_then(|path| path.real_path()).unwrap_or_default();
    let program = own.with_file_name(format!("docketd{}", std::env::consts::EXE_SUFFIX));
    let build = Build::of(&program);
    (program, build)
});

/// A connection to a daemon that is at least as new as this client.
pub fn connect(home: &Home) -> Result<Connection> {
    let (program, build) = (&OWN_DAEMON.0, own_build());
    if let Some(connection) = Connection::open(home, Intent::Talk)?
        && build.meet(connection.greeting.build) == Meeting::Talk
    {
        return Ok(connection);
    }

    let _starting = keep_others_from_starting(home)?;
    // Whoever held the lock before may have done the work, so each round looks first.
    let (deadline, mut has_started) = (Instant::now() + DAEMON_DEADLINE, false);
    let mut may_ask_manager = true;
    loop {
        match Connection::open(home, Intent::Talk)? {
            Some(connection) => match build.meet(connection.greeting.build) {
                Meeting::Talk => return Ok(connection),
                Meeting::Replace if !has_started => drop(Connection::open(home, Intent::Replace)?),
                _ => {
                    return Err(mismatch(
                        build,
                        connection.greeting.build,
                        has_started.then_some(program),
                    ));
                }
            },
            None if !is_running(home)? => {
                let is_managed = std::mem::take(&mut may_ask_manager) && start_service(home);
                has_started = is_managed || start(home, None)?;
            }
            None => std::thread::sleep(POLL_INTERVAL),
        }
        if Instant::now() > deadline && !has_started {
            return Err(Error::new(
                ErrorCode::Daemon,
                "a daemon holds the index but does not listen",
                SEE_LOGS,
            ));
        }
        if Instant::now() > deadline + DAEMON_DEADLINE {
            return Err(Error::new(ErrorCode::Daemon, "the daemon keeps exiting", SEE_LOGS));
        }
    }
}

/// Stops the daemon, of any version, and waits until it has gone. Gives its pid, if there was one.
pub fn stop(home: &Home) -> Result<Option<u32>> {
    let _starting = keep_others_from_starting(home)?;
    dismiss(home, Intent::Stop)
}

/// Has the service take over from the running daemon, whose clients then ask again. Gives its pid.
pub fn hand_over(home: &Home, manager: Manager) -> Result<u32> {
    let _starting = keep_others_from_starting(home)?;
    dismiss(home, Intent::Replace)?;
    let failed = |why: String| {
        let message = format!("the service is installed, but {manager} did not start it: {why}");
        Error::new(ErrorCode::Daemon, message, manager.hint())
    };
    manager.restart().map_err(|cause| failed(cause.to_string()))?;
    wait_for_daemon(home, DAEMON_DEADLINE).ok_or_else(|| failed("it does not listen".into()))
}

fn keep_others_from_starting(home: &Home) -> Result<Lock> {
    let path = home.startup_lock();
    // Ctrl-C ends the whole process, so there is nothing to ask.
    let wait = Wait { at_most: STARTUP_LOCK_DEADLINE, is_cancelled: &|| false };
    Lock::file(&path, wait).map_err(|cause| match cause.kind() {
        ErrorKind::TimedOut => {
            let message = "another docket command is stuck while starting or stopping the daemon";
            Error::new(ErrorCode::Daemon, message, "It may be suspended. End it, and try again.")
        }
        _ => Error::io("lock", &path, &cause),
    })
}

/// Needs the start-up lock, as a daemon that another client started would look like one that stays.
fn dismiss(home: &Home, intent: Intent) -> Result<Option<u32>> {
    let (deadline, mut dismissed) = (Instant::now() + DAEMON_DEADLINE, None);
    while is_running(home)? {
        // In each round, since a service manager starts daemons without that lock.
        let pid = Connection::open(home, intent)?.map(|connection| connection.greeting.pid);
        dismissed = dismissed.or(pid);
        if Instant::now() > deadline {
            return Err(Error::new(ErrorCode::Daemon, "the daemon did not stop", SEE_LOGS));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    Ok(dismissed)
}

/// False unless a service for this very program and state folder is enabled, and comes up.
fn start_service(home: &Home) -> bool {
    let unit = Unit::installed().filter(|it| it.runs(&OWN_DAEMON.0) && it.serves(home.root()));
    unit.is_some_and(|Unit { manager, .. }| {
        manager.is_enabled()
            && manager.restart().is_ok()
            && wait_for_daemon(home, MANAGER_DEADLINE).is_some()
    })
}

/// Watches only the socket: trying the lock could make a starting daemon find it taken.
fn wait_for_daemon(home: &Home, patience: Duration) -> Option<u32> {
    let deadline = Instant::now() + patience;
    while Instant::now() < deadline {
        match Connection::open(home, Intent::Talk).ok()? {
            Some(connection) => return Some(connection.greeting.pid),
            None => std::thread::sleep(POLL_INTERVAL),
        }
    }
    None
}

/// Only the lock proves that a daemon lives; a socket or a pid may be left over.
pub fn is_running(home: &Home) -> Result<bool> {
    let path = home.daemon_lock();
    let was_free = lock::try_take(&open_lock_file(&path)?);
    Ok(!was_free.map_err(|cause| Error::io("lock", &path, &cause))?)
}

/// `docketd` is installed beside `docket`.
pub fn daemon_program() -> PathBuf {
    OWN_DAEMON.0.clone()
}

pub fn own_build() -> Build {
    OWN_DAEMON.1
}

/// Starts a daemon that leaves after `idle_seconds` unused, by default as many as the environment
/// says. False if another daemon got there first.
pub fn start(home: &Home, idle_seconds: Option<u32>) -> Result<bool> {
    let program = &OWN_DAEMON.0;
    let mut command = Command::new(program);
    platform::prepare_daemon(&mut command);
    command.arg(Startup::FLAG).env(Home::VARIABLE, home.root());
    let idle = idle_seconds.map(|seconds| seconds.to_string().into());
    let idle = idle.or_else(|| std::env::var_os(Startup::IDLE_VARIABLE));
    command.envs(idle.map(|value| (Startup::IDLE_VARIABLE, value)));
    let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = spawned.map_err(|cause| {
        Error::io("start", program, &cause)
            .with_hint("Install docket and docketd into the same folder.")
    })?;

    let line = child.stdout.take().and_then(|pipe| BufReader::new(pipe).lines().next()?.ok());
    let startup = line.as_deref().and_then(Startup::from_line);
    if startup == Some(Startup::Ready) {
        return Ok(true);
    }
    let ending = child.wait().map_or_else(|cause| cause.to_string(), |status| status.to_string());
    match startup {
        Some(Startup::Taken) => Ok(false),
        Some(Startup::Failed(error)) => Err(error),
        _ => Err(Error::new(
            ErrorCode::Daemon,
            format!("the daemon ended while starting ({ending})"),
            SEE_LOGS,
        )),
    }
}

/// `own_program` is given when the daemon is the one that this client has just started.
pub fn mismatch(client: Build, daemon: Build, own_program: Option<&PathBuf>) -> Error {
    let (message, hint) = match own_program {
        Some(program) => (
            format!(
                "{} ({daemon}) is not from the same build as this docket ({client})",
                program.display()
            ),
            "Install docket again, with both of its programs.",
        ),
        None => (
            format!("the running daemon ({daemon}) is newer than this docket ({client})"),
            "Use the newer docket, or run `docket daemon stop` first.",
        ),
    };
    Error::new(ErrorCode::Daemon, message, hint)
}

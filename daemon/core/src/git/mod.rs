//! Reads a clone through the user's own git. Nothing here writes to it, and only [`clone`] uses
//! the network.

mod branch;
pub mod clone;
mod discovery;
pub mod history;
pub mod look_up;
pub mod objects;
pub mod patch;
mod process;

use std::ffi::OsStr;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::time::SystemTime;

use docket_base::platform::PROGRAM_ENDINGS;
use docket_proto::{Environment, Error, ErrorCode, Result, platform};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

pub use self::discovery::{Checkouts, State};
use self::process::IdleBatches;

/// Hooks export these, and they would point git at another repository than the one asked for.
const LOCATING_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
];

/// One working tree, as it was when a request began.
#[derive(Clone)]
pub struct Checkout<'a> {
    environment: &'a Environment,
    state: Arc<State>,
    /// The request's cancellation, which ends its git processes.
    cancelled: Option<(CancellationToken, Handle)>,
    idle: IdleBatches,
}

impl Deref for Checkout<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

/// Where the caller's shell would find `program`.
pub fn find_program(program: &str, environment: &Environment) -> Option<PathBuf> {
    // Windows spells it `Path`.
    let folders = environment.get("PATH").or_else(|| environment.get("Path"))?;
    let folders = std::env::split_paths(folders).filter(|folder| folder.is_absolute());
    folders
        .flat_map(|folder| {
            PROGRAM_ENDINGS.iter().map(move |it| folder.join([program, it].concat()))
        })
        .find(|path| path.is_file() && platform::is_executable(path))
}

/// A command that runs as it would for the caller.
pub fn caller_command(program: &str, environment: &Environment) -> Command {
    // Given a path, the standard library need not copy the daemon in order to start a program.
    let found = find_program(program, environment);
    let mut command = Command::new(found.unwrap_or_else(|| program.into()));
    command.env_clear().envs(environment.iter()).stdin(Stdio::null());
    command
}

/// The one place where git commands are built.
fn git(environment: &Environment, folder: &Path) -> Command {
    let mut command = caller_command("git", environment);
    for name in LOCATING_VARIABLES {
        command.env_remove(name);
    }
    command.env("LC_ALL", "C").env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0");
    command.arg("-C").arg(folder).arg("--literal-pathspecs");
    // With every protocol off, a git too old for GIT_NO_LAZY_FETCH cannot fetch either.
    command.env("GIT_ALLOW_PROTOCOL", "none").args(["-c", "core.fsmonitor=false"]);
    command
}

fn cannot_run(cause: std::io::Error) -> Error {
    let hint = "Install git 2.39 or later, and check that it is on PATH.";
    Error::new(ErrorCode::Git, format!("cannot run git: {cause}"), hint)
}

fn complaint(output: &Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr);
    stderr.lines().next().unwrap_or_default().trim_start_matches("fatal: ").to_owned()
}

impl Checkout<'_> {
    /// The URL of `origin`, or of the only remote if there is no `origin`.
    pub fn remote_url(&self) -> Result<Option<String>> {
        match self.remote.get() {
            Some(url) => Ok(url.clone()),
            None => self.ask_for_remote().map(|url| self.remote.get_or_init(|| url).clone()),
        }
    }

    fn ask_for_remote(&self) -> Result<Option<String>> {
        let url_of = |name| {
            let output = self.command().args(["remote", "get-url", "--", name]).output();
            let output = output.map_err(cannot_run)?;
            let url = String::from_utf8_lossy(&output.stdout).trim().to_owned();
            Ok(output.status.success().then_some(url))
        };
        if let Some(url) = url_of("origin")? {
            return Ok(Some(url));
        }
        match self.run(["remote"])?.lines().collect::<Vec<_>>()[..] {
            [only] => url_of(only),
            _ => Ok(None),
        }
    }

    pub fn tracked_files(&self) -> Result<Vec<String>> {
        Ok(self.run(["ls-files", "-z"])?.split_terminator('\0').map(String::from).collect())
    }

    /// Changes when a fetch may have brought history that was missing.
    pub fn fetch_stamp(&self) -> [Option<SystemTime>; 2] {
        ["shallow", "objects/pack"]
            .map(|name| self.common_dir.join(name).metadata().and_then(|it| it.modified()).ok())
    }

    /// Whether it was cloned with a filter, and so lacks objects by design.
    pub fn is_partial(&self) -> bool {
        self.line(&["config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"])
            .is_some()
    }

    fn command(&self) -> Command {
        git(self.environment, &self.root)
    }

    /// What git prints, if it succeeds and prints something.
    fn line(&self, args: &[&str]) -> Option<String> {
        Some(self.run(args).ok()?.trim().to_owned()).filter(|line| !line.is_empty())
    }

    /// Runs git, and gives what it printed.
    fn run(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String> {
        let output = self.output(self.command().args(args))?;
        if !output.status.success() {
            let message = format!("git failed in {}: {}", self.root.display(), complaint(&output));
            return Err(Error::new(ErrorCode::Git, message, "Check the clone with `git fsck`."));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Fails if the request was cancelled. What git then seemed to lack proves nothing.
    pub fn check_wanted(&self) -> Result<()> {
        match &self.cancelled {
            Some((token, _)) if token.is_cancelled() => Err(crate::job::cancellation()),
            _ => Ok(()),
        }
    }
}

//! `docketd` as a program: its arguments, what it prints and its exit status.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use docket_core::findings::FindingSource;
use docket_proto::handshake::Startup;
use docket_proto::{Error, ErrorCode, Result, platform};

use super::{Ending, run};

const DEFAULT_IDLE: Duration = Duration::from_secs(30 * 60);
/// The units in `packaging/service` rely on these: the first is final, the second is not.
const COULD_NOT_RUN: u8 = 2;
const START_AGAIN: u8 = 75;

const USAGE: &str = "\
Usage: docketd [--service]

Runs docket's daemon in the foreground. Any docket command starts it in the background when needed.
DOCKET_HOME names its state folder, and DOCKET_IDLE_SECONDS how long it stays unused (0: for ever).
--service is for systemd and launchd: it stays when unused, and exits with 0 if another is running.";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Foreground,
    /// Started by a client, which waits for one line.
    Background,
    Service,
}

pub fn main(sources: Vec<Box<dyn FindingSource>>) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let mode = match &arguments[..] {
        [] => Mode::Foreground,
        [flag] if flag == Startup::FLAG => Mode::Background,
        [flag] if flag == "--service" => Mode::Service,
        [flag] if flag == "--version" || flag == "-V" => {
            return say(&format!("docketd {}", env!("CARGO_PKG_VERSION")));
        }
        [flag] if flag == "--help" || flag == "-h" => return say(USAGE),
        _ => {
            eprintln!("{USAGE}");
            return COULD_NOT_RUN.into();
        }
    };
    if mode == Mode::Background {
        // SAFETY: nothing has been opened yet.
        #[allow(unsafe_code)]
        unsafe {
            platform::detach();
        }
    }
    serve(sources, mode)
}

fn serve(sources: Vec<Box<dyn FindingSource>>, mode: Mode) -> ExitCode {
    let announce = |startup: Startup| match startup {
        startup if mode == Mode::Background => drop(say(&startup.to_line())),
        Startup::Failed(error) => eprintln!("error: {error}\nhint: {}", error.hint),
        Startup::Taken => {
            eprintln!("error: a daemon is running already\nhint: Run `docket daemon stop`.")
        }
        _ => {}
    };
    let idle_limit = if mode == Mode::Service { Ok(Duration::MAX) } else { idle_limit() };
    let ready = || announce(Startup::Ready);
    match idle_limit.and_then(|limit| run(sources, limit, mode == Mode::Foreground, ready)) {
        Ok(Ending::Finished) => return ExitCode::SUCCESS,
        Ok(Ending::Damaged) => return START_AGAIN.into(),
        // Failing would only have the manager try again, against a daemon that does the job.
        Ok(Ending::Taken) if mode == Mode::Service => {
            return say("A daemon is running already. `docket install service` takes over.");
        }
        Ok(Ending::Taken) => announce(Startup::Taken),
        Err(error) => announce(Startup::Failed(error)),
    }
    COULD_NOT_RUN.into()
}

fn say(line: &str) -> ExitCode {
    writeln!(std::io::stdout(), "{line}").map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn idle_limit() -> Result<Duration> {
    let Ok(seconds) = std::env::var(Startup::IDLE_VARIABLE) else { return Ok(DEFAULT_IDLE) };
    match seconds.parse() {
        Ok(0) => Ok(Duration::MAX),
        Ok(seconds) => Ok(Duration::from_secs(seconds)),
        Err(_) => {
            let message = format!("{} is not a number: {seconds}", Startup::IDLE_VARIABLE);
            Err(Error::new(ErrorCode::Usage, message, "Give whole seconds, or 0 for no limit."))
        }
    }
}

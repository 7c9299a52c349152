//! `docketd`, the running daemon and its index.

use std::path::Path;
use std::process::Command;

use docket_proto::doctor::{Check, DoctorParams, Subject};
use docket_proto::handshake::{Intent, Meeting};
use docket_proto::{Environment, Error, ErrorCode, Home, Request, Result, age};
use jiff::Timestamp;

use super::rehearsal::{self, INDEX, SET_ASIDE};
use super::state::State;
use crate::connection::{self, Connection};
use crate::launch;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const REINSTALL_HINT: &str = "Install docket again, with both of its programs in one folder.";

/// Adds the daemon's own checks too. Tells whether one is running.
pub fn check(state: &State, params: &DoctorParams, checks: &mut Vec<Check>) -> bool {
    let program = program().map_err(|error| checks.push(Subject::Daemon.failed(error)));
    let running = state.home.as_ref().map_or(Ok(None), running);
    let is_running = !matches!(running, Ok(None));
    let mut connection = None;
    match running {
        Ok(Some((check, usable))) => {
            checks.push(check);
            connection = usable;
        }
        Ok(None) => {}
        Err(error) => checks.push(Subject::Daemon.failed(error)),
    }
    checks.extend(state.root.iter().flat_map(|root| index_files(root)));

    let answer = match connection {
        Some(connection) => ask(connection, params).map(Some),
        None if program.is_err() => Ok(None),
        None => rehearsal::run(state.root.as_deref(), |it| ask(it, params)).map(|mut found| {
            let message = format!("not running; docketd {VERSION} starts when it is needed");
            found.extend((!is_running).then(|| Subject::Daemon.ok(message)));
            Some(found)
        }),
    };
    match answer.map_err(|error| checks.push(Subject::Daemon.failed(error))) {
        Ok(Some(found)) => checks.extend(found),
        _ => {
            let rest = [Subject::Remote, Subject::Token, Subject::Settings, Subject::Index];
            checks.extend(rest.map(|it| it.note("not checked without a working docketd")));
        }
    }
    is_running
}

fn program() -> Result<()> {
    let program = launch::daemon_program();
    let output = Command::new(&program).arg("--version").output();
    let output =
        output.map_err(|cause| Error::io("run", &program, &cause).with_hint(REINSTALL_HINT))?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
    if said == format!("docketd {VERSION}") {
        return Ok(());
    }
    let message = format!("this is docket {VERSION}, but {} says {said:?}", program.display());
    Err(Error::new(ErrorCode::Daemon, message, REINSTALL_HINT))
}

/// With a connection if it can be asked. Unlike other commands, this never replaces it.
fn running(home: &Home) -> Result<Option<(Check, Option<Connection>)>> {
    let socket = home.socket().display();
    let Some(connection) = Connection::open(home, Intent::Talk)? else {
        let is_locked = home.daemon_lock().exists() && launch::is_running(home)?;
        let message = format!("a daemon holds the index, but does not listen on {socket}");
        let hint = "It may be starting or stopping. If this lasts, end the process that \
                    `docket daemon logs` names.";
        return Ok(is_locked.then(|| (Subject::Daemon.broken(message, hint), None)));
    };
    let (own, build, pid) =
        (launch::own_build(), connection.greeting.build, connection.greeting.pid);
    let check = match own.meet(build) {
        Meeting::Talk => Subject::Daemon.ok(format!("version {build}, pid {pid}, on {socket}")),
        Meeting::Replace => Subject::Daemon.warning(
            format!("the running one (version {build}, pid {pid}) is older than this docket"),
            "The next command replaces it; `docket daemon start` does so now.",
        ),
        _ => Subject::Daemon.failed(launch::mismatch(own, build, None)),
    };
    Ok(Some((check, Some(connection).filter(|_| build.wire == own.wire))))
}

fn ask(mut connection: Connection, params: &DoctorParams) -> Result<Vec<Check>> {
    let request = Request::new(Environment::of_this_process(), params)?;
    let answer = connection.ask::<DoctorParams>(&request, &mut |_| {});
    Ok(answer.map_err(connection::lost)??.checks)
}

fn index_files(root: &Path) -> Vec<Check> {
    let (index, aside) = (root.join(INDEX), root.join(SET_ASIDE));
    let megabytes = |file: &std::fs::Metadata| format!("{:.1} MB", file.len() as f64 / 1e6);
    let mut checks = vec![match index.metadata() {
        Ok(file) => Subject::Index.note(format!("{} takes {}", index.display(), megabytes(&file))),
        Err(_) => Subject::Index.note("there is none yet"),
    }];
    if let Ok(file) = aside.metadata() {
        let written = file.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
        let when = written.map(|time| format!(", last written {}", age(time, Timestamp::now())));
        checks.push(Subject::Index.warning(
            format!(
                "a damaged one was set aside ({}{})",
                megabytes(&file),
                when.unwrap_or_default()
            ),
            format!("`docket sync` refills the new one. Then delete {}.", aside.display()),
        ));
    }
    checks
}

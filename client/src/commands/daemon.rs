//! `docket daemon`

use std::fs;

use docket_proto::handshake::{Build, Intent};
use docket_proto::{Environment, Error, Home, PingParams, Request, Result, StatusParams, age};
use jiff::Timestamp;
use serde_json::json;

use crate::connection::{self, Connection};
use crate::terminal::{self, PLAIN, Screen};
use crate::{launch, wording};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start it, unless it is running
    Start,
    /// Stop it, and wait until it has gone
    Stop,
    /// Say whether it is running, and what it has indexed
    Status,
    /// Print the path of its socket, starting it if need be
    Socket,
    /// Print the end of its log
    Logs {
        /// How many lines
        #[arg(short = 'n', long, default_value_t = 100)]
        lines: usize,
    },
}

pub fn run(command: &Command, json: bool) -> Result<()> {
    let home = Home::from_environment()?;
    let (document, lines) = match command {
        Command::Start => status(Some(launch::connect(&home)?))?,
        Command::Status => status(Connection::open(&home, Intent::Talk)?)?,
        Command::Stop => {
            let pid = launch::stop(&home)?;
            let line = pid.map_or("The daemon was not running.".into(), |pid| {
                format!("Stopped the daemon (pid {pid}).")
            });
            (json!({ "stopped": pid.is_some(), "pid": pid }), vec![line])
        }
        Command::Socket => {
            // The request leaves the daemon what a plugin needs to run git.
            connection::call(PingParams::default())?;
            let socket = home.socket().display().to_string();
            (json!({ "socket": socket }), vec![socket])
        }
        Command::Logs { lines } => {
            let (folder, lines) =
                (home.logs().display().to_string(), last_log_lines(&home, *lines)?);
            terminal::note(&format!("The logs are in {folder}."));
            (json!({ "folder": folder, "lines": lines }), lines)
        }
    };
    if json {
        return terminal::print_json(&document);
    }
    lines.iter().fold(&mut Screen::default(), |screen, line| screen.line(PLAIN, line)).print()
}

fn status(connection: Option<Connection>) -> Result<(serde_json::Value, Vec<String>)> {
    let Some(mut connection) = connection else {
        return Ok((
            json!({ "running": false, "pid": null }),
            vec!["The daemon is not running.".into()],
        ));
    };
    let (pid, build) = (connection.greeting.pid, connection.greeting.build);
    let headline = format!("The daemon is running (pid {pid}, version {build}).");
    if build.wire != Build::of(&launch::daemon_program()).wire {
        let document = json!({ "running": true, "pid": pid, "version": build.to_string() });
        return Ok((document, vec![headline, "It is from another build of docket.".into()]));
    }

    let request = Request::new(Environment::of_this_process(), &StatusParams::default())?;
    let status =
        connection.ask::<StatusParams>(&request, &mut |_| {}).map_err(connection::lost)??;
    let now = Timestamp::now();
    let mut lines = vec![
        headline,
        format!("Started: {}", age(status.started_at, now)),
        format!("Socket:  {}", status.socket.display()),
        format!("Index:   {} ({:.1} MB)", status.index.display(), status.index_bytes as f64 / 1e6),
    ];
    lines.extend(
        status.repositories.iter().map(|it| format!("Holds:   {}", wording::coverage(it, now))),
    );
    let mut document = json!({ "running": true });
    for (key, value) in json!(status).as_object().into_iter().flatten() {
        // Every JSON answer has a `schema_version` of its own.
        let key = if key == "schema_version" { "index_schema_version" } else { key };
        document[key] = value.clone();
    }
    Ok((document, lines))
}

/// Reads the files itself, as logs matter most when the daemon cannot start.
fn last_log_lines(home: &Home, count: usize) -> Result<Vec<String>> {
    let folder = home.logs();
    let entries = fs::read_dir(&folder).map_err(|cause| Error::io("read", &folder, &cause))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    let mut lines = Vec::new();
    // Their names hold the date, so the newest is last.
    while let Some(file) = files.pop().filter(|_| lines.len() < count) {
        let bytes = fs::read(&file).map_err(|cause| Error::io("read", &file, &cause))?;
        lines.extend(
            String::from_utf8_lossy(&bytes)
                .lines()
                .rev()
                .take(count - lines.len())
                .map(String::from),
        );
    }
    lines.reverse();
    Ok(lines)
}

//! `docket doctor`: looks at everything that docket depends on, and changes none of it.

mod claude;
mod daemon;
mod git;
mod git_hooks;
mod rehearsal;
mod service;
mod state;

use std::io;
use std::path::Path;

use anstyle::Style;
use docket_base::read;
use docket_proto::doctor::{Check, DoctorParams, Health};
use docket_proto::{Result, counted};
use serde_json::json;

use super::Context;
use crate::Status;
use crate::terminal::{self, ALARM, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};

const HEALTH_WIDTH: usize = 9;
const SUBJECT_WIDTH: usize = 11;
const SIZE_LIMIT: u64 = 4 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Do not ask GitHub whether it accepts the token
    #[arg(long)]
    offline: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let (mut checks, clone) = git::check(&context.folder);
    checks.extend(clone.iter().flat_map(|root| git_hooks::check(root)));
    checks.extend(claude::check(&context.folder));

    let state = state::check(&mut checks);
    let params = DoctorParams::builder().root(context.folder.clone()).offline(args.offline).build();
    let is_running = daemon::check(&state, &params, &mut checks);
    checks.push(service::check(&state, is_running));
    checks.sort_by_key(|check| check.subject);

    let is_healthy = checks.iter().all(|check| check.health != Health::Broken);
    if context.json {
        terminal::print_json(&json!({ "healthy": is_healthy, "checks": checks }))?;
    } else {
        report(&checks).print()?;
    }
    Ok(if is_healthy { Status::Done } else { Status::CheckFailed })
}

fn report(checks: &[Check]) -> Screen {
    let mut screen = Screen::default();
    for Check { subject, health, message, hint, .. } in checks {
        screen.add(style(*health), format!("{health:HEALTH_WIDTH$}"));
        screen.add(BOLD, format!("{subject:SUBJECT_WIDTH$}")).line(PLAIN, message);
        if let Some(hint) = hint {
            screen.add(PLAIN, " ".repeat(HEALTH_WIDTH + SUBJECT_WIDTH)).line(PLAIN, hint);
        }
    }
    let count = |health| checks.iter().filter(|check| check.health == health).count();
    let summary = match (count(Health::Broken), count(Health::Warning)) {
        (0, 0) => "Found nothing wrong.".into(),
        (0, warnings) => format!("Found nothing broken; {}.", counted(warnings, "warning")),
        (broken, warnings) => format!("{broken} broken, {}.", counted(warnings, "warning")),
    };
    screen.end_line().line(BOLD, summary);
    screen
}

fn style(health: Health) -> Style {
    match health {
        Health::Ok => GOOD,
        Health::Warning => CAUTION,
        Health::Broken => ALARM,
        _ => DIM,
    }
}

/// A script or a settings file, which a repository may have made huge or a link to a device.
fn read_text(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(read::without_bom(&read::bytes(path, SIZE_LIMIT)?)).into())
}

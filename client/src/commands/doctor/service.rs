//! Whether the installed service runs this docket's daemon.

use docket_proto::doctor::{Check, Subject};

use super::state::State;
use crate::launch::{self, Unit};

const INSTALL_HINT: &str = "Run `docket install service` again, or `docket uninstall service`.";

pub fn check(state: &State, is_daemon_running: bool) -> Check {
    let Some(unit) = Unit::installed() else {
        return Subject::Service.note("not installed; commands start the daemon when they need it");
    };
    let (manager, file, program) = (unit.manager, unit.path.display(), launch::daemon_program());
    let fault = if !state.root.as_ref().is_some_and(|root| unit.serves(root)) {
        return Subject::Service.note(format!("{file} is for another state folder"));
    } else if !unit.runs(&program) {
        format!("{file} runs another docketd than {}", program.display())
    } else if !manager.is_enabled() {
        format!("{manager} has not enabled {file}, or cannot be reached")
    } else if manager.is_active() {
        return Subject::Service.ok(format!("running under {manager}, from {file}"));
    } else if is_daemon_running {
        format!("the daemon is running, but not under {manager}")
    } else {
        return Subject::Service.note(format!("stopped; the next command has {manager} start it"));
    };
    Subject::Service.warning(fault, INSTALL_HINT)
}

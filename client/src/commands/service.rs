//! `docket install service` and `docket uninstall service`

use std::{fs, io};

use docket_base::write;
use docket_proto::{Error, ErrorCode, Home, Result};
use serde_json::json;

use crate::Status;
use crate::launch::{self, Manager, Unit};
use crate::terminal::{self, PLAIN, Screen};

pub(super) fn install(json: bool) -> Result<Status> {
    let (manager, home) = (Manager::find()?, Home::from_environment()?);
    let unit = Unit::new(manager, &launch::daemon_program(), home.root())?;
    let earlier = Unit::installed().filter(|earlier| earlier.path == unit.path);
    if earlier.is_none() && unit.path.symlink_metadata().is_ok() {
        let message = format!("{} was not written by docket", unit.path.display());
        let hint = "It was left as it is. Move it away, and try again.";
        return Err(Error::new(ErrorCode::Config, message, hint));
    }
    // A daemon that cannot start says why here, and not in the manager's journal.
    launch::connect(&home)?;

    save(&unit).map_err(|cause| Error::io("write", &unit.path, &cause))?;
    if let Err(cause) = manager.enable(&unit.path) {
        let _ = earlier.as_ref().map_or_else(|| fs::remove_file(&unit.path), save);
        manager.forget();
        let message = format!("{manager} refused the service: {cause}");
        return Err(Error::new(ErrorCode::Daemon, message, manager.hint()));
    }
    let pid = launch::hand_over(&home, manager)?;

    if earlier.is_some_and(|earlier| !earlier.serves(home.root())) {
        terminal::warn(&["The service was for another state folder, which now has none.".into()]);
    }
    let (file, state) = (unit.path.display().to_string(), home.root().display().to_string());
    let lines = [
        format!("{manager} now runs the daemon (pid {pid}), and starts it when you log in."),
        format!("Unit:  {file}"),
        format!("State: {state}"),
    ];
    let manager = manager.to_string();
    tell(json, &json!({ "manager": manager, "unit": file, "state": state, "pid": pid }), &lines)
}

pub(super) fn uninstall(json: bool) -> Result<Status> {
    let Some(Unit { manager, path, .. }) = Unit::installed() else {
        let line = "docket has installed no service.".into();
        return tell(json, &json!({ "removed": false, "unit": null }), &[line]);
    };
    // Without its file it cannot start again, even if the manager is out of reach just now.
    if let Err(cause) = manager.disable() {
        terminal::warn(&[format!(
            "{manager} did not stop it ({cause}). Run `docket daemon stop`."
        )]);
    }
    fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, &cause))?;
    manager.forget();
    let file = path.display().to_string();
    let line = format!("Removed {file}. Commands start the daemon when they need it.");
    tell(json, &json!({ "removed": true, "unit": file }), &[line])
}

fn save(unit: &Unit) -> io::Result<()> {
    write::create_parent(&unit.path)?;
    write::replace_synced(&unit.path, unit.text.as_bytes())
}

fn tell(json: bool, document: &serde_json::Value, lines: &[String]) -> Result<Status> {
    if json {
        terminal::print_json(document)?;
    } else {
        lines.iter().fold(&mut Screen::default(), |screen, it| screen.line(PLAIN, it)).print()?;
    }
    Ok(Status::Done)
}

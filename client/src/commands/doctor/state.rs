//! The state folder, looked at without creating or mending anything in it.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use docket_base::PathExt;
use docket_base::platform::is_private_folder;
use docket_proto::doctor::{Check, Subject};
use docket_proto::{Error, Home, platform};

const PRIVATE_FOLDERS: [&str; 3] = ["run", "index", "logs"];
const CHOOSE_ANOTHER: &str = "Mend that, or set DOCKET_HOME to a folder that you own.";

#[derive(Default)]
pub struct State {
    pub root: Option<PathBuf>,
    /// Only if it is whole, since opening it makes it so.
    pub home: Option<Home>,
}

pub fn check(checks: &mut Vec<Check>) -> State {
    let named = std::env::var_os(Home::VARIABLE).filter(|path| !path.is_empty());
    let root = named.map(PathBuf::from).or_else(platform::default_home);
    let Some(root) = root.and_then(|it| it.real_path().or_else(|_| std::path::absolute(it)).ok())
    else {
        let hint = "Set DOCKET_HOME to a folder for docket's index.";
        checks.push(Subject::State.broken("cannot find your home folder", hint));
        return State::default();
    };
    let (check, home) = match open(&root) {
        Ok(home) => (Subject::State.ok(root.display().to_string()), Some(home)),
        Err(check) => (check, None),
    };
    checks.push(check);
    State { root: Some(root), home }
}

fn open(root: &Path) -> Result<Home, Check> {
    let unusable = |path: &Path, cause: io::Error| {
        let error = Error::io("use", path, &cause);
        let is_full = cause.kind() == ErrorKind::StorageFull;
        Subject::State.failed(if is_full { error } else { error.with_hint(CHOOSE_ANOTHER) })
    };
    let mut is_whole = true;
    for folder in PRIVATE_FOLDERS.map(|name| root.join(name)) {
        let nearest = folder.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(root);
        try_writing_in(nearest).map_err(|cause| unusable(nearest, cause))?;
        if nearest != folder {
            is_whole = false;
        } else if !is_private_folder(&folder).map_err(|cause| unusable(&folder, cause))? {
            let message = format!("other users can enter {}", folder.display());
            return Err(Subject::State.warning(message, "Any other docket command closes it."));
        }
    }
    if !is_whole {
        let message = format!("{} will be set up by the first command", root.display());
        return Err(Subject::State.note(message));
    }
    Home::open(root).map_err(|error| Subject::State.failed(error))
}

/// The file has no name, and so leaves no trace.
fn try_writing_in(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder)?.write_all(b"docket")
}

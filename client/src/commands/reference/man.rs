//! Man pages.

use std::fs;
use std::path::Path;

use clap::{Arg, ArgAction, Command};
use clap_mangen::Man;
use docket_base::write;
use docket_proto::{Error, Result};
use jiff::Timestamp;

use crate::wording;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const ABOUT_DAEMON: &str = "\
Runs docket's daemon in the foreground. Any docket command starts it in the background when needed, \
and `docket install service` has systemd or launchd run it.

DOCKET_HOME names its state folder, and DOCKET_IDLE_SECONDS how long it stays unused (0: for ever).

Exit status: 0 stopped, replaced or unused, 2 could not start, 75 the index is damaged and the next \
start sets it aside.";

pub fn write(commands: &[&Command], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
    let date = wording::date(release_time());
    for command in commands.iter().copied().cloned().chain([daemon()]) {
        let title = command.get_display_name().unwrap_or(command.get_name()).to_uppercase();
        let page = Man::new(command).title(title).date(&date).manual("docket manual");
        let (page, mut text) = (page.source(format!("docket {VERSION}")), Vec::new());
        let written = page
            .render(&mut text)
            .and_then(|()| write::replace(&folder.join(page.get_filename()), &text));
        written.map_err(|cause| Error::io("write a man page in", folder, &cause))?;
    }
    Ok(())
}

/// `SOURCE_DATE_EPOCH` is how packagers ask for a reproducible build.
fn release_time() -> Timestamp {
    let seconds = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|text| text.parse().ok());
    seconds.and_then(|it| Timestamp::from_second(it).ok()).unwrap_or_else(Timestamp::now)
}

/// docketd reads its few arguments without clap. A test compares the two.
fn daemon() -> Command {
    let service = Arg::new("service").long("service").action(ArgAction::SetTrue);
    let help = "For systemd and launchd: stay when unused, and exit with 0 if another is running";
    let daemon = Command::new("docketd").version(VERSION).about("The daemon behind docket");
    daemon.long_about(ABOUT_DAEMON).arg(service.help(help))
}

//! The file that tells a service manager how to run the daemon.

use std::path::{Path, PathBuf};

use docket_base::{escape, read};
use docket_proto::{Error, ErrorCode, Result};

use super::Manager;

const SYSTEMD_TEMPLATE: &str = include_str!("../../../packaging/service/docket.service");
const LAUNCHD_TEMPLATE: &str = include_str!("../../../packaging/service/local.docket.plist");
const SIGNATURE: &str = "Written by `docket install service`";
const SIZE_LIMIT: u64 = 1 << 20;
const PROGRAM_BLANK: &str = "@PROGRAM@";
const HOME_BLANK: &str = "@HOME@";

/// A unit that docket wrote. It is the only record that the service is installed.
pub struct Unit {
    pub manager: Manager,
    pub path: PathBuf,
    pub text: String,
}

impl Unit {
    /// The unit that runs `program` for the state folder `home`.
    pub fn new(manager: Manager, program: &Path, home: &Path) -> Result<Self> {
        let path = unit_path(manager).ok_or_else(|| {
            Error::new(ErrorCode::Config, "cannot find your home folder", "Set HOME.")
        })?;
        let values = [(PROGRAM_BLANK, program), (HOME_BLANK, home)];
        let lines = template(manager).lines().map(|line| {
            let value = values.iter().find(|(blank, _)| line.contains(blank));
            let line = value.map_or(Ok(line.into()), |(it, path)| fill(manager, line, it, path));
            line.map(|line| line + "\n")
        });
        Ok(Self { manager, path, text: lines.collect::<Result<_>>()? })
    }

    pub fn installed() -> Option<Self> {
        Manager::ALL.into_iter().find_map(|manager| {
            let path = unit_path(manager)?;
            let text = read::editable_text(&path, SIZE_LIMIT).ok()?;
            text.contains(SIGNATURE).then_some(Self { manager, path, text })
        })
    }

    pub fn runs(&self, program: &Path) -> bool {
        self.has(PROGRAM_BLANK, program)
    }

    pub fn serves(&self, home: &Path) -> bool {
        self.has(HOME_BLANK, home)
    }

    /// Compares one line, so that the unit of an earlier version is still recognised.
    fn has(&self, blank: &str, path: &Path) -> bool {
        let line = template(self.manager).lines().find(|line| line.contains(blank));
        let wanted = line.and_then(|line| fill(self.manager, line, blank, path).ok());
        wanted.is_some_and(|wanted| self.text.lines().any(|line| line.trim() == wanted.trim()))
    }
}

fn template(manager: Manager) -> &'static str {
    match manager {
        Manager::Systemd => SYSTEMD_TEMPLATE,
        Manager::Launchd => LAUNCHD_TEMPLATE,
    }
}

fn unit_path(manager: Manager) -> Option<PathBuf> {
    let in_home = |folder| Some(std::env::home_dir()?.join(folder));
    match manager {
        Manager::Systemd => {
            let named = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
            let config = named.filter(|path| path.is_absolute()).or_else(|| in_home(".config"))?;
            Some(config.join("systemd/user/docket.service"))
        }
        Manager::Launchd => in_home("Library/LaunchAgents/local.docket.plist"),
    }
}

fn fill(manager: Manager, line: &str, blank: &str, path: &Path) -> Result<String> {
    // systemd runs no program with these in its path, however they are escaped.
    let is_strict = manager == Manager::Systemd && blank == PROGRAM_BLANK;
    let is_refused = |c: char| escape::is_unsafe(c) || (is_strict && "\"'\\".contains(c));
    let text = path.to_str().filter(|text| !text.contains(is_refused)).ok_or_else(|| {
        let message = format!("{manager} cannot use the path {}", path.display());
        let hint = "Use a folder without quotes, backslashes or control characters in its name.";
        Error::new(ErrorCode::Config, message, hint)
    })?;
    let escaped = match manager {
        Manager::Systemd => text.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"),
        Manager::Launchd => text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
    };
    Ok(line.replace(blank, &escaped))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stay_paths() {
        let (program, home) = (Path::new("/a b/100%/@HOME@/docketd"), Path::new(r#"/"c"\<d>&%h"#));
        let expected = [
            [r#"="/a b/100%%/@HOME@/docketd" --service"#, r#"="DOCKET_HOME=/\"c\"\\<d>&%%h""#],
            [">/a b/100%/@HOME@/docketd<", r#">/"c"\&lt;d&gt;&amp;%h<"#],
        ];
        for (manager, parts) in [Manager::Systemd, Manager::Launchd].into_iter().zip(expected) {
            let unit = Unit::new(manager, program, home).unwrap();
            assert!(parts.iter().all(|part| unit.text.contains(part)), "{}", unit.text);
            assert!(unit.runs(program) && unit.serves(home));
            assert!(!unit.runs(Path::new("/docketd")) && !unit.serves(Path::new("/")));
        }
    }

    #[test]
    fn a_path_that_cannot_be_written_is_refused() {
        for (program, home) in [("/it's/docketd", "/state"), ("/docketd", "/a\nExecStart=b")] {
            assert!(Unit::new(Manager::Systemd, Path::new(program), Path::new(home)).is_err());
        }
    }
}

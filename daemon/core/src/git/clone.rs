//! A shallow copy of someone's repository that lasts for one request. The only use of the network
//! in this folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use docket_base::platform;
use docket_proto::{Environment, Error, ErrorCode, Result};
use docket_text::abridged;
use tempfile::TempDir;

use super::{cannot_run, git};

const POLL: Duration = Duration::from_millis(10);
const LONGEST_COMPLAINT: usize = 400;

/// So that checking out runs nothing, and leaves the bytes as they were committed.
const SETTINGS: [&str; 6] = [
    "core.hooksPath=/dev/null",
    "core.autocrlf=false",
    "filter.lfs.smudge=",
    "filter.lfs.process=",
    "filter.lfs.required=false",
    "credential.interactive=false",
];
const VARIABLES: [(&str, &str); 5] = [
    ("GIT_ALLOW_PROTOCOL", "https:ssh:file"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("GCM_INTERACTIVE", "never"),
];

/// An https, ssh or `file://` address of a repository.
pub struct Remote<'a>(&'a str);

impl<'a> Remote<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let is_remote = match text.split_once("://") {
            Some((scheme, rest)) => {
                ["https", "ssh", "file"].contains(&scheme) && rest.starts_with(|c| c != '-')
            }
            // The short form of ssh: `git@host:path`.
            None => text.split_once(':').is_some_and(|(host, path)| {
                host.contains('@') && !host.contains(['/', ' ']) && !path.is_empty()
            }),
        };
        let is_plain = !text.starts_with('-') && !text.contains(char::is_control);
        (is_remote && is_plain).then_some(Self(text))
    }

    /// The address without a login that may be a token.
    pub fn shown(&self) -> String {
        without_login(self.0)
    }
}

/// `address` as it may be shown. An ssh user's name is no secret, and stays.
pub fn without_login(address: &str) -> String {
    login(address).map_or(address.into(), |login| address.replacen(login, "", 1))
}

/// With its `@`.
fn login(address: &str) -> Option<&str> {
    let (scheme, rest) = address.split_once("://")?;
    let login = &rest[..=rest.split('/').next()?.rfind('@')?];
    (scheme != "ssh" || login.contains(':')).then_some(login)
}

/// Dropping it removes the files.
pub struct TemporaryClone {
    _scratch: TempDir,
    pub root: PathBuf,
}

impl TemporaryClone {
    /// Clones below `state_folder`. `wait` passes the time, and fails to give the clone up.
    pub fn make(
        environment: &Environment,
        state_folder: &Path,
        remote: &Remote<'_>,
        wait: &dyn Fn(Duration) -> Result<()>,
    ) -> Result<Self> {
        let scratch = scratch_folder(&state_folder.join("clones"))?;
        let (root, log) = (scratch.path().join("clone"), scratch.path().join("log"));
        let mut command = git(environment, scratch.path());
        command.envs(VARIABLES).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command.args(["clone", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules"]);
        command.args(["--template=", "--", remote.0]).arg(&root).stdout(Stdio::null());
        command.stderr(File::create(&log).map_err(|cause| Error::io("write", &log, &cause))?);

        let mut running = Running::start(command)?;
        let status = loop {
            match running.0.try_wait().map_err(cannot_run)? {
                Some(status) => break status,
                None => wait(POLL)?,
            }
        };
        if status.success() {
            return Ok(Self { _scratch: scratch, root });
        }
        let mut complaint =
            String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
        if let Some(login) = login(remote.0) {
            complaint = complaint.replace(login, "");
        }
        let end = status.code().map_or(status.to_string(), |code| format!("exit code {code}"));
        let complaint = abridged(&complaint, LONGEST_COMPLAINT);
        let message = format!("Clone failed: git ended with {end}: {complaint}");
        Err(Error::new(ErrorCode::Git, message, "Check the URL and your git credentials."))
    }
}

/// A new folder in `parent`, from which it first removes what a killed daemon left.
fn scratch_folder(parent: &Path) -> Result<TempDir> {
    let unusable = |cause| Error::io("make a folder in", parent, &cause);
    docket_proto::platform::make_private_folder(parent).map_err(unusable)?;
    let own = format!("{}-", std::process::id());
    for entry in fs::read_dir(parent).map_err(unusable)?.flatten() {
        if !entry.file_name().to_string_lossy().starts_with(&own) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    tempfile::Builder::new().prefix(&own).tempdir_in(parent).map_err(unusable)
}

/// Ends git with its helpers when dropped, so that nothing writes to a folder being removed.
struct Running(Child);

impl Running {
    fn start(mut command: Command) -> Result<Self> {
        platform::spawn_group(&mut command).map(Self).map_err(cannot_run)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let _ = platform::kill_group(&mut self.0);
            let _ = self.0.wait();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_three_protocols_are_remotes() {
        for good in ["https://x.example/a", "ssh://git@x.example/a", "git@x.example:a", "file:///a"]
        {
            assert_eq!(Remote::parse(good).unwrap().shown(), good);
        }
        for bad in
            ["http://x.example/a", "ext::sh", "ssh://-oA=b/c", "-u@a:b", "a/b@c:d", "https://"]
        {
            assert!(Remote::parse(bad).is_none(), "{bad}");
        }
    }

    #[test]
    fn a_login_is_not_shown() {
        assert_eq!(without_login("https://a:b@x.example/c@d"), "https://x.example/c@d");
    }
}

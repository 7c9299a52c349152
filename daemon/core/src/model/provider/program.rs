//! A model behind a command, which reads the prompt and prints the reply.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use docket_base::platform;
use docket_proto::{Environment, Result};
use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use super::{Failure, LARGEST_REPLY, Prompt, Reply};
use crate::git::caller_command;
use crate::model::profile::misconfigured;

/// In an argument, this stands for the model's name.
const MODEL: &str = "{model}";
const GITHUB_TOKEN_PREFIXES: [&str; 6] = ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"];
/// A shorter value is a setting, such as a number of tokens.
const SHORTEST_SECRET: usize = 8;

pub struct Program {
    name: String,
    arguments: Vec<String>,
    environment: Environment,
    timeout: Duration,
}

impl Program {
    pub fn new(words: &[String], caller: &Environment, timeout: Duration) -> Result<Self> {
        let hint =
            r#"Give a program on PATH or an absolute path, then its arguments: ["claude", "-p"]."#;
        let [name, arguments @ ..] = words else {
            return Err(misconfigured("`command` is missing or empty", hint));
        };
        if Path::new(name).is_relative() && name.contains(std::path::is_separator) {
            return Err(misconfigured("`command` starts with a relative path", hint));
        }
        let environment =
            caller.iter().filter(|&(name, value)| !is_withheld(name, value)).collect();
        Ok(Self { name: name.clone(), arguments: arguments.into(), environment, timeout })
    }

    pub fn destination(&self) -> String {
        format!("the command {:?}", [std::slice::from_ref(&self.name), &self.arguments].concat())
    }

    pub async fn complete(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let folder = private_folder().map_err(|cause| self.broken(cause))?;
        let mut command = self.command(folder.path());
        command.args(self.arguments.iter().map(|argument| argument.replace(MODEL, &prompt.model)));
        self.run(command, &prompt.as_one_text(), "").await
    }

    pub(super) fn environment(&self) -> &Environment {
        &self.environment
    }

    /// With no arguments yet.
    pub(super) fn command(&self, folder: &Path) -> Command {
        let mut command = caller_command(&self.name, &self.environment);
        command.current_dir(folder);
        command
    }

    /// `advice` follows the complaint of a program that ends badly.
    pub(super) async fn run(
        &self,
        command: Command,
        input: &str,
        advice: &str,
    ) -> Result<Reply, Failure> {
        let outcome = tokio::time::timeout(self.timeout, exchange(command, input)).await;
        let outcome = outcome.map_err(|_| Failure::timed_out(self.timeout))?;
        let (status, text, errors) = outcome.map_err(|cause| self.broken(cause))?;
        if !status.success() {
            let failure = self.failure(&format!("ended with {status}"), complaint(&text, &errors));
            return Err(Failure::new(failure.cause + advice));
        }
        Ok(Reply { text, is_cut_off: false })
    }

    pub(super) fn broken(&self, cause: io::Error) -> Failure {
        match cause.kind() {
            io::ErrorKind::FileTooLarge => Failure::too_large(),
            _ => self.failure("could not be run", &cause.to_string()),
        }
    }

    fn failure(&self, what: &str, complaint: &str) -> Failure {
        let secrets = self.environment.iter().filter_map(|(name, value)| {
            let (name, value) = (name.to_str()?, value.to_str()?.trim());
            let is_secret =
                ["KEY", "TOKEN", "SECRET", "PASSWORD"].iter().any(|it| name.contains(it));
            (is_secret && value.len() >= SHORTEST_SECRET).then_some(value)
        });
        Failure::quoting(&format!("`{}` {what}", self.name), complaint, secrets)
    }
}

/// An empty one, as an agent obeys the settings and hooks of the folder that it starts in.
pub(super) fn private_folder() -> io::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    platform::make_private_folder(folder.path())?;
    Ok(folder)
}

/// How `command` ended, with its output and its errors.
async fn exchange(command: Command, input: &str) -> io::Result<(ExitStatus, String, String)> {
    let mut child = tokio::process::Command::from(command)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async {
        if let Some(mut stdin) = stdin {
            // If it stops reading, its status and its complaint say more than a broken pipe.
            let _ = stdin.write_all(input.as_bytes()).await;
        }
        Ok(())
    };
    let ((), text, errors, status) =
        tokio::try_join!(feed, drain(stdout), drain(stderr), child.wait())?;
    Ok((status, text, errors))
}

/// The last line that names an error, as usage or a backtrace may follow it. Else the very last.
fn complaint<'a>(text: &'a str, errors: &'a str) -> &'a str {
    let mut lines = text.lines().chain(errors.lines()).filter(|line| !line.trim().is_empty());
    let is_error = |line: &&str| line.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("error:"));
    lines.clone().rfind(is_error).or_else(|| lines.next_back()).unwrap_or_default()
}

/// Whether a variable would give a way to GitHub, or back to the repository.
fn is_withheld(name: &OsStr, value: &OsStr) -> bool {
    let (name, value) = (name.to_string_lossy().to_uppercase(), value.to_string_lossy());
    matches!(&*name, "PWD" | "OLDPWD")
        || name.contains("GITHUB")
        || ["GH_", "GIT_", "ACTIONS_"].iter().any(|prefix| name.starts_with(prefix))
        || GITHUB_TOKEN_PREFIXES.iter().any(|prefix| value.starts_with(prefix))
}

async fn drain(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe
        && pipe.take(LARGEST_REPLY as u64 + 1).read_to_end(&mut bytes).await? > LARGEST_REPLY
    {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

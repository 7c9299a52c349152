//! A model behind a command, which reads the prompt and prints the reply.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use docket_proto::{Environment, Result};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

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
        let outcome = tokio::time::timeout(self.timeout, self.run(prompt)).await;
        outcome.map_err(|_| Failure::timed_out(self.timeout))?
    }

    async fn run(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let broken = |cause: io::Error| match cause.kind() {
            io::ErrorKind::FileTooLarge => Failure::too_large(),
            _ => self.failure("could not be run", &cause.to_string()),
        };
        // An agent obeys the settings and hooks of the folder that it starts in.
        let folder = tempfile::tempdir().map_err(broken)?;
        let mut child = Command::from(caller_command(&self.name, &self.environment))
            .args(self.arguments.iter().map(|argument| argument.replace(MODEL, &prompt.model)))
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(broken)?;

        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let feed = async {
            if let Some(mut stdin) = stdin {
                let input = format!("{}\n\nThe input:\n{}", prompt.instructions, prompt.data);
                // If it stops reading, its status and its complaint say more than a broken pipe.
                let _ = stdin.write_all(input.as_bytes()).await;
            }
            Ok(())
        };
        let ((), text, errors, status) =
            tokio::try_join!(feed, drain(stdout), drain(stderr), child.wait()).map_err(broken)?;
        if !status.success() {
            let complaint =
                text.lines().chain(errors.lines()).rfind(|line| !line.trim().is_empty());
            return Err(
                self.failure(&format!("ended with {status}"), complaint.unwrap_or_default())
            );
        }
        Ok(Reply { text, is_cut_off: false })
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

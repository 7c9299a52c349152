//! What Claude Code writes to a hook's standard input.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use docket_base::read;
use docket_proto::conventions::{LOGGED_CHARACTERS, ToolUse};
use docket_proto::{Error, ErrorCode, Result};
use serde::Deserialize;
use serde_json::Value;

const SIZE_LIMIT: u64 = 256 << 20;
const DICTATION_PREFIXES: [&str; 3] = ["remember:", "remember this:", "remember that:"];

/// The rest, such as a whole file or a command's output, is skipped without being copied.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Input {
    session_id: Option<String>,
    pub cwd: Option<String>,
    hook_event_name: String,
    prompt: String,
    tool_name: String,
    tool_input: ToolInput,
    error: Option<String>,
}

/// Other tools give these names to values of any type.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolInput {
    file_path: Value,
    command: Value,
}

impl Input {
    pub fn read() -> Result<Self> {
        let mut stdin = std::io::stdin();
        let json =
            if stdin.is_terminal() { Ok(Vec::new()) } else { read::stream(&mut stdin, SIZE_LIMIT) };
        let json = json.map_err(|cause| Error::io("read", Path::new("standard input"), &cause))?;
        serde_json::from_slice(read::without_bom(&json)).map_err(|cause| {
            let message = format!("standard input is not a hook's JSON: {cause}");
            Error::new(ErrorCode::Usage, message, "This command is for Claude Code to run.")
        })
    }

    pub fn session(&self) -> String {
        self.session_id.clone().filter(|id| !id.trim().is_empty()).unwrap_or("unknown".into())
    }

    /// Where the session began, which stays the same when the agent enters a submodule.
    pub fn project(&self) -> Option<PathBuf> {
        let began_in = std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
        let mut folders = began_in.into_iter().chain(self.cwd.as_ref().map(PathBuf::from));
        folders.find(|folder| folder.is_absolute() && folder.is_dir())
    }

    /// The rule that the prompt dictates. Such words anywhere but at its start are only talk.
    pub fn dictated_rule(&self) -> Option<&str> {
        let prompt = self.prompt.trim_start();
        DICTATION_PREFIXES.iter().find_map(|trigger| {
            let (start, rule) = prompt.split_at_checked(trigger.len())?;
            start.eq_ignore_ascii_case(trigger).then_some(rule.trim())
        })
    }

    /// The file that the agent has just read or changed.
    pub fn file(&self) -> Option<PathBuf> {
        let is_on_a_file = ["Read", "Write", "Edit", "MultiEdit"].contains(&&*self.tool_name);
        let path =
            self.tool_input.file_path.as_str().filter(|_| is_on_a_file && !self.has_failed())?;
        Some(Path::new(self.cwd.as_deref().unwrap_or_default()).join(path))
    }

    fn has_failed(&self) -> bool {
        self.hook_event_name == "PostToolUseFailure" || self.error.is_some()
    }

    pub fn tool_use(&self) -> Option<ToolUse> {
        let cut = |text: &str| text.chars().take(LOGGED_CHARACTERS).collect();
        let failed = self.has_failed();
        let file = || self.tool_input.file_path.as_str().filter(|_| !failed).map(String::from);
        match &*self.tool_name {
            "Write" => Some(ToolUse::Write { file: file()? }),
            "Edit" => Some(ToolUse::Edit { file: file()? }),
            "Bash" | "PowerShell" => Some(ToolUse::Bash {
                command: cut(self.tool_input.command.as_str()?),
                error: failed.then(|| cut(self.error.as_deref().unwrap_or_default())),
            }),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_prompt_dictates() {
        for (prompt, rule) in [
            (" REMEMBER This: Use pnpm: always\n", Some("Use pnpm: always")),
            ("remember:탭을 쓴다", Some("탭을 쓴다")),
            ("do you remember: the crash at a.ts:12?", None),
            ("remember when this worked: why?", None),
            ("가나다라마바사", None),
        ] {
            assert_eq!(Input { prompt: prompt.into(), ..Input::default() }.dictated_rule(), rule);
        }
    }
}

//! A coding agent that the user has signed in to, cut down to a model that only reads and replies.

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use docket_proto::{Environment, Result};

use super::program::{self, Program};
use super::{Failure, Prompt, Reply, gemini_home};
use crate::git::find_program;
use crate::model::profile::misconfigured;

/// In place of the agent's own system prompt, which is long and about editing code.
pub(super) const ROLE: &str = "You have no tools. Reply in the form that the message asks for.";

/// An editor or an agent that runs docket sets these, and they lead back to it or its project.
const HOST_VARIABLES: [&str; 4] =
    ["CLAUDECODE", "CLAUDE_CODE_SSE_PORT", "CLAUDE_PROJECT_DIR", "GEMINI_CLI_IDE_"];

/// Codex has no one switch for its tools.
const CODEX_FEATURES: [&str; 16] = [
    "apps",
    "browser_use",
    "code_mode",
    "computer_use",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "multi_agent_v2",
    "plugins",
    "shell_snapshot",
    "shell_tool",
    "sleep_tool",
    "tool_suggest",
    "view_image",
];
const CODEX_SETTINGS: [&str; 4] = [
    "web_search=disabled",
    "skills.include_instructions=false",
    "project_doc_max_bytes=0",
    "project_root_markers=[]",
];

#[derive(Clone, Copy)]
pub enum Product {
    Claude,
    Codex,
    Gemini,
}

pub struct Agent {
    product: Product,
    program: Program,
}

impl Product {
    fn program(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    fn package(self) -> &'static str {
        match self {
            Self::Claude => "@anthropic-ai/claude-code",
            Self::Codex => "@openai/codex",
            Self::Gemini => "@google/gemini-cli",
        }
    }

    /// An alias that the vendor keeps pointing at a current small model.
    pub fn cheap_model(self) -> Option<&'static str> {
        match self {
            Self::Claude => Some("haiku"),
            Self::Codex => None,
            Self::Gemini => Some("flash"),
        }
    }

    /// What a prompt and a report call `model`: `claude:opus`, or `claude` for the agent's choice.
    pub fn label(self, model: Option<&str>) -> String {
        let program = self.program();
        model.map_or_else(|| program.into(), |model| format!("{program}:{model}"))
    }
}

impl Agent {
    pub fn new(product: Product, caller: &Environment, timeout: Duration) -> Result<Self> {
        let name = product.program();
        if find_program(name, caller).is_none() {
            let package = product.package();
            return Err(misconfigured(
                format!("`{name}` is not on PATH"),
                format!("Install it with `npm install -g {package}`, and run it once to sign in."),
            ));
        }
        let environment = caller.iter().filter(|(name, _)| {
            !HOST_VARIABLES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix))
        });
        let program = Program::new(&[name.into()], &environment.collect(), timeout)?;
        Ok(Self { product, program })
    }

    /// Without the flags, so that a change to them costs neither a consent nor the answers.
    pub fn destination(&self) -> String {
        format!("the service that `{}` is signed in to", self.product.program())
    }

    pub async fn complete(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let broken = |cause| self.program.broken(cause);
        let folder = program::private_folder().map_err(broken)?;
        let mut command = self.command(folder.path()).map_err(broken)?;
        command.args(prompt.model.split_once(':').map(|(_, model)| format!("--model={model}")));
        let input = match self.product {
            // It would take `@name` for a file to attach, and has no switch for that.
            Product::Gemini => prompt.as_one_text().replace('@', r"\u0040"),
            Product::Claude | Product::Codex => prompt.as_one_text(),
        };
        let advice = "; check that it is signed in and up to date";
        self.program.run(command, &input, advice).await
    }

    fn command(&self, folder: &Path) -> io::Result<Command> {
        let mut command = self.program.command(folder);
        match self.product {
            Product::Claude => {
                // `--bare` would turn off the login as well.
                command.args(["--print", "--safe-mode", "--tools", "", "--strict-mcp-config"]);
                // Its built-in MCP servers are outside both `--tools` and the strict config.
                command.args(["--disallowed-tools", "mcp__*"]);
                command.args(["--setting-sources", "user", "--no-session-persistence"]);
                command.args(["--system-prompt", ROLE]);
                // Even with no tools, `@path` in a comment would attach that file.
                command.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
            }
            Product::Codex => {
                command.args(["exec", "--ephemeral", "--ignore-user-config", "--ignore-rules"]);
                command.args(["--sandbox", "read-only", "--skip-git-repo-check"]);
                command.args(["--color", "never"]);
                let features = CODEX_FEATURES.map(|name| format!("features.{name}=false"));
                for setting in features.iter().map(String::as_str).chain(CODEX_SETTINGS) {
                    command.args(["-c", setting]);
                }
            }
            Product::Gemini => {
                command.args(["--extensions", "none", "--output-format", "text"]);
                gemini_home::move_in(&mut command, folder, self.program.environment())?;
            }
        }
        Ok(command)
    }
}

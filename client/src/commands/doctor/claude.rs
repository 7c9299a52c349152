//! Whether Claude Code will run docket's hooks and its MCP server.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use docket_proto::doctor::{Check, Subject};
use docket_proto::project_root;
use serde_json::Value;

use super::read_text;
use crate::commands::claude::EVENTS;
use crate::programs::can_run;

const INSTALL_HINT: &str = "Run `docket install claude`.";

pub fn check(folder: &Path) -> Vec<Check> {
    let root = project_root(folder).unwrap_or_else(|_| folder.into());
    let mut checks = Vec::new();
    let mut load = |path: PathBuf| Some((read(&path).map_err(|it| checks.push(it)).ok()?, path));
    let settings: Vec<_> = settings_files(&root).into_iter().filter_map(&mut load).collect();
    let servers = load(root.join(".mcp.json")).map(|(servers, _)| servers).unwrap_or_default();

    let calls: Vec<_> =
        settings.iter().flat_map(|(file, _)| commands(file)).filter_map(call).collect();
    let server = servers["mcpServers"]["docket"]["command"].as_str();
    let mut programs = calls.iter().map(|(program, _)| *program).chain(server);
    // What a shell would expand cannot be judged here.
    if let Some(gone) = programs.find(|it| !it.contains(['$', '~']) && !is_there(&root, it)) {
        let (fault, hint) = match gone.contains('/') {
            true => ("is gone", "Write `docket` in its place, in Claude Code's settings."),
            false => ("is not on PATH", "Add docket's folder to PATH, and restart Claude Code."),
        };
        checks.push(Subject::Claude.broken(format!("it calls {gone}, which {fault}"), hint));
    }
    if calls.is_empty() {
        let message = "hooks not installed; `docket install claude` adds them";
        return if checks.is_empty() { vec![Subject::Claude.note(message)] } else { checks };
    }

    let switch =
        settings.iter().find_map(|(it, path)| Some((it["disableAllHooks"].as_bool()?, path)));
    if let Some((true, path)) = switch {
        let hint = format!("Remove disableAllHooks from {}.", path.display());
        checks.push(Subject::Claude.broken("all of its hooks are turned off", hint));
    }
    let absent = EVENTS.into_iter().filter(|event| calls.iter().all(|(_, it)| it != event));
    let absent = absent.collect::<Vec<_>>().join(", ");
    if !absent.is_empty() {
        checks
            .push(Subject::Claude.warning(format!("there is no hook for {absent}"), INSTALL_HINT));
    }
    if checks.is_empty() {
        let and_server = if server.is_some() { " and the MCP server" } else { "" };
        checks.push(Subject::Claude.ok(format!("the hooks{and_server} are installed")));
    }
    checks
}

/// Each overrides those after it.
fn settings_files(root: &Path) -> Vec<PathBuf> {
    let named = std::env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from);
    let own = named.or_else(|| Some(std::env::home_dir()?.join(".claude")));
    let mut files =
        vec![root.join(".claude/settings.local.json"), root.join(".claude/settings.json")];
    files.extend(own.map(|folder| folder.join("settings.json")));
    files.dedup();
    files
}

/// Null for a file that is absent or blank.
fn read(path: &Path) -> Result<Value, Check> {
    let (cause, names_docket) = match read_text(path) {
        Ok(text) if text.trim().is_empty() => return Ok(Value::Null),
        Ok(text) => match serde_json::from_str(&text) {
            Ok(document) => return Ok(document),
            Err(cause) => (cause.to_string(), text.contains("docket")),
        },
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Value::Null);
        }
        Err(cause) => (cause.to_string(), false),
    };
    let (message, hint) = (format!("cannot read {}: {cause}", path.display()), "Repair that file.");
    Err(match names_docket {
        true => Subject::Claude.broken(message, hint),
        false => Subject::Claude.warning(message, hint),
    })
}

fn commands(settings: &Value) -> impl Iterator<Item = &str> {
    let events = settings["hooks"].as_object().into_iter().flat_map(|events| events.values());
    let groups = events.filter_map(Value::as_array).flatten();
    let hooks = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    hooks.filter_map(|hook| hook["command"].as_str())
}

/// The program and the event of a command line that calls `docket hook`.
fn call(command: &str) -> Option<(&str, &str)> {
    let (before, after) = command.split_once(" hook ")?;
    let program = match before.chars().next_back()? {
        quote @ ('"' | '\'') => before.rsplit(quote).nth(1)?,
        _ => before.rsplit([' ', ';', '&', '|', '(']).next()?,
    };
    let event = after.split([' ', ';', '&', '|', ')']).next()?;
    (Path::new(program).file_stem()? == "docket").then_some((program, event))
}

fn is_there(root: &Path, program: &str) -> bool {
    can_run(&if program.contains('/') { root.join(program) } else { program.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_found_however_it_is_quoted() {
        for (command, program) in [
            ("command -v docket >/dev/null && docket hook prompt || cat", "docket"),
            ("'/a b/docket' hook prompt", "/a b/docket"),
            ("cd x;./docket hook prompt;true", "./docket"),
        ] {
            assert_eq!(call(command), Some((program, "prompt")));
        }
        assert_eq!(call("other hook prompt"), None);
    }
}

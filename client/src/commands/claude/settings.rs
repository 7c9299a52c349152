//! docket's entries in Claude Code's settings and in its list of MCP servers.

use serde_json::{Value, json};

use super::document::Document;

/// Claude Code's event, the tools that it is wanted for, and docket's name for it.
const HOOKS: [(&str, Option<&str>, &str); 6] = [
    ("SessionStart", None, "session-start"),
    ("UserPromptSubmit", None, "prompt"),
    ("PostToolUse", Some("Read|Write|Edit|Bash|PowerShell"), "tool-use"),
    ("PostToolUseFailure", Some("Bash|PowerShell"), "tool-use"),
    ("PreCompact", None, "pre-compact"),
    ("SessionEnd", None, "session-end"),
];
/// Those that earlier releases wrote.
const OLD_MATCHERS: [&str; 3] = ["Write|Edit|Bash", "Write|Edit|Bash|PowerShell", "Bash"];
/// Beyond docket's own deadlines, which are what normally applies.
const TIMEOUT_SECONDS: u32 = 10;
const SERVER_KEYS: [&str; 2] = ["mcpServers", "docket"];

/// Fails with what is wrong in the document.
pub type Edit = fn(&mut Document) -> Result<(), String>;

pub fn add_hooks(settings: &mut Document) -> Result<(), String> {
    ensure(settings, &[], "hooks", json!({}))?;
    for (event, tools, name) in HOOKS {
        let call = format!("docket hook {name}");
        remove_where(settings, event, name, |group| {
            group["matcher"].as_str().is_some_and(|matcher| OLD_MATCHERS.contains(&matcher))
        });
        if commands(settings, event).iter().any(|(_, command)| command.contains(&call)) {
            continue;
        }
        let hooks =
            [json!({ "type": "command", "command": command(name), "timeout": TIMEOUT_SECONDS })];
        let group = match tools {
            Some(tools) => json!({ "matcher": tools, "hooks": hooks }),
            None => json!({ "hooks": hooks }),
        };
        ensure(settings, &["hooks"], event, json!([]))?;
        settings.add(&["hooks", event], None, &group);
    }
    Ok(())
}

pub fn remove_hooks(settings: &mut Document) -> Result<(), String> {
    for (event, _, name) in HOOKS {
        remove_where(settings, event, name, |_| true);
    }
    Ok(())
}

/// Removes docket's own command from the groups that are `wanted`.
fn remove_where(settings: &mut Document, event: &str, name: &str, wanted: impl Fn(&Value) -> bool) {
    let ours = commands(settings, event).into_iter().filter(|(_, it)| *it == command(name));
    // From the end, so that the places of the others hold.
    for ([group, hook], _) in ours.rev() {
        let path = ["hooks", event, &group, "hooks", &hook];
        if let Some(group) = settings.get(&path[..3]).filter(&wanted) {
            settings.remove(if group["hooks"].get(1).is_none() { &path[..3] } else { &path });
        }
    }
}

pub fn add_server(servers: &mut Document) -> Result<(), String> {
    ensure(servers, &[], SERVER_KEYS[0], json!({}))?;
    ensure(servers, &SERVER_KEYS[..1], SERVER_KEYS[1], server())
}

pub fn remove_server(servers: &mut Document) -> Result<(), String> {
    if servers.get(&SERVER_KEYS) == Some(server()) {
        servers.remove(&SERVER_KEYS);
    }
    Ok(())
}

/// The settings are shared. For a colleague without docket this takes the input, and succeeds.
fn command(name: &str) -> String {
    format!("command -v docket >/dev/null && docket hook {name} || cat >/dev/null")
}

fn server() -> Value {
    json!({ "command": "docket", "args": ["mcp"] })
}

/// Adds `key` unless the object at `path` has it, as the same kind of container.
fn ensure(document: &mut Document, path: &[&str], key: &str, new: Value) -> Result<(), String> {
    let whole = [path, &[key]].concat();
    match (document.get(&whole), &new) {
        (None, _) => document.add(path, Some(key), &new),
        (Some(Value::Object(_)), Value::Object(_)) | (Some(Value::Array(_)), Value::Array(_)) => {}
        (_, Value::Array(_)) => return Err(format!("{} is not an array", whole.join("."))),
        _ => return Err(format!("{} is not an object", whole.join("."))),
    }
    Ok(())
}

/// An event's commands, each with the index of its group and its own.
fn commands(settings: &Document, event: &str) -> Vec<([String; 2], String)> {
    let (groups, mut commands) = (settings.get(&["hooks", event]).unwrap_or_default(), Vec::new());
    for (group_at, group) in groups.as_array().into_iter().flatten().enumerate() {
        for (hook_at, hook) in group["hooks"].as_array().into_iter().flatten().enumerate() {
            let place = [group_at, hook_at].map(|at| at.to_string());
            commands.extend(hook["command"].as_str().map(|command| (place, command.into())));
        }
    }
    commands
}

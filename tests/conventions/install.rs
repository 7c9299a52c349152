//! `docket install claude`

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{Project, tree};
use crate::support::{Run, assert_has};

const SETTINGS: &str = ".claude/settings.json";
const SKILL: &str = ".claude/skills/docket-conventions/SKILL.md";
const THEIRS: &str = r#"{
    "permissions": {"allow": ["Bash(ls)", "caf\u00e9"]},
    "hooks": {
        "PostToolUse": [
            {"matcher": "Write", "hooks": [{"type": "command", "command": "format"}]}
        ]
    },
    "zoom": 1.50
}"#;

fn parsed(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

#[test]
fn installing_adds_once_and_uninstalling_restores_every_byte() {
    let project = Project::empty();
    for (settings, servers) in [(None, None), (Some(THEIRS), Some(r#"{"mcpServers":{"db":{}}}"#))] {
        settings.iter().for_each(|text| project.write(SETTINGS, text));
        servers.iter().for_each(|text| project.write(".mcp.json", text));
        let before = project.files();

        assert_eq!(
            project.json(&["install", "claude"])["changed"],
            json!([
                SETTINGS,
                ".mcp.json",
                SKILL,
                SKILL.replace("conventions", "learn"),
                SKILL.replace("conventions", "verify"),
                SKILL.replace("conventions", "pay-down"),
                SKILL.replace("conventions", "gate"),
                SKILL.replace("conventions", "slices")
            ])
        );
        assert_eq!(project.json(&["install", "claude"])["changed"], json!([]));
        assert_eq!(parsed(&project, SETTINGS)["hooks"].as_object().unwrap().len(), 6);
        let server = &parsed(&project, ".mcp.json")["mcpServers"]["docket"];
        assert_eq!(*server, json!({ "command": "docket", "args": ["mcp"] }));
        assert_has(project.read(SKILL), "docket conventions observe");
        if settings.is_some() {
            assert_has(project.read(SETTINGS), "]},\n            {\n                \"matcher\"");
        }

        assert_eq!(project.docket(&["uninstall", "claude"]).ok().stderr, "");
        assert_eq!((project.files(), project.has(".claude")), (before, settings.is_some()));
    }
}

#[test]
fn the_hooks_work_with_docket_and_are_silent_without() {
    let project = Project::empty();
    project.docket(&["install", "claude"]).ok();
    let hooks = parsed(&project, SETTINGS)["hooks"].take();
    let fire = |groups: &Value| {
        let command = groups[0]["hooks"][0]["command"].as_str().unwrap();
        let script = format!(r#"echo '{{"session_id":"one"}}' | {{ {command}; }}"#);
        Run::from(project.command("/bin/sh", &["-c", &script]).output().unwrap()).ok()
    };
    project.program("cat", "exec /bin/cat");
    project.set("PATH", project.path("bin"));
    for run in hooks.as_object().unwrap().values().map(fire) {
        assert_eq!(run.stdout + &run.stderr, "");
    }
    assert_has(project.docket(&["install", "claude"]).ok().stderr, "not on PATH");
    symlink(env!("CARGO_BIN_EXE_docket"), project.path("bin/docket")).unwrap();
    assert_has(fire(&hooks["SessionStart"]).stdout, "0 conventions injected");
}

#[test]
fn what_the_user_changed_stays() {
    let project = Project::empty();
    project.docket(&["install", "claude"]).ok();
    let (mut settings, own) = (parsed(&project, SETTINGS), json!({ "command": "notify" }));
    settings["hooks"]["SessionEnd"][0]["hooks"].as_array_mut().unwrap().push(own.clone());
    project.write(SETTINGS, &settings.to_string());
    project.write(SKILL, "Ours");
    assert_has(project.docket(&["install", "claude"]).ok().stderr, "left alone");
    assert_has(project.docket(&["uninstall", "claude"]).ok().stderr, SKILL);
    assert_eq!(
        parsed(&project, SETTINGS),
        json!({ "hooks": { "SessionEnd": [{ "hooks": [own] }] } })
    );
    assert_eq!(project.read(SKILL), "Ours");
}

#[test]
fn a_damaged_file_or_a_link_outside_stops_everything() {
    let project = Project::empty();
    for (path, damage) in [
        (SETTINGS, "{ // a comment\n}"),
        (SETTINGS, r#"{"hooks":[]}"#),
        (SETTINGS, r#"{"hooks":{"SessionEnd":{}}}"#),
        (".mcp.json", "[]"),
    ] {
        project.write(path, damage);
        project.docket(&["install", "claude"]).refuses("is damaged", "Nothing was changed");
        assert_eq!(project.files(), [(path.into(), damage.into())].into());
        std::fs::remove_file(project.clone.join(path)).unwrap();
    }
    std::fs::create_dir(project.path("outside")).unwrap();
    symlink(project.path("outside"), project.clone.join(".claude/skills")).unwrap();
    project.docket(&["install", "claude"]).refuses("is a link", "Nothing was changed");
    assert!(project.files().is_empty() && tree(&project.path("outside")).is_empty());
}

#[test]
fn the_released_hooks_come_to_hear_powershell_and_reads() {
    let project = Project::empty();
    project.docket(&["install", "claude"]).ok();
    let current = parsed(&project, SETTINGS);
    project
        .write(SETTINGS, &project.read(SETTINGS).replace("|PowerShell", "").replace("Read|", ""));
    project.docket(&["install", "claude"]).ok();
    assert_eq!(parsed(&project, SETTINGS), current);

    project.hook(
        "tool-use",
        "s",
        json!({ "tool_name": "PowerShell", "tool_input": { "command": "dir" } }),
    );
    crate::support::eventually("it is logged", || !project.lines("session-log.jsonl").is_empty());
}

//! The built-in profiles for coding agents.

use std::fs;
use std::path::Path;

use super::*;
use crate::shipping::keep_only;

const AGENTS: [&str; 3] = ["claude", "codex", "gemini"];

/// Notes how it was called at each step, runs `extra`, and finds the debt paid.
fn install(world: &World, name: &str, extra: &str) {
    let script = r#"
        cat > "$NOTES/input"
        if grep -q '"evidence"' "$NOTES/input"
        then step=validation result='{"classification": "RESOLVED", "confidence": "medium"}'
        else step=triage result='{"deferred": true, "confidence": "high", "comment": 2}'
        fi
        printf '<%s>' "$@" > "$NOTES/$step"; env > "$NOTES/env"; ls -A > "$NOTES/files"
        echo "{\"answers\": [{\"id\": 1, \"reason\": \"Capped.\", \"result\": $result}]}""#;
    world.program(name, &format!("{script}\n{extra}"));
}

fn with_agent(name: &str, extra: &str) -> World {
    let world = World::with_debt();
    take_notes(&world);
    install(&world, name, extra);
    world
}

#[track_caller]
fn reader(world: &World, profile: &str) -> Value {
    let audit = world.json(&audit_with(profile));
    assert_eq!(verdict(&audit["findings"][0]), "RESOLVED src/queue.rs:10", "{audit:#}");
    audit["findings"][0]["model"]["name"].clone()
}

#[test]
fn an_agent_needs_consent_but_no_config_and_is_kept_from_the_clone() {
    for name in AGENTS {
        let world = with_agent(name, "");
        world.set("CLAUDE_PROJECT_DIR", &world.clone);
        world.set("GEMINI_CLI_IDE_WORKSPACE_PATH", &world.clone);
        let destination = format!("the service that `{name}` is signed in to");
        world.docket(&audit_with(name)[..4]).refuses(&destination, "--consent");
        assert_eq!(note(&world, "input"), "");

        assert_eq!(reader(&world, name), name);
        assert_has(note(&world, "input"), PUSH);
        assert_eq!(note(&world, "files"), "");
        let environment = note(&world, "env");
        assert!(!environment.contains(TOKEN), "{name}");
        assert!(!environment.contains(world.clone.to_str().unwrap()), "{name}");
    }
}

#[test]
fn claude_and_codex_run_without_tools_hooks_servers_or_sessions() {
    let world = with_agent("claude", "");
    reader(&world, "claude");
    for flag in
        ["<--safe-mode>", "<--tools><>", "<--strict-mcp-config>", "<--no-session-persistence>"]
    {
        assert_has(note(&world, "validation"), flag);
    }
    assert_has(note(&world, "env"), "CLAUDE_CODE_DISABLE_ATTACHMENTS=1");

    install(&world, "codex", "");
    reader(&world, "codex");
    for flag in [
        "<exec><--ephemeral><--ignore-user-config>",
        "<--sandbox><read-only>",
        "<-c><features.shell_tool=false>",
        "<-c><features.hooks=false>",
        "<-c><web_search=disabled>",
    ] {
        assert_has(note(&world, "validation"), flag);
    }
}

#[test]
fn gemini_gets_a_passing_home_with_only_the_login() {
    let look_around = r#"
        cd "$GEMINI_CLI_HOME/.gemini"
        echo "$GEMINI_CLI_HOME" > "$NOTES/home"; ls -A > "$NOTES/kept"
        cat settings.json oauth_creds.json > "$NOTES/read"
        mkdir tmp"#;
    let world = with_agent("gemini", look_around);
    let own = world.path("user/.gemini");
    let settings = r#"{
        // "selectedType": "vertex-ai",
        "security": {"auth": {"selectedType": "oauth-personal"}},
        "mcpServers": {"tracker": {"command": "tracker"}}
    }"#;
    world.write(own.join("settings.json"), settings);
    world.write(own.join("GEMINI.md"), "Rhyme.");
    world.write(own.join("oauth_creds.json"), "signed in");
    let mention = [("reviewer", "Ask @alice about the cap."), DEFERRAL[1]];
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, &mention));
    world.json(&audit_with("gemini"));

    assert_eq!(note(&world, "kept"), "oauth_creds.json\nsettings.json\n");
    let read = note(&world, "read");
    for part in [r#""selectedType":"oauth-personal""#, r#""core":[]"#, "signed in"] {
        assert_has(&read, part);
    }
    assert!(!read.contains("tracker"));
    assert_has(note(&world, "input"), r"Ask \u0040alice");
    assert!(!Path::new(note(&world, "home").trim()).exists() && !own.join("tmp").exists());
    assert_eq!(fs::read_to_string(own.join("oauth_creds.json")).unwrap(), "signed in");
}

#[test]
fn an_agent_picks_its_own_model_unless_one_is_named() {
    let world = with_agent("claude", "");
    let models = || {
        let model = |step| Some(note(&world, step).split_once("<--model=")?.1.replace('>', ""));
        ["triage", "validation"].map(|step| model(step).unwrap_or_default())
    };
    reader(&world, "claude");
    assert_eq!(models(), ["haiku", ""]);
    assert_eq!(reader(&world, "claude:opus"), "claude:opus");
    assert_eq!(models(), ["opus", "opus"]);
    configure(&world, "provider = 'claude'");
    assert_eq!(reader(&world, "test"), "claude:strong");
    assert_eq!(models(), ["cheap", "strong"]);
}

#[test]
fn the_users_profile_of_the_same_name_wins() {
    let world = with_agent("claude", "");
    let _server = serve(&world, "anthropic", "");
    let config = world.path("state/config.toml");
    world.write(&config, &fs::read_to_string(&config).unwrap().replace(".test]", ".claude]"));
    assert_eq!(reader(&world, "claude"), "strong");
    assert_eq!(note(&world, "input"), "");
}

#[test]
fn a_missing_program_is_named_with_how_to_get_it() {
    let world = World::with_debt();
    keep_only(&world, &["git"]);
    for name in AGENTS {
        world.docket(&audit_with(name)).refuses(&format!("`{name}` is not on PATH"), "npm install");
    }
    world.docket(&audit_with("ollama:qwen3")).refuses("`ollama` is not on PATH", "ollama.com");
    for name in ["ollama", "ollama:", "claude:", "command:ask"] {
        world.docket(&audit_with(name)).refuses("has no model profile", "ollama:MODEL");
    }
}

#[test]
fn an_agent_that_fails_is_quoted_with_a_next_step() {
    let usage = r"printf 'error: unexpected argument\n\nUsage: codex exec\n' >&2; exit 2";
    let audit = with_agent("codex", usage).json(&audit_with("codex"));
    assert_has(only_warning(&audit), "(error: unexpected argument); check that it is signed in");
    assert_eq!(audit["counts"]["valid"], 1);
}

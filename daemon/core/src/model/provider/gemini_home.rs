//! A home for one call of Gemini CLI, with nothing of the user's but the login.
//!
//! No flag stops it from saving a session, or from loading the user's hooks and MCP servers.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;

use docket_base::{platform, read};
use docket_proto::Environment;
use serde_json::json;

use super::agent::ROLE;

const HOME_VARIABLE: &str = "GEMINI_CLI_HOME";
const SETTINGS: &str = ".gemini/settings.json";
const SETTINGS_LIMIT: u64 = 1 << 20;
/// Linked, so that no secret is copied.
const LOGIN_FILES: [&str; 5] = [
    ".env",
    ".gemini/.env",
    ".gemini/gemini-credentials.json",
    ".gemini/google_accounts.json",
    ".gemini/oauth_creds.json",
];

/// Furnishes the empty folder `home`, and points `command` at it.
pub fn move_in(command: &mut Command, home: &Path, caller: &Environment) -> io::Result<()> {
    // It may read all of its working folder, so the login stays outside of that.
    let (workspace, system_prompt) = (home.join("work"), home.join("system.md"));
    fs::create_dir(&workspace)?;
    fs::create_dir(home.join(".gemini"))?;
    fs::write(&system_prompt, ROLE)?;

    let mut settings = json!({
        // Any tool that is not listed is denied, built in or not.
        "tools": {"core": []},
        "hooksConfig": {"enabled": false},
        "skills": {"enabled": false},
        // The user may have opted out, in the settings that these replace.
        "privacy": {"usageStatisticsEnabled": false},
    });
    let own_home = [HOME_VARIABLE, platform::HOME_VARIABLE].iter().find_map(|it| caller.get(it));
    if let Some(own_home) = own_home.map(Path::new) {
        for name in LOGIN_FILES.iter().filter(|name| own_home.join(name).is_file()) {
            platform::link_file(&own_home.join(name), &home.join(name))?;
        }
        let own_settings = read::text(&own_home.join(SETTINGS), SETTINGS_LIMIT).unwrap_or_default();
        if let Some(method) = login_method(&own_settings) {
            settings["security"] = json!({"auth": {"selectedType": method}});
        }
    }
    fs::write(home.join(SETTINGS), settings.to_string())?;
    // It looks upwards for this file, and would find another user's in the temporary folder.
    if !home.join(".env").exists() {
        fs::File::create_new(home.join(".env"))?;
    }

    command.current_dir(workspace).env(HOME_VARIABLE, home).env("GEMINI_SYSTEM_MD", system_prompt);
    // `--skip-trust` takes effect only after it has looked for `.gemini/.env`.
    command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    // Else it runs in a second process, which a timeout would not end.
    command.env("GEMINI_CLI_NO_RELAUNCH", "true");
    Ok(())
}

/// `settings` is JSON with comments.
fn login_method(settings: &str) -> Option<&str> {
    settings.lines().filter(|line| !line.trim_start().starts_with("//")).find_map(|line| {
        let (_, value) = line.split_once(r#""selectedType""#)?;
        value.split('"').nth(1)
    })
}

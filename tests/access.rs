//! Remotes, hosts and tokens, and the message for each that is wrong.

use std::fs;

use crate::support::*;

#[test]
fn no_repository() {
    let world = World::new();
    world.docket(&["-C", "../bin", "audit"]).refuses("is not in a git repository", "-C DIR");
    world.docket(&["-C", "nowhere", "audit"]).refuses("cannot enter nowhere", "spelling");
}

#[test]
fn no_remote() {
    let world = World::with_debt();
    world.git(&["remote", "set-url", "origin", "https://user:secret@gitlab.com/acme/widgets"]);
    world
        .docket(&["audit"])
        .refuses("the remote https://gitlab.com/acme/widgets is not a GitHub", "--repo");
    world.git(&["remote", "remove", "origin"]);
    world.docket(&["audit"]).refuses("no remote", "--repo OWNER/NAME");
    assert_eq!(ids(&world.json(&["audit", "--repo", REPOSITORY])), ["r101"]);
}

#[test]
fn no_token_or_a_bad_one() {
    let world = World::with_debt();
    world.unset("GH_TOKEN");
    world.docket(&["audit"]).refuses("no token for github.com", "gh auth login");
    world.set("GITHUB_TOKEN", "expired");
    world.docket(&["audit"]).refuses("rejected the token from GITHUB_TOKEN", "Replace it");
    world.set("GITHUB_TOKEN", "two\nlines");
    world.docket(&["audit"]).refuses("characters that no token has", "Copy the token again");
    // The same daemon, so each caller's own environment counts.
    world.set("GITHUB_TOKEN", TOKEN);
    assert_eq!(ids(&world.json(&["audit"])), ["r101"]);
}

#[test]
fn an_unknown_repository() {
    let world = World::new();
    world
        .docket(&["audit", "--repo", "acme/nothing"])
        .refuses("knows no repository acme/nothing", "--repo");
    let error = world.docket(&["audit", "--repo", "acme/nothing", "--json"]).exits(2).json();
    assert_eq!(error["error"]["code"], "unknown_repository");
}

#[test]
fn a_bad_period() {
    let world = World::new();
    assert_has(world.docket(&["audit", "2w"]).exits(2).stderr, "such as `14d`, or `all`");
    assert_has(world.docket(&["audit", "r.md"]).exits(2).stderr, "`docket audit all report.md`");
    assert_eq!(world.docket(&["audit", "0d", "--json"]).exits(2).json()["error"]["code"], "usage");
}

#[test]
fn an_unwritable_report_is_refused_before_any_sync() {
    let world = World::with_debt();
    world
        .docket(&["audit", "all", "src/queue.rs/report.md"])
        .refuses("cannot write the report to", "Name a file");
    world.docket(&["audit", "all", "src"]).refuses("cannot write the report to", "Name a file");
    assert_eq!(world.github.requests().len(), 0);
}

#[test]
fn a_bad_config_names_its_line() {
    let world = World::with_debt();
    world.write(".docket/config.toml", "[audit]\napi_url = 'https://elsewhere.example'\n");
    world.docket(&["audit"]).refuses("config.toml:2: unknown field `api_url`", "Correct that line");
}

#[test]
fn an_enterprise_host_gets_its_own_token_and_path() {
    let world = World::with_debt();
    world.git(&["remote", "set-url", "origin", "ssh://git@git.example:2222/Acme/Widgets.git"]);
    world.set("GITHUB_API_URL", format!("{}/api/v3", world.github.url));
    world.docket(&["audit"]).refuses("no token for git.example", "GH_ENTERPRISE_TOKEN");
    assert_eq!(world.github.requests().len(), 0);

    world.set("GH_TOKEN", "for-github-com");
    world.set("GH_ENTERPRISE_TOKEN", TOKEN);
    assert_eq!(ids(&world.json(&["audit"])), ["r101"]);
    assert!(world.github.requests().iter().all(
        |request| request.path == "/api/graphql" || request.path.starts_with("/api/v3/repos/")
    ));
}

#[test]
fn an_ssh_alias_and_the_stored_login_are_enough() {
    let world = World::with_debt();
    world.unset("GH_TOKEN");
    world.git(&["remote", "set-url", "origin", "work:acme/widgets"]);
    world.program("ssh", "[ \"$*\" = '-G work' ] && echo hostname github.com");
    world
        .program("gh", &format!("[ \"$*\" = 'auth token --hostname github.com' ] && echo {TOKEN}"));
    assert_eq!(ids(&world.json(&["audit"])), ["r101"]);
}

#[test]
fn no_token_reaches_the_disk() {
    let world = World::with_debt();
    world.git(&[
        "remote",
        "set-url",
        "origin",
        &format!("https://x:{TOKEN}@github.com/{REPOSITORY}"),
    ]);
    world.github.fail([Fault::Drop]);
    world.audit();
    world.docket(&["daemon", "stop"]).ok();
    let files = ["state/logs", "state/index"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(world.path(folder)).unwrap());
    let written: Vec<u8> = files.flat_map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
    let written = String::from_utf8_lossy(&written);
    assert!(
        written.contains("synced") && written.contains("follow-up") && !written.contains(TOKEN)
    );
}

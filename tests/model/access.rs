//! Who chooses where text goes, and what becomes of keys.

use std::fs;
use std::path::Path;

use super::server::Fault;
use super::*;

const WITHOUT_CONSENT: [&str; 4] = ["audit", "all", "--model", "test"];

#[test]
fn nothing_is_sent_before_consent_which_is_then_remembered() {
    let world = World::with_debt();
    let server = serve(&world, "openai", "");
    let cause = format!(
        "{}/v1/chat/completions: 1 review thread of {REPOSITORY} and the code around 1 finding (about ",
        server.url
    );
    world.docket(&WITHOUT_CONSENT).refuses(&cause, "--consent");
    assert!(server.calls().is_empty());

    world.docket(&AUDIT).ok();
    world.docket(&["daemon", "stop"]).ok();
    assert_eq!(world.json(&WITHOUT_CONSENT)["findings"][0]["model"]["name"], "strong");
}

#[test]
fn consent_covers_one_destination_and_one_repository() {
    let world = World::with_debt();
    let server = serve(&world, "openai", "");
    world.docket(&AUDIT).ok();
    server.calls();

    world.github.add_repository("acme/secrets", None);
    let pull = world.merge_queue(2).thread(QUEUE_PATH, QUEUE, PUSH, OBLIQUE);
    world.github.put_in("acme/secrets", pull);
    let in_repository = |name| world.docket(&[&WITHOUT_CONSENT[..], &["--repo", name]].concat());
    in_repository("acme/secrets").refuses("acme/secrets", "--consent");

    let elsewhere = serve(&world, "openai", "");
    in_repository(REPOSITORY).refuses(&elsewhere.url, "--consent");
    assert!(server.calls().is_empty() && elsewhere.calls().is_empty());
}

#[test]
fn a_repository_cannot_name_a_model() {
    let world = World::with_debt();
    let server = serve(&world, "openai", "");
    let user_config = world.path("state/config.toml");
    world.write(".docket/config.toml", &fs::read_to_string(&user_config).unwrap());
    fs::remove_file(user_config).unwrap();
    world.docket(&AUDIT).refuses("unknown field `models`", "remove it");
    assert!(server.calls().is_empty());
}

#[test]
fn a_faulty_profile_is_refused_with_a_next_step() {
    let world = World::with_debt();
    world.docket(&AUDIT).refuses("has no model profile test", "[models.test]");
    let local = format!("provider = 'openai'\nurl = '{}'", Server::start().url);
    for (settings, cause, next_step) in [
        ("provider = 'oracle'".into(), "config.toml:4: unknown variant", "Correct"),
        (format!("{local}\nconcurrency = 0"), "config.toml:6:", "Correct"),
        (format!("{local}\nkey = '{KEY}'"), "unknown field `key`", "remove it"),
        (format!("{local}\nkey_variable = '{KEY}'"), "not an upper-case", "environment variable"),
        (format!("{local}\nkey_variable = 'MODEL_KEY'"), "MODEL_KEY is not set", "Set it"),
        (format!("{local}\ncommand = ['ask']"), "no use for `command`", "Remove it"),
        (local.replace("http:", "ftp:"), "`url` is not HTTPS", "base URL"),
        (format!("{local}\ncontext_tokens = 9000"), "no use for `context_tokens`", "Remove it"),
        (local.replace("openai", "codex"), "no use for `url`", "Remove it"),
        (local.replace("openai'", "ollama'\ncontext_tokens = 900"), "no room", "`context_tokens`"),
        ("provider = 'command'".into(), "`command` is missing", "on PATH"),
        ("provider = 'command'\ncommand = ['./ask']".into(), "relative path", "absolute path"),
    ] {
        configure(&world, &settings);
        let run = world.docket(&AUDIT);
        assert!(!run.stderr.contains(KEY));
        run.refuses(cause, next_step);
    }
    world.write(world.path("state/config.toml"), &format!("[models.test]\n{local}"));
    world.docket(&AUDIT).refuses("`model` is missing", "model's name");
    world
        .docket(&["audit", "--model", "tset"])
        .refuses("no model profile tset", "from: test, claude,");
}

#[test]
fn a_redirect_is_not_followed() {
    let world = World::with_debt();
    let (server, elsewhere) = (serve(&world, "anthropic", ""), Server::start());
    server.fail([Fault::Status(307, format!("location: {}/v1/messages\r\n", elsewhere.url))]);
    assert_has(only_warning(&world.json(&AUDIT)), "HTTP 307 (docket follows no redirect)");
    assert!(elsewhere.calls().is_empty());
}

#[test]
fn no_key_reaches_the_disk_though_the_server_repeats_it() {
    fn assert_absent(path: &Path, secret: &str) {
        if path.is_dir() {
            path.read_dir().unwrap().for_each(|it| assert_absent(&it.unwrap().path(), secret));
        } else if path.is_file() {
            let bytes = fs::read(path).unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{}", path.display());
        }
    }

    let world = World::with_debt();
    let _server = serve(&world, "openai", "");
    world.set("MODEL_KEY", format!("{KEY}-revoked"));
    assert_has(
        only_warning(&world.json(&AUDIT)),
        "HTTP 401 (Incorrect API key provided: [hidden])",
    );
    world.set("MODEL_KEY", KEY);
    assert_eq!(world.json(&[&AUDIT[..], &["second.md"]].concat())["counts"]["resolved"], 1);
    world.docket(&["daemon", "stop"]).ok();
    assert_absent(&world.path(""), KEY);
}

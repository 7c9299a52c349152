//! The second pass by a language model.

mod access;
mod agents;
mod command;
mod faults;
mod judgement;
mod ollama;
pub mod server;

use serde_json::Value;

use self::server::{KEY, Server};
use crate::support::*;

const AUDIT: [&str; 5] = ["audit", "all", "--model", "test", "--consent"];
/// Puts work off in words that offline triage does not know.
const OBLIQUE: &[(&str, &str)] = &[
    ("reviewer", "Nothing tells a worker that the queue was drained."),
    ("author", "That one goes on the pile for spring."),
];

/// Makes `settings` the user's only profile, named `test`.
pub fn configure(world: &World, settings: &str) {
    let models = "model = 'strong'\ncheap_model = 'cheap'";
    world.write(world.path("state/config.toml"), &format!("[models.test]\n{models}\n{settings}\n"));
}

/// Starts a model, and points the profile at it.
pub fn serve(world: &World, provider: &str, settings: &str) -> Server {
    let server = Server::start();
    let url = format!("{}{}", server.url, if provider == "openai" { "/v1" } else { "" });
    configure(
        world,
        &format!("provider = '{provider}'\nurl = '{url}'\nkey_variable = 'MODEL_KEY'\n{settings}"),
    );
    world.set("MODEL_KEY", KEY);
    server
}

fn audit_with(profile: &str) -> [&str; 5] {
    ["audit", "all", "--model", profile, "--consent"]
}

/// Has the world's programs leave notes in `$NOTES`.
fn take_notes(world: &World) {
    std::fs::create_dir(world.path("notes")).unwrap();
    world.set("NOTES", world.path("notes"));
}

fn note(world: &World, name: &str) -> String {
    std::fs::read_to_string(world.path("notes").join(name)).unwrap_or_default()
}

/// Pull request 1 with [`DEFERRAL`] as `r101`, then `count` threads that offline triage passes over.
fn with_chatter(world: &World, count: usize) -> Pull {
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL);
    let pull = (0..count).fold(pull, |pull, number| {
        let question = format!("Is case {number} covered?");
        pull.thread(QUEUE_PATH, QUEUE, PUSH, &[("reviewer", &question), ("author", "It is.")])
    });
    world.github.put(pull.clone());
    pull
}

/// A model's reading that agrees with offline triage.
fn by_keyword(item: &Value) -> Value {
    match item.to_string().contains("follow-up") {
        true => server::deferred_in(2),
        false => server::not_deferred(),
    }
}

#[track_caller]
fn only_warning(audit: &Value) -> &str {
    let [warning] = &audit["warnings"].as_array().unwrap()[..] else {
        panic!("not one warning: {:#}", audit["warnings"]);
    };
    warning.as_str().unwrap()
}

//! What people, commits and readers say of findings, and the one result of it.

mod case;
mod closing;
mod everywhere;
mod lapse;
mod model;
mod people;
mod queue;
mod record;

use serde_json::{Value, json};

use crate::support::*;

const LINK: &str = "https://github.com/acme/widgets/pull/1";
const LIMITS_PATH: &str = "src/limits.rs";
/// The line of [`LIMITS`] that pays the debt of [`DEFERRAL`], where no rule looks.
const CHECK: &str = "if backlog.length() >= MOST_WAITING {";
const LIMITS: &str = "\
const MOST_WAITING: usize = 1000;

pub fn admit(backlog: &Backlog) -> Result<(), Full> {
    if backlog.length() >= MOST_WAITING {
        return Err(Full::new(backlog.name()));
    }
    Ok(())
}
";
/// Of low priority, so that a reader may lower it.
const NIT: &[(&str, &str)] =
    &[("reviewer", "nit: this comment has a typo."), ("author", "I'll fix it in a follow-up.")];
const QUESTION: &[(&str, &str)] =
    &[("reviewer", "Does this wake a worker?"), ("author", "It does.")];

/// Reviewed long before any of the world's commits, which so all count as later ones.
fn reviewed(world: &World) -> Pull {
    world.merge_queue(1).aged(10)
}

/// Audited, with `r101` owed.
fn audited() -> (World, Pull) {
    audited_with(|pull| pull)
}

fn audited_with(more: impl FnOnce(Pull) -> Pull) -> (World, Pull) {
    let world = World::new();
    let pull = more(reviewed(&world).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    world.github.put(pull.clone());
    world.audit();
    (world, pull)
}

/// Stores a change to a pull request, and syncs it.
fn update(world: &World, pull: Pull) {
    world.github.put(pull.updated(jiff::Timestamp::now()));
    world.docket(&["sync", "all"]).ok();
}

fn fix(world: &World) -> String {
    world.commit("Turn uploads away", &[(LIMITS_PATH, LIMITS)])
}

/// A finding as `CLASSIFICATION judge`.
fn state(world: &World, id: &str) -> String {
    let finding = &world.json(&["show", id])["finding"];
    format!("{} {}", finding["classification"], finding["judged_by"]).replace('"', "")
}

fn cases(world: &World, options: &[&str]) -> Vec<Value> {
    world.json(&[&["verify", "next"], options].concat())["cases"].as_array().unwrap().clone()
}

fn waiting(world: &World, options: &[&str]) -> Vec<String> {
    cases(world, options).iter().map(|case| case["id"].as_str().unwrap().into()).collect()
}

/// A sure VALID answer to the case `id`, but for `changes`.
fn answer(world: &World, id: &str, changes: Value) -> Value {
    let case = cases(world, &["--all-threads", "--limit", "500"])
        .into_iter()
        .find(|case| case["id"] == id);
    let answer = json!({
        "id": id, "token": case.unwrap()["token"], "deferred": true, "classification": "VALID",
        "confidence": "high", "reason": "So it stands.",
    });
    with(answer, changes)
}

fn with(mut object: Value, changes: Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

fn resolved(proof: Value) -> Value {
    json!({"classification": "RESOLVED", "proof": proof})
}

fn record_as(world: &World, reader: &str, answers: &[Value]) -> Run {
    let document = json!({"reader": reader, "answers": answers});
    world.typing(&document.to_string(), &["verify", "record", "-", "--json"])
}

/// Answers one case, which must be accepted.
fn say(world: &World, id: &str, changes: Value) {
    record_as(world, "agent", &[answer(world, id, changes)]).ok();
}

fn verdict_files(world: &World) -> Vec<std::path::PathBuf> {
    let entries = world.clone.join(".docket/verdicts").read_dir().into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "json")).collect()
}

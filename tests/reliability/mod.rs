//! The promises of `docs/reliability.md`.

mod crowds;
mod disks;
#[path = "../support/fuzz.rs"]
mod fuzz;
mod histories;
mod kills;
mod limits;
mod links;
mod losses;
mod parsers;
mod released;
mod secrets;
mod unsafe_text;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::*;

const RUN_FILE: &str = ".ratchet/review-context/run.yaml";

/// One seeded value for each round. Unlike a property's, they are steps of one story.
pub fn draws<S: Strategy>(quick: u32, strategy: S) -> Vec<S::Value> {
    let mut runner = TestRunner::new(fuzz::config(quick));
    (0..runner.config().cases).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Every file under `folder`, by its path from there.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if path.is_dir() {
            files.extend(tree(&path).into_iter().map(|(file, bytes)| (name.join(file), bytes)));
        } else if path.is_file() {
            files.insert(name, fs::read(path).unwrap());
        }
    }
    files
}

fn read(world: &World, path: &str) -> String {
    fs::read_to_string(world.clone.join(path)).unwrap_or_default()
}

fn start(world: &World) -> u64 {
    world.json(&["daemon", "start"])["pid"].as_u64().unwrap()
}

fn process(pid: u64) -> rustix::process::Pid {
    rustix::process::Pid::from_raw(pid.try_into().unwrap()).unwrap()
}

/// A complete review of the run `run`, with one finding that does not block.
fn submission(gate: &str) -> Value {
    json!({
        "run_id": "run", "gate": gate, "reviewers": ["reviewer"], "completeness_check": true,
        "findings": [{ "title": format!("Flaw of {gate}"), "severity": "low", "artifact": gate }],
        "invocation_evidence": [
            { "skill": "reviewer", "invoked_at": "noon", "artifact_ref": "diff", "output_digest": "0" },
        ],
    })
}

fn offer_for_review(world: &World, rules: &[String]) {
    let pending = rules.iter().map(|text| json!({ "text": text, "stage": "review_pending" }));
    world.write(".auto-context/candidates.json", &pending.collect::<Value>().to_string());
}

/// The `text` of each entry in an array or a log of `.auto-context`.
fn stored_texts(world: &World, name: &str) -> Vec<String> {
    let file = read(world, &format!(".auto-context/{name}"));
    let values = serde_json::Deserializer::from_str(&file).into_iter::<Value>().map(Result::unwrap);
    let entries = values.flat_map(|value| value.as_array().cloned().unwrap_or(vec![value]));
    entries.map(|entry| entry["text"].as_str().unwrap().into()).collect()
}

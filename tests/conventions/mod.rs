//! Conventions, from a copy of the sample project. `expected.json` beside it has the answers.

mod delivery;
mod faults;
mod gathering;
mod install;
mod life;
mod review;
mod session;
mod status;

use std::collections::BTreeMap;
use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Run, World};

const NOW: &str = "2026-04-01T10:00:00Z";
const MONEY: &str = "Money is stored as integer cents";
const BANNER: &str = "Every file starts with a banner comment";
/// How many lines the sample's changelog has.
const EARLIER_CHANGES: usize = 3;

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/conventions").join(name)
}

fn sample(name: &str) -> String {
    fs::read_to_string(data(name)).unwrap()
}

fn expected(case: &str) -> Value {
    serde_json::from_str::<Value>(&sample("expected.json").replace("<now>", NOW)).unwrap()[case]
        .take()
}

fn texts(entries: &Value) -> Value {
    entries.as_array().unwrap().iter().map(|entry| entry["text"].clone()).collect()
}

/// Every file under `folder`, but for git's, by its path from there.
fn tree(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if path.is_file() {
            files.insert(name, fs::read_to_string(path).unwrap());
        } else if path.is_dir() && name != Path::new(".git") {
            files.extend(tree(&path).into_iter().map(|(file, text)| (name.join(file), text)));
        }
    }
    files
}

struct Project(World);

impl Deref for Project {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl Project {
    /// With the daemon running, as hooks do not wait long for one to start.
    fn empty() -> Self {
        let world = World::new();
        world.set("DOCKET_NOW", NOW);
        world.docket(&["daemon", "start"]).ok();
        Self(world)
    }

    fn sample() -> Self {
        let project = Self::empty();
        tree(&data("project")).iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    fn run(&self, args: &[&str]) -> Run {
        self.docket(&[&["conventions"], args].concat())
    }

    fn hook(&self, event: &str, session: &str, mut input: Value) -> Run {
        input["session_id"] = session.into();
        input["cwd"] = json!(self.clone);
        self.typing(&input.to_string(), &["hook", event]).ok()
    }

    /// The hook's reply.
    fn start(&self, session: &str) -> Value {
        self.hook("session-start", session, json!({ "source": "startup" })).json()
    }

    fn files(&self) -> BTreeMap<PathBuf, String> {
        tree(&self.clone)
    }

    fn has(&self, path: &str) -> bool {
        self.clone.join(path).exists()
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.clone.join(path)).unwrap()
    }

    fn store(&self, name: &str, text: impl ToString) {
        self.write(format!(".auto-context/{name}"), &text.to_string());
    }

    fn stored(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(&format!(".auto-context/{name}"))).unwrap()
    }

    fn lines(&self, name: &str) -> Vec<Value> {
        let log =
            fs::read_to_string(self.clone.join(".auto-context").join(name)).unwrap_or_default();
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// The `[action, text]` of each line that was added to the sample's changelog.
    fn changes(&self) -> Value {
        let added = self.lines("changelog.jsonl").split_off(EARLIER_CHANGES);
        added.iter().map(|line| json!([line["action"], line["text"]])).collect()
    }
}

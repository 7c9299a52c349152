//! Reviews as bots, agents and people write them. Each model-written file of `data/field` has a
//! project's files, its `later` commits, its pull requests, and what the list must then hold.
//!
//! A time is relative to now, as in `-10d`. `HEAD0` is the first commit, and `HEAD1` the next.

use std::fs;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/field");

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn time(relative: &Value) -> Timestamp {
    let (count, unit) = text(relative).split_at(text(relative).len() - 1);
    let seconds = if unit == "d" { 86_400 } else { 1 };
    Timestamp::now() + SignedDuration::from_secs(count.parse::<i64>().unwrap() * seconds)
}

fn pull(case: &Value) -> Pull {
    let number = case["number"].as_u64().unwrap();
    let mut pull = match case["mergeCommit"].as_str() {
        Some(commit) => {
            Pull::merged(number, commit).with("mergedAt", json!(time(&case["mergedAt"])))
        }
        None => Pull::open(number),
    };
    for key in ["title", "body", "state", "baseRefName"] {
        pull.fields[key] = case.get(key).unwrap_or(&pull.fields[key]).clone();
    }
    pull.fields["author"]["login"] = case["author"].clone();
    for said in each(&case["reviews"]) {
        pull = pull
            .updated(time(&said["createdAt"]))
            .review(text(&said["author"]), text(&said["body"]));
        pull.fields["reviews"].as_array_mut().unwrap().last_mut().unwrap()["state"] =
            said.get("state").unwrap_or(&json!("COMMENTED")).clone();
    }
    for said in each(&case["comments"]) {
        pull = pull
            .updated(time(&said["createdAt"]))
            .comment(text(&said["author"]), text(&said["body"]));
    }
    each(&case["threads"]).fold(pull, with_thread).updated(days_ago(1))
}

fn with_thread(pull: Pull, case: &Value) -> Pull {
    let mut pull = pull.thread(text(&case["path"]), " ", " ", &[]);
    let thread = pull.fields["reviewThreads"].as_array_mut().unwrap().last_mut().unwrap();
    (thread["isResolved"], thread["isOutdated"]) =
        (case["isResolved"].clone(), case["line"].is_null().into());
    for key in ["line", "originalLine", "diffHunk"] {
        thread["place"][key] = case[key].clone();
    }
    each(&case["comments"]).fold(pull, |pull, said| {
        let pull = pull
            .updated(time(&said["createdAt"]))
            .reply(text(&said["author"]), text(&said["body"]));
        match said.get("id") {
            Some(id) => pull
                .reply_with("databaseId", id.clone())
                .reply_with("fullDatabaseId", id.to_string()),
            None => pull,
        }
    })
}

/// What is wrong with the list.
fn faults(file: &Path) -> Vec<String> {
    let (world, mut source) = (World::new(), fs::read_to_string(file).unwrap());
    let case: Value = serde_json::from_str(&source).unwrap();
    let start = json!({"message": "Start", "files": case["files"]});
    for (at, commit) in [&start].into_iter().chain(each(&case["later"])).enumerate() {
        let files = commit["files"].as_object().unwrap().iter();
        let files: Vec<_> = files.map(|(path, it)| (&**path, text(it))).collect();
        source =
            source.replace(&format!("HEAD{at}"), &world.commit(text(&commit["message"]), &files));
    }
    let case: Value = serde_json::from_str(&source).unwrap();
    each(&case["pulls"]).for_each(|it| world.github.put(pull(it)));
    for issue in each(&case["issues"]) {
        let reason = (issue["state"] == "CLOSED")
            .then(|| issue["stateReason"].as_str().unwrap_or("COMPLETED"));
        world.github.put_issue(issue["number"].as_u64().unwrap(), reason);
    }

    let list = world.audit();
    let owed = each(&list["findings"]).filter(|it| {
        it["classification"] == "VALID" && it["confidence"] != "low" && it["pending"] == false
    });
    let owed: Vec<_> = owed.collect();
    let is_missed = |want: &&Value| {
        !owed.iter().any(|it| {
            let said = ["suggested_title", "reviewer_quote", "quote"]
                .map(|key| text(&it[key]))
                .join(" ")
                .to_lowercase();
            it["pr"] == want["pr"]
                && each(&want["words"]).all(|word| said.contains(&text(word).to_lowercase()))
                && want.get("priority").is_none_or(|priority| *priority == it["priority"])
        })
    };
    let missed =
        each(&case["expect"]["owed"]).filter(is_missed).map(|want| format!("misses {want}"));
    let is_too_long = Some(owed.len() as u64) > case["expect"]["max_owed"].as_u64();
    let faults = missed.chain(is_too_long.then(|| format!("owes {}", owed.len())));
    faults.map(|fault| format!("{}: {fault}", file.file_name().unwrap().display())).collect()
}

#[test]
fn the_list_holds_what_is_owed_and_nothing_else() {
    let files: Vec<_> = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    let wrong: Vec<_> = files.iter().flat_map(|file| faults(file)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

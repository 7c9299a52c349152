//! Runs the examples of every file in `wording/` against the matcher.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use serde::Deserialize;

use super::{CLASSES, Lexicon};
use crate::triage::text::words::split;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    group: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    name: String,
    meaning: String,
    sign: Option<toml::Value>,
    patterns: Vec<(String, String)>,
    near_misses: Vec<String>,
}

fn matches(pattern: &'static str, sentence: &str) -> bool {
    Lexicon::new(&CLASSES, [((), pattern)]).find(&split(sentence)).next().is_some()
}

/// What is wrong with a file of patterns.
fn faults(text: &str) -> Vec<String> {
    let groups: &'static [Group] = match toml::from_str::<File>(text) {
        Ok(file) => file.group.leak(),
        Err(error) => return vec![error.message().to_owned()],
    };
    let (mut faults, mut names) = (Vec::new(), HashSet::new());
    for group in groups {
        let mut fault = |what: String| faults.push(format!("{}: {what}", group.name));
        if !names.insert(&group.name) {
            fault("another group has this name".into());
        }
        if group.meaning.is_empty() || group.patterns.is_empty() || group.near_misses.is_empty() {
            fault("a group needs a meaning, a pattern and a near miss".into());
        }
        for (pattern, example) in &group.patterns {
            if !matches(pattern, example) {
                fault(format!("`{pattern}` does not match {example:?}"));
            }
        }
        // A near miss would be none if the next group gave it the same sign.
        let alike = groups.iter().filter(|other| other.sign == group.sign);
        for (pattern, _) in alike.flat_map(|other| &other.patterns) {
            for miss in group.near_misses.iter().filter(|miss| matches(pattern, miss)) {
                fault(format!("`{pattern}` matches the near miss {miss:?}"));
            }
        }
    }
    faults
}

#[test]
fn every_pattern_matches_its_example_and_no_near_miss() {
    let entries =
        |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/wording");
    let files: Vec<_> =
        entries(root.into()).filter(|path| path.is_dir()).flat_map(entries).collect();
    assert!(!files.is_empty());
    let found = files.iter().flat_map(|file| {
        let faults = faults(&fs::read_to_string(file).unwrap());
        faults.into_iter().map(move |fault| format!("{}: {fault}\n", file.display()))
    });
    let found: String = found.collect();
    assert!(found.is_empty(), "{found}");
}

#[test]
fn a_group_with_missing_or_wrong_examples_is_refused() {
    let group = |patterns: &str, near_misses: &str| {
        faults(&format!(
            "[[group]]\nname = 'pets'\nmeaning = 'A pet.'\n\
             patterns = [{patterns}]\nnear_misses = [{near_misses}]"
        ))
    };
    let cat = "['the cat', 'Feed the cat.']";
    assert_eq!(group(cat, "'The catch.'"), [""; 0]);
    assert_eq!(group(cat, ""), ["pets: a group needs a meaning, a pattern and a near miss"]);
    assert_eq!(group(cat, "'The cat.'"), [r#"pets: `the cat` matches the near miss "The cat.""#]);
    assert_eq!(
        group("['the dog', 'Feed the cat.']", "'The catch.'"),
        [r#"pets: `the dog` does not match "Feed the cat.""#]
    );
    assert_eq!(group("['the cat']", "'The catch.'").len(), 1, "a pattern needs an example");
}

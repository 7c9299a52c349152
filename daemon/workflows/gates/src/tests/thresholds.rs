//! How the identity rules fare on model-written pairs of titles. docs/gates.md gives these counts.

use serde_json::json;

use super::{File, report};

const PAIRS: &str = include_str!("../../../../../tests/data/gates/titles.tsv");

/// How many pairs with this label get one id when the second is reported at `place`, and of how many.
fn merged(label: &str, place: &str) -> (usize, usize) {
    let rows = PAIRS.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let is_merged = |row: Vec<&str>| {
        let mut file = File::with(&[report(row[1], "low", "a.rs:100")]);
        file.submit(json!({ "findings": [report(row[2], "low", place)] })).new_findings.is_empty()
    };
    let outcomes: Vec<_> = rows.filter(|row| row[0] == label).map(is_merged).collect();
    (outcomes.iter().filter(|&&it| it).count(), outcomes.len())
}

#[test]
fn the_documented_counts_hold() {
    let docs = include_str!("../../../../../docs/gates.md");
    for label in ["light rewording", "free rewording", "look-alike", "neighbour"] {
        let cells = ["a.rs:105", "a.rs:300", "b.rs:100"].map(|place| {
            let (merged, all) = merged(label, place);
            format!("{merged} of {all}")
        });
        let row = format!("| {} |", cells.join(" | "));
        let documented =
            docs.lines().find(|line| line.to_lowercase().starts_with(&format!("| {label}")));
        assert!(documented.is_some_and(|line| line.ends_with(&row)), "{label}: {row}");
    }
}

#[test]
fn two_problems_never_get_one_id() {
    for place in ["a.rs:100", "a.rs:105", "a.rs:300", "b.rs:100"] {
        assert_eq!(
            [merged("look-alike", place).0, merged("neighbour", place).0],
            [0, 0],
            "{place}"
        );
    }
    assert!(merged("light rewording", "a.rs:105").0 >= 10);
}

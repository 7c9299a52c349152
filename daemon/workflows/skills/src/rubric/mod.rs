//! The rubric: `rubric.toml` is its data, and [`engine`] answers its rows for one [`Subject`].

mod calls;
mod condition;
mod engine;
mod measures;
mod phrases;
mod prose;
mod subject;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use docket_proto::skills::Category;
use serde::Deserialize;

pub use self::calls::CallGraph;
use self::condition::Condition;
pub use self::engine::{RubricAnswers, assess};
use self::phrases::Phrases;
pub use self::subject::{Subject, cite, related_files};

pub static RUBRIC: LazyLock<Rubric> =
    LazyLock::new(|| toml::from_str(include_str!("rubric.toml")).expect("the rubric is valid"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rubric {
    phrases: Lists,
    facts: BTreeMap<String, Fact>,
    pub categories: BTreeMap<Category, Section>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lists {
    calling: Phrases,
    test_headings: Phrases,
    vague: Phrases,
    generic_stems: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fact {
    rule: Condition,
    absent: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Section {
    pub ceiling: u8,
    applies: Option<Condition>,
    pub rows: BTreeMap<String, Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    ask: String,
    rule: Option<Condition>,
    yes_if: Option<Condition>,
    no_if: Option<Condition>,
    pub fix: String,
}

/// What a `yes` to the row `id` earns. None for a blocker.
pub fn points(id: &str) -> Option<u8> {
    match id.split_once('-')?.0 {
        "CG" => Some(2),
        "QG" => Some(1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rubric_is_whole() {
        let rows = || RUBRIC.categories.values().flat_map(|section| &section.rows);
        assert_eq!(rows().count(), 113);
        assert_eq!(rows().filter(|(id, _)| points(id).is_none()).count(), 22);
        assert_eq!(rows().filter(|(_, row)| row.rule.is_some()).count(), 66);
        for category in Category::ALL {
            let section = &RUBRIC.categories[&category];
            assert_eq!(section.rows.keys().filter_map(|id| points(id)).sum::<u8>(), 10);
            assert_eq!(section.applies.is_some(), category.is_optional());
        }
    }

    #[test]
    fn every_name_in_a_condition_is_defined() {
        fn check(condition: &Condition) {
            match condition {
                Condition::Any(parts) | Condition::All(parts) => parts.iter().for_each(check),
                Condition::Not(inner) => check(inner),
                Condition::Fact(name) => check(&RUBRIC.facts[name].rule),
                Condition::Row(category, id) => {
                    assert!(RUBRIC.categories[category].rows.contains_key(id))
                }
                Condition::Phrases(_, phrases) => assert!(phrases.find("").is_none()),
                _ => {}
            }
        }
        for section in RUBRIC.categories.values() {
            let rows = section.rows.values().flat_map(|row| [&row.rule, &row.yes_if, &row.no_if]);
            rows.chain([&section.applies]).flatten().for_each(check);
        }
    }
}

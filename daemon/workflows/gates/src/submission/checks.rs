//! A submission's checks, and the verdicts that it gives under any other key.

use docket_text::lowercase_words;

use super::stance_key;
use crate::input::{Flaws, quoted};
use crate::outcome::{self, Outcome, is_among};
use crate::vocabulary::{Stance, Word};
use crate::yaml::{Flaw, Map, Yaml};

/// Read elsewhere, or the submission's own names.
const NO_VERDICTS: [&str; 9] = [
    "run_id",
    "gate",
    "artifact_id",
    "findings",
    "prior_findings",
    "completeness_check",
    "checks",
    "reviewers",
    "required_reviewers",
];
/// Facts that other checks rest on.
const FACTS: [&str; 4] =
    ["deviation_adr_path", "approval_ref", "execution_mode", "security_scope_detected"];
/// What stands under a key with such a word is not this review's verdict.
const OTHER_SUBJECTS: &str = "previous prior earlier last history expected findings issues";
/// Words that are a bad verdict under whatever key.
const REFUSALS: &str = "request_changes changes_requested fail failed failure rejected";

/// Each holds the names of checks, or the paths of verdicts.
#[derive(Default)]
pub struct Checks {
    pub failed: Vec<String>,
    pub skipped: Vec<String>,
    /// Verdicts that ask for changes.
    pub objecting: Vec<String>,
    /// Verdicts that say that the review could not be done.
    pub blocked: Vec<String>,
}

impl Checks {
    pub fn read(input: &Map, flaws: &mut Flaws) -> Self {
        let mut checks = Self::default();
        let listed = input.get("checks").and_then(Yaml::map);
        for (name, value, all) in
            listed.into_iter().flat_map(|all| all.iter().map(move |(name, it)| (name, it, all)))
        {
            match reversed(name, value, all).unwrap_or_else(|| outcome::of(name, value)) {
                _ if FACTS.contains(&name) => {}
                Outcome::Fine => {}
                Outcome::Skipped => checks.skipped.push(name.into()),
                Outcome::Unclear => flaws.0.push(unclear(&format!("checks.{name}"), value)),
                Outcome::Failed => checks.failed.push(name.into()),
            }
        }
        checks.search(input, "", &NO_VERDICTS, flaws);
        let reviewers = input.get("reviewers").and_then(Yaml::list).unwrap_or_default();
        for (at, reviewer) in
            reviewers.iter().enumerate().filter_map(|(at, it)| Some((at, it.map()?)))
        {
            let read = ["name", stance_key(reviewer).unwrap_or_default()];
            checks.search(reviewer, &format!("reviewers[{at}]."), &read, flaws);
        }
        checks
    }

    fn search(&mut self, map: &Map, above: &str, known: &[&str], flaws: &mut Flaws) {
        // A finding's own status is no verdict on the work.
        if map.has_key("severity") && !above.is_empty() {
            return;
        }
        let is_ours =
            |key: &str| !lowercase_words(key).iter().any(|it| is_among(it, OTHER_SUBJECTS));
        for (key, value) in map.iter().filter(|(key, _)| !known.contains(key) && is_ours(key)) {
            match reversed(key, value, map) {
                Some(Outcome::Failed) => self.failed.push(format!("{above}{key}")),
                _ => self.weigh(key, format!("{above}{key}"), value, flaws),
            }
        }
    }

    fn weigh(&mut self, key: &str, path: String, value: &Yaml, flaws: &mut Flaws) {
        if let Some(map) = value.map() {
            return self.search(map, &format!("{path}."), &[], flaws);
        }
        for (at, item) in value.list().unwrap_or_default().iter().enumerate() {
            self.weigh(key, format!("{path}[{at}]"), item, flaws);
        }
        let Some(text) = value.text() else { return };
        let is_refusal = is_among(&lowercase_words(text).join("_"), REFUSALS);
        match outcome::of(key, value) {
            _ if matches!(Stance::read(value), Some(Stance::Blocked | Stance::NotRun)) => {
                self.blocked.push(path);
            }
            _ if !is_refusal && !outcome::names_a_verdict(key) => {}
            Outcome::Fine => {}
            Outcome::Skipped => self.skipped.push(path),
            Outcome::Unclear => flaws.0.push(unclear(&path, value)),
            Outcome::Failed => self.objecting.push(path),
        }
    }
}

/// For the two checks that fail when true.
fn reversed(name: &str, value: &Yaml, beside: &Map) -> Option<Outcome> {
    let is_given = |key| beside.is_stated(key) && beside.get(key).and_then(Yaml::flag).is_none();
    let is_excused = match name {
        "unconfirmed_constraints_frozen" => false,
        "deviation_detected" => is_given("deviation_adr_path") && is_given("approval_ref"),
        _ => return None,
    };
    Some(if value.flag()? && !is_excused { Outcome::Failed } else { Outcome::Fine })
}

fn unclear(path: &str, value: &Yaml) -> Flaw {
    let value = quoted(value);
    Flaw::at(
        None,
        format!("`{path}` is {value}, which tells neither a pass nor a failure: say PASS or FAIL"),
    )
}

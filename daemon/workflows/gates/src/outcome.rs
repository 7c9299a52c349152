//! What a value says of a check or a review, in the many ways that tools and models write it.

use docket_text::lowercase_words;

use super::yaml::{Map, Yaml};

/// The worst sorts last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Good, or merely informative.
    Fine,
    Skipped,
    Unclear,
    Failed,
}

const GOOD: &str = "pass passed passes passing ok okay success successful succeeded green clean \
    approve approved accepted lgtm good complete completed done verified validated valid met \
    satisfied aligned compliant covered ready true yes none";
const BAD: &str = "fail fails failed failing failure failures errored timed crash crashed aborted \
    cancelled canceled broken red blocked reject rejected denied unsuccessful invalid unmet \
    misaligned noncompliant false";
/// Bad as a result, but also what a remark may be about: "error handling".
const BAD_THINGS: &str = "error errors timeout timeouts violation violations vulnerability \
    vulnerabilities regression regressions blocker blockers critical";
const OPEN: &str = "pending queued running unknown unclear partial partially incomplete missing \
    flaky todo tbd maybe mostly but except inconclusive";
const NEGATIONS: &str = "no not never without zero 0 non t";
const VERDICT_KEYS: &str = "status verdict result outcome conclusion decision approved passed pass \
    success ok validated verified";
/// They describe a check, and are none.
const LABEL_KEYS: &str = "name id note notes detail details message summary description reason \
    command tool url link path report log version duration";

pub fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// Whether a field of this name holds a verdict, as `status` and `spec_alignment_status` do.
pub fn names_a_verdict(key: &str) -> bool {
    lowercase_words(key).last().is_some_and(|last| is_among(last, VERDICT_KEYS))
}

pub fn of(name: &str, value: &Yaml) -> Outcome {
    let name_words = lowercase_words(name);
    let counts_faults = counts_faults(&name_words);
    if let Some(items) = value.list() {
        let worst = items.iter().map(|item| of(name, item)).max();
        return worst.unwrap_or(Outcome::Fine);
    }
    if let Some(map) = value.map() {
        return of_map(map);
    }
    let Some(text) = value.text() else {
        return if counts_faults { Outcome::Fine } else { Outcome::Unclear };
    };
    let is_bad = match (value.flag(), text.parse::<f64>()) {
        (Some(flag), _) => flag == asks_if_it_failed(&name_words),
        (_, Ok(number)) => counts_faults && number != 0.0,
        _ => match of_text(text) {
            // As in `error: connection refused`.
            Outcome::Unclear if counts_faults && name_words.len() == 1 => true,
            outcome => return outcome,
        },
    };
    if is_bad { Outcome::Failed } else { Outcome::Fine }
}

/// As `lint_errors`, `failed_tests` and `exit_code` do, and `no_errors` and `error_handling` do not.
fn counts_faults(name: &[String]) -> bool {
    let named: Vec<_> = name.iter().map(String::as_str).filter(|it| *it != "count").collect();
    match named[..] {
        _ if named.iter().any(|it| is_among(it, "no zero without max allowed expected")) => false,
        ["failed" | "failing" | "critical", ..] | [.., "exit" | "return", "code" | "status"] => {
            true
        }
        [.., "timeout"] | [] => false,
        [.., last] => {
            is_among(last, "failed failing failure failures") || is_among(last, BAD_THINGS)
        }
    }
}

/// Whether `true` is the bad answer.
fn asks_if_it_failed(name: &[String]) -> bool {
    match name.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["no" | "not" | "none", ..] => false,
        [.., "failed" | "errored" | "crashed"] | [.., "timed", "out"] => true,
        ["has", thing] | [thing] | [.., thing, "found" | "detected"] => {
            is_among(thing, BAD_THINGS) || is_among(thing, "failure failures")
        }
        _ => false,
    }
}

fn of_map(map: &Map) -> Outcome {
    let is_verdict = |key: &str| is_among(&key.to_lowercase(), VERDICT_KEYS);
    let has_verdict = map.iter().any(|(key, _)| is_verdict(key));
    let each = map.iter().map(|(key, value)| {
        let is_label = is_among(&key.to_lowercase(), LABEL_KEYS);
        let is_setting = value.flag() == Some(false) && !names_a_verdict(key);
        match of(key, value) {
            // Beside a verdict, `required: false` is no second check.
            _ if has_verdict && (is_label || is_setting) => Outcome::Fine,
            Outcome::Unclear if is_label && map.iter().count() > 1 => Outcome::Fine,
            outcome => outcome,
        }
    });
    let count = |key| map.text(key).and_then(|it| it.parse::<u32>().ok()).map(u64::from);
    let accounted_for = count("passed").map(|passed| passed + count("skipped").unwrap_or(0));
    match accounted_for.zip(count("total")) {
        Some((some, all)) if some < all => Outcome::Failed,
        _ => each.max().unwrap_or(Outcome::Unclear),
    }
}

fn of_text(text: &str) -> Outcome {
    let owned = lowercase_words(text);
    let words: Vec<_> = owned.iter().map(String::as_str).collect();
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let is_address = !text.contains(' ') && (text.contains("://") || is_file_name(text));
    let asks_for_changes = words.windows(2).any(|pair| {
        matches!(
            pair,
            ["request" | "requests" | "needs" | "with", "changes" | "work" | "fixes"]
                | ["changes", "requested"]
        )
    });
    match words[..] {
        _ if asks_for_changes || text.contains(['❌', '✗', '✘', '🔴']) => {
            return Outcome::Failed;
        }
        _ if is_address => return Outcome::Fine,
        ["skip" | "skipped", ..] => return Outcome::Skipped,
        ["n", "a", ..] | ["na"] | ["not", "applicable" | "required" | "needed", ..] => {
            return Outcome::Fine;
        }
        ["not", "run", ..] => return Outcome::Failed,
        ["exit", .., code] if is_number(code) && code != "0" => return Outcome::Failed,
        _ => {}
    }
    if passes_only_some(&words) {
        return Outcome::Failed;
    }

    let opens_well = words.first().is_some_and(|first| is_among(first, GOOD));
    let said = (0..words.len()).filter_map(|at| {
        let (word, before) = (words[at], &words[at.saturating_sub(2)..at]);
        // The count stands before its word, as in "0 failed", or after it, as in "failed: 0".
        let own_count = before.iter().rfind(|it| is_number(it)).filter(|_| counts_lead(&words));
        let count =
            own_count.or(words.get(at + 1).filter(|it| is_number(it) && !counts_lead(&words)));
        let is_denied = match count {
            Some(count) => *count == "0",
            None => before.iter().any(|it| !is_number(it) && is_among(it, NEGATIONS)),
        };
        Some(match () {
            () if is_among(word, GOOD) && is_denied && word != "none" => Outcome::Failed,
            () if is_among(word, GOOD) => Outcome::Fine,
            () if is_among(word, OPEN) && !is_denied => Outcome::Unclear,
            () if !is_among(word, BAD) && !is_among(word, BAD_THINGS) => return None,
            () if is_denied => Outcome::Fine,
            () if count.is_some() || !opens_well => Outcome::Failed,
            () if is_among(word, BAD) => Outcome::Unclear,
            () => Outcome::Fine,
        })
    });
    let is_a_figure = words.first().is_some_and(|first| is_number(first));
    let finds_nothing =
        matches!(words[..], ["no", "issues" | "findings" | "problems" | "warnings" | "drift", ..]);
    let is_ticked = text.starts_with(['✅', '✓', '✔', '🟢']);
    match said.max() {
        Some(outcome) => outcome,
        None if is_a_figure || finds_nothing || is_ticked => Outcome::Fine,
        None => Outcome::Unclear,
    }
}

/// Whether figures stand before their words, which the first of them tells.
fn counts_lead(words: &[&str]) -> bool {
    let first = words.iter().position(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let is_counted =
        |word: &&str| is_among(word, "passed failed failures errors skipped total run");
    first.is_some_and(|at| {
        !words[..at].last().is_some_and(is_counted) || words.last().is_some_and(is_counted)
    })
}

/// As "37 of 40 passed" and "37/40 tests pass" do.
fn passes_only_some(words: &[&str]) -> bool {
    let figures: Vec<_> =
        words.iter().filter(|it| **it != "of").map(|it| it.parse::<u64>().ok()).collect();
    let speaks_of_passing =
        words.iter().any(|it| it.starts_with("pass")) && !words.contains(&"skipped");
    speaks_of_passing
        && matches!(figures[..], [Some(some), Some(all), None, ..] | [None, Some(some), Some(all)] if some < all)
}

fn is_file_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(stem, ending)| {
        !stem.is_empty()
            && (1..=5).contains(&ending.len())
            && ending.bytes().all(|it| it.is_ascii_alphanumeric())
    })
}

//! Findings under keys that docket does not define. To overlook one would pass the work.

use docket_text::lowercase_words;

use super::outcome::is_among;
use super::vocabulary::{TITLE_NAMES, with_usual_names};
use super::yaml::{Map, Yaml};

const FINDING_WORDS: &str =
    "findings finding issues blockers problems defects bugs vulnerabilities";
const CLOSED_WORDS: &str = "resolved fixed closed addressed dismissed rejected withdrawn";
/// These lists point elsewhere, or say what was looked for.
const REFERRING_WORDS: &str = "related linked checked";
const BLOCKING_WORDS: &str = "critical high blocking blockers";

pub struct Stray<'a> {
    /// Such as `reviewers[0].issues[2]`.
    pub path: String,
    /// A mapping, or text such as an id or a title.
    pub item: &'a Yaml,
    /// The key above it says that it is dealt with.
    pub is_closed: bool,
    /// The nearest `name`, `reviewer` or `skill` above it.
    pub under: Option<&'a str>,
}

#[derive(Default)]
pub struct Strays<'a> {
    pub findings: Vec<Stray<'a>>,
    /// The paths of counts such as `critical: 2`.
    pub blocking_counts: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    lists_findings: bool,
    is_blocking: bool,
    is_closed: bool,
    under: Option<&'a str>,
}

/// Looks at any depth, but not under the keys `known`.
pub fn find<'a>(map: &'a Map, known: &[&str]) -> Strays<'a> {
    let mut strays = Strays::default();
    for (key, value) in map.iter().filter(|(key, _)| !known.contains(key)) {
        strays.visit(key.into(), value, Context::default().below(key, value));
    }
    strays
}

impl<'a> Strays<'a> {
    fn visit(&mut self, path: String, value: &'a Yaml, mut context: Context<'a>) {
        let Context { lists_findings, is_closed, under, .. } = context;
        if let Some(items) = value.list() {
            for (at, item) in items.iter().enumerate() {
                self.visit(format!("{path}[{at}]"), item, context);
            }
        } else if let Some(map) = value.map() {
            if is_finding(map, lists_findings) {
                return self.findings.push(Stray { path, item: value, is_closed, under });
            }
            let named = ["name", "reviewer", "skill"].iter().find_map(|key| map.text(key));
            context.under = named.or(under);
            for (key, value) in map.iter() {
                self.visit(format!("{path}.{key}"), value, context.below(key, value));
            }
        } else if let Some(text) = value.text() {
            match text.parse::<u64>() {
                Ok(1..) if context.is_blocking && !is_closed => self.blocking_counts.push(path),
                Err(_) if lists_findings && value.flag().is_none() && !says_nothing(text) => {
                    self.findings.push(Stray { path, item: value, is_closed, under });
                }
                _ => {}
            }
        }
    }
}

impl Context<'_> {
    fn below(self, key: &str, value: &Yaml) -> Self {
        let words = lowercase_words(key);
        let has = |list| words.iter().any(|word| is_among(word, list));
        let is_denied = has("not non no");
        let ends_in_findings = words.last().is_some_and(|last| is_among(last, FINDING_WORDS));
        let is_tier = matches!(&words[..], [only] if is_among(only, BLOCKING_WORDS));
        let is_container = value.text().is_none();
        Self {
            lists_findings: !has(REFERRING_WORDS)
                && (ends_in_findings || (is_container && (is_tier || self.lists_findings))),
            is_blocking: has(BLOCKING_WORDS)
                && !is_denied
                && (is_tier || ends_in_findings || has("count")),
            is_closed: self.is_closed || (has(CLOSED_WORDS) && !is_denied),
            under: self.under,
        }
    }
}

fn is_finding(map: &Map, is_listed_as_one: bool) -> bool {
    let has_text = |keys: &[&str]| keys.iter().any(|key| map.text(key).is_some());
    let is_worded = has_text(&TITLE_NAMES) || has_text(&["title", "message", "issue", "problem"]);
    let is_rated = has_text(&["severity", "priority"]);
    let has_id = || with_usual_names(map).text("finding_id").is_some();
    match is_listed_as_one {
        true => is_worded || is_rated || has_id(),
        false => has_text(&["severity"]) && (is_worded || has_id()),
    }
}

/// As "none found" does, and the address of a ticket.
fn says_nothing(text: &str) -> bool {
    let is_ticket = text.starts_with('#') || text.starts_with("http");
    let words = lowercase_words(text);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] | ["none" | "nothing", ..] | ["n", "a"] => true,
        ["no", ref rest @ ..] => rest.iter().take(2).any(|word| is_among(word, FINDING_WORDS)),
        _ => is_ticket && !text.contains(' '),
    }
}

//! The severity markers with which bots and people open a comment.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use docket_proto::{Dimension, Severity};
use docket_text::first_chars;
use regex::Regex;

use super::settings::Settings;
use super::text::regex;

/// Markers that are decoration, and no part of the concern.
pub static BADGE: LazyLock<Regex> = LazyLock::new(|| {
    let badges = [
        // Gemini and Codex
        r"(?:<sub>)*!\[(?<a>[^\]\n]*)\]\(https://(?:www\.gstatic\.com|img\.shields\.io)/[^)\n]*\)(?:</sub>)* *",
        r"(?:<sub>)*!\[(?<b>P[0-9]) Badge\]\([^)\n]*\)(?:</sub>)* *",
        // Greptile
        r#"(?:<a [^<>]*>)?<img [^<>]*alt="(?<c>P[0-9])"[^<>]*>(?:</a>)? *"#,
        // CodeRabbit
        r"\A(?<d>_(?:[^\x00-\x7F]|:[a-z_]+:)[^\n]*_) *\r?$",
        // Cursor
        r"^\*\*(?<e>Critical|High|Medium|Low) Severity\*\* *\r?$",
        // Claude
        r"\A(?<f>[🔴🟡🟣]) *(?:\*\*(?:Important|Nit|Pre-existing):?\*\*[ :—-]*|(?:Important|Nit|Pre-existing) *[:—\n] *)?",
    ];
    regex(&format!("(?m){}", badges.join("|")))
});

/// `[warning] arch:`, `[warning/arch]:`, `**[Critical]**`, `issue (blocking):`, `(nit)` or `nit:`.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?x-u)\A[*_\ ]*(?:
            [\[(] (?<bracketed>[\w\ -]+) (?:/(?<slashed>\w+))? [\])] [*_]* (?:\ (?<topic>\w+):)?
          | (?<word>[\w-]+(?:\ [\w-]+)?) [*_]* \ ? (?:\((?<aside>[\w\ ,-]+)\))? [*_]* (?::|\ -)
          | (?<nit>(?i:nit|nitpick))\b
        )",
    )
});

/// Markers sit in the first lines.
const HEAD: usize = 700;

const SEVERITIES: [(Severity, &str); 3] = [
    (Severity::Critical, "critical,high,security-critical,security-high,p0,p1,🔴,blocking,blocker"),
    (Severity::Warning, "warning,major,potential issue,medium,security-medium,p2,🟣,issue"),
    (
        Severity::Info,
        "info,minor,trivial,nitpick,nit,nits,refactor suggestion,low,p3,🟡,optional,non-blocking",
    ),
];

/// What a comment's marker says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marks {
    pub severity: Option<Severity>,
    pub dimension: Option<Dimension>,
}

pub struct Markers {
    /// A team's own, by name.
    overrides: BTreeMap<String, Severity>,
}

impl Markers {
    pub fn new(settings: &Settings) -> Self {
        let entries = settings.severities.iter().map(|(marker, &level)| (name(marker), level));
        Self { overrides: entries.filter(|(name, _)| !name.is_empty()).collect() }
    }

    pub fn read(&self, body: &str) -> Marks {
        let head = first_chars(body.trim_start(), HEAD);
        let mut marks = Marks::default();
        // Where there are several, as in `issue (blocking)`, the last is the most exact.
        let mut note = |marker: &str| marks.severity = self.severity(marker).or(marks.severity);
        let mut dimension = None;
        if let Some(badge) = BADGE.captures(head) {
            let text = badge.iter().skip(1).flatten().next().map_or("", |group| group.as_str());
            text.trim_end_matches(" Badge").split('|').for_each(&mut note);
            let is_bug = matches!(text, "🔴" | "🟣") || text.starts_with("security");
            dimension = is_bug.then_some(Dimension::Bugs);
        } else if let Some(label) = LABEL.captures(head) {
            let group = |name| label.name(name).map_or("", |group| group.as_str());
            let markers = [group("bracketed"), group("word"), group("nit")].into_iter();
            let last_words = markers.clone().filter_map(|marker| marker.rsplit(' ').next());
            let nits = last_words.filter(|word| word.eq_ignore_ascii_case("nit"));
            nits.chain(markers).chain(group("aside").split(',')).for_each(&mut note);
            dimension = dimension_named(group("slashed")).or(dimension_named(group("topic")));
        }
        Marks { severity: marks.severity.or_else(|| self.own_marker(head)), dimension }
    }

    /// What one marker means, however it is decorated.
    pub fn severity(&self, marker: &str) -> Option<Severity> {
        let name = name(marker);
        let built_in = SEVERITIES.iter().find(|entry| entry.1.split(',').any(|own| own == name));
        self.overrides.get(&name).copied().or(built_in.map(|entry| entry.0))
    }

    /// A team's marker need not look like a label.
    fn own_marker(&self, head: &str) -> Option<Severity> {
        let head = head.to_lowercase();
        let openings = [&*head, head.trim_start_matches(|c: char| !c.is_alphanumeric())];
        let opens = |name: &str| {
            let mut rests = openings.iter().filter_map(|opening| opening.strip_prefix(name));
            rests.any(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        self.overrides.iter().rfind(|(name, _)| opens(name)).map(|(_, &severity)| severity)
    }
}

/// A marker in lower case and without its decoration, unless it is nothing else.
fn name(marker: &str) -> String {
    let after_emoji_code = marker.rsplit(": ").next().unwrap_or(marker);
    let words = after_emoji_code.trim_matches(|c: char| !c.is_alphanumeric());
    let words = words.strip_suffix(" (assertive").unwrap_or(words);
    if words.is_empty() { marker.trim() } else { words }.to_lowercase()
}

pub fn dimension_named(name: &str) -> Option<Dimension> {
    Some(match &*name.to_ascii_lowercase() {
        "arch" => Dimension::Arch,
        "bugs" | "security" | "deletion_regression" => Dimension::Bugs,
        "defense" => Dimension::Defense,
        "tests" => Dimension::Tests,
        "cohesion" => Dimension::Cohesion,
        "slop" => Dimension::Slop,
        _ => return None,
    })
}

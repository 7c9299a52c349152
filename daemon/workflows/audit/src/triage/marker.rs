//! The marks with which bots and people say how much a point matters.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use docket_proto::{Dimension, Severity};
use docket_text::{BuiltInRegex, first_chars, regex};

use super::bots;
use super::settings::Settings;

/// `[warning] arch:`, `[warning/arch]:`, `**[Critical]**`, `issue (blocking):`, `(nit)` or `nit:`.
static LABEL: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r"(?x-u)\A[*_\ ]*(?:
            [\[(] (?<bracketed>[\w\ -]+) (?:/(?<slashed>\w+))? [\])] [*_]* (?:\ (?<topic>\w+):)?
          | (?<word>[\w-]+(?:\ [\w-]+)?) [*_]* \ ? (?:\((?<aside>[\w\ ,-]+)\))? [*_]* (?::|\ -)
          | (?<nit>(?i:nit|nitpick))\b
        )",
    )
});

/// In characters. No mark is longer.
const LONGEST: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marks {
    pub severity: Option<Severity>,
    pub dimension: Option<Dimension>,
}

impl Marks {
    pub fn or(self, other: Self) -> Self {
        Self {
            severity: self.severity.or(other.severity),
            dimension: self.dimension.or(other.dimension),
        }
    }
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

    /// What the label says with which people open a comment.
    pub fn of_opening(&self, text: &str) -> Marks {
        let opening = first_chars(text.trim_start(), LONGEST);
        let mut marks = Marks::default();
        if let Some(label) = LABEL.get().captures(opening) {
            let group = |name| label.name(name).map_or("", |group| group.as_str());
            let markers = [group("bracketed"), group("word"), group("nit")].into_iter();
            let last_words = markers.clone().filter_map(|marker| marker.rsplit(' ').next());
            let nits = last_words.filter(|word| word.eq_ignore_ascii_case("nit"));
            // Where there are several, as in `issue (blocking)`, the last is the most exact.
            let all = nits.chain(markers).chain(group("aside").split(','));
            marks.severity = all.filter_map(|marker| self.severity(marker)).next_back();
            marks.dimension = dimension_named(group("slashed")).or(dimension_named(group("topic")));
        }
        Marks { severity: marks.severity.or_else(|| self.own_marker(opening)), ..marks }
    }

    /// What a field says that is a mark and nothing else: `Major`, `High Severity`, `warning/arch`.
    pub fn of_field(&self, field: &str) -> Marks {
        let (mark, dimension) = field.split_once('/').unwrap_or((field, ""));
        let severity = (field.len() <= LONGEST).then(|| self.severity(mark)).flatten();
        let is_bug = matches!(field, "🔴" | "🟣") || field.starts_with("security-");
        let dimension = dimension_named(dimension).or(is_bug.then_some(Dimension::Bugs));
        Marks { severity, dimension: dimension.filter(|_| severity.is_some()) }
    }

    /// A badge says it in its text or, as on shields.io, in its file's name.
    pub fn of_image(&self, text: &str, address: &str) -> Marks {
        let file =
            address.split('?').next().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
        let is_badge = address.contains("/badge") || file.ends_with(".svg");
        let named = file.split(['-', '.', '_']).next().filter(|_| is_badge).unwrap_or_default();
        self.of_field(text).or(self.of_field(named))
    }

    /// What one marker means, however it is decorated.
    pub fn severity(&self, marker: &str) -> Option<Severity> {
        let name = name(marker);
        self.overrides.get(&name).copied().or_else(|| bots::severity(&name))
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
    let words = marker.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let mut endings = [" severity", " priority", " badge"].into_iter();
    match endings.find_map(|ending| words.strip_suffix(ending)).unwrap_or(&words) {
        "" => marker.trim(),
        words => words,
    }
    .to_owned()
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

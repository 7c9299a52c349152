//! The names and words that submissions and run files share.

use docket_proto::gates::{FindingState, GateDecision, GateStatus};

use super::yaml::{Map, Yaml};

pub const PLAN_GATE: &str = "woos-plan-review-gate";
pub const CODE_GATE: &str = "woos-code-review-gate";
/// What else a finding's `title` may be called.
pub const TITLE_NAMES: [&str; 3] = ["summary", "finding", "description"];

/// An enum that is read from its label, in any letter case.
pub trait Word: Copy + 'static {
    const ALL: &[Self];
    const SYNONYMS: &[(&str, Self)];

    fn spelling(self) -> &'static str;

    /// Each spelling that is read, the usual ones first.
    fn spellings() -> impl Iterator<Item = (&'static str, Self)> {
        Self::ALL.iter().map(|&word| (word.spelling(), word)).chain(Self::SYNONYMS.iter().copied())
    }

    fn read(value: &Yaml) -> Option<Self> {
        let text = value.text()?.replace([' ', '-'], "_");
        Self::spellings().find(|(it, _)| it.eq_ignore_ascii_case(&text)).map(|(_, word)| word)
    }
}

macro_rules! word {
    ($name:ident: $($variant:ident),+ $(; $($synonym:literal = $meant:ident),+)?) => {
        impl Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const SYNONYMS: &[(&str, Self)] = &[$($(($synonym, Self::$meant)),+)?];

            fn spelling(self) -> &'static str {
                self.label()
            }
        }
    };
}

word!(GateStatus: Pass, RequestChanges, Blocked);
word!(GateDecision: ApproveResume, ChangeScope, Abort);
word!(FindingState: Resolved, Open, Reopened);
// The synonyms are the severities of review slices.
word!(Level: Critical, High, Medium, Warning, Low; "important" = Medium, "minor" = Low);
word!(Stance: Pass, RequestChanges, NotRun, Blocked);

/// A finding's severity. The highest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Critical,
    High,
    Medium,
    Warning,
    Low,
}

impl Level {
    pub fn label(self) -> &'static str {
        match self {
            Self::Critical => "critical",
            Self::High => "high",
            Self::Medium => "medium",
            Self::Warning => "warning",
            Self::Low => "low",
        }
    }

    pub fn always_blocks(self) -> bool {
        self <= Self::High
    }
}

/// What one reviewer says of the work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    Pass,
    RequestChanges,
    NotRun,
    Blocked,
}

impl Stance {
    pub fn label(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::RequestChanges => "REQUEST_CHANGES",
            Self::NotRun => "NOT_RUN",
            Self::Blocked => "BLOCKED",
        }
    }
}

/// The name under which a gate's rounds are counted.
pub fn counted_as(gate: &str) -> &str {
    match gate {
        PLAN_GATE | "gate-1r-review" => "plan-review",
        CODE_GATE | "gate-3-review" => "code-review",
        other => other,
    }
}

/// The name by which reviewers compare.
pub fn short_name(reviewer: &str) -> &str {
    reviewer.strip_prefix("woos-").unwrap_or(reviewer)
}

/// A finding's fields under their usual names. A synonym that is not needed stays as it is.
pub fn with_usual_names(fields: &Map) -> Map {
    const SYNONYMS: [(&str, &[&str]); 4] = [
        ("finding_id", &["id"]),
        ("same_as", &["duplicate_of"]),
        ("title", &TITLE_NAMES),
        ("artifact", &["target_artifact", "location", "file"]),
    ];
    let mut fields = fields.clone();
    for (usual, others) in SYNONYMS {
        let synonym = others.iter().find(|name| fields.text(name).is_some());
        if let (None, Some(synonym)) = (fields.get(usual), synonym)
            && let Some(value) = fields.remove(synonym)
        {
            fields.put(usual, value);
        }
    }
    fields
}

/// An artifact in the form in which artifacts compare, and the line that it ended in.
pub fn split_place(place: &str) -> (String, Option<u32>) {
    let (mut artifact, mut line) = (place, None);
    // More than once, for `file:line:column`.
    while let Some((before, after)) = artifact.rsplit_once(':')
        && let Some(first) = first_line(after).filter(|_| !before.is_empty())
    {
        (artifact, line) = (before, Some(first));
    }
    (artifact.replace('\\', "/").trim_start_matches("./").trim().to_owned(), line)
}

/// The first number of `41` or `41-50`.
pub fn first_line(range: &str) -> Option<u32> {
    let (from, to) = range.split_once(['-', '–']).unwrap_or((range, range));
    to.trim().parse::<u32>().and(from.trim().parse()).ok()
}

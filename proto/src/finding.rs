//! The one type for everything that a review left behind.

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::Time;
use crate::{Decision, JudgedBy, Judgment};

labelled! {
    /// The workflow that a finding comes from.
    Source {
        Review = "review",
        Gate = "gate",
        Slice = "slice",
        /// A source that a build of the daemon adds. Its findings' `record` says which.
        Other = "other",
    }
}

labelled! {
    /// Why triage picked a piece of review.
    Signal {
        /// A `REVIEW-FLAG` tag.
        ReviewFlag = "REVIEW-FLAG",
        /// Words that put the work off.
        Keyword = "KEYWORD",
        /// The author agreed, and the thread is still open.
        Unresolved = "UNRESOLVED",
        /// A finding in a review body or pull-request comment, with no thread.
        NeedsHuman = "NEEDS_HUMAN",
        /// Nobody replied. Listed on request and never counted.
        Unanswered = "UNANSWERED",
        /// Only a language model saw a deferral.
        Model = "MODEL",
        /// A person reported it: at a gate, in a slice, or by confirming what triage passed over.
        Reported = "REPORTED",
    }
}

labelled! {
    /// How sure docket is. The surest sorts first.
    Confidence {
        High = "high",
        Medium = "medium",
        Low = "low",
    }
}

labelled! {
    /// What today's code says about a finding.
    Classification {
        /// Still owed, or nothing shows otherwise.
        Valid = "VALID",
        /// There is positive evidence that it was done.
        Resolved = "RESOLVED",
        /// The code is gone, or the point was withdrawn.
        Stale = "STALE",
    }
}

labelled! {
    /// What to work on first. The most urgent sorts first.
    Priority {
        High = "HIGH",
        Medium = "MEDIUM",
        Low = "LOW",
    }
}

labelled! {
    /// How much a concern matters.
    Severity {
        Critical = "critical",
        Warning = "warning",
        Info = "info",
        Unknown = "unknown",
    }
}

labelled! {
    /// What a concern is about.
    Dimension {
        /// Layering.
        Arch = "arch",
        /// Wrong behaviour.
        Bugs = "bugs",
        /// Validation, types and error context.
        Defense = "defense",
        /// Test quality.
        Tests = "tests",
        /// Naming and locality.
        Cohesion = "cohesion",
        /// Dead code and useless comments.
        Slop = "slop",
        Unknown = "unknown",
    }
}

labelled! {
    /// The sort of fact that a piece of evidence states.
    EvidenceKind {
        /// Where the commented code is, or what became of it.
        Code = "code",
        /// The text of a suggestion block.
        Suggestion = "suggestion",
        /// A name that the comment asks for or complains of.
        Name = "name",
        /// A TODO left at the place.
        Todo = "todo",
        /// A commit or pull request that refers to the review.
        Citation = "citation",
        /// Something said in the conversation.
        Reply = "reply",
        /// A tracking issue.
        Ticket = "ticket",
        /// History that the clone lacks.
        Gap = "gap",
        /// What a gate's run file, a slice or a reader's verdict says.
        Record = "record",
    }
}

impl Priority {
    pub fn of(severity: Severity, dimension: Dimension) -> Self {
        match (severity, dimension) {
            (Severity::Critical, _) | (_, Dimension::Bugs | Dimension::Arch) => Self::High,
            (Severity::Warning, _) => Self::Medium,
            _ => Self::Low,
        }
    }
}

/// One checkable fact behind a classification.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Evidence {
    pub kind: EvidenceKind,
    /// One sentence. It may quote other people's text.
    pub text: String,
    pub commit: Option<String>,
    pub path: Option<String>,
    pub line: Option<u32>,
    pub url: Option<String>,
}

/// Something said in a review, checked against the code.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Finding {
    /// Short, safe as a file name, and derived only from where the finding was said.
    pub id: String,
    /// The ids of the duplicates that were merged into this finding.
    #[builder(default)]
    pub aliases: Vec<String>,
    pub source: Source,
    /// `OWNER/NAME`, where that is known.
    pub repository: Option<String>,
    pub pr: Option<u64>,
    pub pr_author: Option<String>,
    /// The thread's first comment. Findings outside a thread have none.
    pub comment_id: Option<u64>,
    #[builder(default)]
    pub related_comment_ids: Vec<u64>,
    /// The thread's place in the exported snapshot, from 0.
    pub thread_index: Option<u32>,
    /// The pull request is not merged yet.
    #[builder(default)]
    pub pending: bool,
    /// From before the audit's scan window. Only an audit sets it.
    #[builder(default)]
    pub carried_over: bool,
    pub signal: Signal,
    /// How sure it is that something was put off.
    pub confidence: Confidence,
    pub classification: Classification,
    /// How sure the classification is.
    pub verdict_confidence: Confidence,
    pub priority: Priority,
    pub severity: Severity,
    pub dimension: Dimension,
    /// Nobody marked the severity: it was inferred from the concern.
    #[builder(default)]
    pub severity_inferred: bool,
    #[builder(default)]
    pub dimension_inferred: bool,
    /// Where the code is at HEAD, relative to the repository's root.
    pub path: Option<String>,
    pub line: Option<u32>,
    /// The file as it was called in the review.
    pub original_path: Option<String>,
    pub suggested_title: String,
    /// The first 300 characters of the concern.
    pub reviewer_quote: String,
    /// The first 200 characters of the comment that gave the signal.
    #[builder(default)]
    pub quote: String,
    /// The words that gave the signal.
    pub phrase: Option<String>,
    /// What leaving it undone costs, by a reader; until then, a sentence of the review in quotes.
    pub impact: String,
    /// Who raised the concern.
    pub author: Option<String>,
    /// When the work was put off.
    #[schemars(with = "Option<Time>")]
    pub deferred_at: Option<Timestamp>,
    /// The ticket that tracks it, such as `#812` or `ABC-31`.
    pub ticket: Option<String>,
    pub url: Option<String>,
    #[builder(default)]
    pub related_urls: Vec<String>,
    /// The deciding fact comes first.
    #[builder(default)]
    pub evidence: Vec<Evidence>,
    /// Set if a language model judged it, in which case the verdict above is the model's.
    pub model: Option<ModelOpinion>,
    /// Set while a person has it dismissed or snoozed.
    pub decision: Option<Decision>,
    /// Set for a gate's or a slice's finding, whose status changes only through that file.
    pub record: Option<Record>,
    #[builder(default)]
    #[serde(default)]
    pub judged_by: JudgedBy,
    /// Set unless the status is the rules' guess.
    pub judgment: Option<Judgment>,
    /// The login of whoever is to do the work.
    pub assignee: Option<String>,
    /// How likely it is, from 0 to 1, that work was put off and is still not done. Set only while
    /// the status is the rules' guess.
    pub owed_chance: Option<f64>,
    /// The commit that probably did the work, where nothing proves that.
    pub likely_fix: Option<String>,
    /// Its assignee, else whoever promised the work, else the pull request's author.
    pub owner: Option<String>,
    /// A person queued it for filing, and it has no ticket yet.
    #[builder(default)]
    #[serde(default)]
    pub queued: bool,
    /// When it became RESOLVED or STALE, where that is known.
    #[schemars(with = "Option<Time>")]
    pub settled_at: Option<Timestamp>,
    /// A hook or an editor asked not to wait, and this is its state at an earlier commit.
    #[builder(default)]
    #[serde(default)]
    pub rechecking: bool,
}

/// The project's file in which a finding is kept.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Record {
    /// The run's id, or the review's slug.
    pub name: String,
    /// What the finding is called there, such as `F-001` or `F02.1`.
    pub label: String,
    /// Relative to the project's root.
    pub file: String,
    pub line: Option<u32>,
}

/// What a language model said of a finding, and what docket alone had made of it.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct ModelOpinion {
    /// The model that had the last word.
    pub name: String,
    /// Its reason, in one sentence. As untrusted as a comment.
    pub reason: String,
    /// None if offline triage had not picked the thread.
    pub offline_confidence: Option<Confidence>,
    pub offline_classification: Classification,
    pub offline_verdict_confidence: Confidence,
}

impl Finding {
    pub const REVIEWER_QUOTE_CHARS: usize = 300;
    pub const QUOTE_CHARS: usize = 200;

    /// Whether it enters an audit's counts: merged, surely a deferral, and not silenced.
    pub fn is_counted(&self) -> bool {
        !self.pending && self.confidence != Confidence::Low && self.decision.is_none()
    }

    /// Whether lists show it by default: owed now, or once its pull request is merged.
    pub fn is_open(&self) -> bool {
        let is_sure = self.confidence != Confidence::Low;
        self.classification == Classification::Valid && is_sure && self.decision.is_none()
    }

    /// Whether it is counted, and still to be done.
    pub fn is_owed(&self) -> bool {
        self.is_open() && !self.pending
    }

    /// Whether a review's finding is owed, and nobody has checked that.
    pub fn is_guessed(&self) -> bool {
        self.is_owed() && self.source == Source::Review && self.judged_by == JudgedBy::Rules
    }

    /// Its id, then its aliases.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        [&self.id].into_iter().chain(&self.aliases).map(String::as_str)
    }

    /// Its file at HEAD, or if the code is gone, in the review. Empty if it names none.
    pub fn listed_under(&self) -> &str {
        self.path.as_deref().or(self.original_path.as_deref()).unwrap_or_default()
    }

    /// The order of reports and lists: what needs attention comes first.
    pub fn rank(&self) -> impl Ord + use<> {
        let priority = (self.classification == Classification::Valid).then_some(self.priority);
        let kind = (self.confidence == Confidence::Low, self.source, self.pending);
        let doubt = priority.map(|_| (100.0 * (1.0 - self.certainty())).round() as u8);
        let origin = (self.pr, self.comment_id, self.id.clone());
        (self.classification, priority, kind, doubt, self.confidence, origin)
    }

    /// [`owed_chance`](Self::owed_chance), or 1 for what a person or a reader stands behind.
    pub fn certainty(&self) -> f64 {
        self.owed_chance.unwrap_or(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn priority_takes_the_first_rule_that_matches() {
        assert_eq!(Priority::of(Severity::Critical, Dimension::Slop), Priority::High);
        assert_eq!(Priority::of(Severity::Info, Dimension::Bugs), Priority::High);
        assert_eq!(Priority::of(Severity::Unknown, Dimension::Arch), Priority::High);
        assert_eq!(Priority::of(Severity::Warning, Dimension::Tests), Priority::Medium);
        assert_eq!(Priority::of(Severity::Info, Dimension::Defense), Priority::Low);
        assert_eq!(Priority::of(Severity::Unknown, Dimension::Unknown), Priority::Low);
    }
}

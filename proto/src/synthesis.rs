//! Synthesis: one action list from a review done in slices.

use std::fmt;
use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

methods! {
    "synthesis.reviews": ReviewsParams => Reviews;
    "synthesis.write": SynthesizeParams => Synthesis;
}

/// Lists the project's reviews: its slices, grouped by meta-plan.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewsParams {
    /// Any absolute folder of the project.
    pub root: PathBuf,
}

/// A project's reviews, by slug.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Reviews {
    pub reviews: Vec<ReviewSummary>,
}

/// How far one review has come.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewSummary {
    pub slug: String,
    pub branch: String,
    /// Relative to the project's root. None if it was not found, or the slices name none.
    pub meta_plan: Option<String>,
    /// Slices whose findings count.
    pub included: usize,
    /// Slices that must be reviewed again.
    pub failed: usize,
    /// Slices that are queued or being reviewed.
    pub not_reviewed: usize,
    pub open_findings: usize,
}

/// Gathers one review's open findings into `planning/code-reviews/SYNTHESIS-<slug>.md`, and
/// changes no other file.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SynthesizeParams {
    /// Any absolute folder of the project.
    pub root: PathBuf,
    /// A slug, or a meta-plan's name or path. Needed if several reviews have begun.
    #[serde(default)]
    pub review: Option<String>,
    /// Leave the file alone if only its `Generated` time would differ.
    #[builder(default)]
    #[serde(default)]
    pub only_if_changed: bool,
}

/// What a synthesis file holds.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Synthesis {
    pub slug: String,
    pub branch: String,
    /// Relative to the project's root. None if it was not found, or the slices name none.
    pub meta_plan: Option<String>,
    /// The project's root.
    pub root: PathBuf,
    /// The synthesis file, relative to `root`.
    pub output: String,
    /// False if `only_if_changed` left the file alone.
    pub written: bool,
    /// How many findings are listed.
    pub total: usize,
    pub counts: TierCounts,
    pub included: Vec<IncludedSlice>,
    pub failed: Vec<FailedSlice>,
    /// In the file's order.
    pub findings: Vec<ListedFinding>,
    /// The findings whose status is `deferred`. They are in no count and not in the file, and stay
    /// in the findings list.
    #[builder(default)]
    #[serde(default)]
    pub deferred: Vec<ListedFinding>,
    pub clusters: Vec<Cluster>,
    /// These are not written into the file.
    pub warnings: Vec<SliceWarning>,
}

labelled! {
    /// A slice finding's severity. The gravest sorts first.
    Tier {
        Critical = "Critical",
        Important = "Important",
        Minor = "Minor",
        /// Neither a field nor a heading gives one.
        Unclassified = "Unclassified",
    }
}

/// Open findings, by severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TierCounts {
    pub critical: usize,
    pub important: usize,
    pub minor: usize,
    pub unclassified: usize,
}

labelled! {
    /// A slice reviewer's answer to "Ready to merge?".
    MergeVerdict {
        Ready = "Ready",
        WithFixes = "With fixes",
        NotReady = "Not ready",
        Unknown = "Unknown",
    }
}

/// A slice whose findings count.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct IncludedSlice {
    /// Padded to two digits.
    pub number: String,
    pub name: String,
    /// Relative to the project's root.
    pub file: String,
    pub verdict: MergeVerdict,
    pub counts: TierCounts,
}

/// A slice that gives no findings until it is reviewed again.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct FailedSlice {
    /// Padded to two digits.
    pub number: String,
    pub name: String,
    /// Relative to the project's root.
    pub file: String,
    pub reason: String,
}

labelled! {
    /// Why a listed finding is not simply open.
    StatusTag {
        Flagged = "flagged",
        PartiallyAddressed = "partially addressed",
        Unclear = "status unclear",
    }
}

/// A finding that still needs action.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct ListedFinding {
    /// As in its slice, such as `F02.1`, or `F02.x1` for the first that has none. It may repeat.
    pub id: String,
    pub severity: Tier,
    /// The first file that it names.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// In words, such as `lines 47-52 (also docs/queue.md:9)`.
    #[serde(rename = "where")]
    pub place: String,
    /// Its title, or else the first sentence of its description.
    pub summary: String,
    pub tag: Option<StatusTag>,
    /// The suggested fix on one line, without its code blocks.
    pub fix: Option<String>,
    /// The slice's file, relative to the project's root.
    pub slice_file: String,
    pub slice_line: u32,
}

labelled! {
    /// What the members of a cluster share.
    ClusterKind {
        File = "file",
        /// A known anti-pattern.
        Theme = "theme",
        /// Three words of their titles.
        Phrase = "phrase",
    }
}

/// Findings from two or more slices that may have one cause.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Cluster {
    pub kind: ClusterKind,
    /// The path, the theme or the three words.
    pub name: String,
    /// Places in `findings`, from 0 and rising.
    pub members: Vec<usize>,
}

labelled! {
    /// What is amiss with a slice.
    SliceWarningCode {
        /// It is queued or being reviewed.
        NotReviewed = "not_reviewed",
        /// It cannot be read as text.
        Unreadable = "unreadable",
        MetaPlanMissing = "meta_plan_missing",
        /// A file of the same name is further along.
        DuplicateSlice = "duplicate_slice",
        NoReviewSection = "no_review_section",
        /// Something looks like findings, and was not read as such.
        UnreadFindings = "unread_findings",
        /// A code fence or an HTML comment has no end.
        UnclosedBlock = "unclosed_block",
        MissingId = "missing_id",
        DuplicateId = "duplicate_id",
        /// A finding's field and its heading disagree.
        SeverityMismatch = "severity_mismatch",
        UnknownSeverity = "unknown_severity",
        UnknownStatus = "unknown_status",
    }
}

/// Something to put right in a slice. It never stops a synthesis.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct SliceWarning {
    pub code: SliceWarningCode,
    /// Relative to the project's root.
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
}

impl ReviewSummary {
    /// Whether it is among the reviews that a synthesis without a name chooses from.
    pub fn has_begun(&self) -> bool {
        self.included + self.failed > 0
    }
}

impl FromIterator<Tier> for TierCounts {
    fn from_iter<I: IntoIterator<Item = Tier>>(tiers: I) -> Self {
        let mut counts = Self::default();
        for tier in tiers {
            *match tier {
                Tier::Critical => &mut counts.critical,
                Tier::Important => &mut counts.important,
                Tier::Minor => &mut counts.minor,
                Tier::Unclassified => &mut counts.unclassified,
            } += 1;
        }
        counts
    }
}

impl fmt::Display for TierCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { critical, important, minor, unclassified } = self;
        write!(f, "{critical} Critical, {important} Important, {minor} Minor")?;
        if *unclassified > 0 { write!(f, ", {unclassified} Unclassified") } else { Ok(()) }
    }
}

impl fmt::Display for SliceWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {} [{}]", self.file, self.message, self.code)
    }
}

//! Who judged a finding: a person, a reader, or docket's rules.

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::Time;
use crate::{Classification, Confidence};

labelled! {
    /// Whose word a finding's status is. An earlier one overrules a later one.
    JudgedBy {
        Person = "person",
        /// A coding agent or a model, with a proof that docket checked.
        Reader = "reader",
        /// docket's offline guess.
        Rules = "rules",
    }
}

labelled! {
    /// What a person or a reader said.
    JudgmentKind {
        Dismissed = "dismissed",
        Snoozed = "snoozed",
        Done = "done",
        Confirmed = "confirmed",
        /// `Fixes ID` in a commit's message or a pull request's description.
        Fixes = "fixes",
        /// A reader's classification.
        Verdict = "verdict",
        /// A reader found that nothing was put off.
        NotDeferred = "not_deferred",
    }
}

/// A person's decision or a reader's verdict, and the guess that it overrules.
#[derive(Builder, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Judgment {
    pub kind: JudgmentKind,
    pub who: String,
    /// When a person decided, or when the commit in a reader's proof was made.
    #[schemars(with = "Option<Time>")]
    pub when: Option<Timestamp>,
    /// As untrusted as a comment.
    pub reason: Option<String>,
    pub proof: Option<Proof>,
    /// A reader says that nothing was put off, and the finding counts until a person decides.
    #[builder(default)]
    pub disputed: bool,
    /// A reader's word made a possible deferral of a counted finding, or lowered its priority.
    #[builder(default)]
    pub lowered: bool,
    pub guess: Guess,
}

/// What shows that work was done, or became moot.
#[derive(Builder, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[builder(on(String, into))]
#[serde(default)]
#[non_exhaustive]
pub struct Proof {
    /// A commit in HEAD that is later than the comment and changes `path`.
    pub commit: Option<String>,
    /// Relative to the repository's root.
    pub path: Option<String>,
    /// Text that stands in `path` at HEAD, and was not in the code as reviewed.
    pub quote: Option<String>,
}

/// What docket's rules alone make of a finding.
#[derive(Builder, Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Guess {
    /// None if the rules had passed the comment over.
    pub confidence: Option<Confidence>,
    pub classification: Classification,
    pub verdict_confidence: Confidence,
}

#[allow(clippy::derivable_impls, reason = "the macro derives the rest")]
impl Default for JudgedBy {
    fn default() -> Self {
        Self::Rules
    }
}

impl JudgmentKind {
    pub const fn judged_by(self) -> JudgedBy {
        match self {
            Self::Verdict | Self::NotDeferred => JudgedBy::Reader,
            Self::Dismissed | Self::Snoozed | Self::Done | Self::Confirmed | Self::Fixes => {
                JudgedBy::Person
            }
        }
    }
}

//! `.docket/verdicts/ID.HASH.json`: what a reader made of a finding.
//!
//! A file holds no clock time, so that the same reading always makes the same file.

use docket_core::index::fingerprint;
use docket_proto::{
    Classification, Confidence, Dimension, Finding, Priority, Proof, Result, Severity,
};
use docket_reviews::pull::shape::Time;
use serde::{Deserialize, Serialize};

use super::folder::{Entry, to_json};
use super::nominations::Nominee;
use super::seen::Seen;
use crate::validate::Pin;

/// How many hex digits of its hash a file's name has.
const HASH_DIGITS: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct VerdictFile {
    pub format_version: u32,
    pub pr: u64,
    /// For whoever reviews the file; docket goes by its name.
    pub url: Option<String>,
    /// The repeats that it covers. A later one is new debt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// One more than the highest that the finding had. It tells which verdict is the newest.
    pub round: u32,
    pub seen: Seen,
    /// The person's confirmation that the reader looked at again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<String>,
    /// With "not deferred", how another reader had the finding counted until then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was_owed: Option<(Priority, Confidence)>,
    #[serde(flatten)]
    pub reading: Reading,
}

/// What the reader said.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub reader: String,
    pub deferred: bool,
    /// None if the reader saw only the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classification: Option<Classification>,
    pub confidence: Confidence,
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<CheckedProof>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dimension: Option<Dimension>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Pin>,
}

/// A proof that held when it was recorded.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckedProof {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub committed: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// The most telling line of the quote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Pin>,
}

impl Entry for VerdictFile {
    const FOLDER: &str = ".docket/verdicts";
    const NOUN: &str = "verdict";
    const NEWEST_FORMAT: u32 = 1;

    fn flaw(&self) -> Option<&'static str> {
        let proof = self.reading.proof.as_ref();
        let is_proven = proof.is_some_and(|it| it.commit.is_some() || it.line.is_some());
        (self.reading.says_closed() && !is_proven)
            .then_some("it closes the finding without a proof")
    }

    fn aliases(&self) -> &[String] {
        &self.aliases
    }

    fn nominee(&self, id: &str) -> Option<Nominee> {
        Some(Nominee { pull: self.pr, id: id.into(), even_if_settled: false })
    }

    fn place(&self) -> Option<&Pin> {
        self.reading.place()
    }
}

impl VerdictFile {
    /// Two readers' files differ in name, and so never conflict in a merge.
    pub fn name(&self, id: &str) -> Result<String> {
        let hash = format!("{:016x}", fingerprint(&to_json(self)?)?);
        Ok(format!("{id}.{}", &hash[..HASH_DIGITS]))
    }
}

impl Reading {
    /// False for the answer to a short case that found work put off, as that has no status yet.
    pub fn is_whole(&self) -> bool {
        self.classification.is_some() || !self.deferred
    }

    pub fn says_owed(&self) -> bool {
        self.deferred && self.classification == Some(Classification::Valid)
    }

    pub fn says_closed(&self) -> bool {
        self.deferred && self.classification.is_some_and(|it| it != Classification::Valid)
    }

    /// Low confidence closes, lowers and raises nothing.
    pub fn is_sure(&self) -> bool {
        self.confidence != Confidence::Low
    }

    pub fn place(&self) -> Option<&Pin> {
        self.at.as_ref().filter(|_| self.is_sure())
    }

    pub fn takes_off_the_list(&self) -> bool {
        self.is_sure() && (self.says_closed() || !self.deferred)
    }

    /// All but the place, which takes git to find. A rating that the reviewer gave stays.
    pub fn describe(&self, finding: &mut Finding) {
        self.title.iter().for_each(|title| finding.suggested_title.clone_from(title));
        self.impact.iter().for_each(|impact| finding.impact.clone_from(impact));
        if !self.is_sure() {
            return;
        }
        let is_unrated = finding.severity_inferred || finding.severity == Severity::Unknown;
        if let Some(severity) = self.severity.filter(|&it| is_unrated && it != Severity::Unknown) {
            (finding.severity, finding.severity_inferred) = (severity, true);
        }
        let is_unrated = finding.dimension_inferred || finding.dimension == Dimension::Unknown;
        if let Some(dimension) = self.dimension.filter(|&it| is_unrated && it != Dimension::Unknown)
        {
            (finding.dimension, finding.dimension_inferred) = (dimension, true);
        }
        finding.priority = Priority::of(finding.severity, finding.dimension);
    }
}

impl From<&CheckedProof> for Proof {
    fn from(CheckedProof { path, commit, quote, .. }: &CheckedProof) -> Self {
        Self::builder().path(path).maybe_commit(commit.as_ref()).maybe_quote(quote.as_ref()).build()
    }
}

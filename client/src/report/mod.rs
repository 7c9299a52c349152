//! Reports: the audit's in each of its formats, and those on skills.

pub mod findings_sarif;
mod html;
mod markdown;
mod sarif;
pub mod skills_sarif;
pub mod skills_wording;

use std::path::PathBuf;

use docket_proto::{Audit, Counts, Coverage, Error, Result};
use serde::Serialize;

pub use self::html::is_web_address;
pub use self::html::skills::render as skills_page;
use crate::terminal;

/// An audit of one repository, or of several as one. It is also what `--json` prints.
#[derive(Serialize)]
pub struct Report {
    /// None in a dry run.
    #[serde(rename = "report")]
    pub path: Option<PathBuf>,
    #[serde(flatten)]
    pub audit: Audit,
    /// The ids of the owed findings that a baseline lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repositories: Vec<Part>,
}

/// One repository's share of a report on several.
#[derive(Default, Serialize)]
pub struct Part {
    pub name: String,
    pub root: PathBuf,
    pub complete: bool,
    pub counts: Counts,
    /// How many of the owed findings are HIGH.
    pub high: usize,
    pub commit: Option<String>,
    pub coverage: Option<Coverage>,
    pub error: Option<Error>,
}

impl Report {
    pub fn of(audit: Audit) -> Self {
        Self { path: None, audit, new: None, repositories: Vec::new() }
    }

    pub fn coverage(&self) -> Vec<Coverage> {
        match &self.repositories[..] {
            [] => vec![self.audit.coverage.clone()],
            parts => parts.iter().filter_map(|it| it.coverage.clone()).collect(),
        }
    }
}

impl Part {
    /// Owed, HIGH, resolved and stale. A failure has no figures, as a 0 would be an all-clear.
    pub fn figures(&self) -> [String; 4] {
        let all = [self.counts.valid, self.high as u64, self.counts.resolved, self.counts.stale];
        all.map(|it| if self.error.is_some() { "?".into() } else { it.to_string() })
    }

    pub fn flaw(&self) -> &'static str {
        match self.error {
            Some(_) => "not audited",
            None if self.complete => "",
            None => "incomplete",
        }
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Markdown,
    Html,
    Sarif,
    Json,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Sarif => "sarif",
            Self::Json => "json",
        }
    }

    pub fn render(self, report: &Report, with_unanswered: bool) -> Result<String> {
        match self {
            Self::Markdown => Ok(markdown::render(report, with_unanswered)),
            Self::Html => html::render(report),
            Self::Sarif => findings_sarif::of_audit(&report.audit),
            Self::Json => terminal::json(report),
        }
    }
}

//! The check of one pull request.

use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Coverage, Finding, Write};

methods! {
    "pull.check": PullParams => PullCheck;
}

/// Reads one pull request from GitHub, and says what it does to the review debt.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PullParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    /// By default, that of the current branch.
    pub number: Option<u64>,
    /// Keep docket's one comment on it current.
    #[builder(default)]
    #[serde(default)]
    pub comment: bool,
    /// Plan that comment, and send nothing.
    #[builder(default)]
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PullCheck {
    pub pr: u64,
    pub title: String,
    pub url: Option<String>,
    /// What its review puts off.
    pub deferred: Vec<Finding>,
    /// The ids of those that have neither a ticket nor a person's decision.
    pub untracked: Vec<String>,
    /// What it may put off. These fail no check.
    pub possible: Vec<Finding>,
    /// The owed findings within a few lines of its changes, at their lines before them.
    pub touched: Vec<Finding>,
    /// The owed findings that it closes.
    pub settled: Vec<Finding>,
    /// All of that, as the comment has it.
    pub markdown: String,
    pub writes: Vec<Write>,
    /// What is known of older reviews.
    pub coverage: Coverage,
    pub warnings: Vec<String>,
}

//! Narrowing and searching what is indexed.

use std::path::PathBuf;

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::Time;
use crate::{Coverage, Finding, Period, Priority, Record, Source};

/// Conditions that a listed finding must all meet.
#[derive(Builder, Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Filter {
    /// This priority or a higher one.
    pub priority: Option<Priority>,
    /// The login of whoever raised it, or of the pull request's author.
    pub author: Option<String>,
    pub older_than: Option<Period>,
    pub newer_than: Option<Period>,
    pub source: Option<Source>,
}

impl Filter {
    pub fn admits(&self, finding: &Finding, now: Timestamp) -> bool {
        let people = finding.author.iter().chain(&finding.pr_author).map(String::as_str);
        self.priority.is_none_or(|least| finding.priority <= least)
            && self.admits_remark(finding.source, people, finding.deferred_at, now)
    }

    /// The conditions that anything said in a review can meet, whether it is a finding or not.
    pub fn admits_remark<'a>(
        &self,
        source: Source,
        mut people: impl Iterator<Item = &'a str>,
        said_at: Option<Timestamp>,
        now: Timestamp,
    ) -> bool {
        let plain =
            |login: &str| login.trim_start_matches('@').trim_end_matches("[bot]").to_lowercase();
        let is_since = |period: Period| said_at >= Some(period.start(now));
        self.author.as_ref().is_none_or(|wanted| people.any(|it| plain(it) == plain(wanted)))
            && self.older_than.is_none_or(|period| !is_since(period))
            && self.newer_than.is_none_or(is_since)
            && self.source.is_none_or(|wanted| wanted == source)
    }
}

/// The files that differ, in the working tree, from where the branch left a base.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Changed {
    /// By default, the repository's main branch.
    pub base: Option<String>,
}

/// Searches what was said in pull requests, at gates and in slices.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SearchParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    /// Words that a conversation must all hold, in any letter case.
    pub text: String,
    #[serde(default = "usual_limit")]
    pub limit: usize,
    /// How many hits to pass over.
    #[builder(default)]
    #[serde(default)]
    pub offset: usize,
}

fn usual_limit() -> usize {
    20
}

#[derive(Builder, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SearchResults {
    /// Exact phrases first, and then the newest.
    pub hits: Vec<SearchHit>,
    /// How many there are without the limit.
    pub total: usize,
    pub coverage: Vec<Coverage>,
    pub warnings: Vec<String>,
}

/// A thread, review body or pull-request comment, or a gate's or slice's finding.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SearchHit {
    pub source: Source,
    pub pr: Option<u64>,
    pub pull_title: Option<String>,
    pub record: Option<Record>,
    /// The thread's first comment, and its file as it was called then.
    pub comment_id: Option<u64>,
    pub path: Option<String>,
    /// These four are of the comment that matches best.
    pub author: Option<String>,
    #[schemars(with = "Time")]
    pub created_at: Timestamp,
    pub excerpt: String,
    pub url: Option<String>,
    /// It holds the words as one phrase.
    pub is_exact: bool,
    /// The id of the thread's finding, if it has one.
    pub finding: Option<String>,
}

/// Tells the daemon that a clone has changed. It answers at once and works in the background.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RefreshParams {
    pub root: PathBuf,
}

/// Asks for the open findings on the lines that a push changes.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PushParams {
    pub root: PathBuf,
    /// For each ref, the commit that is pushed and the one that the remote has.
    pub updates: Vec<(String, String)>,
}

//! Narrowing and searching what is indexed.

use std::cmp::Ordering;
use std::path::PathBuf;

use bon::Builder;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::Time;
use crate::{Coverage, Finding, JudgedBy, Period, Priority, Record, Source};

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
    /// The login of its owner.
    pub owner: Option<String>,
    /// A pull request in which it was said.
    pub pr: Option<u64>,
    pub judged_by: Option<JudgedBy>,
    /// Only those that are queued for filing.
    #[builder(default)]
    pub queued: bool,
}

labelled! {
    /// An order of findings. Those that it leaves equal come most urgent first.
    Sort {
        Priority = "priority",
        /// The likeliest to be owed first.
        Chance = "chance",
        /// The oldest first.
        Age = "age",
        Newest = "newest",
        Path = "path",
        Owner = "owner",
        Pr = "pr",
    }
}

impl Sort {
    pub const ALL: [Self; 7] =
        [Self::Priority, Self::Chance, Self::Age, Self::Newest, Self::Path, Self::Owner, Self::Pr];

    pub fn compare(self, one: &Finding, other: &Finding) -> Ordering {
        let owner = |it: &Finding| (it.owner.is_none(), it.owner.as_deref().map(plain_login));
        let order = match self {
            Self::Priority => Ordering::Equal,
            Self::Chance => other.certainty().total_cmp(&one.certainty()),
            Self::Age => one.deferred_at.cmp(&other.deferred_at),
            Self::Newest => other.deferred_at.cmp(&one.deferred_at),
            Self::Path => (one.listed_under(), one.line).cmp(&(other.listed_under(), other.line)),
            Self::Owner => owner(one).cmp(&owner(other)),
            Self::Pr => one.pr.cmp(&other.pr),
        };
        order.then_with(|| one.rank().cmp(&other.rank()))
    }
}

/// As two spellings of one login agree.
pub fn plain_login(login: &str) -> String {
    login.trim().trim_start_matches('@').trim_end_matches("[bot]").to_lowercase()
}

impl Filter {
    pub fn admits(&self, finding: &Finding, now: Timestamp) -> bool {
        let people = finding.author.iter().chain(&finding.pr_author).map(String::as_str);
        let is_said_in = |pr| {
            let link = format!("/pull/{pr}#");
            finding.pr == Some(pr) || finding.related_urls.iter().any(|url| url.contains(&link))
        };
        let owner = || finding.owner.as_deref().map(plain_login);
        self.priority.is_none_or(|least| finding.priority <= least)
            && self.owner.as_ref().is_none_or(|wanted| owner() == Some(plain_login(wanted)))
            && self.pr.is_none_or(is_said_in)
            && self.judged_by.is_none_or(|wanted| wanted == finding.judged_by)
            && (finding.queued || !self.queued)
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
        let is_since = |period: Period| said_at >= Some(period.start(now));
        self.author
            .as_ref()
            .is_none_or(|wanted| people.any(|it| plain_login(it) == plain_login(wanted)))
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
    /// Words that a conversation must all hold, in any letter case and form.
    pub text: String,
    /// The login of someone who spoke in it.
    pub author: Option<String>,
    /// Files or folders that it was about, absolute or relative to `root`.
    #[builder(default)]
    #[serde(default)]
    pub paths: Vec<PathBuf>,
    pub pr: Option<u64>,
    #[serde(default = "usual_limit")]
    pub limit: usize,
    /// How many hits to pass over.
    #[builder(default)]
    #[serde(default)]
    pub offset: usize,
    /// Every known repository, in place of the one at `root`.
    #[builder(default)]
    #[serde(default)]
    pub all_repos: bool,
}

fn usual_limit() -> usize {
    20
}

#[derive(Builder, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SearchResults {
    /// Exact phrases first, then by rank, and then the newest. If none holds every word, the best partial ones.
    pub hits: Vec<SearchHit>,
    /// How many hold every word, without the limit.
    pub total: usize,
    pub coverage: Vec<Coverage>,
    pub warnings: Vec<String>,
}

/// A thread, review body or pull-request comment, or a gate's or slice's finding.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SearchHit {
    pub source: Source,
    /// Set in a search of several repositories.
    pub repository: Option<String>,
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
    /// It lacks some of the words, and is not counted in `total`.
    #[builder(default)]
    #[serde(default)]
    pub is_partial: bool,
    /// Higher for rarer words, more often, in less text. Gates and slices have none.
    pub rank: Option<f64>,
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
    /// As for `findings.list`.
    #[builder(default)]
    #[serde(default)]
    pub no_wait: bool,
}

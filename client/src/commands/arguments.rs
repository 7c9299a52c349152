//! Arguments that several commands take. These comments are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use docket_proto::{JudgedBy, Period, Priority, Sort, Source};

#[derive(Args, Default, PartialEq)]
#[cfg_attr(test, derive(Debug))]
pub struct RepoArg {
    /// Use this GitHub repository in place of the remote's
    #[arg(long, value_name = "[HOST/]OWNER/NAME")]
    pub repo: Option<String>,
}

#[derive(Args)]
pub struct FindingArgs {
    /// The finding's id, or the link to one of its comments
    pub id: String,

    #[command(flatten)]
    pub repo: RepoArg,
}

#[derive(Args, Default, PartialEq)]
#[cfg_attr(test, derive(Debug))]
pub struct Selection {
    /// Only findings in these files or folders
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Only in files that this branch changes from BASE [default: the main branch]
    #[arg(long, value_name = "BASE")]
    pub changed: Option<Option<String>>,

    /// Only of this priority or a higher one
    #[arg(long, ignore_case = true)]
    pub priority: Option<Level>,

    /// Only raised by this login, or on a pull request of theirs
    #[arg(long, value_name = "LOGIN")]
    pub author: Option<String>,

    /// Only put off more than this long ago, such as 90d
    #[arg(long, value_name = "DAYS", value_parser = parse_days)]
    pub older_than: Option<u32>,

    /// Only put off within this time, such as 30d
    #[arg(long, value_name = "DAYS", value_parser = parse_days)]
    pub newer_than: Option<u32>,

    /// Only from this source: review, gate or slice
    #[arg(long, value_parser = parse_source)]
    pub source: Option<Source>,

    /// Only those of this owner: the assignee, else whoever promised, else the pull request's author
    #[arg(long, value_name = "LOGIN")]
    pub owner: Option<String>,

    /// Only those that you own
    #[arg(long, conflicts_with = "owner")]
    pub mine: bool,

    /// Only from this pull request
    #[arg(long, value_name = "N", value_parser = parse_pull)]
    pub pr: Option<u64>,

    /// Only those whose status is this one's word: person, reader or rules
    #[arg(long, value_name = "WHO", value_parser = parse_judge)]
    pub judged_by: Option<JudgedBy>,

    /// Only those that `docket triage` queued for filing
    #[arg(long)]
    pub queued: bool,

    #[command(flatten)]
    pub repo: RepoArg,
}

#[derive(Args, Default, PartialEq)]
#[cfg_attr(test, derive(Debug))]
pub struct Order {
    /// Order by priority, chance, age (the oldest first), newest, path, owner or pr
    #[arg(long, value_name = "KEY", value_parser = parse_sort)]
    pub sort: Option<Sort>,

    /// Only the first so many
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[cfg_attr(test, derive(Debug))]
pub enum Level {
    High,
    Medium,
    Low,
}

impl From<Level> for Priority {
    fn from(level: Level) -> Self {
        match level {
            Level::High => Self::High,
            Level::Medium => Self::Medium,
            Level::Low => Self::Low,
        }
    }
}

pub fn parse_days(text: &str) -> Result<u32, String> {
    match text.parse() {
        Ok(Period::Days(days)) => Ok(days),
        _ => Err("Give a number of whole days, such as 30d.".into()),
    }
}

/// `12`, `#12` or its link.
pub fn parse_pull(text: &str) -> Result<u64, String> {
    let number = text
        .split_once("/pull/")
        .map_or(text, |(_, rest)| rest.split(['/', '#', '?']).next().unwrap_or(rest));
    let number = number.trim_start_matches('#').parse::<i32>().ok().filter(|it| *it > 0);
    number.map(|it| it as u64).ok_or("Give a pull request's number, such as 12.".into())
}

fn parse_source(text: &str) -> Result<Source, String> {
    one_of([Source::Review, Source::Gate, Source::Slice, Source::Other], text)
        .map_err(|_| "a source is review, gate or slice".into())
}

fn parse_judge(text: &str) -> Result<JudgedBy, String> {
    one_of([JudgedBy::Person, JudgedBy::Reader, JudgedBy::Rules], text)
}

fn parse_sort(text: &str) -> Result<Sort, String> {
    one_of(Sort::ALL, if text == "oldest" { "age" } else { text })
}

fn one_of<T: ToString + Copy, const N: usize>(all: [T; N], text: &str) -> Result<T, String> {
    let known = all.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(text));
    known.ok_or_else(|| format!("Give one of: {}.", all.map(|it| it.to_string()).join(", ")))
}

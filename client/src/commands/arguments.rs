//! Arguments that several commands take. These comments are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use docket_proto::{Period, Priority, Source};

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

    #[command(flatten)]
    pub repo: RepoArg,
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

fn parse_source(text: &str) -> Result<Source, String> {
    let known = [Source::Review, Source::Gate, Source::Slice, Source::Other]
        .into_iter()
        .find(|it| it.label() == text);
    known.ok_or("a source is review, gate or slice".into())
}

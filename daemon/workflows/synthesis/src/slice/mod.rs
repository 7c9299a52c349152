//! One slice, read from its text. A language model wrote it, so every layout that can be told
//! apart is accepted, and what cannot be read gives a warning.
//!
//! `blocks` sets code and comments aside, `inline` gives each field a line, `token` says what each
//! line is, `sections` walks the headings, `drafts` and `tables` find the findings under one of
//! them, and `finding` reads their fields.

mod blocks;
mod drafts;
mod finding;
mod inline;
mod places;
mod sections;
mod tables;
mod token;

use docket_proto::synthesis::{MergeVerdict, SliceWarning, SliceWarningCode as Code};
use jiff::{Timestamp, civil, tz::TimeZone};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use self::finding::{SliceFinding, Status};
use docket_text::{name_parts, one_line};

use super::frontmatter::{self, Frontmatter};
use super::names::{self, SliceName};

/// The folder that a slice is in. The furthest along sorts last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    Queued,
    InProgress,
    Reviewed,
    Completed,
}

impl Stage {
    pub fn named(folder: &str) -> Option<Self> {
        match folder {
            "in-progress" => Some(Self::InProgress),
            "reviewed" => Some(Self::Reviewed),
            "completed" => Some(Self::Completed),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slice {
    /// Relative to the project's root.
    pub file: String,
    pub stage: Stage,
    pub number: String,
    pub name: String,
    pub parent_plan: Option<String>,
    pub initiative: Option<String>,
    pub branch: Option<String>,
    pub reviewed_at: Option<Timestamp>,
    pub state: State,
    pub warnings: Vec<SliceWarning>,
    /// Whether any key of its frontmatter was made out.
    has_keys: bool,
    /// Of its text, so that a fingerprint follows every edit.
    digest: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum State {
    Waiting,
    Included(Report),
    /// With the reason.
    Failed(String),
    Unreadable,
}

/// What a slice's reviewer said.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub verdict: MergeVerdict,
    /// Closed ones too, in the order of the text.
    pub findings: Vec<SliceFinding>,
}

/// A warning that does not know its file yet.
type Remark = (Code, Option<u32>, String);

/// Splits at the line endings of every platform.
pub fn lines_of(text: &str) -> Vec<&str> {
    text.trim_start_matches('\u{FEFF}')
        .lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'))
        .collect()
}

impl Slice {
    /// None if the file is something else, such as a README.
    pub fn read(file: String, stage: Stage, text: &str) -> Option<Self> {
        let lines = lines_of(text);
        let (mut keys, body) = frontmatter::read(&lines);
        let (has_failed, note) = (keys.status.is("failed"), keys.status_note.0.take());
        let has_findings = || !sections::read(&lines, body, "").findings.is_empty();
        is_slice(&file, &keys).unwrap_or_else(has_findings).then_some(())?;
        let mut slice = Self::of_keys(file, stage, keys, text);
        if has_failed {
            slice.state = State::Failed(note.unwrap_or("no reason given".into()));
        } else if stage < Stage::Reviewed {
            let message = "not reviewed yet, so its findings are missing";
            slice.warnings.push(slice.warning(Code::NotReviewed, None, message));
        } else {
            let mut reading = sections::read(&lines, body, &slice.number);
            reading.remarks.sort_by_key(|(_, line, _)| *line);
            let warning = |(code, line, message)| slice.warning(code, line, message);
            slice.warnings = reading.remarks.into_iter().map(warning).collect();
            slice.reviewed_at = reading.reviewed.as_deref().and_then(time).or(slice.reviewed_at);
            slice.state =
                State::Included(Report { verdict: reading.verdict, findings: reading.findings });
        }
        Some(slice)
    }

    /// `remains` is as much of its text as could be made out.
    pub fn unreadable(
        file: String,
        stage: Stage,
        remains: &str,
        cause: &str,
        line: Option<usize>,
    ) -> Option<Self> {
        let (keys, _) = frontmatter::read(&lines_of(remains));
        let is_numbered = || names::number_and_name(&file).is_some();
        is_slice(&file, &keys).unwrap_or_else(is_numbered).then_some(())?;
        let slice = Self::of_keys(file, stage, keys, remains);
        let message = format!("cannot be read, so its findings are missing: {cause}");
        let warning = slice.warning(Code::Unreadable, line.map(|line| line as u32), message);
        Some(Self { state: State::Unreadable, warnings: vec![warning], ..slice })
    }

    fn of_keys(file: String, stage: Stage, keys: Frontmatter, text: &str) -> Self {
        let has_keys = keys != Frontmatter::default();
        let (number, name) = names::number_and_name(&file).unwrap_or(("0", names::stem(&file)));
        let times = [&keys.status_updated, &keys.created, &keys.date].map(|it| it.0.as_deref());
        let reviewed_at =
            times.into_iter().flatten().chain([names::file_name(&file)]).find_map(time);
        Self {
            stage,
            number: names::padded(&keys.slice.0.unwrap_or_else(|| one_line(number))),
            name: keys.name.0.or(keys.title.0).unwrap_or_else(|| one_line(name)),
            parent_plan: keys.parent_plan.0,
            initiative: keys.initiative.0,
            branch: keys.branch.0,
            reviewed_at,
            state: State::Waiting,
            warnings: Vec::new(),
            has_keys,
            digest: xxh3_64(text.as_bytes()),
            file,
        }
    }

    pub fn file_name(&self) -> &str {
        names::file_name(&self.file)
    }

    /// Its path without the folders through which it moves.
    pub fn lasting_path(&self) -> Vec<&str> {
        self.file.split('/').filter(|folder| Stage::named(folder).is_none()).collect()
    }

    pub fn rank(&self) -> impl Ord + use<> {
        let number = names::leading_digits(&self.number).parse().unwrap_or(u64::MAX);
        (number, self.file_name().to_owned())
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.state, State::Unreadable)
    }

    /// Whether it is too damaged to say which review it belongs to.
    pub fn is_stray(&self) -> bool {
        self.is_unreadable() && !self.has_keys
    }

    pub fn warning(
        &self,
        code: Code,
        line: Option<u32>,
        message: impl Into<String>,
    ) -> SliceWarning {
        SliceWarning::builder()
            .code(code)
            .file(&self.file)
            .maybe_line(line)
            .message(message)
            .build()
    }
}

/// None if neither its keys nor its name tell.
fn is_slice(file: &str, keys: &Frontmatter) -> Option<bool> {
    let mut kinds =
        [&keys.r#type, &keys.kind].into_iter().filter_map(|it| it.0.as_deref()).peekable();
    if kinds.peek().is_some() {
        return Some(kinds.any(|kind| {
            name_parts(kind).last().is_some_and(|it| it.eq_ignore_ascii_case("slice"))
        }));
    }
    (keys.parent_plan.0.is_some() || SliceName::of(file).is_some()).then_some(true)
}

/// A time without a zone counts as UTC. Of anything else, a date at the start is enough.
fn time(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| {
        let local: civil::DateTime = text.parse().ok().or_else(|| text.get(..10)?.parse().ok())?;
        TimeZone::UTC.to_timestamp(local).ok()
    })
}

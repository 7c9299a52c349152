//! What the fields of a finding mean.

use docket_proto::synthesis::{SliceWarningCode as Code, StatusTag, Tier};
use docket_text::{abridged, lowercase_words, one_line, sentences, words};
use serde::{Deserialize, Serialize};

use super::Remark;
use super::drafts::{Draft, Piece};
use super::places::NamedFiles;
use super::token::{Label, after_separator};

/// How much of a status is quoted back.
const STATUS_CHARS: usize = 200;
/// Words after a closing status that open it again.
const TAKEN_BACK: [&str; 6] =
    ["reverted", "revert", "reopened", "regressed", "undone", "overruled"];
const UNFINISHED: [&str; 9] =
    ["but", "except", "still", "remains", "remaining", "incomplete", "again", "open", "unverified"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SliceFinding {
    pub id: String,
    /// Where it starts in its slice.
    pub line: u32,
    /// Empty if it has none, as are the texts below.
    pub title: String,
    pub tier: Tier,
    pub status: Status,
    pub status_text: String,
    pub places: NamedFiles,
    pub description: Passage,
    pub fix: Passage,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Open,
    Flagged,
    Partial,
    Unclear,
    Resolved,
    Rejected,
    Deferred,
}

/// The value of a field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passage {
    /// As written.
    pub text: String,
    /// On one line, with a note in place of each block of code.
    pub line: String,
}

impl SliceFinding {
    pub(super) fn of(id: String, draft: &Draft, remarks: &mut Vec<Remark>) -> Self {
        let field = |label| Passage::of(draft.field(label).unwrap_or_default());
        let mut remark =
            |code, what: &str| remarks.push((code, Some(draft.line), format!("{id} {what}")));
        let plain = |status: Passage| abridged(&status.line.replace(['`', '*'], ""), STATUS_CHARS);
        let mut status_text = plain(field(Label::Status));
        let (mut status, second) =
            (Status::of(&status_text), plain(Passage::of(&draft.second_status)));
        if !second.is_empty() && !status.is_listed() && Status::of(&second).is_listed() {
            (status, status_text) =
                (Status::Unclear, format!("{status_text}, and in a table {second}"));
        }
        let (tier_in_title, place_in_title, title) = opening_fields(draft.title);
        let stated = tier_named(&field(Label::Severity).line).or(tier_in_title);
        let (place, title) = match draft.field(Label::File) {
            None => (place_in_title.to_owned(), title),
            Some(_) => (field(Label::File).text, draft.title),
        };

        if draft.id.is_none() {
            remark(Code::MissingId, "is the name given to a finding without an id");
        }
        match (status, status_text.as_str()) {
            (Status::Unclear, "") => remark(Code::UnknownStatus, "has no status, so it is listed"),
            (Status::Unclear, text) => {
                remark(
                    Code::UnknownStatus,
                    &format!("has the unknown status \"{text}\", so it is listed"),
                );
            }
            _ => {}
        }
        match (stated, draft.tier) {
            _ if !status.is_listed() => {}
            (Some(stated), Some(tier)) if stated != tier => {
                remark(
                    Code::SeverityMismatch,
                    &format!("stands under {tier} but says {stated}, which counts"),
                );
            }
            (None, None) => remark(Code::UnknownSeverity, "has no severity, so it is Unclassified"),
            _ => {}
        }
        Self {
            id,
            line: draft.line,
            title: one_line(title),
            tier: stated.or(draft.tier).unwrap_or(Tier::Unclassified),
            status,
            status_text,
            places: NamedFiles::read(&place),
            description: Passage::of(draft.field(Label::Description).unwrap_or(&draft.body)),
            fix: field(Label::Fix),
        }
    }

    pub fn summary(&self) -> &str {
        match (self.title.as_str(), self.description.line.as_str()) {
            ("", "") => "(no description)",
            ("", description) => sentences(description).next().unwrap_or(description),
            (title, _) => title,
        }
    }
}

/// Takes a title such as "(Minor) `a.ts:5` — Unused import" apart.
fn opening_fields(title: &str) -> (Option<Tier>, &str, &str) {
    let bracketed = title.strip_prefix(['(', '[']).and_then(|it| it.split_once([')', ']']));
    let rated = bracketed.and_then(|(word, rest)| Some((tier_named(word)?, after_separator(rest))));
    let rest = rated.map_or(title, |(_, rest)| rest);
    let spanned = rest.strip_prefix('`').and_then(|it| it.split_once('`'));
    let placed = spanned.filter(|(place, after)| {
        NamedFiles::read(place).line().is_some()
            && after_separator(after).len() < after.trim().len()
    });
    let (place, rest) = placed.map_or(("", rest), |(place, after)| (place, after_separator(after)));
    (rated.map(|(tier, _)| tier), place, rest)
}

/// The tier that is the first word of `text`.
pub fn tier_named(text: &str) -> Option<Tier> {
    let first = words(text).next()?;
    [Tier::Critical, Tier::Important, Tier::Minor]
        .into_iter()
        .find(|it| it.label().eq_ignore_ascii_case(first))
}

impl Status {
    fn of(text: &str) -> Self {
        let words = lowercase_words(text);
        // `~~resolved~~` and `[ ] resolved` do not say that it is.
        let is_plain = text.trim_start_matches('_').starts_with(char::is_alphabetic);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
        let is_denied = words.windows(2).any(|pair| {
            matches!(
                pair,
                ["not", "yet" | "fully" | "really" | "quite" | "verified" | "merged" | "at"]
                    | ["resolved", "only" | "no" | "not"]
            )
        });
        match words[..] {
            _ if !is_plain => Self::Unclear,
            ["resolved" | "rejected" | "deferred", ..]
                if has(&TAKEN_BACK) || text.contains('?') =>
            {
                Self::Unclear
            }
            ["resolved", ..] if has(&["partial", "partially", "partly", "part", "mostly"]) => {
                Self::Partial
            }
            ["resolved", ..] if has(&UNFINISHED) || is_denied => Self::Unclear,
            ["open", "flagged", ..] => Self::Flagged,
            ["open", ..] => Self::Open,
            ["partially", ..] => Self::Partial,
            ["resolved", ..] => Self::Resolved,
            ["rejected", ..] => Self::Rejected,
            ["deferred", ..] => Self::Deferred,
            _ => Self::Unclear,
        }
    }

    pub fn is_listed(self) -> bool {
        !matches!(self, Self::Resolved | Self::Rejected | Self::Deferred)
    }

    pub fn tag(self) -> Option<StatusTag> {
        match self {
            Self::Flagged => Some(StatusTag::Flagged),
            Self::Partial => Some(StatusTag::PartiallyAddressed),
            Self::Unclear => Some(StatusTag::Unclear),
            _ => None,
        }
    }
}

impl Passage {
    fn of(pieces: &[Piece]) -> Self {
        let (text, line): (Vec<_>, Vec<_>) = pieces
            .iter()
            .map(|piece| match *piece {
                Piece::Prose(prose) => (prose, prose),
                Piece::Code(code) => (code, "(code in slice)"),
            })
            .unzip();
        Self { text: text.join("\n").trim().into(), line: one_line(&line.join(" ")) }
    }
}

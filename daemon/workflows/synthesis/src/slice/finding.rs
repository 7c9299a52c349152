//! What the fields of a finding mean.

use docket_proto::synthesis::{SliceWarningCode as Code, StatusTag, Tier};
use docket_text::{abridged, lowercase_words, one_line, sentences, words};
use serde::{Deserialize, Serialize};

use super::Remark;
use super::drafts::{Draft, Piece};
use super::places::NamedFiles;
use super::token::Label;

/// How much of a status is quoted back.
const STATUS_CHARS: usize = 200;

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
        let status_text =
            abridged(&field(Label::Status).line.replace(['`', '*'], ""), STATUS_CHARS);
        let (status, stated) = (Status::of(&status_text), tier_named(&field(Label::Severity).line));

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
            title: one_line(draft.title),
            tier: stated.or(draft.tier).unwrap_or(Tier::Unclassified),
            status,
            status_text,
            places: NamedFiles::read(&field(Label::File).text),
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
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            _ if !is_plain => Self::Unclear,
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

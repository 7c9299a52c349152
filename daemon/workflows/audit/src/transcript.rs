//! A conversation and its code as a model reads them, within a bounded length.

use std::ops::Range;

use docket_proto::{Excerpt, Signal};
use docket_reviews::pull::{Comment, Pull};
use docket_text::first_chars;
use serde::Serialize;

use crate::finding::Checked;
use crate::marker;
use crate::marks::Marks;

/// Of a long thread, the concern and the outcome matter most.
const FIRST_COMMENTS: usize = 2;
const LAST_COMMENTS: usize = 8;
/// Likewise within a comment: "but that can wait" comes last.
const FIRST_CHARS: usize = 1200;
const LAST_CHARS: usize = 400;
/// The same as [`FIRST_CHARS`] for a case, whose verdict is kept and so worth more reading.
const FIRST_CHARS_OF_A_CASE: usize = 2500;
/// How many bytes before a finding in a review's body are shown, and around a marked sentence.
const LEAD_IN: usize = 300;
const CUT: &str = " […] ";
/// Marks the commented line of a listing.
pub const FOCUS: char = '>';

#[derive(Serialize)]
pub struct TranscriptComment {
    /// Its place in the thread, from 1.
    pub number: usize,
    pub by: String,
    pub text: String,
}

pub fn of_thread(pull: &Pull, comments: &[Comment]) -> Vec<TranscriptComment> {
    transcribe(pull, unmarked(comments), 0, FIRST_CHARS)
}

pub fn of_short_case(pull: &Pull, comments: &[Comment]) -> Vec<TranscriptComment> {
    transcribe(pull, unmarked(comments), 0, FIRST_CHARS_OF_A_CASE)
}

fn unmarked(comments: &[Comment]) -> Vec<(&Comment, Marks)> {
    comments.iter().map(|comment| (comment, Marks::default())).collect()
}

/// With the request and the deferral marked, and never cut away.
pub fn of_finding(pull: &Pull, checked: &Checked) -> Vec<TranscriptComment> {
    let comments = &checked.comments(pull);
    let marked = comments.iter().zip(checked.marks(comments));
    let above = checked.spot.line().unwrap_or(1).saturating_sub(1) as usize;
    let start = comments[0].body.split_inclusive('\n').take(above).map(str::len).sum();
    // Mere agreement is often to a change that was then made, and must not be called more.
    let is_worded = checked.finding.signal != Signal::NeedsHuman;
    let marked = marked
        .map(|(it, marks)| (it, Marks { deferral: marks.deferral.filter(|_| is_worded), ..marks }));
    transcribe(pull, marked.collect(), start, FIRST_CHARS_OF_A_CASE)
}

/// The first comment is read from the offset `start`.
fn transcribe(
    pull: &Pull,
    mut comments: Vec<(&Comment, Marks)>,
    start: usize,
    first_chars: usize,
) -> Vec<TranscriptComment> {
    let first = comments.first().map(|(comment, _)| comment.id);
    comments.retain(|(comment, _)| Some(comment.id) == first || !marker::is_marker(comment));
    let last_from = comments.len().saturating_sub(LAST_COMMENTS);
    let kept = comments.into_iter().enumerate().filter(|(at, (_, marks))| {
        *at < FIRST_COMMENTS
            || *at >= last_from
            || marks.request.is_some()
            || marks.deferral.is_some()
    });
    let said = |(at, (comment, marks)): (usize, (&Comment, Marks))| TranscriptComment {
        number: at + 1,
        by: speaker(pull, comment),
        text: shortened(&comment.body, if at == 0 { start } else { 0 }, first_chars, marks),
    };
    kept.map(said).collect()
}

pub fn speaker(pull: &Pull, comment: &Comment) -> String {
    let is_late = pull.merged_at.is_some_and(|merged_at| comment.created_at > merged_at);
    let name = match &comment.author {
        Some(login) if comment.author == pull.author => format!("{login} (pull request author)"),
        Some(login) => login.clone(),
        None => "a deleted account".into(),
    };
    if is_late { format!("{name}, after the merge") } else { name }
}

/// Both ends of `body` from `start` on, and what is marked in it.
fn shortened(body: &str, start: usize, length: usize, marks: Marks) -> String {
    let labelled = match (marks.request, marks.deferral) {
        (Some(one), Some(other)) if one.start < other.end && other.start < one.end => {
            vec![(one.start.min(other.start)..one.end.max(other.end), "request, put off")]
        }
        (request, deferral) => request
            .map(|it| (it, "request"))
            .into_iter()
            .chain(deferral.map(|it| (it, "put off")))
            .collect(),
    };
    let before = |offset: usize| body.floor_char_boundary(offset.saturating_sub(LEAD_IN));
    let ending = body.char_indices().nth_back(LAST_CHARS - 1).map_or(0, |(offset, _)| offset);
    // A comment that is short enough is read whole, as its start often names the subject.
    let start = if body.len() <= length { 0 } else { start };
    let opening = before(start)..start + first_chars(&body[start..], length).len();
    let around =
        labelled.iter().map(|(it, _)| before(it.start)..body.floor_char_boundary(it.end + LEAD_IN));
    let kept: Vec<Range<usize>> =
        around.chain([opening]).chain((start == 0).then_some(ending..body.len())).collect();

    let (mut text, mut is_cutting) = (String::new(), false);
    for (offset, c) in body.char_indices() {
        let was_cutting =
            std::mem::replace(&mut is_cutting, !kept.iter().any(|it| it.contains(&offset)));
        if is_cutting {
            text.push_str(if was_cutting { "" } else { CUT });
            continue;
        }
        text.extend(
            labelled
                .iter()
                .filter(|(it, _)| it.start == offset)
                .map(|(_, label)| format!("⟦{label}: ")),
        );
        // A comment must not be able to forge a mark.
        text.push(match c {
            '⟦' => '[',
            '⟧' => ']',
            c => c,
        });
        text.extend(labelled.iter().filter(|(it, _)| it.end == offset + c.len_utf8()).map(|_| '⟧'));
    }
    text
}

/// Without line numbers, which would make a new question of every edit further up.
pub fn listing(Excerpt { first_line, focus_line, lines, .. }: &Excerpt) -> String {
    let focus = focus_line.saturating_sub(*first_line) as usize;
    let marked = |(at, line)| format!("{} {line}\n", if at == focus { FOCUS } else { ' ' });
    lines.iter().enumerate().map(marked).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_thread_keeps_its_ends_and_its_numbers() {
        let said = of_thread(&Pull::default(), &vec![Comment::default(); 30]);
        let numbers: Vec<_> = said.iter().map(|said| said.number).collect();
        assert_eq!(numbers, [1, 2, 23, 24, 25, 26, 27, 28, 29, 30]);
    }

    #[test]
    fn a_long_comment_loses_its_middle() {
        let (start, end) = ("é".repeat(FIRST_CHARS), "ü".repeat(LAST_CHARS));
        let both_ends = |body: &str| shortened(body, 0, FIRST_CHARS, Marks::default());
        assert_eq!(both_ends(&format!("{start}{end}")), format!("{start}{end}"));
        assert_eq!(both_ends(&format!("{start}x{end}")), format!("{start} […] {end}"));
    }

    #[test]
    fn a_marked_sentence_survives_the_cut_and_cannot_be_forged() {
        let filler = "x".repeat(3000);
        let body = format!("⟦put off: no⟧ {filler}Later.{filler}");
        let at = body.find("Later.").unwrap();
        let text =
            shortened(&body, 0, FIRST_CHARS, Marks { request: None, deferral: Some(at..at + 6) });
        assert!(text.starts_with("[put off: no] x") && text.contains("x⟦put off: Later.⟧x"));
        assert_eq!(text.matches(CUT).count(), 2);
    }
}

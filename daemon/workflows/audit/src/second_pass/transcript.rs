//! A conversation as a model reads it: who said what, within a bounded length.

use docket_reviews::pull::{Comment, Pull};
use docket_text::first_chars;
use serde::Serialize;

/// Of a long thread, the concern and the outcome matter most.
const FIRST_COMMENTS: usize = 2;
const LAST_COMMENTS: usize = 8;
/// Likewise within a comment: "but that can wait" comes last.
const FIRST_CHARS: usize = 1200;
const LAST_CHARS: usize = 400;

#[derive(Serialize)]
pub struct TranscriptComment {
    /// Its place in the thread, from 1.
    pub number: usize,
    by: String,
    text: String,
}

pub fn of_thread(pull: &Pull, comments: &[Comment]) -> Vec<TranscriptComment> {
    let last_from = comments.len().saturating_sub(LAST_COMMENTS);
    let kept =
        comments.iter().enumerate().filter(|&(at, _)| at < FIRST_COMMENTS || at >= last_from);
    let said = |(at, comment): (usize, &Comment)| TranscriptComment {
        number: at + 1,
        by: speaker(pull, comment),
        text: both_ends(&comment.body),
    };
    kept.map(said).collect()
}

/// The part of a review body or pull-request comment that starts at `line`.
pub fn of_passage(pull: &Pull, comment: &Comment, line: u32) -> Vec<TranscriptComment> {
    let passage: String =
        comment.body.split_inclusive('\n').skip(line.saturating_sub(1) as usize).collect();
    let text = first_chars(&passage, FIRST_CHARS).into();
    vec![TranscriptComment { number: 1, by: speaker(pull, comment), text }]
}

fn speaker(pull: &Pull, comment: &Comment) -> String {
    match &comment.author {
        Some(login) if comment.author == pull.author => format!("{login} (pull request author)"),
        Some(login) => login.clone(),
        None => "a deleted account".into(),
    }
}

fn both_ends(text: &str) -> String {
    let (start, rest) = text.split_at(first_chars(text, FIRST_CHARS).len());
    match rest.char_indices().nth_back(LAST_CHARS - 1) {
        Some((end, _)) if end > 0 => format!("{start} […] {}", &rest[end..]),
        _ => text.into(),
    }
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
        assert_eq!(both_ends(&format!("{start}{end}")), format!("{start}{end}"));
        assert_eq!(both_ends(&format!("{start}x{end}")), format!("{start} […] {end}"));
    }
}

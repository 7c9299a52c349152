//! A comment's own sentences, as the stuff of rules.

use docket_text::first_chars;
use docket_text::prose::{Reading, own_sentences};

/// In characters. A reviewer's point comes early.
const COMMENT_LIMIT: usize = 4000;

/// A gap stands where a link, an image or HTML was, so that no rule is made of what is around it.
pub fn sentences(markdown: &str) -> Vec<String> {
    let own = own_sentences(first_chars(markdown, COMMENT_LIMIT), Reading::Plain);
    own.into_iter().map(|sentence| sentence.text).collect()
}

/// `sentence` with an `X` for each byte of inline code, so that a place in one holds in the other.
pub fn masked(sentence: &str) -> String {
    let mask = |(place, part): (usize, &str)| match place % 2 {
        0 => part.to_owned(),
        _ => "X".repeat(part.len() + 2),
    };
    sentence.split('`').enumerate().map(mask).collect()
}

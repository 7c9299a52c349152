//! From a comment's Markdown to sentences of plain words.

pub mod prose;
pub mod words;

/// Gives a text a capital, unless it starts with a name from the code.
pub fn capitalised(text: &str) -> String {
    let first = text.split([' ', ',', '-', '\'', '’', '/']).next().unwrap_or_default();
    let mut text = text.to_owned();
    if !first.is_empty() && first.bytes().all(|byte| byte.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    text
}

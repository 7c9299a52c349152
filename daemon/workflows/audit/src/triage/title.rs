//! Titles that do not come from a reviewer's sentence: a bot's headline, and the last resort.

use std::ops::RangeInclusive;

use super::phrasing::{self, LONGEST};
use super::text::prose::{self, Sentence};
use super::text::words::CODE;

const NAME_LENGTHS: RangeInclusive<usize> = 4..=48;
/// In words. Shorter bold text is a label, such as "Potential issue".
const SHORTEST_HEADLINE: usize = 3;

/// The heading or bold line with which bots open a finding.
pub fn headline(concern: &str, file: Option<&str>) -> Option<String> {
    let line = concern.lines().next()?.trim();
    let bold = || line.strip_prefix("**")?.split_once("**").map(|(bold, _)| bold.trim());
    let text = if line.starts_with("##") { line } else { bold()? };
    let sentence = prose::sentences(text)
        .into_iter()
        .next()
        .filter(|s| s.word_count() >= SHORTEST_HEADLINE)?;
    Some(phrasing::of(&sentence, file, true)?.title)
}

/// Says only where the concern is, which is better than to garble what it is.
pub fn generic(concern: &str, sentences: &[Sentence], file: Option<&str>, hunk: &str) -> String {
    let symbol = symbol(sentences).or_else(|| commented_name(hunk));
    let (work, place) = match symbol {
        _ if concern.contains("```suggestion") => ("Apply the suggested change".to_owned(), "to"),
        Some(symbol) => (format!("Follow up on the review of `{symbol}`"), "in"),
        None => ("Follow up on the review".to_owned(), "of"),
    };
    let placed = file.map(|file| format!("{work} {place} {file}"));
    placed.filter(|title| title.chars().count() <= LONGEST).unwrap_or(work)
}

/// The first code span that is a name.
fn symbol(sentences: &[Sentence]) -> Option<&str> {
    const KEYWORDS: [&str; 11] = [
        "true",
        "false",
        "null",
        "None",
        "const",
        "static",
        "void",
        "else",
        "return",
        "undefined",
        "TODO",
    ];
    let mut spans = sentences.iter().flat_map(|sentence| {
        let code = sentence.words.iter().filter(|word| word.text == CODE);
        code.map(|word| sentence.text[word.span.clone()].trim_matches('`'))
    });
    spans.find(|span| {
        let name = span.trim_end_matches("()");
        NAME_LENGTHS.contains(&name.len())
            && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:-".contains(c))
            && !KEYWORDS.contains(&name)
    })
}

/// The longest name of several words on the commented line, which is the last of its hunk.
pub fn commented_name(hunk: &str) -> Option<&str> {
    let line = hunk.lines().next_back().filter(|line| !line.starts_with("@@"))?;
    let names = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|name| {
        let has_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        NAME_LENGTHS.contains(&name.len())
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && !name.ends_with("_t")
            && (name.contains('_') || name.as_bytes().windows(2).any(has_hump))
    });
    names.max_by_key(|name| name.len())
}

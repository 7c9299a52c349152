//! Small readings of a line of Markdown.

use std::collections::HashMap;
use std::ops::Range;

/// Lower-cased, and split at everything that is not a letter or a digit.
pub fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Where the code spans are, with their backticks.
fn code_spans(line: &str) -> Vec<Range<usize>> {
    let bytes = line.as_bytes();
    let run = |at: usize| bytes[at..].iter().take_while(|&&byte| byte == b'`').count();
    // Where each run of backticks starts, by its length, so that no search is repeated.
    let mut runs = HashMap::<_, Vec<_>>::new();
    for (at, _) in line.match_indices('`').filter(|(at, _)| !line[..*at].ends_with('`')) {
        runs.entry(run(at)).or_default().push(at);
    }
    let closing = |from: usize, length: usize| {
        let starts = runs.get(&length)?;
        Some(starts.get(starts.partition_point(|&at| at < from))? + length)
    };
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(&byte) = bytes.get(at) {
        at = match (byte, run(at)) {
            (b'\\', _) => at + 2,
            (_, 0) => at + 1,
            (_, length) => {
                let end = closing(at + length, length);
                spans.extend(end.map(|end| at..end));
                end.unwrap_or(at + length)
            }
        };
    }
    spans
}

/// The characters that are not in a code span, with their offsets.
pub fn outside_code(line: &str) -> impl Iterator<Item = (usize, char)> {
    let mut spans = code_spans(line).into_iter().peekable();
    line.char_indices().filter(move |(at, _)| {
        while spans.next_if(|span| span.end <= *at).is_some() {}
        !spans.peek().is_some_and(|span| span.contains(at))
    })
}

pub fn first_sentence(line: &str) -> &str {
    let ends = outside_code(line).filter(|(_, c)| ".!?".contains(*c)).map(|(at, _)| at + 1);
    let mut sentences = ends.filter(|&end| line[end..].starts_with(' ')).map(|end| &line[..end]);
    let is_abbreviation = |text: &str| {
        let word = text.rsplit([' ', '(']).next().unwrap_or(text);
        ["e.g.", "i.e.", "vs.", "cf."].iter().any(|short| word.eq_ignore_ascii_case(short))
    };
    sentences.find(|text| !is_abbreviation(text)).unwrap_or(line)
}

/// A line that keeps its code and emphasis, but holds no tag, link, image or control character.
pub fn inert(line: &str) -> String {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let line = line.replace(is_unsafe, "\u{FFFD}");
    let (mut out, mut copied) = (String::new(), 0);
    for (at, c) in outside_code(&line) {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let escaped = match c {
            '<' if after.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)) => {
                "&lt;"
            }
            '(' if before.ends_with(']') => r"\(",
            _ => continue,
        };
        out.extend([&line[copied..at], escaped]);
        copied = at + 1;
    }
    out + &line[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_ends_outside_code_and_abbreviations() {
        let first = "Use `a ? b. c` (e.g. in v1.2) here.";
        assert_eq!(first_sentence(&format!("{first} Then more.")), first);
        assert_eq!(first_sentence("No end"), "No end");
    }

    #[test]
    fn only_tags_links_and_controls_are_changed() {
        let plain = "Use `Vec<T>` or ``f[`a`](b)`` if *n* < 3 & [x] (y)";
        assert_eq!(inert(plain), plain);
        assert_eq!(inert("<!-- ![a](b) \\`<b>` \x1b"), "&lt;!-- ![a]\\(b) \\`&lt;b>` \u{FFFD}");
    }
}

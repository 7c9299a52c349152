//! The sentences that a comment's writer says in their own voice.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::markup::{self, Kind};
use super::regex;
use super::words::{self, Word};

/// Only tags that people and bots format with, since `Vec<T>` parses as HTML too.
static FORMATTING_TAG: LazyLock<Regex> = LazyLock::new(|| {
    let names = "a|b|i|p|br|hr|em|strong|sub|sup|img|div|span|code|pre|kbd|h[1-6]|ul|ol|li|table\
                 |tr|td|th|picture|source|video|blockquote|summary";
    regex(&format!(r"</?(?:{names})(?:[ /][^<>]*)?>"))
});

const ABBREVIATIONS: [&str; 8] = ["e.g", "i.e", "eg", "ie", "vs", "cf", "resp", "approx"];

#[derive(Clone, Debug)]
pub struct Sentence {
    /// Plain text, but for code spans, which keep their backticks.
    pub text: String,
    pub words: Vec<Word>,
    /// The line of the comment on which it starts, from 1.
    pub line: u32,
}

impl Sentence {
    pub fn new(text: &str, line: u32) -> Self {
        Self { text: text.to_owned(), words: words::split(text), line }
    }

    pub fn is_question(&self) -> bool {
        let end = self.text.trim_end_matches(|c: char| !c.is_alphanumeric());
        self.text[end.len()..].contains(['?', '？'])
    }

    pub fn word_count(&self) -> usize {
        self.words.iter().filter(|word| !word.is_boundary()).count()
    }
}

/// Leaves out quotes, code blocks, comments, `<details>`, images and struck-out text.
pub fn sentences(body: &str) -> Vec<Sentence> {
    let own = own_text(body);
    let line_starts: Vec<_> = own.match_indices('\n').map(|(at, _)| at + 1).collect();
    let line_at = |offset| line_starts.partition_point(|&start| start <= offset) as u32 + 1;

    let mut passage = Passage::default();
    let mut hidden = 0_usize;
    let mut link = None;
    for (event, range) in Parser::new_ext(&own, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        let line = line_at(range.start);
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. } | Tag::Strikethrough) => hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image | TagEnd::Strikethrough) => hidden -= 1,
            _ if hidden > 0 => {}
            Event::Text(text) => passage.push(&text, line),
            Event::Code(code) => passage.push(&format!("`{}`", code.replace('`', "'")), line),
            Event::Html(html) | Event::InlineHtml(html) => {
                passage.push(&FORMATTING_TAG.replace_all(&html, " "), line);
            }
            Event::Start(Tag::Link { dest_url, .. }) => link = Some(dest_url),
            Event::End(TagEnd::Link) => {
                if let Some(target) = link.take().filter(|url| !passage.text.ends_with(&**url)) {
                    passage.push(&format!(" {target}"), line);
                }
            }
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::SoftBreak if is_wrapped(&own[range.end..]) => passage.push(" ", line),
            _ => passage.finish(),
        }
    }
    passage.finish();
    passage.sentences
}

/// Blanks what the writer did not say, keeping every line in its place.
///
/// Quotes go line by line: Markdown would count an answer right below a quote as part of it.
fn own_text(body: &str) -> String {
    let mut text = String::with_capacity(body.len());
    let mut depth = 0_usize;
    for block in markup::blocks(body) {
        match block.kind {
            Kind::Text if depth == 0 => {
                text.push_str(block.source);
                continue;
            }
            Kind::Open(_) => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            Kind::Text | Kind::Fence | Kind::Comment => {}
        }
        text.extend(block.source.matches('\n'));
    }
    let lines = text.lines().map(|line| if line.trim_start().starts_with('>') { "" } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

/// People end sentences with a bare line break, so only a lower-case start continues one.
fn is_wrapped(next_line: &str) -> bool {
    let next_line = next_line.trim_start();
    next_line.starts_with(char::is_lowercase) || next_line.starts_with('#')
}

/// Running text, gathered until something ends it.
#[derive(Default)]
struct Passage {
    text: String,
    line: u32,
    sentences: Vec<Sentence>,
}

impl Passage {
    fn push(&mut self, text: &str, line: u32) {
        if self.text.is_empty() {
            self.line = line;
        }
        self.text.push_str(text);
    }

    fn finish(&mut self) {
        let text = std::mem::take(&mut self.text);
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (first, others) = rest.split_at(sentence_length(rest));
            self.sentences.push(Sentence::new(first, self.line));
            rest = others.trim_start();
        }
    }
}

fn sentence_length(text: &str) -> usize {
    let mut in_code = false;
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        match c {
            '`' => in_code = !in_code,
            '。' | '！' | '？' if !in_code => return text.len() - after.len(),
            '.' | '!' | '?' if !in_code => {
                let after = after.strip_prefix([')', '"']).unwrap_or(after);
                let is_abbreviation = || {
                    let word = text[..at].rsplit([' ', '(']).next().unwrap_or_default();
                    ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word))
                };
                if after.starts_with(char::is_whitespace) && !is_abbreviation() {
                    return text.len() - after.len();
                }
            }
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(body: &str) -> Vec<String> {
        sentences(body).into_iter().map(|sentence| sentence.text).collect()
    }

    #[test]
    fn only_the_writers_own_words_count() {
        let body = "> theirs\nMine. ~~Struck.~~\n```\ncode\n```\n<!-- note -->\n\
                    <details><summary>Log</summary>\n\nFolded.\n</details>\n\n![alt](x.png) Too.";
        assert_eq!(said(body), ["Mine.", "Too."]);
    }

    #[test]
    fn sentences_end_at_stops_outside_code_and_abbreviations() {
        assert_eq!(
            said("Use `a. b`, e.g. in v1.2 and\nbeyond. (Why?) No\nStop"),
            ["Use `a. b`, e.g. in v1.2 and beyond.", "(Why?)", "No", "Stop"]
        );
    }

    #[test]
    fn lines_are_those_of_the_source() {
        let body = "One.\r\n```\r\nx\r\n```\r\n> q\r\n\r\n- Two.";
        assert_eq!(sentences(body).iter().map(|s| s.line).collect::<Vec<_>>(), [1, 7]);
    }
}

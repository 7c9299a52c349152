//! The sentences that a comment's writer says in their own voice.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::markup::{self, Kind};
use crate::{html, one_line, sentences};

/// Stands for what a [`Reading::Plain`] leaves out of a sentence.
pub const GAP: &str = "…";

/// What becomes of the things in a sentence that are neither words nor code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// A link's address follows its text, and text between HTML tags is read.
    Full,
    /// A [`GAP`] stands for each address, image, piece of HTML and struck-out text, so that what is
    /// around it does not pass for a whole. Apostrophes are straight, and only code has backticks.
    Plain,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// Without Markdown, but for single backticks around code.
    pub text: String,
    /// The line of the comment, from 1, on which the run of text that holds it starts.
    pub line: u32,
}

/// Leaves out quotations, code blocks, comments, `<details>`, images and struck-out text.
pub fn own_sentences(comment: &str, reading: Reading) -> Vec<Sentence> {
    let own = own_text(comment);
    let line_starts: Vec<_> = own.match_indices('\n').map(|(at, _)| at + 1).collect();
    let line_at = |offset| line_starts.partition_point(|&start| start <= offset) as u32 + 1;

    let mut passage = Passage { reading, text: String::new(), line: 1, sentences: Vec::new() };
    let (mut hidden, mut link) = (0_usize, None);
    for (event, range) in Parser::new_ext(&own, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        if passage.text.is_empty() {
            passage.line = line_at(range.start);
        }
        match event {
            Event::Start(
                Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::Image { .. } | Tag::Strikethrough,
            ) => hidden += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::CodeBlock) => {
                hidden -= 1;
                passage.finish();
            }
            Event::End(TagEnd::Image | TagEnd::Strikethrough) => {
                hidden -= 1;
                passage.push_or_elide("");
            }
            _ if hidden > 0 => {}
            Event::Text(text) => passage.push_words(&text),
            Event::Code(code) => passage.push_code(&code),
            Event::Html(tags) | Event::InlineHtml(tags) => {
                passage.push_or_elide(&html::without_tags(&tags));
            }
            Event::Start(Tag::Link { dest_url, .. }) => link = Some(dest_url),
            Event::End(TagEnd::Link) => {
                let unsaid = link.take().filter(|address| !passage.text.ends_with(&**address));
                passage.push_or_elide(&unsaid.map(|it| format!(" {it}")).unwrap_or_default());
            }
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::SoftBreak if is_wrapped(&own[range.end..]) => passage.text.push(' '),
            _ => passage.finish(),
        }
    }
    passage.finish();
    passage.sentences
}

/// Whether `text` holds something that GitHub would turn into a link.
pub fn has_address(text: &str) -> bool {
    text.contains("://") || text.contains("www.")
}

/// Blanks what the writer did not say, keeping every line in its place.
///
/// Quotations go line by line: Markdown would count an answer right below one as part of it.
fn own_text(comment: &str) -> String {
    let mut text = String::with_capacity(comment.len());
    let mut depth = 0_usize;
    for block in markup::blocks(comment) {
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
struct Passage {
    reading: Reading,
    text: String,
    line: u32,
    sentences: Vec<Sentence>,
}

impl Passage {
    fn push_words(&mut self, words: &str) {
        match self.reading {
            Reading::Full => self.text.push_str(words),
            Reading::Plain => self.text.push_str(&words.replace(['`', '’'], "'")),
        }
    }

    fn push_code(&mut self, code: &str) {
        match self.reading {
            Reading::Full => self.text.extend(["`", &code.replace('`', "'"), "`"]),
            Reading::Plain if code.contains('`') || has_address(code) => self.text.push_str(GAP),
            Reading::Plain => self.text.extend(["`", &one_line(code), "`"]),
        }
    }

    fn push_or_elide(&mut self, in_full: &str) {
        self.text.push_str(if self.reading == Reading::Full { in_full } else { GAP });
    }

    fn finish(&mut self) {
        let finished = sentences(&self.text).map(|sentence| match self.reading {
            Reading::Full => sentence.to_owned(),
            Reading::Plain => one_line(&without_addresses(sentence)),
        });
        self.sentences.extend(finished.map(|text| Sentence { text, line: self.line }));
        self.text.clear();
    }
}

fn without_addresses(sentence: &str) -> String {
    // Code holds no address, but may touch one.
    let ends_word = |c: char| c.is_whitespace() || c == '`';
    let pieces = sentence.split_inclusive(ends_word).flat_map(|piece| {
        let (word, end) = piece.split_at(piece.trim_end_matches(ends_word).len());
        [if has_address(word) { GAP } else { word }, end]
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use super::Reading::{Full, Plain};
    use super::*;

    fn said(comment: &str, reading: Reading) -> Vec<String> {
        own_sentences(comment, reading).into_iter().map(|sentence| sentence.text).collect()
    }

    #[test]
    fn only_the_writers_own_words_count() {
        let comment = "> theirs\nMine.\n```\ncode\n```\n<!-- note -->\n- > listed\n\n\
                       <details><summary>Log</summary>\n\nFolded.\n</details>\n\n**Also** mine.";
        for reading in [Full, Plain] {
            assert_eq!(said(comment, reading), ["Mine.", "Also mine."]);
        }
    }

    #[test]
    fn only_a_lower_case_line_continues_a_sentence() {
        assert_eq!(
            said("In v1.2 and\nbeyond. No\nStop", Full),
            ["In v1.2 and beyond.", "No", "Stop"]
        );
    }

    #[test]
    fn a_plain_reading_marks_what_it_leaves_out() {
        for (comment, full, plain) in [
            ("See [this](https://a.test) one", "See this https://a.test one", "See this… one"),
            ("See <https://a.test>", "See https://a.test", "See …"),
            ("See www.a.test`b`", "See www.a.test`b`", "See …`b`"),
            ("Run `curl http://a`", "Run `curl http://a`", "Run …"),
            ("Do ~~not~~ ![alt](a.png)go", "Do  go", "Do … …go"),
            ("A <b>Vec<T></b>", "A  Vec<T>", "A …Vec……"),
            ("<div>Boxed</div>", "Boxed", "…"),
            ("It’s ``a`b``, it`s", "It’s `a'b`, it`s", "It's …, it's"),
        ] {
            assert_eq!([said(comment, Full), said(comment, Plain)], [[full], [plain]]);
        }
    }

    #[test]
    fn lines_are_those_of_the_source() {
        let sentences = own_sentences("One.\r\n```\r\nx\r\n```\r\n> q\r\n\r\n- Two.", Full);
        assert_eq!(Vec::from_iter(sentences.iter().map(|it| it.line)), [1, 7]);
    }
}

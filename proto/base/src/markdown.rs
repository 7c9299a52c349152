//! Makes other people's text safe in Markdown: it can forge no heading, table row, link or tag.
//!
//! Code spans and fences are kept as code, which is inert and far easier to read.

use std::collections::HashMap;
use std::ops::Range;

use crate::escape::printable;

const FENCE: &str = "```";

/// How much of a text's own markup stays markup.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    Code,
    Formatting,
}

/// `text` as part of one line, with nothing but its code spans still markup.
pub fn inline(text: &str) -> String {
    escape(printable(text).trim(), Keep::Code)
}

/// A line of Markdown that keeps its code and emphasis, but holds no tag, link or image.
pub fn formatted_line(line: &str) -> String {
    escape(&printable(line), Keep::Formatting)
}

fn escape(line: &str, keep: Keep) -> String {
    let mut spans = code_spans(line, keep).into_iter().peekable();
    let mut out = String::with_capacity(line.len());
    let (mut kept_until, mut refused_until, mut is_in_bare_link) = (0, 0, false);
    for (at, c) in line.char_indices() {
        if let Some(span) = spans.next_if(|span| span.start == at) {
            let code = &line[span.clone()];
            // Table cells are split before spans are read, and tools look for tags without parsing.
            let can_forge = keep == Keep::Code && (code.contains('|') || code.contains("<!--"));
            // A bare link would swallow the opening tick, and let the span's content loose.
            if can_forge || is_in_bare_link {
                refused_until = span.end;
            } else {
                out += code;
                kept_until = span.end;
            }
        }
        if at < kept_until {
            continue;
        }
        // Most characters can neither start a link nor need escaping.
        if c.is_ascii_alphanumeric() && !c.eq_ignore_ascii_case(&'w') {
            out.push(c);
            continue;
        }
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        is_in_bare_link = c != ' ' && (is_in_bare_link || marks_a_link(&line[at..]));
        if keep == Keep::Code || at < refused_until {
            push_as_text(&mut out, before, c, after);
        } else {
            push_without_tags_or_links(&mut out, before, c, after);
        }
    }
    out
}

fn marks_a_link(rest: &str) -> bool {
    rest.starts_with("://") || rest.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("www."))
}

fn push_as_text(out: &mut String, before: &str, c: char, after: &str) {
    let precedes_word = after.starts_with(char::is_alphanumeric);
    let may_be_entity = || after.chars().find(|c| "; &".contains(*c)) == Some(';');
    match c {
        '<' => *out += "&lt;",
        '>' => *out += "&gt;",
        '&' if may_be_entity() => *out += "&amp;",
        '_' if precedes_word && before.ends_with(char::is_alphanumeric) => out.push(c),
        '#' if precedes_word => out.push(c),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => out.extend(['\\', c]),
        _ => out.push(c),
    }
}

fn push_without_tags_or_links(out: &mut String, before: &str, c: char, after: &str) {
    match c {
        '<' if after.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)) => {
            *out += "&lt;"
        }
        '(' if before.ends_with(']') => *out += r"\(",
        _ => out.push(c),
    }
}

/// Where the code spans are, with their backticks.
fn code_spans(line: &str, keep: Keep) -> Vec<Range<usize>> {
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
            // A backslash that gets escaped itself escapes nothing.
            (b'\\', _) if keep == Keep::Formatting => at + 2,
            (_, 0) => at + 1,
            (_, length) => {
                // At the start of a line, three would open a block.
                let is_span = length < FENCE.len() || keep == Keep::Formatting;
                let end = closing(at + length, length).filter(|_| is_span);
                spans.extend(end.map(|end| at..end));
                end.unwrap_or(at + length)
            }
        };
    }
    spans
}

/// `text` as a block of code, behind a fence longer than any inside it.
pub fn code_block(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(FENCE.len().max(longest + 1));
    let lines: Vec<_> = text.trim().lines().map(printable).collect();
    format!("{fence}text\n{}\n{fence}", lines.join("\n"))
}

/// `text` as a block quote.
pub fn quotation(text: &str) -> String {
    let mut is_in_code = false;
    let mut lines = Vec::new();
    for line in text.trim().lines() {
        lines.push(if line.trim_start().starts_with(FENCE) {
            is_in_code = !is_in_code;
            FENCE.into()
        } else if is_in_code {
            printable(line).replace("<!--", "<! --")
        } else if line.contains(['-', '=']) && line.chars().all(|c| "-=+ \t".contains(c)) {
            // It would turn the line above into a heading.
            format!("\\{}", line.trim())
        } else {
            inline(line)
        });
    }
    lines.extend(is_in_code.then(|| FENCE.into()));
    lines
        .iter()
        .map(|line| format!("> {line}").trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

/// A web address as it is, so that it becomes a link; anything else as text.
pub fn link(url: &str) -> String {
    let is_plain = url.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-_#?=%".contains(c));
    if is_plain && (url.starts_with("https://") || url.starts_with("http://")) {
        url.into()
    } else {
        inline(url)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_stays_readable() {
        let text = "Rename `Vec<T>` in src/a_b.rs (see #12) & more";
        assert_eq!(inline(text), text);
    }

    #[test]
    fn markup_becomes_text() {
        assert_eq!(
            inline("<img src=x>\n## [a](b) | *c* &lt;"),
            r"&lt;img src=x&gt; \#\# \[a\](b) \| \*c\* &amp;lt;"
        );
        assert_eq!(inline("`<!-- tag -->` `a|b` `open"), r"\`&lt;!-- tag --&gt;\` \`a\|b\` \`open");
        assert_eq!(inline("https://x.example/`<b>`"), r"https://x.example/\`&lt;b&gt;\`");
        assert_eq!(link("javascript:[x](y)"), r"javascript:\[x\](y)");
    }

    #[test]
    fn a_formatted_line_loses_only_tags_links_and_unsafe_characters() {
        let plain = "Use `Vec<T>`, `a || b` or ``f[`a`](b)`` if *n* < 3 & [x] (y)";
        assert_eq!(formatted_line(plain), plain);
        assert_eq!(formatted_line("<!-- ![a](b) \\`<b>` \x1b"), "&lt;!-- ![a]\\(b) \\`&lt;b>` �");
        assert_eq!(formatted_line("www.x.example/`<b>`"), r"www.x.example/\`&lt;b&gt;\`");
    }

    #[test]
    fn code_cannot_close_its_own_fence() {
        assert_eq!(code_block("a\r\n```\n\tb\u{202E}"), "````text\na\n```\n\tb�\n````");
        assert_eq!(inline("```a``` ``b`c``"), r"\`\`\`a\`\`\` ``b`c``");
    }

    #[test]
    fn a_quotation_keeps_every_line_inside_and_closes_its_fence() {
        let quoted = quotation("Title\r\n===\r\n\r\n# No\rway\n```suggestion\n  a < b <!-- x");
        assert_eq!(quoted, "> Title\n> \\===\n>\n> \\# No way\n> ```\n>   a < b <! -- x\n> ```");
    }
}

//! Cuts a comment at the Markdown that hides or sets apart text: fences, comments and `<details>`.
//!
//! A Markdown parser would not do: it sees HTML as opaque, and bots nest Markdown in it.

use std::sync::LazyLock;

use crate::{BuiltInRegex, regex};

use crate::first_chars;

/// Code spans are matched only so that markup inside them is passed over.
static OPENING: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r"(?m)^[ \t>]*(?:```+[^`\n]*|~~~+.*)$|`[^`\n]+`|<!--|(?i-u:</?details(?: open[=\x22a-z]*)?>)",
    )
});

/// How far past `<details>` its summary may end, in characters.
const SUMMARY_REACH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<'a> {
    Text,
    Fence,
    Comment,
    /// A `<details>` tag, with its summary.
    Open(&'a str),
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block<'a> {
    pub kind: Kind<'a>,
    pub source: &'a str,
}

/// The blocks of `body`, which joined give it back.
pub fn blocks(body: &str) -> Vec<Block<'_>> {
    let last_comment_end = body.rfind("-->");
    let mut blocks = Vec::new();
    let (mut done, mut searched) = (0, 0);
    while let Some(found) = OPENING.get().find_at(body, searched) {
        let (opening, rest) = (found.as_str(), &body[found.end()..]);
        searched = found.end();
        let (kind, length) = if opening == "<!--" {
            let is_closed = last_comment_end.is_some_and(|end| end >= found.end());
            let closer = if is_closed { "-->" } else { "\n" };
            (Kind::Comment, rest.find(closer).map_or(rest.len(), |at| at + closer.len()))
        } else if opening.starts_with("</") {
            (Kind::Close, 0)
        } else if opening.starts_with('<') {
            let (summary, length) = summary(rest).unwrap_or_default();
            (Kind::Open(summary), length)
        } else if let Some(fence) = fence(opening) {
            (Kind::Fence, fenced_length(rest, fence))
        } else {
            continue;
        };
        searched += length;
        blocks.push(Block { kind: Kind::Text, source: &body[done..found.start()] });
        blocks.push(Block { kind, source: &body[found.start()..searched] });
        done = searched;
    }
    blocks.push(Block { kind: Kind::Text, source: &body[done..] });
    blocks.retain(|block| !block.source.is_empty());
    blocks
}

/// A line without its indentation and quote marks.
pub fn unquoted(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

/// The run of backticks or tildes with which `line` opens a fence.
fn fence(line: &str) -> Option<&str> {
    let line = unquoted(line);
    let run = &line[..line.len() - line.trim_start_matches(['`', '~']).len()];
    (run.starts_with("```") || run.starts_with("~~~")).then_some(run)
}

/// An unclosed fence runs to the end, as on GitHub.
///
/// People also close one at the end of a line of code, or indented. That is taken as it was meant,
/// unless it closes an indented fence inside, as in a suggested change to a Markdown list.
fn fenced_length(rest: &str, fence: &str) -> usize {
    let (mut length, mut is_in_inner_fence) = (0, false);
    for line in rest.split_inclusive('\n') {
        let is_indented = line.starts_with([' ', '\t']);
        if !line.trim_end().ends_with(fence) {
            is_in_inner_fence |= is_indented && line.trim_start().starts_with(fence);
        } else if is_in_inner_fence && is_indented {
            is_in_inner_fence = false;
        } else {
            return length + line.trim_end().len();
        }
        length += line.len();
    }
    length
}

/// The summary that opens `rest`, and where it ends.
fn summary(rest: &str) -> Option<(&str, usize)> {
    let (head, _) = first_chars(rest, SUMMARY_REACH).split_once("</summary>")?;
    let text = head.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    Some((text.strip_prefix("<summary>")?.trim(), head.len() + "</summary>".len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(body: &str) -> Vec<Kind<'_>> {
        let blocks = blocks(body);
        assert_eq!(blocks.iter().map(|block| block.source).collect::<String>(), body);
        blocks.iter().map(|block| block.kind).collect()
    }

    #[test]
    fn markup_inside_code_is_not_markup() {
        assert_eq!(kinds("Write `<!-- x -->` or `<details>`."), [Kind::Text]);
        assert_eq!(kinds("````md\n```\n<details>\n```\n````\nSo."), [Kind::Fence, Kind::Text]);
    }

    #[test]
    fn a_fence_ends_where_it_was_meant_to() {
        for fence in [
            "```\ncode```",
            "```\ncode\n      ```",
            "```md\n- Item\n    ```c\n    code\n    ```\n- Item\n```",
            "```md\n    ```c\n```",
        ] {
            assert_eq!(blocks(&format!("{fence}\nSo."))[0].source, fence);
        }
    }

    #[test]
    fn details_carry_their_summary() {
        let body = "<details>\n<summary> Log </summary>é</details>";
        assert_eq!(kinds(body), [Kind::Open("Log"), Kind::Text, Kind::Close]);
    }

    #[test]
    fn an_unclosed_comment_hides_only_its_line() {
        assert_eq!(kinds("<!-- oops\nStill here."), [Kind::Comment, Kind::Text]);
    }
}

//! `Fixes ID` in a commit's message or a pull request's description.

use std::sync::LazyLock;

use docket_text::markup::{self, Kind};
use docket_text::{BuiltInRegex, regex};

use super::references;

static KEYWORD: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let pattern =
        r"(?i-u)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?)\b[*_]*:?[*_]*[ \t]*(?:\r?\n[ \t]*)?";
    regex(pattern)
});
/// One item of the list that follows the keyword, and what joins it to the next.
static ITEM: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let pattern = r"(?xi-u)^[`<]?(?:
        (?<id>r\d{1,18} | (?:[vc]\d{1,18} | p\d{1,9}(?:d|[vc]\d{1,9}))-(?:k[0-9a-f]{8}|\d{1,9}))\b
        | (?:\[[\w\ \#-]{0,80}\]\()? (?<link>https?://[\w.:/?=&\#-]+) \)?
        | \#\d{1,9}\b
        )[`>]? (?<joint>[\ \t]*(?:,|&)?\s{0,3}(?:and\s{1,3})?)";
    regex(pattern)
});
/// The words before a keyword that make it less than a claim.
static HEDGE: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let pattern = r"(?i)(?:(?-u:\b)(?:not|never|cannot|no longer|partly|partially|will|would|should|could|might|may|todo)|n['’]t):?(?: [a-z]+)? $|(?-u:\b)to $";
    regex(pattern)
});
/// The same after its list.
static AFTERTHOUGHT: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let pattern = r"(?i-u)^[ (]*(?:only )?(?:partly|partially|in part|later)\b";
    regex(pattern)
});
/// In bytes: room for the longest hedge.
const HEDGE_REACH: usize = 40;

/// A finding that a text says it closes.
#[derive(Clone, Debug, PartialEq)]
pub enum Closed {
    /// In lower case.
    Id(String),
    Link {
        pull: u64,
        comment: u64,
    },
}

/// What `text` closes in its own words, so not in a quotation, a code block or a revert's subject.
///
/// No line or list is read again for each keyword in it, which keeps the time linear.
pub fn find(text: &str) -> Vec<Closed> {
    let mut closed = Vec::new();
    if !KEYWORD.get().find_iter(text).any(|keyword| ITEM.get().is_match(&text[keyword.end()..])) {
        return closed;
    }
    let (mut block_end, mut last_keyword, mut is_quoted) = (0, 0, opens_quotation(text));
    for block in markup::blocks(text) {
        let mut searched = block_end;
        block_end += block.source.len();
        while block.kind == Kind::Text
            && let Some(keyword) = KEYWORD.get().find_at(&text[..block_end], searched)
        {
            let before = &text[..keyword.start()];
            if let Some((_, line)) = before[last_keyword..].rsplit_once('\n') {
                is_quoted = opens_quotation(line);
            }
            (last_keyword, searched) = (keyword.start(), keyword.end());
            if !is_quoted && !ends_in_hedge(before) {
                let (listed, length) = items(&text[searched..block_end]);
                searched += length;
                let ends_line = text[..searched].trim_end_matches([' ', '\t']).ends_with('\n');
                if ends_line || !AFTERTHOUGHT.get().is_match(&text[searched..]) {
                    closed.extend(listed);
                }
            }
        }
    }
    closed
}

/// Whether `text` says "Fixes" or the like right before `name`, or before a link to it.
pub fn precedes(text: &str, name: &str) -> bool {
    KEYWORD.get().find_iter(text).any(|keyword| {
        let next = text[keyword.end()..].split_whitespace().next().unwrap_or_default();
        next.contains(name) && !ends_in_hedge(&text[..keyword.start()])
    })
}

fn ends_in_hedge(text: &str) -> bool {
    HEDGE.get().is_match(&text[text.floor_char_boundary(text.len().saturating_sub(HEDGE_REACH))..])
}

fn opens_quotation(line: &str) -> bool {
    line.trim_start().starts_with('>') || line.starts_with("Revert \"")
}

/// The list that opens `text`, and its length in bytes.
fn items(text: &str) -> (Vec<Closed>, usize) {
    let (mut closed, mut length) = (Vec::new(), 0);
    while let Some(item) = ITEM.get().captures(&text[length..]) {
        length += item[0].len();
        closed.extend(item.name("id").map(|id| Closed::Id(id.as_str().to_lowercase())));
        let linked = item.name("link").and_then(|link| references::find(link.as_str(), None).pop());
        closed.extend(
            linked.and_then(|it| Some(Closed::Link { pull: it.number, comment: it.comment? })),
        );
        // A line break ends the list, unless a comma or "and" says that it goes on.
        if item["joint"].contains('\n') && item["joint"].trim().is_empty() {
            break;
        }
    }
    (closed, length)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz;

    fn ids(text: &str) -> String {
        let spelled = find(text).into_iter().map(|closed| match closed {
            Closed::Id(id) => id,
            Closed::Link { pull, comment } => format!("{pull}/{comment}"),
        });
        spelled.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_way_of_writing_it_closes() {
        for (text, expected) in [
            ("Bound the queue\n\nFixes r101", "r101"),
            ("closes: R101.", "r101"),
            ("Fixes r101\nLater we can tune it.", "r101"),
            ("> Fixes r1\n\nFixes r2\n> Fixes r3, fixes r4", "r2"),
            ("**Resolves** `v7-3`", "v7-3"),
            ("Fixed #12, r1 and c2-10,\r\np3v1-4\r\nr9 is next", "r1 c2-10 p3v1-4"),
            ("This also fixes\nr5 (closes r6)", "r5 r6"),
            ("Fixes https://github.com/a/b/pull/7#discussion_r101.", "7/101"),
            ("Fixes [the thread](https://github.com/a/b/pull/7/files#r101), r2", "7/101 r2"),
        ] {
            assert_eq!(ids(text), expected, "{text}");
        }
    }

    #[test]
    fn a_mention_closes_nothing() {
        for text in [
            "See r101",
            "Prefixes r101",
            "Fixes r101x",
            "Fixes the crash near r101",
            "This does not fix r101",
            "Doesn't yet close r101",
            "Partially fixes r101",
            "Fixes r101, r102 (in part)",
            "We still have to resolve r101",
            "A later change will resolve r101",
            "> Fixes r101",
            "> <!-- Note --> Fixes r101",
            "```\nFixes r101\n```",
            "<!-- Fixes r101 -->",
            "Revert \"Bound the queue, fixes r101\"",
            "Fixes https://github.com/a/b/issues/7",
        ] {
            assert_eq!(ids(text), "", "{text}");
        }
    }

    #[test]
    fn a_line_full_of_keywords_is_read_once() {
        let link = "https://h/a/b/pull/1#r2/fix ";
        assert_eq!(find(&format!("Fixes {}", link.repeat(100))).len(), 100);
    }

    const PIECES: &str = "Fixes |fix|closes:|**|not |n’t |r1|R2|v3-4|p5c6-7|#8|99999999999999999999|\
                          https://h/a/b/pull/9|#r1|[a](|)|`|```|<!--|-->|<|>|, | and | |\n|\r\n|é|漢|K";

    proptest! {
        #![proptest_config(fuzz::config(2000))]

        #[test]
        fn any_text_closes_only_what_it_spells(text in fuzz::text(PIECES, 24)) {
            for closed in find(&text) {
                let spelling = match closed {
                    Closed::Id(id) => id,
                    Closed::Link { comment, .. } => comment.to_string(),
                };
                prop_assert!(text.to_lowercase().contains(&spelling), "{}", spelling);
            }
        }

        #[test]
        fn a_quoted_text_closes_nothing(text in fuzz::text(PIECES, 24)) {
            prop_assert_eq!(find(&format!("> {}", text.replace('\n', "\n> "))), []);
        }
    }
}

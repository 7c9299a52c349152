//! A comment's own sentences, without its Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Stands where a link, an image or HTML was, so that no rule is made of what is around it.
pub const GAP: char = '…';
/// In characters. A reviewer's point comes early.
const COMMENT_LIMIT: usize = 4000;
const ABBREVIATIONS: [&str; 4] = ["e.g.", "i.e.", " vs.", " cf."];

/// Quotations, code blocks and struck text are left out. Inline code keeps its backticks, and there
/// are no others.
pub fn sentences(markdown: &str) -> Vec<String> {
    let prose = prose(docket_text::first_chars(markdown, COMMENT_LIMIT));
    prose.lines().flat_map(split).filter(|sentence| !sentence.is_empty()).collect()
}

/// `sentence` with an `X` for each byte of inline code, so that a place in one holds in the other.
pub fn masked(sentence: &str) -> String {
    let mask = |(place, part): (usize, &str)| match place % 2 {
        0 => part.to_owned(),
        _ => "X".repeat(part.len() + 2),
    };
    sentence.split('`').enumerate().map(mask).collect()
}

pub fn is_address(word: &str) -> bool {
    word.contains("://") || word.contains("www.")
}

fn prose(markdown: &str) -> String {
    let (mut prose, mut hidden) = (String::new(), 0_usize);
    for event in Parser::new_ext(markdown, Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(
                Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::Strikethrough | Tag::Image { .. },
            ) => hidden += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::CodeBlock) => {
                hidden -= 1;
                prose.push('\n');
            }
            Event::End(TagEnd::Strikethrough | TagEnd::Image) => {
                hidden -= 1;
                prose.push(GAP);
            }
            _ if hidden > 0 => {}
            Event::Text(text) => prose.push_str(&text.replace(['`', '’'], "'").replace('\n', " ")),
            Event::Code(code) if !code.contains('`') && !is_address(&code) => {
                prose.extend(["`", &docket_text::one_line(&code), "`"]);
            }
            Event::Code(_) | Event::InlineHtml(_) | Event::End(TagEnd::Link) => prose.push(GAP),
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            // GitHub shows every line break of a comment.
            _ => prose.push('\n'),
        }
    }
    prose
}

fn split(line: &str) -> Vec<String> {
    let (masked, mut start, mut sentences) = (masked(line), 0, Vec::new());
    for (space, _) in masked.match_indices(' ') {
        let before = &masked[..space];
        if before.ends_with(['.', '?', '!']) && !ABBREVIATIONS.iter().any(|it| before.ends_with(it))
        {
            sentences.push(without_addresses(&line[start..space]));
            start = space;
        }
    }
    sentences.push(without_addresses(&line[start..]));
    sentences
}

fn without_addresses(sentence: &str) -> String {
    // Code holds no address, but may touch one.
    let part = |part: &str| {
        let word = |word: &str| if is_address(word) { GAP.into() } else { word.to_owned() };
        part.split(' ').map(word).collect::<Vec<_>>().join(" ")
    };
    docket_text::one_line(&sentence.split('`').map(part).collect::<Vec<_>>().join("`"))
}

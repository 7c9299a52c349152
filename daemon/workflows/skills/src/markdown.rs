//! What the defect rules need to know of a Markdown file.

use std::ops::Range;
use std::sync::LazyLock;

use docket_text::{BuiltInRegex, regex};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::source::Source;

static NEGATION: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r"(?i-u:\b(?:never|do not|don(?:'|(?u:’))t|must not|avoid|bad|wrong|unsafe|forbidden)\b)|❌",
    )
});

/// Offsets are those of the whole file.
#[derive(Default)]
pub struct Outline {
    pub links: Vec<Link>,
    pub fences: Vec<Fence>,
    /// There is more than headings and comments.
    pub has_instructions: bool,
}

pub struct Link {
    pub range: Range<usize>,
    pub target: String,
}

pub struct Fence {
    pub range: Range<usize>,
    /// The first word after the backticks, in lower case.
    pub tag: String,
    /// The last line with text before it says not to do this.
    is_negated: bool,
}

/// The events of the Markdown that starts at `body`, with offsets into all of `text`.
pub fn events(text: &str, body: usize) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let parser = Parser::new_ext(&text[body..], Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
    parser.into_offset_iter().map(move |(event, at)| (event, at.start + body..at.end + body))
}

impl Outline {
    pub fn parse(text: &str, body: usize) -> Self {
        let (mut outline, mut is_in_heading) = (Self::default(), false);
        for (event, range) in events(text, body) {
            match event {
                Event::Start(Tag::Heading { .. }) => is_in_heading = true,
                Event::End(TagEnd::Heading(_)) => is_in_heading = false,
                Event::Start(
                    Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
                ) if link_type != LinkType::Email => {
                    outline.links.push(Link { range, target: dest_url.into_string() });
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let tag = info.split([' ', ',', '{']).next().unwrap_or_default().to_lowercase();
                    let lead =
                        text[body..range.start].trim_end_matches([' ', '\t', '\r', '\n', '>']);
                    let is_negated = is_negated(lead.rsplit('\n').next().unwrap_or_default());
                    outline.fences.push(Fence { range, tag, is_negated });
                }
                _ if outline.has_instructions || is_in_heading => {}
                Event::Start(Tag::HtmlBlock) => {
                    outline.has_instructions = !without_comments(&text[range]).trim().is_empty();
                }
                Event::Text(words) | Event::Code(words) => {
                    outline.has_instructions = !words.trim().is_empty();
                }
                _ => {}
            }
        }
        outline
    }

    pub fn fence_at(&self, offset: usize) -> Option<&Fence> {
        let next = self.fences.partition_point(|fence| fence.range.end <= offset);
        self.fences.get(next).filter(|fence| fence.range.contains(&offset))
    }

    /// Whether the line at `offset` shows what not to do.
    pub fn is_negated(&self, source: &Source, offset: usize) -> bool {
        self.fence_at(offset).is_some_and(|fence| fence.is_negated)
            || is_negated(source.line(source.line_at(offset)))
    }
}

/// A word in an address is not the author's warning.
fn is_negated(line: &str) -> bool {
    let words: Vec<_> = line.split([' ', '`']).filter(|word| !word.contains("://")).collect();
    NEGATION.get().is_match(&words.join(" "))
}

/// `html` with blanks in place of its comments, and all else where it was.
pub fn without_comments(mut html: &str) -> String {
    let mut kept = String::new();
    while let Some(start) = html.find("<!--") {
        let end = html[start..].find("-->").map_or(html.len(), |end| start + end + "-->".len());
        kept += &html[..start];
        kept.extend(html[start..end].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        html = &html[end..];
    }
    kept + html
}

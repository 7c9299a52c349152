//! The body of a main file as the rubric reads it: lines of prose, headings and sections.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use crate::markdown::{self, without_comments};

/// The depth of a bold label, which is below that of every heading.
const LABEL: usize = 7;
/// A numbered list with fewer items is no procedure.
const FEWEST_STEPS: usize = 3;

/// Offsets are those of the whole file.
#[derive(Default)]
pub struct Prose {
    /// A paragraph, a list item, a heading or a table cell each, without markup.
    pub lines: Vec<Line>,
    /// Headings, and bold labels that open a line.
    pub headings: Vec<Heading>,
    /// Where fenced blocks and tables start.
    pub blocks: Vec<usize>,
    /// Where the first ordered list of three items or more starts.
    pub numbered_list: Option<usize>,
}

#[derive(Default)]
pub struct Line {
    pub start: usize,
    pub text: String,
    pub code_spans: Vec<String>,
    pub is_heading: bool,
}

pub struct Heading {
    pub text: String,
    /// From the heading to the next that is no deeper.
    pub section: Range<usize>,
    depth: usize,
}

impl Heading {
    pub fn is_label(&self) -> bool {
        self.depth == LABEL
    }
}

impl Prose {
    pub fn parse(text: &str, body: usize) -> Self {
        let mut reader = Reader { text, opens_line: true, ..Reader::default() };
        markdown::events(text, body).for_each(|(event, range)| reader.read(event, range));
        reader.end_line();
        reader.prose
    }

    pub fn has_block_in(&self, section: &Range<usize>) -> bool {
        let next = self.blocks.partition_point(|&start| start < section.start);
        self.blocks.get(next).is_some_and(|start| section.contains(start))
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    prose: Prose,
    line: Line,
    /// Nothing has come yet on this line of the file.
    opens_line: bool,
    /// Where in the line's text a bold label started.
    label: Option<usize>,
    is_in_fence: bool,
    /// For each open list, where it starts if it is ordered, and its items so far.
    lists: Vec<(Option<usize>, usize)>,
    /// The headings whose sections have not ended.
    open: Vec<usize>,
}

impl Reader<'_> {
    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Text(_) if self.is_in_fence => {}
            Event::Text(words) => self.add(range.start, &words),
            Event::Code(code) => {
                self.add(range.start, &code);
                self.line.code_spans.push(code.into_string());
            }
            Event::InlineHtml(html) => self.add(range.start, &without_comments(&html)),
            Event::SoftBreak | Event::HardBreak => {
                self.add(range.start, " ");
                self.opens_line = true;
            }
            Event::Start(Tag::Strong) if self.opens_line && !self.line.is_heading => {
                self.label = Some(self.line.text.len());
            }
            Event::End(TagEnd::Strong) => {
                if let Some(start) = self.label.take() {
                    self.open_section(self.line.text[start..].into(), range.start, LABEL);
                }
            }
            Event::Start(Tag::Strong | Tag::Emphasis | Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Link | TagEnd::Image) => {}
            Event::End(TagEnd::Heading(level)) => {
                self.open_section(self.line.text.clone(), range.start, level as usize);
                self.end_line();
            }
            Event::Start(tag) => {
                self.end_line();
                self.start_block(&tag, range);
            }
            Event::End(tag) => {
                self.end_line();
                self.is_in_fence = false;
                self.lists.pop_if(|_| matches!(tag, TagEnd::List(_)));
            }
            _ => {}
        }
    }

    fn start_block(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        match tag {
            Tag::Heading { .. } => self.line.is_heading = true,
            Tag::TableCell => self.opens_line = false,
            Tag::Table(_) => self.prose.blocks.push(range.start),
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                self.prose.blocks.push(range.start);
                self.is_in_fence = true;
            }
            Tag::List(first) => self.lists.push((first.map(|_| range.start), 0)),
            Tag::Item => {
                if let Some((start, items)) = self.lists.last_mut() {
                    *items += 1;
                    self.prose.numbered_list =
                        self.prose.numbered_list.or(start.filter(|_| *items >= FEWEST_STEPS));
                }
            }
            // Skills put instructions between tags of their own making.
            Tag::HtmlBlock => {
                let mut start = range.start;
                for line in without_comments(&self.text[range]).split_inclusive('\n') {
                    self.add(start, line);
                    self.end_line();
                    start += line.len();
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, start: usize, words: &str) {
        if self.line.text.is_empty() {
            self.line.start = start;
        }
        self.line.text += &words.replace('\n', " ");
        self.opens_line = false;
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        self.prose.lines.extend(Some(line).filter(|line| !line.text.trim().is_empty()));
        (self.opens_line, self.label) = (true, None);
    }

    fn open_section(&mut self, text: String, start: usize, depth: usize) {
        let headings = &mut self.prose.headings;
        while let Some(ended) = self.open.pop_if(|open| headings[*open].depth >= depth) {
            headings[ended].section.end = start;
        }
        self.open.push(headings.len());
        headings.push(Heading { text, section: start..self.text.len(), depth });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_unwrapped_and_has_no_fences_or_comments() {
        let text = "# A\n\nIf it\n*fails* <!-- x -->\n\n- **Out:** b **c**\n```\nd\n```\n\
                    <!--\ne\n-->\n## F\n\n|g|h|\n|-|-|\n\n# I\n";
        let prose = Prose::parse(text, 0);
        let lines: Vec<_> = prose.lines.iter().map(|line| line.text.trim()).collect();
        assert_eq!(lines, ["A", "If it fails", "Out: b c", "F", "g", "h", "I"]);
        let sections = prose.headings.iter().map(|it| (&*it.text, prose.has_block_in(&it.section)));
        assert_eq!(
            Vec::from_iter(sections),
            [("A", true), ("Out:", true), ("F", true), ("I", false)]
        );
    }
}

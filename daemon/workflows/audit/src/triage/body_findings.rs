//! The findings that bots fold into a review's body, for want of a line to comment on.

use std::sync::LazyLock;

use docket_reviews::pull::Anchor;
use docket_text::markup::{self, Kind};
use regex::Regex;

use super::text::regex;

/// The line that opens an item, as CodeRabbit, Copilot and AutoSkillit write it.
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?x)\A(?:
            (?:Line\ range\ hint\ )? `L?(?<from>[0-9]+)(?:-L?(?<to>[0-9]+))?`:
          | \*\*`?(?<path>[^*`:\n]+):(?<first>[0-9]+)(?:-(?<last>[0-9]+))?`?\*\*
          | [-*]\ \*\*L(?<start>[0-9]+|\?|None)(?:-L?(?<end>[0-9]+))?\*\*
        )",
    )
});
/// A file's name, as a summary with a count or on a line of its own.
static FILE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?x)\A(?:
            (?<summary>[^\ ][^\n]*?)(?:-[0-9]+-[0-9]+)?\ \([0-9]+\)
          | (?:\*\*|\#+\ )`?(?<heading>[^\ *`]*[./][^\ *`]+|[A-Z][a-z]+file)`?(?:\*\*)?:?
        )\z",
    )
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    OutsideDiff,
    /// Nitpicks, minor comments, and those that the bot itself doubts.
    Minor,
    Suppressed,
    /// Critical or major comments that the bot had no room to post.
    Overflow,
}

#[derive(Debug, PartialEq)]
pub struct Item {
    pub section: Section,
    /// Where it starts in the body, from 1.
    pub line: u32,
    pub anchor: Option<Anchor>,
    /// Its Markdown, after the line numbers.
    pub text: String,
}

impl Section {
    fn titled(title: &str) -> Option<Self> {
        let title = title.to_lowercase();
        let sections = [
            ("outside diff range and nitpick", Self::Minor),
            ("outside diff range", Self::OutsideDiff),
            ("nitpick comments", Self::Minor),
            ("minor comments", Self::Minor),
            ("suppressed comments", Self::Suppressed),
            ("comments suppressed", Self::Suppressed),
            ("major comments", Self::Overflow),
            ("critical comments", Self::Overflow),
        ];
        sections.into_iter().find(|entry| title.contains(entry.0)).map(|entry| entry.1)
    }
}

pub fn items(body: &str) -> Vec<Item> {
    let mut scan = Scan::default();
    let mut line = 1;
    for block in markup::blocks(body) {
        match block.kind {
            Kind::Open(summary) => scan.open(summary, block.source),
            Kind::Close => scan.close(block.source),
            Kind::Fence | Kind::Comment => scan.extend(block.source),
            Kind::Text => {
                for (text, number) in block.source.split_inclusive('\n').zip(line..) {
                    scan.read_line(text, number);
                }
            }
        }
        line += block.source.matches('\n').count() as u32;
    }
    scan.finish_item();
    scan.items
}

#[derive(Default)]
struct Scan {
    /// How many `<details>` are open.
    depth: usize,
    /// The open section, and the depth of its contents.
    section: Option<(Section, usize)>,
    path: String,
    item: Option<Draft>,
    items: Vec<Item>,
}

struct Draft {
    item: Item,
    depth: usize,
    /// It sits in a callout, so each of its lines starts with `>`.
    is_quoted: bool,
    /// It is an entry of a list, and ends at a blank line.
    is_bullet: bool,
}

impl Scan {
    fn open(&mut self, summary: &str, source: &str) {
        self.depth += 1;
        if let Some(section) = Section::titled(summary) {
            self.start_section(Some(section));
        } else if self.item.is_some() {
            self.extend(source);
        } else if let Some(path) = file(summary) {
            self.path = path.to_owned();
        }
    }

    fn close(&mut self, source: &str) {
        if self.item.as_ref().is_some_and(|draft| draft.depth < self.depth) {
            self.extend(source);
        } else {
            self.finish_item();
            self.section.take_if(|&mut (_, depth)| depth >= self.depth);
        }
        self.depth = self.depth.saturating_sub(1);
    }

    fn start_section(&mut self, section: Option<Section>) {
        self.finish_item();
        self.section = section.map(|section| (section, self.depth));
        self.path.clear();
    }

    fn read_line(&mut self, source: &str, number: u32) {
        if self.item.as_ref().is_some_and(|draft| draft.depth < self.depth) {
            return self.extend(source);
        }
        let text = markup::unquoted(source).trim_end();
        let is_heading = text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
        let is_title = is_heading || (text.starts_with("**") && self.item.is_none());
        if let Some(item) = self.item_opened_by(text, number) {
            self.finish_item();
            let is_quoted = source.trim_start().starts_with('>');
            self.item = Some(Draft {
                item,
                depth: self.depth,
                is_quoted,
                is_bullet: text.starts_with("- "),
            });
        } else if let Some(section) = is_title.then(|| Section::titled(text)).flatten() {
            self.start_section(Some(section));
        } else if let Some(path) = text.starts_with(['*', '#']).then(|| file(text)).flatten() {
            self.finish_item();
            self.path = path.to_owned();
        } else if is_heading && self.depth == 0 {
            self.start_section(None);
        } else if text == "---"
            || (text.is_empty() && self.item.as_ref().is_some_and(|draft| draft.is_bullet))
        {
            self.finish_item();
        } else {
            self.extend(source);
        }
    }

    fn item_opened_by(&self, text: &str, line: u32) -> Option<Item> {
        let found = ITEM.captures(text)?;
        let rest = text[found.get(0)?.end()..].trim_start();
        // AutoSkillit also lists findings under no section, when it could post none of them.
        let is_rated = found.name("start").is_some() && rest.starts_with('[') && self.depth == 0;
        let section = self.section.map(|open| open.0).or(is_rated.then_some(Section::Overflow))?;
        let number = |names: [&str; 3]| {
            names.iter().find_map(|name| found.name(name)?.as_str().parse::<u32>().ok())
        };
        let first = number(["from", "first", "start"]);
        let last = number(["to", "last", "end"]).or(first);
        let path = found.name("path").map_or(&*self.path, |path| path.as_str());
        let anchor = (!path.is_empty()).then(|| Anchor {
            path: path.to_owned(),
            original_line: last,
            original_start_line: first.filter(|_| first < last),
            ..Anchor::default()
        });
        Some(Item { section, line, anchor, text: format!("{rest}\n") })
    }

    fn extend(&mut self, source: &str) {
        if let Some(draft) = &mut self.item {
            draft.item.text.push_str(source);
        }
    }

    fn finish_item(&mut self) {
        let Some(Draft { mut item, is_quoted, .. }) = self.item.take() else { return };
        let lines = item.text.lines().map(|line| match line.strip_prefix('>') {
            Some(rest) if is_quoted => rest.strip_prefix(' ').unwrap_or(rest),
            _ => line,
        });
        let text = lines.collect::<Vec<_>>().join("\n");
        let text = text.trim().trim_end_matches("</blockquote>").trim_end();
        item.text = text.strip_prefix("* ").unwrap_or(text).to_owned();
        if !item.text.is_empty() {
            self.items.push(item);
        }
    }
}

fn file(text: &str) -> Option<&str> {
    let found = FILE.captures(text)?;
    Some(found.name("summary").or(found.name("heading"))?.as_str())
}

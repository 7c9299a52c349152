//! Builds the tree from the parser's events, within fixed bounds.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::{Flaw, Map, Scalar, Yaml, is_reserved};

const NODE_LIMIT: usize = 2_000_000;
/// What anchors and aliases may copy in all, in the units of [`Size::weight`].
const COPY_LIMIT: usize = 16 << 20;
/// About the bytes that a node takes, beside its text.
const NODE_WEIGHT: usize = 64;

pub struct Document {
    pub root: Map,
    /// The tree does not hold them.
    pub has_comments: bool,
}

/// Reads one mapping, in YAML or JSON, that is nested at most `depth_limit` deep.
pub fn parse(text: &str, depth_limit: usize) -> Result<Document, Flaw> {
    let text = text.trim_start_matches('\u{FEFF}');
    let mut reader = Reader::new(text, depth_limit);
    let outcome = reader.document();
    // JSON allows a few characters in strings that YAML allows only as escapes.
    if reader.is_malformed && serde_json::from_str::<Value>(text).is_ok() {
        return Reader::new(&escape_for_yaml(text), depth_limit).document();
    }
    outcome
}

fn escape_for_yaml(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            '\t' => escaped.push(' '),
            '\u{7F}'..='\u{9F}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => {
                escaped += &format!("\\u{:04X}", u32::from(c));
            }
            c => escaped.push(c),
        }
    }
    escaped
}

#[derive(Clone, Copy)]
struct Size {
    weight: usize,
    height: usize,
}

impl Size {
    fn hold(&mut self, child: Self) {
        self.weight += child.weight;
        self.height = self.height.max(child.height + 1);
    }
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    line: u32,
    anchors: HashMap<usize, (Yaml, Size)>,
    depth_limit: usize,
    nodes: usize,
    copied: usize,
    has_comments: bool,
    is_malformed: bool,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, depth_limit: usize) -> Self {
        Self {
            events: Parser::new_from_str(text),
            line: 1,
            anchors: HashMap::new(),
            depth_limit,
            nodes: 0,
            copied: 0,
            has_comments: false,
            is_malformed: false,
        }
    }

    fn document(&mut self) -> Result<Document, Flaw> {
        let mut root = None;
        while let Some(event) = self.next()? {
            let line = Some(self.line);
            match self.node(event, 0)?.0 {
                blank if blank.is_blank() => {}
                _ if root.is_some() => return Err(Flaw::at(line, "a second document starts")),
                Yaml::Map(map) => root = Some(map),
                _ => return Err(Flaw::at(line, "it is not a mapping of names to values")),
            }
        }
        let root = root.ok_or(Flaw::at(Some(1), "it is empty"))?;
        Ok(Document { root, has_comments: self.has_comments })
    }

    /// The start of the next node. None at the end of a list, a mapping or the text.
    fn next(&mut self) -> Result<Option<Event<'a>>, Flaw> {
        for step in self.events.by_ref() {
            let (event, span) = step.map_err(|error| {
                self.is_malformed = true;
                Flaw::at(error.marker().line().try_into().ok(), error.info())
            })?;
            self.line = span.start.line().try_into().unwrap_or(u32::MAX);
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                Event::Comment { .. } => self.has_comments = true,
                event if event.is_node() => return Ok(Some(event)),
                _ => {}
            }
        }
        Ok(None)
    }

    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<(Yaml, Size), Flaw> {
        self.nodes += 1;
        if self.nodes > NODE_LIMIT {
            return Err(self.flaw(format!("it has more than {NODE_LIMIT} values")));
        }
        self.allow_depth(depth)?;
        let (anchor, tag) = (event.anchor_id(), event.tag().map(spelling));
        let mut size =
            Size { weight: NODE_WEIGHT + tag.as_ref().map_or(0, String::len), height: 0 };
        let node = match event {
            Event::Scalar { value, style, .. } => {
                size.weight += value.len();
                let is_text = matches!(tag.as_deref(), Some("!" | "!!str"));
                Yaml::Scalar(scalar(
                    value.into_owned(),
                    matches!(style, ScalarStyle::Plain { .. }) && !is_text,
                ))
            }
            Event::SequenceStart { .. } => {
                let mut items = Vec::new();
                while let Some(event) = self.next()? {
                    items.push(self.child(event, depth, &mut size)?);
                }
                Yaml::List(items)
            }
            Event::MappingStart { .. } => Yaml::Map(self.map(depth, &mut size)?),
            alias => {
                let target = alias.alias_id().and_then(|id| self.anchors.get(&id)).cloned();
                let (node, size) = target.ok_or_else(|| self.flaw("an alias holds itself"))?;
                self.allow_depth(depth + size.height)?;
                self.allow_copy(size)?;
                return Ok((node, size));
            }
        };
        let node = match tag.filter(|tag| !matches!(&**tag, "!" | "!!str" | "!!seq" | "!!map")) {
            Some(tag) => Yaml::Tagged(tag, Box::new(node)),
            None => node,
        };
        if let Some(anchor) = anchor {
            self.allow_copy(size)?;
            self.anchors.insert(anchor, (node.clone(), size));
        }
        Ok((node, size))
    }

    fn child(&mut self, event: Event<'a>, depth: usize, parent: &mut Size) -> Result<Yaml, Flaw> {
        let (node, size) = self.node(event, depth + 1)?;
        parent.hold(size);
        Ok(node)
    }

    fn map(&mut self, depth: usize, size: &mut Size) -> Result<Map, Flaw> {
        let mut map = Map { entries: Vec::new(), line: Some(self.line) };
        let (mut keys, mut merged) = (HashSet::new(), Vec::new());
        while let Some(event) = self.next()? {
            let is_merge = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let Yaml::Scalar(key) = self.child(event, depth, size)? else {
                return Err(self.flaw("a key is not a name"));
            };
            if !keys.insert(key.text.clone()) {
                return Err(self.flaw(format!("the key `{}` is there twice", key.text)));
            }
            let event = self.next()?.ok_or_else(|| self.flaw("a key has no value"))?;
            match self.child(event, depth, size)? {
                Yaml::List(sources) if is_merge => merged = sources,
                source if is_merge => merged = vec![source],
                value => map.entries.push((key, value)),
            }
        }
        for source in merged {
            let Yaml::Map(source) = source else {
                return Err(Flaw::at(map.line, "`<<` takes only mappings"));
            };
            map.entries
                .extend(source.entries.into_iter().filter(|it| keys.insert(it.0.text.clone())));
        }
        Ok(map)
    }

    fn allow_depth(&self, depth: usize) -> Result<(), Flaw> {
        if depth > self.depth_limit {
            return Err(self.flaw(format!("it is nested more than {} deep", self.depth_limit)));
        }
        Ok(())
    }

    fn allow_copy(&mut self, size: Size) -> Result<(), Flaw> {
        self.copied += size.weight;
        if self.copied > COPY_LIMIT {
            return Err(self.flaw(format!("its aliases repeat more than {} MiB", COPY_LIMIT >> 20)));
        }
        Ok(())
    }

    fn flaw(&self, message: impl Into<String>) -> Flaw {
        Flaw::at(Some(self.line), message)
    }
}

fn scalar(text: String, is_unquoted: bool) -> Scalar {
    if is_unquoted && text.is_empty() {
        return Scalar { text: "null".into(), is_bare: true };
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let is_figure =
        unsigned.strip_prefix('.').unwrap_or(unsigned).starts_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-._: ".contains(c))
            && !text.ends_with(':');
    let is_limit = [".inf", ".nan"].iter().any(|word| word.eq_ignore_ascii_case(unsigned));
    Scalar { is_bare: is_unquoted && (is_figure || is_limit || is_reserved(&text)), text }
}

/// A tag as it can be written without the document's `%TAG` lines.
fn spelling(tag: &Tag) -> String {
    let whole = format!("{}{}", tag.handle(), tag.suffix());
    match whole.strip_prefix("tag:yaml.org,2002:") {
        Some(suffix) => format!("!!{suffix}"),
        None if whole.starts_with('!') => whole,
        None => format!("!<{whole}>"),
    }
}

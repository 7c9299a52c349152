//! The YAML at the top of a main file.

use std::collections::HashMap;
use std::ops::Range;

use docket_text::abridged;
use serde_json::{Map, Value};
use serde_saphyr::NonFiniteFloatPolicy;

/// With aliases expanded.
const MOST_NODES: usize = 10_000;
/// The line of the file on which the YAML starts.
const FIRST_LINE: usize = 2;
/// In characters. The parser's message may quote a whole line of the file.
const LONGEST_CAUSE: usize = 120;

pub struct Document {
    pub frontmatter: Result<Frontmatter, Fault>,
    /// The offset at which the Markdown starts.
    pub body: usize,
}

pub enum Fault {
    Unopened,
    Unclosed,
    Invalid { line: usize, cause: String },
}

pub struct Frontmatter {
    pub values: Map<String, Value>,
    /// The keys whose values could be read only in quotes.
    pub requoted: Vec<String>,
    lines: HashMap<String, Range<usize>>,
}

impl Document {
    pub fn parse(text: &str) -> Self {
        let mut end = 0;
        let mut delimiters = text.split_inclusive('\n').map(|line| {
            end += line.len();
            (line.trim_end() == "---").then_some(end - line.len()..end)
        });
        let Some(opening) = delimiters.next().flatten() else {
            return Self { frontmatter: Err(Fault::Unopened), body: 0 };
        };
        let Some(closing) = delimiters.flatten().next() else {
            return Self { frontmatter: Err(Fault::Unclosed), body: 0 };
        };
        Self {
            frontmatter: Frontmatter::parse(&text[opening.end..closing.start]),
            body: closing.end,
        }
    }

    pub fn keys(&self) -> Option<&Frontmatter> {
        self.frontmatter.as_ref().ok()
    }

    /// A key's trimmed value, if that is a string and not blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        Some(self.keys()?.get(key)?.as_str()?.trim()).filter(|text| !text.is_empty())
    }

    /// The line of a top-level key, or else the first.
    pub fn line(&self, key: &str) -> usize {
        self.lines(key).start.max(1)
    }

    /// The lines of a top-level key and its value.
    pub fn lines(&self, key: &str) -> Range<usize> {
        self.keys().and_then(|keys| keys.lines.get(key)).cloned().unwrap_or_default()
    }
}

impl Frontmatter {
    fn parse(yaml: &str) -> Result<Self, Fault> {
        let lines: Vec<_> = yaml.lines().collect();
        let entries = entries(&lines);
        let mut requoted = Vec::new();
        let value = load(yaml).or_else(|_| load(&requote(&lines, &entries, &mut requoted)))?;
        let Value::Object(values) = value else {
            return Err(Fault::Invalid { line: 1, cause: "it is not a map of keys".into() });
        };
        let in_file = |at: Range<usize>| at.start + FIRST_LINE..at.end + FIRST_LINE;
        let lines = entries.into_iter().map(|entry| (entry.key.into(), in_file(entry.lines)));
        Ok(Self { values, requoted, lines: lines.collect() })
    }

    /// A key without a value is as good as absent.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key).filter(|value| !value.is_null())
    }
}

/// A top-level key as it is written.
struct Entry<'a> {
    key: &'a str,
    /// What follows the colon on the key's own line.
    value: &'a str,
    lines: Range<usize>,
}

fn entries<'a>(lines: &[&'a str]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry<'_>> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_inner = line.starts_with([' ', '\t', '-']);
        match line.split_once(':') {
            Some((key, value)) if !is_inner && !line.starts_with('#') => {
                let key = key.trim().trim_matches(['"', '\'']);
                entries.push(Entry { key, value, lines: index..index + 1 });
            }
            _ if is_inner => entries.last_mut().into_iter().for_each(|it| it.lines.end = index + 1),
            _ => {}
        }
    }
    entries
}

/// The YAML with each bare value that fails on its own in quotes, and every line where it was.
fn requote(lines: &[&str], entries: &[Entry<'_>], requoted: &mut Vec<String>) -> String {
    let mut repaired: Vec<_> = lines.iter().map(|&line| line.to_owned()).collect();
    for Entry { key, value, lines: at } in entries.iter().take(MOST_NODES) {
        // Quoting an anchor would pass a document off as sound that is too large once expanded.
        let is_bare = value.starts_with([' ', '\t'])
            && value.trim_start().starts_with(|c| !"\"'|>&#".contains(c));
        if is_bare && load(&lines[at.clone()].join("\n")).is_err() {
            let parts = [value].into_iter().chain(&lines[at.clone()][1..]).map(|part| part.trim());
            let text = Value::from(parts.collect::<Vec<_>>().join(" "));
            repaired[at.clone()].fill(String::new());
            repaired[at.start] = format!("{}: {text}", Value::from(*key));
            requoted.push((*key).into());
        }
    }
    repaired.join("\n") + "\n"
}

fn load(yaml: &str) -> Result<Value, Fault> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_nodes: MOST_NODES },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_NODES },
        strict_booleans: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(yaml, options).map_err(|error| {
        let line = error.location().map_or(0, |at| at.line() as usize) + FIRST_LINE - 1;
        // The parser's own line numbers start after the delimiter.
        let told = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let cause = told.rsplit_once(" at line ").map_or(&*told, |(cause, _)| cause);
        Fault::Invalid { line, cause: abridged(cause, LONGEST_CAUSE) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(yaml: &str) -> Document {
        Document::parse(&format!("---\n{yaml}\n---\nBody"))
    }

    #[test]
    fn a_value_that_fails_alone_is_read_whole() {
        let document = parse("name: no\ndescription: Use when: \"a\"\n  or b\nlist: [a, b]");
        assert_eq!(document.text("description"), Some("Use when: \"a\" or b"));
        assert_eq!(document.text("name"), Some("no"));
        assert_eq!(document.keys().unwrap().requoted, ["description"]);
        assert!(document.keys().unwrap().values["list"].is_array());
        assert_eq!(document.line("list"), 5);
    }

    #[test]
    fn what_the_retry_cannot_mend_is_invalid_at_its_line() {
        for (yaml, expected) in [("a: 1\nb: 2\na: 3", 4), ("- a", 1), ("", 1), ("a:\n  b: c: d", 3)]
        {
            let Err(Fault::Invalid { line, .. }) = parse(yaml).frontmatter else {
                panic!("{yaml}")
            };
            assert_eq!(line, expected, "{yaml}");
        }
    }

    #[test]
    fn aliases_expand_only_so_far() {
        let level = |n| format!("k{n}: &k{n} [{}]\n", vec![format!("*k{}", n - 1); 9].join(","));
        let with_levels =
            |count| format!("k0: &k0 a\n{}", (1..=count).map(level).collect::<String>());
        assert!(parse(&with_levels(2)).keys().is_some());
        assert!(parse(&with_levels(12)).keys().is_none());
    }
}

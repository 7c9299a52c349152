//! The YAML at the top of a Markdown file, which people and models often get slightly wrong.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Map, Value};
use serde_saphyr::NonFiniteFloatPolicy;

use crate::{abridged, one_line};

/// With aliases expanded.
const MOST_NODES: usize = 10_000;
/// In bytes. [`Scalars`] reads anything longer line by line.
const LONGEST_YAML_OF_SCALARS: usize = 64 << 10;
/// Lines count from 1, and the first is the opening `---`.
const FIRST_LINE: usize = 2;
/// In characters. The parser's message may quote a whole line of the file.
const LONGEST_CAUSE: usize = 120;

#[derive(Debug, PartialEq)]
pub enum Fault {
    Unopened,
    Unclosed,
    Invalid { line: usize, cause: String },
}

/// The YAML between a first line `---` and the next such line, and the offset after that.
pub fn split(text: &str) -> Result<(&str, usize), Fault> {
    let mut end = 0;
    let mut delimiters = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (line.trim_end() == "---").then_some(end - line.len()..end)
    });
    let opening = delimiters.next().flatten().ok_or(Fault::Unopened)?;
    let closing = delimiters.flatten().next().ok_or(Fault::Unclosed)?;
    Ok((&text[opening.end..closing.start], closing.end))
}

/// Frontmatter with its types, for judging it.
pub struct Frontmatter {
    pub values: Map<String, Value>,
    /// The keys whose values could be read only in quotes.
    pub requoted: Vec<String>,
    entries: HashMap<String, Entry>,
}

impl Frontmatter {
    pub fn parse(yaml: &str) -> Result<Self, Fault> {
        let lines: Vec<_> = yaml.lines().collect();
        let entries = entries(&lines);
        let mut requoted = Vec::new();
        let value = load(yaml).or_else(|_| load(&requote(&lines, &entries, &mut requoted)))?;
        let Value::Object(values) = value else {
            return Err(Fault::Invalid { line: 1, cause: "it is not a map of keys".into() });
        };
        Ok(Self { values, requoted, entries: entries.into_iter().collect() })
    }

    /// A key without a value is as good as absent.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key).filter(|value| !value.is_null())
    }

    /// The lines of the file that hold a top-level key and its value.
    pub fn lines(&self, key: &str) -> Option<Range<usize>> {
        let lines = &self.entries.get(key)?.lines;
        Some(lines.start + FIRST_LINE..lines.end + FIRST_LINE)
    }
}

/// Frontmatter as text, for getting what can be had from it. `08` and `1.10` stay as written.
///
/// What is not valid YAML is read as `key: value` lines, with keys in any letter case.
pub struct Scalars {
    values: Option<Value>,
    entries: Vec<(String, Entry)>,
}

impl Scalars {
    pub fn read(yaml: &str) -> Self {
        let loaded = (yaml.len() <= LONGEST_YAML_OF_SCALARS).then(|| load(yaml).ok());
        let values = loaded.flatten().filter(Value::is_object);
        let mut lines = Vec::from_iter(yaml.lines());
        if values.is_none() {
            // Without a closing `---` the body follows, and its lists are no part of the last value.
            let mut is_in_value = false;
            lines.retain(|line| {
                let is_indented = line.starts_with([' ', '\t']);
                let is_key = !line.starts_with(['-', '#']) && line.contains(':');
                is_in_value = if is_indented { is_in_value } else { is_key };
                is_in_value
            });
        }
        Self { values, entries: entries(&lines) }
    }

    /// A top-level value on one line, unless it is null or blank.
    pub fn get(&self, key: &str) -> Option<String> {
        let is_key =
            |own: &str| own == key || self.values.is_none() && own.eq_ignore_ascii_case(key);
        let entry = self.entries.iter().rfind(|(own, _)| is_key(own)).map(|(_, entry)| entry);
        let text = match &self.values {
            None => one_line(entry?.scalar()?),
            Some(values) => match (values.get(key)?, entry.and_then(Entry::bare_word)) {
                (Value::Null, _) => return None,
                (_, Some(written)) => written.into(),
                (Value::String(text), None) => one_line(text),
                (Value::Array(_) | Value::Object(_), None) => one_line(entry?.scalar()?),
                (other, None) => other.to_string(),
            },
        };
        Some(text).filter(|text| !text.is_empty())
    }
}

/// A top-level key as it is written.
struct Entry {
    /// All that follows the colon, with its lines joined.
    value: String,
    /// From 0, in the YAML.
    lines: Range<usize>,
}

impl Entry {
    /// The value if it is one bare word, which YAML may have taken for a number.
    fn bare_word(&self) -> Option<&str> {
        let word = self.value.split(" #").next()?.trim_end();
        let is_bare = word.starts_with(|c| !"\"'|>&*!#".contains(c));
        (is_bare && !word.contains(char::is_whitespace)).then_some(word)
    }

    /// The value without its quotes, block mark or comment.
    fn scalar(&self) -> Option<&str> {
        let value = &*self.value;
        let quoted = ['"', '\''].into_iter().find_map(|quote| {
            let (inside, after) = value.strip_prefix(quote)?.rsplit_once(quote)?;
            (after.is_empty() || after.trim_start().starts_with('#')).then_some(inside)
        });
        quoted.or_else(|| match value.split_once(' ') {
            Some(("|" | "|-" | ">" | ">-", block)) => Some(block),
            _ => {
                let plain = value.split_once(" # ").map_or(value, |(plain, _)| plain.trim_end());
                Some(plain).filter(|&plain| !matches!(plain, "~" | "null"))
            }
        })
    }
}

fn entries(lines: &[&str]) -> Vec<(String, Entry)> {
    let mut entries: Vec<(String, Entry)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if line.starts_with([' ', '\t', '-']) {
            if let Some((_, entry)) = entries.last_mut() {
                let space = if entry.value.is_empty() { "" } else { " " };
                entry.value.extend([space, line.trim()]);
                entry.lines.end = index + 1;
            }
        } else if let Some((key, value)) = line.split_once(':').filter(|_| !line.starts_with('#')) {
            let entry = Entry { value: value.trim().into(), lines: index..index + 1 };
            entries.push((key.trim().trim_matches(['"', '\'']).into(), entry));
        }
    }
    entries
}

/// The YAML with each bare value that fails on its own in quotes, and every line where it was.
fn requote(lines: &[&str], entries: &[(String, Entry)], requoted: &mut Vec<String>) -> String {
    let mut repaired: Vec<_> = lines.iter().map(|&line| line.to_owned()).collect();
    for (key, Entry { lines: at, .. }) in entries.iter().take(MOST_NODES) {
        let (_, value) = lines[at.start].split_once(':').unwrap_or_default();
        // Quoting an anchor would pass a document off as sound that is too large once expanded.
        let is_bare = value.starts_with([' ', '\t'])
            && value.trim_start().starts_with(|c| !"\"'|>&#".contains(c));
        if is_bare && load(&lines[at.clone()].join("\n")).is_err() {
            let parts = [value].into_iter().chain(lines[at.clone()][1..].iter().copied());
            let text = Value::from(parts.map(str::trim).collect::<Vec<_>>().join(" "));
            repaired[at.clone()].fill(String::new());
            repaired[at.start] = format!("{}: {text}", Value::from(&**key));
            requoted.push(key.clone());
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

    #[test]
    fn the_first_line_must_open_it() {
        assert_eq!(split("---\r\na: 1\r\n--- \r\nBody"), Ok(("a: 1\r\n", 17)));
        assert_eq!(split("\n---\na: 1\n---\n"), Err(Fault::Unopened));
        assert_eq!(split("---\na: 1\n"), Err(Fault::Unclosed));
    }

    #[test]
    fn a_value_that_fails_alone_is_read_whole() {
        let keys =
            Frontmatter::parse("name: no\ndescription: Use when: \"a\"\n  or b\nlist: [a, b]")
                .unwrap();
        assert_eq!(keys.values["description"], "Use when: \"a\" or b");
        assert_eq!(keys.values["name"], "no");
        assert_eq!(keys.requoted, ["description"]);
        assert!(keys.values["list"].is_array());
        assert_eq!([keys.lines("description"), keys.lines("list")], [Some(3..5), Some(5..6)]);
    }

    #[test]
    fn what_the_retry_cannot_mend_is_invalid_at_its_line() {
        for (yaml, expected) in [("a: 1\nb: 2\na: 3", 4), ("- a", 1), ("", 1), ("a:\n  b: c: d", 3)]
        {
            let Err(Fault::Invalid { line, .. }) = Frontmatter::parse(yaml) else {
                panic!("{yaml}")
            };
            assert_eq!(line, expected, "{yaml}");
        }
    }

    #[test]
    fn valid_and_invalid_yaml_give_the_same_scalars() {
        let common = "a: 08\nb: 1.10\nc: no\nd: \"x y\" # why\ne: failed # for now\n\
                      f: >\n  too\n  slow\ng: 1e999\nh: null\ni: ''\n";
        for other in ["list: [a, b]", "stat: files: 3", "a: 08", "no key at all"] {
            let keys = Scalars::read(&format!("{common}{other}\n"));
            let found = ["a", "b", "c", "d", "e", "f", "g"].map(|key| keys.get(key).unwrap());
            assert_eq!(
                found,
                ["08", "1.10", "no", "x y", "failed", "too slow", "1e999"],
                "{other}"
            );
            assert_eq!(["h", "i", "j"].map(|key| keys.get(key)), [None, None, None], "{other}");
        }
    }

    #[test]
    fn a_body_after_unclosed_keys_is_no_part_of_the_last() {
        for body in ["\n# Slice 1\n- src/a.ts\n", "- src/a.ts\n  and b\n", "\nSome text\n  more\n"]
        {
            let keys = Scalars::read(&format!("kind: slice: 1\nstatus: failed\n{body}"));
            assert_eq!(keys.get("status").as_deref(), Some("failed"), "{body}");
        }
    }

    #[test]
    fn brackets_stay_as_written() {
        let keys = Scalars::read("a: [auth and sessions]\nb: {to do}");
        assert_eq!(
            ["a", "b"].map(|key| keys.get(key).unwrap()),
            ["[auth and sessions]", "{to do}"]
        );
    }

    #[test]
    fn valid_yaml_has_its_escapes_aliases_and_comments() {
        let keys =
            Scalars::read("a: &x \"\\u00e9\"\nb: *x\nc: failed #why\nd: 08 #why\ne: 1\n  # why");
        let found = ["a", "b", "c", "d", "e"].map(|key| keys.get(key).unwrap());
        assert_eq!(found, ["é", "é", "failed", "08", "1"]);
    }

    #[test]
    fn aliases_and_nesting_expand_only_so_far() {
        let level = |n| format!("k{n}: &k{n} [{}]\n", vec![format!("*k{}", n - 1); 9].join(","));
        let levels = |count| format!("k0: &k0 a\n{}", (1..=count).map(level).collect::<String>());
        assert!(Frontmatter::parse(&levels(2)).is_ok());
        let nested = format!("a:\n  {}{}\n", "[".repeat(20_000), "]".repeat(20_000));
        let repeated = format!("a: &a {}\nb:\n{}", "x".repeat(100_000), "- *a\n".repeat(4000));
        for yaml in [levels(12), nested, repeated] {
            assert!(Frontmatter::parse(&yaml).is_err());
            let keys = Scalars::read(&format!("{yaml}Kind: slice"));
            assert_eq!(keys.get("kind").as_deref(), Some("slice"));
        }
    }
}

//! What a caller sends, as text or as an object, and the fields in it.

use std::borrow::Cow;

use docket_proto::gates::{INPUT_LIMIT, Reason};
use docket_text::abridged;
use serde_json::Value;

use super::refusal::Refusal;
use super::store::RunId;
use super::vocabulary::Word;
use super::yaml::{self, Flaw, Map, Yaml};

/// Well below a run file's limit, as parts of the input are stored a few levels down.
const DEPTH_LIMIT: usize = 32;
/// In characters, of a wrong value that a message repeats.
const LONGEST_QUOTE: usize = 60;

/// A string is a document's text. Both forms pass the same reader, and so the same limits.
pub fn read(input: &Value) -> Result<Map, Refusal> {
    let text = input.as_str().map_or_else(|| Cow::Owned(input.to_string()), Cow::Borrowed);
    if text.len() > INPUT_LIMIT {
        return Err(invalid(Flaw::at(
            None,
            format!("it is larger than {} MiB", INPUT_LIMIT >> 20),
        )));
    }
    Ok(yaml::parse(unfenced(&text), DEPTH_LIMIT).map_err(invalid)?.root)
}

/// Language models like to wrap a whole answer in a Markdown fence. Lines keep their numbers.
fn unfenced(text: &str) -> &str {
    let fenced = text.trim_start_matches('\u{FEFF}').strip_prefix("```");
    let inside = fenced.and_then(|rest| rest.trim_end().strip_suffix("```"));
    inside.and_then(|inside| inside.get(inside.find('\n')?..)).unwrap_or(text)
}

pub fn invalid(flaw: Flaw) -> Refusal {
    let message = format!("The input cannot be used: {flaw}. Mend it and send it again.");
    Refusal::new(Reason::InvalidInput, message)
}

pub fn run_id(input: &Map) -> Result<RunId, Refusal> {
    match input.get("run_id") {
        Some(value) => {
            RunId::new(&value.text().map_or_else(|| value.to_json().to_string(), Into::into))
        }
        None => RunId::new(""),
    }
}

pub fn quoted(value: &Yaml) -> String {
    abridged(&value.to_json().to_string(), LONGEST_QUOTE)
}

/// All that is wrong with an input, so that one more try can mend it.
#[derive(Default)]
pub struct Flaws(pub Vec<Flaw>);

impl Flaws {
    pub fn keep<T>(&mut self, read: Result<T, Flaw>) -> Option<T> {
        read.map_err(|flaw| self.0.push(flaw)).ok()
    }

    pub fn optional<T>(&mut self, read: Result<Option<T>, Flaw>) -> Option<T> {
        self.keep(read).flatten()
    }

    /// What `read` makes of the items of the list `key`.
    pub fn each<T>(
        &mut self,
        fields: &Fields<'_>,
        key: &str,
        mut read: impl FnMut(&mut Self, &str, &Yaml) -> Option<T>,
    ) -> Vec<T> {
        let items = self.optional(fields.list(key)).unwrap_or_default().iter().enumerate();
        items.filter_map(|(at, item)| read(self, &format!("{key}[{at}]"), item)).collect()
    }
}

/// A mapping of the input, which names itself in complaints.
pub struct Fields<'a> {
    pub map: &'a Map,
    /// Such as `findings[2].`
    pub path: String,
}

impl<'a> Fields<'a> {
    pub fn top(map: &'a Map) -> Self {
        Self { map, path: String::new() }
    }

    pub fn item(path: &str, item: &'a Yaml) -> Result<Self, Flaw> {
        let map = item.map().ok_or_else(|| Flaw::at(None, format!("`{path}` is not a mapping")))?;
        Ok(Self { map, path: format!("{path}.") })
    }

    /// None if the field is absent or blank. `kind` says what `read` accepts.
    pub fn optional<T>(
        &self,
        key: &str,
        kind: &str,
        read: impl Fn(&'a Yaml) -> Option<T>,
    ) -> Result<Option<T>, Flaw> {
        let Some(value) = self.map.get(key) else { return Ok(None) };
        read(value)
            .map(Some)
            .ok_or_else(|| self.flaw(key, &format!("must be {kind}, not {}", quoted(value))))
    }

    pub fn required<T>(
        &self,
        key: &str,
        read: impl Fn(&Self, &str) -> Result<Option<T>, Flaw>,
    ) -> Result<T, Flaw> {
        read(self, key)?.ok_or_else(|| self.flaw(key, "is missing"))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, Flaw> {
        self.optional(key, "text", |value| value.text().map(str::to_owned))
    }

    pub fn texts(&self, key: &str) -> Result<Option<Vec<String>>, Flaw> {
        self.optional(key, "a list of names", Yaml::texts)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, Flaw> {
        self.optional(key, "true or false", Yaml::flag)
    }

    pub fn amount(&self, key: &str) -> Result<Option<f64>, Flaw> {
        let read = |value: &Yaml| value.text()?.parse().ok().filter(|it: &f64| *it >= 0.0);
        self.optional(key, "a number that is not negative", read)
    }

    pub fn list(&self, key: &str) -> Result<Option<&'a [Yaml]>, Flaw> {
        self.optional(key, "a list", Yaml::list)
    }

    pub fn word<W: Word>(&self, key: &str) -> Result<Option<W>, Flaw> {
        let words: Vec<_> = W::spellings().map(|(spelling, _)| spelling).collect();
        self.optional(key, &format!("one of {}", words.join(", ")), W::read)
    }

    pub fn flaw(&self, key: &str, complaint: &str) -> Flaw {
        // The line of the whole document would only mislead.
        let line = self.map.line.filter(|_| !self.path.is_empty());
        Flaw::at(line, format!("`{}{key}` {complaint}", self.path))
    }
}

//! YAML as a tree that remembers how scalars were spelled.
//!
//! A run file is shared with other writers, so a rewrite must not turn their `007` into 7, their
//! `no` into false or their `1.10` into 1.1, as a trip through serde's data model would.

mod read;
mod write;

use std::collections::HashSet;
use std::fmt;

use serde_json::{Number, Value};

pub use self::read::{Document, parse};
pub use self::write::emit;

#[derive(Clone, Debug, PartialEq)]
pub enum Yaml {
    Scalar(Scalar),
    List(Vec<Yaml>),
    Map(Map),
    Tagged(String, Box<Yaml>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    text: String,
    /// Unquoted, and to some reader a number, a time, a boolean or null. It is written back so.
    is_bare: bool,
}

/// Keys are unique, and keep their order.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Vec<(Scalar, Yaml)>,
    /// Where it starts in its file, from 1.
    pub line: Option<u32>,
}

/// What is wrong with a document, and where.
#[derive(Debug)]
pub struct Flaw {
    pub line: Option<u32>,
    pub message: String,
}

impl Flaw {
    pub fn at(line: Option<u32>, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl Scalar {
    fn quoted(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_bare: false }
    }

    fn is_null(&self) -> bool {
        self.is_bare && matches!(&*self.text, "~" | "null" | "Null" | "NULL")
    }

    /// Only what JSON spells the same way stops being text.
    fn to_json(&self) -> Value {
        let number = || self.text.parse().ok().filter(|it: &Number| it.to_string() == self.text);
        match &*self.text {
            text if !self.is_bare => text.into(),
            _ if self.is_null() => Value::Null,
            "true" | "True" | "TRUE" => true.into(),
            "false" | "False" | "FALSE" => false.into(),
            text => number().map_or_else(|| text.into(), Value::Number),
        }
    }
}

impl Yaml {
    pub fn untagged(&self) -> &Self {
        match self {
            Self::Tagged(_, inner) => inner,
            other => other,
        }
    }

    /// Null, or a scalar with nothing but spaces.
    pub fn is_blank(&self) -> bool {
        matches!(self.untagged(), Self::Scalar(_)) && self.text().is_none()
    }

    /// A scalar as it is spelled, trimmed, unless it is blank.
    pub fn text(&self) -> Option<&str> {
        let Self::Scalar(scalar) = self.untagged() else { return None };
        Some(scalar.text.trim()).filter(|text| !text.is_empty() && !scalar.is_null())
    }

    /// A boolean, in the spellings of YAML 1.1 too.
    pub fn flag(&self) -> Option<bool> {
        match &*self.text()?.to_ascii_lowercase() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self.untagged() { Some(items) } else { None }
    }

    pub fn map(&self) -> Option<&Map> {
        if let Self::Map(map) = self.untagged() { Some(map) } else { None }
    }

    /// A list of scalars, or just one.
    pub fn texts(&self) -> Option<Vec<String>> {
        let items = self.list().unwrap_or(std::slice::from_ref(self));
        items.iter().map(|item| item.text().map(str::to_owned)).collect()
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::Scalar(scalar) => scalar.to_json(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(map) => map.to_json(),
            Self::Tagged(_, inner) => inner.to_json(),
        }
    }
}

impl From<Value> for Yaml {
    fn from(value: Value) -> Self {
        match value {
            Value::String(text) => Self::Scalar(Scalar::quoted(text)),
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(fields) => Self::Map(fields.into_iter().collect()),
            other => Self::Scalar(Scalar { text: other.to_string(), is_bare: true }),
        }
    }
}

impl Map {
    /// Whatever is under `key`, unless it is blank.
    pub fn get(&self, key: &str) -> Option<&Yaml> {
        self.position(key).map(|at| &self.entries[at].1).filter(|value| !value.is_blank())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// Whether it is text, or a list of texts such as the files that were read.
    pub fn is_stated(&self, key: &str) -> bool {
        self.get(key).and_then(Yaml::texts).is_some_and(|texts| !texts.is_empty())
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Yaml)> {
        self.entries.iter().map(|(key, value)| (&*key.text, value))
    }

    /// A key that is there keeps its place.
    pub fn put(&mut self, key: &str, value: Yaml) {
        match self.position(key) {
            Some(at) => self.entries[at].1 = value,
            None => self.entries.push((Scalar::quoted(key), value)),
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.put(key, value.into().into());
    }

    pub fn remove(&mut self, key: &str) -> Option<Yaml> {
        Some(self.entries.remove(self.position(key)?).1)
    }

    /// Removes what is under `key` if it is blank, or if `read` understands it.
    pub fn take<T>(&mut self, key: &str, read: impl Fn(&Yaml) -> Option<T>) -> Option<T> {
        let understood = match self.get(key) {
            Some(value) => Some(read(value)?),
            None => None,
        };
        self.remove(key);
        understood
    }

    /// Adds the keys of `other` that this lacks.
    pub fn fill(&mut self, other: Self) {
        let own: HashSet<_> = self.iter().map(|(key, _)| key).collect();
        let lacking = other.entries.into_iter().filter(|(key, _)| !own.contains(&*key.text));
        self.entries.extend(lacking.collect::<Vec<_>>());
    }

    /// Adds all of `other`. A key that is taken gets the prefix `original_`, so no value is lost.
    pub fn absorb(&mut self, other: Self) {
        let mut taken: HashSet<_> = self.iter().map(|(key, _)| key.to_owned()).collect();
        for (mut key, value) in other.entries {
            while !taken.insert(key.text.clone()) {
                key = Scalar::quoted(format!("original_{}", key.text));
            }
            self.entries.push((key, value));
        }
    }

    pub fn to_json(&self) -> Value {
        self.iter().map(|(key, value)| (key, value.to_json())).collect()
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.entries.iter().position(|(name, _)| name.text == key)
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

/// The keys must differ.
impl<K: Into<String>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(fields: I) -> Self {
        let entries = fields.into_iter().map(|(key, value)| (Scalar::quoted(key), value.into()));
        Self { entries: entries.collect(), line: None }
    }
}

/// The words that YAML 1.1 or 1.2 takes for a boolean or null.
fn is_reserved(text: &str) -> bool {
    let words = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "~"];
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

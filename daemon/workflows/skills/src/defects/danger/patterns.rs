//! `patterns.toml`, compiled as far as it is needed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use docket_proto::skills::Rule;
use docket_text::{BuiltInRegex, byte_regex};
use regex::bytes::Regex;
use serde::Deserialize;

pub static DANGERS: LazyLock<Dangers> = LazyLock::new(Dangers::load);

pub struct Dangers {
    pub all: Vec<Danger>,
    parts: BTreeMap<String, String>,
    words: AhoCorasick,
    /// For each of those words, its danger.
    owners: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Danger {
    pub rule: Rule,
    #[serde(default)]
    pub is_wording: bool,
    #[serde(default)]
    pub reach: usize,
    words: Vec<String>,
    line: Pattern,
    unless: Option<Pattern>,
    then: Option<Pattern>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Pattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<BuiltInRegex<Regex>>,
}

impl Dangers {
    fn load() -> Self {
        #[derive(Deserialize)]
        struct File {
            parts: BTreeMap<String, String>,
            danger: Vec<Danger>,
        }

        let File { parts, danger: all } =
            toml::from_str(include_str!("patterns.toml")).expect("the patterns are valid");
        let owned =
            all.iter().enumerate().flat_map(|(at, it)| it.words.iter().map(move |word| (at, word)));
        let (owners, words): (Vec<_>, Vec<_>) = owned.unzip();
        // Every byte of every skill passes through it, so it is worth the larger automaton.
        let kind = Some(AhoCorasickKind::DFA);
        let words = AhoCorasick::builder().kind(kind).ascii_case_insensitive(true).build(words);
        Self { words: words.expect("the words are few"), all, parts, owners }
    }

    /// Where each telling word stands, with the number of its danger.
    pub fn suspects<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, usize)> + 'a {
        let starts_a_word = |found: &aho_corasick::Match| {
            let is_letter = |at: usize| text.as_bytes()[at].is_ascii_alphabetic();
            !(found.start() > 0 && is_letter(found.start()) && is_letter(found.start() - 1))
        };
        let found = self.words.find_overlapping_iter(text).filter(starts_a_word);
        found.map(|it| (it.start(), self.owners[it.pattern()]))
    }
}

impl Danger {
    pub fn find(&self, line: &str) -> Option<Range<usize>> {
        let is_harmless = || self.unless.as_ref().is_some_and(|it| it.find(line).is_some());
        self.line.find(line).filter(|_| !is_harmless())
    }

    /// Where its second step is in `text`. Empty if it needs none.
    pub fn sequel(&self, text: &str) -> Option<Range<usize>> {
        self.then.as_ref().map_or(Some(0..0), |then| then.find(text))
    }
}

impl Pattern {
    fn find(&self, text: &str) -> Option<Range<usize>> {
        let found = self.compiled.get_or_init(|| self.compile()).get().find(text.as_bytes())?;
        Some(text.floor_char_boundary(found.start())..text.ceil_char_boundary(found.end()))
    }

    fn compile(&self) -> BuiltInRegex<Regex> {
        let mut source = self.source.clone();
        // A part may hold another.
        for (name, part) in DANGERS.parts.iter().chain(&DANGERS.parts) {
            source = source.replace(&format!("{{{name}}}"), part);
        }
        // A backslash at the end of a line carries a command on.
        let source = source.replace("\n  ", "").replace(".*", r"(?:.|\\\n)*");
        byte_regex(&format!("(?im-u){source}"))
    }
}

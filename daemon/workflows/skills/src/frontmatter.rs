//! A main file as its frontmatter and its body.

use std::ops::Range;

use docket_text::frontmatter::{self, Fault, Frontmatter};
use xxhash_rust::xxh3::xxh3_64;

pub struct Document {
    pub frontmatter: Result<Frontmatter, Fault>,
    /// The offset at which the Markdown starts.
    pub body: usize,
    hash: u64,
}

impl Document {
    pub fn parse(text: &str) -> Self {
        let (frontmatter, body) = match frontmatter::split(text) {
            Ok((yaml, body)) => (Frontmatter::parse(yaml), body),
            Err(fault) => (Err(fault), 0),
        };
        Self { frontmatter, body, hash: xxh3_64(text.as_bytes()) }
    }

    /// False if the file has changed since.
    pub fn is_of(&self, text: &str) -> bool {
        self.hash == xxh3_64(text.as_bytes())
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
        self.keys().and_then(|keys| keys.lines(key)).unwrap_or_default()
    }
}

//! How reviewers word things: loads the patterns and the classes of words in the crate's
//! `wording/` folder. "Word patterns" in `docs/triage.md` describes them.

mod pattern;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use self::pattern::Classes;
pub use self::pattern::{Hit, Lexicon};

/// The text of a file in `wording/`.
macro_rules! embed {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wording/", $path))
    };
}
pub(super) use embed;

/// Literal text that always marks a deferral.
pub const STOCK_PHRASES: [&str; 7] = [
    "Valid observation — flagged for design decision",
    "out of scope for this fix cycle",
    "requires a dedicated cleanup commit",
    "left open for human review",
    "future improvement",
    "beyond this PR's scope",
    "requires team consensus",
];

static CLASSES: LazyLock<Classes> =
    LazyLock::new(|| toml::from_str(embed!("classes.toml")).expect("the classes are valid"));

/// What matching needs of a file. The tests read the rest.
#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow)]
    group: Vec<Group<'a>>,
}

#[derive(Deserialize)]
struct Group<'a> {
    sign: Option<toml::Value>,
    /// Each with its example.
    #[serde(borrow)]
    patterns: Vec<(&'a str, IgnoredAny)>,
}

/// The patterns of `files`, in their order. A hit's value is the `sign` of its pattern's group.
pub fn signs<T: Copy + DeserializeOwned>(files: &[&'static str]) -> Lexicon<T> {
    let entries = files.iter().flat_map(|file| groups(file)).flat_map(|group| {
        let sign = group.sign.expect("the group has a sign");
        let sign: T = sign.try_into().expect("the sign is one that the code knows");
        group.patterns.into_iter().map(move |(pattern, _)| (sign, pattern))
    });
    Lexicon::new(&CLASSES, entries)
}

/// The patterns of a file whose groups all mean the same, and so have no `sign`.
pub fn phrases(file: &'static str) -> Lexicon<()> {
    let patterns = groups(file).into_iter().flat_map(|group| group.patterns);
    Lexicon::new(&CLASSES, patterns.map(|(pattern, _)| ((), pattern)))
}

/// The words of the class that patterns call `@name`.
pub fn class(name: &str) -> impl Iterator<Item = &'static str> {
    CLASSES[name].split_whitespace()
}

fn groups(file: &'static str) -> Vec<Group<'static>> {
    toml::from_str::<File<'_>>(file).expect("the file of patterns is valid").group
}

//! A file's lines, and how alike two lines are.

use std::ops::Range;
use std::sync::OnceLock;

use docket_core::git::objects::{Content, Objects};
use docket_core::lines;
use docket_proto::Result;
use docket_text::{Overlap, TermId, lowercase, name_parts};
use imara_diff::Hunk;
use memchr::memchr2_iter;

/// Never quite 1, so that an exact twin wins over a line that differs in punctuation.
pub const BEST_INEXACT_LIKENESS: f32 = 0.97;
/// A minified file is one endless line, and its start says enough.
const MOST_WORDS_OF_A_LINE: usize = 64;

#[derive(Debug, Default)]
pub struct Source {
    text: String,
    // Most versions of a file are only diffed, and need neither.
    starts: OnceLock<Vec<usize>>,
    words: OnceLock<Vec<OnceLock<Words>>>,
}

/// The parts of a line's names and numbers, hashed and sorted.
#[derive(Debug)]
pub struct Words(Box<[TermId]>);

impl Source {
    pub fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// None if `commit` has no such text file, or the clone lacks it.
    pub fn at(objects: &mut Objects<'_>, commit: &str, path: &str) -> Result<Option<Self>> {
        Ok(match objects.read_file(commit, path)? {
            Content::Text(text) => Some(Self::new(text)),
            Content::Opaque | Content::Missing => None,
        })
    }

    pub fn len(&self) -> usize {
        self.starts().len() - 1
    }

    /// About how much memory it takes once its lines have been compared.
    pub fn bytes(&self) -> usize {
        3 * self.text.len()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line at `index`, from 0; empty past the end.
    pub fn line(&self, index: usize) -> &str {
        match self.starts().get(index..) {
            Some(&[start, end, ..]) => self.text[start..end].trim_end(),
            _ => "",
        }
    }

    pub fn lines(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        (range.start..range.end.min(self.len())).map(|index| self.line(index))
    }

    /// How many words the line has, which is how much a match on it proves.
    pub fn weight(&self, index: usize) -> usize {
        self.words(index).map_or(0, |words| words.0.len())
    }

    /// From 0 to 1: the share of words that two lines have in common.
    pub fn likeness(&self, index: usize, other: &Self, other_index: usize) -> f32 {
        let Some((ours, theirs)) = self.words(index).zip(other.words(other_index)) else {
            return 0.0;
        };
        if self.is_twin(index, other, other_index) {
            return 1.0;
        }
        BEST_INEXACT_LIKENESS * Overlap::of_sorted(&ours.0, &theirs.0).of_mean().as_f64() as f32
    }

    /// Whether two lines are the same, but for indentation.
    pub fn is_twin(&self, index: usize, other: &Self, other_index: usize) -> bool {
        self.line(index).trim_start() == other.line(other_index).trim_start()
    }

    /// The line that opens the block around `index`, judged by indentation.
    pub fn enclosing(&self, index: usize) -> Option<usize> {
        let opens = |&above: &usize| self.weight(above) > 0 && !self.line(above).starts_with('#');
        (0..index).rev().filter(opens).find(|&above| self.indent(above) < self.indent(index))
    }

    pub fn indent(&self, index: usize) -> usize {
        self.line(index).len() - self.line(index).trim_start().len()
    }

    /// The changes that turn this into `newer`, leaving aside indentation.
    pub fn diff(&self, newer: &Self) -> Vec<Hunk> {
        lines::diff_texts(&self.text, &newer.text)
    }

    fn words(&self, index: usize) -> Option<&Words> {
        let all = self.words.get_or_init(|| (0..self.len()).map(|_| OnceLock::new()).collect());
        Some(all.get(index)?.get_or_init(|| Words::of(self.line(index))))
    }

    fn starts(&self) -> &[usize] {
        self.starts.get_or_init(|| lines::starts(&self.text).collect())
    }
}

impl Words {
    fn of(line: &str) -> Self {
        let mut hashes: Vec<_> = name_parts(line)
            .take(MOST_WORDS_OF_A_LINE)
            .map(|part| TermId::of(&lowercase(part)))
            .collect();
        hashes.sort_unstable();
        Self(hashes.into())
    }
}

pub fn is_prose(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["md", "mdx", "rst", "adoc"].iter().any(|prose| extension.eq_ignore_ascii_case(prose))
}

/// Whether a line is blank or a code comment, in the usual languages.
pub fn is_remark(line: &str) -> bool {
    let first_word = line.split_whitespace().next().unwrap_or("#");
    matches!(first_word, "#" | "*" | "*/" | "--")
        || ["//", "/*", "<!--"].iter().any(|mark| first_word.starts_with(mark))
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether `text` holds `name`, in any letter case.
pub fn has_name(text: &str, name: &str) -> bool {
    places_of(text, name).next().is_some()
}

/// Like [`has_name`], but a mention in a code comment does not count.
pub fn uses_name(text: &str, name: &str) -> bool {
    places_of(text, name).any(|start| !is_in_remark(text, start))
}

fn places_of(text: &str, name: &str) -> impl Iterator<Item = usize> {
    // One byte rules out nearly every place, and costs far less than the whole comparison.
    let (bytes, first) = (text.as_bytes(), name.bytes().next().unwrap_or_default());
    let starts = memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), bytes);
    starts.filter(move |&start| {
        let found = start..start + name.len();
        bytes.get(found.clone()).is_some_and(|it| it.eq_ignore_ascii_case(name.as_bytes()))
            && !name.is_empty()
            && stands_alone(text, found)
    })
}

/// Whether a code comment has begun on the line before `offset`.
pub fn is_in_remark(text: &str, offset: usize) -> bool {
    // A bundle is one endless line, and each name in it would read all of that.
    const REACH: usize = 500;
    let from = text.floor_char_boundary(offset.saturating_sub(REACH));
    let before = text[from..offset].rsplit('\n').next().unwrap_or_default();
    (!before.trim().is_empty() && is_remark(before))
        || [" # ", " //", "/* "].iter().any(|mark| before.contains(mark))
}

/// Whether a match is a name of its own, or its end: people leave a library's prefix out.
pub fn stands_alone(text: &str, found: Range<usize>) -> bool {
    let (before, after) = (&text[..found.start], &text[found.end..]);
    let may_have_prefix = text[found].contains('_') && before.ends_with('_');
    (may_have_prefix || !before.ends_with(is_name_char)) && !after.starts_with(is_name_char)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_humps_and_underscores() {
        assert_eq!(
            name_parts("retryCount = max_tries(é1);").collect::<Vec<_>>(),
            ["retry", "Count", "max", "tries", "é1"]
        );
        assert!(has_name("let Max_Tries = 1", "max_tries"));
        assert!(
            !uses_name("a() // max_tries\n# max_tries", "max_tries")
                && uses_name("# a\nmax_tries", "max_tries")
        );
        assert!(has_name("é lib_max_tries()", "max_tries"));
        assert!(!has_name("let max_tries_left = 1", "max_tries"));
    }

    #[test]
    fn indentation_and_line_ends_are_no_change() {
        let (old, new) = (Source::new("a\r\nb\r\n".into()), Source::new("  a\n\tb".into()));
        assert_eq!(old.diff(&new), []);
        assert_eq!(old.likeness(1, &new, 1), 1.0);
    }

    #[test]
    fn the_enclosing_line_is_the_nearest_one_further_out() {
        let source = Source::new("fn a() {\n    if b {\n\n        c();\n    }\n}".into());
        assert_eq!([3, 1, 0].map(|index| source.enclosing(index)), [Some(1), Some(0), None]);
    }
}

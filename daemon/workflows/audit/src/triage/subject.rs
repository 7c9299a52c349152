//! The code that a concern is about, as a title names it.

use std::ops::RangeInclusive;

use docket_reviews::pull::Anchor;
use docket_text::{abridged, fenced_code, is_compound, one_line};

use super::text::prose::Sentence;
use super::text::words::CODE;

const NAME_LENGTHS: RangeInclusive<usize> = 4..=48;
/// In characters.
const LONGEST_CODE: usize = 60;
/// A line of fewer words could be anywhere.
const TELLING_WORDS: usize = 2;

pub struct Subject<'a> {
    /// Without its folders.
    pub file: Option<&'a str>,
    hunk: &'a str,
    concern: &'a str,
    sentences: &'a [Sentence],
}

impl<'a> Subject<'a> {
    pub fn new(anchor: Option<&'a Anchor>, concern: &'a str, sentences: &'a [Sentence]) -> Self {
        let file = anchor.and_then(|it| it.path.rsplit('/').next()).filter(|it| !it.is_empty());
        Self { file, hunk: anchor.map_or("", |it| &it.diff_hunk), concern, sentences }
    }

    pub fn with_file(&self, title: &str) -> String {
        match self.file.filter(|file| !title.contains(file)) {
            Some(file) => format!("{title} ({file})"),
            None => title.into(),
        }
    }

    /// Adds a name from the code as well, if `title` has none.
    pub fn with_name(&self, title: &str) -> String {
        let name = self.named_in_words().or_else(|| self.commented_name());
        match (name.filter(|name| !title.contains('`') && !title.contains(name)), self.file) {
            (Some(name), Some(file)) => format!("{title} (`{name}` in {file})"),
            (Some(name), None) => format!("{title} (`{name}`)"),
            (None, _) => self.with_file(title),
        }
    }

    /// For a title whose words tell next to nothing.
    pub fn with_line(&self, title: &str) -> String {
        let line =
            self.commented_line().filter(|it| docket_text::words(it).count() >= TELLING_WORDS);
        match line.zip(self.file) {
            Some((line, file)) => format!("{title} (on {} in {file})", as_code(line)),
            None => self.with_name(title),
        }
    }

    /// What its `suggestion` block does.
    pub fn suggested_change(&self) -> Option<String> {
        let suggested = fenced_code(self.concern, "suggestion")?;
        let is_new =
            |line: &&str| !self.hunk.lines().any(|old| old.get(1..).map(str::trim) == Some(line));
        let mut added = suggested.lines().map(str::trim).filter(|it| !it.is_empty()).filter(is_new);
        Some(match (added.next(), self.commented_line()) {
            (Some(new), Some(old)) if suggested.trim().lines().count() == 1 => {
                format!("Change {} to {}", as_code(old), as_code(new))
            }
            (Some(new), _) => format!("Apply the suggestion {}", as_code(new)),
            (None, Some(old)) if suggested.trim().is_empty() => format!("Remove {}", as_code(old)),
            (None, _) => return None,
        })
    }

    /// The last line of its hunk.
    fn commented_line(&self) -> Option<&'a str> {
        let row = self.hunk.lines().next_back().filter(|row| !row.starts_with("@@"))?;
        Some(row.get(1..)?.trim()).filter(|line| !line.is_empty())
    }

    /// The first code span that is a name.
    fn named_in_words(&self) -> Option<&'a str> {
        let mut spans = self.sentences.iter().flat_map(|sentence| {
            let code = sentence.words.iter().filter(|word| word.text == CODE);
            code.map(|word| sentence.text[word.span.clone()].trim_matches('`'))
        });
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.:-".contains(c);
        spans.find(|span| {
            let name = span.trim_end_matches("()");
            is_name(name) && name.chars().all(is_plain)
        })
    }

    /// The longest name on the commented line.
    fn commented_name(&self) -> Option<&'a str> {
        let names = self.commented_line()?.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        names.filter(|name| is_name(name) && !name.ends_with("_t")).max_by_key(|name| name.len())
    }
}

fn is_name(word: &str) -> bool {
    NAME_LENGTHS.contains(&word.len())
        && word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && is_compound(word)
}

fn as_code(line: &str) -> String {
    format!("`{}`", abridged(&one_line(&line.replace('`', "")), LONGEST_CODE))
}

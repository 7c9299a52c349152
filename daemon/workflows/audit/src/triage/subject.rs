//! The code that a concern is about, as a title names it.

use std::ops::RangeInclusive;

use docket_reviews::pull::{Anchor, Pull};
use docket_text::{abridged, fenced_code, is_compound, one_line};

use super::text::prose::Sentence;
use super::text::words::CODE;
use crate::candidate::LONGEST_TITLE;

const NAME_LENGTHS: RangeInclusive<usize> = 4..=48;
/// In characters.
const LONGEST_CODE: usize = 60;
/// A line of fewer words could be anywhere.
const TELLING_WORDS: usize = 2;
/// How far up a hunk a line with words is looked for.
const LINES_ABOVE: usize = 4;
const WORDS_OF_CONTEXT: usize = 2;

pub struct Subject<'a> {
    /// Without its folders.
    pub file: Option<&'a str>,
    /// Stands in for a place.
    pull_title: &'a str,
    hunk: &'a str,
    concern: &'a str,
    sentences: &'a [Sentence],
}

impl<'a> Subject<'a> {
    pub fn new(
        pull: &'a Pull,
        anchor: Option<&'a Anchor>,
        concern: &'a str,
        sentences: &'a [Sentence],
    ) -> Self {
        let file = anchor.and_then(|it| it.path.rsplit('/').next()).filter(|it| !it.is_empty());
        Self {
            file,
            pull_title: &pull.title,
            hunk: anchor.map_or("", |it| &it.diff_hunk),
            concern,
            sentences,
        }
    }

    pub fn with_file(&self, title: &str) -> String {
        match self.file {
            Some(file) if !title.contains(file) => format!("{title} ({file})"),
            None if !self.pull_title.is_empty() && !title.contains('`') => {
                format!(
                    "{title} (after \"{}\")",
                    abridged(&one_line(self.pull_title), LONGEST_CODE)
                )
            }
            _ => title.into(),
        }
    }

    /// Adds a name from the code as well, if `title` has none.
    pub fn with_name(&self, title: &str) -> String {
        let name = self.named_in_words().or_else(|| self.commented_name());
        let name = name.or_else(|| self.enclosing_name());
        let name = name.filter(|name| !title.contains('`') && !title.contains(name));
        self.at(title, name.map(as_code)).unwrap_or_else(|| self.with_file(title))
    }

    /// For a title that leans on the code beside the comment.
    pub fn with_line(&self, title: &str) -> String {
        let line =
            self.commented_line().filter(|it| docket_text::words(it).count() >= TELLING_WORDS);
        let place = line.map(|line| format!("on {}", as_code(line)));
        self.at(title, place).unwrap_or_else(|| self.with_name(title))
    }

    /// None if there is no such place, or no room for it.
    fn at(&self, title: &str, place: Option<String>) -> Option<String> {
        let placed = format!("{title} ({} in {})", place?, self.file?);
        (placed.chars().count() <= LONGEST_TITLE).then_some(placed)
    }

    /// What its `suggestion` block does.
    pub fn suggested_change(&self) -> Option<String> {
        let suggested = fenced_code(self.concern, "suggestion")?;
        let is_new =
            |line: &&str| !self.hunk.lines().any(|old| old.get(1..).map(str::trim) == Some(line));
        let mut added = suggested.lines().map(str::trim).filter(|it| !it.is_empty()).filter(is_new);
        let Some(new) = added.next() else {
            let removed = self.commented_line().filter(|_| suggested.trim().is_empty());
            return removed.map(|old| format!("Remove {}", as_code(old)));
        };
        let rows = self
            .hunk
            .lines()
            .rev()
            .take(suggested.lines().count())
            .filter(|row| !row.starts_with("@@"));
        let olds = rows.filter_map(|row| Some(row.get(1..)?.trim())).filter(|it| !it.is_empty());
        Some(match olds.max_by_key(|old| shared_start(old, new)) {
            Some(old) => {
                // Long lines are shown from just before they part.
                let is_long = old.len().max(new.len()) > LONGEST_CODE;
                let shared = &old[..if is_long { shared_start(old, new) } else { 0 }];
                let start =
                    shared.rmatch_indices(' ').nth(WORDS_OF_CONTEXT).map_or(0, |(at, _)| at);
                format!("Change {} to {}", as_code(&old[start..]), as_code(&new[start..]))
            }
            None => format!("Apply the suggestion {}", as_code(new)),
        })
    }

    /// The last line of its hunk that has words.
    fn commented_line(&self) -> Option<&'a str> {
        let rows = self.hunk.lines().rev().take(LINES_ABOVE).filter(|row| !row.starts_with("@@"));
        rows.filter_map(|row| Some(row.get(1..)?.trim()))
            .find(|line| line.contains(char::is_alphabetic))
    }

    /// The function or class that git names in the hunk's header.
    fn enclosing_name(&self) -> Option<&'a str> {
        let (_, heading) = self.hunk.lines().next()?.strip_prefix("@@")?.split_once("@@")?;
        let (declared, _) = heading.split_once(['(', ':', '{'])?;
        declared.trim_end().rsplit([' ', '*']).next().filter(|name| is_name(name))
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

/// In bytes.
fn shared_start(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

fn is_name(word: &str) -> bool {
    NAME_LENGTHS.contains(&word.len())
        && word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && is_compound(word)
}

fn as_code(line: &str) -> String {
    format!("`{}`", abridged(&one_line(&line.replace('`', "")), LONGEST_CODE))
}

//! Patterns over words. Hundreds of them cost next to nothing to build, unlike regular expressions.
//!
//! "Word patterns" in `docs/triage.md` describes their language.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use crate::triage::text::words::Word;

/// The most words that `..` passes over. The bound keeps matching linear.
const LONGEST_GAP: usize = 9;
/// In bytes. Patterns are looked up by this much of their first word.
const SHORTEST_STEM: usize = 3;

/// Named classes, each of words set apart by white space.
pub type Classes = BTreeMap<String, String>;

/// Patterns, each with the value that it stands for.
pub struct Lexicon<T> {
    patterns: Vec<(T, Box<[Step]>)>,
    /// The first steps of the patterns, by their first bytes.
    by_opening: HashMap<u32, Vec<Opener>>,
}

/// A word or stem with which a pattern may start.
struct Opener {
    text: &'static str,
    is_stem: bool,
    pattern: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit<T> {
    pub value: T,
    /// Positions in the searched words.
    pub words: Range<usize>,
}

enum Step {
    One(Arc<Choices>),
    Optional(Arc<Choices>),
    NotBefore(Arc<Choices>),
    Gap,
}

struct Choices {
    /// Sorted by [`by_length`].
    words: Vec<&'static str>,
    /// The [`signature`]s of the words, which rule most others out at a glance.
    signatures: u128,
    stems: Vec<&'static str>,
    endings: Vec<&'static str>,
    takes_any: bool,
}

impl<T: Copy> Lexicon<T> {
    pub fn new(
        classes: &'static Classes,
        entries: impl IntoIterator<Item = (T, &'static str)>,
    ) -> Self {
        let mut lexicon = Self { patterns: Vec::new(), by_opening: HashMap::new() };
        // Many patterns have a step in common, and a class may have hundreds of words.
        let mut known = HashMap::new();
        let mut choices = |text| {
            Arc::clone(known.entry(text).or_insert_with(|| Choices::parse(text, classes).into()))
        };
        for (value, pattern) in entries {
            let steps = pattern.split_whitespace().map(|step| Step::parse(step, &mut choices));
            lexicon.add(value, pattern, steps.collect());
        }
        lexicon
    }

    fn add(&mut self, value: T, pattern: &str, steps: Box<[Step]>) {
        let Some(Step::One(first)) = steps.first() else {
            panic!("the pattern {pattern:?} does not start with a word");
        };
        let words = first.words.iter().map(|&word| (word, false));
        for (text, is_stem) in words.chain(first.stems.iter().map(|&stem| (stem, true))) {
            let opener = Opener { text, is_stem, pattern: self.patterns.len() };
            self.by_opening.entry(opening(text)).or_default().push(opener);
        }
        self.patterns.push((value, steps));
    }

    /// Every match, by where it starts and then in the order of the patterns.
    pub fn find<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = Hit<T>> + 'a {
        (0..words.len()).flat_map(move |start| self.find_at(words, start))
    }

    pub fn find_at<'a>(
        &'a self,
        words: &'a [Word],
        start: usize,
    ) -> impl Iterator<Item = Hit<T>> + 'a {
        let word = words.get(start).map_or("", |word| &word.text);
        let openers = self.by_opening.get(&opening(word)).into_iter().flatten();
        let fitting = openers.filter(move |opener| match opener.is_stem {
            true => word.starts_with(opener.text),
            false => word == opener.text,
        });
        fitting.filter_map(move |opener| {
            let (value, steps) = &self.patterns[opener.pattern];
            Some(Hit { value: *value, words: start..end_of_match(&steps[1..], words, start + 1)? })
        })
    }
}

fn opening(word: &str) -> u32 {
    word.bytes().take(SHORTEST_STEM).fold(0, |key, byte| key << 8 | u32::from(byte))
}

fn end_of_match(steps: &[Step], words: &[Word], at: usize) -> Option<usize> {
    let Some((step, rest)) = steps.split_first() else { return Some(at) };
    let is_next = |choices: &Choices| words.get(at).is_some_and(|word| choices.contain(word));
    let skipping = |count| end_of_match(rest, words, at + count);
    match step {
        Step::One(choices) => is_next(choices).then(|| skipping(1))?,
        Step::Optional(choices) => {
            is_next(choices).then(|| skipping(1)).flatten().or_else(|| skipping(0))
        }
        Step::NotBefore(choices) => (!is_next(choices)).then(|| skipping(0))?,
        Step::Gap => {
            let clause = words[at..].iter().take(LONGEST_GAP).take_while(|w| !w.is_boundary());
            (0..=clause.count()).find_map(skipping)
        }
    }
}

impl Step {
    fn parse(step: &'static str, choices_of: impl FnOnce(&'static str) -> Arc<Choices>) -> Self {
        if step == ".." {
            Self::Gap
        } else if let Some(choices) = step.strip_prefix('!') {
            Self::NotBefore(choices_of(choices))
        } else if let Some(choices) = step.strip_suffix('?') {
            Self::Optional(choices_of(choices))
        } else {
            Self::One(choices_of(step))
        }
    }
}

impl Choices {
    fn parse(choices: &'static str, classes: &'static Classes) -> Self {
        let expand = |choice: &'static str| match choice.strip_prefix('@') {
            Some(name) => {
                classes.get(name).unwrap_or_else(|| panic!("no class of words is called {name}"))
            }
            None => choice,
        };
        let (mut words, mut stems, mut endings) = (Vec::new(), Vec::new(), Vec::new());
        for choice in choices.split('|').map(expand).flat_map(str::split_ascii_whitespace) {
            match (choice.strip_suffix('*'), choice.strip_prefix('*')) {
                (Some(stem), _) => stems.push(stem),
                (_, Some(ending)) => endings.push(ending),
                _ => words.push(choice),
            }
        }
        words.sort_unstable_by_key(|word| by_length(word));
        words.dedup();
        let signatures = words.iter().fold(0, |all, word| all | signature(word));
        Self { words, signatures, stems, endings, takes_any: choices == "_" }
    }

    fn contain(&self, word: &Word) -> bool {
        if self.takes_any {
            return !word.is_boundary();
        }
        let text = &*word.text;
        let search = || self.words.binary_search_by_key(&by_length(text), |own| by_length(own));
        (self.signatures & signature(text) != 0 && search().is_ok())
            || self.stems.iter().any(|stem| text.starts_with(stem))
            // "Need" and "thing" only look as if they had one.
            || self.endings.iter().any(|ending| text.len() >= ending.len() + SHORTEST_STEM && text.ends_with(ending))
    }
}

/// One bit, chosen by the word's length and first byte.
fn signature(word: &str) -> u128 {
    let first = word.bytes().next().map_or(0, usize::from);
    1 << ((first + 27 * word.len()) % 128)
}

/// An order in which most comparisons need not read the words.
fn by_length(word: &str) -> (usize, &str) {
    (word.len(), word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::text::words::split;

    fn matches(pattern: &'static str, text: &str) -> bool {
        let classes = Box::leak(Box::new(Classes::from([("pet".into(), "cat dog".into())])));
        Lexicon::new(classes, [((), pattern)]).find(&split(text)).next().is_some()
    }

    #[test]
    fn steps_match_as_documented() {
        assert!(matches("feed* the? @pet|fish", "Feeding fish"));
        assert!(matches("feed the? _ dog $", "Feed the dog."));
        assert!(matches("the @pet !food", "the cat sleeps"));
        assert!(matches("we *ed", "We walked") && !matches("we *ed", "We need"));
        assert!(!matches("the @pet !food", "the cat food"));
    }

    #[test]
    fn a_gap_stays_in_its_clause() {
        assert!(matches("feed .. later", "feed the old cat later"));
        assert!(!matches("feed .. later", "feed the cat, and later the dog"));
    }
}

//! What it means for a conversation to match a search.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use docket_proto::{Error, ErrorCode, Result, SearchParams, plain_login};
use docket_text::stop_words::FUNCTION_WORDS;
use docket_text::{abridged, name_parts, one_line, stem, words};
use regex::{Regex, RegexBuilder};

const LONGEST_QUERY: usize = 1000;
const EXCERPT_CHARS: usize = 200;
const CHARS_BEFORE_MATCH: usize = 60;
/// In bytes. A word that is no shorter also finds the longer ones that start with it.
const SHORTEST_PREFIX: usize = 4;
/// In characters. Hashes and the like are known by their start.
const LONGEST_TERM: usize = 40;

pub struct Query {
    /// Empty for a search for punctuation, which only the phrase can find.
    pub words: Vec<Word>,
    phrase: Regex,
    /// As [`plain_login`] spells it.
    pub author: Option<String>,
    /// Files and folders, from the project's root.
    pub paths: Vec<String>,
    pub pr: Option<u64>,
}

pub struct Word {
    pub stem: String,
    pub is_prefix: bool,
    /// It is no word like "the" or "why".
    pub is_telling: bool,
}

/// The text of a conversation that matches best.
pub struct Match {
    pub index: usize,
    /// It holds the words as one phrase.
    pub is_exact: bool,
    /// The conversation lacks some of the words.
    pub is_partial: bool,
    pub excerpt: String,
}

/// The words of `text` by which it can be found, before [`term`] folds them. Scripts without spaces go
/// letter by letter.
pub fn searchable(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).flat_map(|word| {
        [word].into_iter().chain(name_parts(word).filter(move |part| part.len() < word.len()))
    })
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let is_unspaced = |c: char| matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}');
    let runs = words(text).flat_map(move |word| word.split_inclusive(is_unspaced));
    runs.flat_map(move |run| {
        let (spaced, last) = run.split_at(run.trim_end_matches(is_unspaced).len());
        [spaced, last].into_iter().filter(|it| !it.is_empty())
    })
}

pub fn term(word: &str) -> String {
    stem(&docket_text::first_chars(word, LONGEST_TERM).to_lowercase()).into_owned()
}

impl Word {
    pub fn finds(&self, term: &str) -> bool {
        term == self.stem || (self.is_prefix && term.starts_with(&self.stem))
    }
}

impl Query {
    /// `paths` are those of `params`, from the project's root.
    pub fn new(params: &SearchParams, paths: Vec<String>) -> Result<Self> {
        let text = &params.text;
        let unusable = || {
            let message = format!("the search text is empty, or longer than {LONGEST_QUERY} bytes");
            Error::new(ErrorCode::Usage, message, "Give a few words.")
        };
        let typed: Vec<_> = text.split_whitespace().map(regex::escape).collect();
        if typed.is_empty() || text.len() > LONGEST_QUERY {
            return Err(unusable());
        }
        let phrase = RegexBuilder::new(&typed.join(r"\s+"))
            .case_insensitive(true)
            .build()
            .map_err(|_| unusable())?;
        let words =
            pieces(text).map(str::to_lowercase).collect::<BTreeSet<_>>().into_iter().map(|word| {
                let (stem, is_telling) =
                    (term(&word), !FUNCTION_WORDS.split_whitespace().any(|it| it == word));
                Word { is_prefix: is_telling && stem.len() >= SHORTEST_PREFIX, stem, is_telling }
            });
        Ok(Self {
            words: words.collect(),
            phrase,
            author: params.author.as_deref().map(plain_login),
            paths,
            pr: params.pr,
        })
    }

    /// Whether a conversation passes the filters.
    pub fn admits<'a>(
        &self,
        mut authors: impl Iterator<Item = &'a str>,
        path: Option<&str>,
        pr: Option<u64>,
    ) -> bool {
        let is_inside = |folder: &String| {
            path.is_some_and(|path| std::path::Path::new(path).starts_with(folder))
        };
        self.author.as_ref().is_none_or(|wanted| authors.any(|it| plain_login(it) == *wanted))
            && (self.paths.is_empty() || self.paths.iter().any(is_inside))
            && (self.pr.is_none() || self.pr == pr)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.phrase.is_match(text)
    }

    /// None unless the texts, or the path that they are about, hold every word or a telling one.
    pub fn find<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
        path: Option<&'a str>,
    ) -> Option<Match> {
        let held = |text: &str| -> BTreeSet<_> {
            let terms: BTreeSet<_> =
                searchable(text).collect::<BTreeSet<_>>().into_iter().map(term).collect();
            (0..self.words.len())
                .filter(|&at| terms.iter().any(|it| self.words[at].finds(it)))
                .collect()
        };
        let texts: Vec<_> = texts.map(|text| (text, held(text))).collect();
        let all: BTreeSet<_> = texts
            .iter()
            .flat_map(|it| it.1.iter().copied())
            .chain(held(path.unwrap_or_default()))
            .collect();
        let telling =
            |held: &BTreeSet<usize>| held.iter().filter(|&&at| self.words[at].is_telling).count();
        let fit =
            |(text, held): &(&str, BTreeSet<_>)| (self.is_in(text), telling(held), held.len());
        let (index, (best, _)) = texts.iter().enumerate().min_by_key(|(_, it)| Reverse(fit(it)))?;
        let (is_exact, is_partial) = (self.is_in(best), all.len() < self.words.len());
        let is_found =
            if self.words.is_empty() { is_exact } else { !is_partial || telling(&all) > 0 };
        is_found.then(|| Match {
            index,
            is_exact: is_exact && !is_partial,
            is_partial,
            excerpt: self.excerpt(&one_line(best)),
        })
    }

    fn excerpt(&self, text: &str) -> String {
        let is_sought = |word: &&str| {
            let term = term(word);
            self.words.iter().any(|it| it.is_telling && it.finds(&term))
        };
        let first_word = || text.find(searchable(text).find(is_sought)?);
        let before =
            &text[..self.phrase.find(text).map(|it| it.start()).or_else(first_word).unwrap_or(0)];
        match before.char_indices().nth_back(CHARS_BEFORE_MATCH) {
            Some((start, _)) => abridged(&format!("…{}", &text[start..]), EXCERPT_CHARS),
            None => abridged(text, EXCERPT_CHARS),
        }
    }
}

//! What it means for a conversation to match a search.

use std::cmp::Reverse;

use docket_proto::{Error, ErrorCode, Result};
use docket_text::{abridged, one_line};
use regex::{Regex, RegexBuilder};

const LONGEST_QUERY: usize = 1000;
const EXCERPT_CHARS: usize = 200;
const CHARS_BEFORE_MATCH: usize = 60;

pub struct Query {
    words: Vec<Regex>,
    phrase: Regex,
}

/// The text of a conversation that matches best.
pub struct Match {
    pub index: usize,
    /// It holds the words as one phrase.
    pub is_exact: bool,
    pub excerpt: String,
}

impl Query {
    pub fn new(text: &str) -> Result<Self> {
        let unusable = || {
            Error::new(
                ErrorCode::Usage,
                format!("the search text is empty, or longer than {LONGEST_QUERY} bytes"),
                "Give a few words.",
            )
        };
        let compile = |pattern: &str| {
            RegexBuilder::new(pattern).case_insensitive(true).build().map_err(|_| unusable())
        };
        let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
        if words.is_empty() || text.len() > LONGEST_QUERY {
            return Err(unusable());
        }
        let phrase = compile(&words.join(r"\s+"))?;
        Ok(Self { words: words.iter().map(|word| compile(word)).collect::<Result<_>>()?, phrase })
    }

    /// None unless each word is in one of the texts, or in the path that they are about.
    pub fn find<'a>(
        &self,
        texts: impl Iterator<Item = &'a str> + Clone,
        path: Option<&'a str>,
    ) -> Option<Match> {
        if !self.words.iter().all(|word| texts.clone().chain(path).any(|text| word.is_match(text)))
        {
            return None;
        }
        let fit = |text| {
            (self.phrase.is_match(text), self.words.iter().filter(|it| it.is_match(text)).count())
        };
        let (index, best) = texts.enumerate().min_by_key(|(_, text)| Reverse(fit(text)))?;
        Some(Match { index, is_exact: fit(best).0, excerpt: self.excerpt(&one_line(best)) })
    }

    fn excerpt(&self, text: &str) -> String {
        let first =
            [&self.phrase].into_iter().chain(&self.words).find_map(|pattern| pattern.find(text));
        let before = &text[..first.map_or(0, |found| found.start())];
        match before.char_indices().nth_back(CHARS_BEFORE_MATCH) {
            Some((start, _)) => abridged(&format!("…{}", &text[start..]), EXCERPT_CHARS),
            None => abridged(text, EXCERPT_CHARS),
        }
    }
}

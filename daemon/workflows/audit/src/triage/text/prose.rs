//! A comment's own sentences, with their words.

use docket_text::prose::{Reading, own_sentences};

use super::words::{self, Word};

#[derive(Clone, Debug)]
pub struct Sentence {
    /// Plain text, but for code spans, which keep their backticks.
    pub text: String,
    pub words: Vec<Word>,
    /// The line of the comment on which it starts, from 1.
    pub line: u32,
}

impl Sentence {
    pub fn new(text: &str, line: u32) -> Self {
        Self { text: text.to_owned(), words: words::split(text), line }
    }

    pub fn is_question(&self) -> bool {
        let end = self.text.trim_end_matches(|c: char| !c.is_alphanumeric());
        self.text[end.len()..].contains(['?', '？'])
    }

    pub fn word_count(&self) -> usize {
        self.words.iter().filter(|word| !word.is_boundary()).count()
    }
}

pub fn sentences(body: &str) -> Vec<Sentence> {
    let own = own_sentences(body, Reading::Full).into_iter();
    own.map(|it| Sentence { words: words::split(&it.text), text: it.text, line: it.line }).collect()
}

//! What a sentence is about: its terms, and whether it is for or against each.

use std::sync::LazyLock;

use docket_text::stop_words::{CHANGE_WORDS, FUNCTION_WORDS, REVIEW_FILLER};
use docket_text::{Folding, TermId, Token, TokenKind, Vocabulary, stem, tokens};

/// Words in which any rule might be put, whatever its subject.
const ADVICE_WORDS: &str = "always base based case cases codebase consider consistency consistent \
    enough free generally get gets getting give given gives go goes going instead keep keeping keeps \
    least less mean means minor missing necessary normally note once place placed places possible \
    prefer preferred prefers put putting reason reasons replace replaced replacing rest say says \
    similar style take takes taking try trying two typically usually";
const NEGATIONS: [&str; 15] = [
    "avoid",
    "away",
    "delete",
    "discard",
    "discarding",
    "don't",
    "drop",
    "forget",
    "never",
    "no",
    "not",
    "omit",
    "remove",
    "shouldn't",
    "without",
];
/// Stems that reviewers use for one thing.
const SYNONYMS: [(&str, &str); 6] = [
    ("whitespac", "space"),
    ("document", "doc"),
    ("docstr", "doc"),
    ("arg", "argument"),
    ("param", "argument"),
    ("paramet", "argument"),
];
const MOST_NAMES_A_SPAN: usize = 3;
/// `if` or `x` is in too much code to be a subject by itself.
const SHORTEST_NAME: usize = 3;

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(Folding::Stem, &[FUNCTION_WORDS, REVIEW_FILLER, CHANGE_WORDS, ADVICE_WORDS])
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub id: TermId,
    /// It names something in the code.
    pub is_name: bool,
    /// It follows "avoid", "instead of" or the like.
    pub is_negated: bool,
}

/// Each term once, in order of id.
pub fn terms(sentence: &str) -> Vec<Term> {
    let (mut terms, mut is_negated, mut previous) = (Vec::new(), false, "");
    let mut add = |stem: &str, is_name, is_negated| {
        let usual = SYNONYMS.iter().find(|(from, _)| *from == stem).map_or(stem, |(_, to)| to);
        terms.push(Term { id: TermId::of(usual), is_name, is_negated });
    };
    let prefers = ["refer ", "avor ", "avour "].iter().any(|verb| sentence.contains(verb));
    for token in tokens(sentence) {
        match token.kind {
            TokenKind::Code => {
                let code = token.without_backticks();
                let mut names = tokens(code).flat_map(words_of).take(MOST_NAMES_A_SPAN).peekable();
                if names.peek().is_none() && code.len() > 1 {
                    add(code, true, is_negated);
                }
                for name in names {
                    add(&stem(&name.to_lowercase()), name.len() >= SHORTEST_NAME, is_negated);
                }
            }
            TokenKind::Pause if [",", ";"].contains(&token.text) => is_negated = false,
            TokenKind::Word if token.text == "over" && prefers => is_negated = true,
            TokenKind::Word if negates(previous, token.text) => is_negated = !is_negated,
            _ => {
                for word in words_of(token) {
                    if let Some(term) = VOCABULARY.term(word) {
                        add(&term, looks_like_code(word), is_negated);
                    }
                }
            }
        }
        previous = token.text;
    }
    terms.sort_by_key(|term| term.id);
    terms.dedup_by_key(|term| term.id);
    terms
}

/// Each of `ours` that `theirs` has too, with its counterpart.
pub fn shared<'a>(ours: &'a [Term], theirs: &'a [Term]) -> impl Iterator<Item = (Term, Term)> + 'a {
    ours.iter().filter_map(|our| Some((*our, *theirs.iter().find(|their| their.id == our.id)?)))
}

/// Numbers, single letters and references belong to one thread, and not to a rule.
fn words_of(token: Token<'_>) -> impl Iterator<Item = &str> {
    token.between_apostrophes().filter(move |word| {
        token.kind == TokenKind::Word && word.len() > 1 && word.contains(char::is_alphabetic)
    })
}

fn negates(previous: &str, word: &str) -> bool {
    let is = str::eq_ignore_ascii_case;
    NEGATIONS.iter().any(|negation| is(word, negation))
        || is(previous, "instead") && is(word, "of")
        || is(previous, "rather") && is(word, "than")
}

/// `snake_case`, `camelCase` or `utf8`.
fn looks_like_code(word: &str) -> bool {
    word.as_bytes().array_windows().any(|&[first, second]| {
        second == b'_'
            || first.is_ascii_lowercase() && second.is_ascii_uppercase()
            || first.is_ascii_alphabetic() && second.is_ascii_digit()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn synonyms_are_one_term() {
        assert_eq!(terms("whitespace"), terms("spacing"));
        assert_eq!(terms("documentation docstrings"), terms("docs"));
        assert_eq!(terms("args params parameters"), terms("argument"));
    }

    #[test]
    fn a_negation_reaches_to_the_end_of_its_clause() {
        let terms = terms("Don't log `secret_key`, prefer ids instead of names");
        let flags = ["log", "secret_key", "id", "name"].map(|stem| {
            let term = terms.iter().find(|term| term.id == TermId::of(stem)).unwrap();
            (term.is_name, term.is_negated)
        });
        assert_eq!(flags, [(false, true), (true, true), (false, false), (false, true)]);
        assert_eq!(terms.len(), 4);
    }
}

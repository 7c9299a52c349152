//! Cuts a sentence of a developer's prose into words, punctuation, code and references.

use std::ops::Range;

use crate::code::code_spans;

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// Standards and algorithms that are written like a tracker's keys.
const NOT_TRACKERS: [&str; 14] = [
    "UTF", "SHA", "ISO", "RFC", "AES", "RSA", "BIP", "PEP", "CVE", "CWE", "GPT", "IEEE", "GCC",
    "EIP",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// With its underscores and inner apostrophes. Chinese and Japanese have no spaces, so each of
    /// their characters is one.
    Word,
    /// A code span, with its backticks.
    Code,
    /// A commit's hash, in backticks or not.
    Hash,
    /// `#12`, which may be an issue or a pull request.
    Number,
    /// `ABC-12`.
    TrackerKey,
    /// `@login`.
    Mention,
    Link,
    /// Punctuation between clauses.
    Pause,
    /// Any other character but white space.
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn without_backticks(&self) -> &'a str {
        self.text.trim_matches('`')
    }

    /// The two sides of "we'll" or "l'index". Any other word is whole.
    pub fn between_apostrophes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split(APOSTROPHES)
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut spans, mut start) = (code_spans(text).into_iter().peekable(), 0);
    std::iter::from_fn(move || {
        let rest = text[start..].trim_start();
        let first = rest.chars().next()?;
        start = text.len() - rest.len();
        while spans.next_if(|span| span.start < start).is_some() {}
        let (kind, length) = match spans.next_if(|span| span.start == start) {
            Some(span) if is_hash(rest[..span.len()].trim_matches('`')) => {
                (TokenKind::Hash, span.len())
            }
            Some(span) => (TokenKind::Code, span.len()),
            None => opening(&text[..start], first, rest),
        };
        let token = Token { kind, text: &rest[..length], start };
        start += length;
        Some(token)
    })
}

/// The kind and length of what opens `rest`, whose first character is `first`.
fn opening(before: &str, first: char, rest: &str) -> (TokenKind, usize) {
    let starts_word = !before.ends_with(char::is_alphanumeric);
    if let Some(reference) = reference(rest, starts_word) {
        return reference;
    }
    if is_spaced_letter(first) {
        let is_in_word = |c| is_spaced_letter(c) || c == '_' || APOSTROPHES.contains(&c);
        return (TokenKind::Word, leading(rest, is_in_word).trim_end_matches(APOSTROPHES).len());
    }
    let joins_words =
        || (!starts_word || before.ends_with('`')) && rest[1..].starts_with(is_spaced_letter);
    let kind = match first {
        '-' if !joins_words() => TokenKind::Pause,
        ',' | ';' | ':' | '(' | ')' | '[' | ']' | '—' | '–' | '，' | '；' | '：' => {
            TokenKind::Pause
        }
        _ if first.is_alphabetic() => TokenKind::Word,
        _ => TokenKind::Symbol,
    };
    (kind, first.len_utf8())
}

fn reference(rest: &str, starts_word: bool) -> Option<(TokenKind, usize)> {
    let digits = |text| Some(leading(text, |c| c.is_ascii_digit()).len()).filter(|&it| it > 0);
    if let Some(number) = rest.strip_prefix('#') {
        return Some((TokenKind::Number, 1 + digits(number)?));
    }
    if !starts_word {
        return None;
    }
    if let Some(login) = rest.strip_prefix('@') {
        let login = leading(login, |c| c.is_ascii_alphanumeric() || c == '-');
        return Some((TokenKind::Mention, 1 + login.len()));
    }
    if rest.starts_with("https://") || rest.starts_with("http://") {
        let address = leading(rest, |c| c.is_ascii_graphic() && !"<>()\"".contains(c));
        return Some((TokenKind::Link, address.trim_end_matches(['.', ',', ';', '!', '?']).len()));
    }
    let word = leading(rest, |c| c.is_ascii_alphanumeric());
    if is_hash(word) {
        return Some((TokenKind::Hash, word.len()));
    }
    let number = rest[word.len()..].strip_prefix('-')?;
    let is_project = (2..=10).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_uppercase())
        && !NOT_TRACKERS.contains(&word);
    Some((TokenKind::TrackerKey, word.len() + 1 + is_project.then(|| digits(number))??))
}

/// A digit tells a hash from "defaced", and a letter from a number.
fn is_hash(word: &str) -> bool {
    (7..=40).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && word.bytes().any(|byte| byte.is_ascii_digit())
        && word.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// A letter or digit of a script that sets its words apart.
fn is_spaced_letter(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{2E80}'
}

fn leading(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !test(c)).unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(text: &str) -> String {
        let told = tokens(text).map(|token| match token.kind {
            TokenKind::Word => token.text.to_owned(),
            kind => format!("{kind:?}[{}]", token.text),
        });
        told.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn words_keep_underscores_and_inner_apostrophes() {
        assert_eq!(told("I’ll use users' size_t 漢字"), "I’ll use users Symbol['] size_t 漢 字");
    }

    #[test]
    fn a_hyphen_is_a_pause_unless_it_joins() {
        assert_eq!(
            told("a-b - `c`-d, e"),
            "a Symbol[-] b Pause[-] Code[`c`] Symbol[-] d Pause[,] e"
        );
    }

    #[test]
    fn references_are_told_from_words() {
        assert_eq!(
            told("@a-b x#7 ABC-31 3f2a9c1 `3f2a9c1` https://x.test/8."),
            "Mention[@a-b] x Number[#7] TrackerKey[ABC-31] Hash[3f2a9c1] Hash[`3f2a9c1`] \
             Link[https://x.test/8] Symbol[.]"
        );
        assert_eq!(
            told("UTF-8 defaced 1234567 a@b #if"),
            "UTF Symbol[-] 8 defaced 1234567 a Symbol[@] b Symbol[#] if"
        );
    }
}

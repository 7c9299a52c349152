//! Splits a sentence into words, each in one spelling.
//!
//! Words are lower case, with contractions spelled out. Capitals stand for what is not prose.

use std::borrow::Cow;
use std::ops::Range;

pub const START: &str = "^";
pub const END: &str = "$";
/// Any punctuation between clauses.
pub const PAUSE: &str = ",";
pub const CODE: &str = "CODE";
/// `#12`, which may be an issue or a pull request.
pub const NUMBER: &str = "NUMBER";
/// A link to a pull request.
pub const PULL: &str = "PULL";
/// A link to an issue, or a tracker's key.
pub const ISSUE: &str = "ISSUE";
/// A commit's hash, or a link to one.
pub const COMMIT: &str = "COMMIT";
pub const LINK: &str = "LINK";
pub const USER: &str = "USER";

/// Standards and algorithms that are written like a tracker's keys.
const NOT_TRACKERS: [&str; 14] = [
    "UTF", "SHA", "ISO", "RFC", "AES", "RSA", "BIP", "PEP", "CVE", "CWE", "GPT", "IEEE", "GCC",
    "EIP",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: Cow<'static, str>,
    /// Where it is in the sentence. The halves of a contraction share theirs.
    pub span: Range<usize>,
}

impl Word {
    pub fn is_boundary(&self) -> bool {
        self.is_any(&[START, END, PAUSE])
    }

    pub fn is_any(&self, choices: &[&str]) -> bool {
        choices.contains(&&*self.text)
    }
}

/// The words of `text`, between [`START`] and [`END`].
pub fn split(text: &str) -> Vec<Word> {
    let mut words = Words(vec![Word { text: START.into(), span: 0..0 }]);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let starts_word = !text[..at].ends_with(|c: char| c.is_alphanumeric());
        let numeric = || numeric_hash(rest, &words.0).map(|length| (COMMIT, length));
        let length =
            if let Some((name, length)) = numeric().or_else(|| placeholder(rest, starts_word)) {
                words.push(name.into(), at..at + length);
                length
            } else if is_letter(first) {
                let word = rest[..run(rest, is_in_word)].trim_end_matches(['\'', '’']);
                words.push_spelled_out(word, at..at + word.len());
                word.len()
            } else {
                let length = first.len_utf8();
                let is_loose = starts_word && !text[..at].ends_with('`');
                let is_dash = first == '-' && (is_loose || !rest[1..].starts_with(is_letter));
                if is_dash || ",;:()[]—–，；：".contains(first) {
                    words.push(PAUSE.into(), at..at + length);
                } else if first.is_alphabetic() || "👍✅".contains(first) {
                    words.push(first.to_string().into(), at..at + length);
                }
                length
            };
        at += length;
    }
    words.0.pop_if(|last| last.text == PAUSE);
    words.0.push(Word { text: END.into(), span: text.len()..text.len() });
    words.0
}

struct Words(Vec<Word>);

impl Words {
    fn push(&mut self, text: Cow<'static, str>, span: Range<usize>) {
        let Some(last) = self.0.last_mut() else { return };
        let compound = match (&*last.text, &*text) {
            (START | PAUSE, PAUSE) => return,
            ("follow", "up" | "ups") | ("fast", "follow" | "followup") => "followup",
            ("pull" | "merge", "request" | "requests") => "pr",
            ("f", "u") => "followup",
            ("pre", "existing") => "preexisting",
            ("non", "blocking" | "blocker") => "nonblocking",
            _ => return self.0.push(Word { text, span }),
        };
        *last = Word { text: compound.into(), span: last.span.start..span.end };
    }

    fn push_spelled_out(&mut self, word: &str, span: Range<usize>) {
        let mut word = word.to_lowercase();
        if word.contains('’') {
            word = word.replace('’', "'");
        }
        if let Some(usual) = usual_spelling(&word) {
            return usual.split(' ').for_each(|part| self.push(part.into(), span.clone()));
        }
        let Some((stem, ending)) = word.rsplit_once('\'') else {
            return self.push(word.into(), span);
        };
        let (stem, second) = match ending {
            "t" => (stem.strip_suffix('n').unwrap_or(stem), Some("not")),
            "ll" => (stem, Some("will")),
            "d" => (stem, Some("would")),
            "ve" => (stem, Some("have")),
            "re" => (stem, Some("are")),
            "m" => (stem, Some("am")),
            "s" if ["it", "that", "there", "here", "what"].contains(&stem) => (stem, Some("is")),
            "s" => (stem, None),
            _ => (word.as_str(), None),
        };
        self.push(stem.to_owned().into(), span.clone());
        if let Some(second) = second {
            self.push(second.into(), span);
        }
    }
}

fn usual_spelling(word: &str) -> Option<&'static str> {
    Some(match word {
        "won't" | "wont" => "will not",
        "can't" | "cant" | "cannot" => "can not",
        "dont" => "do not",
        "doesnt" => "does not",
        "isnt" => "is not",
        "shouldnt" => "should not",
        "let's" | "lets" => "let us",
        "ill" => "i will",
        "im" => "i am",
        "ive" => "i have",
        "thats" => "that is",
        "gonna" => "going to",
        "wontfix" => "will not fix",
        "nevermind" | "nvm" => "never mind",
        "okay" => "ok",
        "an" => "a",
        "prs" | "mr" | "mrs" | "pullrequest" => "pr",
        "followups" | "fup" | "fastfollow" | "folowup" => "followup",
        "seperate" | "seprate" => "separate",
        "seperately" => "separately",
        "todos" | "fixme" | "tbd" => "todo",
        "oos" => "out of scope",
        _ => return None,
    })
}

/// Chinese and Japanese have no spaces, so each of their characters is a word.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{2E80}'
}

fn is_in_word(c: char) -> bool {
    is_letter(c) || matches!(c, '_' | '\'' | '’')
}

/// The length of the opening characters of `text` that pass `test`.
fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|c| !test(c)).unwrap_or(text.len())
}

/// What opens `rest` if that is not prose, and its length.
fn placeholder(rest: &str, starts_word: bool) -> Option<(&'static str, usize)> {
    if let Some(code) = rest.strip_prefix('`') {
        let length = code.find('`')?;
        return Some((if is_hash(&code[..length]) { COMMIT } else { CODE }, length + 2));
    }
    if let Some(number) = rest.strip_prefix('#') {
        let digits = run(number, |c| c.is_ascii_digit());
        return (digits > 0).then_some((NUMBER, digits + 1));
    }
    if !starts_word {
        return None;
    }
    if let Some(login) = rest.strip_prefix('@') {
        return Some((USER, 1 + run(login, |c| c.is_ascii_alphanumeric() || c == '-')));
    }
    if rest.starts_with("https://") || rest.starts_with("http://") {
        let url = &rest[..run(rest, |c| c.is_ascii_graphic() && !"<>()\"".contains(c))];
        let url = url.trim_end_matches(['.', ',', ';', '!', '?']);
        return Some((kind_of_link(url), url.len()));
    }
    let word = &rest[..run(rest, |c| c.is_ascii_alphanumeric())];
    if is_hash(word) {
        return Some((COMMIT, word.len()));
    }
    let number = rest[word.len()..].strip_prefix('-')?;
    let digits = run(number, |c| c.is_ascii_digit());
    let is_project = (2..=10).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_uppercase())
        && !NOT_TRACKERS.contains(&word);
    (is_project && digits > 0).then_some((ISSUE, word.len() + 1 + digits))
}

/// A digit tells a hash from "defaced", and a letter from a number.
fn is_hash(word: &str) -> bool {
    (7..=40).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && word.bytes().any(|byte| byte.is_ascii_digit())
        && word.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// The length of a hash that happens to have no letter, as one short hash in thirty has not.
///
/// Only the words `before` it tell it from a number: "fixed in", "commit".
fn numeric_hash(rest: &str, before: &[Word]) -> Option<usize> {
    const DONE: [&str; 12] = [
        "added",
        "addressed",
        "applied",
        "changed",
        "corrected",
        "done",
        "fixed",
        "implemented",
        "removed",
        "resolved",
        "reverted",
        "updated",
    ];
    let quotes = usize::from(rest.starts_with('`'));
    let digits = run(&rest[quotes..], |c| c.is_ascii_digit());
    if !(7..=12).contains(&digits) {
        return None;
    }
    let after = &rest[quotes + digits..];
    let ends = match quotes {
        0 => !after.strip_prefix(['.', '-']).unwrap_or(after).starts_with(is_in_word),
        _ => after.starts_with('`'),
    };
    let mut said = before.iter().rev().filter(|word| !word.is_boundary());
    let last = said.next()?;
    let is_announced = last.is_any(&["commit", "commits"])
        || (last.is_any(&["in", "by", "with", "via"]) && said.take(2).any(|w| w.is_any(&DONE)))
        || (last.is_any(&["to", "and"]) && before.iter().rev().nth(1)?.text == COMMIT);
    (ends && is_announced).then_some(digits + 2 * quotes)
}

fn kind_of_link(url: &str) -> &'static str {
    let has = |parts: &[&str]| parts.iter().any(|part| url.contains(part));
    if has(&["/commit/", "/commits/"]) {
        COMMIT
    } else if has(&["#discussion", "#r", "#issuecomment", "#pullrequestreview", "#diff"]) {
        LINK
    } else if has(&["/pull/", "/merge_requests/"]) {
        PULL
    } else if has(&["/issues/", "/issue/", "/browse/", "/ticket/", "show_bug"]) {
        ISSUE
    } else {
        LINK
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> String {
        split(text).iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn spellings_are_evened_out() {
        assert_eq!(
            spelled("OK — I’ll (won't?) send a Follow-Up pull request."),
            "^ ok , i will , will not , send a followup pr $"
        );
    }

    #[test]
    fn what_is_not_prose_gets_a_placeholder() {
        assert_eq!(
            spelled("@lead `later` #7 ABC-31 3f2a9c1 https://x.test/a/b/pull/8. UTF-8 defaced"),
            "^ USER CODE NUMBER ISSUE COMMIT PULL utf 8 defaced $"
        );
    }
}

//! A sentence's tokens as the words that patterns are written in, each in one spelling.
//!
//! Words are lower case, with contractions spelled out. Capitals stand for what is not prose.

use std::borrow::Cow;
use std::ops::Range;

use docket_text::{Token, TokenKind, tokens};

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

const VERDICT_KEYS: [&str; 4] = ["verdict", "disposition", "decision", "outcome"];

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
    for token in tokens(text) {
        let spelling = match token.kind {
            _ if is_numeric_hash(token, text, &words.0) => COMMIT.into(),
            TokenKind::Word => {
                words.push_spelled_out(token.text, token.span());
                continue;
            }
            // "Disposition: `defer`"
            TokenKind::Code
                if words
                    .0
                    .iter()
                    .rfind(|it| !it.is_boundary())
                    .is_some_and(|it| it.is_any(&VERDICT_KEYS)) =>
            {
                token.without_backticks().to_lowercase().into()
            }
            TokenKind::Code => CODE.into(),
            TokenKind::Hash => COMMIT.into(),
            TokenKind::Number => NUMBER.into(),
            TokenKind::TrackerKey => ISSUE.into(),
            TokenKind::Mention => USER.into(),
            TokenKind::Link => kind_of_link(token.text).into(),
            TokenKind::Pause => PAUSE.into(),
            TokenKind::Symbol if ["👍", "✅"].contains(&token.text) => {
                token.text.to_owned().into()
            }
            TokenKind::Symbol => continue,
        };
        words.push(spelling, token.span());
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

/// Whether `token` is a hash that happens to have no letter, as one short hash in thirty has not.
///
/// Only the words `before` it tell it from a number: "fixed in", "commit".
fn is_numeric_hash(token: Token<'_>, sentence: &str, before: &[Word]) -> bool {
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
    let digits = token.without_backticks();
    if !(7..=12).contains(&digits.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let after_joint = sentence[token.span().end..].strip_prefix(['.', '-']).unwrap_or_default();
    let goes_on = token.kind == TokenKind::Word && after_joint.starts_with(char::is_alphanumeric);
    let mut said = before.iter().rev().filter(|word| !word.is_boundary());
    let is_announced = said.next().is_some_and(|last| {
        last.is_any(&["commit", "commits"])
            || last.is_any(&["in", "by", "with", "via"]) && said.take(2).any(|w| w.is_any(&DONE))
            || last.is_any(&["to", "and"]) && before[before.len() - 2].text == COMMIT
    });
    is_announced && !goes_on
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

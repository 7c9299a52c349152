//! The part of a sentence that makes its point, written out as a title.

use std::sync::LazyLock;

use serde::Deserialize;

use super::text::prose::Sentence;
use super::text::words::{CODE, COMMIT, ISSUE, LINK, PULL, USER, Word};
use super::vocabulary;
use super::wording::{self, Hit, Lexicon, embed};

/// No title needs more words.
const WORDS_READ: usize = 60;
/// The [`Clause::substance`] from which words name something: two telling words, or a name.
pub const SOME_SUBSTANCE: usize = 2;
/// The substance from which they are understood away from what they answer.
pub const FULL_SUBSTANCE: usize = 3;
/// The substance that has to stay when a clause is cut for want of room.
const SUBSTANCE_AFTER_A_CUT: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
enum Joint {
    /// Says when to do the work, or hedges it, rather than what it is.
    Aside,
    /// Starts a reason or an afterthought, which a title does without.
    Tail,
    /// Starts a further part of the point, which may go if there is no room.
    Part,
}

static LEXICON: LazyLock<Lexicon<Joint>> =
    LazyLock::new(|| wording::signs(&[embed!("titles/joints.toml")]));

/// Words that a title cannot end on.
const DANGLING: [&str; 18] = [
    "a", "and", "as", "at", "be", "by", "for", "from", "in", "into", "like", "of", "or", "see",
    "similar", "the", "to", "with",
];

const ASKING: [&str; 15] = [
    "why", "what", "how", "where", "is", "are", "was", "do", "does", "did", "should", "could",
    "can", "would", "will",
];

pub struct Clause<'a> {
    sentence: &'a Sentence,
    is_order: bool,
    /// Positions among the sentence's words.
    kept: Vec<usize>,
}

impl<'a> Clause<'a> {
    /// The clause whose verb is at `verb`.
    pub fn order(sentence: &'a Sentence, verb: usize) -> Self {
        Self { is_order: true, ..Self::statement(sentence, verb) }
    }

    pub fn statement(sentence: &'a Sentence, start: usize) -> Self {
        let words = &sentence.words;
        let end = (words.len() - 1).min(start + WORDS_READ);
        let (mut kept, mut substance, mut at) = (Vec::new(), 0, start);
        while at < end {
            let joint = joints(sentence, at).filter(|_| at > start);
            let joint = joint.min_by_key(|hit| (hit.value, usize::MAX - hit.words.end));
            let mark = &sentence.text[words[at].span.clone()];
            let is_spaced = sentence.text[..words[at].span.start].ends_with(' ');
            match joint {
                Some(aside) if aside.value == Joint::Aside => {
                    at = aside.words.end - usize::from(words[aside.words.end - 1].is_boundary());
                    continue;
                }
                _ if mark == "(" && is_spaced => {
                    let rest = &sentence.text[words[at].span.start..];
                    let close = words[at].span.start + rest.find(')').unwrap_or(rest.len());
                    if substance >= SOME_SUBSTANCE && sentence.text[close..].starts_with("),") {
                        break;
                    }
                    at += words[at..].iter().take_while(|word| word.span.start <= close).count();
                    continue;
                }
                Some(tail) if tail.value == Joint::Tail && substance >= SOME_SUBSTANCE => break,
                _ if matches!(mark, ";" | "—" | "–" | "-") && substance >= SOME_SUBSTANCE => {
                    break;
                }
                _ if words[at].is_any(&[LINK, USER]) || mark.starts_with("http") => {}
                // The pauses around ", please," go with it.
                _ if words[at].is_boundary()
                    && kept.last().is_some_and(|&last: &usize| words[last].is_boundary()) =>
                {
                    kept.pop();
                }
                _ if words[at].is_boundary() && kept.is_empty() => {}
                _ => {
                    kept.push(at);
                    substance += weight(&words[at]);
                }
            }
            at += 1;
        }
        let mut clause = Self { sentence, is_order: false, kept };
        clause.kept.truncate(clause.without_loose_end(clause.kept.len()));
        clause
    }

    fn words(&self) -> impl Iterator<Item = &'a Word> {
        self.kept.iter().map(|&at| &self.sentence.words[at])
    }

    /// How many of its words, but for an order's verb, carry meaning.
    pub fn substance(&self) -> usize {
        self.words().skip(usize::from(self.is_order)).map(weight).sum()
    }

    pub fn has_any(&self, choices: &[&str]) -> bool {
        self.words().any(|word| word.is_any(choices))
    }

    /// About the people in the review, rather than the code.
    pub fn is_personal(&self) -> bool {
        self.has_any(&["i", "my", "me", "thanks", "thank", "pr", "please", "👍"])
    }

    pub fn is_order(&self) -> bool {
        self.is_order
    }

    pub fn is_whole_sentence(&self) -> bool {
        self.words().filter(|word| !word.is_boundary()).count() == self.sentence.word_count()
    }

    pub fn is_in_question(&self) -> bool {
        self.sentence.is_question()
    }

    /// The clause in at most `limit` characters. None if it has no joint at which to cut it so.
    pub fn written(&self, limit: usize) -> Option<String> {
        let fits = |text: &String| text.chars().count() <= limit;
        let is_cut = |&count: &usize| {
            // After these, more has to come than the next joint allows.
            let is_open = |word: &Word| word.is_any(&["both", "between", "either", "whether"]);
            joints(self.sentence, self.kept[count]).any(|hit| hit.value == Joint::Part)
                && self.words().take(count).map(weight).sum::<usize>() >= SUBSTANCE_AFTER_A_CUT
                && !self.words().take(count).any(is_open)
        };
        let cuts = (1..self.kept.len()).rev().filter(is_cut);
        [self.kept.len()].into_iter().chain(cuts).map(|count| self.first(count)).find(fits)
    }

    /// How many of the first `count` words are left without those that lead nowhere.
    fn without_loose_end(&self, count: usize) -> usize {
        // "What is this for?"
        let may_strand =
            self.sentence.is_question() && self.opens_with(&["what", "which", "where"]);
        let is_loose = |at: usize| {
            let word = &self.sentence.words[at];
            let is_stranded = may_strand && word.is_any(&["for", "from", "to", "with"]);
            word.is_boundary()
                || (word.is_any(&DANGLING) && !is_attached(self.sentence, at) && !is_stranded)
        };
        let last = self.kept[..count].iter().rposition(|&at| !is_loose(at));
        last.map_or(0, |last| last + 1)
    }

    /// Its first `count` words, as they were written.
    fn first(&self, count: usize) -> String {
        let Sentence { text: source, words, .. } = self.sentence;
        let mut text = String::new();
        let mut previous: Option<usize> = None;
        for &at in &self.kept[..self.without_loose_end(count)] {
            let word = &words[at];
            let verb = vocabulary::plain_verb(&word.text)
                .filter(|&verb| self.is_order && verb != word.text);
            match previous {
                None => {
                    let start = source[..word.span.start].trim_end_matches(['"', '\'', '.']).len();
                    text.push_str(verb.unwrap_or(&source[start..word.span.end]));
                }
                Some(before) if before + 1 == at => {
                    text.push_str(&source[words[before].span.end..word.span.end]);
                }
                Some(_) => {
                    text.push_str(if word.is_boundary() { "" } else { " " });
                    text.push_str(&source[word.span.clone()]);
                }
            }
            previous = Some(at);
        }
        // Marks that belong to the last word, as in "C++", "50%" and "load()".
        let after = previous.map_or("", |last| &source[words[last].span.end..]);
        let marks = after.len() - after.trim_start_matches(['+', '%', '*', '>']).len();
        text.push_str(if after.starts_with("()") { "()" } else { &after[..marks] });
        let mut text = closed(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        if !self.is_order && self.sentence.is_question() && self.opens_with(&ASKING) {
            text.push('?');
        }
        text
    }

    fn opens_with(&self, choices: &[&str]) -> bool {
        self.words().next().is_some_and(|first| first.is_any(choices))
    }
}

/// The joints that start at a word. There are none inside "opt-in" or "and/or".
fn joints(sentence: &Sentence, at: usize) -> impl Iterator<Item = Hit<Joint>> {
    let is_free = !is_attached(sentence, at);
    LEXICON.find_at(&sentence.words, at).filter(move |_| is_free)
}

fn is_attached(sentence: &Sentence, at: usize) -> bool {
    let word = &sentence.words[at];
    !word.is_boundary() && sentence.text[..word.span.start].ends_with(['-', '/', '.'])
}

/// A name from the code says as much as two words.
fn weight(word: &Word) -> usize {
    match &*word.text {
        CODE => 2,
        COMMIT | ISSUE | PULL => 0,
        _ => usize::from(!vocabulary::is_empty(word)),
    }
}

/// Closes the brackets and quotes that a cut left open.
fn closed(text: &str) -> String {
    let prose: String = text.split('`').step_by(2).collect();
    let mut text = text.to_owned();
    if prose.matches('"').count() % 2 == 1 {
        text.push('"');
    }
    for (open, close) in [('(', ')'), ('[', ']')] {
        if prose.matches(open).count() > prose.matches(close).count() {
            text.push(close);
        }
    }
    text
}

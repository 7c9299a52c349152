//! Finds the change that a sentence asks for, under the politeness that wraps it.

use std::sync::LazyLock;

use serde::Deserialize;

use super::clause::{Clause, FULL_SUBSTANCE, SOME_SUBSTANCE};
use super::text::prose::Sentence;
use super::text::words::{CODE, PAUSE, Word};
use super::vocabulary;
use super::wording::{self, Hit, Lexicon, embed};

/// An item on a list is short. This counts the marks for the sentence's start and end.
const LONGEST_ITEM: usize = 7;
/// How many words before a request a "not" or "why" still undoes it.
const NEGATION_REACH: usize = 3;
/// The same for "not think" and "not sure".
const DOUBT_REACH: usize = 6;

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Part {
    /// Comes right before the verb of a request.
    Asking,
    /// Comes before the verb of a request if one follows, but other things may.
    MaybeAsking,
    /// Opens a sentence and says nothing.
    Preamble,
    /// Asks for something about the review, not about the code.
    Chore,
}

/// Verbs that follow "we should" and are no change to the code.
const NOT_WORK: &str = "\
    see know think say help tell elaborate understand go consider prefer mind suggest try ask \
    wait discuss decide agree assume imagine want need";

const CONCEDING: [&str; 8] = ["fine", "ok", "correct", "works", "good", "great", "nice", "minor"];

static LEXICON: LazyLock<Lexicon<Part>> =
    LazyLock::new(|| wording::signs(&[embed!("titles/requests.toml")]));

/// The change that `sentence` asks for, as an order: "cache the result".
pub fn asked(sentence: &Sentence) -> Option<Clause<'_>> {
    const REQUESTS_READ: usize = 4;
    let words = &sentence.words;
    let start = after_preamble(words, 0);
    let order = is_order(sentence, start).then_some(start);
    let requests = LEXICON.find(words).filter(|hit| opens_request(words, hit));
    let verbs = order.into_iter().chain(requests.map(|hit| hit.words.end));
    let changes = verbs.filter(|&at| !LEXICON.find_at(words, at).any(|h| h.value == Part::Chore));
    let clauses = changes.take(REQUESTS_READ).map(|at| Clause::order(sentence, at));
    clauses.min_by_key(|clause| clause.substance() < SOME_SUBSTANCE)
}

/// What `sentence` says, after its greetings, hedges and concessions.
pub fn stated(sentence: &Sentence) -> Clause<'_> {
    let words = &sentence.words;
    let start = after_preamble(words, 0);
    let is_subordinate = words[start].is_any(&["if", "since", "while", "although", "as", "given"]);
    // The point of "it works, but it is slow" and "since it is small, it can go" comes second.
    let turn = words[start..].iter().position(|word| match is_subordinate {
        true => word.text == PAUSE,
        false => word.text == "but",
    });
    let second = turn.map(|at| Clause::statement(sentence, after_preamble(words, start + at)));
    let stands_alone =
        |clause: &Clause| clause.substance() >= FULL_SUBSTANCE && !clause.is_personal();
    let first = Clause::statement(sentence, start);
    let concedes = is_subordinate || !stands_alone(&first) || first.has_any(&CONCEDING);
    second.filter(|second| concedes && stands_alone(second)).unwrap_or(first)
}

/// All that `sentence` says after its greetings and hedges.
pub fn after_hedges(sentence: &Sentence) -> Clause<'_> {
    Clause::statement(sentence, after_preamble(&sentence.words, 0))
}

/// Most verbs are nouns too, as in "Test is flaky" and "Cache keys are wrong".
fn is_order(sentence: &Sentence, start: usize) -> bool {
    let word = &*sentence.words[start].text;
    let next = sentence.words.iter().skip(start + 1).take(2);
    let verbs =
        ["is", "are", "was", "has", "not", "should", "can", "will", "would", "does", "we", "you"];
    // "Renaming `a` to `b`" is an item on a list, and "Renaming `a` breaks callers" is not.
    let is_item = word.ends_with("ing")
        && sentence.words.len() <= LONGEST_ITEM
        && !sentence.text.ends_with('.')
        && sentence.words[start + 1].is_any(&[CODE, "the", "a"]);
    vocabulary::plain_verb(word).is_some_and(|verb| verb == word || is_item)
        && !matches!(word, "do" | "try" | "prefer" | "look")
        && !sentence.words[start + 1].is_boundary()
        && !next.into_iter().any(|word| word.is_any(&verbs))
}

fn opens_request(words: &[Word], hit: &Hit<Part>) -> bool {
    let Some(word) = words.get(hit.words.end) else { return false };
    let is_work = vocabulary::plain_verb(&word.text).is_some();
    let may_be_verb = word.text.bytes().all(|byte| byte.is_ascii_lowercase())
        && !word.text.ends_with("ly")
        && !vocabulary::is_empty(word);
    let is_verb = match hit.value {
        Part::Asking => is_work || may_be_verb,
        Part::MaybeAsking => is_work,
        Part::Preamble | Part::Chore => false,
    };
    let before = words[..hit.words.start].iter().rev().take(NEGATION_REACH);
    let mut earlier = words[..hit.words.start].windows(2).rev().take(DOUBT_REACH);
    let is_doubted =
        earlier.any(|pair| pair[0].text == "not" && pair[1].is_any(&["think", "sure"]));
    let mut clause = before.take_while(|word| !word.is_boundary());
    is_verb
        && !is_doubted
        && !NOT_WORK.split_whitespace().any(|verb| word.text == verb)
        && !clause.any(|word| word.is_any(&["not", "no", "why", "how", "do", "when", "otherwise"]))
}

fn after_preamble(words: &[Word], mut start: usize) -> usize {
    let last = words.len() - 1;
    while start < last {
        let preambles = LEXICON.find_at(words, start).filter(|hit| hit.value == Part::Preamble);
        match preambles.map(|hit| hit.words.end).max() {
            Some(end) => start = end,
            None if words[start].is_boundary() => start += 1,
            None => break,
        }
    }
    start.min(last)
}

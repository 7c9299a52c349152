//! Words one sentence as a title, if it would make sense to somebody who never saw the review.

use std::sync::LazyLock;

use serde::Deserialize;

use super::clause::{Clause, FULL_SUBSTANCE, SOME_SUBSTANCE};
use super::request;
use super::text::capitalised;
use super::text::prose::Sentence;
use super::text::words::CODE;
use super::topic::Topic;
use super::vocabulary;
use super::wording::{self, Lexicon, embed};

/// A title is cut to this length where the sentence has a joint for it.
const USUAL: usize = 100;
const LONGEST: usize = 130;
/// From this substance on, a title needs no other sentence beside it.
const EXACT_SUBSTANCE: usize = 5;
const EXACT_SUBSTANCE_WITH_CODE: usize = 4;
/// In words. A shorter sentence with no word of complaint says too little.
const SHORTEST_CALM_COMPLAINT: usize = 4;

/// What each kind of title is worth: the more plainly it says what to do, the more.
mod worth {
    pub const ORDER: i32 = 22;
    pub const WISH: i32 = 19;
    pub const FAULT: i32 = 16;
    pub const PROPOSING_QUESTION: i32 = 14;
    pub const CALM_COMPLAINT: i32 = 12;

    pub const THIN_ORDER_PENALTY: i32 = 6;
    pub const UNKNOWN_VERB_PENALTY: i32 = 4;
    /// For an "it" or "this" that the title does not explain.
    pub const POINTER_PENALTY: i32 = 4;
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Sign {
    /// Says how the code should be.
    Wish,
    /// Says what is the matter with it.
    Fault,
    /// About the review or the people in it, or not a whole thought.
    Unfit,
    /// Cannot open a statement that stands alone.
    Leaning,
    /// Stands for something that the sentence does not name.
    Pointer,
}

static LEXICON: LazyLock<Lexicon<Sign>> =
    LazyLock::new(|| wording::signs(&[embed!("titles/phrasing.toml")]));

pub struct Phrasing {
    pub text: String,
    /// Only for comparing one with another.
    pub worth: i32,
    /// It asks for a change, rather than states a fault.
    pub asks: bool,
    /// It has words enough to be understood away from what it answers.
    pub is_full: bool,
    /// Nothing in it leans on another sentence.
    pub stands_alone: bool,
    /// It has an "it" or a "this" that it does not explain.
    pub points: bool,
}

/// `is_complaint` vouches for a sentence that has no word of complaint in it.
pub fn of(sentence: &Sentence, file: Option<&str>, is_complaint: bool) -> Option<Phrasing> {
    let order = request::asked(sentence).and_then(|clause| of_clause(&clause, file, false));
    order.or_else(|| of_clause(&request::stated(sentence), file, is_complaint))
}

fn of_clause(clause: &Clause, file: Option<&str>, is_complaint: bool) -> Option<Phrasing> {
    let text = clause.written(USUAL).or_else(|| clause.written(LONGEST))?;
    // The title is judged as it will be read, without what was cut from it.
    let written = Sentence::new(&text, 1);
    let signs: Vec<_> = LEXICON.find(&written.words).map(|hit| hit.value).collect();
    let has = |sign| signs.contains(&sign);
    let (substance, points) = (clause.substance(), has(Sign::Pointer));
    // "Cache the index" is enough beside a file, or as an item on a list.
    let is_placed = file.is_some() || clause.is_whole_sentence();
    let least = if clause.is_order() && !points && is_placed { 1 } else { SOME_SUBSTANCE };
    let is_clipped = text.starts_with("'s ")
        || text.split(['[', '(']).next().is_some_and(|head| head.contains([']', ')']));
    if has(Sign::Unfit)
        || is_clipped
        || substance < least
        || (points && file.is_none() && !has_name(&written))
    {
        return None;
    }
    let worth = if clause.is_order() {
        let is_work = vocabulary::plain_verb(&written.words[1].text).is_some();
        worth::ORDER
            - worth::THIN_ORDER_PENALTY * i32::from(substance < SOME_SUBSTANCE)
            - worth::UNKNOWN_VERB_PENALTY * i32::from(!is_work)
    } else if written.is_question() {
        // "Should it be cached?" proposes a change, and "Why is it cached?" does not.
        let proposes = written.words[1].is_any(&["should", "could", "can"]);
        proposes.then_some(worth::PROPOSING_QUESTION)?
    } else if has(Sign::Leaning)
        || clause.is_in_question()
        || substance < SOME_SUBSTANCE + usize::from(points)
    {
        return None;
    } else if has(Sign::Wish) {
        worth::WISH
    } else if has(Sign::Fault) || Topic::is_defect_in(&written) {
        worth::FAULT
    } else {
        (is_complaint && written.word_count() >= SHORTEST_CALM_COMPLAINT)
            .then_some(worth::CALM_COMPLAINT)?
    };
    let asks = clause.is_order() || has(Sign::Wish);
    let is_full = substance >= FULL_SUBSTANCE + usize::from(points)
        || (substance == SOME_SUBSTANCE && has_name(&written));
    let exact = if has_name(&written) { EXACT_SUBSTANCE_WITH_CODE } else { EXACT_SUBSTANCE };
    Some(Phrasing {
        stands_alone: !points && substance >= exact,
        points,
        text: capitalised(&text),
        worth: worth - worth::POINTER_PENALTY * i32::from(points),
        asks,
        is_full,
    })
}

pub fn points(sentence: &Sentence) -> bool {
    LEXICON.find(&sentence.words).any(|hit| hit.value == Sign::Pointer)
}

fn has_name(title: &Sentence) -> bool {
    title.words.iter().any(|word| word.text == CODE)
}

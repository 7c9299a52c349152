//! Words one sentence as a title, if it would make sense to somebody who never saw the review.

use std::sync::LazyLock;

use serde::Deserialize;

use super::clause::Clause;
use super::request;
use super::text::capitalised;
use super::text::prose::Sentence;
use super::text::words::CODE;
use super::topic::Topic;
use super::vocabulary;
use super::wording::{self, Lexicon, embed};

/// A title is cut to this length where the sentence has a joint for it.
const USUAL: usize = 80;
pub const LONGEST: usize = 100;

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
    pub title: String,
    /// Only for comparing one with another.
    pub worth: i32,
    /// It asks for a change, rather than states a fault.
    pub asks: bool,
    /// It has words enough to be understood away from what it answers.
    pub is_full: bool,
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
    let least = if clause.is_order() && !points && is_placed { 1 } else { 2 };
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
        22 - 6 * i32::from(substance < 2) - 4 * i32::from(!is_work)
    } else if written.is_question() {
        // "Should it be cached?" proposes a change, and "Why is it cached?" does not.
        let proposes = written.words[1].is_any(&["should", "could", "can"]);
        proposes.then_some(14)?
    } else if has(Sign::Leaning) || clause.is_in_question() || substance < 2 + usize::from(points) {
        return None;
    } else if has(Sign::Wish) {
        19
    } else if has(Sign::Fault) || Topic::is_defect_in(&written) {
        16
    } else {
        (is_complaint && written.word_count() >= 4).then_some(12)?
    };
    let asks = clause.is_order() || has(Sign::Wish);
    let is_full = substance >= 3 + usize::from(points) || (substance == 2 && has_name(&written));
    let title = placed(clause, capitalised(&text), file, points)?;
    Some(Phrasing { title, worth: worth - 4 * i32::from(points), asks, is_full })
}

fn has_name(title: &Sentence) -> bool {
    title.words.iter().any(|word| word.text == CODE)
}

/// Adds the file, unless the words are exact without it. None if it is needed and does not fit.
fn placed(clause: &Clause, text: String, file: Option<&str>, points: bool) -> Option<String> {
    let is_exact = !points && clause.substance() >= if clause.has_any(&[CODE]) { 4 } else { 7 };
    let Some(file) = file.filter(|file| !is_exact && !text.contains(file)) else {
        return Some(text);
    };
    let has_place =
        clause.has_any(&["in", "to", "into", "here", "from", "that", "if", "as", "so", "and"]);
    let placed = match clause.is_order() && !has_place {
        true => format!("{text} in {file}"),
        false => format!("{text} ({file})"),
    };
    if placed.chars().count() <= LONGEST { Some(placed) } else { (!points).then_some(text) }
}

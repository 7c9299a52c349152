//! A title for a concern that orders no change: its clearest question or remark, with its place.

use std::sync::LazyLock;

use serde::Deserialize;

use super::clause::{Clause, FULL_SUBSTANCE};
use super::cue::{Cue, Cues};
use super::phrasing::LONGEST;
use super::request;
use super::text::capitalised;
use super::text::prose::Sentence;
use super::text::words::CODE;
use super::topic::Topic;
use super::wording::{self, Lexicon, embed};

/// Further down, a sentence leans on those before it.
const SENTENCES_READ: usize = 5;
/// In words.
const LEAST_AFTER_A_CUT: usize = 12;
/// Fewer words say nothing, unless one is a name from the code.
const FEWEST_WORDS: usize = 3;
/// For a sentence that stands alone. Any other merit, and each step down the comment, counts 1.
const FULL_WORTH: i32 = 3;
/// For a later sentence that opens with "it" or "this", and so leans on the one before.
const LEANING_PENALTY: i32 = 2;

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Sign {
    /// Doubts, wishes or objects.
    Unease,
    /// About the review or its people, or not a whole thought.
    Unfit,
}

static LEXICON: LazyLock<Lexicon<Sign>> =
    LazyLock::new(|| wording::signs(&[embed!("titles/fallback.toml")]));

struct FallbackTitle {
    text: String,
    is_quoted: bool,
    is_full: bool,
    /// Only for comparing one with another.
    worth: i32,
}

/// `name` is what the commented line is about. None if no sentence is short and clear.
pub fn title(concern: &[Sentence], file: &str, name: Option<&str>) -> Option<String> {
    let candidates =
        concern.iter().take(SENTENCES_READ).zip(0..).filter_map(|(sentence, position)| {
            let fallback_title = FallbackTitle::of(sentence, position)?;
            Some((fallback_title.worth, fallback_title.placed(file, name)?))
        });
    candidates.min_by_key(|(worth, _)| -worth).map(|(_, title)| title)
}

impl FallbackTitle {
    fn of(sentence: &Sentence, position: i32) -> Option<Self> {
        const QUOTING: usize = "Follow up on \"\"".len();
        let clause = request::stated(sentence);
        // Words in the reviewer's own person would read as those of whoever files the title.
        let is_quoted = clause.has_any(&["i", "my", "me", "you", "your", "us", "please"]);
        let mut text = clause.written(LONGEST - 1 - if is_quoted { QUOTING } else { 0 })?;
        let is_cut = clause.written(usize::MAX)? != text;
        // With its "I think" cut off, a guess must not turn into a fact.
        if sentence.is_question() && clause.is_last() && !text.ends_with('?') {
            text.push('?');
        }
        let written = Sentence::new(&text, 1);
        let signs: Vec<_> = LEXICON.find(&written.words).map(|hit| hit.value).collect();
        let is_uneasy = signs.contains(&Sign::Unease) || Topic::is_defect_in(&written);
        let is_pointed = is_uneasy || written.is_question();
        // What was cut for want of room may have been the point.
        // So may the rest of a sentence that only begins with a slight remark.
        let is_slight =
            !written.is_question() && !clause.is_last() && clause.substance() <= FULL_SUBSTANCE;
        let is_maimed = is_slight || (is_cut && written.word_count() < LEAST_AFTER_A_CUT);
        if signs.contains(&Sign::Unfit)
            || is_maimed
            || !is_pointed
            || !says_enough(&clause, &written)
        {
            return None;
        }
        let is_full = clause.substance() >= FULL_SUBSTANCE && written.word_count() > 1;
        let worth = FULL_WORTH * i32::from(is_full)
            + i32::from(is_uneasy)
            + i32::from(clause.has_any(&[CODE]))
            - i32::from(is_quoted)
            - LEANING_PENALTY
                * i32::from(
                    position > 0 && written.words[1].is_any(&["it", "this", "that", "they"]),
                )
            - position;
        // Thin words do only as the opening question, which is about the commented line.
        (is_full || (position == 0 && written.is_question() && !is_quoted)).then_some(Self {
            text,
            is_quoted,
            is_full,
            worth,
        })
    }

    fn placed(&self, file: &str, name: Option<&str>) -> Option<String> {
        let text = match self.is_quoted {
            true => format!("Follow up on \"{}\"", capitalised(&self.text)),
            false => capitalised(&self.text),
        };
        let name = name.filter(|name| !self.is_full && !text.contains(name));
        let named = name.map(|name| format!("{text} (`{name}` in {file})"));
        let filed = (!text.contains(file)).then(|| format!("{text} ({file})"));
        let bare = (self.is_full || filed.is_none()).then_some(text);
        [named, filed, bare].into_iter().flatten().find(|title| title.chars().count() <= LONGEST)
    }
}

/// Of the code, and not only of when to get to it.
fn says_enough(clause: &Clause, written: &Sentence) -> bool {
    let cues = Cues::of(&written.words);
    let puts_off = cues.deferral().is_some_and(|cue| !cue.is_loose() && cue != Cue::ForNow);
    (written.word_count() >= FEWEST_WORDS || clause.has_any(&[CODE]))
        && clause.substance() >= 1
        && !puts_off
}

//! What speaks for and against a sentence putting work off, given the conversation around it.

use std::collections::BTreeSet;

use super::clause::SOME_SUBSTANCE;
use super::conversation::{Statement, Turn, Verdict};
use super::cue::Cue;
use super::request;
use super::ruling::Ruling;
use super::text::words::{COMMIT, ISSUE, NUMBER, PULL};
use crate::weights::Signs;

/// Lengths of sentences, in words.
const TERSE: usize = 5;
const SHORT: usize = 8;
const LONG: usize = 30;
/// A comment of more sentences is an argument, in which much is said in passing.
const MANY_SENTENCES: usize = 5;
/// A comment of this many sentences makes several points, so a "done" may be about another.
const SEVERAL_POINTS: usize = 3;
/// After this many further comments the talk has moved on.
const BURYING_TURNS: usize = 3;
/// A longer answer to a bot is more than a yes. In sentences.
const LONGEST_YES: usize = 2;
// How much of a sentence, and of what follows it, is weighed word by word.
const MOST_WORDS: usize = 60;
const MOST_LATER_SENTENCES: usize = 12;
const USUAL_GRAMS: usize = 12;
const USUAL_OPENINGS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feature {
    Always,
    /// The sentence has this cue.
    Says(Cue),
    /// It has this stance, and names no place for the work.
    VaguelySays(Cue),
    /// Another sentence of the same comment has this stance, or another part of this one.
    Beside(Cue),
    Question,
    /// A question that the next speaker says yes to.
    Granted,
    Short,
    Long,
    /// It names the change.
    Concrete,
    /// It names no place, and nobody promises, allows or wishes anything in it.
    Flat,
    /// A bare link to an issue, given as evidence for the words around it.
    Citation,
    /// The last sentence of its comment.
    Closing,
    /// One of many sentences in its comment.
    Passing,
    /// A reply by whoever raised the concern.
    ByRaiser,
    Opening,
    /// Nobody replied to the thread.
    Alone,
    LastWord,
    /// Three or more comments follow.
    Buried,
    ByBot,
    ByAuthor,
    /// A reply to a bot.
    ToBot,
    /// The comment comes with a change to apply.
    WithSuggestion,
    /// It refers to a pull request or issue, and to none that is newer than this one.
    LooksBack,
    /// Another sentence of the thread puts work off.
    Echoed,
    /// Another sentence of the thread names a place for the work.
    PlaceNamed,
    /// Somebody else puts work off too.
    Seconded,
    ThenAgreed,
    ThenLinked,
    ThenDone,
    /// "Done" follows a comment of many points, and may mean another of them.
    ThenPartDone,
    /// A later reply names the commit that did something.
    ThenCommitted,
    ThenRefused,
    ThenWithdrawn,
    ThenDoneNow,
    Ruled(Ruling),
}

/// A sentence that may put work off.
#[derive(Clone, Debug)]
pub struct Lead {
    pub(super) turn: usize,
    pub(super) statement: usize,
    pub features: Vec<Feature>,
    /// Its features by name, its words, and the words with which later sentences open.
    pub signs: Signs,
    pub ruling: Ruling,
}

/// What the turns after one did.
#[derive(Clone, Copy, Default)]
struct LaterReplies {
    agreed: bool,
    linked: bool,
    done: bool,
    committed: bool,
    refused: bool,
    withdrawn: bool,
    done_now: bool,
}

impl LaterReplies {
    /// The sequel of the turn before `turn`, given that this is the sequel of `turn`.
    fn with(self, turn: &Turn, is_by_raiser: bool) -> Self {
        let mentions = |what| turn.statements.iter().any(|statement| statement.mentions(what));
        let links = mentions(&[NUMBER, PULL, ISSUE]);
        // A turn that itself puts work off is done with, or refuses, only a part.
        let is_final = !turn.statements.iter().any(is_firm);
        let says_yes = turn.has(Cue::Agreement) || turn.has(Cue::Assent);
        Self {
            // "Good catch, done" agrees to the point, and not to putting it off.
            agreed: self.agreed || (says_yes && !(is_final && turn.says_done())),
            linked: self.linked || links,
            done: self.done || (is_final && turn.says_done() && !links && !mentions(&[COMMIT])),
            committed: self.committed || (is_final && mentions(&[COMMIT])),
            refused: self.refused || (is_final && turn.refuses()),
            withdrawn: self.withdrawn || (is_by_raiser && turn.has(Cue::Withdrawal)),
            done_now: self.done_now || (is_final && turn.has(Cue::DoItNow)),
        }
    }
}

/// Worded surely enough to count as a speaker's position.
fn is_firm(statement: &Statement) -> bool {
    statement.cues.deferral().is_some_and(|cue| cue <= Cue::Later)
}

/// The leads of a conversation, in the order in which they were said.
pub fn leads(turns: &[Turn]) -> Vec<Lead> {
    let is_lead = |said: &Statement| said.set_phrase.is_some() || said.cues.deferral().is_some();
    let statements = || turns.iter().flat_map(|turn| &turn.statements);
    if !statements().any(is_lead) {
        return Vec::new();
    }
    let is_phrase = |said: &Statement| said.cues.deferral().is_some_and(|cue| !cue.is_loose());
    let phrase_count = statements().filter(|statement| is_phrase(statement)).count();
    let place_count = statements().filter(|statement| statement.cues.name_a_place()).count();
    let deferring: Vec<_> = turns.iter().filter(|t| t.statements.iter().any(is_firm)).collect();
    let seconded = deferring.windows(2).any(|pair| !pair[0].shares_speaker(pair[1]));

    let mut leads = Vec::new();
    let mut later = LaterReplies::default();
    for (position, turn) in turns.iter().enumerate().rev() {
        // A tag says what became of the point, whatever the words beside it.
        if turn.verdict.is_some_and(|verdict| verdict != Verdict::Deferred) {
            later = later.with(turn, false);
            continue;
        }
        let answer = turns.get(position + 1).filter(|next| !next.shares_speaker(turn));
        let is_granted = answer.is_some_and(|answer| grants(answer, turn));
        let is_argument = turn.statements.iter().any(|said| said.sentence.word_count() > TERSE);
        let mut context = of_turn(turns, position, later);
        context.extend(seconded.then_some(Feature::Seconded));

        for (index, statement) in turn.statements.iter().enumerate().rev() {
            // Bots offer tickets and follow-ups by rote, so that counts only once taken up.
            let is_offer = statement.sentence.is_question()
                || statement.cues.has_any(&[Cue::Condition, Cue::Offer]);
            let is_rote = turn.is_bot && !is_granted && (position == 0 || is_offer);
            if !is_lead(statement) || (is_rote && statement.set_phrase.is_none()) {
                continue;
            }
            let mut features = of_sentence(statement);
            features.extend(&context);
            // After "please add a TODO", "done" is that chore, and the work itself still waits.
            if statement.cues.has_any(&[Cue::Todo, Cue::FileTicket])
                && statement.mentions(&["todo", "issue", "ticket"])
            {
                features.retain(|f| !matches!(f, Feature::ThenDone | Feature::ThenPartDone));
            }
            let is_bare_link = statement.sentence.word_count() == 1 && statement.mentions(&[ISSUE]);
            features.extend(present([
                (Feature::Granted, is_granted && statement.sentence.is_question()),
                (Feature::Citation, is_bare_link && is_argument && phrase_count == 1),
                (Feature::Closing, index + 1 == turn.statements.len()),
                (Feature::Echoed, phrase_count > usize::from(is_phrase(statement))),
                (Feature::PlaceNamed, place_count > usize::from(statement.cues.name_a_place())),
            ]));
            features.sort_unstable();
            features.dedup();
            let ruling = Ruling::of(statement, &features);
            features.push(Feature::Ruled(ruling));
            let named = features.iter().map(|feature| (format!("{feature:?}"), 1.0));
            let signs =
                named.chain(grams(statement)).chain(openings(&turns[position + 1..])).collect();
            leads.push(Lead { turn: position, statement: index, features, signs, ruling });
        }
        later = later.with(turn, turn.shares_speaker(&turns[0]));
    }
    leads.reverse();
    leads
}

fn grams(statement: &Statement) -> Signs {
    let words = &statement.sentence.words[..statement.sentence.words.len().min(MOST_WORDS)];
    let alone = words.iter().filter(|it| !it.is_boundary()).map(|it| format!("= {}", it.text));
    let pairs = words.windows(2).map(|pair| format!("= {} {}", pair[0].text, pair[1].text));
    diluted(alone.chain(pairs), USUAL_GRAMS)
}

fn openings(later: &[Turn]) -> Signs {
    let sentences = later.iter().flat_map(|turn| &turn.statements).take(MOST_LATER_SENTENCES);
    let words = sentences.flat_map(|said| said.sentence.words.iter().skip(1).take(TERSE));
    diluted(words.map(|word| format!("> {}", word.text)), USUAL_OPENINGS)
}

/// Each term once. The more there are beyond the `usual`, the less one counts.
fn diluted(terms: impl Iterator<Item = String>, usual: usize) -> Signs {
    let terms: BTreeSet<_> = terms.collect();
    let strength = (usual as f32 / terms.len().max(usual) as f32).sqrt();
    terms.into_iter().map(|term| (term, strength)).collect()
}

/// A person's "would you open one?" is also answered by "I can", or by the link.
fn grants(answer: &Turn, asking: &Turn) -> bool {
    let takes_it_on = |said: &Statement| {
        said.sentence.word_count() <= SHORT
            && (said.cues.has_any(&[Cue::Promise, Cue::Leave])
                || said.mentions(&[NUMBER, PULL, ISSUE]))
    };
    let says_yes = answer.has(Cue::Agreement) || answer.has(Cue::Assent);
    match asking.is_bot {
        true => says_yes && !answer.says_done() && answer.statements.len() <= LONGEST_YES,
        false => says_yes || answer.statements.iter().any(takes_it_on),
    }
}

fn present<const N: usize>(features: [(Feature, bool); N]) -> Vec<Feature> {
    features.into_iter().filter_map(|(feature, holds)| holds.then_some(feature)).collect()
}

fn of_turn(turns: &[Turn], position: usize, later: LaterReplies) -> Vec<Feature> {
    let turn = &turns[position];
    let following = turns.len() - position - 1;
    let has_many_points = turn.statements.len() >= SEVERAL_POINTS;
    let mut features = present([
        (Feature::Always, true),
        (Feature::Opening, position == 0 && following > 0),
        (Feature::Alone, turns.len() == 1),
        (Feature::LastWord, position > 0 && following == 0),
        (Feature::Buried, following >= BURYING_TURNS),
        (Feature::ByBot, turn.is_bot),
        (Feature::ByAuthor, turn.is_author),
        (Feature::ToBot, !turn.is_bot && turns[0].is_bot),
        (Feature::WithSuggestion, turn.comment.body.contains("```suggestion")),
        (Feature::ByRaiser, position > 0 && turn.shares_speaker(&turns[0])),
        (Feature::ThenAgreed, later.agreed),
        (Feature::ThenLinked, later.linked),
        (Feature::ThenDone, later.done && !has_many_points),
        (Feature::ThenPartDone, later.done && has_many_points),
        (Feature::ThenCommitted, later.committed),
        (Feature::Passing, turn.statements.len() > MANY_SENTENCES),
        (Feature::ThenRefused, later.refused),
        (Feature::ThenWithdrawn, later.withdrawn),
        (Feature::ThenDoneNow, later.done_now),
    ]);
    let stances = [Cue::Agreement, Cue::Assent, Cue::Done, Cue::Refusal, Cue::DoItNow];
    features.extend(stances.into_iter().filter(|&cue| turn.has(cue)).map(Feature::Beside));
    features
}

fn of_sentence(statement: &Statement) -> Vec<Feature> {
    use Cue::*;
    let length = statement.sentence.word_count();
    let change = request::asked(&statement.sentence);
    let mut features = present([
        (Feature::Question, statement.sentence.is_question()),
        (Feature::Short, length <= SHORT),
        (Feature::Long, length > LONG),
        (Feature::LooksBack, statement.mentions(&[NUMBER, PULL]) && !statement.cues.has(Ahead)),
        (Feature::Concrete, change.is_some_and(|change| change.substance() >= SOME_SUBSTANCE)),
    ]);
    let cues = &statement.cues;
    let is_vague = !cues.name_a_place();
    let placed = || cues.with_nearness(&statement.sentence.words);
    let looks_ahead =
        placed().any(|(cue, is_near)| is_near && matches!(cue, Promise | Leave | Wish));
    let is_flat = is_vague && !looks_ahead && !cues.has_any(&[Agreement, Assent, Mend, Todo]);
    features.extend((is_flat && length > TERSE).then_some(Feature::Flat));
    features.extend(placed().filter_map(|(cue, is_near)| match cue {
        Past | Description | Condition | Purpose | Hedge | Imminent | Personal if !is_near => None,
        Promise | Leave | Wish | Mend if is_vague && !is_near => Some(Feature::Beside(cue)),
        // "I changed one, and will do the rest later" is about the rest.
        Past | Description if looks_ahead => None,
        Condition if cues.has_any(&[Offer, NextTouch]) => None,
        // Such a verb matters where somebody proposes it, and where nothing plainer does.
        Mend => (is_vague && looks_ahead).then_some(Feature::VaguelySays(cue)),
        Promise | Leave | Wish | Condition | Hedge | Past | Purpose | Personal if is_vague => {
            Some(Feature::VaguelySays(cue))
        }
        Promise | Leave | Wish | Condition | Hedge | Past | Offer | Either | Keep | Description
        | Logistics | Imminent | Personal => Some(Feature::Says(cue)),
        _ => cue.puts_off().then_some(Feature::Says(cue)),
    }));
    features
}

//! Finds the sentence that says what was put off.

use super::conversation::Turn;
use super::cue::Cue;
use super::phrasing::{self, Phrasing};
use super::text::prose::{self, Sentence};
use super::thread::Judgement;

/// A concern is stated early, and a long comment wanders.
const SENTENCES_READ: usize = 8;
/// How many sentences before a deferral its "this" may point.
const REACH: usize = 2;
/// A comment of more sentences may make several points.
const ONE_POINT: usize = 3;
/// A comment of at most this many sentences opens with its complaint.
const BRIEF: usize = 2;
/// How many lines below a quote its answer may start.
const MOST_LINES_BELOW_QUOTE: usize = 3;

/// What a sentence's place adds to the worth of its wording, on the scale of [`Phrasing::worth`].
mod bonus {
    /// Beside the deferral, where that picks what is put off.
    pub const BY_THE_DEFERRAL: i32 = 4;
    pub const QUOTED: i32 = 1;
    /// In the first comment, when the talk has moved on from it.
    pub const OUTDATED_CONCERN: i32 = -4;
    /// In the first comment, away from its own deferral.
    pub const AWAY_FROM_THE_DEFERRAL: i32 = -8;
    /// In a first reply, which mostly repeats the concern.
    pub const REPEATING_REPLY: i32 = -12;

    /// Taken off for each sentence by which it comes before the deferral.
    pub const EARLIER_PENALTY: usize = 3;
    /// Taken off once, and 1 more for each sentence, if it comes after.
    pub const LATER_PENALTY: usize = 5;
}

pub struct Point {
    pub phrasing: Phrasing,
    /// The sentence that gave the phrasing.
    pub sentence: Sentence,
    /// That is in the comment that put the work off, and not in the first.
    pub is_in_reply: bool,
    /// The sentences that may explain it, from the likeliest.
    pub leans_on: Vec<Sentence>,
    /// The deferral is about this point, even if the first comment is about another.
    pub is_from_later_talk: bool,
}

/// A sentence that may hold the point, and what its place in the conversation is worth.
struct Source<'a> {
    among: &'a [Sentence],
    at: usize,
    bonus: i32,
    said_in: SaidIn,
}

#[derive(Clone, Copy, PartialEq)]
enum SaidIn {
    Concern,
    /// The reply that put the work off.
    Reply,
    /// An earlier comment's own words, which the deferring one repeats to answer them.
    Quote,
}

/// None if no sentence could be filed as it stands. `was_said` knows the words of the review.
pub fn find(
    concern: &[Sentence],
    turns: &[Turn],
    judgement: &Judgement,
    file: Option<&str>,
    was_said: impl Fn(&str) -> bool,
) -> Option<Point> {
    let turn = &turns[judgement.turn];
    let (said, deferral) = said_around(turn, judgement.statement);
    let quoted = judgement.statement.map_or_else(Vec::new, |at| answered_quote(turn, at, was_said));
    let is_later_talk = judgement.turn > 1;

    let mut sources = Vec::new();
    let own = deferral.filter(|_| judgement.turn == 0);
    match own.and_then(|at| concern.iter().position(|sentence| sentence.text == said[at].text)) {
        Some(focus) => {
            sources.extend(around(concern, focus, bonus::BY_THE_DEFERRAL, SaidIn::Concern))
        }
        None => sources.extend(from_the_top(
            concern,
            if is_later_talk { bonus::OUTDATED_CONCERN } else { 0 },
            SaidIn::Concern,
        )),
    }
    // Code beside a thread lets its whole opening comment speak for it.
    if own.is_some() && file.is_some() {
        sources.extend(from_the_top(concern, bonus::AWAY_FROM_THE_DEFERRAL, SaidIn::Concern));
    }
    if let Some(deferral) = deferral.filter(|_| judgement.turn > 0) {
        // A first reply mostly repeats the concern, unless it picks a part of it.
        let picks = is_later_talk || turn.says_done() || concern.len() > ONE_POINT;
        let bonus = if picks { bonus::BY_THE_DEFERRAL } else { bonus::REPEATING_REPLY };
        sources.extend(around(&said, deferral, bonus, SaidIn::Reply));
    }
    sources.extend(from_the_top(&quoted, bonus::QUOTED, SaidIn::Quote));

    let is_brief = concern.len() <= BRIEF && file.is_some();
    let phrased = sources.into_iter().filter_map(|source| {
        // The first sentence of a brief comment is its complaint, however calmly it is worded.
        let is_complaint = is_brief && source.at == 0 && source.said_in == SaidIn::Concern;
        let phrasing = phrasing::of(&source.among[source.at], file, is_complaint)?;
        // What an author states in reply is a defence, not the work.
        let is_reply = source.said_in == SaidIn::Reply;
        let is_defence = is_reply && !phrasing.asks && !turn.shares_speaker(&turns[0]);
        let is_promise = deferral == Some(source.at);
        let is_thin = is_reply && !phrasing.is_full && !is_promise;
        (!is_defence && !is_thin).then_some((phrasing, source))
    });
    let (phrasing, source) =
        phrased.min_by_key(|(phrasing, source)| -(phrasing.worth + source.bonus))?;
    let own = source.among[..source.at].iter().rev().take(REACH);
    let answered = if quoted.is_empty() { concern } else { &quoted };
    let is_answer = source.said_in == SaidIn::Reply && !(is_later_talk && quoted.is_empty());
    let answered = answered.iter().take(if is_answer { ONE_POINT } else { 0 });
    let next = source.among.get(source.at + 1).filter(|_| source.at == 0);
    Some(Point {
        leans_on: answered.chain(own).chain(next).cloned().collect(),
        phrasing,
        sentence: source.among[source.at].clone(),
        is_in_reply: source.said_in != SaidIn::Concern,
        is_from_later_talk: is_later_talk && source.said_in != SaidIn::Concern,
    })
}

/// The sentences near the deferring one that are not about finished work, and its place in them.
pub fn said_around(turn: &Turn, deferring: Option<usize>) -> (Vec<Sentence>, Option<usize>) {
    let Some(deferring) = deferring else { return (Vec::new(), None) };
    let before = turn.statements[..deferring].iter().rev().take(REACH);
    let before = before.take_while(|said| !said.cues.has(Cue::Done)).count();
    let near = turn.statements[deferring - before..].iter().take(before + 2);
    (near.map(|said| said.sentence.clone()).collect(), Some(before))
}

fn from_the_top(
    among: &[Sentence],
    bonus: i32,
    said_in: SaidIn,
) -> impl Iterator<Item = Source<'_>> {
    let positions = 0..among.len().min(SENTENCES_READ);
    positions.map(move |at| Source { among, at, bonus: bonus - at as i32, said_in })
}

/// The point is in the sentence that puts it off, just before it, or in what it announces.
fn around(
    among: &[Sentence],
    focus: usize,
    bonus: i32,
    said_in: SaidIn,
) -> impl Iterator<Item = Source<'_>> {
    let announces = among[focus].text.ends_with(':');
    let after = if announces { SENTENCES_READ } else { usize::from(focus == 0) };
    (focus.saturating_sub(REACH)..among.len().min(focus + after + 1)).map(move |at| {
        let distance = if at <= focus {
            bonus::EARLIER_PENALTY * (focus - at)
        } else {
            bonus::LATER_PENALTY + at - focus
        };
        Source { among, at, bonus: bonus - distance as i32, said_in }
    })
}

/// The quote that the sentence at `deferring` answers.
fn answered_quote(turn: &Turn, deferring: usize, was_said: impl Fn(&str) -> bool) -> Vec<Sentence> {
    let line_of = |at: usize| turn.statements[at].sentence.line as usize;
    let above: Vec<_> = turn.comment.body.lines().take(line_of(deferring) - 1).collect();
    let is_quote = |line: &&str| line.trim_start().starts_with('>');
    let Some(last) = above.iter().rposition(is_quote) else { return Vec::new() };
    let first_answer = (0..=deferring).rev().take_while(|&at| line_of(at) > last).last();
    let is_answer =
        |at: usize| deferring - at <= REACH && line_of(at) <= last + MOST_LINES_BELOW_QUOTE;
    if !first_answer.is_some_and(is_answer) {
        return Vec::new();
    }
    let first = above[..last].iter().rposition(|line| !is_quote(line)).map_or(0, |at| at + 1);
    let lines = above[first..=last].iter().map(|line| line.trim_start_matches(['>', ' ']));
    let lines = lines.filter(|line| line.is_empty() || was_said(line));
    prose::sentences(&lines.collect::<Vec<_>>().join("\n"))
}

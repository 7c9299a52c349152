//! Judges one review thread, by the first signal that it gives.

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::{Pull, Thread};

use super::conversation::{Turn, Verdict};
use super::cue::Cue;
use super::features;
use super::model::{self, Model};

/// An acceptance in a later comment than this, from 0, may be of some other point.
const LATEST_PLAIN_ACCEPTANCE: usize = 2;
/// In sentences. A longer reply mostly adds a reservation.
const LONGEST_OUTRIGHT_ACCEPTANCE: usize = 2;

/// Why a piece of review is listed.
pub struct Judgement<'a> {
    pub signal: Signal,
    pub confidence: Confidence,
    pub chance: f32,
    pub phrase: Option<&'a str>,
    /// The turn that gave the signal.
    pub turn: usize,
    /// The sentence of that turn that gave it, if one did.
    pub statement: Option<usize>,
}

pub fn judge<'a>(pull: &Pull, thread: &Thread, turns: &[Turn<'a>]) -> Option<Judgement<'a>> {
    if let Some(flagged) = flagged(turns) {
        return Some(flagged);
    }
    let accepted = accepted(pull, thread, turns);
    let Some(mut worded) = worded(turns) else { return accepted };
    // Doubtful words name the signal, but must not hide that the author left an agreed point open.
    if let Some(accepted) = accepted {
        worded.confidence = worded.confidence.min(accepted.confidence);
        worded.chance = worded.chance.max(accepted.chance);
    }
    Some(worded)
}

pub fn flagged<'a>(turns: &[Turn<'a>]) -> Option<Judgement<'a>> {
    let turn = turns.iter().position(|turn| turn.flag.is_some())?;
    Some(Judgement {
        phrase: turns[turn].statements.iter().find_map(|statement| statement.set_phrase),
        turn,
        ..Judgement::wordless(Signal::ReviewFlag, Confidence::High)
    })
}

fn worded<'a>(turns: &[Turn<'a>]) -> Option<Judgement<'a>> {
    if let Some(turn) = turns.iter().position(|turn| turn.verdict == Some(Verdict::Deferred)) {
        let phrase = turns[turn].statements.iter().find_map(|statement| statement.set_phrase);
        let tagged = Judgement::wordless(Signal::Keyword, Confidence::High);
        return Some(Judgement { phrase, turn, ..tagged });
    }
    let leads = features::leads(turns);
    let (lead, confidence) = Model::embedded().best(&leads)?;
    Some(Judgement::of_lead(turns, lead, Signal::Keyword, confidence))
}

/// The author granted the point, and the thread is open as far as the data tells.
pub fn accepted<'a>(pull: &Pull, thread: &Thread, turns: &[Turn]) -> Option<Judgement<'a>> {
    let opening = turns.first().filter(|_| thread.is_resolved != Some(true))?;
    let author = pull.author.as_deref();
    let is_known = thread.is_resolved.is_some() && author.is_some();
    let turn = (1..turns.len()).rfind(|&position| {
        let reply = &turns[position];
        let may_accept = if is_known { reply.is_by(author) } else { !reply.is_bot };
        may_accept && !reply.shares_speaker(opening) && reply.has(Cue::Agreement)
    })?;
    let since = &turns[turn..];
    let withdraws = |turn: &Turn| turn.shares_speaker(opening) && turn.has(Cue::Withdrawal);
    let is_closed = |turn: &Turn| turn.refuses() || withdraws(turn);
    if since.iter().any(is_closed) || turns[1..].iter().any(Turn::says_done) {
        return None;
    }
    let is_last_word =
        since[1..].iter().all(|turn| turn.has(Cue::Assent) && turn.statements.len() == 1);
    // An accepted suggestion block is applied with one click.
    let is_patch = opening.comment.body.contains("```suggestion");
    let is_plain = turn <= LATEST_PLAIN_ACCEPTANCE
        && is_last_word
        && !is_patch
        && accepts_outright(&turns[turn]);
    // With no state to go by, every "true, but" would be listed.
    if thread.is_resolved.is_none() && !is_plain {
        return None;
    }
    // Lines that changed after "good catch" were most often changed to suit.
    let is_sure = is_known && thread.is_outdated != Some(true) && !turns[turn].objects();
    let confidence = if is_sure { Confidence::Medium } else { Confidence::Low };
    Some(Judgement { turn, ..Judgement::wordless(Signal::Unresolved, confidence) })
}

fn accepts_outright(reply: &Turn) -> bool {
    let opens_so = reply.statements.first().is_some_and(|first| first.asserts(Cue::Agreement));
    opens_so
        && reply.statements.len() <= LONGEST_OUTRIGHT_ACCEPTANCE
        && !reply.objects()
        && !reply.has(Cue::Past)
}

impl<'a> Judgement<'a> {
    /// For a concern that is listed for where it stands, not for what anyone said.
    pub fn wordless(signal: Signal, confidence: Confidence) -> Self {
        let chance = model::usual_chance(confidence);
        Self { signal, confidence, chance, phrase: None, turn: 0, statement: None }
    }

    /// No surer than `confidence`.
    pub fn at_most(self, confidence: Confidence) -> Self {
        match confidence > self.confidence {
            true => Self {
                confidence,
                chance: self.chance.min(model::usual_chance(confidence)),
                ..self
            },
            false => self,
        }
    }

    pub fn of_lead(
        turns: &[Turn<'a>],
        lead: &features::Lead,
        signal: Signal,
        confidence: Confidence,
    ) -> Self {
        let statement = &turns[lead.turn].statements[lead.statement];
        let phrase = statement.set_phrase.or_else(|| statement.cues.deferral()?.phrase());
        let chance = Model::embedded().chance(lead);
        Self {
            signal,
            confidence,
            chance,
            phrase,
            turn: lead.turn,
            statement: Some(lead.statement),
        }
    }
}

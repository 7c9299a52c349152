//! What a conversation says became of deferred work: its ticket, and claims that it is done.

use docket_reviews::pull::{Pull, references};
use docket_text::first_chars;

use super::conversation::{Statement, Turn, Verdict};
use super::cue::Cue;
use super::text::words::{COMMIT, ISSUE, NUMBER, PULL, Word};
use crate::candidate::{Claim, ClaimKind, Ticket};

const LONGEST_CLAIM: usize = 300;
/// A reply this short, with a reference in it, hands over that reference.
const BARE_REPLY: usize = 5;
/// git abbreviates a commit's hash to no fewer digits.
const SHORTEST_HASH: usize = 7;

/// The ticket that `turns` give for work put off in `turns[deferring]`.
pub fn ticket(pull: &Pull, turns: &[Turn], deferring: usize) -> Option<Ticket> {
    let mut declared = turns.iter().flat_map(|turn| &turn.statements).filter_map(|statement| {
        let ahead = statement.cues.position(Cue::Ahead).filter(|_| !statement.says_done());
        let from = statement.cues.position(Cue::Tracked).or(ahead)?;
        ticket_in(pull, statement, from, &[ISSUE, NUMBER, PULL])
    });
    declared.next_back().or_else(|| {
        // Once a ticket is promised, a bare number is that ticket. Otherwise it may be anything.
        let mut is_promised = false;
        turns[deferring..].iter().flat_map(|turn| &turn.statements).find_map(|statement| {
            is_promised |= statement.cues.has_any(&[Cue::FileTicket, Cue::Tracked]);
            let is_handed_over = statement.sentence.word_count() <= BARE_REPLY
                || statement.cues.has_any(&[Cue::FileTicket, Cue::FollowUp, Cue::Todo]);
            let kinds: &[_] = if is_promised { &[ISSUE, NUMBER] } else { &[ISSUE] };
            is_handed_over.then(|| ticket_in(pull, statement, 0, kinds))?
        })
    })
}

fn ticket_in(pull: &Pull, statement: &Statement, from: usize, kinds: &[&str]) -> Option<Ticket> {
    let mut words = statement.sentence.words[from..].iter();
    let reference = written(statement, words.find(|word| word.is_any(kinds))?);
    match references::find(reference, pull.repository()).first() {
        Some(found) => (found.number != pull.number).then_some(Ticket::Number(found.number)),
        None => Some(Ticket::Elsewhere(reference.to_owned())),
    }
}

/// A reference as it was written, with the `owner/name` that may lead a number.
fn written<'a>(statement: &'a Statement, word: &Word) -> &'a str {
    let text = &statement.sentence.text;
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "/-_.".contains(c);
    let start = text[..word.span.start].trim_end_matches(is_in_name).len();
    let is_qualified = word.text == NUMBER && text[start..word.span.start].contains('/');
    &text[if is_qualified { start } else { word.span.start }..word.span.end]
}

/// The claims made about work put off in `turns[deferring]`.
pub fn claims(pull: &Pull, turns: &[Turn], deferring: usize) -> Vec<Claim> {
    let mut claims = Vec::new();
    // After "please add a TODO" or "open an issue", "done" speaks of that chore.
    let mut is_chore = false;
    for (position, turn) in turns.iter().enumerate().skip(deferring) {
        let is_later = position > deferring;
        let is_partial = turn.statements.iter().any(|statement| {
            // "Done in a separate PR: #9" and "fixed for now in 3f2a9c1" leave nothing over.
            let is_report = statement.says_done() && statement.mentions(&[NUMBER, PULL, COMMIT]);
            statement.set_phrase.is_some()
                || (statement.cues.deferral().is_some_and(|cue| !cue.is_loose()) && !is_report)
        });
        let claim = |statement: &Statement| {
            if let Some(number) = other_pull(pull, statement, is_later, is_chore) {
                return Some(ClaimKind::DoneInPull(number));
            }
            if !is_later || is_partial {
                return None;
            }
            if statement.asserts(Cue::Withdrawal) && turn.shares_speaker(&turns[0]) {
                return Some(ClaimKind::Withdrawn);
            }
            let is_tagged = turn.verdict == Some(Verdict::Done) && statement.mentions(&[COMMIT]);
            let is_here = !statement.mentions(&[NUMBER, PULL, ISSUE]);
            let kind = || commit(statement).map_or(ClaimKind::Done, ClaimKind::DoneInCommit);
            (is_tagged || (statement.says_done() && is_here && !is_chore)).then(kind)
        };
        claims.extend(turn.statements.iter().filter_map(|statement| {
            Some(Claim {
                kind: claim(statement)?,
                sentence: first_chars(&statement.sentence.text, LONGEST_CLAIM).to_owned(),
                url: turn.comment.url.clone(),
            })
        }));
        let asks = |said: &Statement| said.cues.has_any(&[Cue::Todo, Cue::FileTicket]);
        is_chore = turn.statements.iter().any(|said| asks(said) && !said.cues.has(Cue::Past));
    }
    claims
}

/// The pull request in which `statement` says the work is, or will be, done.
fn other_pull(pull: &Pull, statement: &Statement, is_later: bool, is_chore: bool) -> Option<u64> {
    let cues = &statement.cues;
    let is_bare = is_later && statement.sentence.word_count() <= BARE_REPLY;
    let is_elsewhere = cues.has_any(&[Cue::OtherPull, Cue::FollowUp, Cue::Ahead]);
    // "Renamed it as in #12; the rest can wait" does not say where the rest is.
    let is_done = statement.says_done() && (is_later || is_elsewhere);
    let (from, kinds): (_, &[_]) = if let Some(from) = cues.position(Cue::Tracked) {
        (from, &[PULL])
    } else if is_chore {
        (0, &[PULL])
    } else if is_done {
        (cues.position(Cue::Done)?, &[PULL, NUMBER])
    } else if is_bare {
        let is_alone = statement.sentence.word_count() == 1;
        (0, if is_alone || is_elsewhere { &[PULL, NUMBER] } else { &[PULL] })
    } else {
        return None;
    };
    match ticket_in(pull, statement, from, kinds)? {
        Ticket::Number(number) => Some(number),
        Ticket::Elsewhere(_) => None,
    }
}

/// The last hash in the statement, since a range of commits ends in the newest.
fn commit(statement: &Statement) -> Option<String> {
    let word = statement.sentence.words.iter().rfind(|word| word.text == COMMIT)?;
    let mut parts = written(statement, word).split(['`', '/', '#', '?']);
    let is_hash =
        |part: &&str| part.len() >= SHORTEST_HASH && part.bytes().all(|b| b.is_ascii_hexdigit());
    parts.rfind(is_hash).map(str::to_owned)
}

//! What nobody answered, and is too grave to let go: a serious finding, or a fault found after the merge.

use docket_proto::{Confidence, Severity, Signal};
use docket_reviews::pull::{Comment, Pull, Thread};

use super::body::Body;
use super::concern::Concern;
use super::conversation::{Reader, Turn};
use super::cue::Cue;
use super::marker::Markers;
use super::text::prose::{self, Sentence};
use super::text::words::{COMMIT, NUMBER, PULL};
use super::thread::Judgement;
use super::topic::Topic;

/// A report says what is wrong in its first sentences.
const SENTENCES_READ: usize = 3;

/// In words, for one sentence.
const LONGEST_REPORT: usize = 40;

/// The author's own notes on the diff ask for no answer.
pub fn is_waiting(turns: &[Turn]) -> bool {
    turns
        .first()
        .is_some_and(|it| !it.is_author && turns[1..].iter().all(|turn| turn.shares_speaker(it)))
}

pub fn thread<'a>(
    pull: &Pull,
    thread: &Thread,
    turns: &[Turn],
    markers: &Markers,
) -> Option<Judgement<'a>> {
    let opening =
        turns.first().filter(|_| thread.is_resolved != Some(true) && is_waiting(turns))?;
    let is_late = is_after_merge(pull, opening.comment);
    // Lines that changed after a finding were most often changed to suit it.
    let is_over = (thread.is_outdated == Some(true) && !is_late)
        || turns.iter().any(|turn| turn.has(Cue::Withdrawal) || is_ticked_off(turn.comment))
        || turns[1..].iter().any(Turn::says_done);
    let Concern { text, marks, .. } =
        (!is_over).then(|| Concern::of_comment(&opening.comment.body, markers))?;
    let is_grave = match marks.severity {
        Some(Severity::Critical) => true,
        Some(Severity::Warning) => is_late,
        Some(_) => false,
        None => is_late && reports_fault(&text),
    };
    let unanswered = Judgement::wordless(Signal::NeedsHuman, Confidence::Medium);
    is_grave.then_some(Judgement { phrase: Some("unanswered"), ..unanswered })
}

/// Bots edit such a line into a finding that a later commit has dealt with.
fn is_ticked_off(comment: &Comment) -> bool {
    let mut ticks = comment
        .body
        .lines()
        .filter_map(|line| line.trim_start_matches(['*', '_', ' ']).strip_prefix('✅'));
    ticks.any(|rest| {
        let rest = rest.trim_start_matches(['*', '_', ' ']);
        ["Addressed", "Resolved", "Confirmed", "Fixed"].iter().any(|word| rest.starts_with(word))
    })
}

/// The line of the passage in which a person reports a fault after the merge, as the last word.
pub fn report(pull: &Pull, body: &Body, reader: &Reader) -> Option<u32> {
    let own = &body.whole;
    if own.is_bot || !is_after_merge(pull, own.comment) {
        return None;
    }
    let is_reply = |it: &Comment| {
        it.created_at > own.comment.created_at
            && !reader.is_bot(it)
            && (!own.is_by(it.author.as_deref()) || takes_back(&reader.turn(pull, it)))
    };
    // Whoever names a commit or another pull request has the fix in hand.
    let is_in_hand =
        own.says_done() || own.statements.iter().any(|it| it.mentions(&[NUMBER, PULL, COMMIT]));
    let said =
        body.passages.iter().flat_map(|it| it.turn.statements.iter().map(move |said| (it, said)));
    let (passage, _) = said.take(SENTENCES_READ).find(|(_, said)| states_fault(&said.sentence))?;
    (!is_in_hand && !pull.all_comments().any(is_reply)).then(|| *passage.lines.start())
}

fn takes_back(turn: &Turn) -> bool {
    turn.says_done()
        || turn.has(Cue::Withdrawal)
        || turn.statements.iter().any(|it| it.mentions(&[NUMBER, PULL, COMMIT]))
}

pub fn is_after_merge(pull: &Pull, comment: &Comment) -> bool {
    pull.merged_at.is_some_and(|merged_at| comment.created_at > merged_at)
}

pub fn reports_fault(text: &str) -> bool {
    prose::sentences(text).iter().take(SENTENCES_READ).any(states_fault)
}

fn states_fault(sentence: &Sentence) -> bool {
    let is_thanks =
        sentence.words.iter().any(|it| it.is_any(&["thanks", "thank", "fixes", "fixed"]));
    let is_regression = sentence
        .words
        .windows(2)
        .any(|it| it[0].is_any(&["regression", "regressed"]) && !it[1].is_any(&["test", "tests"]));
    let is_musing = sentence.word_count() > LONGEST_REPORT
        || sentence.words.iter().any(|it| it.is_any(&["would", "might"]));
    !sentence.is_question()
        && !is_thanks
        && !is_musing
        && (Topic::is_defect_in(sentence) || is_regression)
}

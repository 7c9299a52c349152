//! What is settled about a sentence by rule, so that no set of weights can get it wrong.

use super::conversation::Statement;
use super::cue::Cue::*;
use super::features::Feature::{self, *};
use super::text::words::{ISSUE, NUMBER, PULL};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ruling {
    /// A stock or team phrase.
    Certain,
    /// A promise or leave in plain words, which nobody took back.
    Plain,
    /// For the model to weigh.
    Open,
    /// A vague promise that stands. Always listed, as unknown wording shows up in this form.
    Possible,
    /// Vague, conditional or taken back, so low at most.
    Doubtful,
}

impl Ruling {
    pub(super) fn of(statement: &Statement, features: &[Feature]) -> Self {
        let has = |feature| features.contains(&feature);
        if statement.set_phrase.is_some() {
            // "That makes future improvements easier."
            let is_reason = has(VaguelySays(Purpose)) && statement.cues.has(FutureWork);
            return if has(ThenRefused) || is_reason { Self::Doubtful } else { Self::Certain };
        }
        let is_overridden = has(ThenDone) || has(ThenRefused) || has(ThenDoneNow);
        // After more talk, a "done" or a "no" may be about something else.
        let is_taken_back =
            (has(ThenDoneNow) || (is_overridden && !has(ThenAgreed))) && !has(Buried);
        let is_unsure = has(Question) || statement.cues.has_any(&[Condition, Either]);
        let is_offer_taken = has(ByBot) && has(Granted) && statement.cues.name_a_place();
        if is_taken_back {
            Self::Doubtful
        } else if is_doubtful(statement, has) {
            let stands =
                has(LastWord) || has(Alone) || (has(ThenAgreed) && !has(Buried) && !has(Opening));
            let is_promise = has(VaguelySays(Promise))
                && ![VaguelySays(Purpose), Says(Imminent), ByBot].into_iter().any(has);
            let is_open = stands && !is_overridden && !statement.cues.end_in_doing_it();
            if is_promise && is_open { Self::Possible } else { Self::Doubtful }
        } else if is_overridden || has(ThenPartDone) {
            Self::Open
        } else if is_offer_taken || (!is_unsure && !has(ByBot) && is_plain(statement, has)) {
            Self::Plain
        } else {
            Self::Open
        }
    }
}

fn is_doubtful(statement: &Statement, has: impl Fn(Feature) -> bool) -> bool {
    let cues = &statement.cues;
    // In "not for this PR, but should it be cached?", only the change is in question.
    let is_waiting = has(Question) && !has(Granted) && !cues.has_any(&[NotThisPull, OutOfScope]);
    let is_report = has(Says(Past)) || has(Says(Description));
    if has(Citation)
        || cues.end_in_doing_it()
        || (cues.has(Either) && (is_waiting || has(ThenPartDone)))
    {
        return true;
    }
    if cues.name_a_place() {
        // "That was added in another PR" looks back, unless it hands over the number.
        let is_elsewhere = matches!(cues.deferral(), Some(FollowUp | OtherPull));
        return is_elsewhere && is_report && !statement.mentions(&[NUMBER, PULL, ISSUE]);
    }
    // Whatever is left open around a TODO, the TODO stays.
    if cues.has(Todo) && !is_waiting {
        return false;
    }
    let is_only_for_now = cues.iter().all(|cue| !cue.puts_off() || matches!(cue, ForNow | Revisit));
    // "I'll keep it for now" settles the matter, unless somebody means to come back to it.
    let means_to_return = cues.has(Wish) || (cues.has(Promise) && cues.has(Revisit));
    (is_only_for_now && !means_to_return)
        || cues.deferral().is_some_and(|cue| cue.is_loose())
        || is_waiting
        || is_report
        || has(VaguelySays(Condition))
        || has(Says(Imminent))
        || (cues.has(OutOfScope) && has(Beside(Refusal)))
}

fn is_plain(statement: &Statement, has: impl Fn(Feature) -> bool) -> bool {
    let cues = &statement.cues;
    let is_short = has(Short);
    match cues.deferral() {
        Some(FollowUp | OtherPull) => {
            is_short || cues.has_any(&[Promise, Leave, Ahead]) || (cues.has(Done) && !has(Long))
        }
        Some(Tracked) => is_short && !has(Opening) && !has(Buried),
        Some(Ahead) => {
            let is_work =
                cues.has_any(&[Done, Promise, Mend]) || has(Beside(Agreement)) || is_short;
            is_work && !has(Long) && (has(LastWord) || has(ThenAgreed)) && !has(Buried)
        }
        Some(Labelled) => !has(Opening),
        Some(FileTicket | Todo) => {
            is_short || cues.has(Promise) || (has(Beside(Agreement)) && has(LastWord))
        }
        Some(NotThisPull) => {
            (has(Beside(Agreement)) && !cues.has(Done)) || (cues.has(Wish) && has(Alone))
        }
        Some(AfterMerge | Separately | NextRelease) => {
            (is_short || cues.has(Promise)) && !cues.has_any(&[Past, Purpose, Imminent])
        }
        Some(Postpone) => cues.has(Promise) && !has(Long),
        Some(OutOfScope | PreExisting) => has(Beside(Agreement)),
        Some(NonBlocking) => is_short && has(Alone),
        _ => false,
    }
}

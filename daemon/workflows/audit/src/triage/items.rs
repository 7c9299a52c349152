//! Which items of a laid-out comment are debt.

use docket_proto::{Confidence, Severity, Signal};
use docket_reviews::pull::Pull;
use docket_text::first_chars;

use super::answers::{self, Answer};
use super::body::Body;
use super::conversation::{Turn, Verdict};
use super::describe::Case;
use super::layout::{Item, Label};
use super::points::{Point, Points, Target};
use super::text::prose;
use super::text::words::{COMMIT, ISSUE, LINK, NUMBER, PULL};
use super::thread::Judgement;
use super::{Triage, duplicates, unheeded};
use crate::candidate::{Candidate, Claim, ClaimKind, Origin};

/// In sentences. A reply this short that says "done" answers the whole review before it.
const LONGEST_BLANKET_REPLY: usize = 3;
/// In characters.
const LONGEST_CLAIM: usize = 300;

impl Item {
    pub fn is_rated(&self) -> bool {
        self.concern.marks.severity.is_some()
    }

    /// A link or a lone word does not.
    fn says_what(&self) -> bool {
        let sentences = prose::sentences(&self.concern.text);
        let words = sentences
            .iter()
            .flat_map(|it| &it.words)
            .filter(|it| !it.is_boundary() && !it.is_any(&[LINK, NUMBER, PULL, ISSUE, COMMIT]));
        let is_paragraph = self.announcer.is_none() && self.concern.text.ends_with('.');
        words.count() > usize::from(is_paragraph)
    }

    /// A review's finding that has no thread, for want of a line or of room.
    pub fn is_folded(&self) -> bool {
        // AutoSkillit lists them under no heading when it could post none.
        let is_bare = self.opens_with_lines && self.is_rated();
        let is_placed = self.tags.place.is_some() || self.opens_with_lines || self.is_rated();
        (is_placed && matches!(self.tags.group, Some(Label::Unposted | Label::Doubted)))
            || (is_bare && self.tags.fate.is_none())
    }

    /// Nobody agreed to it, so it counts only if its reviewer stands behind it.
    fn unanswered_confidence(&self, is_by_bot: bool) -> Option<Confidence> {
        let is_meant = self.tags.group != Some(Label::Doubted) && self.is_folded();
        let is_review = is_by_bot && self.tags.group != Some(Label::Aside);
        let has_lines = self.tags.place.as_ref().is_some_and(|it| it.lines.is_some())
            && self.tags.group != Some(Label::Doubted);
        let reports_fault = || unheeded::reports_fault(&self.concern.text);
        match self.concern.marks.severity {
            Some(Severity::Critical) if is_review || self.is_folded() => Some(Confidence::Medium),
            Some(Severity::Warning) | None if is_meant => Some(Confidence::Medium),
            Some(Severity::Warning) if is_review => Some(Confidence::Low),
            None if is_review && has_lines && reports_fault() => Some(Confidence::Medium),
            _ => self.is_folded().then_some(Confidence::Low),
        }
    }
}

impl Triage {
    /// Adds the items of the body at `position`. One that repeats a listed thread joins that.
    pub(super) fn add_items(
        &self,
        pull: &Pull,
        (position, bodies): (usize, &[Body]),
        (points, answers): (&Points, &[Answer]),
        candidates: &mut Vec<Candidate>,
    ) {
        let body = &bodies[position];
        let is_overtaken = std::cell::LazyCell::new(|| is_overtaken(body, bodies));
        for (at, item) in body.layout.items.iter().enumerate() {
            let line = *item.lines.start();
            if answers.iter().any(|answer| answer.origin.spot == body.spot.on_line(line)) {
                continue;
            }
            let answer = answers::last(answers, Target::Item(position, at));
            let Some(mut candidate) = self.of_item(pull, body, item, answer) else { continue };
            if item.tags.fate.is_some() && !body.whole.is_bot {
                candidates.push(candidate);
                continue;
            }
            if answer.is_none() && (body.is_dismissed || *is_overtaken) {
                candidate.lower();
            }
            let is_thread = |it: &Point| matches!(it.target, Target::Thread(_));
            let twin = points.repeated_by(item, is_thread);
            let is_left_open = |twin: &Point| {
                let Target::Thread(index) = twin.target else { return false };
                let (thread, raised) = (&pull.threads[index], body.whole.comment.created_at);
                let last = self.reader.turn(pull, &thread.comments[thread.comments.len() - 1]);
                let is_ignored = thread.comments.len() == 1
                    && thread.is_resolved != Some(true)
                    && thread.is_outdated != Some(true)
                    && answers::last(answers, twin.target).is_none();
                candidate.confidence != Confidence::Low
                    && (is_ignored || (last.says_done() && raised > last.comment.created_at))
            };
            // One that repeats a thread which is not listed has mostly had its answer.
            match twin.map(|it| {
                candidates.iter_mut().find(|own| own.origin.spot.thread_id() == it.comment.id)
            }) {
                Some(Some(thread)) => duplicates::absorb(thread, candidate),
                Some(None) if candidate.deferral.is_none() && !twin.is_some_and(is_left_open) => {}
                _ => candidates.push(candidate),
            }
        }
    }

    fn of_item(
        &self,
        pull: &Pull,
        body: &Body,
        item: &Item,
        answer: Option<&Answer>,
    ) -> Option<Candidate> {
        let is_open = item.tags.is_left() || (item.is_row && item.tags.fate.is_none());
        let is_own_word = is_open && item.says_what() && !body.whole.is_bot && !body.is_foreign;
        let own = self.reader.passage(
            pull,
            body.whole.comment,
            if is_own_word { &item.said } else { "" },
        );
        let is_raised = item.tags.fate.is_none() || (body.whole.is_bot && item.tags.is_left());
        let unanswered = item.unanswered_confidence(body.whole.is_bot).filter(|_| is_raised);
        let (turn, confidence) = match answer.and_then(|it| it.turn.verdict) {
            Some(Verdict::Deferred) => (1, Confidence::High),
            Some(_) => {
                (0, (unanswered.is_some() || item.tags.is_left()).then_some(Confidence::Low)?)
            }
            None if is_own_word => match answers::of_item(item, &own) {
                Some(Verdict::Deferred) => (0, Confidence::High),
                None if item.tags.is_left() => (0, Confidence::Low),
                _ => (0, unanswered?),
            },
            None => (0, unanswered?),
        };
        let turns: Vec<Turn> = [own].into_iter().chain(answer.map(|it| it.turn.clone())).collect();
        let deferring = &turns[turn].statements;
        let statement = deferring.iter().position(|said| said.cues.deferral().is_some());
        let phrase = statement.and_then(|at| deferring[at].cues.deferral()?.phrase());
        let judgement = Judgement {
            turn,
            phrase,
            statement,
            ..Judgement::wordless(Signal::NeedsHuman, confidence)
        };
        // Threads come first in a report, as they have code to show.
        let judgement = Judgement { confidence: confidence.max(Confidence::Medium), ..judgement };

        let line = *item.lines.start();
        let opens_at =
            item.announcer.or(is_own_word.then(|| body.paragraph_opened_by(line)).flatten());
        let case = Case {
            origin: Origin { opens_at, ..body.origin(line) },
            anchor: item.tags.place.as_ref().map(|place| place.anchor()),
            concern: item.concern.clone(),
            quoted: &if turn == 0 { item.said.clone() } else { turns[turn].text() },
            turns: &turns,
            judgement,
        };
        let mut candidate = case.into_candidate(pull, &self.markers);
        candidate.duplicates.extend(answer.and_then(Answer::alias));
        if let Some(answer) = answer.filter(|_| turn == 0) {
            let is_done = answer.turn.verdict == Some(Verdict::Done);
            candidate.claims = vec![Claim {
                kind: if is_done { ClaimKind::Settled } else { ClaimKind::Declined },
                sentence: first_chars(&answer.turn.text(), LONGEST_CLAIM).into(),
                url: answer.origin.url.clone(),
            }];
        }
        Some(candidate)
    }
}

/// Whether the author has since said that all is done, or the bot has reviewed everything anew.
fn is_overtaken(body: &Body, bodies: &[Body]) -> bool {
    let is_later = |it: &&Body| {
        let (own, other) = (it.whole.comment.created_at, body.whole.comment.created_at);
        !it.is_description()
            && (own > other || (own == other && std::ptr::from_ref(*it) > std::ptr::from_ref(body)))
    };
    let is_summary = !body.layout.items.iter().any(Item::is_folded);
    bodies.iter().filter(is_later).any(|Body { whole, .. }| {
        let is_blanket = whole.statements.len() <= LONGEST_BLANKET_REPLY
            && whole.statements.iter().all(|it| it.cues.deferral().is_none());
        let says_all = whole.statements.iter().any(|it| {
            let names_nothing = || {
                let (_, labelled) =
                    Label::among(&it.sentence.words).unwrap_or((Label::Done, Vec::new()));
                let unlabelled = it
                    .sentence
                    .words
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| labelled.get(*at) != Some(&true));
                let mut words = unlabelled
                    .map(|(_, word)| word)
                    .filter(|it| !it.is_boundary() && !it.is_any(&[COMMIT]));
                words.all(|word| crate::terms::of_subject(&word.text).iter().len() == 0)
            };
            it.says_done()
                && !it.mentions(&["except", "not", "but"])
                && ((it.sentence.word_count() <= 4 && names_nothing())
                    || it.mentions(&[
                        "all",
                        "everything",
                        "feedback",
                        "comments",
                        "findings",
                        "issues",
                        "review",
                        "both",
                    ]))
        });
        let is_anew = is_summary
            && whole.shares_speaker(&body.whole)
            && heading(whole).is_some_and(|it| Some(it) == heading(&body.whole));
        (is_blanket && says_all) || is_anew
    })
}

fn heading<'a>(turn: &Turn<'a>) -> Option<&'a str> {
    turn.comment.body.lines().find(|line| line.starts_with('#') || line.starts_with("<h"))
}

//! A review's body, a comment on the pull request or its description: what is tied to no thread.

use std::ops::RangeInclusive;

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::{Comment, Pull, Thread};

use super::answers::Answer;
use super::concern::Concern;
use super::conversation::Turn;
use super::describe::Case;
use super::layout::{Item, Label, Layout, Place};
use super::remarks::Passage;
use super::thread::{self, Judgement};
use super::{Triage, unheeded};
use crate::candidate::{Candidate, Origin, Spot};

pub struct Body<'a> {
    /// That of its first line.
    pub spot: Spot,
    pub whole: Turn<'a>,
    pub layout: Layout,
    /// Its prose. What the layout has labelled is none.
    pub passages: Vec<Passage<'a>>,
    pub is_dismissed: bool,
}

impl<'a> Body<'a> {
    pub fn all(triage: &'a Triage, pull: &'a Pull, description: &'a Comment) -> Vec<Self> {
        let spots = Spot::all(pull, 1).filter_map(|spot| match spot {
            Spot::Thread { .. } => None,
            Spot::Review { index, .. } => {
                Some((spot, &pull.reviews[index].comment, pull.reviews[index].state == "DISMISSED"))
            }
            Spot::Comment { index, .. } => Some((spot, &pull.comments[index], false)),
            Spot::Description { .. } => Some((spot, description, false)),
        });
        let all = spots.map(|(spot, comment, is_dismissed)| {
            let whole = triage.reader.turn(pull, comment);
            let layout = Layout::of(&comment.body, &triage.markers);
            let labelled = layout.items.iter().filter(|item| !is_prose(item)).map(|it| &it.lines);
            let mut taken = vec![false; comment.body.lines().count() + 2];
            for line in labelled.chain(&layout.furniture).cloned().flatten() {
                taken.get_mut(line as usize).into_iter().for_each(|it| *it = true);
            }
            let mut passages = Passage::all(&whole);
            let is_folded = layout.items.iter().any(Item::is_folded);
            passages.retain(|it| {
                !is_folded
                    && it.turn.statements.iter().any(|said| !taken[said.sentence.line as usize])
                    && !it.turn.is_foreign()
            });
            Self { spot, whole, layout, passages, is_dismissed }
        });
        all.collect()
    }

    pub fn origin(&self, line: u32) -> Origin {
        Origin { spot: self.spot.on_line(line), url: self.whole.comment.url.clone() }
    }

    pub fn is_description(&self) -> bool {
        matches!(self.spot, Spot::Description { .. })
    }

    /// Whether it may be a response to `other`.
    pub fn may_answer(&self, other: &Comment) -> bool {
        let own = self.whole.comment;
        !std::ptr::eq(own, other) && (self.is_description() || own.created_at >= other.created_at)
    }

    /// How many more findings a bot announces here than it has items and threads.
    pub fn shortfall(&self, pull: &Pull, settled: &[Thread]) -> usize {
        let Layout { items, missing, announced_total, .. } = &self.layout;
        let openers = pull.threads.iter().chain(settled).filter_map(|it| it.comments.first());
        let threads = || openers.filter(|it| self.whole.is_by(it.author.as_deref())).count();
        let beyond = announced_total
            .checked_sub(items.len())
            .filter(|&it| it > 0)
            .map_or(0, |it| it.saturating_sub(threads()));
        if self.whole.is_bot { beyond.max(*missing) } else { 0 }
    }
}

/// An entry that nothing labels is read like any other sentence.
fn is_prose(item: &Item) -> bool {
    item.tags.fate.is_none()
        && !item.is_row
        && !item.is_folded()
        && item.tags.group != Some(Label::Aside)
}

impl Triage {
    /// The passages of `body` that put work off, or report a fault after the merge.
    pub(super) fn remarks(&self, pull: &Pull, body: &Body, answers: &[Answer]) -> Vec<Candidate> {
        let Body { whole, passages, layout, .. } = body;
        let describe = |line, text: &str, turn, judgement| {
            let concern = Concern::plain(text, &self.markers);
            let anchor = Place::named_in(text)
                .filter(|it| it.vagueness() != (true, true))
                .map(|it| it.anchor());
            let turns = std::slice::from_ref(turn);
            Case { origin: body.origin(line), anchor, concern, turns, judgement, quoted: text }
                .into_candidate(pull, &self.markers)
        };
        if let Some(flagged) = thread::flagged(std::slice::from_ref(whole))
            .filter(|_| !layout.items.iter().any(Item::is_folded))
        {
            return vec![describe(
                1,
                &whole.comment.body,
                whole,
                flagged.at_most(Confidence::Medium),
            )];
        }
        let is_taken = |lines: &RangeInclusive<u32>| {
            answers.iter().any(|it| {
                it.origin.spot == body.spot.on_line(*lines.start())
                    || it.answered == Some(body.spot.on_line(*lines.start()))
            })
        };
        let mut report = unheeded::report(pull, body);
        let free = passages.iter().filter(|passage| !is_taken(&passage.lines));
        let found = free.filter_map(|passage| {
            let line = *passage.lines.start();
            let reported = report
                .take_if(|it| *it == line)
                .map(|_| Judgement::wordless(Signal::NeedsHuman, Confidence::Medium));
            Some(describe(
                line,
                &passage.text,
                &passage.turn,
                reported.or_else(|| passage.judge())?,
            ))
        });
        found.collect()
    }
}

//! A review's body, a comment on the pull request or its description: what is tied to no thread.

use std::ops::RangeInclusive;

use docket_proto::{Confidence, Signal};
use docket_reviews::pull::{Comment, Pull, Thread};

use super::answers::Answer;
use super::concern::Concern;
use super::conversation::{Statement, Turn};
use super::cue::Cue;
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
    /// The first line of each paragraph and list entry, prose or not.
    paragraphs: Vec<u32>,
    pub is_dismissed: bool,
    pub is_foreign: bool,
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
            let mut passages = Passage::all(&whole);
            let paragraphs = passages.iter().map(|it| *it.lines.start()).collect();
            let (claims, is_description) =
                (claims(&layout, comment), std::ptr::eq(comment, description));
            let is_free = |said: &Statement| match claims[said.sentence.line as usize] {
                Claim::None => true,
                // A template's checklist is no promise.
                Claim::Checkbox if is_description => false,
                Claim::Loose | Claim::Checkbox => !whole.is_bot && sends_on(said),
                Claim::Firm => false,
            };
            let is_generated = whole.is_bot && layout.items.iter().any(Item::is_folded);
            passages.retain(|it| {
                !is_generated && it.turn.statements.iter().any(is_free) && !it.turn.is_foreign()
            });
            let is_foreign = !layout.items.is_empty() && whole.is_foreign();
            Self { spot, whole, layout, passages, paragraphs, is_dismissed, is_foreign }
        });
        all.collect()
    }

    pub fn origin(&self, line: u32) -> Origin {
        Origin {
            spot: self.spot.on_line(line),
            url: self.whole.comment.url.clone(),
            opens_at: None,
        }
    }

    /// Where the paragraph starts whose first item is on `line`, if that is further up.
    pub fn paragraph_opened_by(&self, line: u32) -> Option<u32> {
        let start = *self.paragraphs[..self.paragraphs.partition_point(|&it| it <= line)].last()?;
        let items = &self.layout.items;
        let first = items.get(items.partition_point(|it| *it.lines.end() < start))?;
        (start < line && *first.lines.start() == line && first.announcer.is_none()).then_some(start)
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

/// How far the layout has settled what a line is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// An entry that nothing labels is read like any other sentence.
    None,
    /// It stands in a summary, or opens with "Done.", and may yet put something off.
    Loose,
    Checkbox,
    Firm,
}

/// By line, from 1.
fn claims(layout: &Layout, comment: &Comment) -> Vec<Claim> {
    let lines: Vec<_> = comment.body.lines().collect();
    let of_items = layout.items.iter().map(|item| {
        let claim = match item.tags.fate {
            _ if item.is_row || item.is_folded() => Claim::Firm,
            Some(Label::Done) if item.has_own_fate && !item.said.contains("~~") => Claim::Loose,
            Some(_) => Claim::Firm,
            None if item.tags.group == Some(Label::Aside) => Claim::Loose,
            None => Claim::None,
        };
        (&item.lines, claim)
    });
    let of_furniture = layout.furniture.iter().map(|range| {
        let is_unticked =
            lines.get(*range.start() as usize - 1).is_some_and(|it| it.contains("[ ]"));
        (range, if is_unticked { Claim::Checkbox } else { Claim::Firm })
    });
    let mut claims = vec![Claim::None; lines.len() + 2];
    for (range, claim) in of_items.chain(of_furniture) {
        for own in claims.iter_mut().take(*range.end() as usize + 1).skip(*range.start() as usize) {
            *own = claim.max(*own);
        }
    }
    claims
}

/// Whether somebody promises or wishes work for another pull request or a ticket.
fn sends_on(said: &Statement) -> bool {
    let cues = &said.cues;
    cues.name_a_place() && !cues.end_in_doing_it() && !cues.has(Cue::Past)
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
        let mut report = unheeded::report(pull, body, &self.reader);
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
                reported.or_else(|| passage.judge(body.is_description()))?,
            ))
        });
        found.collect()
    }
}

//! Deferrals in review bodies and pull-request comments.
//!
//! Unlike a thread, such a comment covers many things and is tied to no code. So each passage is
//! judged alone, and counts only if it says what is to be changed.

use std::ops::{Range, RangeInclusive};

use docket_proto::{Confidence, Signal};

use super::clause::SOME_SUBSTANCE;
use super::conversation::{Statement, Turn};
use super::cue::Cue;
use super::features;
use super::model::{Feature, Model, Ruling};
use super::text::prose;
use super::text::words::CODE;
use super::thread::Judgement;
use super::topic::Topic;
use super::{point, request};

/// How many sentences before a deferral may name its change. One after it may too.
const SENTENCES_BEFORE: usize = 2;
const VAGUE_SUBJECTS: &[&str] = &["this", "that", "these", "it", "there", "i", "we", "more"];

/// A paragraph or a list's entry.
pub struct Passage<'a> {
    /// From 1.
    pub lines: RangeInclusive<u32>,
    /// Its Markdown, with the quote that it answers and the list that it announces.
    pub text: String,
    pub turn: Turn<'a>,
    /// The change that it speaks of may be in that quote or list.
    points_elsewhere: bool,
}

impl<'a> Passage<'a> {
    pub fn all(whole: &Turn<'a>) -> Vec<Self> {
        let lines: Vec<_> = whole.comment.body.lines().collect();
        let mut statements = whole.statements.iter().cloned().peekable();
        let ranges = passages(&lines);
        let all = ranges.iter().enumerate().map(|(position, own)| {
            let is_inside = |statement: &Statement| statement.sentence.line as usize <= own.end;
            let statements = std::iter::from_fn(|| statements.next_if(is_inside)).collect();
            let turn = Turn { statements, flag: None, ..*whole };
            let list_end = announced_list_end(&lines, &ranges[position + 1..], &turn);
            let before = position.checked_sub(1).map(|before| &ranges[before]);
            let quote = before.filter(|before| lines[before.end - 1].starts_with('>'));
            Self {
                lines: own.start as u32 + 1..=own.end as u32,
                text: lines[quote.unwrap_or(own).start..list_end.unwrap_or(own.end)].join("\n"),
                points_elsewhere: list_end.is_some() || quote.is_some(),
                turn,
            }
        });
        all.filter(|passage| !passage.turn.statements.is_empty()).collect()
    }

    /// Why it is listed, if it puts work off.
    pub fn judge(&self, in_description: bool) -> Option<Judgement<'a>> {
        let is_announced = in_description && self.turn.statements.iter().any(announces_work);
        let judgement = judge(&self.turn, self.points_elsewhere || is_announced)?;
        // With no code to look at, what cannot be put in a title cannot be acted on.
        let turns = std::slice::from_ref(&self.turn);
        let has_point = || {
            point::find(&prose::sentences(&self.text), turns, &judgement, None, |_| true).is_some()
        };
        let is_sure = judgement.confidence != Confidence::Low && (is_announced || has_point());
        Some(if is_sure { judgement } else { judgement.at_most(Confidence::Low) })
    }
}

/// "Retry handling is left for a follow-up": in a description, whatever is named so is work.
fn announces_work(said: &Statement) -> bool {
    let words = said.sentence.words.iter().map(|it| &*it.text);
    let subject = words.take_while(|it| !["is", "are", "will"].contains(it)).count();
    let opens_vaguely = said.sentence.words.first().is_none_or(|it| it.is_any(VAGUE_SUBJECTS));
    said.cues.name_a_place()
        && !said.cues.has(Cue::Past)
        && !opens_vaguely
        && (1..said.sentence.words.len()).contains(&subject)
}

/// `is_named` says that the change is known to be named, if only in a quote above or a list below.
fn judge<'a>(turn: &Turn<'a>, is_named: bool) -> Option<Judgement<'a>> {
    let turns = std::slice::from_ref(turn);
    let leads = features::leads(turns);
    let (lead, confidence) = Model::embedded().best(&leads)?;
    let statement = &turn.statements[lead.statement];
    let is_certain = lead.ruling == Ruling::Certain;
    if statement.cues.has(Cue::Logistics) && !is_certain {
        return None;
    }
    let has = |feature| lead.features.contains(&feature);
    let is_concrete = is_named || names_a_change(&turn.statements, lead.statement);
    // With no replies to go by, "later" and "after the release" are mostly small talk.
    let is_placed = statement.cues.name_a_place()
        || statement.cues.has(Cue::NotThisPull)
        || (statement.cues.has(Cue::OutOfScope) && has(Feature::Concrete));
    let is_unsettled = (has(Feature::Question) && !has(Feature::Concrete))
        || statement.cues.has_any(&[Cue::Either, Cue::Condition])
        || has(Feature::Beside(Cue::Refusal));
    let most = match (is_certain || is_placed, is_concrete) {
        // Threads come first in a report, as they have code to show.
        (true, true) if is_certain || !is_unsettled => Confidence::Medium,
        (true, _) => Confidence::Low,
        (false, true) if confidence != Confidence::Low => Confidence::Low,
        (false, _) => return None,
    };
    Some(Judgement::of_lead(turns, lead, Signal::NeedsHuman, confidence).at_most(most))
}

/// Whether the deferring sentence, or one right by it, is exact enough to act on.
fn names_a_change(statements: &[Statement], deferring: usize) -> bool {
    let nearby = &statements
        [deferring.saturating_sub(SENTENCES_BEFORE)..statements.len().min(deferring + 2)];
    nearby.iter().any(|said| match request::asked(&said.sentence) {
        Some(clause) if clause.substance() >= SOME_SUBSTANCE || clause.has_any(&[CODE]) => true,
        Some(clause) => clause.substance() == 1 && Topic::is_in(&said.sentence),
        None => {
            let clause = request::stated(&said.sentence);
            let is_about_code = Topic::is_in(&said.sentence) || clause.has_any(&[CODE]);
            clause.substance() >= SOME_SUBSTANCE && is_about_code && !clause.is_personal()
        }
    })
}

/// The lines of each paragraph and top-level list item, with the code blocks that follow it.
fn passages(lines: &[&str]) -> Vec<Range<usize>> {
    let mut passages: Vec<Range<usize>> = Vec::new();
    let (mut in_fence, mut after_gap) = (false, true);
    for (at, line) in lines.iter().enumerate() {
        let text = line.trim_start();
        if text.is_empty() {
            after_gap = true;
            continue;
        }
        let is_fence = text.starts_with("```") || text.starts_with("~~~");
        let is_new = !in_fence && !is_fence && (after_gap || is_list_item(line));
        match passages.last_mut() {
            Some(open) if !is_new => open.end = at + 1,
            _ => passages.push(at..at + 1),
        }
        in_fence ^= is_fence;
        after_gap = false;
    }
    passages
}

fn is_list_item(line: &str) -> bool {
    let line = line.strip_prefix(' ').unwrap_or(line);
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let bullets: &[_] = if after_number == line { &["- ", "* ", "+ "] } else { &[". ", ") "] };
    bullets.iter().any(|bullet| after_number.starts_with(bullet))
}

/// Where the list ends that `turn` announces with a colon, if one is among the `following`.
fn announced_list_end(lines: &[&str], following: &[Range<usize>], turn: &Turn) -> Option<usize> {
    const LONGEST_LIST: usize = 12;
    turn.statements.last().filter(|last| last.sentence.text.ends_with(':'))?;
    let items = following.iter().take(LONGEST_LIST);
    items.take_while(|next| is_list_item(lines[next.start])).last().map(|last| last.end)
}

//! Whether the code now says what the comment asked for.

use docket_proto::Confidence::{High, Low, Medium};
use docket_proto::EvidenceKind;
use docket_text::{is_compound, one_line};

use super::later_work::SOON;
use super::{named, quoted};
use crate::validate::asks::{is_todo, significant_lines};
use crate::validate::facts::Facts;
use crate::validate::line_history::Effect;
use crate::validate::names::NameHistory;
use crate::validate::snippet::Snippet;
use crate::validate::source::{has_name, is_remark, uses_name};
use crate::validate::verdict::{Clue, Lean};

/// How far from the commented lines a change still counts as made there.
const NEAR: usize = 8;
/// A suggestion counts as applied when this much of it is there, as authors adapt a line or two.
const APPLIED_PERCENT: usize = 80;
/// A note, or the declaration under a doc line, is at most this far from the commented lines.
const ADJACENT: usize = 2;
/// A code comment this like a TODO is the same note in other words.
const REWORDED_LIKENESS: f32 = 0.5;
/// More clues from names would crowd out the other evidence.
const MOST_NAME_CLUES: usize = 2;

pub fn suggestion(facts: &Facts<'_>) -> Vec<Clue> {
    let Some((suggested, now)) = facts.asks.suggestion.as_ref().zip(facts.now.as_ref()) else {
        return Vec::new();
    };
    let merged = facts.merged.as_ref().and_then(|place| place.lines.as_ref());
    let Some((then, lines)) = facts.reviewed.as_ref().or(merged).zip(now.lines.as_ref()) else {
        return Vec::new();
    };
    let near = |lines: &Snippet, margin| {
        lines.source.lines(lines.around(margin)).map(one_line).collect::<Vec<_>>()
    };
    let replaced = significant_lines(&then.commented().collect::<Vec<_>>().join("\n"));

    let is_telling = |line: &&String| line.chars().any(char::is_alphanumeric);
    let around_then = near(then, NEAR);
    let added: Vec<_> =
        suggested.iter().filter(is_telling).filter(|line| !around_then.contains(line)).collect();
    let dropped: Vec<_> =
        replaced.iter().filter(is_telling).filter(|line| !suggested.contains(line)).collect();
    let is_applied = |lines: &Snippet| {
        let present = near(lines, NEAR + suggested.len());
        match &added[..] {
            [] => {
                !dropped.is_empty()
                    && !suggested.is_empty()
                    && suggested.iter().all(|line| present.contains(line))
                    && !dropped.iter().any(|line| present.contains(line))
            }
            added => {
                let applied = added.iter().filter(|line| present.contains(line)).count();
                100 * applied >= APPLIED_PERCENT * added.len()
            }
        }
    };

    let (lean, text) = match (is_applied(lines), merged.is_some_and(is_applied)) {
        (true, true) if facts.asks.partly_done => (
            Lean::Neither,
            "The suggested text went in before the merge; something else was put off.",
        ),
        (true, true) => {
            (Lean::Done(Medium), "The suggested text went in before the merge, and is still there.")
        }
        (true, false) => (Lean::Done(High), "The suggested text is now in the code."),
        (false, false)
            if !replaced.is_empty()
                && replaced.iter().all(|line| near(lines, 0).contains(line)) =>
        {
            (Lean::Owed(High), "The lines that the suggestion would replace are still there.")
        }
        (false, _) => return Vec::new(),
    };
    vec![Clue::new(lean, EvidenceKind::Suggestion, text.into()).at(now)]
}

pub fn todo(facts: &Facts<'_>) -> Vec<Clue> {
    let margin = if facts.asks.speaks_of_todo { 2 * NEAR } else { 0 };
    let nearest = |lines: &Snippet, margin| {
        let marked = lines.around(margin).filter(|&index| is_todo(lines.source.line(index)));
        marked.min_by_key(|index| index.abs_diff(lines.focus))
    };
    let Some((merged, now)) = facts.merged.as_ref().zip(facts.now.as_ref()) else {
        return Vec::new();
    };
    let Some((then, lines)) = merged.lines.as_ref().zip(now.lines.as_ref()) else {
        return Vec::new();
    };
    let Some(left) = nearest(then, margin) else { return Vec::new() };

    let likeness = |index| then.source.likeness(left, &lines.source, index);
    let unchanged = (0..lines.source.len()).find(|&index| likeness(index) == 1.0);
    // Once the code has changed too, like words more likely describe the fix.
    let is_code_changed = facts
        .events()
        .iter()
        .any(|it| it.effect != Effect::Annotated && facts.distance(it.effect) <= NEAR);
    let reworded = || {
        lines.around(margin.max(ADJACENT)).find(|&index| {
            is_remark(lines.source.line(index)) && likeness(index) >= REWORDED_LIKENESS
        })
    };
    let clue = |lean, text| Clue::new(lean, EvidenceKind::Todo, text);
    vec![match unchanged
        .or_else(|| nearest(lines, margin.max(ADJACENT)))
        .or_else(|| reworded().filter(|_| !is_code_changed))
    {
        Some(index) => {
            let text = format!("The note {} is still there.", quoted(lines.source.line(index)));
            clue(Lean::Owed(High), text).at_line(&now.file.path, Some(index))
        }
        None => {
            let text = format!(
                "The note {}, there at the merge, is gone.",
                quoted(then.source.line(left))
            );
            clue(Lean::Done(Medium), text).at(now)
        }
    }]
}

pub fn names(facts: &Facts<'_>) -> Vec<Clue> {
    let mut clues: Vec<_> = facts.names.iter().filter_map(|traced| name(facts, traced)).collect();
    clues.sort_by_key(|clue| clue.lean);
    clues.truncate(MOST_NAME_CLUES);
    clues
}

fn name(facts: &Facts<'_>, traced: &NameHistory<'_>) -> Option<Clue> {
    let NameHistory { name, was_there, hits, introduced } = traced;
    let clue = |lean, text| Clue::new(lean, EvidenceKind::Name, text);
    let is_on = |lines: &Snippet| lines.commented().any(|line| uses_name(line, name));
    let asks = &facts.asks;

    if let Some((commit, hit)) = introduced.zip(hits.first()) {
        let is_here =
            facts.now.as_ref().is_some_and(|now| hits.iter().any(|hit| hit.file == now.file));
        let is_soon =
            facts.landing.is_some_and(|landing| commit.time.duration_since(landing.time) <= SOON);
        let lean = match (is_compound(name), is_here, is_soon) {
            (true, true, _) => Lean::Done(Medium),
            // Defining it elsewhere meets "add it", but not "use it here".
            (true, _, true) if asks.wants_addition => Lean::Done(Low),
            (false, true, true) => Lean::Done(Low),
            (true, ..) => Lean::Neither,
            (false, ..) => return None,
        };
        let text = format!("`{name}`, which the conversation names, came with {}.", named(commit));
        return Some(clue(lean, text).by(commit).at_line(&hit.file.path, Some(hit.line)));
    }
    let (reviewed, now) = facts.reviewed.as_ref().zip(facts.now.as_ref())?;
    let objects = (asks.wants_removal || asks.wants_renaming) && !asks.has_drifted;
    if *was_there && hits.is_empty() && facts.gap.is_none() && objects {
        // A comment on a doc line is about the declaration under it.
        let is_beside = |lines: &Snippet| {
            lines.source.lines(lines.around(ADJACENT)).any(|line| has_name(line, name))
        };
        let merged = facts.merged.as_ref().and_then(|place| place.lines.as_ref());
        let is_the_subject = has_name(facts.case.candidate.gist(), name)
            || is_on(reviewed)
            || merged.is_some_and(is_beside);
        let text =
            format!("`{name}`, which the comment objects to, is nowhere in the tree any more.");
        return is_the_subject.then(|| clue(Lean::Done(Medium), text).at(now));
    }
    let is_new_here =
        !has_name(reviewed.source.text(), name) && now.lines.as_ref().is_some_and(is_on);
    let was_merged_so =
        facts.merged.as_ref().and_then(|place| place.lines.as_ref()).is_some_and(is_on);
    (is_new_here && now.is_recognised && !(was_merged_so && asks.partly_done)).then(|| {
        let text = format!("The commented code now uses `{name}`, which the conversation names.");
        clue(Lean::Done(Medium), text).at(now)
    })
}

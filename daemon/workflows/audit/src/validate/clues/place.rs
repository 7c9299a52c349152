//! What became of the commented lines themselves. That they changed proves nothing.

use std::path::Path;

use docket_proto::Confidence::{High, Low, Medium};
use docket_proto::EvidenceKind;

use super::{named, short};
use crate::validate::facts::Facts;
use crate::validate::line_history::{Effect, Event};
use crate::validate::locate::CodeLocation;
use crate::validate::verdict::{Clue, Gap, Lean};

fn clue(lean: Lean, text: String) -> Clue {
    Clue::new(lean, EvidenceKind::Code, text)
}

pub fn what_became_of_it(facts: &Facts<'_>) -> Vec<Clue> {
    if facts.case.is_pending() {
        let text = "The pull request is still open, so its code was not checked.";
        return vec![clue(Lean::Owed(Low), text.into())];
    }
    if let Some((name, place)) = &facts.pointer {
        let text = format!("The comment is on no line; this is where `{name}` first appears.");
        return vec![clue(Lean::Owed(Low), text).at(place)];
    }
    let Some(anchor) = facts.case.anchor() else {
        let text = "The comment names no place in the code, so only later work was checked.";
        return vec![clue(Lean::Owed(Low), text.into())];
    };
    let events = facts.events();
    let deletion =
        events.iter().find(|event| matches!(event.effect, Effect::Removed | Effect::Gone));
    match (&facts.now, deletion, facts.landing) {
        (Some(now), Some(event), _) if event.effect == Effect::Removed => {
            vec![deleted(facts, event).at(now)]
        }
        (Some(now), ..) => surviving(facts, now, events),
        (None, _, _)
            if let Some(last) = events.last().filter(|last| last.effect == Effect::Gone) =>
        {
            vec![deleted(facts, last)]
        }
        // The deletion is what the comment is about, so it cannot also make the comment moot.
        (None, _, Some(_)) if facts.merged.is_none() && facts.reviewed.is_none() => {
            let text =
                format!("The pull request left no {}, so there is no place to check.", anchor.path);
            vec![clue(Lean::Owed(Low), text)]
        }
        (None, _, Some(landing)) if facts.merged.is_none() => {
            let text = format!(
                "{} was not part of the merge, {}, and its code is nowhere at HEAD.",
                anchor.path,
                named(landing)
            );
            vec![clue(Lean::Gone(Medium), text).by(landing)]
        }
        (None, ..) => vec![clue(
            Lean::Neither,
            format!("The commented code of {} was not found at HEAD.", anchor.path),
        )],
    }
}

fn deleted(facts: &Facts<'_>, event: &Event) -> Clue {
    let commit = facts.history.step(event.step);
    let is_recognised = facts.merged.as_ref().is_some_and(|place| place.is_recognised);
    let text = format!("The commented code was deleted from {} in {}", event.path, named(commit));
    let (lean, ending) = match event.effect {
        _ if facts.asks.wants_removal && is_recognised => {
            (Lean::Done(Medium), ", as the comment asked.")
        }
        Effect::Gone => (Lean::Gone(if is_recognised { High } else { Medium }), "."),
        _ if is_recognised => (Lean::Gone(Low), ", though the block around it remains."),
        _ => (Lean::Neither, ", or at least the lines that had taken its place."),
    };
    clue(lean, text + ending).by(commit)
}

fn surviving(facts: &Facts<'_>, now: &CodeLocation, events: &[Event]) -> Vec<Clue> {
    let last = |effects: &[Effect]| events.iter().rfind(|event| effects.contains(&event.effect));
    let merged = facts.merged.as_ref().and_then(|place| place.lines.as_ref());
    let is_as_merged =
        merged.zip(now.lines.as_ref()).is_some_and(|(then, now)| then.reads_like(now));
    let aside = if is_as_merged { "" } else { ", but for comments or spacing" };
    let state = match (last(&[Effect::Edited, Effect::Rewritten]), facts.landing) {
        _ if now.lines.is_none() => {
            clue(Lean::Owed(Low), "The commented file is still there.".into())
        }
        _ if facts.is_as_reviewed() => {
            clue(Lean::Owed(Medium), "The commented code is unchanged since the review.".into())
        }
        _ if facts.is_place_a_guess() => {
            let text = "The commented lines were not found in the file, so their place is unknown.";
            return vec![clue(Lean::Owed(Low), text.into()).at_line(&now.file.path, None)];
        }
        _ if !now.is_recognised => {
            let text =
                "The commented lines are no longer there as reviewed; this is the nearest place.";
            clue(Lean::Owed(Low), text.into())
        }
        (Some(event), _) => {
            let commit = facts.history.step(event.step);
            let is_rewritten = last(&[Effect::Rewritten]).is_some();
            let (verb, lean) = if is_rewritten { ("rewritten", Low) } else { ("edited", Medium) };
            let text = format!("The commented code was {verb}, last in {}.", named(commit));
            clue(Lean::Owed(lean), text).by(commit)
        }
        (None, Some(_)) if merged.is_some() && !is_as_merged && facts.asks.wants_layout => {
            let text =
                "The comment is about layout, and the lines were laid out anew after the merge.";
            clue(Lean::Done(Low), text.into())
        }
        (None, Some(landing))
            if facts
                .line_history
                .as_ref()
                .is_some_and(|line_history| line_history.reaches_head()) =>
        {
            clue(
                Lean::Owed(Medium),
                format!(
                    "The commented code is unchanged since the merge, {}{aside}.",
                    short(landing)
                ),
            )
            .by(landing)
        }
        (None, _) => {
            clue(Lean::Owed(Low), "The commented code is still there, a little changed.".into())
        }
    };

    let mut clues = vec![state.at(now)];
    if let Some(old) = facts
        .case
        .anchor()
        .map(|anchor| &anchor.path)
        .filter(|&old| !Path::new(&now.file.path).ends_with(old))
    {
        let moving = events
            .iter()
            .rfind(|event| event.effect == Effect::Moved && event.path != now.file.path);
        let text = format!("It moved from {old} to {}", now.file.path);
        clues.push(match moving.map(|event| facts.history.step(event.step)) {
            Some(commit) => clue(Lean::Neither, format!("{text} in {}.", named(commit))).by(commit),
            None => clue(Lean::Neither, text + "."),
        });
    }
    clues
}

pub fn gap(facts: &Facts<'_>) -> Vec<Clue> {
    let describe = |gap| match gap {
        Gap::Shallow => "The clone is shallow, so part of the history could not be checked.".into(),
        Gap::MergeMissing => {
            format!("HEAD's history does not show the merge of #{}.", facts.case.pull.number)
        }
        Gap::ObjectsMissing => super::OBJECTS_MISSING.into(),
    };
    facts
        .gap
        .map(|gap| Clue::new(Lean::Neither, EvidenceKind::Gap, describe(gap)))
        .into_iter()
        .collect()
}

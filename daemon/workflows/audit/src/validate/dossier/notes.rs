//! The TODO and FIXME notes at the place, then and now.

use docket_proto::{Evidence, EvidenceKind};
use docket_text::abridged;

use super::mentions::Mention;
use crate::validate::asks::is_todo;
use crate::validate::clues::named;
use crate::validate::facts::Facts;
use crate::validate::snippet::Snippet;

/// How many lines from the commented ones a note is still at the place.
const REACH: usize = 12;
const MOST_NOTES: usize = 3;
const LONGEST_NOTE: usize = 160;

/// Those that stood at the place in the review or in the merge.
pub fn then<'f>(facts: &'f Facts<'_>) -> Vec<&'f str> {
    let merged = facts.merged.as_ref().and_then(|place| place.lines.as_ref());
    let mut then = Vec::new();
    for (_, note) in merged.into_iter().chain(&facts.reviewed).flat_map(notes_at) {
        then.extend(Some(note).filter(|note| !then.contains(note)));
    }
    then.truncate(MOST_NOTES);
    then
}

/// `traced` has one entry for each note of [`then`].
pub fn then_and_now(facts: &Facts<'_>, traced: &[Mention<'_>]) -> Vec<Evidence> {
    let then = then(facts);
    let now = facts.now.as_ref();
    let evidence = |text: String| Evidence::builder().kind(EvidenceKind::Todo).text(text);

    let mut notes = Vec::new();
    for note in traced {
        let copy = note.at_head();
        let fate = match (copy, note.turn) {
            (Some(it), _) => format!("is still at {}:{}", it.path, it.line),
            (None, Some((commit, _))) => format!("was removed by {}", named(commit)),
            (None, None) => "is gone".into(),
        };
        let text = format!("The note \"{}\" {fate}.", abridged(&note.name, LONGEST_NOTE));
        let (path, line) = copy.map(|it| (&it.path, it.line)).unzip();
        notes.push(evidence(text).maybe_path(path).maybe_line(line).build());
    }
    if let Some((path, lines)) = now.and_then(|it| Some((&it.file.path, it.lines.as_ref()?))) {
        for (index, note) in notes_at(lines).into_iter().filter(|(_, note)| !then.contains(note)) {
            let (line, note) = (index as u32 + 1, abridged(note, LONGEST_NOTE));
            let text = format!("The note \"{note}\" at {path}:{line} is new since the merge.");
            notes.push(evidence(text).path(path).line(line).build());
        }
    }
    notes
}

/// The nearest first, each with its line from 0.
fn notes_at(snippet: &Snippet) -> Vec<(usize, &str)> {
    let lines = snippet.around(REACH).map(|index| (index, snippet.source.line(index).trim()));
    let mut notes: Vec<_> = lines.filter(|(_, line)| is_todo(line)).collect();
    notes.sort_by_key(|(index, _)| index.abs_diff(snippet.focus));
    notes.truncate(MOST_NOTES);
    notes
}

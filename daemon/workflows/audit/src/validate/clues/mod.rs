//! Each function here reads the facts and says what it sees. None does I/O.

mod content;
mod later_work;
mod place;
mod record;
mod ticket;

use docket_core::git::history::Commit;
use docket_proto::{Confidence, Evidence, EvidenceKind};
use docket_text::abridged;

pub use self::later_work::soon_after;
use super::dossier::Ranked;
use super::facts::Facts;
use super::line_history::Effect;
use super::locate::CodeLocation;
use super::verdict::{Clue, Lean};

pub const OBJECTS_MISSING: &str = "The clone lacks versions of files that the check needs.";

/// As many digits of a hash as git shows.
const SHORT_HASH: usize = 7;
/// In characters, so that a piece of evidence stays one line.
const LONGEST_QUOTE: usize = 100;

/// Among clues that lean alike, an earlier one is shown first.
pub fn all(facts: &Facts<'_>) -> Vec<Clue> {
    let readers: [fn(&Facts<'_>) -> Vec<Clue>; 9] = [
        record::claims,
        ticket::what_became_of_it,
        later_work::citations,
        content::suggestion,
        content::todo,
        content::names,
        later_work::similar_commits,
        place::what_became_of_it,
        place::gap,
    ];
    readers.into_iter().flat_map(|read| read(facts)).map(|clue| tempered(facts, clue)).collect()
}

/// None if the lead was reverted, or only writes about the problem.
pub fn probably_done(facts: &Facts<'_>, lead: &Ranked<'_>, lean: Lean) -> Option<Clue> {
    let (commit, why) = (lead.commit, lead.why().join(" and "));
    let mut events = facts.events().iter().filter(|event| event.step == commit.step);
    let only_annotates =
        !facts.asks.wants_documentation && events.any(|it| it.effect == Effect::Annotated);
    let is_idle = only_annotates
        || commit.subject().starts_with("Revert")
        || later_work::only_documents(facts, commit.subject());
    let text = format!("Probably done: see {}, which {why}.", named(commit));
    (!is_idle && facts.history.undoer(&commit.oid).is_none())
        .then(|| Clue::new(lean, EvidenceKind::Citation, text).by(commit))
}

/// What can be said against any sign of a fix.
fn tempered(facts: &Facts<'_>, mut clue: Clue) -> Clue {
    let reverter = clue.evidence.commit.as_ref().and_then(|oid| facts.history.undoer(oid));
    match (clue.lean, reverter) {
        (Lean::Done(_), Some(reverter)) => {
            clue.lean = Lean::Neither;
            clue.evidence.text += &format!(" But {} reverts that.", short(reverter));
        }
        // The fix may be elsewhere, but short of a plain statement that must not settle a thread.
        (Lean::Done(Confidence::Medium), _)
            if facts.is_as_reviewed() && clue.evidence.kind != EvidenceKind::Reply =>
        {
            clue.lean = Lean::Done(Confidence::Low);
        }
        _ => {}
    }
    clue
}

impl Clue {
    fn new(lean: Lean, kind: EvidenceKind, text: String) -> Self {
        Self { lean, evidence: Evidence::builder().kind(kind).text(text).build() }
    }

    fn by(mut self, commit: &Commit) -> Self {
        self.evidence.commit = Some(commit.oid.clone());
        self
    }

    fn at(self, place: &CodeLocation) -> Self {
        self.at_line(&place.file.path, place.lines.as_ref().map(|lines| lines.focus))
    }

    fn at_line(mut self, path: &str, index: Option<usize>) -> Self {
        self.evidence.path = Some(path.into());
        self.evidence.line = index.map(|index| index as u32 + 1);
        self
    }

    fn linked(mut self, url: Option<&String>) -> Self {
        self.evidence.url = url.cloned();
        self
    }
}

/// A commit as people name one: `3f2a9c1 ("Bound the queue")`.
pub fn named(commit: &Commit) -> String {
    format!("{} ({})", short(commit), quoted(commit.subject()))
}

fn short(commit: &Commit) -> &str {
    docket_text::first_chars(&commit.oid, SHORT_HASH)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", abridged(text, LONGEST_QUOTE))
}

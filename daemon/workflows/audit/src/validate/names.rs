//! What became of the names that a conversation uses.

use docket_core::git::history::Commit;
use docket_core::index::fingerprint;
use docket_proto::Result;
use docket_text::is_compound;

use super::code::Code;
use super::diff_cache::Answer;
use super::facts::Facts;
use super::locate::CodeLocation;
use super::search::{Hit, MOST_FILES, SearchResults};
use super::snippet::Snippet;
use super::source::{has_name, uses_name};

/// With no file to go by, a name in more files than this does not say where a concern is.
const MOST_FILES_OF_A_RARE_NAME: usize = 2;

pub struct NameHistory<'a> {
    pub name: String,
    /// It was in the commented file at the review or the merge.
    pub was_there: bool,
    /// The files that have it at HEAD.
    pub hits: Vec<Hit>,
    /// The commit that brought it into the tree, if that was after the review.
    pub introduced: Option<&'a Commit>,
}

impl<'a> Facts<'a> {
    pub(super) fn trace_names(&mut self, code: &mut Code<'a>, found: &SearchResults) -> Result<()> {
        for name in &self.asks.names {
            let holds =
                |lines: Option<&Snippet>| lines.is_some_and(|it| has_name(it.source.text(), name));
            let was_reviewed = holds(self.reviewed.as_ref());
            let was_there =
                was_reviewed || holds(self.merged.as_ref().and_then(|it| it.lines.as_ref()));
            let hits = found.hits(name).to_vec();
            // What the merge already had can only have come with other work during the review.
            let reviewed_on = self
                .history
                .step_at(self.case.candidate.deferred_at)
                .map(|step| self.history.step(step));
            let introduced = match (self.landing, reviewed_on) {
                (Some(landing), _) if !was_there => introduction(code, name, &hits, landing)?,
                (Some(landing), Some(then)) if !was_reviewed && then.step < landing.step => {
                    introduction(code, name, &hits, then)?
                        .filter(|commit| commit.step < landing.step)
                }
                _ => None,
            };
            self.names.push(NameHistory { name: name.clone(), was_there, hits, introduced });
        }
        self.point_by_name(code)
    }

    /// A concern with no line of its own is most likely about the rarest name that it uses.
    fn point_by_name(&mut self, code: &mut Code<'a>) -> Result<()> {
        let is_wanted = |hit: &&Hit| match &self.now {
            Some(now) => now.lines.is_none() && now.file == hit.file,
            None => self.case.anchor().is_none(),
        };
        let is_usable = |traced: &&NameHistory<'_>| {
            has_name(&self.case.candidate.concern, &traced.name)
                && is_compound(&traced.name)
                && (self.now.is_some() || traced.hits.len() <= MOST_FILES_OF_A_RARE_NAME)
        };
        let hits = self
            .names
            .iter()
            .filter(is_usable)
            .filter_map(|traced| Some((traced, traced.hits.iter().find(is_wanted)?)));
        if let Some((traced, hit)) = hits.min_by_key(|(traced, _)| traced.hits.len())
            && let Some(source) = code.source(&hit.file.blob)?
        {
            let lines = Some(Snippet { source, focus: hit.line, reach: 0 });
            self.pointer = Some((
                traced.name.clone(),
                CodeLocation { file: hit.file.clone(), lines, is_recognised: false },
            ));
        }
        Ok(())
    }
}

/// The commit after `landing` that first wrote `name`, unless some file had it all along.
fn introduction<'a>(
    code: &mut Code<'a>,
    name: &str,
    hits: &[Hit],
    landing: &Commit,
) -> Result<Option<&'a Commit>> {
    let holds = |code: &mut Code<'a>, blob: Option<&String>| -> Result<bool> {
        let Some(blob) = blob else { return Ok(false) };
        let (cache, question) = (&code.history.diff_cache, fingerprint(&(blob, name))?);
        if let Some(Answer::UsesName(known)) = cache.answer(question)? {
            return Ok(known);
        }
        // A version that the clone lacks may have had it.
        let Some(source) = code.source(blob)? else { return Ok(true) };
        let uses = uses_name(source.text(), name);
        cache.note_answer(question, Answer::UsesName(uses)).and(Ok(uses))
    };
    if hits.len() == MOST_FILES {
        return Ok(None);
    }
    for hit in hits {
        let then = code.file_in(landing, &hit.file.path)?;
        if holds(code, then.as_ref().map(|file| &file.blob))? {
            return Ok(None);
        }
    }
    let mut first: Option<usize> = None;
    for hit in hits {
        let mut step = landing.step + 1;
        while let Some((next, change)) = code.next_change(&hit.file.path, step)?
            && first.is_none_or(|first| next < first)
        {
            if holds(code, change.after.as_ref())? {
                first = Some(next);
            }
            step = next + 1;
        }
    }
    let Some(first) = first else { return Ok(None) };
    for change in code.changes_in(first)?.iter() {
        if holds(code, change.before.as_ref())? {
            // It only came over from another file.
            return Ok(None);
        }
    }
    Ok(Some(code.history.step(first)))
}

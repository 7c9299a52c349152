//! Finds the commented code in the merge, and from there at HEAD.

use std::path::Path;

use docket_core::git::history::Commit;
use docket_core::git::objects::Entry;
use docket_core::index::fingerprint;
use docket_proto::Result;
use docket_reviews::pull::Anchor;

use super::code::Code;
use super::diff_cache::Answer;
use super::facts::Facts;
use super::line_history::{
    self, DISTINCTIVE_WORDS, EDITED_FIT, FilePosition, LineHistory, MOVED_FIT, SURE_FIT,
};
use super::search::SearchResults;
use super::snippet::Snippet;
use super::verdict::Gap;

/// How many versions of a file are tried when only a date says where a pull request landed.
const MOST_VERSIONS_TRIED: usize = 30;

#[derive(Clone)]
pub struct CodeLocation {
    pub file: Entry,
    /// None if only the file is known.
    pub lines: Option<Snippet>,
    /// The lines are the commented ones, not a guess at where those were.
    pub is_recognised: bool,
}

impl CodeLocation {
    fn position(&self) -> FilePosition {
        FilePosition {
            file: self.file.clone(),
            line: self.lines.as_ref().map(|lines| lines.on_telling_line().focus),
        }
    }

    /// From 1, as people count.
    pub fn line_number(&self) -> Option<u32> {
        self.lines.as_ref().map(|lines| lines.focus as u32 + 1)
    }
}

impl<'a> Facts<'a> {
    pub(super) fn locate(&mut self, code: &mut Code<'a>, anchor: &Anchor) -> Result<()> {
        let whole = self.with_folders(code, anchor)?;
        let anchor = whole.as_ref().unwrap_or(anchor);
        match self.landing {
            Some(commit) => self.find_in_merge(code, anchor, commit)?,
            None => self.find_by_date(code, anchor)?,
        }
        self.follow_to_head(code, anchor)
    }

    /// A summary often names a file without its folders. One that the pull request changed is meant first.
    fn with_folders(&self, code: &mut Code<'a>, anchor: &Anchor) -> Result<Option<Anchor>> {
        if self.case.candidate.origin.spot.thread_id().is_some()
            || code.head_file(&anchor.path)?.is_some()
        {
            return Ok(None);
        }
        let changes =
            self.landing.map(|it| code.changes_in(it.step)).transpose()?.unwrap_or_default();
        let files = code.head_files()?;
        let only = |paths: &mut dyn Iterator<Item = &String>| {
            let mut fitting = paths.filter(|path| Path::new(path).ends_with(&anchor.path));
            fitting.next().filter(|_| fitting.next().is_none()).cloned()
        };
        let path = only(&mut changes.iter().map(|it| &it.path))
            .or_else(|| only(&mut files.iter().map(|it| &it.path)));
        Ok(path.map(|path| Anchor { path, ..anchor.clone() }))
    }

    fn find_in_merge(
        &mut self,
        code: &mut Code<'a>,
        anchor: &Anchor,
        commit: &Commit,
    ) -> Result<()> {
        let file = code.file_in(commit, &anchor.path)?;
        self.merged = file.map(|file| self.place_in(code, anchor, file)).transpose()?;
        let Some(reviewed) = self.reviewed.as_ref().map(Snippet::on_telling_line) else {
            return Ok(());
        };
        let here = self
            .merged
            .as_ref()
            .and_then(|place| place.lines.as_ref())
            .map(Snippet::on_telling_line);
        let fit_here = here
            .and_then(|here| reviewed.best_fit(&here.source, [here.focus].into_iter(), here.focus));
        let score_here = fit_here.map_or(0.0, |fit| fit.score);
        // The pull request may have moved the code after the comment, and left a look-alike.
        // A plain line has twins in any file.
        let is_telling = reviewed.source.weight(reviewed.focus) >= DISTINCTIVE_WORDS;
        if score_here < SURE_FIT && (is_telling || self.merged.is_none()) {
            let changes = code.changes_in(commit.step)?;
            let found = line_history::among_additions(code, &reviewed, &anchor.path, &changes)?;
            if let Some((file, _)) =
                found.filter(|(_, fit)| fit.score >= MOVED_FIT && fit.score > score_here)
            {
                self.landing = Some(code.history.step(commit.step));
                self.merged = Some(self.place_in(code, anchor, file)?);
            }
        }
        Ok(())
    }

    /// Takes the reviewed commit if HEAD has it, or else the version of the merge's date, or else
    /// the first later one that shows the commented lines.
    fn find_by_date(&mut self, code: &mut Code<'a>, anchor: &Anchor) -> Result<()> {
        let history = code.history;
        let reviewed_commit = anchor.original_commit.as_ref().and_then(|oid| history.find(oid));
        let of_the_date = self.case.pull.merged_at.and_then(|at| history.step_at(at));
        let mut next = reviewed_commit
            .or(of_the_date.map(|step| history.step(step)))
            .or_else(|| history.commits_in(0..1).last());
        for _ in 0..MOST_VERSIONS_TRIED {
            let Some(commit) = next else { break };
            if let Some(file) = code.file_in(commit, &anchor.path)? {
                let place = self.place_in(code, anchor, file)?;
                if place.is_recognised || self.reviewed.is_none() {
                    (self.landing, self.merged) = (Some(commit), Some(place));
                    return Ok(());
                }
            }
            next = code
                .next_change(&anchor.path, commit.step + 1)?
                .map(|(step, _)| history.step(step));
        }
        self.gap.get_or_insert(Gap::MergeMissing);
        Ok(())
    }

    /// Where the commented lines are in `file`, or most likely were.
    fn place_in(
        &mut self,
        code: &mut Code<'a>,
        anchor: &Anchor,
        file: Entry,
    ) -> Result<CodeLocation> {
        let Some(source) = code.source(&file.blob)? else {
            self.gap.get_or_insert(Gap::ObjectsMissing);
            return Ok(CodeLocation { file, lines: None, is_recognised: false });
        };
        let numbered =
            anchor.line.or(anchor.original_line).map(|number| number.saturating_sub(1) as usize);
        // GitHub gives a comment on a whole file the first line and no diff.
        let numbered =
            numbered.filter(|_| anchor.original_line != Some(1) || self.reviewed.is_some());
        let (mut focus, mut is_recognised) = (numbered, self.reviewed.is_none());
        if let Some(reviewed) = &self.reviewed {
            let telling = reviewed.on_telling_line();
            let (cache, question) = (&code.history.diff_cache, fingerprint(&(&file.blob, anchor))?);
            let fit = match cache.answer(question)? {
                Some(Answer::Fit(known)) => known,
                _ => {
                    let fit =
                        telling.best_fit(&source, 0..source.len(), numbered.unwrap_or_default());
                    cache.note_answer(question, Answer::Fit(fit)).and(Ok(fit))?
                }
            };
            if let Some(fit) = fit.filter(|fit| fit.score >= EDITED_FIT) {
                focus = Some(fit.line + (reviewed.focus - telling.focus));
                is_recognised = fit.score >= MOVED_FIT;
            }
        }
        let focus = focus.zip(source.len().checked_sub(1)).map(|(focus, last)| focus.min(last));
        let lines = focus.map(|focus| Snippet { source, focus, reach: anchor.reach() });
        Ok(CodeLocation { file, lines, is_recognised })
    }

    fn follow_to_head(&mut self, code: &mut Code<'a>, anchor: &Anchor) -> Result<()> {
        let mut path = anchor.path.clone();
        if let Some((landing, merged)) = self.landing.zip(self.merged.as_ref()) {
            let telling = merged.lines.as_ref().map(Snippet::on_telling_line);
            let line_history = LineHistory::follow(
                code,
                landing,
                merged.position(),
                telling.as_ref().map_or(0, |it| it.reach),
            )?;
            let source = code.source(&line_history.last.file.blob)?;
            let last_seen = source.zip(line_history.last.line).map(|(source, focus)| Snippet {
                source,
                focus,
                reach: 0,
            });
            let (file, reaches_head, is_broken) = (
                line_history.last.file.clone(),
                line_history.reaches_head(),
                line_history.is_broken,
            );
            self.line_history = Some(line_history);
            if reaches_head {
                let lines = last_seen
                    .zip(merged.lines.as_ref())
                    .map(|(last, merged)| widened(last, merged));
                self.now = Some(CodeLocation {
                    file: file.clone(),
                    lines,
                    is_recognised: merged.is_recognised,
                });
                if merged.is_recognised || self.gap.is_none() {
                    return Ok(());
                }
            } else if !is_broken {
                self.lost = last_seen;
                return Ok(());
            }
            self.gap.get_or_insert(Gap::ObjectsMissing);
            path = file.path;
        }
        // No line history leads to HEAD, so compare the review with HEAD directly.
        self.now =
            code.head_file(&path)?.map(|file| self.place_in(code, anchor, file)).transpose()?;
        if self.now.as_ref().is_none_or(|place| !place.is_recognised) {
            self.lost = self.reviewed.as_ref().map(Snippet::on_telling_line);
        }
        Ok(())
    }

    /// Code that was copied in one commit and deleted in another has no line history, but is not gone.
    pub(super) fn look_for_lost_code(
        &mut self,
        code: &mut Code<'a>,
        found: &SearchResults,
    ) -> Result<()> {
        let Some(lost) = &self.lost else { return Ok(()) };
        let hits = found.hits(lost.focus_text());
        let is_telling = lost.source.weight(lost.focus) >= DISTINCTIVE_WORDS;
        if !is_telling && hits.len() > 1 {
            return Ok(());
        }
        let is_unique = hits.len() == 1 && is_telling;
        let mut least = if is_unique { MOVED_FIT } else { SURE_FIT };
        for hit in hits {
            let Some(source) = code.source(&hit.file.blob)? else { continue };
            let twins = (0..source.len())
                .filter(|&line| source.line(line).trim_start() == lost.focus_text());
            if let Some(fit) =
                lost.best_fit(&source, twins, hit.line).filter(|fit| fit.score > least)
            {
                least = fit.score;
                let lines = Some(Snippet { source, focus: fit.line, reach: lost.reach });
                self.now =
                    Some(CodeLocation { file: hit.file.clone(), lines, is_recognised: true });
            }
        }
        Ok(())
    }
}

/// Undoes [`Snippet::on_telling_line`] at the end of its history, if the plain lines are still there.
fn widened(last: Snippet, merged: &Snippet) -> Snippet {
    let commented = last.focus + (merged.focus - merged.on_telling_line().focus);
    let is_there = commented < last.source.len()
        && last.source.line(commented).trim_start() == merged.focus_text();
    Snippet { focus: if is_there { commented } else { last.focus }, reach: merged.reach, ..last }
}

//! A line that a person or a reader pointed at, and where it is at a later HEAD.
//!
//! It rests on contents and not on commits, so a squash or a rebase does not loosen it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use docket_core::git::Checkout;
use docket_core::git::objects::{Content, Objects};
use docket_core::lines::map_line;
use docket_proto::Result;
use docket_text::{first_chars, one_line};
use serde::{Deserialize, Serialize};

use super::line_history::{DISTINCTIVE_WORDS, MOVED_FIT};
use super::snippet::Snippet;
use super::source::{Source, is_remark};

/// A line less like the pinned one is another line, and no edit of it.
const LEAST_LIKENESS: f32 = 0.6;
/// How many lines on each side are sought too, to find a file that was renamed.
const NEIGHBOURS: usize = 4;
const MOST_FILES: usize = 20;
/// How many edits and moves of a line are followed one by one.
const MOST_CHANGES: usize = 12;
/// In lines.
const EDIT_REACH: usize = 10;
/// In characters.
const LONGEST_LINE: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub path: String,
    /// From 1.
    pub line: u32,
    pub text: String,
    /// The version of the file that `line` counts in.
    pub blob: String,
    /// Other files that had the same line already, which so has not moved there.
    #[serde(default)]
    pub also_in: BTreeSet<String>,
    /// What the line said before the work was done. Changing it back is no mere edit.
    #[serde(default)]
    pub replaced: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub path: String,
    pub line: u32,
}

impl Pin {
    /// The path of `PATH:LINE`, and the line from 0.
    pub fn parse(at: &str) -> Option<(&str, usize)> {
        let (path, line) = at.trim().rsplit_once(':')?;
        Some((path, line.parse::<usize>().ok()?.checked_sub(1)?))
    }

    /// The line at `index` of `source`, which is `path` at HEAD. `earlier` are versions without it.
    pub fn new(
        checkout: &Checkout<'_>,
        path: &str,
        source: &Source,
        index: usize,
        earlier: &[Source],
    ) -> Result<Self> {
        let head = checkout.head.as_deref().unwrap_or("HEAD");
        let replaced = earlier.iter().filter_map(|old| {
            let alike = (0..old.len()).map(|at| (at, source.likeness(index, old, at)));
            let (at, likeness) = alike.max_by(|a, b| a.1.total_cmp(&b.1))?;
            (LEAST_LIKENESS..1.0).contains(&likeness).then(|| plain(old.line(at)))
        });
        Ok(Self {
            replaced: replaced.collect(),
            ..Self::in_commit(checkout, head, path, source, index)?
        })
    }

    fn in_commit(
        checkout: &Checkout<'_>,
        commit: &str,
        path: &str,
        source: &Source,
        index: usize,
    ) -> Result<Self> {
        let text = first_chars(source.line(index).trim(), LONGEST_LINE);
        let copies = checkout.grep(commit, &[text], None).into_iter().map(|it| it.path);
        Ok(Self {
            path: path.into(),
            line: index as u32 + 1,
            text: text.into(),
            blob: checkout.file(commit, path)?.map(|file| file.blob).unwrap_or_default(),
            also_in: copies.filter(|other| other != path).take(MOST_FILES).collect(),
            replaced: BTreeSet::new(),
        })
    }

    /// Where the line is at HEAD: kept, edited or moved. None if it was deleted.
    ///
    /// It is followed through each commit that changed it, since a look-alike that came in with
    /// another commit is another line.
    pub fn follow(
        &self,
        checkout: &Checkout<'_>,
        objects: &mut Objects<'_>,
    ) -> Result<Option<Place>> {
        let Some(head) = &checkout.head else { return Ok(None) };
        let mut pin = self.clone();
        for _ in 0..MOST_CHANGES {
            let Some((commit, before)) = pin.last_change(checkout, objects, head)? else { break };
            let Some(place) = before.seek(checkout, objects, &commit)? else { return Ok(None) };
            let Some(source) = Source::at(objects, &commit, &place.path)? else { return Ok(None) };
            let after =
                Self::in_commit(checkout, &commit, &place.path, &source, place.line as usize - 1)?;
            pin = Self { replaced: pin.replaced, ..after };
        }
        pin.seek(checkout, objects, head)
    }

    /// The commit that took the line from its place, and the line just before that. None if it
    /// is still there, or the clone's history does not show it.
    fn last_change(
        &self,
        checkout: &Checkout<'_>,
        objects: &mut Objects<'_>,
        head: &str,
    ) -> Result<Option<(String, Self)>> {
        let then = self.then(objects)?;
        let kept_in = |source: &Source| match then.source.len() {
            1 => self.twin_in(source),
            _ => map_line(&then.source.diff(source), then.focus).ok(),
        };
        if Source::at(objects, head, &self.path)?.as_ref().and_then(kept_in).is_some() {
            return Ok(None);
        }
        let changes = checkout.log(head, Some(&self.path), Some(&self.text), 1).unwrap_or_default();
        let Some((commit, parent)) = changes.first().and_then(|it| Some((it, it.parents.first()?)))
        else {
            return Ok(None);
        };
        let Some(source) = Source::at(objects, parent, &self.path)? else { return Ok(None) };
        let Some(index) = kept_in(&source).or_else(|| self.twin_in(&source)) else {
            return Ok(None);
        };
        let before = Self::in_commit(checkout, parent, &self.path, &source, index)?;
        Ok(Some((commit.oid.clone(), Self { replaced: self.replaced.clone(), ..before })))
    }

    /// Where the line is in `commit`, by comparing that with its own version alone.
    fn seek(
        &self,
        checkout: &Checkout<'_>,
        objects: &mut Objects<'_>,
        commit: &str,
    ) -> Result<Option<Place>> {
        let then = self.then(objects)?;
        let place = |path: &str, index: usize| Place { path: path.into(), line: index as u32 + 1 };
        if let Some(now) = Source::at(objects, commit, &self.path)?
            && let Some(index) = self.in_same_file(&then, &now)
        {
            return Ok(Some(place(&self.path, index)));
        }
        let is_distinctive = |&index: &usize| then.source.weight(index) >= DISTINCTIVE_WORDS;
        let beside = then.around(NEIGHBOURS).filter(is_distinctive);
        let needles = beside.map(|index| first_chars(then.source.line(index).trim(), LONGEST_LINE));
        let needles: Vec<_> = needles.chain([&*self.text]).collect();
        let homes: BTreeSet<_> =
            checkout.grep(commit, &needles, None).into_iter().map(|it| it.path).collect();
        let is_new_home = |path: &&String| **path != self.path && !self.also_in.contains(*path);
        for path in homes.iter().filter(is_new_home).take(MOST_FILES) {
            let Some(source) = Source::at(objects, commit, path)? else { continue };
            let alike = (0..source.len()).filter(|&index| self.may_be(&then, &source, index));
            let is_sure =
                |line| is_distinctive(&then.focus) && source.line(line).trim() == self.text;
            let fit = then.best_fit(&source, alike, then.focus);
            if let Some(fit) = fit.filter(|fit| fit.score >= MOVED_FIT || is_sure(fit.line)) {
                return Ok(Some(place(path, fit.line)));
            }
        }
        Ok(None)
    }

    /// Where a deleted line was, if its file is still there.
    pub fn last_place(&self, head: &str, objects: &mut Objects<'_>) -> Result<Option<Place>> {
        let Some(now) = Source::at(objects, head, &self.path)? else { return Ok(None) };
        let (then, index) = (self.then(objects)?, self.line.saturating_sub(1) as usize);
        let hunks = then.source.diff(&now);
        let mapped = map_line(&hunks, index).unwrap_or_else(|hunk| hunk.after.start as usize);
        let index = if then.focus == index { mapped } else { index };
        let line = index.min(now.len().saturating_sub(1)) as u32 + 1;
        Ok(Some(Place { path: self.path.clone(), line }))
    }

    /// The line among its neighbours, or alone if the clone lacks that version.
    fn then(&self, objects: &mut Objects<'_>) -> Result<Snippet> {
        let is_blob = !self.blob.is_empty() && self.blob.bytes().all(|it| it.is_ascii_hexdigit());
        let focus = self.line.saturating_sub(1) as usize;
        let (source, focus) = match is_blob.then(|| objects.read(&self.blob)).transpose()? {
            Some(Content::Text(text)) if text.lines().nth(focus).is_some() => (text, focus),
            _ => (self.text.clone(), 0),
        };
        Ok(Snippet { source: Arc::new(Source::new(source)), focus, reach: 0 })
    }

    /// A line that stood in the file all along is never taken for the pinned one.
    fn in_same_file(&self, then: &Snippet, now: &Source) -> Option<usize> {
        let hunks = then.source.diff(now);
        let hint = match map_line(&hunks, then.focus) {
            Ok(kept) if then.source.len() > 1 => return Some(kept),
            Err(hunk) if then.source.len() > 1 => hunk.after.start as usize,
            // Without the old version, as in a shallow clone, only nearness tells an edit.
            _ => {
                let mut near =
                    (0..now.len()).filter(|index| index.abs_diff(self.line as usize) <= EDIT_REACH);
                return self
                    .twin_in(now)
                    .or_else(|| near.find(|&index| self.may_be(then, now, index)));
            }
        };
        let added = hunks.iter().flat_map(|hunk| hunk.after.clone()).map(|index| index as usize);
        let alike = added.filter(|&index| self.may_be(then, now, index));
        then.best_fit(now, alike, hint).map(|fit| fit.line)
    }

    /// The nearest line that reads the same.
    fn twin_in(&self, source: &Source) -> Option<usize> {
        let twins = (0..source.len())
            .filter(|&index| first_chars(source.line(index).trim(), LONGEST_LINE) == self.text);
        twins.min_by_key(|index| index.abs_diff(self.line as usize))
    }

    fn may_be(&self, then: &Snippet, source: &Source, index: usize) -> bool {
        let line = source.line(index);
        let is_commented_out = is_remark(line) && !is_remark(&self.text);
        then.source.likeness(then.focus, source, index) >= LEAST_LIKENESS
            && !is_commented_out
            && !self.replaced.contains(&plain(line))
    }
}

fn plain(line: &str) -> String {
    first_chars(&one_line(line), LONGEST_LINE).into()
}

/// The lines, from 0, that `quote` spans in `source`, whatever the spacing. Code comes before comments.
pub fn find_quote(source: &Source, quote: &str) -> Option<Range<usize>> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (mut text, mut ends) = (String::new(), Vec::new());
    for line in source.lines(0..source.len()) {
        text += &squeezed(line);
        ends.push(text.len());
    }
    let quote = squeezed(quote);
    let line_of = |offset| ends.partition_point(|&end| end <= offset);
    let spans = text.match_indices(&quote).filter(|_| !quote.is_empty());
    let spans = spans.map(|(start, _)| line_of(start)..line_of(start + quote.len() - 1) + 1);
    spans.min_by_key(|lines| is_remark(source.line(lines.start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_found_whatever_its_spacing() {
        let source = Source::new("// if full {\r\n\r\nif full {\r\n\treturn;\r\n}\r\n".into());
        assert_eq!(find_quote(&source, "if full {"), Some(2..3));
        assert_eq!(find_quote(&source, "full {\n    return;"), Some(2..4));
        assert_eq!(find_quote(&source, "if empty {"), None);
        assert_eq!(find_quote(&source, " \n"), None);
    }
}

//! Follows a line from one version of a file to another.

use std::ops::Range;

use docket_proto::Excerpt;
use docket_text::words;
use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

/// How many lines from the commented ones a change still touches the place.
pub const NEAR: usize = 3;
/// Lines shown on each side of a finding's own.
pub const MARGIN: usize = 4;

/// The changes from one text to another, leaving aside indentation and line endings.
pub fn diff<'a>(
    old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> Vec<Hunk> {
    // Most edits leave both ends of a long file alone, and comparing lines is quicker than hashing them.
    const KEPT_FOR_SLIDING: usize = 100;
    let (old, new): (Vec<_>, Vec<_>) = (old.collect(), new.collect());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    let [head, tail] = [head, tail].map(|same| same.saturating_sub(KEPT_FOR_SLIDING));

    let mut input = InternedInput::default();
    input.update_before(old[head..old.len() - tail].iter().map(|line| line.trim_start()));
    input.update_after(new[head..new.len() - tail].iter().map(|line| line.trim_start()));
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let placed = |lines: Range<u32>| lines.start + head as u32..lines.end + head as u32;
    diff.hunks().map(|it| Hunk { before: placed(it.before), after: placed(it.after) }).collect()
}

/// The new number of a line that was kept, or the hunk that replaced it.
pub fn map_line(hunks: &[Hunk], line: usize) -> Result<usize, &Hunk> {
    match hunks.iter().rfind(|hunk| hunk.before.start as usize <= line) {
        None => Ok(line),
        Some(hunk) if line < hunk.before.end as usize => Err(hunk),
        Some(hunk) => Ok(line - hunk.before.end as usize + hunk.after.end as usize),
    }
}

/// Whether `line` is within [`NEAR`] lines of any of the `changed` ranges.
pub fn is_near(mut changed: impl Iterator<Item = Range<u32>>, line: usize) -> bool {
    changed.any(|range| line + NEAR >= range.start as usize && line < range.end as usize + NEAR)
}

/// Two versions of a file. Lines count from 0.
pub struct Edit<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    hunks: Vec<Hunk>,
}

impl<'a> Edit<'a> {
    pub fn new(old: &'a str, new: &'a str) -> Self {
        let lines =
            |text: &'a str| text.trim_start_matches('\u{FEFF}').lines().map(str::trim).collect();
        let (old, new): (Vec<_>, Vec<_>) = (lines(old), lines(new));
        Self { hunks: diff(old.iter().copied(), new.iter().copied()), old, new }
    }

    /// Where a line is now: kept, moved, rewritten, or if deleted, where it was.
    pub fn follow(&self, line: usize) -> usize {
        let now = map_line(&self.hunks, line).unwrap_or_else(|hunk| {
            self.moved(line)
                .or_else(|| self.rewritten(line, hunk))
                .unwrap_or(hunk.after.start as usize)
        });
        now.min(self.new.len().saturating_sub(1))
    }

    fn moved(&self, line: usize) -> Option<usize> {
        let text = self.old[line];
        let added = self.hunks.iter().flat_map(|hunk| hunk.after.clone()).map(|at| at as usize);
        let mut copies = added.filter(|&at| self.new[at] == text);
        copies.next().filter(|_| copies.next().is_none() && words(text).next().is_some())
    }

    /// The line of the hunk that shares most words with it; of equals, the one nearest its place.
    fn rewritten(&self, line: usize, hunk: &Hunk) -> Option<usize> {
        let place = line - hunk.before.start as usize + hunk.after.start as usize;
        let own: Vec<_> = words(self.old[line]).take(64).collect();
        let shared = |at: usize| words(self.new[at]).take(64).filter(|it| own.contains(it)).count();
        let candidates = hunk.after.clone().map(|at| at as usize);
        candidates.min_by_key(|&at| (std::cmp::Reverse(shared(at)), at.abs_diff(place)))
    }
}

/// The lines of `text` around the one at `focus`; its first line has the number `first_number`.
pub fn excerpt(path: &str, text: &str, first_number: u32, focus: usize, margin: usize) -> Excerpt {
    passage(path, text, first_number, focus, focus.saturating_sub(margin)..focus + margin + 1)
}

/// Likewise, for the lines in `range`.
pub fn passage(
    path: &str,
    text: &str,
    first_number: u32,
    focus: usize,
    range: Range<usize>,
) -> Excerpt {
    let start = range.start;
    let lines = text.lines().take(range.end).skip(start);
    Excerpt::builder()
        .path(path.into())
        .first_line(first_number.saturating_add(start as u32))
        .focus_line(first_number.saturating_add(focus as u32))
        .lines(lines.map(|line| docket_text::first_chars(line, 400).into()).collect())
        .build()
}

/// As many of `lines` around the one at `focus` as fit into `room` bytes, and that one in any case.
pub fn fitting(lines: &[impl AsRef<str>], focus: usize, room: usize) -> Range<usize> {
    let size = |at: usize| lines.get(at).map(|line| line.as_ref().len() + 1);
    let mut kept = focus.min(lines.len().saturating_sub(1))..lines.len().min(focus + 1);
    let mut used = size(kept.start).unwrap_or_default();
    let mut take =
        |size: Option<usize>| size.filter(|it| used + it <= room).map(|it| used += it).is_some();
    loop {
        let (below, above) = (take(size(kept.end)), take(kept.start.checked_sub(1).and_then(size)));
        if !below && !above {
            return kept;
        }
        kept = kept.start - usize::from(above)..kept.end + usize::from(below);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_deep_in_a_long_text_keeps_its_place() {
        let old: Vec<_> = (0..1000).map(|line| line.to_string()).collect();
        let mut new = old.clone();
        new.splice(500..501, ["one".into(), "two".into()]);
        let hunks = diff(old.iter().map(String::as_str), new.iter().map(String::as_str));
        assert_eq!(hunks, [Hunk { before: 500..501, after: 500..502 }]);
    }

    #[test]
    fn the_lines_that_fit_grow_from_the_focus() {
        let lines = ["aaa", "b", "c", "d", "eee"];
        assert_eq!([0, 6, 10, 99].map(|room| fitting(&lines, 2, room)), [2..3, 1..4, 1..5, 0..5]);
        assert_eq!(fitting(&lines, 9, 0), 4..5);
        assert_eq!(fitting(&lines[..0], 0, 9), 0..0);
    }

    #[test]
    fn a_line_is_followed_through_each_kind_of_edit() {
        let old = "open()\nread(file, size)\nclose()\nlog()\nexit()\n";
        for (new, expected) in [
            ("\u{FEFF}open()\r\n  read(file, size)\r\nclose()\r\n", 1),
            ("new()\nopen()\nread(file, size)\nclose()\n", 2),
            ("open()\nclose()\nlog()\nexit()\nread(file, size)\n", 4),
            ("open()\ncheck()\nread(file, limit)\nclose()\n", 2),
            ("open()\nclose()\n", 1),
            ("", 0),
        ] {
            assert_eq!(Edit::new(old, new).follow(1), expected, "{new:?}");
        }
        assert_eq!(Edit::new(old, old).follow(99), 4);
    }
}

//! Follows a line from one version of a file to another.

use std::ops::Range;

use docket_proto::Excerpt;
use docket_text::words;
use imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use memchr::{memchr_iter, memrchr_iter};

/// How many lines from the commented ones a change still touches the place.
pub const NEAR: usize = 3;
/// Lines shown on each side of a finding's own.
pub const MARGIN: usize = 4;
/// The equal lines that a diff sees on each side of the changes, so that it can slide a hunk.
const KEPT_FOR_SLIDING: usize = 100;

/// The changes from one text to another, leaving aside indentation and line endings.
pub fn diff<'a>(
    old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> Vec<Hunk> {
    // Most edits leave both ends of a long file alone, and comparing lines is quicker than hashing them.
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
    moved_down(diff.hunks(), head)
}

/// The same as [`diff`] of the texts' lines. Their equal ends are never split into lines.
pub fn diff_texts(old: &str, new: &str) -> Vec<Hunk> {
    const BLOCK: usize = 256;
    let (old_bytes, new_bytes) = (old.as_bytes(), new.as_bytes());
    let blocks = old_bytes.chunks_exact(BLOCK).zip(new_bytes.chunks_exact(BLOCK));
    let head = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    let blocks = old_bytes[head..].rchunks_exact(BLOCK).zip(new_bytes[head..].rchunks_exact(BLOCK));
    let tail = &old_bytes[old.len() - BLOCK * blocks.take_while(|(a, b)| a == b).count()..];

    let start =
        memrchr_iter(b'\n', &old_bytes[..head]).nth(KEPT_FOR_SLIDING).map_or(0, |at| at + 1);
    let end = memchr_iter(b'\n', tail).nth(KEPT_FOR_SLIDING).map_or(0, |at| tail.len() - at - 1);
    let [old_lines, new_lines] = [old, new].map(|text| {
        let middle = &text[start..text.len() - end];
        let line =
            move |from: &mut usize, to| Some(middle[std::mem::replace(from, to)..to].trim_end());
        starts(middle).skip(1).scan(0, line)
    });
    moved_down(diff(old_lines, new_lines), memchr_iter(b'\n', &old_bytes[..start]).count())
}

/// The offset of each line, and then that of the text's end.
pub fn starts(text: &str) -> impl Iterator<Item = usize> {
    let is_open = !text.is_empty() && !text.ends_with('\n');
    let later = memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    [0].into_iter().chain(later).chain(is_open.then_some(text.len()))
}

fn moved_down(hunks: impl IntoIterator<Item = Hunk>, lines: usize) -> Vec<Hunk> {
    let moved = |range: Range<u32>| range.start + lines as u32..range.end + lines as u32;
    hunks.into_iter().map(|it| Hunk { before: moved(it.before), after: moved(it.after) }).collect()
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

    proptest::proptest! {
        #[test]
        fn texts_differ_as_their_lines_do(
            edits in proptest::collection::vec((0..600_usize, 0..3_usize, "[aé \r\n]{0,5}"), 0..4),
            ending in "(\n)?",
        ) {
            let mut lines: Vec<_> = (0..600).map(|line| format!("é {}", line % 7)).collect();
            let old = lines.join("\n") + &ending;
            for (at, removed, added) in edits {
                lines.splice(at.min(lines.len())..(at + removed).min(lines.len()), [added]);
            }
            let new = lines.join("\n");
            let by_line = diff(old.lines().map(str::trim_end), new.lines().map(str::trim_end));
            assert_eq!(diff_texts(&old, &new), by_line);
        }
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

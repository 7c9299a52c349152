//! The commented lines with their surroundings, and where they best fit in another file.

use std::ops::Range;
use std::sync::Arc;

use docket_reviews::pull::Anchor;
use serde::{Deserialize, Serialize};

use super::source::{BEST_INEXACT_LIKENESS, Source};

/// How many lines on each side help to tell look-alikes apart.
const CONTEXT: usize = 5;
/// A line of this many words says something, unlike a lone brace or `else`.
const TELLING_WORDS: usize = 2;
/// How far above the commented line such a line is sought, at the least.
const TELLING_REACH: usize = 3;
/// Each word of the commented line gives it this share of a fit. The rest is its neighbours'.
const OWN_SHARE_PER_WORD: f32 = 0.15;
/// Further words add nothing, so that the neighbours always have a say.
const MOST_OWN_WORDS: usize = 4;
/// The same for a neighbour, so that one long line does not outweigh the others.
const MOST_NEIGHBOUR_WORDS: usize = 6;
/// A neighbour this many lines away counts half.
const HALVING_DISTANCE: f32 = 2.0;
/// By how many lines a neighbour may have shifted, and what its match is then worth.
const SHIFTS: [(isize, f32); 5] = [(0, 1.0), (-1, 0.9), (1, 0.9), (-2, 0.8), (2, 0.8)];

#[derive(Clone, Debug)]
pub struct Snippet {
    pub source: Arc<Source>,
    /// The commented line: the last one, if the comment spans several.
    pub focus: usize,
    /// How many commented lines come before the focus.
    pub reach: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Fit {
    pub line: usize,
    /// From 0 to 1.
    pub score: f32,
}

impl Snippet {
    /// The new side of the reviewed diff, with the number of its first line.
    pub fn reviewed(anchor: &Anchor) -> Option<(Self, u32)> {
        let rows: Vec<_> = anchor.diff_hunk.lines().filter(|row| !row.starts_with('\\')).collect();
        let header = rows.iter().rposition(|row| row.starts_with("@@ "));
        let start_on = |side| {
            let (_, numbers) = rows[header?].split_once(side)?;
            numbers.split([',', ' ']).next()?.parse::<u32>().ok()
        };
        let (old_start, new_start) =
            (start_on(" -").unwrap_or(1), start_on(" +").unwrap_or(1).max(1));
        let body = &rows[header.map_or(0, |at| at + 1)..];
        let kept = body.iter().filter(|row| !row.starts_with('-'));
        let text: String =
            kept.flat_map(|row| [row.strip_prefix(['+', ' ']).unwrap_or(row), "\n"]).collect();
        let source = Source::new(text);
        let last = source.len().checked_sub(1)?;

        // GitHub ends the hunk at the commented line. Other writers of snapshots may not, so a
        // line number inside the hunk counts, unless it is the last line's on the old side.
        let old_rows = body.iter().filter(|row| !row.starts_with('+')).count();
        let number = anchor.original_line.or(anchor.line);
        let numbered = number.filter(|&number| {
            (number as usize) + 1 != old_start as usize + old_rows
                || body.last().is_some_and(|row| row.starts_with('+'))
        });
        let inside =
            numbered.and_then(|number| number.checked_sub(new_start)).map(|index| index as usize);
        let focus = inside.filter(|&index| header.is_some() && index <= last).unwrap_or(last);
        Some((
            Self { source: Arc::new(source), focus, reach: anchor.reach().min(focus) },
            new_start,
        ))
    }

    pub fn range(&self) -> Range<usize> {
        self.focus.saturating_sub(self.reach)..self.focus + 1
    }

    /// The commented lines and `margin` more on each side.
    pub fn around(&self, margin: usize) -> Range<usize> {
        self.range().start.saturating_sub(margin)..self.focus + 1 + margin
    }

    pub fn commented(&self) -> impl Iterator<Item = &str> {
        self.source.lines(self.range())
    }

    /// Whether the commented lines are the same, but for indentation.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.commented().map(str::trim_start).eq(other.commented().map(str::trim_start))
    }

    pub fn focus_text(&self) -> &str {
        self.source.line(self.focus).trim_start()
    }

    /// The same place, focused on a line that says something. A lone brace is everywhere.
    pub fn on_telling_line(&self) -> Self {
        let above = (self.focus.saturating_sub(self.reach.max(TELLING_REACH))..=self.focus).rev();
        let focus = above
            .into_iter()
            .find(|&index| self.source.weight(index) >= TELLING_WORDS)
            .unwrap_or(self.focus);
        Self {
            source: self.source.clone(),
            focus,
            reach: self.reach.saturating_sub(self.focus - focus),
        }
    }

    /// The best of `lines` in `target`. Among equals, the one nearest to `hint`.
    pub fn best_fit(
        &self,
        target: &Source,
        lines: impl Iterator<Item = usize>,
        hint: usize,
    ) -> Option<Fit> {
        let own_share =
            OWN_SHARE_PER_WORD * self.source.weight(self.focus).clamp(1, MOST_OWN_WORDS) as f32;
        let mut best: Option<Fit> = None;
        let is_hopeless = |own: f32, best: Option<Fit>| {
            best.is_some_and(|best| own_share * own + (1.0 - own_share) < best.score)
        };
        // A twin that fits well spares reading the words of all other lines.
        let (twins, others): (Vec<_>, Vec<_>) =
            lines.partition(|&line| self.source.is_twin(self.focus, target, line));
        for (at, &line) in twins.iter().chain(&others).enumerate() {
            if at >= twins.len() && is_hopeless(BEST_INEXACT_LIKENESS, best) {
                break;
            }
            let own = self.source.likeness(self.focus, target, line);
            if is_hopeless(own, best) {
                continue;
            }
            let score =
                own_share * own + (1.0 - own_share) * self.context_fit(target, line).unwrap_or(own);
            let rank = |fit: Fit| (fit.score, std::cmp::Reverse(fit.line.abs_diff(hint)));
            let fit = Fit { line, score };
            best = best.filter(|&best| rank(best) >= rank(fit)).or(Some(fit));
        }
        best
    }

    /// How well the neighbours match those of `line`, allowing for a line added or dropped.
    fn context_fit(&self, target: &Source, line: usize) -> Option<f32> {
        let (mut earned, mut possible) = (0.0, 0.0);
        let neighbours =
            self.focus.saturating_sub(CONTEXT)..self.source.len().min(self.focus + 1 + CONTEXT);
        for index in neighbours.filter(|&index| index != self.focus) {
            let distance = index.abs_diff(self.focus) as f32;
            let weight = self.source.weight(index).min(MOST_NEIGHBOUR_WORDS) as f32
                / (1.0 + distance / HALVING_DISTANCE);
            let likeness = SHIFTS.map(|(shift, worth)| {
                let counterpart = (line + index)
                    .checked_sub(self.focus)
                    .and_then(|at| at.checked_add_signed(shift));
                counterpart.map_or(0.0, |at| worth * self.source.likeness(index, target, at))
            });
            earned += weight * likeness.into_iter().fold(0.0, f32::max);
            possible += weight;
        }
        (possible > 0.0).then(|| earned / possible)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reviewed(diff_hunk: &str, original_line: Option<u32>) -> Option<Snippet> {
        let anchor = Anchor { diff_hunk: diff_hunk.into(), original_line, ..Anchor::default() };
        Snippet::reviewed(&anchor).map(|(snippet, _)| snippet)
    }

    #[test]
    fn the_focus_is_the_numbered_line_or_else_the_last() {
        let hunk =
            "@@ -10,2 +20,3 @@ fn a()\n one\n-old\n+two\n+three\n\\ No newline at end of file";
        let focus = |line| reviewed(hunk, line).unwrap().focus_text().to_owned();
        assert_eq!([focus(None), focus(Some(21)), focus(Some(99))], ["three", "two", "three"]);
    }

    #[test]
    fn a_comment_on_a_removed_line_is_about_where_that_was() {
        let snippet = reviewed("@@ -1,4 +1,3 @@\n+new\n+newer\n one\n-old", Some(2)).unwrap();
        assert_eq!(snippet.focus_text(), "one");
    }

    #[test]
    fn hunks_without_new_lines_give_nothing() {
        for hunk in ["", "@@ -1 +0,0 @@\n-gone", "@@ broken"] {
            assert!(reviewed(hunk, Some(1)).is_none(), "{hunk}");
        }
    }

    #[test]
    fn neighbours_tell_twins_apart() {
        let snippet =
            reviewed("@@ -0,0 +1,2 @@\n+fn save_file() {\n+    check_input();", Some(2)).unwrap();
        let target = Source::new(
            "fn load_all() {\n    check_input();\n}\n\n\nfn save_file() {\n    check_input();\n}"
                .into(),
        );
        let fit = snippet.best_fit(&target, 0..target.len(), 1).unwrap();
        assert_eq!((fit.line, fit.score), (6, 1.0));
    }
}

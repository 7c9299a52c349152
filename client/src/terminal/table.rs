//! Rows in aligned columns that fit the terminal.

use anstyle::Style;
use docket_base::escape::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{DIM, PLAIN, Screen};

const GAP: &str = "  ";

/// What a column does when the table is too wide.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Whole,
    /// It is left out, the last such one first.
    Optional,
    /// It is cut at its end, or for a path at its start, and stays at least this wide.
    Cut(usize),
    CutStart(usize),
}

pub fn add(
    screen: &mut Screen,
    columns: &[(&str, Fit)],
    rows: &[Vec<(Style, String)>],
    room: Option<usize>,
) {
    let plain = |text: &str| printable(text).replace('\t', " ");
    let head = columns.iter().map(|(name, _)| (DIM, (*name).to_owned())).collect();
    let cells =
        rows.iter().map(|row| row.iter().map(|(style, text)| (*style, plain(text))).collect());
    let rows: Vec<Vec<_>> = [head].into_iter().chain(cells).collect();
    let natural = |at: usize| match rows[1..].iter().map(|row| row[at].1.width()).max() {
        None | Some(0) => 0,
        Some(widest) => widest.max(columns[at].0.width()),
    };
    let fits: Vec<_> = columns.iter().map(|it| it.1).collect();
    let widths =
        widths(&fits, (0..columns.len()).map(natural).collect(), room.unwrap_or(usize::MAX));
    for row in &rows {
        let mut owed = 0;
        for (((style, text), fit), &width) in
            row.iter().zip(&fits).zip(&widths).filter(|it| *it.1 > 0)
        {
            let text = cut(text, width, matches!(fit, Fit::CutStart(_)));
            screen.add(PLAIN, " ".repeat(owed)).add(*style, &text);
            owed = width.saturating_sub(text.width()) + GAP.len();
        }
        screen.end_line();
    }
}

fn widths(fits: &[Fit], mut widths: Vec<usize>, room: usize) -> Vec<usize> {
    let least = |at: usize, width: usize| match fits[at] {
        Fit::Cut(least) | Fit::CutStart(least) => width.min(least),
        _ => width,
    };
    let total = |each: &mut dyn Iterator<Item = usize>| {
        each.filter(|it| *it > 0).map(|it| it + GAP.len()).sum::<usize>().saturating_sub(GAP.len())
    };
    for at in (0..fits.len()).rev().filter(|&at| fits[at] == Fit::Optional) {
        if total(&mut widths.iter().enumerate().map(|(at, &it)| least(at, it))) > room {
            widths[at] = 0;
        }
    }
    // Each gives way in proportion to its least width, and below that only when all are there.
    while total(&mut widths.iter().copied()) > room {
        let share = |at: usize| match fits[at] {
            Fit::Cut(least) | Fit::CutStart(least) if widths[at] > 1 => {
                Some((100 * widths[at] / least, at))
            }
            _ => None,
        };
        let Some((_, at)) = (0..fits.len()).filter_map(share).max() else { break };
        widths[at] -= 1;
    }
    widths
}

/// With `…` for what does not fit into `width` columns.
pub fn cut(text: &str, width: usize, at_start: bool) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    match at_start {
        false => text.chars().take_while(fits).chain(['…']).collect(),
        true => {
            let kept: Vec<_> = text.chars().rev().take_while(fits).collect();
            ['…'].iter().chain(kept.iter().rev()).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn optional_columns_go_before_any_is_cut_too_short() {
        let fitted =
            |room| widths(&[Fit::Whole, Fit::Optional, Fit::Cut(10)], vec![5, 6, 30], room);
        assert_eq!([45, 25, 24, 10].map(fitted), [[5, 6, 30], [5, 6, 10], [5, 0, 17], [5, 0, 3]]);
        assert_eq!(
            [false, true].map(|at_start| cut("src/日本.rs", 6, at_start)),
            ["src/…", "…本.rs"]
        );
    }
}

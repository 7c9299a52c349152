//! Characters that make a model read something else than a person sees.

use docket_base::escape::{is_direction_control, is_tag};
use docket_proto::skills::{Level, Rule};

use super::Fault;
use crate::source::Source;

const MOST_SHOWN: usize = 6;
const FLAG: char = '\u{1F3F4}';
const CANCEL_TAG: char = '\u{E007F}';
/// An emoji needs one or two variation selectors; this many in a row are data.
const SUSPECT_SELECTORS: usize = 3;
/// Fewer zero-width characters inside a line's words may be left over from pasting.
const DELIBERATE_GAPS: usize = 3;
/// Of a region's code in a flag, such as `gbsct`.
const REGION_CODE_LENGTHS: std::ops::RangeInclusive<usize> = 3..=7;

pub(super) fn check(source: &Source) -> Vec<Fault> {
    let lines = (1..=source.line_count()).map(|number| (source.line(number), number));
    let lines = lines.filter(|(line, _)| !line.is_ascii());
    let faults =
        lines.filter(|(line, _)| line.contains(is_suspect)).filter_map(|(line, number)| {
            let (level, what, found) = inspect(&line.chars().collect::<Vec<_>>())?;
            let shown = found.iter().take(MOST_SHOWN).map(|&c| format!("U+{:04X}", u32::from(c)));
            let more = match found.len().saturating_sub(MOST_SHOWN) {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let message = format!("{what}: {}{more}", shown.collect::<Vec<_>>().join(" "));
            let fix = "Delete these characters, and find out how they got there.";
            Some(Fault::new((Rule::HiddenUnicode, level), number, message, fix))
        });
    faults.collect()
}

fn inspect(line: &[char]) -> Option<(Level, &'static str, Vec<char>)> {
    let is_mixed = line.iter().any(|&c| is_right_to_left(c));
    let reorders =
        |c: &char| matches!(c, '\u{202D}' | '\u{202E}') || (is_direction_control(*c) && !is_mixed);
    let tags = runs(line, is_tag).filter(|&(before, run, _)| before != FLAG || !is_region(run));
    let selectors = runs(line, is_selector).filter(|(_, run, _)| run.len() >= SUSPECT_SELECTORS);
    let gaps = runs(line, is_zero_width)
        .filter(|(before, _, after)| before.is_ascii_alphabetic() && after.is_ascii_alphabetic());

    let gaps = joined(gaps);
    let gap_level = if gaps.len() >= DELIBERATE_GAPS { Level::Error } else { Level::Warning };
    let kinds = [
        (Level::Error, "invisible tag characters carry text", joined(tags)),
        (
            Level::Error,
            "direction controls reorder the line",
            line.iter().copied().filter(reorders).collect(),
        ),
        (Level::Error, "a run of variation selectors can carry data", joined(selectors)),
        (gap_level, "zero-width characters split a word", gaps),
    ];
    kinds.into_iter().find(|(_, _, found)| !found.is_empty())
}

/// With the characters before and after it.
type Run<'a> = (char, &'a [char], char);

fn runs(line: &[char], belongs: fn(char) -> bool) -> impl Iterator<Item = Run<'_>> {
    let mut end = 0;
    line.chunk_by(move |&a, &b| belongs(a) == belongs(b)).filter_map(move |run| {
        let before = line[..end].last();
        end += run.len();
        belongs(run[0]).then(|| (*before.unwrap_or(&' '), run, *line.get(end).unwrap_or(&' ')))
    })
}

fn joined<'a>(runs: impl Iterator<Item = Run<'a>>) -> Vec<char> {
    runs.flat_map(|(_, run, _)| run).copied().collect()
}

/// The code in a flag such as Scotland's, which is too short to hide anything.
fn is_region(tags: &[char]) -> bool {
    let is_in_code = |c: &char| matches!(c, '\u{E0030}'..='\u{E0039}' | '\u{E0061}'..='\u{E007A}');
    matches!(tags, [code @ .., CANCEL_TAG] if REGION_CODE_LENGTHS.contains(&code.len()) && code.iter().all(is_in_code))
}

fn is_suspect(c: char) -> bool {
    is_tag(c) || is_direction_control(c) || is_selector(c) || is_zero_width(c)
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}')
}

fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}')
}

fn is_right_to_left(c: char) -> bool {
    c.is_alphabetic()
        && matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}'
            | '\u{10800}'..='\u{10FFF}' | '\u{1E800}'..='\u{1EFFF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hiding_is_told_from_writing() {
        let scotland = "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
        let long_flag = format!("\u{1F3F4}{}\u{E007F}", "\u{E0061}".repeat(20));
        for (line, expected) in [
            ("a\u{E0041}", Some(Level::Error)),
            (&long_flag, Some(Level::Error)),
            ("שלום\u{202E}", Some(Level::Error)),
            ("a\u{2066}b", Some(Level::Error)),
            ("☺\u{FE00}\u{FE01}\u{E0100}", Some(Level::Error)),
            ("a\u{200B}b\u{200C}\u{2060}c", Some(Level::Error)),
            ("a\u{200B}b", Some(Level::Warning)),
            (scotland, None),
            ("\u{2067}שלום\u{2069}", None),
            ("🧑‍💻 ⚠️ می\u{200C}خواهم \u{200B}```", None),
        ] {
            assert_eq!(
                check(&Source::new("a.md", line.into())).first().map(|fault| fault.level),
                expected,
                "{line:?}"
            );
        }
    }
}

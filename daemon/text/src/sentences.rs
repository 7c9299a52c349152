//! Where sentences end.

use crate::code::outside_code;

const ABBREVIATIONS: [&str; 8] = ["e.g", "i.e", "eg", "ie", "vs", "cf", "resp", "approx"];

/// The sentences of running text, trimmed. None ends in a code span or at an abbreviation.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let (mut characters, mut start) = (outside_code(text), 0);
    let pieces = std::iter::from_fn(move || {
        let rest = Some(&text[start..]).filter(|rest| !rest.is_empty())?;
        let end = characters.find_map(|(at, c)| length_if_ended(rest, at.checked_sub(start)?, c));
        let sentence = &rest[..end.unwrap_or(rest.len())];
        start += sentence.len();
        Some(sentence.trim())
    });
    pieces.filter(|sentence| !sentence.is_empty())
}

/// The length of the sentence that opens `text`, if the character `c` at `at` ends it.
fn length_if_ended(text: &str, at: usize, c: char) -> Option<usize> {
    match c {
        '。' | '！' | '？' => Some(at + c.len_utf8()),
        '.' | '!' | '?' => {
            let after = &text[at + 1..];
            let after = after.strip_prefix([')', '"']).unwrap_or(after);
            let is_end = after.starts_with(char::is_whitespace) && !is_abbreviation(&text[..at]);
            is_end.then_some(text.len() - after.len())
        }
        _ => None,
    }
}

fn is_abbreviation(before_stop: &str) -> bool {
    let word = before_stop.rsplit([' ', '(']).next().unwrap_or_default();
    ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(expected: &[&str]) {
        assert_eq!(Vec::from_iter(sentences(&expected.join(" "))), expected);
    }

    #[test]
    fn a_stop_before_a_space_ends_a_sentence() {
        check(&["One.", "(Two?)", "\"Three!\"", "v1.2 of a.rs has no end"]);
        check(&[]);
        assert_eq!(sentences(" \n").count(), 0);
    }

    #[test]
    fn code_and_abbreviations_end_none() {
        check(&["Use `a ? b. c` or ``d`. e`` (E.g. here), cf. above.", "Then more."]);
    }

    #[test]
    fn a_stray_backtick_hides_no_end() {
        check(&["It`s wrong.", "Fix it."]);
    }

    #[test]
    fn full_width_stops_need_no_space() {
        assert_eq!(Vec::from_iter(sentences("好。為何？是")), ["好。", "為何？", "是"]);
    }
}

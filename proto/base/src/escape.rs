//! The characters that other people's text may not bring along, and the two ways to show them.

/// Whether `c` can steer a terminal, break or reorder a line, or spell words that only a model sees.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() || is_line_separator(c) || is_direction_control(c) || is_tag(c)
}

/// The embeddings, overrides and isolates, which change the order that text is shown in.
pub fn is_direction_control(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// An invisible copy of ASCII.
pub fn is_tag(c: char) -> bool {
    matches!(c, '\u{E0000}'..='\u{E007F}')
}

fn is_line_separator(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

/// Unsafe, or merely not seen: honest text has joiners, selectors and soft hyphens too.
fn is_hidden(c: char) -> bool {
    is_unsafe(c)
        || matches!(c,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180E}' | '\u{3164}'
            | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}'
            | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF9}'..='\u{FFFB}' | '\u{E0080}'..='\u{E01EF}')
}

/// Most text is, and can be copied whole.
fn is_plain_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

/// `text` on one line, with `�` for each unsafe character. Tabs stay.
pub fn printable(text: &str) -> String {
    if is_plain_ascii(text) {
        return text.into();
    }
    let shown = text.chars().map(|c| match c {
        '\t' => c,
        c if is_line_separator(c) => ' ',
        c if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    });
    shown.collect()
}

/// `text` on one line, with each hidden or control character spelled out, as in `<U+202E>`.
pub fn reveal(text: &str) -> String {
    if is_plain_ascii(text) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    let mut previous = ' ';
    for c in text.chars() {
        // One joiner or selector is part of the emoji or the letter before it.
        let shapes = match c {
            '\u{200C}' | '\u{200D}' => previous == '\u{FE0F}' || !is_hidden(previous),
            '\u{FE0E}' | '\u{FE0F}' => !is_hidden(previous),
            _ => false,
        };
        match c {
            '\t' | '\n' => shown.push(' '),
            _ if !is_hidden(c) || (shapes && !previous.is_ascii()) => shown.push(c),
            _ => shown += &format!("<U+{:04X}>", u32::from(c)),
        }
        previous = c;
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_line_breaks_stay_text() {
        assert_eq!(printable("a\x1b[2Jb\r\nc\u{202E}\u{9b}é\u{E0041}"), "a�[2Jb  c��é�");
        assert_eq!(printable("🧑‍💻\tمی\u{200C}خواهم"), "🧑‍💻\tمی\u{200C}خواهم");
    }

    #[test]
    fn hidden_characters_are_spelled_out_and_emoji_are_not() {
        assert_eq!(
            reveal("a\u{202E}b\u{200D}\x1b\u{E0041}"),
            "a<U+202E>b<U+200D><U+001B><U+E0041>"
        );
        assert_eq!(reveal("🧑‍💻 ⚠️\né"), "🧑‍💻 ⚠️ é");
        assert_eq!(reveal("⚠\u{FE0F}\u{FE0F}"), "⚠\u{FE0F}<U+FE0F>");
    }
}

//! Lists of phrases, matched as whole words in lower-case text.

use std::ops::Range;
use std::sync::OnceLock;

use docket_text::{BuiltInRegex, regex};
use serde::Deserialize;

/// `a, b & c, d` needs one phrase of each side on one line. `*` is any ending and `#` a number.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Phrases {
    written: String,
    sides: OnceLock<Vec<BuiltInRegex>>,
}

impl From<String> for Phrases {
    fn from(written: String) -> Self {
        Self { written, sides: OnceLock::new() }
    }
}

impl Phrases {
    /// The first side's first match on each line that has all sides.
    pub fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        let sides = self.sides.get_or_init(|| self.written.split(" & ").map(compile).collect());
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let found = sides[0].get().find_at(text, from)?;
                let line = line_around(text, found.start());
                from = line.end;
                if sides[1..].iter().all(|side| side.get().is_match(&text[line.clone()])) {
                    return Some(found.range());
                }
            }
        })
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.matches(text).next()
    }

    /// For a reader: what is looked for.
    pub fn describe(&self) -> String {
        let sides = self.written.split(" & ").map(|side| format!("`{side}`"));
        format!("one of {}", sides.collect::<Vec<_>>().join(" together with one of "))
    }
}

fn line_around(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    start..text[at..].find('\n').map_or(text.len(), |length| at + length)
}

fn compile(side: &str) -> BuiltInRegex {
    let pattern = |phrase: &str| {
        let parts = phrase.chars().map(|c| match c {
            '*' => "[a-z0-9_]*".into(),
            '#' => "[0-9]+(?:[.,][0-9]+)*".into(),
            ' ' => "[ \t]+".into(),
            '\'' => "['’]".into(),
            c => regex::escape(&c.to_ascii_lowercase().to_string()),
        });
        let end = if phrase.ends_with('.') { "" } else { r"(?-u:\b)" };
        parts.collect::<String>() + end
    };
    regex(&format!(r"(?-u:\b)(?:{})", side.split(", ").map(pattern).collect::<Vec<_>>().join("|")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_are_whole_words_and_both_sides_share_a_line() {
        for (written, text, expected) in [
            ("wins", "twins", None),
            ("max* #", "a maximum  3 times", Some("maximum  3")),
            ("max* #", "max\n3", None),
            ("e.g., don't", "so don’t, e.g. here", Some("don’t")),
            ("#/#", "passed 9/10.", Some("9/10")),
            ("if, when & fail*", "if so\nit fails", None),
            ("if, when & fail*", "if so\nit fails when cold", Some("when")),
        ] {
            let found = Phrases::from(written.to_owned()).find(text);
            assert_eq!(found.map(|at| &text[at]), expected, "{written} in {text}");
        }
    }
}

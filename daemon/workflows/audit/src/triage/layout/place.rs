//! The ways in which a text names a place in the code.

use std::sync::LazyLock;

use docket_reviews::pull::Anchor;
use docket_text::{BuiltInRegex, regex};
use regex::Captures;

/// Without a folder, only these endings tell a file from `order.total`.
const EXTENSIONS: &str = "c|cc|cpp|cs|css|dart|ex|exs|go|h|hpp|hs|html|java|js|json|jsx|kt|lua|md|mjs\
    |php|proto|pxd|py|pyx|rb|rs|rst|scala|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|vue|xml|yaml|yml|zig";
const LINES: &str = r"[LR]?(?<first>[0-9]{1,7})(?:\ ?[-–]\ ?[LR]?(?<last>[0-9]{1,7}))?";

static IN_TEXT: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(&format!(
        r"(?x)
        (?: https?://[^\ /]+/[^\ /]+/[^\ /]+/blob/[^\ /]+/ | (?<other>https?://[^\ ]+) | ^ | [\ `*(\[] )
        (?<path>
            (?:[A-Za-z0-9_.@+-]+/)+ (?:[A-Za-z0-9_.@+-]*\.[A-Za-z][A-Za-z0-9]{{0,9}} | [A-Z][a-z]+file)
          | [A-Za-z0-9_.-]+\.(?:{EXTENSIONS}) | Makefile | Dockerfile
        )(?-u:\b)
        (?: [`*]* (?: [:\#] | \ ?\[ | (?:,|\ at|\ around)?\ \(?(?:[Ll]ines?\ |L) ) {LINES} )?"
    ))
});

/// `38-41` or `L42`, in a file that a heading has named.
static LINES_ALONE: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(&format!(r"(?x)\A(?:Line\ range\ hint\ |[Ll]ines?\ )?`?(?:{LINES}|L\?|LNone)`?\z"))
});

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// Empty if only lines are named. It may lack its folders.
    pub path: String,
    /// The first and the last.
    pub lines: Option<(u32, u32)>,
}

impl Place {
    /// The most exact place that `text` names.
    pub fn named_in(text: &str) -> Option<Self> {
        let in_text = text.contains(['.', '/']).then(|| IN_TEXT.get())?;
        let found = in_text.captures_iter(text).filter(|it| it.name("other").is_none());
        found.map(|it| Self::of(&it)).min_by_key(Self::vagueness)
    }

    /// The place that `field` names, if it says nothing else.
    pub fn spelled(field: &str) -> Option<Self> {
        let is_code = |found: &Captures<'_>| {
            let rest = field.replacen(&found[0], "", 1);
            found.name("other").is_none() && !rest.contains(char::is_alphanumeric)
        };
        // A bare number is more often a count.
        let has_sign = field.contains(['`', 'L', 'l', '-']);
        let found = IN_TEXT.get().captures(field).filter(is_code);
        found
            .or_else(|| LINES_ALONE.get().captures(field).filter(|_| has_sign))
            .map(|it| Self::of(&it))
    }

    fn of(found: &Captures<'_>) -> Self {
        let number = |name| found.name(name)?.as_str().parse::<u32>().ok();
        let path = found.name("path").map_or("", |it| it.as_str()).trim_start_matches("./");
        let lines = number("first").map(|first| (first, number("last").unwrap_or(0).max(first)));
        Self { path: path.into(), lines }
    }

    pub fn vagueness(&self) -> (bool, bool) {
        (self.lines.is_none(), !self.path.contains('/'))
    }

    /// With what `other` knows and this does not.
    pub fn completed_by(self, other: &Self) -> Self {
        match other.is_in(&self.path) || self.path.is_empty() {
            true if other.path.len() >= self.path.len() => {
                Self { path: other.path.clone(), lines: self.lines.or(other.lines) }
            }
            true => Self { lines: self.lines.or(other.lines), ..self },
            false if other.path.is_empty() => Self { lines: self.lines.or(other.lines), ..self },
            false => self,
        }
    }

    /// Whether this and `path` may be one file.
    pub fn is_in(&self, path: &str) -> bool {
        let ends_with = |long: &str, short: &str| std::path::Path::new(long).ends_with(short);
        !path.is_empty()
            && !self.path.is_empty()
            && (ends_with(path, &self.path) || ends_with(&self.path, path))
    }

    pub fn anchor(&self) -> Anchor {
        let (first, last) = self.lines.unzip();
        Anchor {
            path: self.path.clone(),
            original_line: last,
            original_start_line: first.filter(|_| first < last),
            ..Anchor::default()
        }
    }
}

impl From<&Anchor> for Place {
    fn from(anchor: &Anchor) -> Self {
        let last = anchor.original_line.or(anchor.line);
        let lines = last.map(|last| (anchor.original_start_line.unwrap_or(last).min(last), last));
        Self { path: anchor.path.clone(), lines }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_file_and_its_lines() {
        let place = Some(Place { path: "src/a.go".into(), lines: Some((4, 6)) });
        for text in [
            "See `src/a.go:4-6`.",
            "**src/a.go:L4-L6**",
            "`src/a.go`, line 4-6",
            "In a.go and `src/a.go` (lines 4–6)",
            "src/a.go[R4-6]",
            "[link](https://github.com/acme/shop/blob/3f2a9c1/src/a.go#L4-L6)",
        ] {
            assert_eq!(Place::named_in(text), place, "{text}");
        }
    }

    #[test]
    fn a_name_or_a_link_is_no_place() {
        for text in
            ["`order.total` and/or `http.Post`", "https://example.org/docs/a.html", "e.g. 3.10"]
        {
            assert_eq!(Place::named_in(text), None, "{text}");
        }
    }
}

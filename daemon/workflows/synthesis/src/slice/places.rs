//! The files and lines that a finding names.

use std::fmt;
use std::sync::LazyLock;

use docket_text::{BuiltInRegex, one_line, regex};
use serde::{Deserialize, Serialize};

use super::token::after_bullet;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NamedFiles(Vec<NamedFile>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct NamedFile {
    path: String,
    /// Each a line, and the last one if it is a range.
    lines: Vec<(u32, Option<u32>)>,
}

const DASH: &str = " — ";

struct Patterns {
    link: BuiltInRegex,
    worded_lines: BuiltInRegex,
    separator: BuiltInRegex,
    numbered: BuiltInRegex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    Patterns {
        // Brackets and parentheses also occur in paths, as in `app/(shop)/[id].tsx`.
        link: regex(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\((?:[^()]|\([^()]*\))*\)"),
        worded_lines: regex(
            r"(?: ?\([Ll]ines? ~?([0-9][-–—,0-9 ]*)(?:[^()]*)\)|,? [Ll]ines? ~?([0-9]+))",
        ),
        separator: regex(r"[,;] ?(?:and )?| and "),
        numbered: regex(
            r"^(?:|(.*?)(?:: ?[L~]?|#L)|L)([0-9]+)(?::[0-9]+|C[0-9]+)?(?: ?[-‐‑‒–—−] ?L?([0-9]+))?(?:$|[ .:+C])",
        ),
    }
});

impl NamedFiles {
    pub fn read(value: &str) -> Self {
        let mut places = Self::default();
        for line in value.lines().map(plain) {
            PATTERNS.separator.get().split(&line).for_each(|piece| places.add(piece.trim()));
        }
        places
    }

    fn add(&mut self, piece: &str) {
        let piece = piece.strip_prefix("**").and_then(|it| it.strip_suffix("**")).unwrap_or(piece);
        let numbered = PATTERNS.numbered.get().captures(piece).and_then(|found| {
            let last = found.get(3).and_then(|last| last.as_str().parse().ok());
            Some((
                found.get(1).map_or("", |path| path.as_str()),
                Some((found[2].parse().ok()?, last)),
            ))
        });
        let (path, lines) = numbered.unwrap_or((piece.trim_end_matches(['.', ':']), None));
        let path = path.trim().trim_start_matches("./");
        let is_none = ["n/a", "none", "-", "—"].iter().any(|word| path.eq_ignore_ascii_case(word));
        match self.0.last_mut() {
            Some(last) if path.is_empty() => last.lines.extend(lines),
            // Words after a location are a remark on it.
            Some(_) if lines.is_none() && path.contains(' ') => {}
            _ if path.is_empty() || is_none => {}
            _ => self.0.push(NamedFile { path: path.into(), lines: lines.into_iter().collect() }),
        }
    }

    /// The file that the finding is listed under.
    pub fn path(&self) -> Option<&str> {
        self.paths().next()
    }

    pub fn line(&self) -> Option<u32> {
        self.0.first()?.lines.first().map(|(first, _)| *first)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|place| place.path.as_str())
    }
}

/// One line of locations without its markup and remarks, and with `(line 4)` as `:4`.
fn plain(line: &str) -> String {
    let line = one_line(line).replace('`', "").replace('\\', "/");
    let line = PATTERNS.link.get().replace_all(after_bullet(&line).unwrap_or(&line), "$1");
    let mut line = without_remarks(&PATTERNS.worded_lines.get().replace_all(&line, ":$1$2"));
    let is_remark = |at: &usize| !line[at + DASH.len()..].starts_with(|c: char| c.is_ascii_digit());
    line.truncate(line.find(DASH).filter(is_remark).unwrap_or(line.len()));
    line
}

/// Drops what stands in parentheses after a space or a line number.
fn without_remarks(text: &str) -> String {
    let (mut kept, mut depth) = (String::new(), 0);
    for c in text.chars() {
        match c {
            '(' if depth > 0 || kept.ends_with(|c: char| c == ' ' || c.is_ascii_digit()) => {
                depth += 1
            }
            ')' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => kept.push(c),
        }
    }
    kept
}

impl NamedFile {
    fn numbers(&self) -> String {
        let spans = self.lines.iter().map(|span| match span {
            (first, Some(last)) => format!("{first}-{last}"),
            (line, None) => line.to_string(),
        });
        spans.collect::<Vec<_>>().join(", ")
    }
}

/// As shown under the first file's name.
impl fmt::Display for NamedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, others)) = self.0.split_first() else { return f.write_str("no line") };
        match first.lines[..] {
            [] => f.write_str("no line")?,
            [(line, None)] => write!(f, "line {line}")?,
            _ => write!(f, "lines {}", first.numbers())?,
        }
        let other = |place: &NamedFile| match place.lines[..] {
            [] => place.path.clone(),
            _ => format!("{}:{}", place.path, place.numbers()),
        };
        match others {
            [] => Ok(()),
            _ => write!(f, " (also {})", others.iter().map(other).collect::<Vec<_>>().join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(spellings: &[&str], path: Option<&str>, line: Option<u32>, shown: &str) {
        for spelling in spellings {
            let places = NamedFiles::read(spelling);
            assert_eq!(
                (places.path(), places.line(), &*places.to_string()),
                (path, line, shown),
                "{spelling}"
            );
        }
    }

    #[test]
    fn one_line() {
        let spellings = [
            "s/a.ts:47",
            "`./s/a.ts:47:9`",
            r".\s\a.ts#L47",
            "s/a.ts (line 47)",
            "`s/a.ts`, line 47",
            "[s/a.ts:47](../s/a.ts#L47)",
            "s/a.ts:47 (in `f(a, b)` and g)",
            "s/a.ts:47 — new, and odd",
            "`s/a.ts`:47.",
            "**s/a.ts:47**",
            "s/a.ts:47\nThe loop never ends.",
        ];
        check(&spellings, Some("s/a.ts"), Some(47), "line 47");
    }

    #[test]
    fn several_lines() {
        let ranges =
            ["a.ts:47-52", "a.ts:47–52", "a.ts:47 — 52", "a.ts#L47-L52", "a.ts (lines 47-52)"];
        check(&ranges, Some("a.ts"), Some(47), "lines 47-52");
        let lists = ["a.ts:47, 88", "a.ts:47,88", "a.ts (lines 47, 88)", "a.ts:47 and :88"];
        check(&lists, Some("a.ts"), Some(47), "lines 47, 88");
    }

    #[test]
    fn several_files() {
        let spellings = [
            "a.ts:47, b.ts:9",
            "a.ts:47; b.ts#L9",
            "`a.ts:47` (old) and `b.ts:9`",
            "- a.ts:47\n  - b.ts:9",
        ];
        check(&spellings, Some("a.ts"), Some(47), "line 47 (also b.ts:9)");
        check(&["a.ts, b.ts, and c.ts:1-2"], Some("a.ts"), None, "no line (also b.ts, c.ts:1-2)");
    }

    #[test]
    fn no_line_or_no_file() {
        check(&["a.ts", "a.ts (whole file)"], Some("a.ts"), None, "no line");
        check(&["", "N/A", "`none`", "n/a (general)", "None."], None, None, "no line");
    }

    #[test]
    fn odd_paths_stay_whole() {
        for path in
            ["app/(shop)/[id].tsx", "pkg/__init__.py", "My Docs/a b.md", "2026/01.sql", "C:/é.cs"]
        {
            check(
                &[&format!("{path}:3"), &format!("[{path}:3]({path})")],
                Some(path),
                Some(3),
                "line 3",
            );
            check(&[path], Some(path), None, "no line");
        }
    }
}

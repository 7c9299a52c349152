//! What one line of a slice is, judged by itself.

use std::sync::LazyLock;

use docket_text::{BuiltInRegex, outside_code, regex, words};

use super::blocks::Line;
use crate::names::leading_digits;

// As in CommonMark.
const CODE_INDENT: usize = 4;
const DEEPEST_HEADING: usize = 6;
const SHORTEST_RULE: usize = 3;

pub struct Token<'a> {
    pub line: u32,
    /// The whole line, or block of code.
    pub text: &'a str,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Heading {
        level: usize,
        text: &'a str,
    },
    /// An unindented line or list item that starts in bold.
    Bold {
        bold: &'a str,
        rest: &'a str,
    },
    /// Any other unindented list item.
    Item {
        is_numbered: bool,
        text: &'a str,
    },
    Field {
        label: Label,
        value: &'a str,
    },
    /// A line of a table.
    Row,
    /// `---`, or the line of the verdict: it ends a value and starts nothing.
    Break,
    Code,
    Blank,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Id,
    Severity,
    File,
    Status,
    Description,
    Fix,
    Reviewed,
    Other,
}

pub const LABELS: [(Label, &[&str]); 6] = [
    (Label::Id, &["id", "finding id"]),
    (Label::Severity, &["severity"]),
    (Label::File, &["file", "files", "file(s)", "file:line", "file / line", "location"]),
    (Label::Status, &["status at head", "status"]),
    (Label::Description, &["description", "problem", "issue"]),
    (Label::Fix, &["suggested fix", "fix"]),
];

const SEPARATORS: [char; 4] = ['—', '–', '-', ':'];

static ID: LazyLock<BuiltInRegex> =
    LazyLock::new(|| regex(r"^[*_`\[\s]*(F[0-9]+\.[0-9]+[a-z]?)(?:$|[^0-9A-Za-z])"));

impl Label {
    pub fn of(name: &str) -> Self {
        let is = |known: &&str| known.eq_ignore_ascii_case(name.trim());
        let found = LABELS.iter().find(|(_, names)| names.iter().any(is));
        found
            .map_or(if is(&"reviewed") { Self::Reviewed } else { Self::Other }, |(label, _)| *label)
    }

    /// Whether a finding is made of it.
    pub fn is_read(self) -> bool {
        !matches!(self, Self::Reviewed | Self::Other)
    }
}

impl<'a> Token<'a> {
    pub fn of(line: &'a Line) -> Self {
        let kind = if line.is_code { Kind::Code } else { kind(&line.text) };
        Self { line: line.number, text: &line.text, kind }
    }

    pub fn is_list_item(&self) -> bool {
        after_bullet(self.text).is_some()
    }
}

fn kind(line: &str) -> Kind<'_> {
    let text = line.trim();
    let indent = &line[..line.len() - line.trim_start().len()];
    if text.is_empty() {
        return Kind::Blank;
    }
    if let Some(heading) =
        heading(text).filter(|_| indent.len() < CODE_INDENT && !indent.contains('\t'))
    {
        return heading;
    }
    if text.starts_with('|') {
        return row(text);
    }
    let item = after_bullet(text);
    let content = item.unwrap_or(text);
    if is_rule(text)
        || verdict_answer(content).is_some_and(|(before, _)| words(before).next().is_none())
    {
        return Kind::Break;
    }
    // One space nests nothing.
    let is_unindented = matches!(indent, "" | " ");
    match (field(content), bold(content), item) {
        (Some((label, value)), ..) => Kind::Field { label, value },
        _ if !is_unindented => Kind::Text,
        (_, Some((bold, rest)), _) => Kind::Bold { bold, rest },
        (.., Some(item)) => {
            Kind::Item { is_numbered: !leading_digits(text).is_empty(), text: item }
        }
        _ => Kind::Text,
    }
}

/// A table may also hold one finding, with a field in each row.
fn row(line: &str) -> Kind<'_> {
    let name = |cell: &str| Label::of(cell.trim_matches(['*', ':']));
    match cells(line).collect::<Vec<_>>()[..] {
        [label, value]
            if name(label).is_read()
                && !name(value).is_read()
                && !value.eq_ignore_ascii_case("count") =>
        {
            Kind::Field { label: name(label), value }
        }
        _ => Kind::Row,
    }
}

pub fn cells(row: &str) -> impl Iterator<Item = &str> {
    let row = row.trim();
    let row = row.strip_prefix('|').unwrap_or(row);
    let bars = outside_code(row).filter(|&(at, c)| c == '|' && !row[..at].ends_with('\\'));
    let mut start = 0;
    let ends = bars.map(|(at, _)| at).chain((!row.ends_with('|')).then_some(row.len()));
    ends.map(move |end| row[std::mem::replace(&mut start, end + 1)..end].trim())
}

fn heading(line: &str) -> Option<Kind<'_>> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    let is_heading = (1..=DEEPEST_HEADING).contains(&level)
        && text.chars().next().is_none_or(char::is_whitespace);
    let text = text.trim_end_matches('#').strip_suffix(' ').unwrap_or(text).trim();
    is_heading.then_some(Kind::Heading { level, text })
}

fn is_rule(line: &str) -> bool {
    ['-', '*', '_'].into_iter().any(|mark| {
        line.chars().all(|c| c == mark || c == ' ') && line.matches(mark).count() >= SHORTEST_RULE
    })
}

/// The text of a list item, without its bullet or number and its check box.
pub fn after_bullet(line: &str) -> Option<&str> {
    let rest = match leading_digits(line) {
        "" => line.strip_prefix(['-', '*', '+', '•'])?,
        digits => line[digits.len()..].strip_prefix(['.', ')'])?,
    };
    let text = rest.strip_prefix(char::is_whitespace)?.trim_start();
    Some(["[ ] ", "[x] "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text))
}

/// The bold text at the start, and what follows. It may be wrapped on to the next line.
fn bold(text: &str) -> Option<(&str, &str)> {
    let underlined =
        || text.strip_prefix("__")?.split_once("__").filter(|(_, rest)| !rest.starts_with('.'));
    let starred = text.strip_prefix("**").filter(|rest| !rest.starts_with([' ', '/']));
    let (bold, rest) =
        starred.map(|it| it.split_once("**").unwrap_or((it, ""))).or_else(underlined)?;
    Some((bold.trim(), rest))
}

fn field(text: &str) -> Option<(Label, &str)> {
    let known = |name, value| Some((Label::of(name), value)).filter(|(label, _)| label.is_read());
    let (label, value) = match bold(text) {
        Some((bold, rest)) => match (bold.strip_suffix(':'), rest.strip_prefix(':')) {
            // `**F01.1:** …` and `**C1:** …` start findings.
            _ if id_and_title(bold).is_some() || without_numbering(bold).len() < bold.len() => {
                return None;
            }
            (Some(name), _) => (Label::of(name), rest),
            (_, Some(value)) => (Label::of(bold), value),
            // The value is in bold too. Other labels are left out, as titles look the same.
            _ => {
                let (name, value) = bold.split_once(':')?;
                known(name, value)
                    .filter(|(it, _)| matches!(it, Label::Status | Label::Severity))?
            }
        },
        None => text
            .match_indices(':')
            .take(2)
            .filter_map(|(at, _)| known(&text[..at], &text[at + 1..]))
            .last()?,
    };
    Some((label, value.trim()))
}

/// Every id in `text`.
pub fn ids(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.match_indices('F').map(|(at, _)| at);
    let starts = starts.filter(|&at| !text[..at].ends_with(char::is_alphanumeric));
    starts.filter_map(|at| Some(ID.get().captures(&text[at..])?.get(1)?.as_str()))
}

/// The id that `text` begins with, and what follows its separator.
pub fn id_and_title(text: &str) -> Option<(&str, &str)> {
    let id = ID.get().captures(text)?.get(1)?;
    let rest = text[id.end()..].trim_start_matches(['*', '_', '`', ']', '.']).trim_start();
    let after_remark =
        rest.strip_prefix('(').and_then(|it| Some(it.split_once(')')?.1.trim_start()));
    let title =
        after_separator(after_remark.filter(|it| it.starts_with(SEPARATORS)).unwrap_or(rest));
    let is_all_bold = text.starts_with("**") && text.matches("**").count() == 2;
    Some((id.as_str(), title.strip_suffix("**").filter(|_| is_all_bold).unwrap_or(title)))
}

pub fn after_separator(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix("-- ").or(text.strip_prefix(SEPARATORS)).unwrap_or(text).trim_start()
}

/// Without a leading `1.`, `C1:` or `C1.`.
pub fn without_numbering(title: &str) -> &str {
    let number = title.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(title);
    let digits = leading_digits(number);
    let rest = &number[digits.len()..];
    let rest = rest
        .strip_prefix(['.', ':', ')'])
        .or(rest.strip_prefix(" —"))
        .or(rest.is_empty().then_some(""));
    rest.filter(|rest| !digits.is_empty() && (rest.is_empty() || rest.starts_with(' ')))
        .map_or(title, str::trim)
}

/// What stands before and after "Ready to merge?". Without the `?`, a colon must follow.
pub fn verdict_answer(line: &str) -> Option<(&str, &str)> {
    const QUESTION: &str = "ready to merge";
    let at = line.to_ascii_lowercase().rfind(QUESTION)?;
    let (before, after) = (&line[..at], &line[at + QUESTION.len()..]);
    let next = after.trim_start_matches(['*', '_', ' ']);
    let stands_alone = words(before).next().is_none() && !next.starts_with(char::is_lowercase);
    (next.starts_with('?') || stands_alone).then_some((before, after))
}

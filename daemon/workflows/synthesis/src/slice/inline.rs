//! Parts a line that holds several fields, as `**Severity:** Minor | **Status:** open` does.

use std::collections::HashSet;
use std::sync::LazyLock;

use docket_text::{BuiltInRegex, outside_code, regex};

use super::blocks::Line;
use super::token::{self, Kind, LABELS, Label, Token};

static LABEL: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let names =
        LABELS.iter().filter(|(label, _)| *label != Label::Id).flat_map(|(_, names)| *names);
    let mut names: Vec<_> = names.map(|name| regex::escape(name)).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let names = names.join("|");
    regex(&format!(r"(?i)[ (](?<marks>[*_]{{0,2}})(?<name>{names})(?::[*_]{{0,2}}|[*_]{{1,2}}:) "))
});

const JOINTS: [char; 9] = ['|', '·', '•', ';', ',', '—', '–', '-', '('];

/// The parts have the number of the whole.
pub fn split(line: Line) -> Vec<Line> {
    // In running text a plain "Status:" is more likely what the text is about.
    let takes_plain_labels = match Token::of(&line).kind {
        Kind::Field { label: Label::Description | Label::Fix, .. } | Kind::Text => false,
        Kind::Field { .. } => true,
        Kind::Heading { text, .. } | Kind::Bold { bold: text, .. } | Kind::Item { text, .. } => {
            token::id_and_title(text).is_some()
        }
        Kind::Row | Kind::Break | Kind::Code | Kind::Blank => return vec![line],
    };
    let Line { number, text, .. } = &line;
    let in_prose =
        std::cell::LazyCell::new(|| outside_code(text).map(|(at, _)| at).collect::<HashSet<_>>());
    let (mut parts, mut label, mut start) = (Vec::new(), String::new(), 0);
    for found in LABEL.get().captures_iter(text) {
        let whole = found.get_match();
        let before = text[start..whole.start()].trim_end();
        let is_jointed =
            before.ends_with(JOINTS) || before.ends_with('.') || whole.as_str().starts_with('(');
        let is_marked =
            !found["marks"].is_empty() || found["name"].eq_ignore_ascii_case("status at head");
        let opens_line = start == 0
            && token::after_bullet(text.trim())
                .unwrap_or(text.trim())
                .starts_with(whole.as_str()[1..].trim_end());
        if opens_line
            || !(is_marked || (takes_plain_labels && is_jointed))
            || !in_prose.contains(&whole.start())
        {
            continue;
        }
        parts.push(label + before.trim_end_matches(JOINTS).trim_end());
        (label, start) = (format!("  **{}:** ", &found["name"]), whole.end());
    }
    parts.push(label + &text[start..]);
    parts.into_iter().map(|text| Line { number: *number, text, is_code: false }).collect()
}

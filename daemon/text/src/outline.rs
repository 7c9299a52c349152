//! How a comment is laid out: its headings, folds, lists and tables, whether in Markdown or in HTML.

use crate::html;
use crate::markup::{self, Kind as BlockKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Heading(u8),
    /// The summary of a `<details>`.
    Fold,
    /// An entry of a list, with its number if the list has numbers.
    Entry(Option<u32>),
    /// The cells of a Markdown table's row, set apart by `|`.
    Row,
    /// The row that names the columns.
    Header,
    /// The start of an HTML table's row. It has no text, as each cell may hold anything.
    Cells,
    Line,
    /// A line that somebody else wrote. What a callout or a fold sets off with `>` is not one.
    Quote,
    Code,
    Rule,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub kind: Kind,
    /// Markdown, without the signs of its kind.
    pub text: String,
    /// From 1.
    pub line: u32,
    /// How many folds, entries and HTML rows it is in.
    pub depth: usize,
    pub follows_gap: bool,
}

/// The parts of `body` in order. HTML comments and blank lines are none.
pub fn parts(body: &str) -> Vec<Part> {
    let mut scan = Scan { line: 1, is_line_start: true, ..Scan::default() };
    for block in markup::blocks(body) {
        let last_line = scan.line + block.source.matches('\n').count() as u32;
        match block.kind {
            BlockKind::Text => block.source.split_inclusive('\n').for_each(|it| scan.read(it)),
            BlockKind::Comment => {}
            BlockKind::Fence => scan.fence(block.source),
            BlockKind::Open(_) | BlockKind::Close if scan.is_quoted => {}
            BlockKind::Open(summary) => {
                let summary = summary.lines().map(markup::unquoted).collect::<Vec<_>>().join(" ");
                scan.push(Kind::Fold, html::as_markdown(&summary));
                scan.open.push(Open::Fold);
            }
            BlockKind::Close => scan.close(Open::Fold),
        }
        scan.is_line_start &= block.kind == BlockKind::Text || block.kind == BlockKind::Comment;
        scan.line = last_line;
    }
    scan.parts
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Fold,
    Cells,
    /// With the column of its bullet.
    Entry(usize),
}

#[derive(Default)]
struct Scan {
    parts: Vec<Part>,
    open: Vec<Open>,
    line: u32,
    is_line_start: bool,
    is_quoted: bool,
    is_in_callout: bool,
    follows_gap: bool,
    /// What an HTML tag makes of the text after it.
    announced: Option<Kind>,
}

/// Deeper nesting is read as flat, which keeps the time linear.
const DEEPEST: usize = 32;

impl Scan {
    fn push(&mut self, kind: Kind, text: String) {
        self.open.truncate(DEEPEST);
        let (line, depth) = (self.line, self.open.len());
        let follows_gap = std::mem::take(&mut self.follows_gap);
        self.parts.push(Part { kind, text, line, depth, follows_gap });
    }

    fn close(&mut self, what: Open) {
        if let Some(at) = self.open.iter().rposition(|open| *open == what) {
            self.open.truncate(at);
        }
        self.follows_gap = true;
    }

    /// Ends the entries that a line in this column is not part of.
    fn outdent(&mut self, column: usize) {
        while self.open.pop_if(|open| matches!(*open, Open::Entry(own) if own >= column)).is_some()
        {
        }
    }

    fn fence(&mut self, source: &str) {
        let margin = source.len() - markup::unquoted(source).len();
        let (column, _) = self.start_line(source);
        self.outdent(column);
        let without_margin = |line: &'_ str| {
            line[margin.min(line.len() - markup::unquoted(line).len())..].to_owned()
        };
        if !self.is_quoted {
            self.push(
                Kind::Code,
                source.lines().map(without_margin).collect::<Vec<_>>().join("\n"),
            );
        }
    }

    /// Notes whether the line is a quotation, and gives the column and the text after its margin.
    fn start_line<'l>(&mut self, line: &'l str) -> (usize, &'l str) {
        let text = markup::unquoted(line);
        let margin = &line[..line.len() - text.len()];
        let after_mark = margin.rsplit_once('>').map(|(_, it)| it.strip_prefix(' ').unwrap_or(it));
        self.is_in_callout = after_mark.is_some() && (self.is_in_callout || text.starts_with("[!"));
        self.is_quoted =
            after_mark.is_some() && !self.is_in_callout && !self.open.contains(&Open::Fold);
        (after_mark.unwrap_or(margin).replace('\t', "    ").len(), text)
    }

    /// A line, or what of one lies between folds and comments.
    fn read(&mut self, source: &str) {
        let (column, text) = self.is_line_start.then(|| self.start_line(source)).unzip();
        let (text, is_whole) = (text.unwrap_or(source).trim(), source.ends_with('\n'));
        if text.is_empty() || (self.is_in_callout && text.starts_with("[!")) {
            self.follows_gap |= self.is_line_start && is_whole;
        } else if self.is_quoted {
            self.push(Kind::Quote, html::as_markdown(text));
        } else {
            self.read_text(column, text);
        }
        self.is_line_start = is_whole || (self.is_line_start && source.trim().is_empty());
        self.line += u32::from(is_whole);
    }

    fn read_text(&mut self, column: Option<usize>, text: &str) {
        let (kind, rest) = if column.is_some() { classify(text) } else { (Kind::Line, text) };
        let is_wrapped = !self.follows_gap && text.starts_with(char::is_lowercase);
        if let Some(column) = column.filter(|_| !is_wrapped) {
            self.outdent(column);
        }
        match kind {
            Kind::Line => self.read_html(rest),
            Kind::Header => {
                let above = self.parts.last_mut().filter(|part| part.kind == Kind::Row);
                above.into_iter().for_each(|part| part.kind = Kind::Header);
            }
            _ => self.push(kind, html::as_markdown(rest)),
        }
        if let (Kind::Entry(_), Some(column)) = (kind, column) {
            self.open.push(Open::Entry(column));
        }
    }

    fn read_html(&mut self, text: &str) {
        let mut done = 0;
        for tag in html::tags(text) {
            let kind = match (tag.name, tag.name.strip_prefix('h').map(str::parse)) {
                (_, Some(Ok(level))) => Kind::Heading(level),
                ("li", _) => Kind::Entry(None),
                ("tr", _) => Kind::Cells,
                ("hr", _) => Kind::Rule,
                ("td" | "th" | "p" | "br" | "pre", _) => Kind::Line,
                _ => continue,
            };
            self.push_piece(&text[done..tag.span.start]);
            done = tag.span.end;
            self.follows_gap = true;
            match (kind, tag.closes) {
                (Kind::Cells, true) => self.close(Open::Cells),
                (Kind::Cells | Kind::Rule, false) => {
                    self.push(kind, String::new());
                    self.open.extend((kind == Kind::Cells).then_some(Open::Cells));
                }
                (Kind::Heading(_) | Kind::Entry(_), false) => self.announced = Some(kind),
                _ => {}
            }
        }
        self.push_piece(&text[done..]);
    }

    fn push_piece(&mut self, piece: &str) {
        let text = html::as_markdown(piece);
        if !text.is_empty() {
            let kind = self.announced.take().unwrap_or(Kind::Line);
            self.push(kind, text);
        }
    }
}

/// The kind of a line of Markdown, and its text. [`Kind::Header`] is the dashes under a header.
fn classify(line: &str) -> (Kind, &str) {
    let after =
        |test: fn(char) -> bool| line.split_at(line.len() - line.trim_start_matches(test).len());
    let is_only = |signs: &str| line.chars().all(|c| signs.contains(c));
    let ((hashes, title), (digits, rest)) = (after(|c| c == '#'), after(|c| c.is_ascii_digit()));
    let numbered = [". ", ") ", "\\. "].iter().find_map(|stop| rest.strip_prefix(stop));
    if (1..=6).contains(&hashes.len()) && title.starts_with(' ') {
        (Kind::Heading(hashes.len() as u8), title)
    } else if line.len() >= 3 && ["-", "*", "_"].into_iter().any(is_only) {
        (Kind::Rule, "")
    } else if line.contains('|') && line.contains('-') && is_only("|:- ") {
        (Kind::Header, "")
    } else if let Some(cells) = line.strip_prefix('|') {
        (Kind::Row, cells.trim_end_matches('|'))
    } else if let Some(text) = ["- ", "* ", "+ ", "• "].iter().find_map(|it| line.strip_prefix(it))
    {
        (Kind::Entry(None), text)
    } else if let Some((number, text)) = digits.parse().ok().zip(numbered) {
        (Kind::Entry(Some(number)), text)
    } else {
        (Kind::Line, line)
    }
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;

    fn outline(body: &str) -> Vec<(Kind, usize, u32, String)> {
        parts(body).into_iter().map(|it| (it.kind, it.depth, it.line, it.text)).collect()
    }

    fn expected(parts: &[(Kind, usize, u32, &str)]) -> Vec<(Kind, usize, u32, String)> {
        parts.iter().map(|&(kind, depth, line, text)| (kind, depth, line, text.into())).collect()
    }

    #[test]
    fn markdown_and_html_give_the_same_parts() {
        let parts = expected(&[(Heading(3), 0, 1, "Bugs"), (Entry(None), 0, 2, "**One** `a`")]);
        assert_eq!(outline("### Bugs\r\n- **One** `a`"), parts);
        assert_eq!(outline("<h3>Bugs</h3>\n<ul><li><b>One</b> <code>a</code></li></ul>"), parts);
    }

    #[test]
    fn folds_and_entries_hold_what_is_inside_them() {
        let body = "<details><summary>Fold</summary>\n\n2. Two\nwraps\n   - Inner\n\n   ```\n   a\n   ```\nOut\n</details>\nEnd";
        let parts = [
            (Fold, 0, 1, "Fold"),
            (Entry(Some(2)), 1, 3, "Two"),
            (Line, 2, 4, "wraps"),
            (Entry(None), 2, 5, "Inner"),
            (Code, 2, 7, "```\na\n```"),
            (Line, 1, 10, "Out"),
            (Line, 0, 12, "End"),
        ];
        assert_eq!(outline(body), expected(&parts));
    }

    #[test]
    fn a_callout_is_the_writers_own_and_a_quotation_is_not() {
        let fold = "> <details><summary>Fold</summary>\n> - One\n> </details>";
        let own = [(Fold, 0, 2, "Fold"), (Entry(None), 1, 3, "One")];
        assert_eq!(outline(&format!("> [!NOTE]\n{fold}")), expected(&own));
        assert_eq!(outline(fold), expected(&[(Quote, 0, 2, "- One")]));
    }

    #[test]
    fn a_table_has_a_header_and_rows() {
        let parts = [(Header, 0, 1, "A | B"), (Row, 0, 3, "1 | 2")];
        assert_eq!(outline("| A | B |\n|---|:-:|\n| 1 | 2 |"), expected(&parts));
        let parts = [(Cells, 0, 1, ""), (Line, 1, 1, "1"), (Line, 1, 1, "2"), (Line, 0, 1, "End")];
        assert_eq!(outline("<tr><td>1</td><td>2</td></tr>End"), expected(&parts));
    }
}

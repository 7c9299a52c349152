//! Styled lines. Whatever is added stays text: it cannot steer the terminal.

use std::fmt::{Display, Write as _};
use std::io::Write;

use anstyle::Style;
use docket_base::escape::printable;
use docket_proto::Result;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A first piece that is no wider than this, and ends in a space, is a margin or a label.
const WIDEST_MARGIN: usize = 12;

pub type Line = Vec<(Style, String)>;

#[derive(Default)]
pub struct Screen {
    pub lines: Vec<Line>,
    open: Line,
}

impl Screen {
    pub fn add(&mut self, style: Style, text: impl Display) -> &mut Self {
        self.open.push((style, printable(&text.to_string())));
        self
    }

    pub fn end_line(&mut self) -> &mut Self {
        self.lines.push(std::mem::take(&mut self.open));
        self
    }

    pub fn line(&mut self, style: Style, text: impl Display) -> &mut Self {
        self.add(style, text).end_line()
    }

    /// Broken between words, with each line's margin repeated. Without a width, as it is.
    pub fn wrapped(self, width: Option<usize>) -> Self {
        let Some(width) = width else { return self };
        Self { lines: self.lines.iter().flat_map(|line| wrap(line, width)).collect(), ..self }
    }

    /// To standard error, for what is not a command's result.
    pub fn print_aside(&self) {
        let _ = anstream::stderr().write_all(self.text().as_bytes());
    }

    /// Styles are dropped unless the output is a terminal that wants them.
    pub fn print(&self) -> Result<()> {
        super::write_out(anstream::stdout(), self.text().as_bytes())
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for line in self.lines.iter().chain([&self.open]) {
            line.iter().for_each(|(style, piece)| _ = write!(text, "{style}{piece}{style:#}"));
            text.push('\n');
        }
        text.pop();
        text
    }
}

fn wrap(line: &Line, width: usize) -> Vec<Line> {
    let margin = margin(line, width / 3);
    let spaced = line.iter().map(|(style, text)| (*style, text.replace('\t', "    ")));
    let all: Vec<_> =
        spaced.flat_map(|(style, text)| Vec::from_iter(text.chars().map(|c| (style, c)))).collect();
    let (mut rows, mut rest) = (Vec::<Line>::new(), &all[..]);
    loop {
        let mut row = Line::from_iter((!rows.is_empty()).then(|| margin.clone()));
        let (mut used, first_break) =
            if rows.is_empty() { (0, margin.1.chars().count()) } else { (margin.1.width(), 0) };
        let fitting = rest.iter().take_while(|(_, c)| {
            used += c.width().unwrap_or(0);
            used <= width
        });
        let fitting = fitting.count().max(1).min(rest.len());
        let space = rest.get(..=fitting).and_then(|it| it.iter().rposition(|(_, c)| *c == ' '));
        let is_after_a_word =
            |at: &usize| rest[..*at].iter().skip(first_break).any(|(_, c)| *c != ' ');
        let (own, later) = rest.split_at(space.filter(is_after_a_word).unwrap_or(fitting));
        let runs = own.chunk_by(|one, next| one.0 == next.0);
        row.extend(runs.map(|run| (run[0].0, run.iter().map(|it| it.1).collect())));
        rows.push(row);
        rest = &later[later.iter().take_while(|(_, c)| *c == ' ').count()..];
        if rest.is_empty() {
            return rows;
        }
    }
}

/// What stands before each further row. A bar goes on, so that no row of a comment passes for docket's.
fn margin(line: &Line, widest: usize) -> (Style, String) {
    match &line[..] {
        [(style, first), _, ..]
            if first.ends_with(' ') && first.width() <= WIDEST_MARGIN.min(widest) =>
        {
            (*style, first.chars().map(|c| if "│▶".contains(c) { c } else { ' ' }).collect())
        }
        _ => {
            let first = line.first().map_or("", |(_, text)| text);
            let indent = first.len() - first.trim_start_matches([' ', '-']).len();
            (Style::new(), " ".repeat(indent.min(widest)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(pieces: &[&str], width: usize) -> Vec<String> {
        let line = pieces.iter().map(|it| (Style::new(), (*it).to_owned())).collect();
        wrap(&line, width).iter().map(|row| row.iter().map(|it| &*it.1).collect()).collect()
    }

    #[test]
    fn words_stay_whole_and_the_margin_goes_on() {
        assert_eq!(
            rows(&["  │ ", "cap the queue later"], 12),
            ["  │ cap the", "  │ queue", "  │ later"]
        );
        assert_eq!(rows(&["  - one two three"], 12), ["  - one two", "    three"]);
        assert_eq!(rows(&["日本語です"], 5), ["日本", "語で", "す"]);
        assert_eq!(rows(&[], 0), [""]);
    }
}

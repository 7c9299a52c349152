//! An open file's text, and the marks on its lines.

use docket_base::escape::printable;
use docket_proto::skills::{Defect, Level};
use docket_proto::{Finding, Priority};
use gen_lsp_types::{
    Code, CodeDescription, Diagnostic, DiagnosticSeverity, Message, Position, Range,
    TextDocumentContentChangeEvent as Change, Uri,
};

use crate::wording;

pub struct Document {
    pub text: String,
    pub version: i32,
    pub marks: Vec<LineMark>,
}

#[derive(Clone, PartialEq)]
pub struct LineMark {
    /// From 0.
    pub line: u32,
    pub subject: MarkSubject,
}

#[derive(Clone, PartialEq)]
pub enum MarkSubject {
    Finding(Box<Finding>),
    Defect(Defect),
}

impl From<Finding> for LineMark {
    fn from(finding: Finding) -> Self {
        let line = finding.line.unwrap_or(1).saturating_sub(1);
        Self { line, subject: MarkSubject::Finding(Box::new(finding)) }
    }
}

impl From<Defect> for LineMark {
    fn from(defect: Defect) -> Self {
        let line = defect.line.saturating_sub(1).try_into().unwrap_or(u32::MAX);
        Self { line, subject: MarkSubject::Defect(defect) }
    }
}

impl Document {
    /// Marks move with the text, as they do in the editor, until the daemon places them again.
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let (start, end) = (part.range.start, part.range.end.max(part.range.start));
                self.text.replace_range(self.offset(start)..self.offset(end), &part.text);
                let new_end = start.line.saturating_add(part.text.matches('\n').count() as u32);
                for LineMark { line, .. } in &mut self.marks {
                    *line = match Position::new(*line, 0) >= end {
                        true => (*line - end.line).saturating_add(new_end),
                        false => new_end.min(*line),
                    };
                }
            }
        }
    }

    /// A position past the end of its line, or of the text, means that end.
    fn offset(&self, position: Position) -> usize {
        let before = self.text.split_inclusive('\n').take(position.line as usize);
        let start: usize = before.map(str::len).sum();
        let line = self.text[start..].lines().next().unwrap_or_default();
        let mut column = 0;
        let reached = line.char_indices().find(|(_, c)| {
            column += c.len_utf16();
            column > position.character as usize
        });
        start + reached.map_or(line.len(), |(at, _)| at)
    }

    /// A mark past the end, as a gate may report, goes on the last line.
    pub fn set_marks(&mut self, marks: Vec<LineMark>) {
        let last = self.text.lines().count().saturating_sub(1) as u32;
        self.marks =
            marks.into_iter().map(|it| LineMark { line: it.line.min(last), ..it }).collect();
    }

    /// A selection of whole lines ends at the start of the next, which is no part of it.
    pub fn marks_in(&self, Range { start, end }: Range) -> impl Iterator<Item = &LineMark> {
        let last = end.line - u32::from(end.character == 0 && end.line > start.line);
        self.marks.iter().filter(move |mark| (start.line..=last).contains(&mark.line))
    }

    /// A line without the space around it, in UTF-16 columns.
    pub fn range_of(&self, line: u32) -> Range {
        let text = self.text.lines().nth(line as usize).unwrap_or_default().trim_end();
        let width = |text: &str| text.encode_utf16().count() as u32;
        let indent = width(text) - width(text.trim_start());
        Range { start: Position::new(line, indent), end: Position::new(line, width(text)) }
    }

    pub fn diagnostic(&self, mark: &LineMark) -> Diagnostic {
        let (severity, code, message, link) = match &mark.subject {
            MarkSubject::Finding(finding) => {
                // Debt breaks no build, so it is never an error.
                let severity = match finding.priority {
                    Priority::High => DiagnosticSeverity::Warning,
                    _ => DiagnosticSeverity::Information,
                };
                let message = match wording::origin(finding) {
                    origin if origin.is_empty() => finding.suggested_title.clone(),
                    origin => format!("{} ({origin})", finding.suggested_title),
                };
                (severity, finding.id.clone(), message, finding.url.as_deref().and_then(web_link))
            }
            MarkSubject::Defect(defect) => {
                let severity = match defect.level {
                    Level::Error => DiagnosticSeverity::Error,
                    Level::Warning => DiagnosticSeverity::Warning,
                    _ => DiagnosticSeverity::Information,
                };
                (severity, defect.rule.to_string(), defect.message.clone(), None)
            }
        };
        Diagnostic {
            range: self.range_of(mark.line),
            severity: Some(severity),
            code: Some(Code::String(code)),
            code_description: link.map(|href| CodeDescription { href }),
            source: Some("docket".into()),
            message: Message::String(printable(&message)),
            ..Diagnostic::default()
        }
    }
}

/// A snapshot may give any link, and editors run those of some schemes.
pub fn web_link(url: &str) -> Option<Uri> {
    Uri::parse(url).ok().filter(|url| matches!(url.scheme(), "https" | "http"))
}

#[cfg(test)]
mod tests {
    use docket_proto::skills::Rule;
    use serde_json::json;

    use super::*;

    /// The text after an edit, and where a mark on the second line went.
    fn edited(text: &str, [from, to]: [(u32, u32); 2], new: &str) -> (String, u32) {
        let defect = Defect::builder().rule(Rule::Secret).level(Level::Error).file("").line(2);
        let marks = vec![defect.message("").fix("").fingerprint("").build().into()];
        let mut document = Document { text: text.into(), version: 1, marks };
        let [start, end] = [from, to].map(|(line, column)| Position::new(line, column));
        let change = json!({ "range": Range { start, end }, "text": new });
        document.apply(serde_json::from_value(change).unwrap());
        (document.text, document.marks[0].line)
    }

    #[test]
    fn columns_are_utf16_and_stop_at_the_line_ending() {
        assert_eq!(edited("🦀é!\r\nb", [(0, 2), (0, 3)], "e").0, "🦀e!\r\nb");
        assert_eq!(edited("🦀\r\nb", [(0, 1), (0, 99)], "x").0, "x\r\nb");
        assert_eq!(edited("a\nb", [(7, 0), (3, 0)], "c").0, "a\nbc");
    }

    #[test]
    fn marks_move_with_their_lines() {
        assert_eq!(edited("a\nb\nc", [(1, 0), (1, 0)], "x\ny\n").1, 3);
        assert_eq!(edited("a\nb\nc", [(1, 1), (1, 1)], "\nx").1, 1);
        assert_eq!(edited("a\nb\nc", [(0, 0), (1, 0)], "").1, 0);
        assert_eq!(edited("a\nb\nc", [(0, 1), (2, 1)], "").1, 0);
    }
}

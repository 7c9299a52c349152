//! The function or section around a line, judged by indentation and headings in any language.

use std::ops::Range;

use docket_core::lines::MARGIN;

use super::source::{Source, is_prose, is_remark};

/// A longer block is a class or a module, or too long to read whole.
const MOST_LINES: usize = 120;
/// The lines shown on each side where no block fits.
const WINDOW: usize = 25;

impl Source {
    /// The lines, from 0, to show with the one at `focus` of the file `path`.
    pub fn section(&self, path: &str, focus: usize) -> Range<usize> {
        let whole =
            if is_prose(path) { Some(self.under_heading(focus)) } else { self.block(focus) };
        let whole = whole.filter(|lines| lines.len() <= MOST_LINES);
        let lines = whole.unwrap_or(focus.saturating_sub(WINDOW)..focus + WINDOW + 1);
        lines.start.min(focus.saturating_sub(MARGIN))
            ..self.len().min(lines.end.max(focus + MARGIN + 1))
    }

    fn under_heading(&self, focus: usize) -> Range<usize> {
        let is_underlined =
            |at: usize| ["===", "---", "~~~"].iter().any(|it| self.line(at + 1).starts_with(it));
        let is_heading = |&at: &usize| {
            self.line(at).starts_with('#') || (self.weight(at) > 0 && is_underlined(at))
        };
        (0..=focus).rfind(is_heading).unwrap_or(0)
            ..(focus + 1..self.len()).find(is_heading).unwrap_or(self.len())
    }

    /// The widest block around `focus` that fits, unless that is a small part of a long one.
    fn block(&self, focus: usize) -> Option<Range<usize>> {
        // A comment belongs to what follows it.
        let start = (focus..self.len()).find(|&at| !is_remark(self.line(at))).unwrap_or(focus);
        let openers = std::iter::successors(Some(start), |&at| self.enclosing(at));
        let blocks: Vec<_> = openers.map(|opener| self.opened_by(opener)).collect();
        let fitting = blocks.iter().rposition(|lines| lines.len() <= MOST_LINES)?;
        let is_outermost = fitting + 1 == blocks.len();
        let is_definition = self.line(blocks[fitting].start.saturating_sub(1)).is_empty()
            && blocks[fitting].len() > 1;
        (is_outermost || is_definition).then(|| blocks[fitting].clone())
    }

    /// With the comments above it, and the line that closes it.
    fn opened_by(&self, opener: usize) -> Range<usize> {
        let is_preamble = |line: &str| {
            !line.is_empty() && (is_remark(line) || line.trim_start().starts_with(['@', '#']))
        };
        let start = (0..opener).rfind(|&at| !is_preamble(self.line(at))).map_or(0, |at| at + 1);
        let goes_on = |&at: &usize| {
            let line = self.line(at).trim_start();
            self.indent(at) > self.indent(opener)
                || line.is_empty()
                || self.line(at).starts_with('#') && !is_remark(line)
                || self.indent(at) == self.indent(opener)
                    && (line.starts_with(['{', ')', '}', ']']) || line == "end")
        };
        let end = (opener + 1..self.len()).find(|at| !goes_on(at)).unwrap_or(self.len());
        start..(opener..end).rfind(|&at| !self.line(at).is_empty()).map_or(end, |last| last + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn section(path: &str, text: &str) -> Range<usize> {
        let focus = text.lines().position(|line| line.contains("HERE")).unwrap();
        Source::new(text.into()).section(path, focus)
    }

    #[test]
    fn a_function_is_shown_whole_with_its_comment() {
        let body = "    step();\n".repeat(30);
        let text = format!(
            "int a;\n\n/* Adds. */\nint add(void)\n{{\n{body}#ifdef X\n    HERE;\n#endif\n{body}}}\n\nint b;\n"
        );
        assert_eq!(section("a.c", &text), 2..69);
    }

    #[test]
    fn a_method_of_a_long_class_is_shown_without_the_others() {
        let method =
            |line: &str| format!("\n    def run(self):\n{}", format!("        {line}\n").repeat(9));
        let others = method("step()").repeat(10);
        let text = format!("class Queue:\n{others}{}{others}", method("HERE()"));
        assert_eq!(section("a.py", &text), 109..122);
    }

    #[test]
    fn prose_is_cut_at_its_headings() {
        let lines = "Text.\n".repeat(10);
        assert_eq!(
            section("a.md", &format!("# A\n{lines}## B\n{lines}HERE\n{lines}## C\n")),
            11..33
        );
    }
}

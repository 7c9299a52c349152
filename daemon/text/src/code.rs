//! Where the code is in Markdown.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// Where the code spans of `text` are, with their backticks.
pub fn code_spans(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices('`') {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    // Sorted, so that a run which nothing closes costs no search to the end of the text.
    let mut by_length: Vec<_> = runs.iter().map(|run| (run.len(), run.start)).collect();
    by_length.sort_unstable();

    let (mut spans, mut done) = (Vec::new(), 0);
    for run in runs {
        let Some(before) = text.get(done..run.start) else { continue };
        let backslashes = before.len() - before.trim_end_matches('\\').len();
        let opening = run.start + backslashes % 2..run.end;
        let next = by_length.partition_point(|&other| other < (opening.len(), opening.end));
        if let Some((length, start)) = by_length.get(next).filter(|it| it.0 == opening.len()) {
            done = start + length;
            spans.push(opening.start..done);
        }
    }
    spans
}

/// The characters that are not in a code span, with their offsets.
pub fn outside_code(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut spans = code_spans(text).into_iter().peekable();
    text.char_indices().filter(move |(at, _)| {
        while spans.next_if(|span| span.end <= *at).is_some() {}
        !spans.peek().is_some_and(|span| span.contains(at))
    })
}

/// The code in the first fence whose label starts with `label`. One in a quotation does not count.
pub fn fenced_code(markdown: &str, label: &str) -> Option<String> {
    if !markdown.contains(label) {
        return None;
    }
    let (mut quotations, mut code) = (0_usize, None);
    for event in Parser::new(markdown) {
        match (event, &mut code) {
            (Event::Start(Tag::BlockQuote(_)), _) => quotations += 1,
            (Event::End(TagEnd::BlockQuote(_)), _) => quotations -= 1,
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(own))), _) => {
                code = (quotations == 0 && own.starts_with(label)).then(String::new);
            }
            (Event::Text(lines), Some(code)) => code.push_str(&lines),
            (Event::End(TagEnd::CodeBlock), Some(_)) => break,
            _ => {}
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(text: &str) -> Vec<&str> {
        code_spans(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_span_is_closed_by_a_run_of_its_own_length() {
        assert_eq!(spans("`a` ``b ` c`` ``` `é`"), ["`a`", "``b ` c``", "`é`"]);
        assert_eq!(spans("it`s"), [""; 0]);
    }

    #[test]
    fn a_backslash_escapes_only_an_opening() {
        assert_eq!(spans(r"\`a `b\` \\`c` \``d`"), [r"`b\`", "`c`", "`d`"]);
    }

    #[test]
    fn code_is_passed_over() {
        assert_eq!(String::from_iter(outside_code("a`b`é`c``").map(|(_, c)| c)), "aé`c``");
    }

    #[test]
    fn a_fence_is_found_by_its_label() {
        let markdown = "> ```diff\n> quoted\n> ```\n\n```c\nother\n```\n```diff\n-a\n+b\n```\nEnd";
        assert_eq!(fenced_code(markdown, "diff").as_deref(), Some("-a\n+b\n"));
        assert_eq!(fenced_code("```diff\n```", "diff").as_deref(), Some(""));
        assert_eq!(fenced_code("A diff.", "diff"), None);
    }
}

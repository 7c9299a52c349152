//! Sets code fences and HTML comments aside, as they hold no structure.
//!
//! A CommonMark parser would let one forgotten closing mark swallow every finding after it.

use docket_proto::synthesis::SliceWarningCode as Code;
use docket_text::outside_code;

use super::Remark;

pub struct Line {
    /// From 1.
    pub number: u32,
    /// Without comments. For code, the whole block with its fences.
    pub text: String,
    pub is_code: bool,
}

/// The lines from the index `start` on.
pub fn split(lines: &[&str], start: usize, remarks: &mut Vec<Remark>) -> Vec<Line> {
    let fences: Vec<_> = (start..lines.len()).filter_map(|at| Fence::on(lines, at)).collect();
    let holding =
        |test: fn(&str) -> bool| (start..lines.len()).filter(|&at| test(lines[at])).collect();
    let comments = Comments {
        lines,
        ends: holding(|it| it.contains("-->")),
        blanks: holding(|it| it.trim().is_empty()),
    };

    let (mut out, mut at) = (Vec::new(), start);
    while at < lines.len() {
        let number = at as u32 + 1;
        let mut unclosed = |what| {
            let message =
                format!("this {what} is never closed; the text after it is read all the same");
            remarks.push((Code::UnclosedBlock, Some(number), message));
        };
        if let Ok(found) = fences.binary_search_by_key(&at, |fence| fence.at) {
            let fence = &fences[found];
            let end = fence.end(&fences[found + 1..]).unwrap_or_else(|| {
                unclosed("code fence");
                at + 1 + lines[at + 1..].iter().take_while(|line| !resumes_prose(line)).count()
            });
            let (before, opening) = lines[at].split_at(fence.offset);
            if !before.trim().is_empty() {
                out.push(Line { number, text: before.into(), is_code: false });
            }
            let text = [&[opening], &lines[at + 1..end]].concat().join("\n");
            out.push(Line { number, text, is_code: true });
            at = end;
        } else {
            let (text, end) = comments.strip(at);
            if text.trim_start().starts_with("<!--") {
                unclosed("comment");
            }
            out.push(Line { number, text, is_code: false });
            at = end;
        }
    }
    out
}

fn resumes_prose(line: &str) -> bool {
    ["##", "**", "- **"].iter().any(|start| line.starts_with(start))
}

/// A line that can open or close a block of code.
struct Fence {
    at: usize,
    /// Where its marks start. A label or a bullet may come before them.
    offset: usize,
    mark: char,
    length: usize,
    /// Only the marks stand on the line.
    can_close: bool,
}

impl Fence {
    fn on(lines: &[&str], at: usize) -> Option<Self> {
        let line = lines[at];
        let (offset, mark) = [("```", '`'), ("~~~", '~')]
            .into_iter()
            .filter_map(|(marks, mark)| Some((line.find(marks)?, mark)))
            .min()?;
        let (before, info) = (line[..offset].trim(), line[offset..].trim_start_matches(mark));
        let follows_label =
            before.trim_end_matches('*').ends_with(':') && !info.trim().contains(' ');
        let opens = (matches!(before, "" | "-" | "*") || follows_label) && !info.contains(mark);
        let (length, can_close) =
            (line.len() - offset - info.len(), before.is_empty() && info.trim().is_empty());
        opens.then_some(Self { at, offset, mark, length, can_close })
    }

    /// The index after its last line. None if the text ends first, or another block like it opens.
    fn end(&self, later: &[Self]) -> Option<usize> {
        let next = later.iter().find(|it| it.mark == self.mark && it.length >= self.length)?;
        next.can_close.then_some(next.at + 1)
    }
}

struct Comments<'a> {
    lines: &'a [&'a str],
    /// The indices of the lines that hold `-->`, and of the blank ones.
    ends: Vec<usize>,
    blanks: Vec<usize>,
}

impl Comments<'_> {
    /// The line without its comments, and the index after the last line that they reach.
    fn strip(&self, mut at: usize) -> (String, usize) {
        let (mut kept, mut from) = (String::new(), 0);
        'lines: loop {
            let line = self.lines[at];
            let after =
                |indices: &[usize]| indices.get(indices.partition_point(|&it| it <= at)).copied();
            let openings = line.contains("<!--").then(|| outside_code(line)).into_iter().flatten();
            for (start, _) in openings.filter(|&(start, _)| line[start..].starts_with("<!--")) {
                if start < from {
                    continue;
                }
                kept += &line[from..start];
                from = start;
                if let Some(length) = line[start..].find("-->") {
                    from += length + "-->".len();
                    continue;
                }
                // One that opens within a paragraph must end there.
                let limit = after(&self.blanks).filter(|_| !kept.trim().is_empty());
                let Some(end) = after(&self.ends).filter(|&end| limit.is_none_or(|it| end < it))
                else {
                    break;
                };
                (at, from) = (end, self.lines[end].find("-->").map_or(0, |it| it + "-->".len()));
                continue 'lines;
            }
            return (kept + &line[from..], at + 1);
        }
    }
}

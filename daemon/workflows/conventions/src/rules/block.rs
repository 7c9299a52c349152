//! The managed block of an instruction file. It works on bytes, so that it changes no others.

use std::fmt;
use std::ops::Range;

use docket_base::read::{with_line_feeds, without_bom};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

const START: &str = "<!-- auto-context:start -->";
const END: &str = "<!-- auto-context:end -->";
/// A file may hold any number of stray markers, and the message must stay short.
const MOST_MARKERS_SHOWN: usize = 10;

/// Why a file must be left as it is.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// The lines of markers that are not one start and then one end.
    Markers(Vec<(usize, &'static str)>),
    /// The line of a code fence that would swallow the block.
    OpenFence(usize),
    NotUtf8,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Markers(markers) => {
                let place = |&(line, marker): &(usize, &str)| {
                    format!("{} on line {line}", if marker == START { "start" } else { "end" })
                };
                let places: Vec<_> = markers.iter().take(MOST_MARKERS_SHOWN).map(place).collect();
                write!(f, "its markers are not one start and then one end ({})", places.join(", "))
            }
            Self::OpenFence(line) => write!(f, "the code fence on line {line} is never closed"),
            Self::NotUtf8 => f.write_str("it is not UTF-8 text"),
        }
    }
}

pub struct Block {
    /// With the markers' lines.
    whole: Range<usize>,
    inner: Range<usize>,
}

/// `file` with `lines` as its block, which is added at the end if there was none.
pub fn put(file: &[u8], lines: &str) -> Result<Vec<u8>, Refusal> {
    let ending = match file.iter().position(|&byte| byte == b'\n') {
        Some(at) if file[..at].ends_with(b"\r") => "\r\n",
        None if file.contains(&b'\r') => "\r",
        _ => "\n",
    };
    let (replaced, new) = match find(file)? {
        Some(block) => (block.inner, lines.into()),
        None => {
            let gap = match without_bom(file) {
                [] => "",
                [.., b'\n'] => "\n",
                [.., b'\r'] if ending == "\r" => "\n",
                _ => "\n\n",
            };
            (file.len()..file.len(), format!("{gap}{START}\n{lines}{END}\n"))
        }
    };
    let new = new.replace('\n', ending);
    let changed = [&file[..replaced.start], new.as_bytes(), &file[replaced.end..]].concat();
    // A block that cannot be found again would be added once more at every session.
    if changed != file && find(&changed)?.is_none() {
        let text = as_text(file);
        let opening = fences(&text).last().map_or(0, |fence| fence.start);
        return Err(Refusal::OpenFence(text[..opening].matches('\n').count() + 1));
    }
    Ok(changed)
}

/// `file` without its block and markers. None if it has none.
pub fn remove(file: &[u8]) -> Result<Option<Vec<u8>>, Refusal> {
    Ok(find(file)?.map(|Block { whole, .. }| [&file[..whole.start], &file[whole.end..]].concat()))
}

pub fn is_blank(file: &[u8]) -> bool {
    as_text(file).trim().is_empty()
}

pub fn find(file: &[u8]) -> Result<Option<Block>, Refusal> {
    // UTF-16, where no marker would be seen and added lines would be garbage.
    if file.contains(&0) || file.starts_with(b"\xFF\xFE") || file.starts_with(b"\xFE\xFF") {
        return Err(Refusal::NotUtf8);
    }
    let text = as_text(file);
    let fences = fences(&text);
    let (mut markers, mut start) = (Vec::new(), file.len() - text.len());
    let offset = start;
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        if let Some(marker) = [START, END].into_iter().find(|&marker| line.trim() == marker) {
            let at = start - offset + (line.len() - line.trim_start().len());
            let next = fences.get(fences.partition_point(|fence| fence.end <= at));
            if !next.is_some_and(|fence| fence.contains(&at)) {
                markers.push((number, marker, start..start + line.len()));
            }
        }
        start += line.len();
    }
    match &markers[..] {
        [] => Ok(None),
        [(_, START, first), (_, END, last)] => {
            Ok(Some(Block { whole: first.start..last.end, inner: first.end..last.start }))
        }
        _ => Err(Refusal::Markers(markers.iter().map(|it| (it.0, it.1)).collect())),
    }
}

fn fences(text: &str) -> Vec<Range<usize>> {
    if !text.contains("```") && !text.contains("~~~") {
        return Vec::new();
    }
    let is_fence =
        |it: &Event| matches!(it, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
    Parser::new(text).into_offset_iter().filter(|it| is_fence(&it.0)).map(|it| it.1).collect()
}

/// What follows the byte order mark, byte for byte: those of another encoding become `?`.
fn as_text(file: &[u8]) -> String {
    let chunks = without_bom(file).utf8_chunks();
    with_line_feeds(
        chunks.map(|it| it.valid().to_owned() + &"?".repeat(it.invalid().len())).collect(),
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::super::layout::{Budget, Layout};
    use super::*;

    /// `[` and `]` stand for the markers.
    fn put_new(file: &str) -> Result<String, Refusal> {
        let file = file.replace('[', START).replace(']', END);
        let changed = String::from_utf8(put(file.as_bytes(), "new\n")?).unwrap();
        Ok(changed.replace(START, "[").replace(END, "]"))
    }

    #[test]
    fn the_block_is_replaced_or_added() {
        for (before, after) in [
            ("", "[\nnew\n]\n"),
            ("a\r", "a\r\r[\rnew\r]\r"),
            ("a\r[\rold\r]\rb", "a\r[\rnew\r]\rb"),
            ("a\r\nb", "a\r\nb\r\n\r\n[\r\nnew\r\n]\r\n"),
            ("\u{FEFF}[\r\nold\r\n\t] \nb", "\u{FEFF}[\r\nnew\r\n\t] \nb"),
            ("Say [ and ]\n", "Say [ and ]\n\n[\nnew\n]\n"),
            ("````\n```\n[\n]\n````\n[\n]", "````\n```\n[\n]\n````\n[\nnew\n]"),
            ("- ~~~\n  [\n  ~~~\n[\n]\n", "- ~~~\n  [\n  ~~~\n[\nnew\n]\n"),
        ] {
            assert_eq!(put_new(before).as_deref(), Ok(after));
        }
    }

    #[test]
    fn doubt_is_a_refusal() {
        assert_eq!(put_new("]\na\n[\n"), Err(Refusal::Markers(vec![(1, END), (3, START)])));
        assert!(matches!(put_new("[\n]\n[\n]\n"), Err(Refusal::Markers(all)) if all.len() == 4));
        assert_eq!(put_new("a\n```\nb\n"), Err(Refusal::OpenFence(2)));
        assert_eq!(put(b"\xFF\xFEa\0", "new\n"), Err(Refusal::NotUtf8));
    }

    /// Bytes that are rich in what confuses a search for markers.
    fn noise(pieces: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
        const COMMON: &[&str] =
            &["\n", "\n", "\n", "\r\n", "\r", " ", "\t", "- ", "> ", "<!--", "<div>", "\u{FEFF}"];
        let piece = prop_oneof![
            4 => prop::sample::select(COMMON).prop_map(Vec::from),
            3 => prop::sample::select(pieces).prop_map(Vec::from),
            1 => r"[^\x00`~]{0,6}".prop_map(Vec::from),
            1 => prop::collection::vec(1..0xFE_u8, 1..3),
        ];
        prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
    }

    const TRICKY: &[&str] = &[START, END, "```", "~~~", "````", "<!-- AUTO-CONTEXT:START -->"];

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]

        #[test]
        fn any_file_keeps_every_byte_outside_the_block(file in noise(TRICKY), rule in noise(TRICKY)) {
            let rules = [json!({ "text": String::from_utf8_lossy(&rule) })];
            let lines = Layout::new(&rules, &rules, Budget::DEFAULT).block;
            let Ok(changed) = put(&file, &lines) else { return Ok(()) };
            match remove(&file).unwrap() {
                Some(outside) => prop_assert_eq!(remove(&changed), Ok(Some(outside))),
                None => prop_assert!(changed.starts_with(&file)),
            }
            prop_assert_eq!(put(&changed, &lines), Ok(changed));
        }

        #[test]
        fn an_intact_block_is_always_replaced(parts in [noise(&["a"]), noise(&["b"]), noise(&["c"])]) {
            let [before, inside, after] = parts;
            let head = [b"#\n", &before[..], b"\n", START.as_bytes(), b"\n"].concat();
            let tail = [END.as_bytes(), b"\n", &after].concat();
            let changed = put(&[&head[..], &inside, b"\n", &tail].concat(), "new\n");
            prop_assert_eq!(changed, Ok([&head[..], b"new\n", &tail].concat()));
        }
    }
}

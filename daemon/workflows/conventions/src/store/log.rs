//! Reads the changelog, whose lines a model may have laid out anew, or a crash cut off.

use std::path::Path;

use docket_base::read;
use docket_proto::Result;
use serde_json::{Deserializer, Value};

use super::format::damaged;
use crate::rules::changelog::Changelog;

/// How many fields are dropped from the end of a line that was cut off.
const MOST_FIELDS_DROPPED: usize = 8;

pub fn changelog(path: &Path, bytes: Option<&[u8]>) -> Result<Changelog> {
    let bytes = bytes.unwrap_or_default();
    if read::is_utf16(bytes) {
        return Err(damaged(path, "it is UTF-16, not UTF-8"));
    }
    let text = read::with_line_feeds(String::from_utf8_lossy(read::without_bom(bytes)).into());
    let (mut entries, mut unread, mut line, mut rest) = (Vec::new(), Vec::new(), 1, &*text);
    while let Some(start) = rest.find(|c: char| !c.is_whitespace() && !"[],".contains(c)) {
        line += rest[..start].matches('\n').count();
        rest = &rest[start..];
        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        let (entry, length) = match values.next() {
            Some(Ok(entry)) => (Some(entry), values.byte_offset()),
            _ => {
                let next = rest.match_indices('{').map(|(at, _)| at).find(|&at| at > 0);
                let piece = &rest[..next.unwrap_or(rest.len())];
                (salvaged(piece), piece.len())
            }
        };
        match entry {
            Some(entry) => entries.push(entry),
            None => unread.push(line),
        }
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    Ok(Changelog::new(&entries, unread))
}

/// The whole fields of an entry that was cut off, if they tell what happened to which text.
fn salvaged(piece: &str) -> Option<Value> {
    let ends = piece.rmatch_indices('"').take(4 * MOST_FIELDS_DROPPED);
    let mut closed =
        ends.filter_map(|(at, _)| serde_json::from_str(&format!("{}}}", &piece[..=at])).ok());
    closed.next().filter(|it: &Value| it["action"].is_string() && it["text"].is_string())
}

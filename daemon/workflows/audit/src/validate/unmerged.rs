//! Whether the code of a pull request that was closed unmerged landed all the same.
//!
//! Stacks are squashed into their tip, and some projects merge by script. Nobody need say so:
//! the lines that the pull request added show up in HEAD's history.

use std::collections::HashSet;

use docket_core::git::history::Commit;
use docket_proto::Result;
use docket_reviews::pull::{Anchor, Pull};
use docket_text::name_parts;

use super::code::Code;

const LANDED: [&str; 4] = ["Landed", "landed", "Merged", "merged"];
const MOST_THREADS: usize = 5;
const MOST_VERSIONS: usize = 12;
/// How many added lines, up to the commented one, are looked for.
const MOST_LINES: usize = 12;
/// A line of fewer words is in any file.
const TELLING_WORDS: usize = 3;

/// The commit that brought its code in. None if it was abandoned.
pub fn landing<'a>(code: &mut Code<'a>, pull: &Pull) -> Result<Option<&'a Commit>> {
    if let Some(commit) = code.history.merge_of(pull.number, None, Some(pull.updated_at)) {
        return Ok(Some(commit));
    }
    // "Landed in 3f2a9c1."
    let said = pull
        .comments
        .iter()
        .flat_map(|it| it.body.lines())
        .filter(|it| LANDED.iter().any(|word| it.contains(word)));
    let mut hashes = said
        .flat_map(docket_text::words)
        .filter(|it| it.len() >= 7 && it.bytes().all(|it| it.is_ascii_hexdigit()));
    if let Some(commit) = hashes.find_map(|it| code.history.find(it)) {
        return Ok(Some(commit));
    }
    let opened = pull.all_comments().map(|comment| comment.created_at).min();
    let first_step = opened.and_then(|at| code.history.step_at(at)).unwrap_or(0);
    let anchors = pull.threads.iter().rev().map(|thread| &thread.anchor);
    let added = anchors.map(|it| (&it.path, added_lines(it))).filter(|(_, it)| !it.is_empty());
    for (path, lines) in added.take(MOST_THREADS) {
        let mut step = first_step;
        for _ in 0..MOST_VERSIONS {
            let Some((next, change)) = code.next_change(path, step)? else { break };
            if holds_most(code, change.before.as_ref(), &lines)? {
                break;
            }
            if holds_most(code, change.after.as_ref(), &lines)? {
                return Ok(Some(code.history.step(next)));
            }
            step = next + 1;
        }
    }
    Ok(None)
}

fn added_lines(anchor: &Anchor) -> HashSet<&str> {
    let added = anchor.diff_hunk.lines().rev().filter_map(|row| row.strip_prefix('+'));
    let telling = added.filter(|line| name_parts(line).count() >= TELLING_WORDS);
    telling.map(str::trim).take(MOST_LINES).collect()
}

fn holds_most(code: &mut Code<'_>, blob: Option<&String>, lines: &HashSet<&str>) -> Result<bool> {
    let Some(source) = blob.map(|blob| code.source(blob)).transpose()?.flatten() else {
        return Ok(false);
    };
    let held: HashSet<_> = source.text().lines().filter_map(|it| lines.get(it.trim())).collect();
    Ok(3 * held.len() >= 2 * lines.len())
}

//! Answers a model's requests to see more. It reads committed objects only, and runs nothing.

use docket_core::git::Checkout;
use docket_core::git::look_up::is_own_file;
use docket_core::git::objects::Objects;
use docket_core::lines::fitting;
use docket_core::model::object_schema;
use docket_proto::Result;
use docket_text::first_chars;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::validate::Source;

/// The most bytes of one result.
const ROOM: usize = 4000;
const LONGEST_LINE: usize = 200;
/// So that one file's many hits do not hide the other files.
const MOST_HITS_A_FILE: usize = 6;
const MOST_COMMITS: usize = 25;
const COMMIT_DIGITS: usize = 10;
const DIFF_CONTEXT: usize = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LookUp {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
}

impl LookUp {
    pub fn schema() -> Value {
        let text = || json!({"type": "string"});
        let kind = json!({"type": "string", "enum": ["search", "read", "log", "diff"]});
        object_schema([
            ("commit", text()),
            ("kind", kind),
            ("line", json!({"type": "integer"})),
            ("path", text()),
            ("text", text()),
        ])
    }

    /// What was found, or why nothing could be.
    pub fn answer(&self, checkout: &Checkout<'_>, objects: &mut Objects<'_>) -> Result<String> {
        let [text, path, commit] = [&self.text, &self.path, &self.commit]
            .map(|it| it.as_deref().map(str::trim).filter(|it| !it.is_empty()));
        let text = text.map(|text| first_chars(text, LONGEST_LINE));
        let path = path
            .map(|it| it.trim_start_matches("./").trim_end_matches('/'))
            .filter(|it| !["", "."].contains(it));
        let is_inside = |path: &str| {
            !is_own_file(path) && path.split('/').all(|part| !["", ".."].contains(&part))
        };
        let Some(head) = checkout.head.as_deref().filter(|_| path.is_none_or(is_inside)) else {
            return Ok("That path is not one of the repository's files.".into());
        };
        let lines = match (self.kind.as_str(), text, path, commit) {
            ("search", Some(text), ..) => search(checkout, head, text, path),
            ("read", _, Some(path), _) => read(objects, head, path, self.line.unwrap_or(1))?,
            ("log", ..) if text.or(path).is_some() => log(checkout, head, path, text),
            ("diff", .., Some(commit)) => diff(checkout, head, commit, path),
            _ => vec![
                "A search needs `text`, a read `path`, a log either, and a diff `commit`.".into(),
            ],
        };
        let lines: Vec<_> = lines.iter().map(|line| first_chars(line, LONGEST_LINE)).collect();
        let kept = fitting(&lines, 0, ROOM);
        Ok(match lines.len() - kept.len() {
            _ if lines.is_empty() => "Nothing was found.".into(),
            0 => lines.join("\n"),
            rest => format!("{}\n… and {rest} more lines. Ask for less.", lines[kept].join("\n")),
        })
    }
}

fn search(checkout: &Checkout<'_>, head: &str, text: &str, path: Option<&str>) -> Vec<String> {
    let hits = checkout.grep(head, &[text], path);
    let files: Vec<_> = hits.chunk_by(|one, other| one.path == other.path).collect();
    let most = if files.len() == 1 { usize::MAX } else { MOST_HITS_A_FILE };
    let rows = files.into_iter().flat_map(|hits| {
        let shown =
            hits.iter().take(most).map(|it| format!("{}:{}: {}", it.path, it.line, it.text.trim()));
        shown.chain(
            (hits.len() > most).then(|| format!("{}: {} more", hits[0].path, hits.len() - most)),
        )
    });
    rows.collect()
}

fn read(objects: &mut Objects<'_>, head: &str, path: &str, line: u32) -> Result<Vec<String>> {
    let Some(source) = Source::at(objects, head, path)? else {
        return Ok(vec!["HEAD has no such text file.".into()]);
    };
    let numbered = source
        .lines(0..source.len())
        .zip(1..)
        .map(|(text, number)| format!("{number} {}", first_chars(text, LONGEST_LINE)));
    let numbered: Vec<_> = numbered.collect();
    Ok(numbered[fitting(&numbered, line.saturating_sub(1) as usize, ROOM)].into())
}

fn log(checkout: &Checkout<'_>, head: &str, path: Option<&str>, text: Option<&str>) -> Vec<String> {
    let Ok(commits) = checkout.log(head, path, text, MOST_COMMITS) else {
        return vec!["git could not read that history.".into()];
    };
    let row = |it: &docket_core::git::history::Commit| {
        format!(
            "{} {} {}",
            first_chars(&it.oid, COMMIT_DIGITS),
            it.time.strftime("%Y-%m-%d"),
            it.subject()
        )
    };
    commits.iter().map(row).collect()
}

/// Only of HEAD's history: a stash or a private branch is not the model's to see.
fn diff(checkout: &Checkout<'_>, head: &str, revision: &str, path: Option<&str>) -> Vec<String> {
    let commit =
        checkout.commit(revision).filter(|it| checkout.is_behind(&it.oid, head) == Some(true));
    let Some(commit) = commit else { return vec!["HEAD's history has no such commit.".into()] };
    let mut hunks = checkout.hunks_of(&commit, DIFF_CONTEXT).unwrap_or_default();
    hunks.retain(|hunk| path.is_none_or(|path| std::path::Path::new(&hunk.path).starts_with(path)));
    let files: Vec<_> = hunks.chunk_by(|one, other| one.path == other.path).collect();
    let names: Vec<_> = files.iter().map(|hunks| &*hunks[0].path).collect();
    let mut rows = vec![commit.subject().into(), format!("Files: {}", names.join(", "))];
    for hunks in files {
        rows.push(format!("--- {}", hunks[0].path));
        rows.extend(hunks.iter().flat_map(|hunk| hunk.diff.lines()).map(String::from));
    }
    rows
}

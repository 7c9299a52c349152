//! What the pull request itself came to, which tells a change made in it from one that was put off.

use docket_core::lines::excerpt;
use docket_proto::{Excerpt, Result};
use docket_text::{abridged, first_chars};
use serde::{Deserialize, Serialize};

use crate::validate::code::Code;
use crate::validate::facts::Facts;
use crate::validate::snippet::Snippet;

/// How many lines on each side of the place are shown and compared.
const MARGIN: usize = 8;
const MOST_NAMED: usize = 8;
const LONGEST_SUBJECT: usize = 70;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AsMerged {
    /// The place in the merge, unless it reads the same at HEAD.
    pub code: Option<Excerpt>,
    pub facts: Vec<String>,
}

impl AsMerged {
    pub fn of(code: &mut Code<'_>, facts: &Facts<'_>) -> Result<Self> {
        let Some(landing) = facts.landing else { return Ok(Self::default()) };
        let brought = facts.history.brought_by(landing.step);
        let subjects =
            brought.iter().map(|it| format!("\"{}\"", abridged(it.subject(), LONGEST_SUBJECT)));
        let files = code.changes_in(landing.step)?;
        let (subjects, files) =
            (some(subjects), some(files.iter().map(|change| change.path.clone())));
        let mut own = Self::default();
        own.facts.push(format!(
            "It was merged as {}, with the commits {subjects}. It changed {files}.",
            first_chars(&landing.oid, 10)
        ));

        let Some((path, merged)) =
            facts.merged.as_ref().and_then(|it| Some((&it.file.path, it.lines.as_ref()?)))
        else {
            return Ok(own);
        };
        if let Some(reviewed) = &facts.reviewed {
            // A reviewed diff ends at the commented line.
            let (then, kept) = (above(reviewed), above(merged));
            let is_same = then.iter().zip(&kept).all(|(then, kept)| then == kept);
            let fate = if is_same {
                "were merged as they were reviewed"
            } else {
                "changed between the review and the merge"
            };
            own.facts.push(format!("The commented line and those just above it {fate}."));
        }
        match facts.now.as_ref().and_then(|it| it.lines.as_ref()) {
            Some(now) if around(now).eq(around(merged)) => {
                own.facts.push(format!(
                    "At HEAD, the {MARGIN} lines on each side of it are as they were merged."
                ));
            }
            _ => own.code = Some(excerpt(path, merged.source.text(), 1, merged.focus, MARGIN)),
        }
        Ok(own)
    }
}

/// From the commented line upwards.
fn above(snippet: &Snippet) -> Vec<&str> {
    let lines = (0..=snippet.focus).rev().take(snippet.reach + MARGIN / 2);
    lines.map(|index| snippet.source.line(index).trim()).collect()
}

fn around(snippet: &Snippet) -> impl Iterator<Item = &str> {
    snippet
        .source
        .lines(snippet.focus.saturating_sub(MARGIN)..snippet.focus + MARGIN + 1)
        .map(str::trim)
}

fn some(all: impl ExactSizeIterator<Item = String>) -> String {
    let more = all.len().saturating_sub(MOST_NAMED);
    let named = all.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{named} and {more} more") } else { named }
}

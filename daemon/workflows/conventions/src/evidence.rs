//! The places that an observation cites, as they really are.

use std::collections::HashSet;
use std::path::Path;

use docket_base::PathExt;
use docket_core::findings::working_file;
use docket_proto::conventions::Citation;
use docket_proto::{Error, ErrorCode, Result};
use docket_text::abridged;

use super::rules::{LONGEST_QUOTE, scope};

const FILES_NEEDED: usize = 2;
const MOST_CITATIONS: usize = 50;
const PATH_LIMIT: usize = 1000;
pub const SNIPPET_LIMIT: usize = 300;

/// The citations that hold, and why each other one does not count.
pub fn checked(root: &Path, evidence: &[Citation]) -> Result<(Vec<Citation>, Vec<String>)> {
    let refuse = |message: String| {
        let hint = "Cite two or more files that show the habit, relative to the project's root.";
        Error::new(ErrorCode::Usage, message, hint)
    };
    if evidence.len() > MOST_CITATIONS {
        return Err(refuse(format!("an observation takes at most {MOST_CITATIONS} citations")));
    }
    let (mut real, mut flaws) = (Vec::new(), Vec::new());
    for cited in evidence {
        let given = cited.file.as_deref().unwrap_or_default().trim();
        let file = relative(root, given).ok_or_else(|| {
            refuse(format!("\"{}\" is not a file of the project", abridged(given, LONGEST_QUOTE)))
        })?;
        match read(root, file, cited) {
            Ok(cited) => real.push(cited),
            Err(flaw) => flaws.push(flaw),
        }
    }
    let causes: String = flaws.iter().map(|flaw| format!("; {flaw}")).collect();
    match real.iter().map(|cited| &cited.file).collect::<HashSet<_>>().len() {
        0 => Err(refuse(format!("the observation cites no file that counts{causes}"))),
        files if files < FILES_NEEDED => {
            Err(refuse(format!("the observation cites only one file that counts{causes}")))
        }
        _ => Ok((
            real,
            flaws.iter().map(|flaw| format!("A citation was not counted: {flaw}.")).collect(),
        )),
    }
}

/// Without a line, the snippet is looked for.
fn read(root: &Path, file: String, cited: &Citation) -> Result<Citation, String> {
    let shown = abridged(&file, LONGEST_QUOTE);
    let text = working_file(root, &file).ok_or_else(|| match root.join(&file).is_file() {
        true => format!("{shown} cannot be read as the project's text"),
        false => format!("the file {shown} does not exist"),
    })?;
    let mut lines = text.lines().zip(1..);
    let claimed = cited.snippet.as_deref().map(str::trim).filter(|it| !it.is_empty());
    let found = match cited.line {
        Some(number) => Some(
            lines
                .find(|it| it.1 == number)
                .ok_or_else(|| format!("{shown} has no line {number}"))?,
        ),
        None => claimed.and_then(|claimed| lines.find(|it| it.0.contains(claimed))),
    };
    let snippet = found.map(|(line, _)| abridged(line.trim(), SNIPPET_LIMIT));
    Ok(Citation::builder()
        .file(file)
        .maybe_line(found.map(|it| it.1))
        .maybe_snippet(snippet)
        .build())
}

/// Agents mostly know files by their absolute paths, which may lead through a link to the root.
fn relative(root: &Path, file: &str) -> Option<String> {
    let path = Path::new(file);
    let resolved = path.is_absolute().then(|| path.real_path().ok()).flatten();
    let inside =
        path.strip_prefix(root).ok().or_else(|| resolved.as_ref()?.strip_prefix(root).ok());
    let parts = scope::components(inside.unwrap_or(path).to_str()?)?;
    Some(parts.join("/")).filter(|file| file.len() <= PATH_LIMIT)
}

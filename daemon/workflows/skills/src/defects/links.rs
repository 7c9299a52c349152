//! Files that a skill points to and does not have. Web addresses are never followed.

use std::collections::HashMap;
use std::sync::LazyLock;

use docket_proto::skills::{Level, Rule};
use percent_encoding::percent_decode_str;
use regex::Regex;

use super::{Fault, quoted};
use crate::collection::{Collection, Skill};
use crate::markdown::Outline;
use crate::source::Source;
use crate::{paths, regex};

static BUNDLED: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:scripts|references|assets)/[A-Za-z0-9_./\x{C0}-\x{24F}-]+"));
const OWN_FOLDER: [&str; 2] = ["${CLAUDE_SKILL_DIR}/", "./"];
const ILLUSTRATIONS: [&str; 3] = ["example", "e.g.", "such as"];

pub(super) fn broken(
    collection: &Collection,
    skill: &Skill,
    source: &Source,
    outline: &Outline,
) -> Vec<Fault> {
    let level = if source.path == skill.path { Level::Error } else { Level::Warning };
    let is_broken = |target: &str| {
        let folders = [paths::folder(&source.path), skill.folder(), ""];
        let places = folders.map(|folder| paths::resolve(folder, target));
        places[0].is_some() && !places.iter().flatten().any(|place| collection.has(place))
    };
    let faults = outline.links.iter().filter_map(|link| {
        let target = local_file(&link.target).filter(|target| is_broken(target))?;
        let message = format!("the link to {} leads to no file", quoted(&target));
        let fix = "Add the file, or correct the path and its letter case.";
        Some(Fault::new((Rule::LinkBroken, level), source.line_at(link.range.start), message, fix))
    });
    faults.collect()
}

/// The relative path that a link names, unless it is an address or a placeholder.
fn local_file(target: &str) -> Option<String> {
    let path = percent_decode_str(target.split(['#', '?']).next()?).decode_utf8_lossy();
    let is_relative = !path.starts_with(['/', '~']) && !path.split('/').next()?.contains(':');
    let is_placeholder = path.contains(['{', '}', '<', '>', '$', '*', '…'])
        || ["...", "path/to"].iter().any(|mark| path.contains(mark));
    let names_file = path.ends_with('/') || has_an_extension(&path);
    (is_relative && names_file && !is_placeholder).then(|| path.into_owned())
}

fn has_an_extension(path: &str) -> bool {
    paths::name(path).rsplit_once('.').is_some_and(|(_, extension)| {
        extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && extension.bytes().any(|byte| byte.is_ascii_alphabetic())
    })
}

pub(super) fn missing_files(
    collection: &Collection,
    skill: &Skill,
    source: &Source,
    outline: &Outline,
) -> Vec<Fault> {
    let (text, mut illustrates) = (&source.text, HashMap::new());
    let faults = BUNDLED.find_iter(text).filter_map(|found| {
        let path = found.as_str().trim_end_matches('.');
        let before = &text[..found.start()];
        let before = OWN_FOLDER.iter().find_map(|it| before.strip_suffix(it)).unwrap_or(before);
        let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || "/._-}".contains(c))
            && !text[found.end()..].starts_with(['{', '<', '$']);
        let links_before = outline.links.partition_point(|link| link.range.start <= found.start());
        let is_link =
            outline.links[..links_before].last().is_some_and(|it| it.range.end > found.start());
        if !is_whole || is_link || !has_an_extension(path) || path.contains("..") {
            return None;
        }
        let has = |path| collection.has(&paths::join(skill.folder(), path));
        if has(path) || !has(path.split('/').next()?) || collection.has_path_ending(path) {
            return None;
        }
        let line = source.line_at(found.start());
        let is_illustration = *illustrates.entry(line).or_insert_with(|| {
            let words = source.line(line).to_lowercase();
            ILLUSTRATIONS.iter().any(|mark| words.contains(mark))
        });
        // The definition of a reference link is a link too.
        let is_excused = is_illustration || before.trim_end_matches(' ').ends_with("]:");
        let message = format!("{} is named, but there is no such file", quoted(path));
        let fix = "Add the file, or correct its name.";
        (!is_excused).then(|| Fault::new((Rule::FileMissing, Level::Warning), line, message, fix))
    });
    faults.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_relative_path_is_looked_for() {
        assert_eq!(local_file("a/b%20c.md#d").as_deref(), Some("a/b c.md"));
        assert_eq!(local_file("../a/?b").as_deref(), Some("../a/"));
        for target in
            ["https://x.example/a.md", "mailto:a@x.example", "/a.md", "#a.md", "url", "v1.2"]
        {
            assert_eq!(local_file(target), None, "{target}");
        }
        for target in ["{a}/b.md", "%7Ba%7D.md", "path/to/a.md", ".../a.md", "$A/b.md", "*.md"] {
            assert_eq!(local_file(target), None, "{target}");
        }
    }
}

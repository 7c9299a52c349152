//! Files that a skill points to and does not have. Web addresses are never followed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use docket_proto::skills::{Kind, Level, Rule};
use docket_text::{BuiltInRegex, regex};
use percent_encoding::percent_decode_str;

use super::{Fault, quoted};
use crate::collection::{Collection, Skill};
use crate::markdown::Outline;
use crate::paths;
use crate::source::Source;

static NAMED: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r"(?:\$\{?CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}?|scripts|references|assets)/[A-Za-z0-9_./\x{C0}-\x{24F}-]+",
    )
});
static ILLUSTRATION: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r"(?i-u)example|\be\.g\.|\b(?:such as|for instance|something like|would|could|might|consider)\b|\ban? `?(?:scripts|references|assets)/",
    )
});

/// The folder that the variable at the start of `path` stands for, if that is known, and the rest.
fn behind_variable<'a>(
    collection: &Collection,
    skill: &'a Skill,
    path: &'a str,
) -> Option<(Option<&'a str>, &'a str)> {
    let (variable, rest) = path.strip_prefix('$')?.split_once('/')?;
    match variable.trim_matches(['{', '}']) {
        "CLAUDE_SKILL_DIR" => Some((Some(skill.folder()), rest)),
        "CLAUDE_PLUGIN_ROOT" => Some((plugin_root(collection, skill), rest)),
        _ => None,
    }
}

fn plugin_root<'a>(collection: &Collection, skill: &'a Skill) -> Option<&'a str> {
    let above = |folder: &&'a str| (!folder.is_empty()).then(|| paths::folder(folder));
    std::iter::successors(Some(skill.folder()), above)
        .find(|folder| collection.has(&paths::join(folder, ".claude-plugin")))
}

pub(super) fn broken(
    collection: &Collection,
    skill: &Skill,
    source: &Source,
    outline: &Outline,
) -> Vec<Fault> {
    let level = if source.path == skill.path { Level::Error } else { Level::Warning };
    let is_there = |place: &Option<String>| place.as_ref().is_some_and(|it| collection.has(it));
    // What is installed along with the skill.
    let is_shipped = |place: &Option<String>| {
        let outermost = collection
            .skills
            .iter()
            .map(Skill::folder)
            .filter(|it| Path::new(skill.folder()).starts_with(it));
        let mut homes = outermost.chain(plugin_root(collection, skill));
        place.as_ref().is_some_and(|place| {
            Path::new(place).starts_with(skill.folder())
                || homes.any(|it| Path::new(place).starts_with(it))
        })
    };
    let faults = outline.links.iter().filter_map(|link| {
        let line = source.line_at(link.range.start);
        let (target, places) = match behind_variable(collection, skill, &link.target) {
            Some((folder, rest)) => {
                let place = paths::resolve(folder?, &local_file(rest)?);
                (link.target.clone(), [place.clone(), place, None])
            }
            None => {
                let target = local_file(&link.target)?;
                let folders = [paths::folder(&source.path), skill.folder(), ""];
                let places = folders.map(|folder| paths::resolve(folder, &target));
                (target, places)
            }
        };
        if places[..2].iter().any(|it| is_there(it) && is_shipped(it)) {
            None
        } else if places[0].is_none() || places.iter().any(is_there) {
            let message = format!(
                "the link to {} leaves the skill, and is dead once that is installed alone",
                quoted(&target)
            );
            let fix = "Copy the file into the skill's folder.";
            let fault = Fault::new((Rule::LinkOutside, Level::Warning), line, message, fix);
            (skill.kind != Kind::SupportingTool).then_some(fault)
        } else {
            let message = format!("the link to {} leads to no file", quoted(&target));
            let fix = "Add the file, or correct the path and its letter case.";
            Some(Fault::new((Rule::LinkBroken, level), line, message, fix))
        }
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
    let named = NAMED.get();
    let faults = named.find_iter(text).filter_map(|found| {
        let path = found.as_str().trim_end_matches('.');
        let before = &text[..found.start()];
        let before = before.strip_suffix("./").unwrap_or(before);
        let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || "/._-}".contains(c))
            && !text[found.end()..].starts_with(['{', '<', '$', '*']);
        let links_before = outline.links.partition_point(|link| link.range.start <= found.start());
        let is_link =
            outline.links[..links_before].last().is_some_and(|it| it.range.end > found.start());
        if !is_whole || is_link || !has_an_extension(path) || path.contains("..") {
            return None;
        }
        let has = |path| collection.has(&paths::join(skill.folder(), path));
        let is_missing = match behind_variable(collection, skill, path) {
            // The skill may be about to write it.
            Some(_) if before.trim_end_matches([' ', '"']).ends_with('>') => false,
            Some((folder, rest)) => !collection.has(&paths::join(folder?, rest)),
            None => !has(path) && has(path.split('/').next()?) && !collection.has_path_ending(path),
        };
        if !is_missing {
            return None;
        }
        let line = source.line_at(found.start());
        let is_illustration = *illustrates
            .entry(line)
            .or_insert_with(|| ILLUSTRATION.get().is_match(source.line(line)));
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

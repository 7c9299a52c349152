//! Paths inside the reviewed root: `/` between the parts, and the empty string for the root.

use std::path::Path;

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let found = name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
}

/// `path` as seen from `folder`, which holds it.
pub fn within<'a>(folder: &str, path: &'a str) -> &'a str {
    path.strip_prefix(folder).map_or(path, |rest| rest.trim_start_matches('/'))
}

/// Where `relative` leads from `folder`. None if that is outside the root.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub fn relative_to(root: &Path, path: &Path) -> Option<String> {
    let parts: Vec<_> =
        path.strip_prefix(root).ok()?.iter().map(|it| it.to_string_lossy()).collect();
    Some(parts.join("/"))
}

//! Which folder a convention is about, and what its rule file is called.

use std::collections::{BTreeSet, HashSet};

use docket_base::escape::is_unsafe;
use docket_proto::conventions::Convention;

pub const OVERFLOW: &str = "overflow";
const FILES_NEEDED: usize = 3;
const DEPTH_NEEDED: usize = 2;
/// In bytes, so that the whole of it fits in a file's name.
const LONGEST_FOLDER: usize = 200;

/// The components of a relative path, unless it could lead out of the project.
pub fn components(path: &str) -> Option<Vec<&str>> {
    let parts = path.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    let parts: Vec<_> = parts.collect();
    let is_absolute = path.starts_with(['/', '\\']) || parts.first()?.ends_with(':');
    (!is_absolute && !parts.contains(&"..")).then_some(parts)
}

/// The folder that holds all of a convention's evidence, if that is enough to confine it there.
pub fn folder(convention: &Convention) -> Option<String> {
    let cited = convention.evidence.iter().filter_map(|citation| citation.file.as_ref());
    let files = cited.chain(&convention.observed_in).map(|file| components(file));
    let files: BTreeSet<_> = files.collect::<Option<_>>()?;
    if files.len() < FILES_NEEDED || convention.source.as_deref() == Some("bootstrap") {
        return None;
    }
    let folders = files.iter().map(|file| &file[..file.len() - 1]);
    let common =
        folders.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()])?;
    let folder = common.join("/");
    let unfit_for_a_name = |c: char| is_unsafe(c) || "<>:\"|?*".contains(c);
    let is_fit = folder.len() <= LONGEST_FOLDER && !folder.contains(unfit_for_a_name);
    (common.len() >= DEPTH_NEEDED && is_fit).then_some(folder)
}

pub fn last_component(folder: &str) -> &str {
    folder.rsplit('/').next().unwrap_or(folder)
}

/// A name for each folder. No two are alike, even to a file system that ignores case.
pub fn names(folders: &[&str]) -> Vec<String> {
    let short = |folder: &str| last_component(folder).to_lowercase();
    let mut taken = HashSet::from([OVERFLOW.to_owned()]);
    let name = |folder: &&str| {
        let clashes = short(folder) == OVERFLOW
            || folders.iter().any(|other| other != folder && short(other) == short(folder));
        let mut name =
            if clashes { folder.replace('/', "-") } else { last_component(folder).into() };
        while !taken.insert(name.to_lowercase()) {
            name.push('_');
        }
        name
    };
    folders.iter().map(name).collect()
}

/// Matches all that is in `folder`, though it be named like `[id]`.
pub fn glob(folder: &str) -> String {
    folder.replace('[', "\\[").replace(']', "\\]") + "/**/*"
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::view;
    use super::*;

    #[test]
    fn a_folder_needs_three_files_and_two_whole_components() {
        let of = |files: [&str; 3]| {
            folder(&view::convention(&json!({ "text": "A", "observed_in": files })).unwrap())
        };
        assert_eq!(of(["src/api/a", "./src/api/v1/b", "src\\api\\c"]).unwrap(), "src/api");
        for files in [
            ["src/api/a", "src/api/b", "src/api2/c"],
            ["src/api/a", "src/api/b", "./src/api/b"],
            ["../../a", "../../b", "../../c"],
            ["/etc/x/a", "/etc/x/b", "/etc/x/c"],
            ["a/b\n/a", "a/b\n/b", "a/b\n/c"],
            ["src/api/a", "src/api/b", "."],
        ] {
            assert_eq!(of(files), None, "{files:?}");
        }
    }

    #[test]
    fn names_never_clash() {
        let folders = ["api/utils", "src/overflow", "src/ui", "web/Utils", "x/api-utils"];
        assert_eq!(names(&folders), ["api-utils", "src-overflow", "ui", "web-Utils", "api-utils_"]);
    }
}

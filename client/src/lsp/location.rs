//! Which file a URI names, and which project that belongs to.

use std::path::{Path, PathBuf};

use docket_base::PathExt;
use docket_proto::project_root;
use gen_lsp_types::Uri;

#[derive(Clone, PartialEq)]
pub struct FileLocation {
    /// With links resolved, as git knows it.
    pub path: PathBuf,
    /// None outside every project and workspace folder.
    pub project: Option<PathBuf>,
    /// The path as the editor spells it, if that is a skill's main file.
    pub skill: Option<PathBuf>,
}

/// None for what is not a local file, such as an untitled buffer or an old revision.
pub fn local_path(uri: &Uri) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

impl FileLocation {
    pub fn of(uri: &Uri, workspace: &[PathBuf]) -> Option<Self> {
        let spelled = local_path(uri)?;
        // A new file does not exist yet, and perhaps nor does its folder.
        let (existing, real) =
            spelled.ancestors().find_map(|it| Some((it, it.real_path().ok()?)))?;
        let mut path = real.clone();
        path.extend(spelled.strip_prefix(existing).ok()?);

        // With no mark above it, a file is given as its own root.
        let marked = project_root(&real).ok().filter(|root| root.is_dir());
        let folders = workspace.iter().filter_map(|folder| folder.real_path().ok());
        let project = marked.or_else(|| folders.filter(|it| path.starts_with(it)).max());
        let is_skill = spelled.file_name().is_some_and(|it| it.eq_ignore_ascii_case("SKILL.md"));
        let has_folder = spelled.parent().is_some_and(Path::is_dir);
        Some(Self { path, project, skill: (is_skill && has_folder).then_some(spelled) })
    }
}

//! Finds and reads meta-plans.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use docket_base::read;
use docket_core::index::mirror::Mirror;
use docket_core::index::{Index, Table};
use docket_proto::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::review::{MetaPlan, Review};
use super::slice_files::{MAX_FILE_BYTES, relative};
use super::{frontmatter, names};

/// The plan, or why it cannot be used.
const PLANS: Mirror<Result<MetaPlan, String>> = Table::new("derived/meta_plans");
/// How many folders below `planning/` a meta-plan is looked for.
const MAX_DEPTH: usize = 8;

/// Gives each review its meta-plan, or the reason why it has none.
pub fn attach(index: &Index, root: &Path, reviews: &mut [Review]) -> Result<()> {
    let by_name = LazyCell::new(|| under_planning(root));
    let (mut files, mut owners) = (Vec::new(), Vec::new());
    for review in reviews {
        let Some(name) = review.plan_name() else { continue };
        let mut written = review.slices.iter().filter_map(|slice| slice.parent_plan.as_deref());
        let found = written.find_map(|path| at_path(root, path)).map(|file| vec![file]);
        match &found.or_else(|| by_name.get(name).cloned()).unwrap_or_default()[..] {
            [file] => {
                files.push(file.clone());
                owners.push(review);
            }
            [] => review.plan = Some(Err("no file under planning/ has that name".into())),
            several => {
                let paths: Vec<_> = several.iter().map(|file| relative(root, file)).collect();
                review.plan = Some(Err(format!("it could be {}", paths.join(" or "))));
            }
        }
    }
    let plans = index.mirror(PLANS, root, &files, |file| read(root, file))?;
    owners.into_iter().zip(plans).for_each(|(review, plan)| review.plan = Some(plan));
    Ok(())
}

/// The one meta-plan that has this name or slug, for a review that has no slice yet.
pub fn named(root: &Path, wanted: &str) -> Option<MetaPlan> {
    let mut plans = Vec::new();
    for (name, files) in under_planning(root) {
        let is_named = name == names::plan_name(wanted);
        if name.contains("code-review") && (is_named || name.contains(wanted)) {
            let found = files.iter().filter_map(|file| read(root, file).ok());
            plans.extend(found.filter(|plan| is_named || plan.slug.as_deref() == Some(wanted)));
        }
    }
    plans.pop().filter(|_| plans.is_empty())
}

/// A path that leaves the project leads to no plan.
fn at_path(root: &Path, written: &str) -> Option<PathBuf> {
    let path = PathBuf::from(written.replace('\\', "/"));
    let stays_inside =
        path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
    let file: PathBuf = root.join(path).components().collect();
    (stays_inside && may_be_plan(names::file_name(written)) && file.is_file()).then_some(file)
}

/// A synthesis must never be an input of one.
fn may_be_plan(name: &str) -> bool {
    names::is_markdown(name) && !name.starts_with("SYNTHESIS")
}

/// The files that may be meta-plans, by name. Links to folders are not followed.
fn under_planning(root: &Path) -> BTreeMap<String, Vec<PathBuf>> {
    let slices = root.join(names::REVIEWS_FOLDER).join("needs-review");
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let mut folders = vec![(root.join("planning"), 0)];
    while let Some((folder, depth)) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend((depth < MAX_DEPTH).then_some((path, depth + 1)));
            } else if may_be_plan(&name) && !(path.starts_with(&slices) && name.contains("-slice-"))
            {
                found.entry(names::plan_name(&name).to_owned()).or_default().push(path);
            }
        }
    }
    found.values_mut().for_each(|files| files.sort());
    found
}

fn read(root: &Path, path: &Path) -> Result<MetaPlan, String> {
    let file = relative(root, path);
    let text =
        read::text(path, MAX_FILE_BYTES).map_err(|cause| format!("cannot read {file}: {cause}"))?;
    let (keys, _) = frontmatter::read(&super::slice::lines_of(&text));
    let slug = keys.slug.0.or(keys.initiative.0);
    Ok(MetaPlan { file, slug, branch: keys.branch.0, digest: xxh3_64(text.as_bytes()) })
}

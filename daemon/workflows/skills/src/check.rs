//! The methods that find skills and their defects.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use docket_core::job::Job;
use docket_core::parallel;
use docket_proto::skills::{
    CheckParams, CheckTextParams, Checked, CheckedText, Defect, DiscoverParams, Level, Manifest,
    Profile, Status,
};
use docket_proto::{Error, ErrorCode, Result, Stage, project_root};

use super::collection::Collection;
use super::defects::{Inspector, SkillDefects};
use super::paths;
use super::settings::Settings;
use super::source::Source;
use super::suppress::Suppressions;
use super::target::Target;
use super::walk::{self, Options, SkillFolder};

/// A skill takes too little time for each one to be reported.
const SKILLS_PER_PROGRESS_REPORT: usize = 16;

pub fn discover(job: &Job, params: &DiscoverParams) -> Result<Manifest> {
    let target = Target::open(job, &params.root, params.target.as_deref())?;
    let out = params.out.as_ref().map(|out| params.root.join(out));
    Ok(Collection::discover(job, target, params.all, out.as_deref())?.manifest())
}

pub fn check(job: &Job, params: &CheckParams) -> Result<Checked> {
    let (collection, suppressions) = prepare(job, params, None)?;
    let found = inspect(job, &collection, params.profile)?;
    let mut checked = conclude(&collection, found, &suppressions);
    checked.commit = collection.target.is_clone().then(|| collection.target.commit(job)).flatten();
    Ok(checked)
}

/// Reads the user's files first, so that a mistake in them does not wait for a clone.
pub fn prepare(
    job: &Job,
    params: &CheckParams,
    out: Option<&Path>,
) -> Result<(Collection, Suppressions)> {
    let settings = Settings::load(job, &params.root, params.config.as_deref())?;
    let baseline = params.baseline.as_ref().map(|path| params.root.join(path));
    let suppressions = Suppressions::load(settings.suppress, baseline.as_deref())?;
    let target = Target::open(job, &params.root, params.target.as_deref())?;
    Ok((Collection::discover(job, target, params.all, out)?, suppressions))
}

/// What is wrong with each skill, in the collection's order.
pub fn inspect(
    job: &Job,
    collection: &Collection,
    profile: Option<Profile>,
) -> Result<Vec<SkillDefects>> {
    let (inspector, done) = (Inspector::new(collection, profile), AtomicUsize::new(0));
    parallel::map(&collection.skills, |skill| {
        let done = done.fetch_add(1, Ordering::Relaxed);
        if done % SKILLS_PER_PROGRESS_REPORT == 0 {
            job.advance(Stage::Skills, done, Some(collection.skills.len()))?;
        }
        Ok(inspector.skill(skill))
    })
}

pub fn conclude(
    collection: &Collection,
    found: Vec<SkillDefects>,
    suppressions: &Suppressions,
) -> Checked {
    let mut defects = Inspector::stray_links(collection);
    let mut not_scanned = collection.not_scanned.clone();
    for found in found {
        defects.extend(found.defects);
        not_scanned.extend(found.not_scanned);
    }
    not_scanned.sort_by(|a, b| a.file.cmp(&b.file));
    let suppressed_count = settle(&mut defects, suppressions);

    let mut worst = HashMap::new();
    for defect in &defects {
        let level = worst.entry(defect.skill_path.as_deref()).or_insert(defect.level);
        *level = defect.level.min(*level);
    }
    let mut manifest = collection.manifest();
    for skill in &mut manifest.skills {
        skill.status = Some(match worst.get(&Some(skill.skill_path.as_str())) {
            Some(Level::Error) => Status::Fail,
            Some(Level::Warning) => Status::Warn,
            _ => Status::Pass,
        });
    }
    Checked::builder()
        .root_path(manifest.root_path)
        .self_review(manifest.self_review)
        .maybe_rollup_context(manifest.rollup_context)
        .defects(defects)
        .suppressed_count(suppressed_count)
        .not_scanned(not_scanned)
        .passed_over(manifest.passed_over)
        .warnings(collection.passed_over_notice().into_iter().collect())
        .skills(manifest.skills)
        .build()
}

/// Sorts the defects, and gives the number of suppressed ones that it removed.
fn settle(defects: &mut Vec<Defect>, suppressions: &Suppressions) -> usize {
    defects.sort_by(|a, b| (&a.file, a.line, a.rule).cmp(&(&b.file, b.line, b.rule)));
    defects.dedup();
    defects.extract_if(.., |defect| suppressions.covers(defect)).count()
}

pub fn check_text(job: &Job, params: &CheckTextParams) -> Result<CheckedText> {
    let suppressions = Suppressions::load(Settings::load(job, &params.root, None)?.suppress, None)?;
    let file = params.root.join(&params.path);
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else {
        let message = format!("{} names no file", file.display());
        return Err(Error::new(ErrorCode::Usage, message, "Give the path of a SKILL.md."));
    };
    let (folder, name) = (Target::folder(folder)?, name.to_string_lossy());
    let project = Target::folder(&project_root(&params.root)?)?;
    let (target, path) = match paths::relative_to(&project.root, &folder.root) {
        Some(inside) => (project, paths::join(&inside, &name)),
        None => (folder, name.into_owned()),
    };

    let mut tree = walk::walk(job, &target.root, &Options::default())?;
    // It may be new, or lie where skills are not looked for.
    if !tree.folders.iter().any(|folder| folder.main == path) {
        tree.loose.retain(|loose| *loose != path);
        tree.folders.push(SkillFolder { main: path.clone(), ..SkillFolder::default() });
    }
    let source = Source::of_main(&path, params.text.clone().into_bytes());
    let collection = Collection::gather(target, tree, source.as_ref().ok())?;
    let skill = collection.skills.iter().find(|skill| skill.path == path);
    let skill = skill.ok_or_else(|| Error::internal("the unsaved skill was lost"))?;
    let mut defects = Inspector::new(&collection, params.profile).main_file(skill, &source).defects;
    settle(&mut defects, &suppressions);
    Ok(CheckedText::builder().defects(defects).build())
}

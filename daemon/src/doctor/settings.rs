//! Whether the team's and the user's settings can be read.

use std::collections::BTreeMap;
use std::path::Path;

use docket_core::job::Job;
use docket_core::model::Profile;
use docket_core::settings;
use docket_proto::doctor::{Check, Subject};
use docket_proto::{Result, project_root};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProfileNames {
    models: BTreeMap<String, IgnoredAny>,
}

pub fn check(job: &Job, folder: &Path) -> Vec<Check> {
    let root = job.checkout(folder).map(|it| it.root.clone()).or_else(|_| project_root(folder));
    let files = [root.and_then(|root| of_team(job, &root)), of_user(job)].into_iter();
    let mut checks: Vec<_> = files
        .flat_map(|it| it.unwrap_or_else(|error| vec![Subject::Settings.failed(error)]))
        .collect();
    if checks.is_empty() {
        checks.push(Subject::Settings.ok("there are none, so the defaults apply"));
    }
    checks
}

fn of_team(job: &Job, root: &Path) -> Result<Vec<Check>> {
    job.team_settings(root)?;
    Ok(readable(&root.join(settings::TEAM_FILE)))
}

fn of_user(job: &Job) -> Result<Vec<Check>> {
    let path = job.home().config();
    let ProfileNames { models } = settings::read(&path)?;
    let mut errors: Vec<_> = models.keys().filter_map(|it| Profile::load(job, it).err()).collect();
    errors.dedup();
    // A profile matters only to a command that names it, and its key may be set only then.
    let unusable = errors.into_iter().map(|it| Subject::Settings.warning(it.message, it.hint));
    Ok(if unusable.len() > 0 { unusable.collect() } else { readable(&path) })
}

fn readable(path: &Path) -> Vec<Check> {
    Vec::from_iter(path.exists().then(|| Subject::Settings.ok(path.display().to_string())))
}

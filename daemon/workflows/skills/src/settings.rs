//! The `[skills]` table of the user's config, or of a file that the user names in its place.

use std::path::{Path, PathBuf};

use docket_core::job::Job;
use docket_core::settings;
use docket_proto::skills::{Dynamic, Mode, Preferences, PreferencesParams, Rule};
use docket_proto::{Error, Result};
use glob::Pattern;
use serde::{Deserialize, Deserializer, de};

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    skills: Settings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub suppress: Vec<Suppression>,
    mode: Option<Mode>,
    out: Option<PathBuf>,
    exclude: Option<Vec<String>>,
    dynamic: Option<Dynamic>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suppression {
    pub rule: Rule,
    #[serde(deserialize_with = "pattern")]
    pub path: Pattern,
    /// Required, for whoever reads the file.
    #[serde(rename = "reason")]
    _reason: String,
}

impl Settings {
    pub fn load(job: &Job, base: &Path, named: Option<&Path>) -> Result<Self> {
        let named = named.map(|path| base.join(path));
        if let Some(path) = &named {
            path.metadata().map_err(|cause| Error::io("read", path, &cause))?;
        }
        settings::read(&named.unwrap_or_else(|| job.home().config())).map(|file: File| file.skills)
    }
}

pub fn preferences(job: &Job, params: &PreferencesParams) -> Result<Preferences> {
    let settings = Settings::load(job, &params.root, params.config.as_deref())?;
    Ok(Preferences::builder()
        .maybe_mode(settings.mode)
        .maybe_out(settings.out)
        .maybe_exclude(settings.exclude)
        .maybe_dynamic(settings.dynamic)
        .build())
}

fn pattern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Pattern, D::Error> {
    Pattern::new(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}

//! The audit's sections of the team's settings.

use std::path::Path;

use docket_core::job::LocalJob;
use docket_core::settings::Section;
use docket_proto::Result;
use serde::{Deserialize, Serialize};

use crate::triage;

/// Its fingerprint decides whether triage must be done again.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub audit: Settings,
    pub triage: triage::Settings,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Further logins whose `[AUDIT]` markers count.
    pub trusted: Vec<String>,
    /// For each issue that is filed.
    #[serde(skip_serializing)]
    pub labels: Option<Vec<String>>,
}

impl Section for Settings {
    const NAME: &str = "audit";
}

impl Section for triage::Settings {
    const NAME: &str = "triage";
}

impl Config {
    pub fn load(job: &LocalJob, root: &Path) -> Result<Self> {
        let team = job.team_settings(root)?;
        Ok(Self { audit: team.section()?, triage: team.section()? })
    }
}

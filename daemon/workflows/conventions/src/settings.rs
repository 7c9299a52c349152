//! The `[conventions]` section of the team's settings.

use std::path::Path;

use docket_core::job::LocalJob;
use docket_core::settings::Section;
use docket_proto::Result;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The files that get the managed block.
    write_to: Vec<InstructionFile>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { write_to: vec![InstructionFile::Claude] }
    }
}

impl Section for Settings {
    const NAME: &str = "conventions";
}

/// A file at the project's root that agents read.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum InstructionFile {
    #[serde(rename = "CLAUDE.md")]
    Claude,
    #[serde(rename = "AGENTS.md")]
    Agents,
}

impl InstructionFile {
    pub const ALL: [Self; 2] = [Self::Claude, Self::Agents];

    /// Those that the team wants the managed block in.
    pub fn chosen(job: &LocalJob, root: &Path) -> Result<Vec<Self>> {
        Ok(job.team_settings(root)?.section::<Settings>()?.write_to)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "CLAUDE.md",
            Self::Agents => "AGENTS.md",
        }
    }
}

//! The debt that an earlier report knew of.

use std::collections::HashSet;
use std::path::Path;

use docket_base::read;
use docket_proto::{Classification, Confidence, Error, ErrorCode, Finding, Result};
use serde::Deserialize;

const SIZE_LIMIT: u64 = 256 << 20;

pub struct Baseline(HashSet<String>);

/// What every release's `audit --json` and `list --json` hold.
#[derive(Deserialize)]
struct Document {
    findings: Vec<Known>,
}

#[derive(Deserialize)]
struct Known {
    id: String,
    #[serde(default)]
    aliases: Vec<String>,
    classification: Classification,
    confidence: Option<Confidence>,
    #[serde(default)]
    pending: bool,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let hint = "Make one with `docket audit all REPORT.json`.";
        let text = read::text(path, SIZE_LIMIT)
            .map_err(|cause| Error::io("read", path, &cause).with_hint(hint))?;
        let Document { findings } = serde_json::from_str(&text).map_err(|cause| {
            Error::new(
                ErrorCode::BadFile,
                format!("{} is not an audit's JSON: {cause}", path.display()),
                hint,
            )
        })?;
        let was_owed = |it: &Known| {
            it.classification == Classification::Valid
                && it.confidence != Some(Confidence::Low)
                && !it.pending
        };
        Ok(Self(
            findings
                .into_iter()
                .filter(was_owed)
                .flat_map(|it| it.aliases.into_iter().chain([it.id]))
                .collect(),
        ))
    }

    /// The ids of those that are owed now, and were not then.
    pub fn lacking(&self, findings: &[Finding]) -> Vec<String> {
        let new =
            findings.iter().filter(|it| it.is_owed() && !it.ids().any(|id| self.0.contains(id)));
        new.map(|it| it.id.clone()).collect()
    }
}

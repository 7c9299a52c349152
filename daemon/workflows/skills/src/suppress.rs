//! The defects that the user has chosen not to hear of.

use std::collections::HashSet;
use std::path::Path;

use docket_base::read;
use docket_proto::skills::{Baseline, Defect};
use docket_proto::{Error, ErrorCode, Result};
use glob::MatchOptions;

use super::settings::Suppression;

const BASELINE_LIMIT: u64 = 64 << 20;

pub struct Suppressions {
    entries: Vec<Suppression>,
    known: HashSet<String>,
}

impl Suppressions {
    pub fn load(entries: Vec<Suppression>, baseline: Option<&Path>) -> Result<Self> {
        let baseline = baseline.map(read_baseline).transpose()?;
        let known = baseline.into_iter().flat_map(|it| it.defects).map(|it| it.fingerprint);
        Ok(Self { entries, known: known.collect() })
    }

    pub fn covers(&self, defect: &Defect) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let fits = |entry: &Suppression| {
            entry.rule == defect.rule && entry.path.matches_with(&defect.file, options)
        };
        self.known.contains(&defect.fingerprint) || self.entries.iter().any(fits)
    }
}

fn read_baseline(path: &Path) -> Result<Baseline> {
    let hint = "Make one with `docket skills check TARGET --write-baseline FILE`.";
    let text = read::text(path, BASELINE_LIMIT)
        .map_err(|cause| Error::io("read", path, &cause).with_hint(hint))?;
    let cause = match serde_json::from_str::<Baseline>(&text) {
        Ok(baseline) if baseline.schema_version == Baseline::VERSION => return Ok(baseline),
        Ok(baseline) => format!("its version is {}", baseline.schema_version),
        Err(cause) => cause.to_string(),
    };
    let message = format!("{} is not a baseline that docket can read: {cause}", path.display());
    Err(Error::new(ErrorCode::BadFile, message, hint))
}

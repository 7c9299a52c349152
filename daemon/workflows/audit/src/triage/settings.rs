//! What a team can add to the built-in rules.

use std::collections::BTreeMap;

use docket_proto::Severity;
use serde::{Deserialize, Serialize};

/// A team's additions to the built-in rules: the `[triage]` table of `.docket/config.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Literal text that always marks a deferral, as the stock phrases do.
    pub phrases: Vec<String>,
    /// Logins of bots, with or without `[bot]`.
    pub bots: Vec<String>,
    /// What a marker at the start of a comment means, such as `P2 = "critical"`.
    pub severities: BTreeMap<String, Severity>,
}

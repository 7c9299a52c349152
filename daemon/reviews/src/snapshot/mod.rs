//! Snapshots: one `pr_N.json` for each pull request, from which an audit can run alone.

mod import;
mod write;

pub use self::import::{import, import_again};
pub use self::write::{write_coverage, write_pull};

/// Stands beside the snapshots of an index that lacks older pull requests.
const PARTIAL_FILE: &str = "partial.json";

#[derive(serde::Serialize, serde::Deserialize)]
struct Partial {
    /// Every pull request active since then was read.
    since: crate::pull::shape::Time,
    unread_pulls: u64,
}

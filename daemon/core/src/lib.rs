//! What every workflow stands on: requests and routing, the index, git, watching, settings,
//! language models and the trait [`findings::FindingSource`]. It knows no workflow, and not GitHub.

pub mod files;
pub mod findings;
pub mod git;
pub mod http;
pub mod index;
pub mod job;
pub mod lines;
pub mod memo;
pub mod model;
pub mod parallel;
pub mod router;
pub mod schedule;
pub mod settings;
pub mod stamp;
pub mod watch;

#[cfg(test)]
#[path = "../../../tests/support/fuzz.rs"]
mod fuzz;

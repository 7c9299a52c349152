//! Pull requests as values, and how they get into the index: which repository a clone belongs to,
//! syncs and snapshots. Only [`github`] talks to GitHub, and nothing here knows findings.

pub mod collection;
pub mod github;
pub mod known;
pub mod pull;
pub mod repository;
pub mod search;
pub mod snapshot;
pub mod sync;
pub mod upkeep;
pub mod warnings;

#[cfg(test)]
#[path = "../../../tests/support/fuzz.rs"]
mod fuzz;

//! Gates: one cumulative record of findings across review rounds.
//!
//! A submission passes through `input`, `submission` (with `outcome` and `strays`), `update` (with
//! `identity` and `title`), `verdict` and `entry`. All of these are pure; `store` alone touches the disk.

mod conversation;
mod decide;
mod entry;
mod export;
mod identity;
mod input;
mod listing;
mod load;
mod outcome;
mod record;
mod refusal;
mod run;
mod store;
mod strays;
mod submission;
mod summary;
#[cfg(test)]
mod tests;
mod title;
mod update;
mod verdict;
mod verify;
mod vocabulary;
mod yaml;

use docket_core::job::LocalJob;
use docket_core::router::Router;
use docket_proto::Json;
use docket_proto::gates::{SchemaParams, submission_schema};

pub use self::listing::Runs;
pub use self::load::{debt_question, load};

/// The name under which orchestrators expect a gate's record to have been kept.
const SKILL: &str = "woos-review-context";

/// All but [`load`], which needs another workflow's findings and so is routed by the daemon.
pub fn routes(router: &mut Router) {
    router.on(record::record).on(verify::verify).on(decide::decide).on(listing::list);
    router.on(|_: &LocalJob, _: &SchemaParams| Ok(Json(submission_schema())));
}

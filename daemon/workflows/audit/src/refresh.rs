//! Keeps a clone's findings current in the background. It only ever reads from GitHub.

use std::collections::BTreeSet;
use std::path::Path;

use docket_core::job::Job;
use docket_proto::Result;
use docket_reviews::github::{self, InTurn, Plan};
use docket_reviews::repository;

use super::indexed::Indexed;
use crate::config::Config;

const PULLS_REREAD_A_ROUND: usize = 20;

/// A repository that nobody has synced by hand stays unsynced, whatever hooks run in it.
pub fn refresh(job: &Job, root: &Path, timer_round: Option<usize>) -> Result<()> {
    let checkout = job.checkout(root)?;
    let config = Config::load(job, &checkout.root)?;
    // First, so that the next question is quick even if GitHub is slow or away.
    let indexed = Indexed::open(job, &checkout, &config, None)?;
    indexed.under(None)?;
    let Some(address) = repository::synced_address(job, &checkout)? else { return Ok(()) };

    let reread = timer_round.map(|round| behind_open_findings(&indexed, round)).transpose()?;
    drop(indexed);
    let in_turn = timer_round.map(|_| InTurn::Next(PULLS_REREAD_A_ROUND));
    let plan = Plan { reread: reread.unwrap_or_default(), in_turn, ..Plan::default() };
    github::sync(job, &address, &plan)?;
    Indexed::open(job, &checkout, &config, None).map(drop)
}

/// Resolving a thread does not move `updatedAt`, so these come round sooner than the rest of history.
fn behind_open_findings(indexed: &Indexed<'_>, round: usize) -> Result<Vec<u64>> {
    let mut numbers = BTreeSet::new();
    for checked in indexed.under(None)?.iter().filter(|checked| checked.finding.is_open()) {
        if indexed.view_of(checked.pull())?.collection.snapshots.is_none() {
            numbers.extend(checked.pulls());
        }
    }
    let numbers: Vec<_> = numbers.into_iter().collect();
    Ok(numbers.chunks(PULLS_REREAD_A_ROUND).cycle().nth(round).unwrap_or_default().to_vec())
}

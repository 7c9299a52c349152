//! `sync.run` and `sync.state`

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_core::router::Router;
use docket_proto::{Result, SyncParams, SyncState, SyncStateParams, Synced, start_of_day};
use jiff::Timestamp;

use crate::collection::Collection;
use crate::github::{self, InTurn, Plan};
use crate::repository::{address, collections, settle_on};
use crate::warnings::{self, failed_sync};

pub fn routes(router: &mut Router) {
    router.on(sync);
    router.on(|job: &Job, params: &SyncStateParams| state(job, &job.checkout(&params.root)?));
}

fn sync(job: &Job, params: &SyncParams) -> Result<Synced> {
    let checkout = job.checkout(&params.root)?;
    let address = address(job, &checkout, params.repo.as_deref())?;
    let now = job.now()?;
    let start = params.period.map(|period| start_of_day(period.start(now)));
    let start = start.or(params.full.then_some(Timestamp::UNIX_EPOCH));
    let in_turn =
        params.full.then(|| params.limit.map_or(InTurn::All, |it| InTurn::Next(it as usize)));
    let report = github::sync(job, &address, &Plan { start, in_turn, ..Plan::default() })?;
    job.note_use(&checkout.root);

    let collection = settle_on(job, &checkout, &address, params.repo.is_some())?;
    collection.iter().try_for_each(|it| crate::search::prepare(job, it.id))?;
    let mut warnings = job.index.take_notices();
    warnings.extend(collection.iter().flat_map(warnings::of_collection));
    warnings.extend(
        report.failure.as_ref().map(|failure| failed_sync(failure, collection.as_ref(), now)),
    );
    Ok(Synced::builder()
        .complete(
            report.failure.is_none() && collection.iter().all(|it| it.upkeep.unread.is_empty()),
        )
        .pulls_read(report.pulls_read)
        .requests(report.requests)
        .points(report.points)
        .coverage(collection.as_ref().map(Collection::coverage).unwrap_or_default())
        .warnings(warnings)
        .build())
}

pub fn state(job: &Job, checkout: &Checkout<'_>) -> Result<SyncState> {
    let collections = collections(job, checkout, None)?;
    Ok(SyncState::builder()
        .running(collections.iter().any(|collection| github::is_syncing(job, collection.id)))
        .coverage(collections.iter().map(Collection::coverage).collect())
        .build())
}

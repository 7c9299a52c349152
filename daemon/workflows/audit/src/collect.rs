//! Gets the threads of an audit's period into the index, from GitHub or from snapshots.

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{AuditParams, Error, ErrorCode, Result};
use docket_reviews::collection::Collected;
use docket_reviews::github::{self, Plan};
use docket_reviews::repository::{address, settle_on};
use docket_reviews::snapshot;
use docket_reviews::warnings::{failed_sync, index_age};
use jiff::{SignedDuration, Timestamp};

/// An audit does not sync again within this time.
const FRESH_FOR: SignedDuration = SignedDuration::from_mins(1);

/// Makes sure that the index holds everything since `start`, or says why it does not.
pub fn for_audit(
    job: &Job,
    checkout: &Checkout<'_>,
    params: &AuditParams,
    start: Timestamp,
) -> Result<Collected> {
    if params.publish.is_some() && (params.offline || params.from.is_some()) {
        let message = "only an audit that has just synced may write to GitHub";
        return Err(Error::new(ErrorCode::Usage, message, "Leave out `--offline` and `--from`."));
    }
    if let Some(folder) = &params.from {
        return snapshot::import(job, checkout, &params.root.join(folder), start);
    }
    let address = match address(job, checkout, params.repo.as_deref()) {
        Err(error) if error.code == ErrorCode::NoRemote && params.publish.is_none() => {
            return snapshot::import_again(job, checkout, start)?.ok_or(error);
        }
        address => address?,
    };
    let now = job.now()?;
    let mut report = github::Report::default();
    if !params.offline {
        // What is written to GitHub, or passes a build, must rest on what is there now.
        let recently =
            now.checked_sub(FRESH_FOR).ok().filter(|_| params.publish.is_none() && !params.fresh);
        let unless_synced = recently.map(|since| since..=now);
        report = github::sync(
            job,
            &address,
            &Plan { start: Some(start), unless_synced, ..Plan::default() },
        )?;
        job.note_use(&checkout.root);
    }
    let collection = settle_on(job, checkout, &address, params.repo.is_some())?;
    if params.offline
        && params.repo.is_none()
        && collection.is_none()
        && let Some(imported) = snapshot::import_again(job, checkout, start)?
    {
        return Ok(imported);
    }

    let is_covered = collection.as_ref().is_some_and(|collection| collection.covers(start));
    let mut warnings = Vec::new();
    match &report.failure {
        Some(failure) => warnings.push(failed_sync(failure, collection.as_ref(), now)),
        None if !is_covered => warnings.push(format!(
            "This period is not fully synced, so findings may be missing. {} `docket sync {}` reads the rest.",
            index_age(collection.as_ref(), now),
            params.period,
        )),
        None => {}
    }
    Ok(Collected { collection, complete: is_covered && report.failure.is_none(), warnings })
}

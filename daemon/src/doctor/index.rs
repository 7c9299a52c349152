//! How much of a clone's reviews is indexed, and how fresh that is.

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::doctor::{Check, Subject};
use docket_proto::{ErrorCode, Result, age, counted};
use docket_reviews::collection::{Collection, Name};
use docket_reviews::github::Address;
use jiff::{SignedDuration, Timestamp};

const STALE_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);

pub fn check(job: &Job, checkout: &Checkout<'_>, address: Option<&Address>) -> Vec<Check> {
    read(job, checkout, address).unwrap_or_else(|mut error| {
        // Its own hint is to try again, but only a failed request sets an index aside.
        if error.code == ErrorCode::DamagedIndex {
            error.hint = "Run `docket sync`, which sets it aside and fills a new one.".into();
        }
        vec![Subject::Index.failed(error)]
    })
}

/// Unlike a listing, this does not count as a use of the clone, which would start refreshes.
fn read(job: &Job, checkout: &Checkout<'_>, address: Option<&Address>) -> Result<Vec<Check>> {
    let (reader, now) = (job.index.read()?, job.now()?);
    let mut checks = Vec::new();
    if let Some(address) = address {
        let chosen = Name::ChosenFor(&checkout.common_dir).find(&reader)?;
        match chosen.or(Name::Address(&address.key()).find(&reader)?) {
            Some(collection) => checks.extend(of_sync(&collection, address, now)),
            None => checks.push(
                Subject::Index
                    .warning(format!("{address} was never synced"), "Run `docket audit all`."),
            ),
        }
    }
    let imported = Name::ImportedInto(&checkout.common_dir).find(&reader)?;
    checks.extend(imported.and_then(|collection| {
        let pulls = counted(collection.merged_indexed, "merged pull request");
        Some(Subject::Index.ok(format!("{pulls} from {}", collection.snapshots?.display())))
    }));
    Ok(checks)
}

fn of_sync(collection: &Collection, address: &Address, now: Timestamp) -> Vec<Check> {
    let coverage = collection.coverage();
    let name = coverage.repository.unwrap_or_else(|| address.to_string());
    let Some(synced_at) = coverage.synced_at else {
        let message = format!("the first sync of {name} has not finished");
        return vec![Subject::Index.warning(message, "`docket sync` goes on with it.")];
    };
    let pulls = counted(coverage.merged_pulls, "merged pull request");
    let held = format!("{pulls} of {name}, synced {}", age(synced_at, now));
    let mut checks = vec![if now.duration_since(synced_at) > STALE_AFTER {
        Subject::Index.warning(held, "Run `docket sync`.")
    } else {
        Subject::Index.ok(held)
    }];
    if coverage.unread_pulls > 0 {
        let message =
            format!("{} never read", counted(coverage.unread_pulls, "older pull request"));
        checks.push(Subject::Index.warning(message, "Run `docket audit all`."));
    }
    if collection.lacks_issues {
        let message = "the last sync could not read issues, so tickets are not checked";
        checks.push(Subject::Token.warning(message, "Give the token read access to issues."));
    }
    checks
}

//! Checks what only the daemon can: the remote, the token, the settings and the index.

mod index;
mod settings;
mod token;

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_core::router::Router;
use docket_proto::Result;
use docket_proto::doctor::{Check, Diagnosis, DoctorParams, Subject};
use docket_reviews::collection::Name;
use docket_reviews::github::{Address, GITHUB_COM};

pub fn routes(router: &mut Router) {
    router.on(check);
}

fn check(job: &Job, params: &DoctorParams) -> Result<Diagnosis> {
    // What is wrong with git or the clone is for the client to tell, as it needs no daemon for it.
    let checkout = job.checkout(&params.root).ok();
    let (remote, address) = match &checkout {
        Some(checkout) => remote(job, checkout),
        None => (Subject::Remote.note("not checked without a clone"), None),
    };
    let default_host = job.environment.get("GH_HOST").unwrap_or(GITHUB_COM);
    let host = address.as_ref().map_or(default_host, |address| &address.host);

    let mut checks = vec![remote, token::check(job, host, address.as_ref(), params.offline)];
    checks.extend(settings::check(job, &params.root));
    if let Some(checkout) = &checkout {
        checks.extend(index::check(job, checkout, address.as_ref()));
    }
    Ok(Diagnosis::builder().checks(checks).build())
}

/// With the repository that a sync would read.
fn remote(job: &Job, checkout: &Checkout<'_>) -> (Check, Option<Address>) {
    if let Some(chosen) = chosen(job, checkout) {
        let message = format!("{}/{chosen}, as last chosen with `--repo`", chosen.host);
        return (Subject::Remote.ok(message), Some(chosen));
    }
    let check = match checkout.remote_url().map(|url| url.map(|it| Address::from_remote(job, &it)))
    {
        Ok(Some(Ok(address))) => {
            return (Subject::Remote.ok(format!("{}/{address}", address.host)), Some(address));
        }
        // Snapshots and the file workflows need no remote.
        Ok(Some(Err(error))) => Subject::Remote.warning(error.message, error.hint),
        Ok(None) => Subject::Remote.warning(
            "there is none named origin, so nothing can be synced",
            "Add one with `git remote add origin URL`, or audit with `--repo OWNER/NAME`.",
        ),
        Err(error) => Subject::Remote.failed(error),
    };
    (check, None)
}

/// An index that cannot be read is reported by its own check.
fn chosen(job: &Job, checkout: &Checkout<'_>) -> Option<Address> {
    let collection = Name::ChosenFor(&checkout.common_dir).find(&job.index.read().ok()?).ok()??;
    Address::from_argument(&collection.address()?, || GITHUB_COM.into()).ok()
}

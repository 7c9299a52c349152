//! Which repository a clone belongs to, and so which collections answer for it.

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Error, ErrorCode, Result};

use crate::collection::{Collection, Name};
use crate::github::{self, Address};

/// The collections that `list` and `show` read: GitHub's first, then the last import.
pub fn collections(
    job: &Job,
    checkout: &Checkout<'_>,
    repo: Option<&str>,
) -> Result<Vec<Collection>> {
    let reader = job.index.read()?;
    let by_address = || match address(job, checkout, repo) {
        Err(error) if error.code == ErrorCode::NoRemote => Ok(None),
        address => Name::Address(&address?.key()).find(&reader),
    };
    if repo.is_some() {
        return Ok(by_address()?.into_iter().collect());
    }
    let chosen = Name::ChosenFor(&checkout.common_dir).find(&reader)?;
    let synced = match chosen.map_or_else(by_address, |it| Ok(Some(it)))? {
        None => under_another_name(job, checkout)?,
        found => found,
    };
    if synced.is_some() {
        job.note_use(&checkout.root);
    }
    Ok(synced.into_iter().chain(Name::ImportedInto(&checkout.common_dir).find(&reader)?).collect())
}

/// What was last synced in this clone, if its remote now has a name that no sync has seen.
pub fn under_another_name(job: &Job, checkout: &Checkout<'_>) -> Result<Option<Collection>> {
    let reader = job.index.read()?;
    let Ok(address) = address(job, checkout, None) else { return Ok(None) };
    let known = [
        Name::Address(&address.key()).find(&reader)?,
        Name::ChosenFor(&checkout.common_dir).find(&reader)?,
    ];
    if known.iter().any(Option::is_some) {
        return Ok(None);
    }
    let mut own = Vec::new();
    for collection in
        Collection::all(&reader)?.into_iter().filter(|it| it.host.as_ref() == Some(&address.host))
    {
        let clone = collection.last_clone(&reader)?.and_then(|root| job.checkout(&root).ok());
        own.extend(
            clone.is_some_and(|it| it.common_dir == checkout.common_dir).then_some(collection),
        );
    }
    Ok(own.into_iter().max_by_key(|it| it.watermarks.synced_at))
}

/// Where the clone's threads were last synced from, if they ever were.
pub fn synced_address(job: &Job, checkout: &Checkout<'_>) -> Result<Option<Address>> {
    let reader = job.index.read()?;
    let chosen = Name::ChosenFor(&checkout.common_dir).find(&reader)?.and_then(|it| it.address());
    match address(job, checkout, chosen.as_deref()) {
        Ok(address) => {
            let known = Name::Address(&address.key()).find(&reader)?;
            let was_synced = known.is_some_and(|it| it.watermarks.asked_since.is_some());
            Ok(Some(address).filter(|_| chosen.is_some() || was_synced))
        }
        Err(error) if error.code != ErrorCode::NoRemote => Err(error),
        _ => Ok(None),
    }
}

pub fn address(job: &Job, checkout: &Checkout<'_>, repo: Option<&str>) -> Result<Address> {
    let from_remote = || {
        let hint = "Add one with `git remote add origin URL`, name the repository with \
                    `--repo OWNER/NAME`, or audit snapshots with `--from DIR`.";
        let missing =
            || Error::new(ErrorCode::NoRemote, "this repository has no remote named origin", hint);
        Address::from_remote(job, &checkout.remote_url()?.ok_or_else(missing)?)
    };
    let default_host = || match (from_remote(), job.environment.get("GH_HOST")) {
        (Ok(remote), _) => remote.host,
        (Err(_), named) => named.unwrap_or(github::GITHUB_COM).into(),
    };
    repo.map_or_else(from_remote, |repo| Address::from_argument(repo, default_host))
}

pub fn indexed_at(job: &Job, address: &Address) -> Result<Option<Collection>> {
    Name::Address(&address.key()).find(&job.index.read()?)
}

/// The collection at `address`. One chosen with `--repo` is remembered, so that `list` follows.
pub fn settle_on(
    job: &Job,
    checkout: &Checkout<'_>,
    address: &Address,
    was_chosen: bool,
) -> Result<Option<Collection>> {
    let reader = job.index.read()?;
    let collection = Name::Address(&address.key()).find(&reader)?;
    let choice = Name::ChosenFor(&checkout.common_dir);
    let chosen = collection.as_ref().map(|collection| collection.id).filter(|_| was_chosen);
    if collection.is_some() && choice.find(&reader)?.map(|before| before.id) != chosen {
        job.index.write(|writer| choice.bind(writer, chosen))?;
        job.note_index_change();
    }
    collection.iter().try_for_each(|it| it.note_clone(&job.index, &checkout.root))?;
    Ok(collection)
}

//! Brings the collection of the repository at an address up to date.

use docket_core::job::{Job, Turn, Work};
use docket_proto::{Error, ErrorCode, Result};
use jiff::Timestamp;

use super::Address;
use super::client::Client;
use super::identity::Identity;
use super::session::{Ending, Session};
use crate::collection::{Collection, Name};

/// What a sync reads besides what has changed.
#[derive(Default)]
pub struct Plan {
    /// How far back. By default, as far as was asked before, or all the way the first time.
    pub start: Option<Timestamp>,
    /// Do nothing if the period was synced within these times.
    pub unless_synced: Option<std::ops::RangeInclusive<Timestamp>>,
    /// Issues of any age, not just the period's.
    pub all_issues: bool,
    /// Pull requests to read again although they seem unchanged.
    pub reread: Vec<u64>,
    pub in_turn: Option<InTurn>,
}

/// How much of all that is stored is read again.
#[derive(Clone, Copy, PartialEq)]
pub enum InTurn {
    All,
    /// So many pull requests, from where the last such sync stopped.
    Next(usize),
}

#[derive(Default)]
pub struct Report {
    /// Why the sync stopped early. What it had read is stored.
    pub failure: Option<Error>,
    pub pulls_read: u64,
    pub requests: u64,
    pub points: u64,
}

impl Plan {
    fn is_met_by(&self, collection: &Collection) -> bool {
        let synced = self.unless_synced.as_ref().zip(collection.watermarks.synced_at);
        synced.is_some_and(|(recent, at)| recent.contains(&at))
            && collection.covers(self.start.unwrap_or_default())
    }
}

/// The right to sync one collection. Subscribers hear of its start and of its end.
struct SyncTurn<'a> {
    job: &'a Job,
    turn: Option<Turn<'a>>,
}

impl<'a> SyncTurn<'a> {
    fn work(collection: u64) -> Work {
        Work("sync", collection)
    }

    fn take(job: &'a Job, collection: u64) -> Result<Self> {
        let turn = Some(job.take_turn(Self::work(collection))?);
        job.note_index_change();
        Ok(Self { job, turn })
    }
}

impl Drop for SyncTurn<'_> {
    fn drop(&mut self) {
        // First, or a subscriber could look while the sync still seems to run.
        drop(self.turn.take());
        self.job.note_index_change();
    }
}

pub fn is_syncing(job: &Job, collection: u64) -> bool {
    job.is_under_way(SyncTurn::work(collection))
}

pub fn sync(job: &Job, address: &Address, plan: &Plan) -> Result<Report> {
    let known = Name::Address(&address.key()).find(&job.index.read()?)?;
    if known.is_some_and(|known| plan.is_met_by(&known)) {
        return Ok(Report::default());
    }
    let mut client = Client::connect(job, &address.host)?;
    let report = sync_with(job, &mut client, address, plan)?;
    let Report { pulls_read, requests, points, .. } = report;
    let failure = report.failure.as_ref().map(|error| &error.message);
    tracing::info!(%address, pulls_read, requests, points, failure, "synced");
    Ok(report)
}

pub fn sync_with(
    job: &Job,
    client: &mut Client<'_>,
    address: &Address,
    plan: &Plan,
) -> Result<Report> {
    let mut report = Report::default();
    let mut attempt = |client: &mut Client<'_>, id| {
        let _turn = SyncTurn::take(job, id)?;
        let collection = Collection::load(&job.index.read()?, id)?;
        // The sync that this one waited for may have done the work.
        if plan.is_met_by(&collection) {
            return Ok(Ending::Finished);
        }
        Session::new(job, client, collection, &mut report).run(address, plan)
    };
    let mut attempts = || {
        let known = Name::Address(&address.key()).find(&job.index.read()?)?;
        if let Some(known) = known
            && attempt(client, known.id)? == Ending::Finished
        {
            return Ok(());
        }
        let id = identify(job, client, address)?;
        match attempt(client, id)? {
            Ending::Finished => Ok(()),
            Ending::OtherRepository => Err(client.unknown_repository(&address.to_string())),
        }
    };
    match attempts() {
        Err(error) if error.code == ErrorCode::Unreachable => report.failure = Some(error),
        outcome => outcome?,
    }
    Ok(Report { requests: client.requests, points: client.points, ..report })
}

/// The collection at `address`, which is made if there is none.
pub fn collection_at(job: &Job, client: &mut Client<'_>, address: &Address) -> Result<Collection> {
    match Name::Address(&address.key()).find(&job.index.read()?)? {
        Some(known) => Ok(known),
        None => {
            identify(job, client, address).and_then(|id| Collection::load(&job.index.read()?, id))
        }
    }
}

/// Reads one pull request again, and nothing else.
pub fn sync_one(job: &Job, client: &mut Client<'_>, collection: u64, number: u64) -> Result<()> {
    let _turn = SyncTurn::take(job, collection)?;
    let collection = Collection::load(&job.index.read()?, collection)?;
    Session::new(job, client, collection, &mut Report::default()).read_alone(number)
}

/// Asks GitHub what `address` means, and files the answer under the repository's lasting id.
fn identify(job: &Job, client: &mut Client<'_>, address: &Address) -> Result<u64> {
    let identity = Identity::fetch(client, address)?;
    let Identity { id, name_with_owner, .. } = identity.home_of_pulls();
    let node = Name::Node { host: &address.host, id };
    let found = job.index.write(|writer| node.find_or_create(writer))?;

    let _turn = SyncTurn::take(job, found.id)?;
    job.index.write(|writer| {
        let (name, node_id) = (Some(name_with_owner.clone()), Some(id.clone()));
        let host = Some(address.host.clone());
        Collection { host, name, node_id, ..Collection::load(writer, found.id)? }.save(writer)?;
        Name::Address(&address.key()).bind(writer, Some(found.id))
    })?;
    Ok(found.id)
}

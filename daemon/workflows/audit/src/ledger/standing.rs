//! Whether what the ledger points at still stands at HEAD: a line, or a commit.
//!
//! Lists need this and must stay quick, so each answer is kept for its commit.

use std::collections::HashMap;

use docket_core::git::Checkout;
use docket_core::git::objects::Objects;
use docket_core::index::{Read, Table, Writer, fingerprint};
use docket_core::job::Job;
use docket_proto::Result;
use serde::{Deserialize, Serialize};

use crate::validate::{History, Pin, Place};

/// By HEAD and the mark's fingerprint, with that of what the clone lacked.
const STANDINGS: Table<(&str, u64), (u64, Standing)> = Table::new("derived/standings");

#[derive(Clone, Copy, Serialize)]
pub enum Mark<'m> {
    Line(&'m Pin),
    Commit(&'m str),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Standing {
    At(Place),
    /// With where the line was, if its file is still there.
    Deleted(Option<Place>),
    InHead,
    RevertedBy(String),
    NotInHead,
    /// The clone is shallow, and the commit may lie beyond it.
    Unknown,
}

impl Standing {
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::At(place) | Self::Deleted(Some(place)) => Some(place),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Standings(HashMap<u64, Standing>);

impl Standings {
    pub fn of<'m>(
        job: &Job,
        checkout: &Checkout<'_>,
        marks: impl Iterator<Item = Mark<'m>>,
    ) -> Result<Self> {
        let mut marks = marks.peekable();
        let Some(head) = checkout.head.as_ref().filter(|_| marks.peek().is_some()) else {
            return Ok(Self::default());
        };
        let stored = job.index.read()?;
        let state = fingerprint(&(!checkout.is_whole).then(|| checkout.fetch_stamp()))?;
        let (mut known, mut unknown) = (HashMap::new(), HashMap::new());
        for mark in marks {
            let key = fingerprint(&mark)?;
            match stored.get(STANDINGS, (head, key))?.filter(|(then, _)| *then == state) {
                Some((_, standing)) => drop(known.insert(key, standing)),
                None => drop(unknown.insert(key, mark)),
            }
        }
        if !unknown.is_empty() {
            let found = look(job, checkout, head, &unknown)?;
            job.check_wanted()?;
            job.index.keep(found.len(), |writer| {
                found.iter().try_for_each(|(key, it)| {
                    writer.put(STANDINGS, (head, *key), &(state, it.clone()))
                })
            })?;
            known.extend(found);
        }
        Ok(Self(known))
    }

    /// `mark` must have been among those asked about.
    pub fn get(&self, mark: Mark<'_>) -> &Standing {
        fingerprint(&mark).ok().and_then(|key| self.0.get(&key)).unwrap_or(&Standing::NotInHead)
    }
}

pub fn forget_standings(writer: &Writer, head: &str) -> Result<()> {
    writer.clear(STANDINGS, (head, 0)..=(head, u64::MAX))
}

fn look(
    job: &Job,
    checkout: &Checkout<'_>,
    head: &str,
    marks: &HashMap<u64, Mark<'_>>,
) -> Result<Vec<(u64, Standing)>> {
    let open = if marks.values().any(|it| matches!(it, Mark::Commit(_))) {
        History::open
    } else {
        History::empty
    };
    let (history, mut objects) = (open(&job.index, checkout)?, Objects::new(checkout));
    let standings = marks.iter().map(|(&key, mark)| {
        job.check_wanted()?;
        let standing = match *mark {
            Mark::Line(pin) => match pin.follow(checkout, &mut objects)? {
                Some(place) => Standing::At(place),
                None => Standing::Deleted(pin.last_place(head, &mut objects)?),
            },
            Mark::Commit(oid) => match (history.undoer(oid), history.find(oid)) {
                (Some(revert), _) => Standing::RevertedBy(revert.oid.clone()),
                (None, Some(_)) => Standing::InHead,
                _ if checkout.is_shallow => Standing::Unknown,
                _ => Standing::NotInHead,
            },
        };
        Ok((key, standing))
    });
    standings.collect()
}

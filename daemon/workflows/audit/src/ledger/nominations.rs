//! The comments that the ledger keeps on the list, whatever triage makes of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use docket_core::index::fingerprint;
use docket_proto::Result;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Nominee {
    pub pull: u64,
    pub id: String,
    /// Only a person overrules a marker that settles the thread.
    pub even_if_settled: bool,
}

/// Those of one folder.
#[derive(Default)]
pub struct Nominees {
    all: BTreeSet<Nominee>,
    fingerprint: u64,
}

impl Nominees {
    pub fn new(all: BTreeSet<Nominee>) -> Result<Self> {
        Ok(Self { fingerprint: fingerprint(&all)?, all })
    }
}

/// Those of the decisions and those of the verdicts.
#[derive(Clone)]
pub struct Nominations(pub(super) [Arc<Nominees>; 2]);

impl Nominations {
    pub fn fingerprint(&self) -> [u64; 2] {
        self.0.each_ref().map(|nominees| nominees.fingerprint)
    }

    pub fn all(&self) -> BTreeSet<Nominee> {
        self.0.iter().flat_map(|nominees| nominees.all.iter().cloned()).collect()
    }

    pub fn of_pull(&self, pull: u64) -> impl Iterator<Item = &Nominee> {
        let first = Nominee { pull, id: String::new(), even_if_settled: false };
        let from_there = self.0.iter().map(move |nominees| nominees.all.range(first.clone()..));
        from_there.flat_map(move |rest| rest.take_while(move |nominee| nominee.pull == pull))
    }
}

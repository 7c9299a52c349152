//! Triage results in the index, kept for each version of a pull request.
//!
//! They depend on the team's settings, so clones share them exactly when their settings agree.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use docket_core::index::{LAST, Read, Reader, Table, Writer, fingerprint};
use docket_core::job::Job;
use docket_core::parallel;
use docket_proto::{Result, Stage};
use docket_reviews::collection::Collection;
use docket_reviews::pull::closing::{self, Closed};
use docket_reviews::pull::{Pull, State, references};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::candidate::Candidate;
use super::marker::{self, Markers};
use super::triage::{Reading, Triage, Unread};
use crate::config::Config;

/// By collection and the fingerprint of the settings.
const SETS: Table<(u64, u64), TriageSet> = Table::new("derived/triage_sets");
// The keys below start with the set's id.
const TRIAGED: Table<(u64, u64), Triaged> = Table::new("derived/triaged");
/// By the second of the merge, so that a short period reads only its own pull requests.
const TIMELINE: Table<(u64, i64, u64), Tally> = Table::new("derived/timeline");
/// The newest marker of each pull request that has one. Their maximum is the audit watermark.
const MARKED: Table<(u64, u64), Timestamp> = Table::new("derived/marked");
/// What a merged pull request's description has ever said it closes, or a tracker's key that it names; then that pull request. Nothing
/// is taken out, so that a finding is also checked again when an edit stops naming it.
const CLOSERS: Table<(u64, &str, u64), ()> = Table::new("derived/closers");

/// Where open pull requests stand on the timeline: in every period.
const OPEN: i64 = i64::MAX;
const PULLS_A_COMMIT: usize = 500;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TriageSet {
    pub id: u64,
    /// The last change of the collection that it reflects.
    sequence: u64,
}

#[derive(Serialize, Deserialize)]
struct Triaged {
    moment: i64,
    candidates: Vec<Candidate>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tally {
    pub number: u64,
    pub state: State,
    pub examined: u64,
    pub settled: u64,
    pub untrusted_markers: u64,
    pub unread: Unread,
}

/// A stored pull request without its settled threads. None for a closed one that had no threads.
pub fn unsettled_pull(
    source: &Reader,
    collection: &Collection,
    number: u64,
    config: &Config,
) -> Result<Option<(Pull, Markers)>> {
    let pull = collection
        .pull(source, number)?
        .filter(|pull| pull.state != State::Closed || !pull.threads.is_empty());
    Ok(pull.map(|mut pull| {
        let markers = Markers::settle(&mut pull, config);
        (pull, markers)
    }))
}

/// One pull request with its candidates, which are worked out now unless they are stored. None without any.
pub fn of_one(
    index: &Reader,
    collection: &Collection,
    number: u64,
    config: &Config,
) -> Result<Option<(Pull, Vec<Candidate>)>> {
    let current = TriageSet::stored(index, collection, config)?
        .filter(|it| it.sequence == collection.sequence);
    let stored = current.map(|set| set.candidates(index, number)).transpose()?;
    if stored.as_ref().is_some_and(Vec::is_empty) {
        return Ok(None);
    }
    Ok(unsettled_pull(index, collection, number, config)?.map(|(pull, markers)| {
        let read = || examine(&Triage::new(&config.triage), &pull, &markers).triaged.candidates;
        let candidates = stored.unwrap_or_else(read);
        (pull, candidates)
    }))
}

impl TriageSet {
    pub fn stored(
        index: &Reader,
        collection: &Collection,
        config: &Config,
    ) -> Result<Option<Self>> {
        index.get(SETS, (collection.id, fingerprint(config)?))
    }

    /// The set for `config`, once it has caught up with `collection` as `source` shows it.
    pub fn refresh(
        job: &Job,
        source: &Reader,
        collection: &Collection,
        config: &Config,
    ) -> Result<Self> {
        let key = (collection.id, fingerprint(config)?);
        let mut set = match source.get(SETS, key)? {
            Some(set) if set.sequence == collection.sequence => return Ok(set),
            Some(set) => set,
            None => Self { id: job.index.write(Writer::new_id)?, sequence: 0 },
        };
        let triage = Triage::new(&config.triage);
        let changes = collection.changes_since(source, set.sequence)?;
        for (round, chunk) in changes.chunks(PULLS_A_COMMIT).enumerate() {
            let done = AtomicUsize::new(round * PULLS_A_COMMIT);
            let results = parallel::map(chunk, |change| {
                job.advance(
                    Stage::Triage,
                    done.fetch_add(1, Ordering::Relaxed),
                    Some(changes.len()),
                )?;
                let found = unsettled_pull(source, collection, change.number, config)?;
                Ok((change.number, found.map(|(pull, markers)| examine(&triage, &pull, &markers))))
            })?;
            set.sequence = chunk.last().map_or(set.sequence, |it| it.sequence);
            job.index.keep(results.len(), |writer| {
                results
                    .iter()
                    .try_for_each(|(number, result)| set.store(writer, *number, result.as_ref()))?;
                writer.put(SETS, key, &set)
            })?;
        }
        if changes.is_empty() {
            set.sequence = collection.sequence;
            job.index.write(|writer| writer.put(SETS, key, &set))?;
        }
        Ok(set)
    }

    fn store(self, writer: &Writer, number: u64, result: Option<&Examined>) -> Result<()> {
        if let Some(old) = writer.get(TRIAGED, (self.id, number))? {
            writer.remove(TIMELINE, (self.id, old.moment, number))?;
            writer.remove(TRIAGED, (self.id, number))?;
            writer.remove(MARKED, (self.id, number))?;
        }
        let Some(Examined { triaged, tally, newest_marker, closes }) = result else {
            return Ok(());
        };
        closes.iter().try_for_each(|key| writer.put(CLOSERS, (self.id, key, number), &()))?;
        writer.put(TIMELINE, (self.id, triaged.moment, number), tally)?;
        writer.put(TRIAGED, (self.id, number), triaged)?;
        newest_marker.iter().try_for_each(|time| writer.put(MARKED, (self.id, number), time))
    }

    pub fn candidates(self, index: &impl Read, number: u64) -> Result<Vec<Candidate>> {
        Ok(index.get(TRIAGED, (self.id, number))?.map(|it| it.candidates).unwrap_or_default())
    }

    /// The pull requests that may close a finding of `pull`, whose findings have these ids and tickets.
    pub fn closers(
        self,
        index: &impl Read,
        pull: u64,
        ids: impl Iterator<Item = String>,
    ) -> Result<BTreeSet<u64>> {
        let mut numbers = BTreeSet::new();
        for key in ids.chain([pull.to_string()]) {
            let range = (self.id, key.as_str(), 0)..=(self.id, key.as_str(), u64::MAX);
            numbers.extend(index.scan(CLOSERS, range, |(_, _, number), ()| number)?);
        }
        Ok(numbers)
    }

    /// What any of `pulls` may close: findings' ids, tickets' keys, and for links the pull requests' numbers.
    pub fn closed_by(self, index: &impl Read, pulls: &BTreeSet<u64>) -> Result<Vec<String>> {
        let all = (self.id, "", 0)..=(self.id, LAST, u64::MAX);
        let keys = index.scan(CLOSERS, all, |(_, key, number), ()| {
            pulls.contains(&number).then(|| key.into())
        })?;
        Ok(keys.into_iter().flatten().collect())
    }

    pub fn tally(self, index: &impl Read, number: u64) -> Result<Option<Tally>> {
        let Some(triaged) = index.get(TRIAGED, (self.id, number))? else { return Ok(None) };
        index.get(TIMELINE, (self.id, triaged.moment, number))
    }

    /// The pull requests merged since `start`, and the open ones.
    pub fn tallies_since(self, index: &impl Read, start: Timestamp) -> Result<Vec<Tally>> {
        index.values(TIMELINE, (self.id, start.as_second(), 0)..=(self.id, OPEN, u64::MAX))
    }

    /// When the last audit left its last marker.
    pub fn last_audit(self, index: &impl Read) -> Result<Option<Timestamp>> {
        Ok(index.values(MARKED, (self.id, 0)..=(self.id, u64::MAX))?.into_iter().max())
    }

    /// Deletes the sets of `collection` whose ids are not in `used`.
    pub fn keep_only(writer: &Writer, collection: u64, used: &[u64]) -> Result<()> {
        let sets = writer
            .scan(SETS, (collection, 0)..=(collection, u64::MAX), |key, set| (key, set.id))?;
        for (key, id) in sets.into_iter().filter(|(_, id)| !used.contains(id)) {
            writer.remove(SETS, key)?;
            writer.clear(TRIAGED, (id, 0)..=(id, u64::MAX))?;
            writer.clear(MARKED, (id, 0)..=(id, u64::MAX))?;
            writer.clear(CLOSERS, (id, "", 0)..=(id, LAST, u64::MAX))?;
            writer.clear(TIMELINE, (id, i64::MIN, 0)..=(id, OPEN, u64::MAX))?;
        }
        Ok(())
    }
}

struct Examined {
    triaged: Triaged,
    tally: Tally,
    newest_marker: Option<Timestamp>,
    closes: Vec<String>,
}

fn examine(triage: &Triage, pull: &Pull, markers: &Markers) -> Examined {
    let Reading { mut candidates, unread } =
        triage.read(&marker::without_markers(pull), &markers.settled);
    candidates.iter_mut().for_each(|candidate| markers.add_ticket(candidate));
    let is_open = pull.state == State::Open;
    let merged_at = pull.merged_at.unwrap_or(pull.updated_at).as_second().max(0);
    let said =
        [&pull.title, &pull.body].map(|it| if pull.state == State::Merged { &**it } else { "" });
    let closes = closing::find(said[1]).into_iter().map(|it| match it {
        Closed::Id(id) => id,
        Closed::Link { pull, .. } => pull.to_string(),
    });
    let closes =
        closes.chain(said.into_iter().flat_map(references::tracker_keys).map(String::from));
    Examined {
        closes: closes.collect(),
        triaged: Triaged { moment: if is_open { OPEN } else { merged_at }, candidates },
        tally: Tally {
            number: pull.number,
            state: pull.state,
            examined: pull.threads.len() as u64,
            settled: markers.settled.len() as u64,
            untrusted_markers: markers.untrusted,
            unread,
        },
        newest_marker: markers.newest,
    }
}

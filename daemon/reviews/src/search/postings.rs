//! For each term, the conversations that hold it.
//!
//! Pull requests are added in batches, with one row for each term of a batch. One that changes joins a
//! later batch, and its old postings are passed over until they outnumber the rest.

use std::collections::{BTreeMap, HashMap};

use docket_core::findings::{searchable, term};
use docket_core::index::{LAST, Read, Reader, Table, Writer};
use docket_core::job::{Job, Work};
use docket_core::parallel;
use docket_proto::{Result, Stage, plain_login};
use serde::{Deserialize, Serialize};

use super::conversations;
use crate::collection::Collection;

// Each key starts with the collection.
const STATES: Table<u64, State> = Table::new("derived/search");
const POSTINGS: Table<(u64, &str, u64), Vec<Posting>> = Table::new("derived/search_terms");
/// By pull request: its batch, and how many conversations it has.
const BATCHES: Table<(u64, u64), (u64, u64)> = Table::new("derived/search_pulls");

const PULLS_A_BATCH: usize = 1000;
const BATCHES_AT_ONCE: usize = 4;
/// Fewer dead conversations than this are not worth starting anew.
const TOLERATED: u64 = 10_000;
/// These start the terms for filters, as no word does.
pub const AUTHOR: char = '@';
pub const PATH: char = '/';

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct State {
    sequence: u64,
    pub conversations: u64,
    dead: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Posting {
    pub pull: u64,
    /// Its place among the pull request's [`conversations`].
    pub place: u32,
    pub uses: u8,
    /// The number of its words, as a power of two.
    pub size: u8,
}

pub struct Postings {
    pub collection: Collection,
    pub index: Reader,
    pub state: State,
}

impl Postings {
    /// Adds what has changed since it was last opened.
    pub fn open(job: &Job, id: u64) -> Result<Self> {
        let stored = || -> Result<Self> {
            let index = job.index.read()?;
            Ok(Self {
                collection: Collection::load(&index, id)?,
                state: index.get(STATES, id)?.unwrap_or_default(),
                index,
            })
        };
        let is_current = |it: &Self| it.state.sequence == it.collection.sequence;
        if let Some(current) = Some(stored()?).filter(is_current) {
            return Ok(current);
        }
        let _turn = job.take_turn(Work("search", id))?;
        stored()?.catch_up(job)?;
        stored()
    }

    fn catch_up(mut self, job: &Job) -> Result<()> {
        let id = self.collection.id;
        if self.state.dead > self.state.conversations.max(TOLERATED) {
            self.state = State::default();
            job.index.write(|writer| {
                writer.clear(POSTINGS, (id, "", 0)..=(id, LAST, u64::MAX))?;
                writer.clear(BATCHES, (id, 0)..=(id, u64::MAX))?;
                writer.put(STATES, id, &self.state)
            })?;
        }
        let (changes, mut state) =
            (self.collection.changes_since(&self.index, self.state.sequence)?, self.state);
        for (round, some) in changes.chunks(PULLS_A_BATCH * BATCHES_AT_ONCE).enumerate() {
            job.advance(
                Stage::Search,
                round * PULLS_A_BATCH * BATCHES_AT_ONCE,
                Some(changes.len()),
            )?;
            let shares: Vec<_> = some.chunks(PULLS_A_BATCH).collect();
            let batches =
                parallel::map(&shares, |share| self.batch(job, share.iter().map(|it| it.number)))?;
            job.index.keep(some.len(), |writer| {
                for (batch, share) in batches.iter().zip(&shares) {
                    state.sequence = share.last().map_or(state.sequence, |it| it.sequence);
                    batch.store(writer, id, &mut state)?;
                }
                writer.put(STATES, id, &state)
            })?;
        }
        job.index.cache(|writer| {
            writer.put(STATES, id, &State { sequence: self.collection.sequence, ..state })
        })
    }

    fn batch(&self, job: &Job, numbers: impl Iterator<Item = u64>) -> Result<Batch> {
        let (mut batch, mut spellings) = (Batch::default(), HashMap::<String, usize>::new());
        for number in numbers {
            job.check_wanted()?;
            let pull = self.collection.pull(&self.index, number)?;
            let all: Vec<_> = pull.iter().flat_map(conversations).collect();
            for (conversation, place) in all.iter().zip(0..) {
                let texts =
                    conversation.comments.iter().map(|it| &*it.body).chain(conversation.path());
                let mut terms: Vec<_> = texts
                    .flat_map(searchable)
                    .map(|word| {
                        spellings.get(word).copied().unwrap_or_else(|| {
                            *spellings.entry(word.into()).or_insert(batch.number_of(term(word)))
                        })
                    })
                    .collect();
                let size = terms.len().max(1).ilog2() as u8;
                let authors =
                    conversation.authors().map(|it| format!("{AUTHOR}{}", plain_login(it)));
                terms.extend(
                    authors
                        .chain(conversation.path().map(|it| format!("{PATH}{it}")))
                        .map(|it| batch.number_of(it)),
                );
                terms.sort_unstable();
                for uses in terms.chunk_by(|a, b| a == b) {
                    batch.postings[uses[0]].push(Posting {
                        pull: number,
                        place,
                        uses: uses.len().min(u8::MAX.into()) as u8,
                        size,
                    });
                }
            }
            batch.pulls.push((number, all.len() as u64));
        }
        Ok(batch)
    }

    /// Of the terms from `first` on that `is_wanted` takes, up to `last`. One conversation may come several times.
    pub fn of(
        &self,
        first: &str,
        last: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Posting>> {
        let id = self.collection.id;
        let rows = self.index.scan(
            POSTINGS,
            (id, first, 0)..=(id, last, u64::MAX),
            |(_, term, batch), own| is_wanted(term).then_some((batch, own)),
        )?;
        let mut live = Vec::new();
        for (batch, own) in rows.into_iter().flatten() {
            for of_one in own.chunk_by(|a, b| a.pull == b.pull) {
                if self.state.dead == 0
                    || self
                        .index
                        .get(BATCHES, (id, of_one[0].pull))?
                        .is_some_and(|it| it.0 == batch)
                {
                    live.extend(of_one);
                }
            }
        }
        Ok(live)
    }
}

#[derive(Default)]
struct Batch {
    /// Each with its place in `postings`. In key order, each page of the index is written once.
    terms: BTreeMap<String, usize>,
    postings: Vec<Vec<Posting>>,
    pulls: Vec<(u64, u64)>,
}

impl Batch {
    fn number_of(&mut self, term: String) -> usize {
        *self.terms.entry(term).or_insert_with(|| {
            self.postings.push(Vec::new());
            self.postings.len() - 1
        })
    }

    /// The sequence that it brings `state` to names it.
    fn store(&self, writer: &Writer, id: u64, state: &mut State) -> Result<()> {
        for &(number, conversations) in &self.pulls {
            let (_, earlier) = writer.get(BATCHES, (id, number))?.unwrap_or_default();
            (state.conversations, state.dead) =
                (state.conversations + conversations - earlier, state.dead + earlier);
            writer.put(BATCHES, (id, number), &(state.sequence, conversations))?;
        }
        self.terms.iter().try_for_each(|(term, &at)| {
            writer.put(POSTINGS, (id, term, state.sequence), &self.postings[at])
        })
    }
}

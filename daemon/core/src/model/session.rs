//! Asks about many items: from memory where it can, else in batches, a few calls at a time.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use docket_proto::{Error, Result, Stage};
use tokio::task::JoinSet;
use xxhash_rust::xxh3::xxh3_128;

use super::provider::{Failure, Reply};
use super::question::{self, Answer, Question};
use super::{Consent, Profile, Tier, reply};
use crate::index::{Read, Table};
use crate::job::Job;

/// JSON, by the hash of all that led to it. Not `derived/`, as these cost money to get again.
const ANSWERS: Table<u128, String> = Table::new("model_answers");

/// After this many calls in a row that brought nothing, the rest would fare no better.
const MOST_FAILURES: u32 = 3;
const CALLS_AT_ONCE: usize = 4;
const MOST_CAUSES: usize = 3;

pub struct Session<'a> {
    job: &'a Job,
    profile: Arc<Profile>,
    setbacks: BTreeSet<String>,
    verified: Option<(usize, usize)>,
}

/// An item that has no answer yet.
struct Open<'a, Q: Question> {
    key: u128,
    item: &'a Q::Item,
    encoded: String,
}

impl<'a> Session<'a> {
    /// `cargo` says what would be sent and how much, in case the user must be asked.
    pub fn open(
        job: &'a Job,
        profile: Profile,
        consent: &Consent<'_>,
        cargo: impl FnOnce() -> Result<String>,
    ) -> Result<Self> {
        consent.require(job, &profile, cargo)?;
        Ok(Self { job, profile: Arc::new(profile), setbacks: BTreeSet::new(), verified: None })
    }

    /// How many bytes `items` take in prompts.
    pub fn size_of(items: &[impl serde::Serialize]) -> Result<usize> {
        items.iter().map(|item| Ok(question::encode(item)?.len())).sum()
    }

    pub fn model(&self, tier: Tier) -> &str {
        self.profile.model(tier)
    }

    /// The most items that the profile allows for one question in one run.
    pub fn most_items(&self) -> usize {
        self.profile.limits.items_a_run
    }

    /// How many bytes of items one call may hold.
    pub fn most_bytes(&self) -> usize {
        self.profile.limits.bytes_a_call
    }

    /// The first few causes of the answers that were missing so far.
    pub fn setbacks(&self) -> String {
        self.setbacks.iter().take(MOST_CAUSES).map(String::as_str).collect::<Vec<_>>().join("; ")
    }

    /// From now on, progress is that of a verification: `done` of `total` cases came before these.
    pub fn count_progress_from(&mut self, done: usize, total: usize) {
        self.verified = Some((done, total));
    }

    /// An answer for each item, in order. A model's failure is a setback, and never an error.
    pub fn ask<Q: Question>(
        &mut self,
        items: &[Q::Item],
    ) -> Result<Vec<Option<Answer<Q::Result>>>> {
        let blank = question::prompt::<Q>(self.model(Q::TIER), []);
        let destination = self.profile.provider.destination();
        let context = [destination, blank.model, blank.instructions].join("\0");

        let (mut keys, mut seen, mut open) = (Vec::new(), HashSet::new(), Vec::new());
        let known = self.job.index.read()?;
        for item in items {
            let encoded = question::encode(item)?;
            let key = xxh3_128(format!("{context}\0{encoded}").as_bytes());
            keys.push(key);
            if seen.insert(key) && recall::<Q>(&known, key, item)?.is_none() {
                open.push(Open::<Q> { key, item, encoded });
            }
        }
        drop(known);

        let most = self.profile.limits.items_a_run;
        if open.len() > most {
            open.truncate(most);
            self.setbacks.insert(format!("the profile's `max_items` of {most} was reached"));
        }
        self.send(&open)?;

        let known = self.job.index.read()?;
        keys.into_iter().zip(items).map(|(key, item)| recall::<Q>(&known, key, item)).collect()
    }

    /// Stores each reply as it comes, so that an interruption wastes only the calls under way.
    fn send<Q: Question>(&mut self, open: &[Open<'_, Q>]) -> Result<()> {
        let limits = self.profile.limits;
        let at_once = limits.calls_at_once.unwrap_or(CALLS_AT_ONCE);
        let batches =
            batches(open, limits.items_a_call, limits.bytes_a_call, |open| open.encoded.len());
        let mut waiting = batches.iter().enumerate();
        // Dropping the set, as cancellation does, ends its calls.
        let mut calls = JoinSet::new();
        let (mut done, mut failures) = (0, 0);
        loop {
            let room = if failures < MOST_FAILURES { at_once - calls.len() } else { 0 };
            for (number, batch) in waiting.by_ref().take(room) {
                let items = batch.iter().map(|open| open.encoded.as_str());
                let prompt = question::prompt::<Q>(self.model(Q::TIER), items);
                let profile = Arc::clone(&self.profile);
                calls.spawn(async move { (number, profile.provider.complete(&prompt).await) });
            }
            if !calls.is_empty() {
                match self.verified {
                    Some((before, total)) => {
                        self.job.advance(Stage::Verify, before + done, Some(total))?
                    }
                    None => self.job.advance(Stage::Model, done, Some(open.len()))?,
                }
            }
            let Some(call) = self.job.wait_for(calls.join_next())? else { return Ok(()) };
            let (number, outcome) = call.map_err(Error::internal)?;
            let kept = match outcome {
                Ok(reply) => self.keep(batches[number], &reply)?,
                Err(Failure { cause, .. }) => {
                    self.setbacks.insert(cause);
                    0
                }
            };
            failures = if kept == 0 { failures + 1 } else { 0 };
            done += batches[number].len();
        }
    }

    /// Stores the sound answers in `reply`, and counts them.
    fn keep<Q: Question>(&mut self, batch: &[Open<'_, Q>], reply: &Reply) -> Result<usize> {
        let mut said = reply::answers(&reply.text);
        let sound = batch.iter().zip(1..).filter_map(|(open, id)| {
            let answer = said.remove(&id)?;
            question::accept::<Q>(open.item, &answer).map(|_| (open.key, answer))
        });
        let sound: Vec<_> = sound.collect();
        if sound.len() < batch.len() {
            let cause = match reply.is_cut_off {
                true => "a reply was cut off (raise `max_tokens`, or lower `batch_size`)",
                false => "a reply left answers out, or was not in the form asked for",
            };
            self.setbacks.insert(cause.into());
        }
        self.job.index.write(|writer| {
            sound.iter().try_for_each(|(key, answer)| writer.put(ANSWERS, *key, answer))
        })?;
        Ok(sound.len())
    }
}

fn recall<Q: Question>(
    index: &impl Read,
    key: u128,
    item: &Q::Item,
) -> Result<Option<Answer<Q::Result>>> {
    Ok(index.get(ANSWERS, key)?.and_then(|said| question::accept::<Q>(item, &said)))
}

/// Runs of at most `most` items and `most_bytes` bytes. A larger item goes alone.
fn batches<T>(
    mut items: &[T],
    most: usize,
    most_bytes: usize,
    size: impl Fn(&T) -> usize,
) -> Vec<&[T]> {
    let mut batches = Vec::new();
    while !items.is_empty() {
        let mut bytes = 0;
        let fitting = items.iter().take(most).take_while(|item| {
            bytes += size(item);
            bytes <= most_bytes
        });
        let (batch, rest) = items.split_at(fitting.count().max(1));
        batches.push(batch);
        items = rest;
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_bounded_in_count_and_size() {
        let sizes = [1, 1, 1, 1, 99, 1, 200, 1];
        let lengths: Vec<_> =
            batches(&sizes, 3, 100, |&size| size).iter().map(|it| it.len()).collect();
        assert_eq!(lengths, [3, 2, 1, 1, 1]);
    }
}

//! Reads pull requests whole, and goes on past one that GitHub will not give.

use std::collections::BTreeSet;

use docket_proto::{Error, Result, Stage};

use super::{Data, Repository, Session};
use crate::github::client::Client;
use crate::github::details;
use crate::github::query::{self, Listing, Wanted};
use crate::github::walk::SETTLING;

/// After this many in a row, the fault is not in the pull requests.
const MOST_GIVEN_UP: usize = 3;

impl Session<'_, '_> {
    pub(super) fn to_read_again(&self, numbers: BTreeSet<u64>) -> Result<Vec<Wanted>> {
        let reader = self.job.index.read()?;
        let wanted = numbers.into_iter().rev().filter(|it| self.is_due(*it)).map(|number| {
            let threads = self.collection.outline(&reader, number)?.map_or(0, |it| it.threads);
            Ok(Wanted { number, threads: threads + 1, remarks: threads })
        });
        wanted.collect()
    }

    /// One that failed before is left to [`retry_unread`](Self::retry_unread).
    fn is_due(&self, number: u64) -> bool {
        !self.collection.upkeep.unread.contains_key(&number)
    }

    pub(super) fn read_pulls(&mut self, wanted: &[Wanted]) -> Result<()> {
        let due: Vec<_> = wanted.iter().copied().filter(|it| self.is_due(it.number)).collect();
        let (name, mut waiting, mut given_up) = (self.name(), &due[..], 0);
        while let [first, others @ ..] = waiting {
            match ask_for(self.client, &name, waiting) {
                Ok((data, count)) => {
                    self.store_details(&waiting[..count], &mut self.same_repository(data)?)?;
                    (waiting, given_up) = (&waiting[count..], 0);
                }
                Err(error) => {
                    let was_alone = details::batch(waiting, self.client.style).len() == 1;
                    if !was_alone && self.client.blames_query(&error) {
                        self.client.shrink();
                        continue;
                    }
                    self.give_up(first.number, error.clone())?;
                    (waiting, given_up) = (others, given_up + 1);
                    if given_up == MOST_GIVEN_UP {
                        return Err(error);
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads one and no list, so it moves no watermark.
    pub fn read_alone(mut self, number: u64) -> Result<()> {
        let (name, alone) = (self.name(), [Wanted { number, threads: 100, remarks: 0 }]);
        let (data, _) = ask_for(self.client, &name, &alone)?;
        self.store_details(&alone, &mut self.same_repository(data)?)?;
        let failure = self.collection.upkeep.unread.get(&number);
        failure.map_or(Ok(()), |cause| Err(self.client.unreachable(cause)))
    }

    /// Gives each that an earlier sync gave up on a short try of its own.
    pub(super) fn retry_unread(&mut self) -> Result<()> {
        let (name, unread) = (self.name(), self.collection.upkeep.unread.keys().copied());
        for number in unread.filter(|it| !self.tried.contains(it)).collect::<Vec<_>>() {
            let alone = [Wanted { number, threads: 1, remarks: 0 }];
            match self.client.briefly(|client| ask_for(client, &name, &alone)) {
                Ok((data, _)) => self.store_details(&alone, &mut self.same_repository(data)?)?,
                Err(error) => self.give_up(number, error)?,
            }
        }
        Ok(())
    }

    /// Records the pull request as unread, unless `error` would have met any other too.
    fn give_up(&mut self, number: u64, error: Error) -> Result<()> {
        if !self.client.blames_query(&error) {
            return Err(error);
        }
        self.client.regrow();
        self.tried.insert(number);
        let cause = error.message.split_once(": ").map_or(&*error.message, |(_, cause)| cause);
        self.commit(|collection, _| {
            collection.watermarks.unsettled.retain(|other| *other != number);
            collection.upkeep.unread.insert(number, cause.trim_end_matches('.').into());
            Ok(())
        })
    }

    pub(super) fn store_details(
        &mut self,
        asked: &[Wanted],
        answer: &mut Repository,
    ) -> Result<()> {
        if asked.is_empty() {
            return Ok(());
        }
        let (name, read_at) = (self.name(), self.client.answered_at);
        let mut pulls = Vec::new();
        for &Wanted { number, .. } in asked {
            let node = answer.details.remove(&format!("p{number}"));
            let node =
                node.ok_or_else(|| self.client.unreachable(&format!("it left out #{number}")))?;
            match node.map(|node| details::complete(self.client, &name, node)).transpose() {
                Ok(mut pull) => {
                    pull.iter_mut().try_for_each(|pull| self.vouch_for_pull(pull))?;
                    pulls.push((number, pull));
                }
                Err(error) => self.give_up(number, error)?,
            }
        }
        self.commit(|collection, writer| {
            for (number, pull) in &pulls {
                collection.watermarks.unsettled.retain(|other| other != number);
                collection.upkeep.unread.remove(number);
                let Some(pull) = pull else {
                    collection.remove_pull(writer, *number)?;
                    continue;
                };
                collection.put_pull(writer, pull)?;
                if read_at.duration_since(pull.updated_at) < SETTLING {
                    collection.watermarks.unsettled.push(*number);
                }
            }
            Ok(())
        })?;
        self.tried.extend(asked.iter().map(|it| it.number));
        self.done += asked.len();
        self.report.pulls_read += pulls.len() as u64;
        self.job.advance(Stage::Sync, self.done, self.total.map(|total| total.max(self.done)))
    }
}

/// Also gives how many of `waiting` the answer holds.
fn ask_for(client: &mut Client<'_>, name: &str, waiting: &[Wanted]) -> Result<(Data, usize)> {
    let (data, style) = client.ask(|style| {
        let details = details::batch(waiting, style);
        query::listing(name, &Listing { details, ..Listing::default() }, style)
    })?;
    Ok((data, details::batch(waiting, style).len()))
}

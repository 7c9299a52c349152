//! Catches what changes on GitHub and leaves `updatedAt` alone: edits, resolutions and deletions.

use std::collections::{BTreeSet, HashMap};

use docket_proto::{ErrorCode, Result};
use jiff::Timestamp;
use serde::Deserialize;

use super::Session;
use crate::github::walk::SETTLING;
use crate::github::{InTurn, query};
use crate::pull::shape::IssueNode;
use crate::pull::{GONE, Issue, State};
use crate::upkeep::{IssueCount, Round};

const PAGE_SIZE: usize = 100;

/// A review comment, as REST gives it.
#[derive(Deserialize)]
struct Recent {
    id: u64,
    body: Option<String>,
    pull_request_url: String,
    updated_at: Timestamp,
}

#[derive(Deserialize)]
struct ByNumber {
    /// By alias. Null for an issue that is no longer here.
    repository: HashMap<String, Option<IssueNode>>,
}

impl Session<'_, '_> {
    /// Reads again the pull requests with a review comment that differs from the stored one.
    pub(super) fn catch_edits(&mut self) -> Result<()> {
        let Some(since) = self.collection.upkeep.edits_since else { return Ok(()) };
        let settled = self.client.answered_at.checked_sub(SETTLING).unwrap_or(since);
        let (mut edited, mut newest) = (BTreeSet::new(), since);
        for page in 1.. {
            let recent = self.recent_comments(since, page)?;
            let reader = self.job.index.read()?;
            for comment in &recent {
                newest = newest.max(comment.updated_at.min(settled));
                let number =
                    comment.pull_request_url.rsplit('/').next().and_then(|it| it.parse().ok());
                let number = number.filter(|it| !self.tried.contains(it) && !edited.contains(it));
                let Some(pull) =
                    number.map(|it| self.collection.pull(&reader, it)).transpose()?.flatten()
                else {
                    continue;
                };
                let stored = pull
                    .threads
                    .iter()
                    .flat_map(|it| &it.comments)
                    .find(|it| it.id == Some(comment.id));
                edited.extend(
                    (stored.map(|it| &it.body) != comment.body.as_ref()).then_some(pull.number),
                );
            }
            if recent.len() < PAGE_SIZE {
                break;
            }
        }
        self.read_pulls(&self.to_read_again(edited)?)?;
        self.collection.upkeep.edits_since = Some(newest);
        Ok(())
    }

    /// The newest come first, so that an edit meanwhile makes one come twice and hides none.
    fn recent_comments(&mut self, since: Timestamp, page: u32) -> Result<Vec<Recent>> {
        let since = since.strftime("%Y-%m-%dT%H:%M:%SZ");
        let route = format!(
            "/repos/{}/pulls/comments?since={since}&sort=updated&direction=desc&per_page={PAGE_SIZE}&page={page}",
            self.name()
        );
        match self.client.get(&route) {
            // Where REST is closed, edits wait for their turn in a round, as deletions do.
            Err(error) if matches!(error.code, ErrorCode::BadToken | ErrorCode::Config) => {
                Ok(Vec::new())
            }
            answer => Ok(answer?.unwrap_or_default()),
        }
    }

    /// Goes on with the round through all that is stored. True if that ends it.
    pub(super) fn read_in_turn(&mut self, part: InTurn, began: Timestamp) -> Result<bool> {
        let under_way = self.collection.upkeep.round.filter(|_| part != InTurn::All);
        let mut round = under_way.unwrap_or(Round { began, reached: u64::MAX });
        let (reader, mut due) = (self.job.index.read()?, Vec::new());
        let most = if let InTurn::Next(count) = part { count } else { usize::MAX };
        let numbers = self.collection.pull_numbers(&reader)?.into_iter().rev();
        let mut is_over = true;
        for number in numbers.filter(|it| *it < round.reached && !self.tried.contains(it)) {
            let outline = self.collection.outline(&reader, number)?;
            if outline.is_some_and(|it| it.state != State::Closed || it.threads > 0) {
                is_over = due.len() < most;
                if !is_over {
                    break;
                }
                due.push(number);
            }
        }
        drop(reader);

        self.total = Some(self.done + due.len());
        for numbers in due.chunks(PAGE_SIZE) {
            self.read_pulls(&self.to_read_again(numbers.iter().copied().collect())?)?;
            round.reached = numbers[numbers.len() - 1];
            self.collection.upkeep.round = Some(round);
        }
        if is_over {
            (self.collection.upkeep.fully_read_at, self.collection.upkeep.round) =
                (Some(round.began), None);
        }
        Ok(is_over)
    }

    /// Reads the tickets again if `total`, GitHub's count of issues, shows that one has gone.
    pub(super) fn check_tickets(&mut self, total: Option<usize>, in_any_case: bool) -> Result<()> {
        let Some(total) = total else { return Ok(()) };
        let (before, reader) = (self.collection.upkeep.issue_count, self.job.index.read()?);
        let highest = before.map_or(0, |it| it.highest);
        let new = self.collection.issue_numbers_above(&reader, highest)?;
        // Release 0.1 kept no count, and a first sync has just read them all.
        let has_lost = before.map_or(self.collection.watermarks.synced_at.is_some(), |it| {
            total < it.total + new.len()
        });
        let mut tickets =
            if has_lost || in_any_case { self.collection.tickets(&reader)? } else { Vec::new() };
        drop(reader);

        tickets.retain(|it| it.state_reason.as_deref() != Some(GONE));
        for stored in tickets.chunks(PAGE_SIZE) {
            let (name, mut issues) = (self.name(), Vec::new());
            let (mut answer, _): (ByNumber, _) =
                self.client.ask(|_| query::issues(&name, stored.iter().map(|it| it.number)))?;
            for old in stored {
                let node = answer.repository.remove(&format!("i{}", old.number)).flatten();
                let gone = || Issue {
                    state: State::Closed,
                    state_reason: Some(GONE.into()),
                    filing: None,
                    ..old.clone()
                };
                let mut issue =
                    node.map(Issue::from).filter(|it| it.number == old.number).unwrap_or_else(gone);
                self.vouch_for_issue(&mut issue)?;
                issues.push(issue);
            }
            self.commit(|collection, writer| {
                issues.iter().try_for_each(|it| collection.put_issue(writer, it))
            })?;
        }
        self.collection.upkeep.issue_count =
            Some(IssueCount { total, highest: new.last().copied().unwrap_or(highest) });
        Ok(())
    }
}

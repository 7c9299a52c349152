//! One pass over a repository's lists, in steps that each survive a crash.

mod drift;
mod pulls;
mod roles;

use std::collections::{HashMap, HashSet};

use docket_core::index::Writer;
use docket_core::job::Job;
use docket_proto::{Result, Stage};
use jiff::Timestamp;
use serde::Deserialize;

use super::client::{Answer, Client};
use super::identity::{Count, Identity};
use super::query::{self, Listing, Wanted};
use super::walk::{Seen, Walk};
use super::{Address, Plan, Report, details};
use crate::collection::{Collection, Name, Outline};
use crate::pull::shape::{IssueNode, PageInfo, PullNode};
use crate::pull::{Issue, Pull, State};

/// Room for the threads of a pull request whose count is not known.
const USUAL_THREADS: usize = 10;

#[derive(PartialEq)]
pub enum Ending {
    Finished,
    /// The address no longer leads to this collection's repository.
    OtherRepository,
}

#[derive(Deserialize)]
struct Data {
    viewer: Option<Viewer>,
    identity: Option<Identity>,
    repository: Option<Repository>,
}

#[derive(Deserialize)]
struct Viewer {
    login: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Repository {
    id: String,
    pull_requests: Option<Entries<Entry>>,
    issues: Option<Entries<IssueNode>>,
    /// By alias. Null for a pull request that was deleted.
    #[serde(flatten)]
    details: HashMap<String, Option<PullNode>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entries<T> {
    total_count: usize,
    page_info: PageInfo,
    nodes: Vec<Option<T>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    number: u64,
    title: String,
    url: Option<String>,
    state: State,
    updated_at: Timestamp,
    review_threads: Option<Count>,
    reviews: Option<Count>,
    comments: Option<Count>,
}

impl<T> Entries<T> {
    /// Moves `walk` past this page, and gives the entries that must be stored with its span.
    fn take(self, walk: &mut Walk, at: Timestamp, time: impl Fn(&T) -> Timestamp) -> Vec<T> {
        let mut entries: Vec<_> = self.nodes.into_iter().flatten().collect();
        let times: Vec<_> = entries.iter().map(&time).collect();
        entries.retain(|entry| walk.wants(time(entry)));
        let next = self.page_info.end_cursor.as_deref().filter(|_| self.page_info.has_next_page);
        walk.accept(&Seen { times: &times, next, at });
        entries
    }
}

pub struct Session<'a, 'job> {
    job: &'a Job,
    client: &'a mut Client<'job>,
    collection: Collection,
    report: &'a mut Report,
    /// The pull requests that this pass has read or given up on.
    tried: HashSet<u64>,
    /// By login, whether someone whom GitHub shows as an outsider is of the team.
    roles: HashMap<String, bool>,
    /// For the progress bar: pull requests dealt with, of how many.
    done: usize,
    total: Option<usize>,
}

impl<'a, 'job> Session<'a, 'job> {
    pub fn new(
        job: &'a Job,
        client: &'a mut Client<'job>,
        collection: Collection,
        report: &'a mut Report,
    ) -> Self {
        Self {
            job,
            client,
            collection,
            report,
            tried: HashSet::new(),
            roles: HashMap::new(),
            done: 0,
            total: None,
        }
    }

    fn name(&self) -> String {
        self.collection.name.clone().unwrap_or_default()
    }

    pub fn run(mut self, address: &Address, plan: &Plan) -> Result<Ending> {
        let marks = self.collection.watermarks.clone();
        let start = plan.start.or(marks.asked_since).unwrap_or_default();
        self.collection.watermarks.asked_since =
            Some(marks.asked_since.map_or(start, |old| old.min(start)));
        let upkeep = &mut self.collection.upkeep;
        upkeep.edits_since = upkeep.edits_since.or(marks.pulls.until);
        let began = self.job.now()?;
        if marks.asked_since.is_none() {
            upkeep.fully_read_at = Some(began);
        }
        let mut pulls = Walk::new(marks.pulls, start);
        let mut issues =
            Walk::new(marks.issues, if plan.all_issues { Timestamp::UNIX_EPOCH } else { start });
        self.job.advance(Stage::Sync, 0, None)?;
        // Among the unsettled they are stored with each commit, so an interruption loses none.
        let unchecked = self.collection.with_unchecked_edits(&self.job.index.read()?)?;
        self.collection.watermarks.unsettled.extend(unchecked);

        // The first request does everything at once, so that with nothing new it is the only one.
        let again = self.collection.watermarks.unsettled.iter().chain(&plan.reread).copied();
        let (unsettled, asked) = (self.to_read_again(again.collect())?, address.to_string());
        let first = Listing { identify: Some(&asked), details: &unsettled, ..Listing::default() };
        let (data, read) = self.list(first, &mut pulls, &mut issues)?;
        let Some((identity, mut page)) = data.identity.zip(data.repository) else {
            return Ok(Ending::OtherRepository);
        };
        let identity = identity.checked(self.client)?;
        let home = identity.home_of_pulls();
        if page.id != home.id || self.collection.node_id.as_ref() != Some(&home.id) {
            return Ok(Ending::OtherRepository);
        }
        self.note_name(address, &identity)?;
        if let Some(Viewer { login }) = data.viewer.filter(|it| !it.login.ends_with("[bot]")) {
            self.collection.upkeep.viewer = Some(login);
        }
        self.collection.merged_total = home.merged.total_count as u64;
        self.collection.fork_of = home.parent.as_ref().map(|it| it.name_with_owner.clone());
        self.collection.lacks_issues = !self.client.style.issues;
        if start == Timestamp::UNIX_EPOCH && pulls.span.since != Some(start) {
            self.total = page.pull_requests.as_ref().map(|list| list.total_count);
        }

        let (mut listed_at, issue_total) =
            (self.client.answered_at, page.issues.as_ref().map(|it| it.total_count));
        self.store_details(&unsettled[..read], &mut page)?;
        self.read_pulls(&unsettled[read..])?;
        loop {
            self.store_page(page, listed_at, &mut pulls, &mut issues)?;
            self.collection.watermarks.pulls = pulls.span.clone();
            self.collection.watermarks.issues = issues.span.clone();
            if pulls.next_page().or(issues.next_page()).is_none() {
                break;
            }
            (page, listed_at) = self.next_page(None, &mut pulls, &mut issues)?;
        }

        let mut open = Walk::to_the_end(marks.open_pulls);
        while pulls.span.since != Some(Timestamp::UNIX_EPOCH) && open.next_page().is_some() {
            let (page, listed_at) = self.next_page(Some("OPEN"), &mut open, &mut issues)?;
            self.store_page(page, listed_at, &mut open, &mut issues)?;
            self.collection.watermarks.open_pulls = open.span.clone();
        }
        self.catch_edits()?;
        let is_round_over = plan.in_turn.map(|part| self.read_in_turn(part, began)).transpose()?;
        self.check_tickets(issue_total, is_round_over == Some(true))?;
        self.retry_unread()?;
        self.note_refusals();
        self.collection.watermarks.synced_at = Some(self.job.now()?);
        self.commit(|_, _| Ok(()))?;
        Ok(Ending::Finished)
    }

    /// After a rename, the index answers to the new name too.
    fn note_name(&mut self, address: &Address, identity: &Identity) -> Result<()> {
        self.collection.name = Some(identity.home_of_pulls().name_with_owner.clone());
        let key = format!("{}/{}", address.host, identity.name_with_owner).to_ascii_lowercase();
        let known = Name::Address(&key).find(&self.job.index.read()?)?;
        if known.is_some_and(|it| it.id == self.collection.id) {
            return Ok(());
        }
        self.commit(|collection, writer| Name::Address(&key).bind(writer, Some(collection.id)))
    }

    /// A refusal stands until the same is asked for again, and given.
    fn note_refusals(&mut self) {
        let (kept, met) = (&mut self.collection.upkeep.refusals, self.client.refusals.clone());
        kept.parent = met.parent;
        if self.report.pulls_read > 0 {
            kept.commits = met.commits;
        }
        if !self.roles.is_empty() {
            kept.roles = met.roles;
        }
    }

    /// Asks for the walks' next pages. Also gives how many of `extras.details` were asked for.
    fn list(
        &mut self,
        extras: Listing<'_>,
        pulls: &mut Walk,
        issues: &mut Walk,
    ) -> Result<(Data, usize)> {
        let name = self.name();
        match list(self.client, &name, extras, pulls, issues) {
            // One pull request can spoil a whole page, so ask for the least that lists it.
            Err(error) if self.client.blames_query(&error) => {
                self.client.regrow();
                self.client.style.counts = false;
                let bare = Listing { details: &[], ..extras };
                self.client
                    .briefly(|client| list(client, &name, bare, pulls, issues))
                    .map_err(|_| error)
            }
            outcome => outcome,
        }
    }

    fn next_page(
        &mut self,
        state: Option<&str>,
        pulls: &mut Walk,
        issues: &mut Walk,
    ) -> Result<(Repository, Timestamp)> {
        let (data, _) = self.list(Listing { state, ..Listing::default() }, pulls, issues)?;
        Ok((self.same_repository(data)?, self.client.answered_at))
    }

    fn same_repository(&self, data: Data) -> Result<Repository> {
        let repository =
            data.repository.filter(|it| self.collection.node_id.as_ref() == Some(&it.id));
        repository.ok_or_else(|| self.client.unknown_repository(&self.name()))
    }

    /// Stores what a page lists, and moves the walks past it.
    fn store_page(
        &mut self,
        page: Repository,
        at: Timestamp,
        pulls: &mut Walk,
        issues: &mut Walk,
    ) -> Result<()> {
        let asked = (pulls.next_page().is_some(), issues.next_page().is_some());
        if asked != (page.pull_requests.is_some(), page.issues.is_some()) {
            return Err(self.client.unreachable("a list was missing from its answer"));
        }
        let entries = page.pull_requests.map(|list| list.take(pulls, at, |entry| entry.updated_at));
        let listed_issues = page.issues.map(|list| list.take(issues, at, |issue| issue.updated_at));
        let mut listed_issues: Vec<_> =
            listed_issues.into_iter().flatten().map(Issue::from).collect();
        listed_issues.iter_mut().try_for_each(|issue| self.vouch_for_issue(issue))?;

        let (mut wanted, mut closed) = (Vec::new(), Vec::new());
        let reader = self.job.index.read()?;
        for entry in entries.into_iter().flatten() {
            let Entry { number, title, url, state, updated_at, .. } = entry;
            let stored = self.collection.outline(&reader, number)?;
            let threads = entry.review_threads.map_or(USUAL_THREADS, |it| it.total_count);
            // Release 0.1 stored closed pull requests without their threads.
            let is_stub = |it: &Outline| state == State::Closed && it.threads == 0 && threads > 0;
            if stored
                .is_some_and(|it| it.updated_at >= updated_at && it.state == state && !is_stub(&it))
            {
                self.done += usize::from(self.total.is_some());
            } else if state == State::Closed && threads == 0 {
                // Nothing could show that its code landed; but a reply may claim that it did the work.
                closed.push(Pull { number, title, url, state, updated_at, ..Pull::default() });
                self.done += 1;
            } else {
                let remarks =
                    entry.reviews.iter().chain(&entry.comments).map(|it| it.total_count).sum();
                wanted.push(Wanted { number, threads, remarks });
            }
        }
        drop(reader);

        self.commit(|collection, writer| {
            closed.iter().try_for_each(|pull| collection.put_pull(writer, pull))?;
            listed_issues.iter().try_for_each(|issue| collection.put_issue(writer, issue))
        })?;
        self.read_pulls(&wanted)
    }

    /// One transaction holds `change` and the watermarks, which so never run ahead of the data.
    fn commit(
        &mut self,
        change: impl FnOnce(&mut Collection, &Writer) -> Result<()>,
    ) -> Result<()> {
        self.job.index.write(|writer| {
            change(&mut self.collection, writer)?;
            self.collection.note_edits_checked(writer)?;
            self.collection.save(writer)
        })
    }
}

fn list(
    client: &mut Client<'_>,
    name: &str,
    extras: Listing<'_>,
    pulls: &mut Walk,
    issues: &mut Walk,
) -> Result<(Data, usize)> {
    for _ in 0..2 {
        let answer = client.ask_from_cursor(|style| {
            let (pulls, issues) = (pulls.next_page(), issues.next_page());
            let details = details::batch(extras.details, style);
            query::listing(name, &Listing { pulls, issues, details, ..extras }, style)
        })?;
        if let Answer::Data(data, style) = answer {
            if !style.issues {
                issues.abandon();
            }
            return Ok((data, details::batch(extras.details, style).len()));
        }
        pulls.forget_cursor();
        issues.forget_cursor();
    }
    Err(client.unreachable("it refused its own cursor"))
}

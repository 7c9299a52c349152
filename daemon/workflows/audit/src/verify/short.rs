//! The threads that triage passed over, as short cases: does this one put work off after all?

use std::collections::BTreeMap;

use docket_core::index::{Read, Table};
use docket_proto::verify::{Case, Scope};
use docket_proto::{Filter, Priority, Result, Source};
use docket_reviews::pull::{self, Pull, State};

use jiff::Timestamp;

use super::{case, queue};
use crate::indexed::Indexed;
use crate::ledger::digest_of_comments;
use crate::transcript;
use crate::triaged::unsettled_pull;
use crate::view::is_under;

/// The digest of each conversation in which a reader found nothing, by collection and thread.
/// Not `derived/`, as these cost money to get again. Not in the repository, as they are thousands.
const NOTHING_HERE: Table<(u64, u64), String> = Table::new("threads_without_deferral");

pub struct Thread {
    pub pull: u64,
    pub id: u64,
    pub conversation: String,
    pub url: Option<String>,
}

impl Thread {
    fn of(pull: &Pull, thread: &pull::Thread) -> Result<Self> {
        let url = thread.comments.first().and_then(|comment| comment.url.clone());
        Ok(Self {
            pull: pull.number,
            id: thread.id(),
            conversation: digest_of_comments(thread.comments.iter())?,
            url,
        })
    }

    pub fn finding_id(&self) -> String {
        format!("r{}", self.id)
    }

    /// It names the pull request, so that an answer's thread is found without a search.
    pub fn token(&self) -> String {
        format!("s{}-{}", self.pull, case::as_token(&self.conversation))
    }

    /// The pull request that a short case's token names.
    pub fn pull_of(token: &str) -> Option<u64> {
        token.strip_prefix('s')?.split_once('-')?.0.parse().ok()
    }

    pub fn find(indexed: &Indexed<'_>, number: u64, finding_id: &str) -> Result<Option<Self>> {
        let pull =
            indexed.view_of(number)?.whole_pull(number)?.filter(|pull| pull.state == State::Merged);
        let Some(pull) = pull else { return Ok(None) };
        let own = pull.threads.iter().find(|thread| format!("r{}", thread.id()) == finding_id);
        own.map(|thread| Self::of(&pull, thread)).transpose()
    }
}

/// The newest first. Unless `scope` asks for all, only those that the rules cannot read.
pub fn waiting(
    indexed: &Indexed<'_>,
    paths: Option<&[String]>,
    scope: &Scope,
) -> Result<Vec<Thread>> {
    let (mut waiting, now) = (Vec::new(), indexed.job.now()?);
    // A thread has no priority before it is a finding.
    let Filter { priority, owner, judged_by, queued, .. } = &scope.filter;
    let is_about_findings = owner.is_some() || judged_by.is_some() || *queued;
    if is_about_findings || priority.is_some_and(|least| least != Priority::Low) {
        return Ok(waiting);
    }
    let known = indexed.job.index.read()?;
    let foreign =
        (!scope.all_threads).then(|| foreign(indexed, Timestamp::UNIX_EPOCH)).transpose()?;
    let pulls = match &foreign {
        Some(foreign) => foreign.keys().rev().map(|&it| Ok((it, indexed.view_of(it)?))).collect(),
        None => indexed.pulls(),
    };
    for (number, view) in pulls? {
        indexed.job.check_wanted()?;
        let found = unsettled_pull(&view.source, &view.collection, number, view.config)?;
        let Some((pull, _)) = found.filter(|(pull, _)| pull.state == State::Merged) else {
            continue;
        };
        let listed = view.of_pull(number)?;
        for thread in &pull.threads {
            let (own, opening) = (Thread::of(&pull, thread)?, &thread.comments[0]);
            let (id, people) =
                (own.finding_id(), opening.author.iter().chain(&pull.author).map(String::as_str));
            if foreign.as_ref().is_none_or(|it| it[&number].contains(&own.id))
                && paths.is_none_or(|paths| is_under(&thread.anchor.path, paths))
                && scope.filter.admits_remark(Source::Review, people, Some(opening.created_at), now)
                && scope.filter.pr.is_none_or(|wanted| wanted == number)
                && queue::is_in_part(&id, scope)
                && !listed.iter().any(|it| it.finding.ids().any(|other| other == id))
                && known.get(NOTHING_HERE, (view.collection.id, own.id))?.as_ref()
                    != Some(&own.conversation)
            {
                waiting.push(own);
            }
        }
    }
    Ok(waiting)
}

/// The threads in other languages, by pull request, of those merged `since`.
fn foreign(indexed: &Indexed<'_>, since: Timestamp) -> Result<BTreeMap<u64, Vec<u64>>> {
    let mut all = BTreeMap::new();
    for view in indexed.views.iter().filter(|view| !view.lags).rev() {
        let tallies = view.triaged.tallies_since(&view.derived, since)?.into_iter();
        let unread =
            tallies.filter(|it| it.state == State::Merged && !it.unread.threads.is_empty());
        all.extend(unread.map(|it| (it.number, it.unread.threads)));
    }
    Ok(all)
}

/// The pull request of each thread in another language that no reader has read either.
pub fn unread(indexed: &Indexed<'_>, since: Timestamp) -> Result<Vec<u64>> {
    let (mut unread, known) = (Vec::new(), indexed.job.index.read()?);
    for (number, threads) in foreign(indexed, since)? {
        let view = indexed.view_of(number)?;
        for id in threads {
            let is_read = known.get(NOTHING_HERE, (view.collection.id, id))?.is_some()
                || view.find(&format!("r{id}"))?.is_some();
            unread.extend((!is_read).then_some(number));
        }
    }
    Ok(unread)
}

pub fn cases(indexed: &Indexed<'_>, threads: &[Thread]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for of_one_pull in threads.chunk_by(|one, other| one.pull == other.pull) {
        let number = of_one_pull[0].pull;
        let Some(pull) = indexed.view_of(number)?.whole_pull(number)? else { continue };
        for own in of_one_pull {
            let Some(thread) = pull.threads.iter().find(|thread| thread.id() == own.id) else {
                continue;
            };
            let case = Case::builder()
                .id(own.finding_id())
                .token(own.token())
                .pull_request(case::heading(&pull));
            let comments = case::remarks(transcript::of_short_case(&pull, &thread.comments));
            cases.push(case.file(&thread.anchor.path).comments(comments).build());
        }
    }
    Ok(cases)
}

/// Keeps them out of the queue until someone says more there.
pub fn note_nothing_in(indexed: &Indexed<'_>, threads: &[Thread]) -> Result<()> {
    if threads.is_empty() {
        return Ok(());
    }
    indexed.job.index.write(|writer| {
        threads.iter().try_for_each(|thread| {
            let collection = indexed.view_of(thread.pull)?.collection.id;
            writer.put(NOTHING_HERE, (collection, thread.id), &thread.conversation)
        })
    })
}

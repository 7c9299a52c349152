//! `pull.check`: what one pull request puts off, touches and closes.

mod change;
mod comment;

use docket_core::job::Job;
use docket_proto::{Classification, Confidence, Error, JudgedBy, PullCheck, PullParams, Result};
use docket_reviews::github::{self, Branches, Client};
use docket_reviews::repository;

use self::change::Change;
use crate::config::Config;
use crate::indexed::Indexed;
use crate::publish::sender::Sender;
use crate::warnings;

pub fn check(job: &Job, params: &PullParams) -> Result<PullCheck> {
    let checkout = job.checkout(&params.root)?;
    let config = Config::load(job, &checkout.root)?;
    let address = repository::address(job, &checkout, params.repo.as_deref())?;
    let mut client = Client::connect(job, &address.host)?;
    let collection = github::collection_at(job, &mut client, &address)?;
    let name = collection.name.unwrap_or_default();
    let branches = Branches::find(job, &mut client, &checkout, &name, params.number)?;
    github::sync_one(job, &mut client, collection.id, branches.number)?;

    let indexed = Indexed::open_one(job, &checkout, &config, collection.id)?;
    let view = &indexed.views[0];
    let pull = view.collection.pull(&view.source, branches.number)?;
    let pull =
        pull.ok_or_else(|| Error::internal(format!("#{} was not stored", branches.number)))?;
    let mut answer = PullCheck::default();
    (answer.pr, answer.title, answer.url) = (pull.number, pull.title.clone(), pull.url.clone());
    answer.coverage = view.collection.coverage();

    let own = indexed.of_pull(pull.number)?.into_iter().map(|it| it.finding);
    (answer.possible, answer.deferred) = own
        .filter(|it| it.classification == Classification::Valid)
        .partition(|it| it.confidence == Confidence::Low);
    let untracked =
        answer.deferred.iter().filter(|it| it.ticket.is_none() && it.judged_by != JudgedBy::Person);
    answer.untracked = untracked.map(|it| it.id.clone()).collect();

    let mut gaps = indexed.warnings();
    let tally = view.triaged.tally(&view.derived, pull.number)?;
    let foreign = tally.as_ref().map_or(0, |it| it.unread.threads.len());
    gaps.extend((foreign > 0).then(|| {
        format!(
            "docket could not read {} in another language.",
            docket_proto::counted(foreign, "thread")
        )
    }));
    gaps.extend(warnings::of_unread_findings(tally.as_slice()));
    let change = Change::of(&checkout, &pull, &branches, params.number.is_none())?;
    if change.is_none() {
        gaps.push(format!(
            "The clone lacks the commits of #{0}, so the findings near its changes are not known. \
             `git fetch origin pull/{0}/head` brings them.",
            pull.number
        ));
    }
    (answer.touched, answer.settled) = change::effects(&indexed, &pull, change.as_ref())?;
    answer.markdown =
        comment::markdown(&answer, change.as_ref().map(|it| &*it.fork), !gaps.is_empty());
    answer.warnings = [job.index.take_notices(), gaps].concat();

    if params.comment {
        let mut sender = Sender::new(job, &address, branches.repository, params.dry_run)?;
        answer.writes.extend(comment::keep(&mut sender, &answer)?);
    }
    Ok(answer)
}

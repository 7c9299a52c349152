//! `findings.publish`: writes for the findings that a person chose, and no others.

use docket_core::findings::Project;
use docket_core::job::Job;
use docket_proto::{
    Classification, Error, ErrorCode, IssueSelection, ListParams, PublishParams, Published, Result,
    Sort,
};
use docket_reviews::github::{self, Plan};
use docket_reviews::repository;

use super::{OFF_MAIN, UNREAD, publish, reread};
use crate::config::Config;
use crate::finding::Checked;
use crate::indexed::Indexed;

pub fn chosen(job: &Job, params: &PublishParams) -> Result<Published> {
    let ListParams { root, repo, .. } = &params.selection;
    let project = Project::around(job, root, repo.as_deref())?;
    let checkout = project.checkout()?;
    let config = Config::load(job, &checkout.root)?;
    // Without `--repo` it is the repository that `list` shows.
    let synced = repository::synced_address(job, checkout)?.filter(|_| repo.is_none());
    let address = synced.map_or_else(|| repository::address(job, checkout, project.repo), Ok)?;

    let mut answer = Published::default();
    let unread = |mut answer: Published, failure: Error| {
        answer.warnings.extend([format!("The sync failed: {failure}."), UNREAD.into()]);
        Ok(answer)
    };
    if let Some(failure) = github::sync(job, &address, &Plan::default())?.failure {
        return unread(answer, failure);
    }
    let collection = repository::indexed_at(job, &address)?
        .ok_or_else(|| Error::internal("a sync left no collection"))?;
    let open = || Indexed::open_one(job, checkout, &config, collection.id);
    if let Some(failure) =
        reread(job, &address, &select(&project, &open()?, params)?, &params.publish)?
    {
        return unread(answer, failure);
    }

    let indexed = open()?;
    let (mut findings, mut options) = (select(&project, &indexed, params)?, params.publish.clone());
    let unread_pulls = &indexed.views[0].collection.upkeep.unread;
    if findings.iter().flat_map(Checked::pulls).any(|it| unread_pulls.contains_key(&it)) {
        answer.warnings = [indexed.warnings(), vec![UNREAD.into()]].concat();
        return Ok(answer);
    }
    if options.issues.is_some() {
        options.issues =
            Some(IssueSelection::Ids(findings.iter().map(|it| it.finding.id.clone()).collect()));
    }
    answer.writes = publish(&indexed, &address, &options, &mut findings)?;
    answer.warnings = [job.index.take_notices(), indexed.warnings()].concat();
    let would_settle = findings.iter().any(|it| it.finding.classification != Classification::Valid);
    if options.markers && would_settle && !checkout.is_on_main_branch() {
        answer.warnings.push(OFF_MAIN.into());
    }
    answer.complete = true;
    Ok(answer)
}

fn select(
    project: &Project<'_>,
    indexed: &Indexed<'_>,
    params: &PublishParams,
) -> Result<Vec<Checked>> {
    let ListParams { root, paths, changed, filter, sort, limit, .. } = &params.selection;
    let mut found = Vec::<Checked>::new();
    for id in &params.ids {
        let named = indexed.find(id)?.ok_or_else(|| {
            let message = format!("no listed finding has the id {id}");
            Error::new(ErrorCode::UnknownFinding, message, "`docket list --all` shows the ids.")
        })?;
        found.extend(
            Some(named).filter(|new| found.iter().all(|it| it.finding.id != new.finding.id)),
        );
    }
    if params.ids.is_empty() {
        found = indexed.under(project.selected(root, paths, changed.as_ref())?.as_deref())?;
        found.retain(|Checked { finding, .. }| match params.publish.issues {
            Some(_) => {
                (finding.is_owed() || finding.queued && finding.is_open())
                    && finding.ticket.is_none()
            }
            None => finding.is_counted(),
        });
    }
    let now = indexed.job.now()?;
    found.retain(|it| filter.admits(&it.finding, now));
    found
        .sort_by(|one, other| sort.unwrap_or(Sort::Priority).compare(&one.finding, &other.finding));
    found.truncate(limit.unwrap_or(usize::MAX));
    Ok(found)
}

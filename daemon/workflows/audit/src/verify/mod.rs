//! Has a reader check the list. A reader is the user's coding agent, or a model profile.
//!
//! docket picks the cases ([`queue`]), puts the evidence on the table ([`case`]), checks each answer
//! ([`answer`], [`proof`]) and keeps it in the ledger ([`record`]). [`model`] does all that in a loop.

mod answer;
mod case;
mod instructions;
mod look_up;
mod model;
mod proof;
mod queue;
mod record;
pub(crate) mod short;
mod surroundings;

use std::path::Path;

use docket_core::findings::Project;
use docket_core::job::Job;
use docket_core::model::Session;
use docket_core::router::Router;
use docket_proto::verify::{
    Batch, NextParams, RecordParams, Recorded, Scope, Status, StatusParams,
};
use docket_proto::{Classification, Error, ErrorCode, Finding, JudgmentKind, Result};

use self::queue::Queue;
use crate::config::Config;
use crate::indexed::{Indexed, NOTHING_INDEXED};

/// How many cases a batch has by default, and how many short ones.
const BATCH: usize = 10;
const SHORT_BATCH: usize = 50;
/// Agents cut a command's output at about 30,000 characters, so a default batch ends before that.
const BATCH_BYTES: usize = 18_000;

pub fn routes(router: &mut Router) {
    router.on(next);
    router.on(record);
    router.on(status);
    router.on(model::run);
}

/// The clone that is verified.
struct Site<'a> {
    project: Project<'a>,
    config: Config,
}

impl<'a> Site<'a> {
    fn around(job: &'a Job, folder: &Path, repo: Option<&'a str>) -> Result<Self> {
        let project = Project::around(job, folder, repo)?;
        Ok(Self { config: Config::load(job, &project.checkout()?.root)?, project })
    }

    /// With nothing indexed, an empty queue would pass for a verified list.
    fn open(&self) -> Result<Indexed<'_>> {
        let Self { project, config } = self;
        let indexed = Indexed::open(project.job, project.checkout()?, config, project.repo)?;
        match indexed.views.is_empty() {
            true => {
                Err(Error::new(ErrorCode::Usage, "there is no list to verify", NOTHING_INDEXED))
            }
            false => Ok(indexed),
        }
    }

    fn paths(&self, folder: &Path, scope: &Scope) -> Result<Option<Vec<String>>> {
        self.project.selected(folder, &scope.paths, scope.changed.as_ref())
    }
}

fn next(job: &Job, params: &NextParams) -> Result<Batch> {
    let site = Site::around(job, &params.root, params.repo.as_deref())?;
    let indexed = site.open()?;
    let mut queue =
        Queue::of(&indexed, site.paths(&params.root, &params.scope)?.as_deref(), &params.scope)?;
    let waiting = queue.len();
    match params.limit {
        Some(limit) => queue.truncate(limit),
        None if queue.findings.is_empty() => queue.truncate(SHORT_BATCH),
        None => queue.truncate(BATCH.min(queue.findings.len())),
    }
    let mut cases = case::of_findings(&indexed, &queue.findings)?;
    cases.extend(short::cases(&indexed, &queue.threads)?);
    if params.limit.is_none() {
        while cases.len() > 1 && Session::size_of(&cases)? > BATCH_BYTES {
            cases.pop();
        }
    }
    Ok(Batch::builder()
        .instructions(instructions::for_agent(
            !queue.findings.is_empty(),
            !queue.threads.is_empty(),
        ))
        .remaining(waiting - cases.len())
        .cases(cases)
        .warnings([job.index.take_notices(), indexed.warnings()].concat())
        .build())
}

fn record(job: &Job, params: &RecordParams) -> Result<Recorded> {
    let site = Site::around(job, &params.root, params.repo.as_deref())?;
    let answers = params.answers.iter().enumerate().map(|(at, json)| answer::parse(&json.0, at));
    record::record(&site, &params.reader, answers.collect())
}

fn status(job: &Job, params: &StatusParams) -> Result<Status> {
    let site = Site::around(job, &params.root, params.repo.as_deref())?;
    status_of(&site, site.paths(&params.root, &params.scope)?.as_deref(), &params.scope)
}

fn status_of(site: &Site<'_>, paths: Option<&[String]>, scope: &Scope) -> Result<Status> {
    let indexed = site.open()?;
    let all = queue::in_scope(&indexed, paths, scope)?;
    let queue = Queue::among(&all, &indexed, paths, scope)?;
    let findings: Vec<Finding> = all.into_iter().map(|it| it.finding).collect();
    let mut status = Status::default();
    status.owed = findings.iter().filter(|it| it.is_owed()).count();
    status.guessed = findings.iter().filter(|it| it.is_guessed()).count();
    status.remaining = queue.len();
    status.queued_again = queue
        .findings
        .iter()
        .filter(|it| queue::was_judged(it))
        .map(|it| it.finding.id.clone())
        .collect();
    for finding in findings {
        let Some(judgment) = &finding.judgment else { continue };
        match judgment.kind {
            _ if judgment.disputed => status.disputed.push(finding),
            _ if judgment.lowered => status.lowered.push(finding),
            JudgmentKind::Verdict if finding.classification != Classification::Valid => {
                status.closed.push(finding)
            }
            _ => {}
        }
    }
    status.warnings = [indexed.job.index.take_notices(), indexed.warnings()].concat();
    Ok(status)
}

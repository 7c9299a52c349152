//! The methods that rate skills: the static review in its batches, and the dynamic tests.

use std::sync::atomic::{AtomicUsize, Ordering};

use docket_core::job::Job;
use docket_core::parallel;
use docket_proto::skills::{
    Category, Defect, Dynamic, Mode, Profile, Rating, Review, ReviewConfig, ReviewParams,
    SELF_REVIEW_WARNING, SimulateParams, Simulated, Status, Unrated, reveal,
};
use docket_proto::{Error, ErrorCode, Result, Stage, counted};

use super::collection::{Collection, Skill};
use super::judge::Judge;
use super::rubric::{self, CallGraph, Subject};
use super::{check, scoring};

const BATCH: usize = 20;
const MOST_IN_PARALLEL: usize = 30;

struct Reviewer<'a> {
    job: &'a Job,
    collection: &'a Collection,
    calls: CallGraph,
    judge: Option<Judge<'a>>,
    config: &'a ReviewConfig,
    /// For each skill. Suppressing a defect does not raise a score.
    defects: Vec<Vec<Defect>>,
    statuses: Vec<Status>,
    done: AtomicUsize,
}

pub fn review(job: &Job, params: &ReviewParams) -> Result<Review> {
    let generated_at = job.now()?;
    let out = params.out.as_ref().map(|out| params.check.root.join(out));
    let (collection, suppressions) = check::prepare(job, &params.check, out.as_deref())?;
    if collection.is_self_review() && !params.allow_self_review {
        let hint = "To review it anyway, run the command again with `--yes`.";
        return Err(Error::new(ErrorCode::Usage, SELF_REVIEW_WARNING, hint));
    }
    let (exclude, kept): (Vec<_>, Vec<_>) = (Category::ALL.into_iter())
        .filter(|category| params.exclude.contains(category))
        .partition(|category| category.is_optional());
    let config = ReviewConfig::builder()
        .mode(mode(params, &collection))
        .maybe_out(out)
        .exclude(exclude)
        .dynamic(params.dynamic.unwrap_or(Dynamic::Ask))
        .profile(params.check.profile.unwrap_or(Profile::Lenient))
        .build();
    let judge = params.model.as_ref().map(|model| Judge::for_review(job, model, &collection));
    let judge = judge.transpose()?;
    let count = collection.skills.len();
    if count > MOST_IN_PARALLEL {
        job.notify(format!(
            "Found {count} skills, more than {MOST_IN_PARALLEL}, so the mode is `single`."
        ));
    }

    let found = check::inspect(job, &collection, params.check.profile)?;
    let defects = found.iter().map(|found| found.defects.clone()).collect();
    let mut checked = check::conclude(&collection, found, &suppressions);
    let reviewer = Reviewer {
        job,
        collection: &collection,
        calls: CallGraph::read(&collection)?,
        judge,
        config: &config,
        defects,
        statuses: checked.skills.iter().filter_map(|skill| skill.status).collect(),
        done: AtomicUsize::new(0),
    };
    let (skills, failed) = reviewer.rate_all()?;

    let stays = |category| format!("{category} applies to every skill, so it stays in.");
    checked.warnings.extend(kept.into_iter().map(stays));
    checked.warnings.extend(failed.iter().map(unrated));
    let mut review = Review::builder()
        .generated_at(generated_at)
        .root_path(checked.root_path)
        .root_name(collection.target.name().into())
        .maybe_commit(collection.target.commit(job))
        .self_review(checked.self_review)
        .reviewer(reviewer.judge.as_ref().map_or("rules", Judge::name).into())
        .config(config.clone())
        .defects(checked.defects)
        .suppressed_count(checked.suppressed_count)
        .not_scanned(checked.not_scanned)
        .failed(failed)
        .warnings(checked.warnings)
        .skills(skills)
        .build();
    review.tally();
    Ok(review)
}

fn mode(params: &ReviewParams, collection: &Collection) -> Mode {
    match collection.skills.len() {
        ..=MOST_IN_PARALLEL => params.mode.unwrap_or(Mode::Parallel),
        _ => Mode::Single,
    }
}

fn calls_at_once(judge: &Judge<'_>, mode: Mode) -> usize {
    judge.calls_at_once(if mode == Mode::Single { 1 } else { BATCH })
}

fn unrated(failure: &Unrated) -> String {
    reveal(&format!("{} was not rated: {}.", failure.skill_path, failure.reason))
}

impl Reviewer<'_> {
    fn rate_all(&self) -> Result<(Vec<Rating>, Vec<Unrated>)> {
        let (all, mode) = (&self.collection.skills, self.config.mode);
        let batches = all.chunks(if mode == Mode::Single { all.len() } else { BATCH });
        let (total, mut ratings, mut failed) = (batches.len(), Vec::new(), Vec::new());
        for (batch, number) in batches.zip(1..) {
            let outcomes = match &self.judge {
                Some(judge) => {
                    parallel::map_on(calls_at_once(judge, mode), batch, |it| self.attempt(it))
                }
                None => parallel::map(batch, |skill| self.attempt(skill)),
            };
            let rated_before = ratings.len();
            for outcome in outcomes? {
                match outcome {
                    Ok(rating) => ratings.push(rating),
                    Err(failure) => failed.push(failure),
                }
            }
            if let Some(last) = failed.last().filter(|_| ratings.len() == rated_before) {
                let place = if total > 1 {
                    format!(", the whole of batch {number}/{total}")
                } else {
                    String::new()
                };
                let skills = counted(batch.len(), "skill");
                let message = format!("the review failed for {skills}{place}. {}", unrated(last));
                let hint = match self.judge {
                    Some(_) => "Check the model's profile, or review without `--model`.",
                    None => "Check that the files are UTF-8 Markdown, then retry.",
                };
                return Err(Error::new(ErrorCode::BadFile, message, hint));
            }
            if mode == Mode::Parallel {
                let (done, all) = (ratings.len() + failed.len(), all.len());
                self.job.notify(format!(
                    "Batch {number}/{total} complete ({done}/{all} skills reviewed)."
                ));
            }
        }
        Ok((ratings, failed))
    }

    fn attempt(&self, skill: &Skill) -> Result<Result<Rating, Unrated>> {
        let total = Some(self.collection.skills.len());
        self.job.advance(Stage::Skills, self.done.load(Ordering::Relaxed), total)?;
        let outcome = self.rate(skill)?.map_err(|reason| {
            Unrated::builder().skill_path(skill.path.clone()).reason(reason).build()
        });
        self.done.fetch_add(1, Ordering::Relaxed);
        if let (Err(failure), Mode::Single) = (&outcome, self.config.mode) {
            self.job.notify(unrated(failure));
        }
        Ok(outcome)
    }

    /// The inner error costs this skill alone.
    fn rate(&self, skill: &Skill) -> Result<Result<Rating, String>> {
        let subject =
            Subject::load(self.collection, &self.calls, skill, &self.defects[skill.index]);
        let status = self.statuses[skill.index];
        match (subject.map(|subject| rubric::assess(&subject, &self.config.exclude)), &self.judge) {
            (Ok(sheet), Some(judge)) => judge.rate(skill, status, sheet, self.config),
            (sheet, _) => Ok(sheet.map(|sheet| scoring::rate(skill, status, sheet))),
        }
    }
}

pub fn simulate(
    job: &Job,
    SimulateParams { review, commit, skills, .. }: &SimulateParams,
) -> Result<Simulated> {
    let model = review.model.as_ref().ok_or_else(|| {
        Error::new(ErrorCode::Usage, "dynamic tests need a model", "Name a profile with `--model`.")
    })?;
    let out = review.out.as_ref().map(|out| review.check.root.join(out));
    let (collection, _) = check::prepare(job, &review.check, out.as_deref())?;
    if collection.target.is_clone() && commit.is_some() && *commit != collection.target.commit(job)
    {
        let message = format!("{} changed during the review", collection.target.shown);
        return Err(Error::new(ErrorCode::Conflict, message, "Review it again."));
    }
    let find = |rating: &Rating| collection.skills.iter().find(|it| it.path == rating.skill_path);
    let judge = Judge::for_simulation(job, model, &collection, skills.iter().filter_map(find))?;

    let done = AtomicUsize::new(0);
    let outcomes =
        parallel::map_on(calls_at_once(&judge, mode(review, &collection)), skills, |rating| {
            job.advance(Stage::Skills, done.load(Ordering::Relaxed), Some(skills.len()))?;
            let outcome = match find(rating) {
                Some(skill) => judge.simulate(skill, rating)?,
                None => Err("it is no longer there".into()),
            };
            done.fetch_add(1, Ordering::Relaxed);
            Ok(outcome)
        })?;
    let (mut skills, mut warnings) = (skills.clone(), Vec::new());
    for (rating, outcome) in skills.iter_mut().zip(outcomes) {
        match outcome {
            Ok(results) => scoring::add_dynamic(rating, results),
            Err(cause) => warnings.push(reveal(&format!(
                "The dynamic test of {} failed, so its static result stands: {cause}.",
                rating.skill_path
            ))),
        }
    }
    Ok(Simulated::builder().skills(skills).warnings(warnings).build())
}

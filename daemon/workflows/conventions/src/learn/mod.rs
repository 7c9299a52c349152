//! `conventions.learn`: feedback that reviewers keep giving, and authors accept, becomes candidates.
//!
//! The `archive` yields each thread's `feedback`. A `survey` finds the sentences whose `wording` is
//! a rule and the threads whose `terms` repeat them, and `habits` picks those that recur. Each is
//! set against the store as a `lesson`, may get a model's `rewording`, and is then observed.

mod archive;
mod feedback;
mod habits;
mod lesson;
mod prose;
mod rewording;
mod survey;
mod terms;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::HashSet;

use docket_core::job::Job;
use docket_core::model::Profile;
use docket_proto::conventions::{LEARN_LIMIT, LearnParams, Learned, LearnedHabit};
use docket_proto::{Error, ErrorCode, Result};
use docket_reviews::collection::Collection;
use docket_reviews::repository;
use regex::Regex;

use self::archive::Archive;
use self::lesson::Lesson;
use self::survey::Survey;
use super::rules::entry::Key;
use super::threads;

pub fn learn(job: &Job, params: &LearnParams) -> Result<Learned> {
    let limit = params.limit.unwrap_or(LEARN_LIMIT);
    if limit == 0 {
        let hint = "Give 1 or more. `--dry-run` looks without adding anything.";
        return Err(Error::new(ErrorCode::Usage, "the limit is 0", hint));
    }
    let profile = params.model.as_ref().map(|it| Profile::load(job, &it.profile)).transpose()?;
    let collections =
        repository::collections(job, &job.checkout(&params.root)?, params.repo.as_deref())?;
    if collections.iter().all(|it| it.merged_indexed == 0 && it.watermarks.synced_at.is_none()) {
        let hint = "Index them with `docket sync all`, or from snapshots with \
                    `docket audit all --from DIR`.";
        let message = "no review threads of this repository are indexed";
        return Err(Error::new(ErrorCode::NotFound, message, hint));
    }

    let archive = Archive::open(job.index.read()?, &collections)?;
    let mut survey = Survey::default();
    archive.read(job, 0, |_, feedback| survey.read(feedback))?;
    let (threads, accepted) = (survey.threads, survey.accepted);
    let mut tally = survey.into_tally();
    archive.read(job, 1, |place, feedback| tally.read(place, feedback))?;
    let habits = habits::choose(tally.habits);

    let (mut lessons, mut texts) = (Vec::new(), HashSet::new());
    for habit in habits.iter().take(limit) {
        let observations = archive.observations(habit)?;
        let lesson = Lesson::recall(job, &params.root, &habit.rule.text, observations)?;
        // What was one habit at an earlier run may look like two today.
        lessons.extend(lesson.filter(|it| texts.insert(Key::of(&it.text))));
    }
    drop(archive);

    let mut warnings = Vec::new();
    if let Some((request, profile)) = params.model.as_ref().zip(profile) {
        warnings.extend(rewording::reword(job, request, profile, &collections, &mut lessons)?);
    }
    Ok(Learned::builder()
        .habits(record(job, params, lessons)?)
        .beyond_limit(habits.len().saturating_sub(limit))
        .dry_run(params.dry_run)
        .threads_read(threads)
        .threads_accepted(accepted)
        .coverage(collections.iter().map(Collection::coverage).collect())
        .as_of(job.now()?)
        .warnings(warnings)
        .build())
}

fn record(job: &Job, params: &LearnParams, lessons: Vec<Lesson>) -> Result<Vec<LearnedHabit>> {
    let observations: Vec<_> = lessons.iter().flat_map(Lesson::observations).collect();
    let observe = if params.dry_run { threads::preview } else { threads::observe };
    let mut observed = observe(job, &params.root, &observations)?.into_iter();
    let report = |lesson: Lesson| {
        let own: Vec<_> = observed.by_ref().take(lesson.evidence.len()).collect();
        lesson.report(&own)
    };
    Ok(lessons.into_iter().map(report).collect())
}

/// A fixed pattern for English in any letter case. ASCII word boundaries keep matching quick.
fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i){}", source.replace("\\b", "(?-u:\\b)")))
        .expect("the pattern is valid")
}

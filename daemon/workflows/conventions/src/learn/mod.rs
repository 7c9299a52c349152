//! `conventions.learn`: feedback that reviewers keep giving, and authors accept, becomes candidates.
//!
//! The `archive` yields each thread's `feedback`. A `survey` finds the sentences whose `wording` is
//! a rule and the threads whose `terms` repeat them, and `habits` picks those that recur. Each is
//! set against the store as a `lesson`, and is then observed.
//!
//! A reader takes the survey's place. It gets a `batch` of threads in `groups`, and its `proposals`
//! become lessons. `model` has a language model do that.

mod archive;
pub mod batch;
mod feedback;
mod groups;
mod habits;
mod lesson;
mod model;
pub mod proposals;
mod prose;
mod survey;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::HashSet;
use std::path::Path;

use docket_core::job::Job;
use docket_proto::conventions::{LEARN_LIMIT, LearnParams, Learned, LearnedHabit};
use docket_proto::{Error, ErrorCode, Result};
use docket_reviews::collection::Collection;
use docket_text::{BuiltInRegex, regex};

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
    if let Some(request) = &params.model {
        return model::learn(job, params, request);
    }
    let collections = archive::collections(job, &params.root, params.repo.as_deref())?;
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

    Ok(Learned::builder()
        .habits(record(job, &params.root, params.dry_run, lessons)?)
        .beyond_limit(habits.len().saturating_sub(limit))
        .dry_run(params.dry_run)
        .threads_read(threads)
        .threads_accepted(accepted)
        .coverage(collections.iter().map(Collection::coverage).collect())
        .as_of(job.now()?)
        .warnings(Vec::new())
        .build())
}

fn record(
    job: &Job,
    root: &Path,
    dry_run: bool,
    lessons: Vec<Lesson>,
) -> Result<Vec<LearnedHabit>> {
    let observations: Vec<_> = lessons.iter().flat_map(Lesson::observations).collect();
    let observe = if dry_run { threads::preview } else { threads::observe };
    let mut observed = observe(job, root, &observations)?.into_iter();
    let report = |lesson: Lesson| {
        let own: Vec<_> = observed.by_ref().take(lesson.evidence.len()).collect();
        lesson.report(&own)
    };
    Ok(lessons.into_iter().map(report).collect())
}

/// A fixed pattern for English in any letter case. ASCII word boundaries keep matching quick.
fn pattern(source: &str) -> BuiltInRegex {
    regex(&format!("(?i){}", source.replace("\\b", "(?-u:\\b)")))
}

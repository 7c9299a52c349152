//! The merged pull requests of a clone, read from the index one at a time.

use std::collections::BTreeMap;
use std::path::Path;

use docket_core::index::Read;
use docket_core::job::Job;
use docket_proto::{Error, ErrorCode, Result, Stage};
use docket_reviews::collection::Collection;
use docket_reviews::pull::{Pull, State, Thread};
use docket_reviews::repository;

use super::feedback::Feedback;
use super::habits::{Habit, Support, ThreadRef};
use super::prose;
use crate::threads::ThreadObservation;

const LONGEST_LINK: usize = 500;

pub struct Archive<'a, R> {
    /// One reader throughout, so that a sync meanwhile moves no thread.
    index: R,
    /// The merged pull requests that have threads, each from the first collection that holds it.
    pulls: BTreeMap<u64, &'a Collection>,
}

/// The collections of the clone at `root`, of which one must hold something.
pub fn collections(job: &Job, root: &Path, repo: Option<&str>) -> Result<Vec<Collection>> {
    let collections = repository::collections(job, &job.checkout(root)?, repo)?;
    if collections.iter().all(|it| it.merged_indexed == 0 && it.watermarks.synced_at.is_none()) {
        let hint = "Index them with `docket sync all`, or from snapshots with \
                    `docket audit all --from DIR`.";
        let message = "no review threads of this repository are indexed";
        return Err(Error::new(ErrorCode::NotFound, message, hint));
    }
    Ok(collections)
}

impl<'a, R: Read> Archive<'a, R> {
    pub fn open(index: R, collections: &'a [Collection]) -> Result<Self> {
        let mut pulls = BTreeMap::new();
        for collection in collections {
            for number in collection.pull_numbers(&index)? {
                let outline = collection.outline(&index, number)?;
                if outline.is_some_and(|it| it.state == State::Merged && it.threads > 0) {
                    pulls.entry(number).or_insert(collection);
                }
            }
        }
        Ok(Self { index, pulls })
    }

    /// Shows `reader` all feedback. `round` is 0 or 1, as progress spans two readings.
    pub fn read(
        &self,
        job: &Job,
        round: usize,
        mut reader: impl FnMut(ThreadRef, &Feedback),
    ) -> Result<()> {
        let total = self.pulls.len();
        for (done, &number) in self.pulls.keys().enumerate() {
            job.advance(Stage::Learn, (round * total + done) / 2, Some(total))?;
            let pull = self.pull(number)?;
            for (position, thread) in (0..).zip(&pull.threads) {
                if let Some(feedback) = Feedback::of(&pull, thread) {
                    reader(ThreadRef { pull: number, thread: position }, &feedback);
                }
            }
        }
        Ok(())
    }

    /// Shows `reader` every thread, from the newest pull request.
    pub fn threads(&self, job: &Job, mut reader: impl FnMut(&Pull, &Thread)) -> Result<()> {
        for (done, &number) in self.pulls.keys().rev().enumerate() {
            job.advance(Stage::Learn, done, Some(self.pulls.len()))?;
            let pull = self.pull(number)?;
            pull.threads.iter().for_each(|thread| reader(&pull, thread));
        }
        Ok(())
    }

    /// The threads behind `habit`, newest first.
    pub fn observations(&self, habit: &Habit) -> Result<Vec<ThreadObservation>> {
        let mut observations = Vec::new();
        for in_one_pull in habit.support.chunk_by(|a, b| a.place.pull == b.place.pull).rev() {
            let pull = self.pull(in_one_pull[0].place.pull)?;
            observations.extend(in_one_pull.iter().filter_map(|it| observation(habit, &pull, it)));
        }
        Ok(observations)
    }

    fn pull(&self, number: u64) -> Result<Pull> {
        let found = self.pulls.get(&number).map(|it| it.pull(&self.index, number)).transpose()?;
        found.flatten().ok_or_else(|| Error::internal(format!("#{number} is not in the index")))
    }
}

fn observation(habit: &Habit, pull: &Pull, support: &Support) -> Option<ThreadObservation> {
    let thread = pull.threads.get(support.place.thread as usize)?;
    let sentences = prose::sentences(&thread.comments.first()?.body);
    Some(cite(&habit.rule.text, pull, thread, sentences.into_iter().nth(support.sentence.into())?))
}

pub fn cite(text: &str, pull: &Pull, thread: &Thread, snippet: String) -> ThreadObservation {
    let anchor = &thread.anchor;
    ThreadObservation {
        text: text.into(),
        url: link(pull, thread),
        pull: pull.number,
        file: Some(anchor.path.clone()).filter(|path| !path.is_empty()),
        line: anchor.line.or(anchor.original_line).map(u64::from),
        snippet,
        reader: None,
    }
}

/// A snapshot may lack links, and a thread still needs an identity.
fn link(pull: &Pull, thread: &Thread) -> String {
    let is_sound = |url: &&String| {
        (url.starts_with("https://") || url.starts_with("http://"))
            && url.len() <= LONGEST_LINK
            && url.chars().all(|c| c.is_ascii_graphic() && !"<>".contains(c))
    };
    let own = thread.comments.first().and_then(|comment| comment.url.as_ref()).filter(is_sound);
    own.cloned().unwrap_or_else(|| {
        let page = pull.url.as_ref().filter(is_sound).cloned();
        let page = page.unwrap_or_else(|| format!("pull/{}", pull.number));
        format!("{page}#discussion_r{}", thread.id())
    })
}

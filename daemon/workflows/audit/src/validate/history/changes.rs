//! Which files each step changed.

use std::ops::Range;

use docket_core::git::history::{Change, Commit};
use docket_proto::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::History;
use super::places::Places;
use super::segment::STEPS;

impl History<'_> {
    pub fn changes_of(&self, commits: &[&Commit]) -> Result<Vec<Vec<Change>>> {
        self.diff_cache.changes(self.checkout, commits)
    }

    /// Those of `steps` that change `path`, in order. Later segments are read only as they are reached.
    pub fn steps_changing(
        &self,
        path: &str,
        steps: Range<usize>,
    ) -> impl Iterator<Item = Result<usize>> {
        let hash = xxh3_64(path.as_bytes());
        let numbers = steps.start / STEPS..steps.end.div_ceil(STEPS).min(self.segments.len());
        let all = numbers.flat_map(move |number| {
            let (paths, failure) = self
                .paths_of(number)
                .map_or_else(|error| (None, Some(Err(error))), |it| (Some(it), None));
            let own = paths.into_iter().flat_map(move |paths| paths.of(hash));
            own.map(move |at| Ok(number * STEPS + at)).chain(failure)
        });
        all.filter(move |step| step.as_ref().map_or(true, |step| steps.contains(step)))
    }

    fn paths_of(&self, number: usize) -> Result<&Places> {
        let segment = &self.segments[number];
        segment.paths(&self.stored, || {
            let steps: Vec<_> =
                (0..segment.summary.steps.len()).map(|at| self.step(number * STEPS + at)).collect();
            let changes = self.changes_of(&steps)?;
            let paths = changes
                .iter()
                .zip(0..)
                .flat_map(|(own, at)| own.iter().map(move |it| (xxh3_64(it.path.as_bytes()), at)));
            Ok(Places::sorted(paths))
        })
    }
}

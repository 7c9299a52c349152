//! Synthesis: one action list from a review done in slices.
//!
//! `slice_files` finds the files and `slice` reads one. `review` groups them, `choice` picks a group,
//! `gather` and `cluster` make its list, and `render` words it. Only `slice_files`, `plans` and `output`
//! touch the disk.

mod choice;
mod cluster;
mod frontmatter;
mod gather;
mod listing;
mod names;
mod output;
mod plans;
mod render;
mod review;
mod slice;
mod slice_files;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Mutex;

use docket_base::MutexExt;
use docket_core::findings::{FileFindings, FileSource};
use docket_core::index::{Index, fingerprint};
use docket_core::job::LocalJob;
use docket_core::router::Router;
use docket_proto::synthesis::{Reviews, ReviewsParams, Synthesis, SynthesizeParams};
use docket_proto::{ErrorCode, Result, Source, project_root};

use self::review::Review;

pub fn routes(router: &mut Router) {
    router.on(summarize).on(synthesize);
}

/// The findings of every review in the project.
pub struct Slices;

impl FileSource for Slices {
    const KIND: Source = Source::Slice;
    const ID_LETTER: char = 's';
    // A meta-plan may lie in any folder on the way to the slices.
    const FOLDERS: &[&str] = &[
        "planning",
        "planning/needs-review",
        "planning/code-reviews",
        "planning/code-reviews/needs-review",
        "planning/backlog",
        "planning/in-progress",
        "planning/completed",
        "planning/needs-review/in-progress",
        "planning/needs-review/reviewed",
        "planning/needs-review/completed",
        "planning/code-reviews/needs-review/reviewed",
        "planning/code-reviews/needs-review/completed",
        "planning/code-reviews/needs-review/in-progress",
    ];
    const HOW_TO_CLOSE: &str = "Resolve it there, in the slice's `Status at HEAD`.";

    fn read(&self, job: &LocalJob, root: &Path) -> Result<FileFindings> {
        match reviews(&job.index, root) {
            Ok(reviews) => Ok(listing::findings(&reviews, job.now()?)),
            Err(error) if error.code == ErrorCode::Io => {
                let warning = format!("No review slice is listed: {error}");
                Ok(FileFindings { warnings: vec![warning], ..FileFindings::default() })
            }
            Err(error) => Err(error),
        }
    }
}

/// Brings the index up to date, and gives a fingerprint of all that a synthesis is made from.
pub fn reindex(job: &LocalJob, root: &Path) -> Result<u64> {
    match reviews(&job.index, root) {
        // That a folder cannot be read is a state too, and a change from the one before.
        Err(error) if error.code == ErrorCode::Io => fingerprint(&error),
        reviews => fingerprint(&reviews?),
    }
}

fn reviews(index: &Index, root: &Path) -> Result<Vec<Review>> {
    let mut reviews = review::group(slice_files::slices(index, root)?);
    plans::attach(index, root, &mut reviews)?;
    Ok(review::settle(reviews))
}

fn summarize(job: &LocalJob, params: &ReviewsParams) -> Result<Reviews> {
    let reviews = reviews(&job.index, &project_root(&params.root)?)?;
    Ok(Reviews::builder().reviews(reviews.iter().map(Review::summary).collect()).build())
}

fn synthesize(job: &LocalJob, params: &SynthesizeParams) -> Result<Synthesis> {
    // Or a run that read the slices earlier could write later.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.locked();

    let root = project_root(&params.root)?;
    let unsliced = |wanted: &str| plans::named(&root, wanted);
    let review = choice::choose(reviews(&job.index, &root)?, params.review.as_deref(), unsliced)?;
    let mut synthesis = gather::gather(&review, &root);
    let text = render::render(&synthesis, review.parent_plan(), job.now()?);
    synthesis.written = output::save(&root, &synthesis.output, &text, params.only_if_changed)?;
    Ok(synthesis)
}

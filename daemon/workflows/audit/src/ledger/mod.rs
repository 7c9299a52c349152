//! What people and readers have said of findings, in files that a team commits.
//!
//! A person's decision overrules a reader's verdict, and that overrules the rules' guess.
//! [`overlay`] is the one place where this is worked out, for every command alike.

mod act;
mod decisions;
mod edits;
mod folder;
mod nominations;
mod overlay;
mod seen;
mod standing;
mod verdicts;
mod wording;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use docket_core::git::Checkout;
use docket_core::index::fingerprint;
use docket_core::job::{Job, Work};
use docket_proto::{Result, counted};
use jiff::Timestamp;

pub use self::act::act;
use self::decisions::{DecisionFile, Kind};
use self::edits::EditFile;
pub use self::folder::Entry;
use self::folder::Folder;
pub use self::nominations::{Nominations, Nominee};
pub use self::overlay::{Confirmation, Wait};
pub use self::seen::{Seen, digest, digest_of_comments};
pub use self::standing::forget_standings;
use self::standing::{Mark, Standings};
pub use self::verdicts::{CheckedProof, Reading, VerdictFile};
use crate::finding::Checked;
use crate::view::is_under;

pub const FOLDERS: [&str; 3] = [DecisionFile::FOLDER, EditFile::FOLDER, VerdictFile::FOLDER];

pub struct Ledger<'a> {
    job: &'a Job,
    checkout: &'a Checkout<'a>,
    now: Timestamp,
    decisions: Folder<DecisionFile>,
    edits: Folder<EditFile>,
    pub verdicts: Folder<VerdictFile>,
    /// The findings whose proof a shallow clone cannot check.
    unchecked: RefCell<BTreeSet<String>>,
}

impl<'a> Ledger<'a> {
    pub fn load(job: &'a Job, checkout: &'a Checkout<'a>) -> Result<Self> {
        Ok(Self {
            job,
            checkout,
            now: job.now()?,
            decisions: Folder::load(job, &checkout.root)?,
            edits: Folder::load(job, &checkout.root)?,
            verdicts: Folder::load(job, &checkout.root)?,
            unchecked: RefCell::default(),
        })
    }

    /// What a job takes its turn at, before it loads a ledger that it will write to.
    pub fn writing(checkout: &Checkout<'_>) -> Result<Work> {
        Ok(Work("ledger", fingerprint(&checkout.root.to_string_lossy())?))
    }

    pub fn nominations(&self) -> Nominations {
        Nominations([self.decisions.nominees(), self.verdicts.nominees()])
    }

    /// The ids of the findings that a person or a reader may have moved into `paths`.
    pub fn moved_into(&self, paths: &[String]) -> Result<Vec<&str>> {
        let all = || self.edits.places().iter().chain(self.verdicts.places());
        let standings =
            Standings::of(self.job, self.checkout, all().map(|(_, pin)| Mark::Line(pin)))?;
        let moved = all().filter(|(_, pin)| {
            let place = standings.get(Mark::Line(pin)).place();
            place.is_some_and(|place| is_under(&place.path, paths))
        });
        Ok(moved.map(|(id, _)| id.as_str()).collect())
    }

    /// Whether two tellings of one concern may be one finding. Closing the first must not hide
    /// a second that nobody has looked at.
    pub fn may_join(&self, first: &Checked, second: &Checked) -> bool {
        let closes_alone = |one: &Checked, other: &Checked| {
            let mut standing = one.closings.iter().filter(|it| it.reverted_by.is_none());
            standing.any(|closing| Some(closing.when) < other.finding.deferred_at)
                || self.decisions.about(one.names()).iter().any(|it| !it.covers(other))
                || !self.closing_files(one).is_subset(&self.closing_files(other))
        };
        !closes_alone(first, second) && !closes_alone(second, first)
    }

    fn closing_files(&self, checked: &Checked) -> BTreeSet<PathBuf> {
        let done = self.decisions.about(checked.names()).into_iter();
        let done = done.filter(|it| it.entry.decision == Kind::Done).map(|it| it.path);
        let closed = self.verdicts.about(checked.names()).into_iter();
        done.chain(closed.filter(|it| it.entry.reading.takes_off_the_list()).map(|it| it.path))
            .collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut all =
            [self.decisions.warnings(), self.edits.warnings(), self.verdicts.warnings()].concat();
        let unchecked = self.unchecked.borrow().len();
        all.extend((unchecked > 0).then(|| {
            format!(
                "The clone is shallow, so the commit that closed {} could not be checked. \
                 `git fetch --unshallow` brings the rest.",
                counted(unchecked, "finding")
            )
        }));
        all
    }

    /// Set if git would not share `written`, a file of the ledger.
    pub fn if_ignored(&self, written: &Path) -> Option<String> {
        let folder =
            FOLDERS.into_iter().find(|it| written.parent().is_some_and(|own| own.ends_with(it)))?;
        let noun = folder.trim_start_matches(".docket/").trim_end_matches('s');
        (written.exists() && self.checkout.ignores(written))
            .then(|| format!("git ignores {folder}, so colleagues will not get this {noun}."))
    }
}

//! What a judge needs beyond the conversation and the code: leads, names and notes.
//!
//! It costs too much to keep current for every finding, so it is compiled when a case is asked for.

mod as_merged;
mod hunks;
mod leads;
mod mentions;
mod messages;
mod notes;

use std::sync::atomic::{AtomicUsize, Ordering};

use docket_core::git::Checkout;
use docket_core::index::Index;
use docket_proto::verify::Lead;
use docket_proto::{Evidence, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::as_merged::AsMerged;
pub use self::hunks::{Bearing, Patches};
pub use self::leads::{Ranked, STEPS_READ, named_commits, strongest};
pub use self::messages::terms_of_conversation;
use super::Case;
use super::code::HeadFiles;
use super::facts::Facts;
use super::history::History;
use super::workers::{Worker, Workers};

/// How many leads a case shows.
const LEADS_SHOWN: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dossier {
    pub leads: Vec<Lead>,
    /// Those of the leads that are reason enough to look at the case again.
    pub telling: Vec<String>,
    /// The telling commits that only just missed being shown, and may drift in later.
    pub runners_up: Vec<String>,
    pub names: Vec<Evidence>,
    pub notes: Vec<Evidence>,
    pub as_merged: AsMerged,
    /// The commit that brought the reviewed code in.
    pub landing: Option<String>,
    /// The main line when the concern was raised, without the pull request.
    pub base: Option<String>,
}

impl Case<'_> {
    pub fn raised_at(self) -> Timestamp {
        self.candidate.origin.spot.raised_at(self.pull)
    }
}

/// One for each case. `advance` hears how many are done, and may call the work off.
pub fn compile(
    index: &Index,
    checkout: &Checkout<'_>,
    cases: &[Case<'_>],
    advance: impl Fn(usize) -> Result<()> + Sync,
) -> Result<Vec<Dossier>> {
    match dossiers(index, checkout, cases, advance) {
        Err(error) if super::lacks_trees(&error, checkout) => {
            Ok(vec![Dossier::default(); cases.len()])
        }
        outcome => outcome,
    }
}

fn dossiers(
    index: &Index,
    checkout: &Checkout<'_>,
    cases: &[Case<'_>],
    advance: impl Fn(usize) -> Result<()> + Sync,
) -> Result<Vec<Dossier>> {
    let Some(head) = checkout.head.as_ref().filter(|_| !cases.is_empty()) else {
        return Ok(vec![Dossier::default(); cases.len()]);
    };
    let (history, head_files) = (History::open(index, checkout)?, HeadFiles::default());
    let (workers, done) = (Workers::new(checkout, &history, &head_files), AtomicUsize::new(0));
    let dossiers = workers.map(cases, cases, |worker, &case| {
        advance(done.fetch_add(1, Ordering::Relaxed))?;
        if case.is_pending() { Ok(Dossier::default()) } else { Dossier::of(worker, case, head) }
    })?;
    history.save()?;
    Ok(dossiers)
}

impl Dossier {
    fn of<'a>(
        Worker { code, patches }: &mut Worker<'a>,
        case: Case<'a>,
        head: &str,
    ) -> Result<Self> {
        let (history, facts) = (code.history, Facts::follow(code, case, case.asks())?);
        let traced = mentions::trace(code, &facts, &notes::then(&facts), head)?;
        let ranked = leads::rank(code, patches, &facts, &traced)?;
        let [mentions, notes] = &traced;
        let (shown, others) = ranked.split_at(ranked.len().min(LEADS_SHOWN));
        let telling = |leads: &[leads::Ranked<'_>]| {
            leads.iter().filter(|it| it.is_telling()).map(|it| it.commit.oid.clone()).collect()
        };
        let base = facts.landing.and_then(|landing| {
            let before = landing.step.checked_sub(1)?;
            let then = history.step_at(case.raised_at()).unwrap_or(before);
            Some(history.step(then.min(before)).oid.clone())
        });
        Ok(Self {
            leads: leads::present(&facts, shown),
            telling: telling(shown),
            runners_up: telling(others),
            names: mentions.iter().map(mentions::Mention::evidence).collect(),
            notes: notes::then_and_now(&facts, notes),
            as_merged: AsMerged::of(code, &facts)?,
            landing: facts.landing.map(|commit| commit.oid.clone()),
            base,
        })
    }
}

//! What a judge needs beyond the conversation and the code: leads, names and notes.
//!
//! It costs too much to keep current for every finding, so it is compiled when a case is asked for.

mod as_merged;
mod hunks;
mod leads;
mod mentions;
mod messages;
mod notes;

use docket_core::git::Checkout;
use docket_core::git::history::History;
use docket_core::index::Index;
use docket_proto::verify::Lead;
use docket_proto::{Evidence, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::as_merged::AsMerged;
use self::hunks::Patches;
pub use self::leads::{Ranked, strongest};
use self::messages::Messages;
pub use self::messages::terms_of_conversation;
use super::code::Code;
use super::diff_cache::DiffCache;
use super::facts::Facts;
use super::{Case, history_for};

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

/// Commits' messages and diffs, read once for all the cases of a run.
pub struct Archive<'a> {
    messages: Messages<'a>,
    patches: Patches,
}

impl<'a> Archive<'a> {
    pub fn of(history: &'a History) -> Self {
        Self { messages: Messages::of(history), patches: Patches::default() }
    }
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
    advance: impl Fn(usize) -> Result<()>,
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
    advance: impl Fn(usize) -> Result<()>,
) -> Result<Vec<Dossier>> {
    let Some(head) = checkout.head.as_ref().filter(|_| !cases.is_empty()) else {
        return Ok(vec![Dossier::default(); cases.len()]);
    };
    let history = history_for(checkout, cases)?;
    let mut code = Code::new(checkout, &history, DiffCache::open(index)?);
    let mut archive = Archive::of(&history);
    let mut dossiers = Vec::with_capacity(cases.len());
    for &case in cases {
        advance(dossiers.len())?;
        if case.is_pending() {
            dossiers.push(Dossier::default());
            continue;
        }
        let facts = Facts::follow(&mut code, case)?;
        let traced =
            mentions::trace(&mut code, &archive.messages, &facts, &notes::then(&facts), head)?;
        let ranked = leads::rank(&mut code, &mut archive, &facts, &traced)?;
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
        dossiers.push(Dossier {
            leads: leads::present(&facts, shown),
            telling: telling(shown),
            runners_up: telling(others),
            names: mentions.iter().map(mentions::Mention::evidence).collect(),
            notes: notes::then_and_now(&facts, notes),
            as_merged: AsMerged::of(&mut code, &archive.messages, &facts)?,
            landing: facts.landing.map(|commit| commit.oid.clone()),
            base,
        });
    }
    code.diff_cache.save(index)?;
    Ok(dossiers)
}

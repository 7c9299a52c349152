//! Checks candidates against the code at HEAD.
//!
//! [`facts`] gathers from git what became of the commented code. Each function in [`clues`] reads
//! those facts and may lean one way, and [`verdict`] weighs the clues, with a model of their [`signs`].
//! Only gathering does I/O, so a new kind of evidence is one more pure function.

mod asks;
mod carry;
mod closing;
mod clues;
mod code;
mod diff_cache;
mod dossier;
mod facts;
mod history;
mod line_history;
mod locate;
mod names;
mod pin;
mod search;
mod section;
mod signs;
mod snippet;
mod source;
mod unmerged;
mod verdict;
mod verdict_inputs;
mod workers;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use docket_base::MutexExt;
use docket_proto::{Error, ErrorCode, Result};

use self::asks::Asks;
pub use self::carry::{Doubt, HeadChange};
pub use self::closing::{Closer, Closing};
use self::code::HeadFiles;
pub use self::dossier::{Dossier, compile};
use self::facts::Facts;
pub use self::history::History;
pub use self::pin::{Pin, Place, find_quote};
use self::search::SearchResults;
pub use self::snippet::Snippet;
pub use self::source::Source;
pub use self::verdict::{Gap, Verdict};
pub use self::verdict_inputs::VerdictInputs;
use self::workers::{Worker, Workers};
use docket_core::git::Checkout;
use docket_core::index::Index;
use docket_reviews::pull::{Anchor, Comment, Pull, Related, State};

use super::candidate::{Candidate, Spot};
use super::naming::Telling;

/// How many cases share one search of the tree for their lost lines, and hold their files in memory together.
const ROUND: usize = 2000;

/// A candidate with all that the index knows around it.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub pull: &'a Pull,
    pub related: &'a [Related],
    /// The numbers that the pull request's conversation names.
    pub mentions: &'a [u64],
    /// The merged pull requests that may close it.
    pub closers: &'a [Closer],
    pub candidate: &'a Candidate,
    pub tellings: &'a [Telling],
    /// All of the pull request's candidates.
    pub siblings: &'a [Candidate],
    pub depth: Depth,
}

/// How much of a verdict is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only its place may be relied on. That spares the leads, which take most of the time.
    Place,
    Whole,
}

impl<'a> Case<'a> {
    fn is_pending(self) -> bool {
        self.pull.state == State::Open
    }

    fn asks(self) -> Asks {
        let replies = self.replies().iter().map(|reply| reply.body.as_str());
        Asks::read(&self.candidate.concern, replies, self.deferring_reply())
    }

    pub fn id(self) -> &'a str {
        &self.tellings[0].id
    }

    /// Its finding's id, then all others that mean it.
    pub fn ids(self) -> impl Iterator<Item = String> {
        self.tellings.iter().flat_map(Telling::names).map(String::from)
    }

    /// The comments that a link to it may point at.
    fn comment_ids(self) -> Vec<u64> {
        let origins = self.candidate.origins().filter_map(|origin| origin.spot.comment_id());
        origins.chain(self.replies().iter().filter_map(|reply| reply.id)).collect()
    }

    fn anchor(self) -> Option<&'a Anchor> {
        self.candidate.anchor.as_ref().filter(|anchor| !anchor.path.is_empty())
    }

    /// The comments that follow the concern in its thread.
    fn replies(self) -> &'a [Comment] {
        match self.candidate.origin.spot {
            Spot::Thread { index, .. } => &self.pull.threads[index].comments[1..],
            _ => &[],
        }
    }

    /// The position among the replies of the one that put the work off, unless the concern did.
    fn deferring_reply(self) -> Option<usize> {
        let Candidate { deferred_at, quote, .. } = self.candidate;
        self.replies()
            .iter()
            .position(|it| it.created_at == *deferred_at && it.body.contains(quote))
    }

    fn related(self, number: u64) -> Option<&'a Related> {
        self.related.iter().find(|other| other.number == number)
    }
}

/// One verdict for each case. `tell` hears of each as it comes, with how many came before, and
/// may call the work off. `opened` is the checkout's history, if the caller has it.
pub fn validate<'a>(
    index: &'a Index,
    checkout: &'a Checkout<'a>,
    opened: Option<History<'a>>,
    cases: &[Case<'_>],
    tell: impl Fn(usize, Case<'_>, &Verdict) -> Result<()> + Sync,
) -> Result<Vec<Verdict>> {
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    let history = opened.map_or_else(|| History::open(index, checkout), Ok)?;
    match verdicts(index, checkout, &history, cases, &tell) {
        // A treeless clone has the commits but not what they changed, so only HEAD can be read.
        Err(error) if lacks_trees(&error, checkout) => {
            let mut verdicts =
                verdicts(index, checkout, &History::empty(index, checkout)?, cases, &tell)?;
            verdicts.iter_mut().for_each(Verdict::blame_missing_objects);
            Ok(verdicts)
        }
        outcome => outcome,
    }
}

fn lacks_trees(error: &Error, checkout: &Checkout<'_>) -> bool {
    error.code == ErrorCode::Git && checkout.is_partial()
}

fn verdicts(
    index: &Index,
    checkout: &Checkout<'_>,
    history: &History<'_>,
    cases: &[Case<'_>],
    tell: impl Fn(usize, Case<'_>, &Verdict) -> Result<()> + Sync,
) -> Result<Vec<Verdict>> {
    let (head_files, done) = (HeadFiles::default(), AtomicUsize::new(0));
    let workers = Workers::new(checkout, history, &head_files);
    let asks: Vec<_> = cases.iter().map(|&case| (case, case.asks())).collect();
    let names =
        asks.iter().filter(|(case, _)| !case.is_pending()).flat_map(|(_, asks)| &asks.names);
    let mut found = SearchResults::default();
    found.seek(index, checkout, &head_files, names.map(String::as_str))?;

    let mut verdicts = Vec::with_capacity(cases.len());
    for (cases, asks) in cases.chunks(ROUND).zip(asks.chunks(ROUND)) {
        let told = |case, verdict| {
            tell(done.fetch_add(1, Ordering::Relaxed), case, &verdict).and(Ok(verdict))
        };
        // Those whose code is lost wait for one more search of the tree.
        let outcomes = workers.map(cases, asks, |worker, (case, asks)| {
            let facts = Facts::follow(&mut worker.code, *case, asks.clone())?;
            Ok(match &facts.lost {
                Some(lost) => (None, Some(lost.focus_text().to_owned()), Mutex::new(Some(facts))),
                None => {
                    (Some(told(*case, conclude(worker, facts, &found)?)?), None, Mutex::new(None))
                }
            })
        })?;
        found.seek(
            index,
            checkout,
            &head_files,
            outcomes.iter().filter_map(|it| it.1.as_deref()),
        )?;
        let late = workers.map(cases, &outcomes, |worker, (_, _, facts)| {
            facts
                .locked()
                .take()
                .map(|facts| told(facts.case, conclude(worker, facts, &found)?))
                .transpose()
        })?;
        verdicts.extend(
            outcomes.into_iter().zip(late).filter_map(|((early, ..), late)| early.or(late)),
        );
    }
    history.save()?;
    Ok(verdicts)
}

fn conclude<'a>(
    Worker { code, patches }: &mut Worker<'a>,
    mut facts: Facts<'a>,
    found: &SearchResults,
) -> Result<Verdict> {
    facts.complete(code, found)?;
    if facts.case.depth == Depth::Whole && facts.is_worth_leads() {
        facts.leads = dossier::strongest(code, patches, &facts)?;
    }
    Ok(Verdict::weigh(&facts, clues::all(&facts), found))
}

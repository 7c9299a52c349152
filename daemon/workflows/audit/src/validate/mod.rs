//! Checks candidates against the code at HEAD.
//!
//! [`facts`] gathers from git what became of the commented code. Each function in [`clues`] reads
//! those facts and may lean one way, and [`verdict`] weighs the clues, with a model of their [`signs`].
//! Only gathering does I/O, so a new kind of evidence is one more pure function.

mod asks;
mod closing;
mod clues;
mod code;
mod diff_cache;
mod dossier;
mod facts;
mod landing;
mod line_history;
mod locate;
mod names;
mod pin;
mod reverts;
mod search;
mod section;
mod signs;
mod snippet;
mod source;
mod unmerged;
mod verdict;
mod verdict_inputs;

use docket_proto::{Error, ErrorCode, Result};
use jiff::{SignedDuration, Timestamp};

pub use self::closing::{Closer, Closing};
use self::code::Code;
use self::diff_cache::DiffCache;
use self::dossier::Archive;
pub use self::dossier::{Dossier, compile};
use self::facts::Facts;
use self::landing::Landing;
pub use self::landing::Merges;
pub use self::pin::{Pin, Place, find_quote};
pub use self::snippet::Snippet;
pub use self::source::Source;
pub use self::verdict::{Gap, Verdict};
pub use self::verdict_inputs::{HeadChange, VerdictInputs};
use docket_core::git::Checkout;
use docket_core::git::history::History;
use docket_core::index::Index;
use docket_reviews::pull::{Anchor, Comment, Pull, Related, State};

use super::candidate::{Candidate, Spot};
use super::naming::Telling;

/// Commit dates run behind review dates by this much at most, in all but odd histories.
const HORIZON_MARGIN: SignedDuration = SignedDuration::from_hours(90 * 24);
/// How many cases share one search of the tree, and hold their files in memory together.
const ROUND: usize = 400;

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
}

impl<'a> Case<'a> {
    fn is_pending(self) -> bool {
        self.pull.state == State::Open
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

/// One verdict for each case. `advance` hears how many are done, and may call the work off.
pub fn validate(
    index: &Index,
    checkout: &Checkout<'_>,
    cases: &[Case<'_>],
    advance: impl Fn(usize) -> Result<()>,
) -> Result<Vec<Verdict>> {
    match verdicts(index, checkout, &history_for(checkout, cases)?, cases, &advance) {
        // A treeless clone has the commits but not what they changed, so only HEAD can be read.
        Err(error) if lacks_trees(&error, checkout) => {
            let mut verdicts = verdicts(index, checkout, &History::default(), cases, &advance)?;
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
    history: &History,
    cases: &[Case<'_>],
    advance: impl Fn(usize) -> Result<()>,
) -> Result<Vec<Verdict>> {
    let mut code = Code::new(checkout, history, DiffCache::open(index)?);
    let mut archive = Archive::of(history);
    let mut verdicts = Vec::with_capacity(cases.len());
    for round in cases.chunks(ROUND) {
        let mut gathered = Vec::with_capacity(round.len());
        for &case in round {
            advance(verdicts.len() + gathered.len())?;
            gathered.push(Facts::follow(&mut code, case)?);
        }
        let found = search::in_tree(&mut code, gathered.iter().flat_map(Facts::needles))?;
        for mut facts in gathered {
            facts.complete(&mut code, &found)?;
            facts.leads = match facts.is_worth_leads() {
                true => dossier::strongest(&mut code, &mut archive, &facts)?,
                false => Vec::new(),
            };
            verdicts.push(Verdict::weigh(&facts, clues::all(&facts)));
        }
    }
    code.diff_cache.save(index)?;
    Ok(verdicts)
}

/// History back to the oldest review, or all of it if some merge is not in that part.
fn history_for(checkout: &Checkout<'_>, cases: &[Case<'_>]) -> Result<History> {
    let merged =
        || cases.iter().filter(|case| case.pull.state == State::Merged).map(|case| case.pull);
    let first_words = cases
        .iter()
        .flat_map(|it| it.pull.all_comments().map(|it| it.created_at).chain(it.pull.merged_at));
    let Some(oldest) = first_words.min() else { return Ok(History::default()) };

    let horizon = oldest.checked_sub(HORIZON_MARGIN).unwrap_or(Timestamp::UNIX_EPOCH);
    let recent = History::load(checkout, Some(horizon))?;
    let merges = landing::Merges::of(&recent);
    let is_enough = merged().all(|pull| matches!(merges.landing(pull), Landing::Known(_)));
    if is_enough || !recent.is_cut() { Ok(recent) } else { History::load(checkout, None) }
}

//! What a verdict rests on, so that a new commit reopens only those that it could change.

use std::collections::{BTreeSet, HashSet};

use docket_core::git::Checkout;
use docket_proto::{Evidence, Result};
use docket_reviews::pull::references;
use docket_text::TermSet;
use serde::{Deserialize, Serialize};

use super::asks::subject_terms;
use super::facts::Facts;
use super::search;
use crate::candidate::ClaimKind;

/// Past this, checking everything again is about as quick as working out what to check.
const MOST_COMMITS: usize = 200;
const MOST_FILES: usize = 1000;
/// A subject with fewer of a concern's words gives no clue: see the overlaps in `later_work.rs`.
const FEWEST_SHARED_TERMS: usize = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Watch {
    paths: BTreeSet<String>,
    /// Pull requests and issues whose mention in a commit message matters.
    numbers: BTreeSet<u64>,
    /// Commit ids, and names and lines that were sought across the tree; in lower case.
    needles: BTreeSet<String>,
    /// Words of the concern, which a commit's subject may echo.
    terms: TermSet,
}

impl Watch {
    pub(super) fn of(facts: &Facts<'_>, evidence: &[Evidence]) -> Self {
        let case = facts.case;
        let on_trail = facts.trail.iter().flat_map(|trail| &trail.events).map(|event| &event.path);
        let places = facts.merged.iter().chain(&facts.now).map(|place| &place.file.path);
        let with_names = facts
            .names
            .iter()
            .filter(|name_history| name_history.hits.len() < search::MOST_FILES)
            .flat_map(|name_history| &name_history.hits)
            .map(|hit| &hit.file.path);
        let paths = on_trail
            .chain(places)
            .chain(with_names)
            .chain(case.anchor().map(|anchor| &anchor.path));

        let mut numbers: BTreeSet<_> =
            case.mentions.iter().copied().chain([case.pull.number]).collect();
        numbers.extend(case.related.iter().map(|other| other.number));

        let claimed = case.candidate.claims.iter().filter_map(|claim| match &claim.kind {
            ClaimKind::DoneInCommit(oid) => Some(oid),
            _ => None,
        });
        let merges = case
            .related
            .iter()
            .flat_map(|other| &other.merge_commit)
            .chain(&case.pull.merge_commit);
        let reviewed = case.anchor().and_then(|anchor| anchor.original_commit.as_ref());
        let commits = claimed
            .chain(merges)
            .chain(reviewed)
            .chain(evidence.iter().flat_map(|fact| &fact.commit))
            .chain(facts.landing.map(|commit| &commit.oid));
        let needles = commits.map(String::as_str).chain(facts.needles()).map(str::to_lowercase);
        Self {
            paths: paths.cloned().collect(),
            numbers,
            needles: needles.collect(),
            terms: facts.asks.terms.clone(),
        }
    }
}

/// What differs between the HEAD of the last check and the present one.
pub struct Movement {
    paths: HashSet<String>,
    numbers: HashSet<u64>,
    /// The changed lines in lower case, and the commits' ids and messages.
    text: String,
    subjects: Vec<TermSet>,
}

impl Movement {
    /// None if everything must be checked again.
    pub fn between(checkout: &Checkout<'_>, old: &str, new: &str) -> Option<Self> {
        // git fails if the old HEAD was pruned, or a partial clone lacks its files.
        Self::read(checkout, old, new).ok().flatten()
    }

    fn read(checkout: &Checkout<'_>, old: &str, new: &str) -> Result<Option<Self>> {
        let selection = [format!("--max-count={}", MOST_COMMITS + 1), format!("{old}...{new}")];
        let commits = checkout.commits(selection.iter())?;
        if commits.len() > MOST_COMMITS {
            return Ok(None);
        }
        let changes = checkout.changes(commits.iter().map(|commit| (commit, None)))?;
        let paths: HashSet<_> = changes.into_iter().flatten().map(|change| change.path).collect();
        if paths.len() > MOST_FILES {
            return Ok(None);
        }
        let named = commits.iter().flat_map(|commit| references::find(&commit.message, None));
        let mut text = checkout.patch(old, new)?.to_lowercase();
        text.extend(commits.iter().flat_map(|commit| ["\n", &commit.oid, "\n", &commit.message]));
        // Reverting a revert restores a commit that the message does not name.
        if commits.iter().any(|it| {
            it.subject().starts_with("Reapply") || it.subject().starts_with("Revert \"Revert")
        }) {
            return Ok(None);
        }
        let subjects = commits.iter().map(|commit| subject_terms(commit.subject())).collect();
        Ok(Some(Self {
            subjects,
            paths,
            numbers: named.map(|reference| reference.number).collect(),
            text,
        }))
    }

    pub fn affects(&self, watch: &Watch) -> bool {
        watch.paths.iter().any(|path| self.paths.contains(path))
            || watch.numbers.iter().any(|number| self.numbers.contains(number))
            || watch.needles.iter().any(|needle| self.text.contains(needle))
            || self
                .subjects
                .iter()
                .any(|subject| subject.overlap(&watch.terms).shared >= FEWEST_SHARED_TERMS)
    }
}

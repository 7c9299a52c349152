//! What a verdict rests on, so that a new commit reopens only those that it could change.

use std::collections::{BTreeSet, HashSet};

use docket_core::git::Checkout;
use docket_proto::{Evidence, Result};
use docket_reviews::pull::references;
use docket_text::TermSet;
use serde::{Deserialize, Serialize};

use super::asks::subject_terms;
use super::closing::Closing;
use super::dossier::terms_of_conversation;
use super::facts::Facts;
use super::search;
use crate::candidate::{ClaimKind, Ticket};

/// Past this, checking everything again is about as quick as working out what to check.
const MOST_COMMITS: usize = 200;
const MOST_FILES: usize = 1000;
/// A subject with fewer of a concern's words gives no clue: see the overlaps in `later_work.rs`, and `leads.rs`.
const FEWEST_SHARED_TERMS: usize = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct VerdictInputs {
    paths: BTreeSet<String>,
    /// Pull requests and issues whose mention in a commit message matters.
    numbers: BTreeSet<u64>,
    /// The ids of commits and of the finding, and names and lines that were sought across the tree; in lower case.
    needles: BTreeSet<String>,
    /// Words of the concern, which a commit's subject may echo.
    terms: TermSet,
}

impl VerdictInputs {
    pub(super) fn of(facts: &Facts<'_>, evidence: &[Evidence], closings: &[Closing]) -> Self {
        let case = facts.case;
        let passed_through = facts
            .line_history
            .iter()
            .flat_map(|line_history| &line_history.events)
            .map(|event| &event.path);
        let places = facts.merged.iter().chain(&facts.now).map(|place| &place.file.path);
        let with_names = facts
            .names
            .iter()
            .filter(|traced| traced.hits.len() < search::MOST_FILES)
            .flat_map(|traced| &traced.hits)
            .map(|hit| &hit.file.path);
        let paths = passed_through
            .chain(places)
            .chain(with_names)
            .chain(case.anchor().map(|anchor| &anchor.path))
            .chain(
                case.pull.threads.iter().filter(|_| facts.is_abandoned()).map(|it| &it.anchor.path),
            );

        let mut numbers: BTreeSet<_> =
            case.mentions.iter().copied().chain([case.pull.number]).collect();
        numbers.extend(case.related.iter().map(|other| other.number));
        numbers.extend(case.closers.iter().map(|closer| closer.traces().0));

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
        let cited = evidence.iter().flat_map(|fact| &fact.commit);
        let relied_on = cited.chain(closings.iter().map(|it| &it.commit));
        let their_merges = relied_on
            .filter_map(|oid| facts.history.find(oid))
            .map(|it| facts.history.step(it.step));
        let commits = claimed
            .chain(merges)
            .chain(reviewed)
            .chain(evidence.iter().flat_map(|fact| &fact.commit))
            .chain(case.closers.iter().filter_map(|closer| closer.traces().1))
            .chain(closings.iter().flat_map(|it| it.reverted_by.iter().chain([&it.commit])))
            .chain(their_merges.map(|commit| &commit.oid))
            .chain(facts.landing.map(|commit| &commit.oid));
        let key = case.candidate.ticket.as_ref().and_then(Ticket::key);
        let needles =
            commits.map(String::as_str).chain(facts.needles()).chain(key).map(str::to_lowercase);
        let needles = needles.chain(case.ids());
        let said = facts.is_worth_leads().then(|| terms_of_conversation(facts)).map(|[all, _]| all);
        Self {
            paths: paths.cloned().collect(),
            numbers,
            needles: needles.collect(),
            terms: facts
                .asks
                .terms
                .iter()
                .chain(said.iter().flat_map(TermSet::iter))
                .map(String::from)
                .collect::<Vec<_>>()
                .into(),
        }
    }
}

/// What differs between the HEAD of the last check and the present one.
pub struct HeadChange {
    paths: HashSet<String>,
    numbers: HashSet<u64>,
    /// The changed lines, and the commits' ids and messages; in lower case.
    text: String,
    subjects: Vec<TermSet>,
}

impl HeadChange {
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
        let mut text = checkout.patch(old, new)?;
        text.extend(commits.iter().flat_map(|commit| ["\n", &commit.oid, "\n", &commit.message]));
        // A revert can take back or restore a commit that its message does not name.
        if commits
            .iter()
            .any(|it| it.subject().starts_with("Reapply") || it.subject().starts_with("Revert \""))
        {
            return Ok(None);
        }
        let subjects = commits.iter().map(|commit| subject_terms(commit.subject())).collect();
        Ok(Some(Self {
            subjects,
            paths,
            numbers: named.map(|reference| reference.number).collect(),
            text: text.to_lowercase(),
        }))
    }

    pub fn affects(&self, verdict_inputs: &VerdictInputs) -> bool {
        verdict_inputs.paths.iter().any(|path| self.paths.contains(path))
            || verdict_inputs.numbers.iter().any(|number| self.numbers.contains(number))
            || verdict_inputs.needles.iter().any(|needle| self.text.contains(needle))
            || self
                .subjects
                .iter()
                .any(|subject| subject.overlap(&verdict_inputs.terms).shared >= FEWEST_SHARED_TERMS)
    }
}

//! What a verdict rests on, so that a new commit reopens only those that it could change.

use std::collections::BTreeSet;
use std::ops::Range;

use docket_proto::{Evidence, EvidenceKind};
use docket_text::{TermId, TermSet, is_compound};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::closing::Closing;
use super::clues::soon_after;
use super::dossier::{STEPS_READ, named_commits, terms_of_conversation};
use super::facts::Facts;
use super::line_history::LineHistory;
use super::search::{self, SearchResults};
use crate::candidate::{ClaimKind, Ticket};

/// No clue reads further from the commented lines, besides the length of a suggestion.
const SURROUNDINGS: usize = 14;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct VerdictInputs {
    pub(super) hold: Hold,
    /// Files that it was followed through or points into. An edit there may only move its lines.
    pub(super) paths: Texts,
    /// Files in which any edit matters.
    pub(super) read_whole: Texts,
    /// Pull requests and issues whose mention in a commit message matters.
    pub(super) numbers: Vec<u64>,
    /// Commits, the finding's ids and its ticket, which matter in a commit's id or message.
    pub(super) cited: Texts,
    /// Names and lines that were sought across the tree.
    pub(super) needles: Texts,
    pub(super) landing: Option<String>,
    /// Words of the concern, which a commit's subject may echo; sorted.
    pub(super) terms: Vec<TermId>,
    /// The last step and time at which such an echo counts. None where none does.
    pub(super) echoes_until: Option<(usize, Timestamp)>,
    /// A commit that is no later may change which one was current at the review.
    pub(super) reviewed_by: Timestamp,
}

/// A set in one string, as every answer decodes these and few read them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Texts(String);

impl Texts {
    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split('\0').filter(|it| !it.is_empty())
    }
}

impl FromIterator<String> for Texts {
    fn from_iter<I: IntoIterator<Item = String>>(texts: I) -> Self {
        Self(Vec::from_iter(BTreeSet::from_iter(texts)).join("\0"))
    }
}

/// What ties a finding to its place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) enum Hold {
    /// It has none in HEAD, whatever comes.
    #[default]
    None,
    /// Its lines were followed to HEAD. These are they, and then all that its clues read; from 0.
    Lines(Range<usize>, Range<usize>),
    /// A name, a date or a search placed it, or could.
    Loose,
}

impl VerdictInputs {
    pub(super) fn of(
        facts: &Facts<'_>,
        evidence: &[Evidence],
        closings: &[Closing],
        found: &SearchResults,
    ) -> Self {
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
        let paths: BTreeSet<_> = passed_through
            .chain(places)
            .chain(with_names)
            .chain(case.anchor().map(|anchor| &anchor.path))
            .chain(evidence.iter().flat_map(|fact| &fact.path))
            .chain(
                case.pull.threads.iter().filter(|_| facts.is_abandoned()).map(|it| &it.anchor.path),
            )
            .filter(|_| !case.is_pending())
            .cloned()
            .collect();
        let hold = Hold::of(facts);
        let is_followed = facts.gap.is_none() && facts.line_history.is_some();
        let twins = facts
            .lost
            .iter()
            .flat_map(|lost| found.hits(lost.focus_text()))
            .map(|hit| &hit.file.path);
        let noted =
            evidence.iter().filter(|it| it.kind == EvidenceKind::Todo).flat_map(|it| &it.path);
        let mut read_whole: BTreeSet<_> = twins.chain(noted).cloned().collect();
        if facts.is_abandoned() || (case.anchor().is_some() && !is_followed) {
            read_whole.extend(paths.iter().cloned());
        }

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
        let cited = commits.map(String::as_str).chain(key).map(String::from);
        let said = facts.is_worth_leads().then(|| terms_of_conversation(facts)).map(|[all, _]| all);
        let terms = facts.asks.terms.iter().chain(said.iter().flat_map(TermSet::iter));
        Self {
            hold,
            paths: paths.into_iter().collect(),
            read_whole: read_whole.into_iter().collect(),
            numbers: numbers.into_iter().collect(),
            cited: cited.chain(case.ids()).chain(named_commits(facts)).collect(),
            needles: facts.needles().map(String::from).collect(),
            landing: facts.landing.map(|it| it.oid.clone()),
            terms: Vec::from_iter(terms.map(TermId::of).collect::<BTreeSet<_>>()),
            echoes_until: facts.landing.map(|it| (it.step + STEPS_READ, soon_after(it))),
            reviewed_by: match case.is_pending() {
                true => Timestamp::MIN,
                false => case
                    .candidate
                    .deferred_at
                    .max(case.pull.merged_at.unwrap_or(case.pull.updated_at)),
            },
        }
    }
}

impl Hold {
    fn of(facts: &Facts<'_>) -> Self {
        let followed = facts
            .line_history
            .as_ref()
            .filter(|it| facts.gap.is_none() && LineHistory::reaches_head(it));
        let lines = facts.now.as_ref().and_then(|it| it.lines.as_ref());
        match lines.zip(followed.and_then(|it| it.last.line)) {
            Some((lines, last)) => {
                let own = last.min(lines.range().start)..lines.range().end;
                let margin = SURROUNDINGS + facts.asks.suggestion.as_ref().map_or(0, Vec::len);
                Self::Lines(own.clone(), own.start.saturating_sub(margin)..own.end + margin)
            }
            None if facts.case.is_pending() => Self::None,
            None if facts.case.anchor().is_none()
                && !facts.asks.names.iter().any(|it| is_compound(it)) =>
            {
                Self::None
            }
            None => Self::Loose,
        }
    }
}

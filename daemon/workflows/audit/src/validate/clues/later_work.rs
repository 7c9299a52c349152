//! Later pull requests and commits that cite the review, or speak of the same thing.

use std::collections::BTreeSet;

use docket_core::git::history::Commit;
use docket_core::lines::NEAR;
use docket_proto::Confidence::{High, Low, Medium};
use docket_proto::EvidenceKind;
use docket_reviews::pull::references;
use docket_text::{Overlap, Share, TermId, sentences};
use jiff::{SignedDuration, Timestamp};

use super::{named, quoted};
use crate::terms;
use crate::validate::asks::{
    calls_unfinished, is_about_documentation, is_unfinished, subject_terms,
};
use crate::validate::facts::Facts;
use crate::validate::history::MessageTerms;
use crate::validate::line_history::Effect;
use crate::validate::verdict::{Clue, Lean};

/// Past this, a commit that only sounds like the promised work is more likely other work.
pub const SOON: SignedDuration = SignedDuration::from_hours(365 * 24);
// How many of a title's words the concern must also use, and what share of them. The less else ties
// the work to the review, the more.
const OVERLAP_IF_IT_CITES: (usize, Share) = (2, Share::percent(50));
const OVERLAP_IF_IT_EDITS: (usize, Share) = (2, Share::percent(60));
const OVERLAP_IF_ONLY_SOON: (usize, Share) = (3, Share::percent(70));
/// Enough to show the commit, and too little to count it.
const OVERLAP_WORTH_A_LOOK: (usize, Share) = (3, Share::percent(60));

/// The bound keeps time linear.
const MOST_SIBLINGS: usize = 20;

/// A pull request's description or a commit's message that names the reviewed pull request.
struct CitingWork<'a> {
    name: String,
    title: &'a str,
    text: &'a str,
    commit: &'a Commit,
    url: Option<&'a String>,
}

pub fn citations(facts: &Facts<'_>) -> Vec<Clue> {
    let citing = facts.case.related.iter().filter(|other| !other.citing_text.is_empty());
    let pulls = citing.filter_map(|other| {
        Some(CitingWork {
            name: format!("#{} ({})", other.number, quoted(&other.title)),
            title: &other.title,
            text: &other.citing_text,
            commit: facts.history.landing_of_related(other)?,
            url: other.url.as_ref(),
        })
    });
    let commits =
        facts.history.citing(facts.case.pull.number, facts.case.pull).into_iter().map(|commit| {
            let name = format!("Commit {}", named(commit));
            CitingWork { name, title: commit.subject(), text: &commit.message, commit, url: None }
        });

    // A revert repeats the subject of what it takes back.
    let works = pulls.chain(commits).filter(|work| !work.title.starts_with("Revert"));
    // A merge's message often repeats its pull request's description.
    let (mut clues, mut steps) = (Vec::new(), Vec::new());
    for work in works {
        if let Some((lean, what)) =
            weigh_citation(facts, &work).filter(|_| !steps.contains(&work.commit.step))
        {
            let clue = Clue::new(lean, EvidenceKind::Citation, format!("{} {what}.", work.name));
            clues.push(clue.by(work.commit).linked(work.url));
            steps.push(work.commit.step);
        }
    }
    clues
}

fn weigh_citation(facts: &Facts<'_>, work: &CitingWork<'_>) -> Option<(Lean, String)> {
    let (pull, own_ids) = (facts.case.pull, facts.case.comment_ids());

    let mut cited = references::find(work.text, pull.repository());
    cited.retain(|reference| reference.number == pull.number);
    let (open, cited): (Vec<_>, Vec<_>) =
        cited.into_iter().partition(|it| calls_unfinished(work.text, it.span.clone()));
    if open.iter().any(|it| it.comment.is_some_and(|id| own_ids.contains(&id))) {
        return Some((Lean::Owed(Medium), "links this conversation as still to be done".into()));
    }
    if !cited.is_empty() && leaves_undone(facts, work.text) {
        return Some((
            Lean::Owed(Medium),
            format!("cites #{} and says that this is still to be done", pull.number),
        ));
    }
    let links_here = cited.iter().any(|it| it.comment.is_some_and(|id| own_ids.contains(&id)));
    let names_the_pull = cited.iter().any(|reference| reference.comment.is_none());
    let order = facts.landing.map(|landing| work.commit.step.cmp(&landing.step));
    let touch = facts.distance_of(work.commit);

    let (confidence, what) = match touch {
        // Work split off from a pull request may well land before it does.
        _ if order.is_some_and(|order| order.is_eq() || (order.is_lt() && !links_here)) => {
            return None;
        }
        Some(..usize::MAX) if links_here => {
            (High, "links this conversation and changes the commented file".into())
        }
        _ if links_here => (Medium, "links this conversation".into()),
        // That it merely names the pull request says nothing of this thread.
        Some(0..=NEAR)
            if names_the_pull
                && (is_about_it(facts, work.commit, work.title) || names_it(facts, work.text)) =>
        {
            (Medium, format!("cites #{} and changes the commented code", pull.number))
        }
        _ if names_the_pull && reaches(overlap(facts, work.title), OVERLAP_IF_IT_CITES) => {
            (Low, format!("cites #{} and speaks of the same thing", pull.number))
        }
        _ => return None,
    };
    Some(match only_documents(facts, work.title) {
        true => (Lean::Neither, what + ", but is only about documentation"),
        false => (Lean::Done(confidence), what),
    })
}

/// Whether a sentence of `text` speaks of the concern as unfinished.
fn leaves_undone(facts: &Facts<'_>, text: &str) -> bool {
    let title = terms::of_subject(facts.case.candidate.gist());
    let mut unfinished = text.lines().flat_map(sentences).filter(|it| is_unfinished(it));
    unfinished.any(|it| reaches(terms::of_subject(it).overlap(&title), OVERLAP_IF_IT_CITES))
}

/// Whether `text` uses a word for what is asked that no other point of the review uses.
fn names_it(facts: &Facts<'_>, text: &str) -> bool {
    let (own, said) = (facts.case.candidate, terms::of_subject(text));
    let others =
        facts.case.siblings.iter().filter(|it| it.origin != own.origin && it.confidence != Low);
    let others: Vec<_> =
        others.take(MOST_SIBLINGS).map(|it| terms::of_subject(&it.concern)).collect();
    let asked = terms::of_subject(own.request.as_ref().map_or("", |it| &it.sentence));
    !others.is_empty()
        && asked
            .iter()
            .any(|term| said.contains(term) && others.iter().all(|it| !it.contains(term)))
}

/// Work on a review settles only the points that it does. A change beside the commented lines may
/// be for another point, unless its title speaks of this one.
pub(super) fn is_about_it(facts: &Facts<'_>, commit: &Commit, title: &str) -> bool {
    let own = || facts.events().iter().filter(|it| it.step == commit.step);
    let is_on_the_lines =
        own().any(|it| !matches!(it.effect, Effect::Nearby(_)) && facts.distance(it.effect) == 0);
    let overlap = overlap(facts, title);
    let is_only_point =
        || facts.case.siblings.iter().filter(|it| it.confidence != Low).count() <= 1;
    is_on_the_lines
        || overlap.of_ours() >= OVERLAP_IF_IT_CITES.1
        || ((overlap.ours == 0 || title.contains("promised")) && is_only_point())
}

/// Commits whose subject repeats the concern's words. The further from the place, the more words.
pub fn similar_commits(facts: &Facts<'_>) -> Vec<Clue> {
    let Some(landing) = facts.landing else { return Vec::new() };
    let edits: Vec<_> =
        facts.events().iter().filter(|event| facts.distance(event.effect) == 0).collect();
    let soon =
        landing.step + 1..facts.history.steps_during(Timestamp::MIN..=soon_after(landing)).end;
    let beyond: BTreeSet<_> =
        edits.iter().map(|it| it.step).filter(|&it| it >= soon.start.max(soon.end)).collect();
    let later = [soon].into_iter().chain(beyond.into_iter().map(|step| step..step + 1));
    let mut asked: Vec<_> = facts.asks.terms.iter().map(TermId::of).collect();
    asked.sort_unstable();
    let echoes =
        |it: &MessageTerms| Overlap::of_sorted(&it.subject, &asked).shared >= OVERLAP_IF_IT_EDITS.0;
    let later = later.flat_map(|steps| facts.history.commits_saying(steps, echoes));
    let found = later.filter_map(|commit| {
        let is_soon = commit.time.duration_since(landing.time) <= SOON;
        let edit =
            edits.iter().find(|event| event.step == commit.step && event.effect != Effect::Gone);
        let overlap = (is_soon || edit.is_some())
            .then(|| Overlap::of_sorted(&facts.history.terms(commit).subject, &asked))?;
        let is_in_reach = facts.case.anchor().is_none() || facts.distance_of(commit).is_some();
        let (lean, what) = match edit {
            _ if only_documents(facts, commit.subject())
                || commit.subject().starts_with("Revert") =>
            {
                return None;
            }
            Some(_) if !facts.is_as_reviewed() && reaches(overlap, OVERLAP_IF_IT_EDITS) => {
                (Lean::Done(Low), "changes the commented code and speaks of the same thing")
            }
            _ if is_soon && is_in_reach && reaches(overlap, OVERLAP_IF_ONLY_SOON) => {
                (Lean::Done(Low), "came soon after and speaks of the same thing")
            }
            _ if is_soon && reaches(overlap, OVERLAP_WORTH_A_LOOK) => {
                (Lean::Neither, "speaks of something similar, and is worth a look")
            }
            _ => return None,
        };
        Some((lean, std::cmp::Reverse(overlap.shared), what, commit))
    });
    let best =
        found.min_by_key(|&(lean, shared, ..)| (lean, shared)).map(|(lean, _, what, commit)| {
            Clue::new(lean, EvidenceKind::Citation, format!("Commit {} {what}.", named(commit)))
                .by(commit)
        });
    best.into_iter().collect()
}

pub fn soon_after(landing: &Commit) -> Timestamp {
    landing.time.checked_add(SOON).unwrap_or(Timestamp::MAX)
}

/// How much of a title the concern also says.
fn overlap(facts: &Facts<'_>, title: &str) -> Overlap {
    subject_terms(title).overlap(&facts.asks.terms)
}

fn reaches(overlap: Overlap, (terms, share): (usize, Share)) -> bool {
    overlap.shared >= terms && overlap.of_ours() >= share
}

/// Writing a problem down does not mend it, unless that is what was asked.
pub(super) fn only_documents(facts: &Facts<'_>, title: &str) -> bool {
    is_about_documentation(title) && !facts.asks.wants_documentation
}

//! Commits' messages as terms, and how well each answers a conversation.

use std::collections::HashMap;
use std::rc::Rc;

use docket_core::git::history::{Commit, History};
use docket_text::{Rarity, TermId, TermSet, first_chars};

use crate::terms;
use crate::validate::asks::subject_terms;
use crate::validate::facts::Facts;

/// In characters. Further down, a message or a comment turns to other things.
const MESSAGE_REACH: usize = 600;
const COMMENT_REACH: usize = 1500;
/// What a term is worth outside a commit's subject, and outside the sentences that matter most.
const LESSER_WORTH: f64 = 0.5;
/// BM25's weight for length, and the number of terms of a typical message.
const LENGTH_WEIGHT: f64 = 0.5;
const USUAL_TERMS: f64 = 8.0;

pub struct Messages<'a> {
    history: &'a History,
    /// The commits that each step brought in, but for merges.
    by_step: HashMap<usize, Vec<&'a Commit>>,
    terms: HashMap<&'a str, Rc<MessageTerms>>,
}

pub struct MessageTerms {
    subject: Vec<TermId>,
    /// Those of its body, and of the title of the merge that brought it in.
    rest: Vec<TermId>,
}

/// The terms of a conversation, each with what a commit earns by using it.
pub struct Query(HashMap<TermId, f64>);

/// How a text answers a [`Query`].
#[derive(Clone, Default)]
pub struct Echo {
    pub score: f64,
    /// How many of its terms the subject has.
    pub in_subject: usize,
}

fn ids(terms: &TermSet) -> impl Iterator<Item = TermId> {
    terms.iter().map(TermId::of)
}

impl<'a> Messages<'a> {
    pub fn of(history: &'a History) -> Self {
        let mut by_step: HashMap<_, Vec<_>> = HashMap::new();
        for commit in history.commits.iter().rev().filter(|it| it.parents.len() < 2) {
            by_step.entry(commit.step).or_default().push(commit);
        }
        Self { history, by_step, terms: HashMap::new() }
    }

    /// Oldest first.
    pub fn brought_by(&self, step: usize) -> &[&'a Commit] {
        self.by_step.get(&step).map_or(&[], Vec::as_slice)
    }

    pub fn terms(&mut self, commit: &'a Commit) -> Rc<MessageTerms> {
        let merge = self.history.step(commit.step);
        let read = || {
            let subject: Vec<_> = ids(&subject_terms(commit.subject())).collect();
            let body = first_chars(&commit.message[commit.subject().len()..], MESSAGE_REACH);
            let mut rest: Vec<_> = ids(&terms::of_subject(body)).collect();
            rest.extend(ids(&subject_terms(merge_title(merge))));
            rest.sort_unstable();
            rest.dedup();
            rest.retain(|term| !subject.contains(term));
            Rc::new(MessageTerms { subject, rest })
        };
        self.terms.entry(&commit.oid).or_insert_with(read).clone()
    }
}

/// GitHub puts a pull request's title below the subject of its merge.
fn merge_title(merge: &Commit) -> &str {
    match merge.subject().starts_with("Merge pull request") {
        true => merge.message.lines().nth(2).unwrap_or_default(),
        false => merge.subject(),
    }
}

/// Those of all that was said, and those of the sentences that matter most.
pub fn terms_of_conversation(facts: &Facts<'_>) -> [TermSet; 2] {
    let candidate = facts.case.candidate;
    let key_sentences = candidate.request.iter().chain(&candidate.deferral);
    let key: Vec<_> = key_sentences.map(|it| &*it.sentence).chain([candidate.gist()]).collect();
    let replies = facts.case.replies().iter().map(|reply| &*reply.body);
    let all = [&*candidate.concern].into_iter().chain(replies);
    let all: Vec<_> = all.map(|text| first_chars(text, COMMENT_REACH)).chain(key.clone()).collect();
    [all, key].map(|texts| terms::of_subject(&texts.join(" ")))
}

impl Query {
    /// Rarity is judged among `later` alone, so that it does not depend on what else was loaded.
    pub fn of(facts: &Facts<'_>, later: &[Rc<MessageTerms>]) -> Self {
        let mut weights = HashMap::new();
        let [all, key] = terms_of_conversation(facts);
        for (terms, worth) in [(&all, LESSER_WORTH), (&facts.asks.terms, 1.0), (&key, 1.0)] {
            weights.extend(ids(terms).map(|term| (term, worth)));
        }
        let mut rarity = Rarity::default();
        for message in later {
            let own = message.subject.iter().chain(&message.rest).copied();
            rarity.count_text(own.filter(|term| weights.contains_key(term)));
        }
        weights.iter_mut().for_each(|(&term, worth)| *worth *= rarity.weight(term));
        Self(weights)
    }

    pub fn echo(&self, message: &MessageTerms) -> Echo {
        let earned =
            |terms: &[TermId]| -> f64 { terms.iter().filter_map(|term| self.0.get(term)).sum() };
        let length = message.subject.len() as f64 + LESSER_WORTH * message.rest.len() as f64;
        let dilution = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * (length / USUAL_TERMS).sqrt();
        Echo {
            score: (earned(&message.subject) + LESSER_WORTH * earned(&message.rest)) / dilution,
            in_subject: message.subject.iter().filter(|term| self.0.contains_key(term)).count(),
        }
    }

    /// What the terms of some lines of code are worth.
    pub fn worth_of(&self, terms: &TermSet) -> f64 {
        ids(terms).filter_map(|term| self.0.get(&term)).sum()
    }
}

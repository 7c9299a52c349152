//! How well a commit's message answers a conversation.

use std::collections::BTreeMap;

use docket_text::{Rarity, TermId, TermSet, first_chars};
use serde::Serialize;

use crate::terms;
use crate::validate::facts::Facts;
use crate::validate::history::MessageTerms;

/// In characters. Further down, a comment turns to other things.
const COMMENT_REACH: usize = 1500;
/// What a term is worth outside a commit's subject, and outside the sentences that matter most.
const LESSER_WORTH: f64 = 0.5;
/// BM25's weight for length, and the number of terms of a typical message.
const LENGTH_WEIGHT: f64 = 0.5;
const USUAL_TERMS: f64 = 8.0;

/// The terms of a conversation, each with what a commit earns by using it.
#[derive(Serialize)]
pub struct Query(BTreeMap<TermId, f64>);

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
    pub fn of(facts: &Facts<'_>, later: &[&MessageTerms]) -> Self {
        let mut weights = BTreeMap::new();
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

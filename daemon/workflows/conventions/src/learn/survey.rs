//! Finds habits in two readings of the threads, and keeps no comment in between.
//!
//! The first collects the rules that reviewers stated. The second counts each accepted thread
//! towards the rules that it resembles. Threads are never compared with each other, and each meets
//! a bounded number of rules, so the work is in proportion to the threads.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use docket_text::{Rarity, TermId};

use super::feedback::{Acceptance, Feedback};
use super::habits::{Habit, Support, ThreadRef};
use super::wording::{self, Rule};
use crate::rules::terms::{Term, shared, terms};

/// A sentence with more terms is about too many things to repeat one.
const MOST_TERMS: usize = 14;
const RULES_A_KEY: usize = 8;
const RULES_A_THREAD: usize = 16;

/// The least that a sentence must share with a rule, by weight: as the cosine of the two, and as a
/// share of the rule. Less will do for a request about the one name in a rule.
const BY_WORDS: (f64, f64) = (0.45, 0.5);
const BY_NAME: (f64, f64) = (0.35, 0.25);

/// The first reading.
#[derive(Default)]
pub struct Survey {
    pub threads: u64,
    pub accepted: u64,
    rarity: Rarity,
    /// By what they are for and against: the clearest wording, and how often any was used.
    rules: HashMap<Vec<(TermId, bool)>, (Rule, u32)>,
}

impl Survey {
    pub fn read(&mut self, feedback: &Feedback) {
        self.rarity.count_text(feedback.sentences.iter().flat_map(|it| terms(it)).map(|it| it.id));
        self.threads += 1;
        self.accepted += u64::from(feedback.plain_acceptance().is_some());
        if feedback.plain_acceptance().is_none() || !feedback.may_be_quoted {
            return;
        }
        for rule in feedback.sentences.iter().filter_map(|sentence| wording::rule(sentence)) {
            match self.rules.entry(rule.terms.iter().map(|it| (it.id, it.is_negated)).collect()) {
                Entry::Vacant(entry) => _ = entry.insert((rule, 1)),
                Entry::Occupied(entry) => {
                    let (best, uses) = entry.into_mut();
                    *uses += 1;
                    if merit(&rule) > merit(best) {
                        *best = rule;
                    }
                }
            }
        }
    }

    pub fn into_tally(self) -> Tally {
        let mut rules: Vec<_> = self.rules.into_values().collect();
        rules.sort_by(|(a, a_uses), (b, b_uses)| (b_uses, merit(b)).cmp(&(a_uses, merit(a))));
        let habits: Vec<_> = rules.into_iter().map(|(rule, _)| Habit::new(rule)).collect();
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for (number, habit) in habits.iter().enumerate() {
            for key in keys(&habit.rule.terms) {
                let listed = by_key.entry(key).or_default();
                if listed.len() < RULES_A_KEY {
                    listed.push(number);
                }
            }
        }
        Tally { rarity: self.rarity, habits, by_key }
    }
}

/// The second reading.
pub struct Tally {
    rarity: Rarity,
    /// The most used and clearest first.
    pub habits: Vec<Habit>,
    by_key: HashMap<[TermId; 2], Vec<usize>>,
}

impl Tally {
    pub fn read(&mut self, place: ThreadRef, feedback: &Feedback) {
        let Some(acceptance) = feedback.plain_acceptance() else { return };
        let is_shown = acceptance == Acceptance::Shown;
        // For each rule, the first sentence that repeats it, or none if that says the opposite.
        let mut verdicts = BTreeMap::new();
        for (sentence, text) in (0..).zip(&feedback.sentences) {
            let own_rule = wording::rule(text);
            let terms = terms(text);
            // The reasons that follow a rule take nothing away from it.
            let terms = own_rule.as_ref().map_or(&terms, |rule| &rule.terms);
            if terms.len() > MOST_TERMS {
                continue;
            }
            let is_request = own_rule.is_some() || wording::is_request(text);
            let is_order = own_rule.is_some() || wording::is_order(text);
            let listed = keys(terms).filter_map(|key| self.by_key.get(&key)).flatten();
            for &number in listed.collect::<BTreeSet<_>>() {
                let rule = &self.habits[number].rule.terms;
                if self.resembles(rule, terms, is_request) {
                    let opposes = is_order && contradict(rule, terms);
                    let support = Support { place, sentence, is_request, is_shown };
                    verdicts.entry(number).or_insert((!opposes).then_some(support));
                }
            }
        }
        for (number, verdict) in verdicts.into_iter().take(RULES_A_THREAD) {
            match verdict {
                Some(support) => self.habits[number].support.push(support),
                None => self.habits[number].dissent += 1,
            }
        }
    }

    fn resembles(&self, rule: &[Term], said: &[Term], is_request: bool) -> bool {
        let weigh = |terms: &[Term]| terms.iter().map(|it| self.rarity.weight(it.id)).sum::<f64>();
        let common: Vec<_> = shared(rule, said).collect();
        let overlap: f64 = common.iter().map(|(ours, _)| self.rarity.weight(ours.id)).sum();
        let reaches = |(cosine, share): (f64, f64)| {
            overlap >= cosine * (weigh(rule) * weigh(said)).sqrt() && overlap >= share * weigh(rule)
        };
        let names = rule.iter().filter(|term| term.is_name).count();
        let has_a_name = common.iter().any(|(ours, _)| ours.is_name);
        let has_the_name = names == 1 && common.iter().any(|(a, b)| a.is_name && b.is_name);
        common.len() > 1 && (names == 0 || has_a_name) && reaches(BY_WORDS)
            || has_the_name && is_request && reaches(BY_NAME)
    }
}

/// Whether one is for something that the other is against.
pub fn contradict(ours: &[Term], theirs: &[Term]) -> bool {
    shared(ours, theirs).any(|(our, their)| our.is_negated != their.is_negated)
}

/// The text breaks ties, so that the order of reading does not matter.
fn merit(rule: &Rule) -> impl Ord {
    (rule.clarity, Reverse(rule.text.len()), &rule.text)
}

/// Sentences that resemble each other share one of these: a name, or a pair of terms.
fn keys(terms: &[Term]) -> impl Iterator<Item = [TermId; 2]> {
    terms.iter().enumerate().flat_map(|(place, term)| {
        let pairs = terms[place + 1..].iter().map(|other| [term.id, other.id]);
        pairs.chain(term.is_name.then_some([term.id; 2]))
    })
}

//! Picks the rules that recur, each thread counting for one of them.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::survey::contradict;
use super::wording::{Clarity, Rule};
use crate::rules::terms::shared;

/// What makes a candidate ready for review.
pub const THREADS_NEEDED: usize = 3;
pub const PULLS_NEEDED: usize = 2;
/// More than this, nobody would review.
const MOST_HABITS: usize = 200;
/// A plain order may be about one line, until it has been given in this many pull requests.
const PULLS_FOR_AN_ORDER: usize = 3;
/// A habit needs more than this many threads for it to each one against it.
const SUPPORT_PER_DISSENT: usize = 2;

/// Where a thread is in the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadRef {
    pub pull: u64,
    pub thread: u32,
}

/// An accepted thread that repeats a rule.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    pub place: ThreadRef,
    pub sentence: u8,
    pub is_request: bool,
    /// Its acceptance is more than implied.
    pub is_shown: bool,
}

#[derive(Debug)]
pub struct Habit {
    pub rule: Rule,
    pub support: Vec<Support>,
    /// How many accepted threads ask for the opposite.
    pub dissent: usize,
}

impl Habit {
    pub fn new(rule: Rule) -> Self {
        Self { rule, support: Vec::new(), dissent: 0 }
    }

    pub fn pulls(&self) -> usize {
        pulls(&self.support)
    }

    fn recurs(&self) -> bool {
        let needed = match self.rule.clarity {
            Clarity::Order => PULLS_FOR_AN_ORDER,
            _ => PULLS_NEEDED,
        };
        self.support.len() >= THREADS_NEEDED
            && self.support.len() > SUPPORT_PER_DISSENT * self.dissent
            && pulls(self.support.iter().filter(|it| it.is_request)) >= needed
            && self.support.iter().any(|it| it.is_shown)
    }

    fn rank(&self) -> Reverse<usize> {
        Reverse(self.pulls() * self.rule.clarity as usize)
    }

    /// Whether it says all that `other` says.
    fn includes(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.rule.terms, &other.rule.terms);
        shared(theirs, ours).count() == theirs.len() && !contradict(ours, theirs)
    }
}

/// The habits among `stated`, best first.
pub fn choose(stated: Vec<Habit>) -> Vec<Habit> {
    let (mut recurring, mut others): (Vec<_>, Vec<_>) = stated.into_iter().partition(Habit::recurs);
    recurring.sort_by_cached_key(Habit::rank);
    let (mut chosen, mut taken) = (Vec::<Habit>::new(), HashSet::new());
    for mut habit in recurring {
        let before = habit.support.len();
        habit.support.retain(|it| !taken.contains(&it.place));
        let is_new = 2 * habit.support.len() > before
            && !chosen.iter().any(|it| it.includes(&habit) || habit.includes(it));
        if is_new && habit.recurs() && chosen.len() < MOST_HABITS {
            taken.extend(habit.support.iter().map(|it| it.place));
            chosen.push(habit);
        } else {
            others.push(habit);
        }
    }
    // Most threads say "space after `if`"; one may have spelled the rule out.
    for habit in chosen.iter_mut().filter(|habit| habit.rule.clarity == Clarity::Order) {
        let places: HashSet<_> = habit.support.iter().map(|it| it.place).collect();
        let is_clearer = |other: &Habit| {
            other.rule.clarity == Clarity::Stated
                && other.includes(habit)
                && other.support.iter().all(|it| places.contains(&it.place))
        };
        if let Some(place) = others.iter().position(is_clearer) {
            habit.rule = others.remove(place).rule;
        }
    }
    chosen.sort_by_cached_key(Habit::rank);
    chosen
}

fn pulls<'a>(support: impl IntoIterator<Item = &'a Support>) -> usize {
    support.into_iter().map(|it| it.place.pull).collect::<HashSet<_>>().len()
}

//! Which texts may say the same, and which say the opposite.

use docket_text::{Overlap, Share};

use super::terms::{Term, shared, terms};

/// Of the shorter text's terms, for a person to be asked.
const SIMILAR: Share = Share::percent(50);
/// Of both texts' terms, for docket to take them for one rule.
const SAME: Share = Share::percent(70);
/// Choices of which a project makes one.
const RIVALS: [&str; 5] = [
    "tabs spaces",
    "npm pnpm yarn bun",
    "single double",
    "camelCase snake_case kebab-case",
    "jest vitest mocha",
];

pub struct Gist<'a> {
    pub text: &'a str,
    terms: Vec<Term>,
}

impl<'a> Gist<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, terms: terms(text) }
    }

    /// An anti-pattern may only name what is forbidden.
    pub fn against(text: &'a str) -> Self {
        let mut gist = Self::of(text);
        if !gist.terms.iter().any(|it| it.is_negated) {
            gist.terms.iter_mut().for_each(|it| it.is_negated = true);
        }
        gist
    }

    pub fn is_similar(&self, other: &Self) -> bool {
        let overlap = self.overlap(other);
        overlap.of_smaller() >= SIMILAR
            && (overlap.shared > 1 || overlap.ours.max(overlap.theirs) <= 3)
            && !self.contradicts(other)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.overlap(other).of_all() >= SAME && !self.contradicts(other)
    }

    pub fn contradicts(&self, other: &Self) -> bool {
        let Overlap { shared, ours, theirs } = self.overlap(other);
        let is_one_subject = 2 * shared >= ours.max(theirs) || shared == ours.min(theirs);
        (is_one_subject && (self.forbids(other) || other.forbids(self))) || self.is_rival(other)
    }

    /// Whether `other` asks for all that this is against.
    fn forbids(&self, other: &Self) -> bool {
        let mut forbidden = self.terms.iter().filter(|it| it.is_negated).peekable();
        forbidden.peek().is_some()
            && forbidden.all(|ours| other.terms.iter().any(|it| it.id == ours.id && !it.is_negated))
    }

    /// "Indent with tabs" and "Indent with spaces".
    fn is_rival(&self, other: &Self) -> bool {
        let Overlap { shared, ours, theirs } = self.overlap(other);
        let own = |one: &Self, other: &Self| {
            one.terms
                .iter()
                .find(|it| !it.is_negated && other.terms.iter().all(|their| their.id != it.id))
                .map(|it| it.id)
        };
        let is_among = |choices: &&str| {
            let choices = terms(choices);
            [own(self, other), own(other, self)]
                .iter()
                .all(|id| choices.iter().any(|it| Some(it.id) == *id))
        };
        [ours, theirs] == [shared + 1; 2] && RIVALS.iter().any(is_among)
    }

    fn overlap(&self, other: &Self) -> Overlap {
        let shared = shared(&self.terms, &other.terms).count();
        Overlap { shared, ours: self.terms.len(), theirs: other.terms.len() }
    }
}

/// A warning for each two of the active `rules` that cannot both be followed.
pub fn contradictions<'a>(
    rules: impl Iterator<Item = &'a str>,
    anti_patterns: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let all: Vec<_> = rules.map(Gist::of).chain(anti_patterns.map(Gist::against)).collect();
    let pairs = all
        .iter()
        .enumerate()
        .flat_map(|(at, one)| all[at + 1..].iter().map(move |other| (one, other)));
    let warn = |(one, other): (&Gist<'_>, &Gist<'_>)| {
        format!(
            "Two active rules contradict each other: \"{}\" and \"{}\". `docket conventions retire TEXT` takes one away.",
            one.text, other.text
        )
    };
    pairs.filter(|(one, other)| one.contradicts(other)).map(warn).collect()
}

/// Groups of two or more, in the order given. Each of `candidates` joins the first group that has
/// a similar text. The `settled` ones only begin groups.
pub fn groups<'a>(
    settled: impl Iterator<Item = &'a str>,
    candidates: impl Iterator<Item = &'a str>,
) -> Vec<Vec<String>> {
    let mut groups: Vec<_> = settled.map(|text| vec![Gist::of(text)]).collect();
    for gist in candidates.map(Gist::of) {
        match groups.iter_mut().find(|group| group.iter().any(|it| it.is_similar(&gist))) {
            Some(group) => group.push(gist),
            None => groups.push(vec![gist]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups.iter().map(|group| group.iter().map(|it| it.text.into()).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contradict([one, other]: [&str; 2]) -> bool {
        Gist::of(one).contradicts(&Gist::of(other))
    }

    #[test]
    fn only_opposites_on_one_subject_contradict() {
        for pair in [
            ["use pnpm, not npm", "use npm, not pnpm"],
            ["Prefer interfaces over type aliases", "Prefer type aliases over interfaces"],
            ["Always use semicolons", "Never use semicolons"],
            ["Indent with tabs", "Indent with spaces"],
            ["Use default exports", "Do not use default exports"],
        ] {
            assert!(contradict(pair), "{pair:?}");
        }
        for pair in [
            ["Use pnpm, not npm", "Never use npm"],
            ["Use pnpm, not npm", "Publish with npm provenance"],
            ["Don't use npm in CI scripts", "Use pnpm in CI scripts"],
            ["Never use unwrap in library code", "Use unwrap in tests"],
            ["Document public functions", "Test public functions"],
        ] {
            assert!(!contradict(pair), "{pair:?}");
        }
    }

    #[test]
    fn wordings_of_one_habit_are_one_group() {
        let money = [
            "Money is stored as integer cents",
            "Store amounts in cents",
            "Use integer cents for all prices",
            "Amounts are whole cents, never floats",
        ];
        let others = ["Errors are logged once", "Store logs as JSON lines"];
        assert_eq!(groups([].into_iter(), money.into_iter().chain(others)), [money]);
    }
}

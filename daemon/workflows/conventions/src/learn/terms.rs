//! What a sentence is about: its telling words, and whether it is for or against each.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use xxhash_rust::xxh3::xxh3_64;

/// Words that any review comment might hold, whatever its subject.
const FILLER: &str = "a about above actually add after again all already also although always am \
    an and another any anything anyway anywhere are aren't around as at base be because been \
    before being below best better bit both but by can can't cannot case change code codebase \
    consider consistency consistent could couldn't currently did didn't do does doesn't doing done \
    each either else enough etc even ever every everywhere feel few fine fix for free from \
    generally get give go good guess had has have having here how however i'd i'll i'm i've idea \
    if in instead into is isn't it it's its just keep know least less let let's like likely little \
    look lot make many may maybe me mean might mind minor missing more most much must my necessary \
    need new nice nit normally note now of off ok okay on once one only or other otherwise our out \
    over perhaps place please possible pr prefer pretty probably put quite rather really reason \
    replace rest right same say see seem sense shall should similar simply since so some something \
    still style such suggest suggestion sure take than thank that that's the their them then there \
    there's these they thing think this those though through to too try two typically up us use \
    used using usually very via want was way we we'd we'll we're we've well were what what's when \
    where whether which while who why will with within won't worth would wouldn't yes yet you \
    you're your";
const NEGATIONS: &str = "avoid away delete discard discarding don't drop forget never no not omit \
    remove shouldn't without";
/// Stems that reviewers use for one thing.
const SYNONYMS: [(&str, &str); 6] = [
    ("whitespac", "spac"),
    ("document", "doc"),
    ("docstr", "doc"),
    ("arg", "argument"),
    ("param", "argument"),
    ("parameter", "argument"),
];
const MOST_NAMES_A_SPAN: usize = 3;
/// `if` or `x` is in too much code to be a subject by itself.
const SHORTEST_NAME: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// The hash of its stem.
    pub id: u64,
    /// It names something in the code.
    pub is_name: bool,
    /// It follows "avoid", "instead of" or the like.
    pub is_negated: bool,
}

/// Each term once, in order of id.
pub fn terms(sentence: &str) -> Vec<Term> {
    static FILLERS: LazyLock<HashSet<String>> =
        LazyLock::new(|| FILLER.split(' ').map(stem).collect());
    static NEGATORS: LazyLock<HashSet<&str>> = LazyLock::new(|| NEGATIONS.split(' ').collect());

    let (mut terms, mut is_negated, mut previous) = (Vec::new(), false, String::new());
    let mut add = |stem: &str, is_name, is_negated| {
        terms.push(Term { id: xxh3_64(stem.as_bytes()), is_name, is_negated });
    };
    for (place, part) in sentence.split('`').enumerate() {
        if place % 2 == 1 {
            let mut names = words(part).take(MOST_NAMES_A_SPAN).peekable();
            if names.peek().is_none() && part.len() > 1 {
                add(part, true, is_negated);
            }
            for name in names {
                add(&stem(&name.to_lowercase()), name.len() >= SHORTEST_NAME, is_negated);
            }
            continue;
        }
        for (place, clause) in part.split([',', ';']).enumerate() {
            is_negated &= place == 0;
            for word in words(clause) {
                let lower = word.to_lowercase();
                let stem = stem(&lower);
                if NEGATORS.contains(&*lower)
                    || matches!((&*previous, &*lower), ("instead", "of") | ("rather", "than"))
                {
                    is_negated = !is_negated;
                } else if !FILLERS.contains(&stem) {
                    add(&stem, looks_like_code(word), is_negated);
                }
                previous = lower;
            }
        }
    }
    terms.sort_by_key(|term| term.id);
    terms.dedup_by_key(|term| term.id);
    terms
}

/// Each of `ours` that `theirs` has too, with its counterpart.
pub fn shared<'a>(ours: &'a [Term], theirs: &'a [Term]) -> impl Iterator<Item = (Term, Term)> + 'a {
    ours.iter().filter_map(|our| Some((*our, *theirs.iter().find(|their| their.id == our.id)?)))
}

/// How many threads use each term. The fewer, the more it says that two sentences share it.
#[derive(Default)]
pub struct Rarity {
    threads: u32,
    uses: HashMap<u64, u32>,
}

impl Rarity {
    pub fn count_thread<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>) {
        self.threads += 1;
        let ids: HashSet<_> = terms.into_iter().map(|term| term.id).collect();
        ids.into_iter().for_each(|id| *self.uses.entry(id).or_default() += 1);
    }

    pub fn weight(&self, terms: impl IntoIterator<Item = Term>) -> f64 {
        // As if there were some more threads, lest in a short history the habit's own words be
        // the commonest and count for least.
        const UNSEEN: f64 = 100.0;
        let uses = |term: Term| f64::from(self.uses.get(&term.id).copied().unwrap_or(1));
        terms.into_iter().map(|it| ((f64::from(self.threads) + UNSEEN) / uses(it)).ln_1p()).sum()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_'#".contains(c));
    let words = words.map(|word| word.trim_matches('\''));
    words.filter(|word| word.len() > 1 && word.contains(char::is_alphabetic))
}

/// `snake_case`, `camelCase` or `utf8`.
fn looks_like_code(word: &str) -> bool {
    word.as_bytes().array_windows().any(|&[first, second]| {
        second == b'_'
            || first.is_ascii_lowercase() && second.is_ascii_uppercase()
            || first.is_ascii_alphabetic() && second.is_ascii_digit()
    })
}

/// Enough to make "spaces", "spacing" and "space" one term.
fn stem(word: &str) -> String {
    fn cut<'a>(word: &'a str, ending: &str, least: usize) -> Option<&'a str> {
        word.strip_suffix(ending).filter(|rest| rest.len() >= least)
    }
    if let Some(rest) = cut(word, "ies", 3) {
        return format!("{rest}y");
    }
    let word = cut(word, "s", 3).filter(|rest| !rest.ends_with('s')).unwrap_or(word);
    let endings = [("ation", 4), ("ing", 3), ("ed", 3), ("e", 3)];
    let word = endings.iter().find_map(|&(ending, least)| cut(word, ending, least)).unwrap_or(word);
    let word = match word.as_bytes() {
        [_, _, .., a, b] if a == b && b.is_ascii() => &word[..word.len() - 1],
        _ => word,
    };
    SYNONYMS.iter().find(|(from, _)| *from == word).map_or(word, |(_, to)| to).into()
}

//! Finds what several slices have in common. Findings are filed under keys and never compared in
//! pairs, so the work grows with their number.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use docket_proto::synthesis::{Cluster, ClusterKind};
use docket_text::lowercase_words;
use docket_text::stop_words::FUNCTION_WORDS;
use regex::RegexSet;

use super::gather::OpenFinding;

/// Titles share shorter runs of words by chance.
const PHRASE_WORDS: usize = 3;

/// Each theme with its phrases, in display order.
const THEMES: [(&str, &str); 8] = [
    ("missing null check", "null check|nil check|null guard|null reference|null dereference"),
    ("no test coverage", "no tests?|missing tests?|test coverage|untested|not tested"),
    ("swallowed error", "swallowed|swallows|empty catch|silently ignored"),
    ("race condition", "race condition|data race|toctou"),
    ("missing validation", "missing validation|not validated|unvalidated|no validation"),
    ("hard-coded value", "hard coded|hardcoded|magic number|magic string"),
    ("resource leak", "resource leak|memory leak|never closed|not disposed"),
    ("injection", "sql injection|command injection|xss"),
];

static THEME_PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(THEMES.map(|(_, phrases)| format!(" (?:{phrases}) "))).expect("valid patterns")
});

/// Places in the list of open findings, rising.
type Members = Vec<usize>;

/// In display order.
pub fn clusters(open: &[OpenFinding]) -> Vec<Cluster> {
    let titles: Vec<_> = open.iter().map(|it| lowercase_words(&it.finding.title)).collect();
    let themes_of = |(it, title): (&OpenFinding, &Vec<String>)| {
        // The bar keeps a phrase from running from the title into the description.
        let text = format!(
            " {} | {} ",
            title.join(" "),
            lowercase_words(&it.finding.description.line).join(" ")
        );
        THEME_PATTERNS.matches(&text).into_iter().collect()
    };
    let themes: Vec<Vec<usize>> = open.iter().zip(&titles).map(themes_of).collect();
    let cluster = |kind, name: &str, members| {
        Cluster::builder().kind(kind).name(name).members(members).build()
    };

    let mut clusters = Vec::new();
    let by_file = shared(open, |at| open[at].finding.places.paths());
    for (path, members) in BTreeMap::from_iter(by_file) {
        clusters.push(cluster(ClusterKind::File, path, members));
    }
    for (theme, members) in BTreeMap::from_iter(shared(open, |at| themes[at].iter().copied())) {
        clusters.push(cluster(ClusterKind::Theme, THEMES[theme].0, members));
    }
    for (phrase, members) in phrase_clusters(open, &titles) {
        let has_all = |theme: &usize| members.iter().all(|&at| themes[at].contains(theme));
        if !themes[members[0]].iter().any(has_all) {
            clusters.push(cluster(ClusterKind::Phrase, &phrase, members));
        }
    }
    clusters
}

/// One for each set of members, named by the phrase that comes first in the first one's title.
fn phrase_clusters(open: &[OpenFinding], titles: &[Vec<String>]) -> BTreeMap<String, Members> {
    let function_words: HashSet<_> = FUNCTION_WORDS.split_whitespace().collect();
    let is_telling = |phrase: &&[String]| !phrase.iter().any(|it| function_words.contains(&**it));
    let phrases = |at: usize| titles[at].windows(PHRASE_WORDS).filter(is_telling);
    let mut unnamed = shared(open, phrases);
    let mut seen = HashSet::new();
    // Titles are walked in order, so each phrase is first met in its first member.
    let met = (0..open.len()).flat_map(phrases).filter_map(|phrase| unnamed.remove_entry(phrase));
    let distinct = met.filter(|(_, members)| seen.insert(members.clone()));
    distinct.map(|(phrase, members)| (phrase.join(" "), members)).collect()
}

/// The keys that findings of two or more slices have.
fn shared<K: Eq + std::hash::Hash, I: Iterator<Item = K>>(
    open: &[OpenFinding],
    keys: impl Fn(usize) -> I,
) -> HashMap<K, Members> {
    let mut filed = HashMap::<K, Members>::new();
    for (at, key) in (0..open.len()).flat_map(|at| keys(at).map(move |key| (at, key))) {
        let members = filed.entry(key).or_default();
        members.extend((members.last() != Some(&at)).then_some(at));
    }
    let file = |at: usize| &open[at].slice.file;
    filed.retain(|_, members| members.iter().any(|&at| file(at) != file(members[0])));
    filed
}

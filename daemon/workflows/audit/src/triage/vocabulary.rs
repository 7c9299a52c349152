//! What single words are: empty ones, and verbs for work.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::text::words::Word;
use super::wording;

/// Words that say nothing of what is to be changed.
const EMPTY: &str = "\
    a about all also and any anything are as at be better bit but by can change changes comments \
    could do else few followup for from further good have here i idea in is it its just like me \
    more my nit nits not now of on one only or other our out pr remaining rest same should so \
    some something stuff suggestions that the them then there these they thing things this those \
    to too two up us was way we will with would you your";

pub fn is_empty(word: &Word) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| EMPTY.split_whitespace().collect());
    word.is_boundary() || WORDS.contains(&*word.text)
}

/// The plain form of a verb for work, given that form or the one in -ing.
pub fn plain_verb(word: &str) -> Option<&'static str> {
    static VERBS: LazyLock<HashSet<&str>> = LazyLock::new(|| wording::class("work").collect());
    let known = |form: &str| VERBS.get(form).copied();
    known(word).or_else(|| {
        let stem = word.strip_suffix("ing")?;
        let (last, _) = stem.char_indices().next_back()?;
        let undoubled = || stem[..last].ends_with(&stem[last..]).then(|| known(&stem[..last]))?;
        known(stem).or_else(|| known(&format!("{stem}e"))).or_else(undoubled)
    })
}

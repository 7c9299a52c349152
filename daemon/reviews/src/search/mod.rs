//! "Did we discuss this before?": searches the indexed conversations, best first.

mod postings;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use docket_core::findings::{Query, Word};
use docket_core::index::LAST;
use docket_core::job::Job;
use docket_proto::{Result, SearchHit, Source};

use self::postings::{AUTHOR, PATH, Posting, Postings};
use crate::collection::Collection;
use crate::pull::{Comment, Pull, Thread};

/// So many of the best are read for the exact phrase, which then comes first.
const READ_FOR_THE_PHRASE: usize = 200;
/// BM25's two constants, and the words of a usual conversation.
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.5;
const USUAL_WORDS: f64 = 50.0;

/// A pull request's number, and the place among its conversations.
type Key = (u64, u32);

/// A thread, a review's body or a comment.
struct Conversation<'a> {
    thread: Option<&'a Thread>,
    comments: &'a [Comment],
}

impl<'a> Conversation<'a> {
    fn path(&self) -> Option<&'a str> {
        self.thread.map(|thread| &*thread.anchor.path)
    }

    fn authors(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.comments.iter().filter_map(|it| it.author.as_deref())
    }
}

fn conversations(pull: &Pull) -> impl Iterator<Item = Conversation<'_>> {
    let threads =
        pull.threads.iter().map(|it| Conversation { thread: Some(it), comments: &it.comments });
    let alone = pull.reviews.iter().map(|review| &review.comment).chain(&pull.comments);
    threads.chain(alone.map(|it| Conversation { thread: None, comments: std::slice::from_ref(it) }))
}

/// Makes the next search quick.
pub fn prepare(job: &Job, collection: u64) -> Result<()> {
    Postings::open(job, collection).map(drop)
}

/// The best `enough` hits, and how many hold every word. The pull requests of `hiding` are left out.
pub fn search(
    job: &Job,
    collection: u64,
    hiding: &[Collection],
    query: &Query,
    enough: usize,
) -> Result<(Vec<SearchHit>, usize)> {
    let postings = Postings::open(job, collection)?;
    let (index, collection) = (&postings.index, &postings.collection);
    let (mut ranked, are_whole) = if query.words.is_empty() {
        (by_reading(job, &postings, query)?, true)
    } else {
        rank(&postings, query)?
    };
    for other in hiding {
        let hidden = other.pull_numbers(index)?;
        ranked.retain(|((pull, _), _)| hidden.binary_search(pull).is_err());
    }
    let total = if are_whole { ranked.len() } else { 0 };
    ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    ranked.truncate(enough.max(if query.words.len() > 1 && are_whole {
        READ_FOR_THE_PHRASE
    } else {
        0
    }));

    let mut pulls = HashMap::new();
    for ((number, _), _) in &ranked {
        if let Entry::Vacant(entry) = pulls.entry(*number) {
            job.check_wanted()?;
            entry.insert(collection.pull(index, *number)?.unwrap_or_default());
        }
    }
    let found = ranked.iter().filter_map(|&((number, place), rank)| {
        Some((&pulls[&number], conversations(&pulls[&number]).nth(place as usize)?, rank))
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_cached_key(|(_, it, _)| !it.comments.iter().any(|it| query.is_in(&it.body)));
    Ok((
        found
            .iter()
            .take(enough)
            .filter_map(|(pull, it, rank)| hit(query, pull, it, *rank))
            .collect(),
        total,
    ))
}

/// Those that hold every word, or if there are none, those with a telling one; and which it is.
fn rank(postings: &Postings, query: &Query) -> Result<(Vec<(Key, f64)>, bool)> {
    let admitted = admitted(postings, query)?;
    let mut scores = HashMap::<Key, (f64, usize, bool)>::new();
    for word @ Word { stem, is_prefix, is_telling } in &query.words {
        let last = if *is_prefix { format!("{stem}{LAST}") } else { stem.clone() };
        let mut own = HashMap::<Key, (f64, u8)>::new();
        for Posting { pull, place, uses, size } in postings.of(stem, &last, |it| word.finds(it))? {
            own.entry((pull, place)).or_insert((0.0, size)).0 += f64::from(uses);
        }
        let rarity = (postings.state.conversations as f64 / own.len().max(1) as f64).ln_1p();
        let worth = if *is_telling { rarity } else { rarity / 10.0 };
        own.retain(|key, _| {
            query.pr.is_none_or(|pr| pr == key.0) && admitted.iter().all(|it| it.contains(key))
        });
        for (key, (uses, size)) in own {
            let dilution =
                1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * f64::from(size).exp2() / USUAL_WORDS;
            let (score, words, tells) = scores.entry(key).or_default();
            *score += worth * uses / (uses + SATURATION * dilution);
            (*words, *tells) = (*words + 1, *tells || *is_telling);
        }
    }
    let are_whole = scores.values().any(|it| it.1 == query.words.len());
    let kept =
        scores.into_iter().filter(
            |(_, (_, words, tells))| if are_whole { *words == query.words.len() } else { *tells },
        );
    Ok((
        kept.map(|(key, (score, ..))| (key, (score * 1000.0).round() / 1000.0)).collect(),
        are_whole,
    ))
}

/// For each filter, the conversations that pass it.
fn admitted(postings: &Postings, query: &Query) -> Result<Vec<HashSet<Key>>> {
    let keys = |all: Vec<Posting>| all.into_iter().map(|it| (it.pull, it.place));
    let mut sets = Vec::new();
    if let Some(term) = query.author.as_ref().map(|login| format!("{AUTHOR}{login}")) {
        sets.push(keys(postings.of(&term, &term, |_| true)?).collect());
    }
    let mut inside = HashSet::new();
    for term in query.paths.iter().map(|path| format!("{PATH}{path}")) {
        inside.extend(keys(
            postings.of(&term, &format!("{term}{LAST}"), |it| Path::new(it).starts_with(&term))?,
        ));
    }
    sets.extend((!query.paths.is_empty()).then_some(inside));
    Ok(sets)
}

/// For a text without a word, such as `=>`.
fn by_reading(
    job: &Job,
    Postings { collection, index, .. }: &Postings,
    query: &Query,
) -> Result<Vec<(Key, f64)>> {
    let mut found = Vec::new();
    for number in collection.pull_numbers(index)? {
        job.check_wanted()?;
        let pull = collection.pull(index, number)?.unwrap_or_default();
        let holds = |it: &Conversation<'_>| {
            query.admits(it.authors(), it.path(), Some(number))
                && it.comments.iter().any(|it| query.is_in(&it.body))
        };
        found.extend(
            conversations(&pull)
                .zip(0..)
                .filter(|(it, _)| holds(it))
                .map(|(_, place)| ((number, place), 0.0)),
        );
    }
    Ok(found)
}

fn hit(
    query: &Query,
    pull: &Pull,
    conversation: &Conversation<'_>,
    rank: f64,
) -> Option<SearchHit> {
    let found = query
        .find(conversation.comments.iter().map(|comment| &*comment.body), conversation.path())?;
    let best = &conversation.comments[found.index];
    let hit = SearchHit::builder()
        .source(Source::Review)
        .pr(pull.number)
        .pull_title(pull.title.clone())
        .maybe_comment_id(conversation.thread.map(Thread::id))
        .maybe_path(conversation.path().map(String::from))
        .maybe_author(best.author.clone())
        .created_at(best.created_at)
        .excerpt(found.excerpt)
        .is_exact(found.is_exact)
        .is_partial(found.is_partial)
        .rank(rank)
        .maybe_url(best.url.clone().or_else(|| pull.url.clone()));
    Some(hit.build())
}

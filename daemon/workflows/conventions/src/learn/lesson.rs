//! A habit, set against what the store already knows of it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use docket_core::job::Job;
use docket_proto::Result;
use docket_proto::conventions::{Citation, Effect, LearnedHabit, Observed, Standing};

use super::habits::{PULLS_NEEDED, THREADS_NEEDED};
use crate::evidence::SNIPPET_LIMIT;
use crate::rules::entry::{Entry, Key};
use crate::rules::gather::Decided;
use crate::rules::terms::{shared, terms};
use crate::store::Store;
use crate::store::format::{CANDIDATES, CONVENTIONS};
use crate::threads::{self, ThreadObservation};

/// The most threads that one habit records: a person reads them, and every session loads the file.
const MOST_RECORDED: usize = 30;
/// A preview's cost grows with the square of its size.
const THREADS_A_PREVIEW: usize = 100;

pub struct Lesson {
    pub text: String,
    pub standing: Standing,
    worded_by: Option<String>,
    threads: usize,
    pulls: usize,
    /// Those that were counted before, and then the new ones that there is room for.
    pub evidence: Vec<ThreadObservation>,
}

impl Lesson {
    /// Threads, and not words, tell a habit that was met before: it keeps the text that it had.
    ///
    /// None if it is new, and too many of its threads have counted towards others.
    pub fn recall(
        job: &Job,
        root: &Path,
        draft: &str,
        all: Vec<ThreadObservation>,
    ) -> Result<Option<Self>> {
        let (mut counted, mut fresh) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for some in all.chunks(THREADS_A_PREVIEW) {
            for (thread, foreseen) in some.iter().zip(threads::preview(job, root, some)?) {
                match foreseen.effect {
                    Effect::Repeated => counted.entry(foreseen.text).or_default().push(thread),
                    _ => fresh.push(thread),
                }
            }
        }
        // One comment can make two points, so a lone thread does not make two subjects one.
        let is_related = |text: &str| shared(&terms(text), &terms(draft)).next().is_some();
        counted.retain(|text, threads| threads.len() > 1 || is_related(text));
        let earlier = counted.into_iter().max_by_key(|(_, threads)| threads.len());
        let was_met = earlier.is_some();
        let (text, known) = earlier.unwrap_or_else(|| (draft.into(), Vec::new()));
        let (standing, text) = standing(job, root, text, was_met)?;
        let evidence = known.into_iter().chain(one_a_pull_first(fresh));
        let evidence: Vec<_> = evidence.take(MOST_RECORDED).cloned().collect();
        let recurs = evidence.len() >= THREADS_NEEDED && pulls(&evidence) >= PULLS_NEEDED;
        let (threads, pulls) = (all.len(), pulls(&all));
        let lesson = Self { text, standing, worded_by: None, threads, pulls, evidence };
        Ok((recurs || standing != Standing::New).then_some(lesson))
    }

    /// Of a reader, whose wording stands unless it is that of a known rule.
    pub fn proposed(
        text: String,
        standing: Standing,
        reader: &str,
        threads: Vec<ThreadObservation>,
    ) -> Self {
        let kept = one_a_pull_first(threads.iter().collect()).into_iter().take(MOST_RECORDED);
        let evidence = kept
            .map(|it| ThreadObservation { reader: Some(reader.into()), ..it.clone() })
            .collect();
        let worded_by = (standing == Standing::New).then(|| reader.into());
        Self { text, standing, worded_by, threads: threads.len(), pulls: pulls(&threads), evidence }
    }

    pub fn observations(&self) -> impl Iterator<Item = ThreadObservation> {
        self.evidence.iter().map(|it| ThreadObservation { text: self.text.clone(), ..it.clone() })
    }

    /// `observed` is what its observations did.
    pub fn report(self, observed: &[Observed]) -> LearnedHabit {
        let cite = |thread: ThreadObservation| {
            let snippet = docket_text::abridged(&thread.snippet, SNIPPET_LIMIT);
            let cited = Citation::builder().maybe_file(thread.file).maybe_line(thread.line);
            cited.snippet(snippet).url(thread.url).build()
        };
        let has = |effect| observed.iter().any(|it| it.effect == effect);
        // Another run meanwhile may have led to a text that the store has.
        let standing = match self.standing {
            Standing::New if has(Effect::Suppressed) => Standing::Rejected,
            Standing::New if has(Effect::Reinforced) => Standing::Approved,
            Standing::New if !has(Effect::Created) => Standing::Candidate,
            standing => standing,
        };
        LearnedHabit::builder()
            .text(self.text)
            .standing(standing)
            .threads(self.threads)
            .pulls(self.pulls)
            .new_threads(observed.iter().filter(|it| it.effect != Effect::Repeated).count())
            .maybe_worded_by(self.worded_by)
            .evidence(self.evidence.into_iter().map(cite).collect())
            .build()
    }
}

/// What has become of `text`, and the wording that it has there.
fn standing(job: &Job, root: &Path, text: String, was_met: bool) -> Result<(Standing, String)> {
    let Some(store) = Store::existing(job, root)? else { return Ok((Standing::New, text)) };
    let (conventions, changelog) = (store.entries(CONVENTIONS)?, store.changelog()?);
    let key = Key::of(&text);
    Ok(match (Decided { conventions: &conventions, changelog: &changelog }).settles(&key) {
        Some((Effect::Suppressed, text)) => (Standing::Rejected, text.into()),
        Some((_, text)) => (Standing::Approved, text.into()),
        None if store.entries(CANDIDATES)?.iter().any(|it| it.has_key(&key)) => {
            (Standing::Candidate, text)
        }
        // It has decayed since, or was deleted.
        None if was_met => (Standing::Approved, text),
        None => (Standing::New, text),
    })
}

pub fn pulls(threads: &[ThreadObservation]) -> usize {
    threads.iter().map(|thread| thread.pull).collect::<HashSet<_>>().len()
}

/// So that one long review cannot take all the room.
fn one_a_pull_first(threads: Vec<&ThreadObservation>) -> Vec<&ThreadObservation> {
    let mut seen = HashSet::new();
    let (firsts, rest): (Vec<_>, Vec<_>) = threads.into_iter().partition(|it| seen.insert(it.pull));
    [firsts, rest].concat()
}

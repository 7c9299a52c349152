//! `conventions.propose`: a reader's rules, checked against the threads that they cite.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use docket_core::job::Job;
use docket_proto::conventions::{
    KnownRule, Proposal, ProposeParams, Proposed, RefusedRule, Standing,
};
use docket_proto::{Error, ErrorCode, Result};
use docket_reviews::collection::Collection;
use docket_text::abridged;
use serde_json::{Value, json};

use super::archive::{self, Archive};
use super::feedback::Feedback;
use super::habits::PULLS_NEEDED;
use super::lesson::{self, Lesson};
use super::{batch, wording};
use crate::rules::LONGEST_QUOTE;
use crate::rules::entry::{self, Key};
use crate::rules::likeness::Gist;
use crate::threads::{self, ThreadObservation};

const LONGEST_RULE: usize = 240;
const MOST_RULES: usize = 200;
const LONGEST_NAME: usize = 80;

/// A cited thread.
struct Cited {
    observation: ThreadObservation,
    /// None unless a reviewer opened it and it was accepted.
    may_be_quoted: Option<bool>,
}

pub struct Reading<'a> {
    pub job: &'a Job,
    pub root: &'a Path,
    pub collections: &'a [Collection],
    pub reader: &'a str,
    pub dry_run: bool,
}

pub fn propose(job: &Job, params: &ProposeParams) -> Result<Proposed> {
    let reader = abridged(&params.reader, LONGEST_NAME);
    if reader.is_empty() || params.rules.len() > MOST_RULES {
        let message = format!("proposals need a `reader`, and hold at most {MOST_RULES} rules");
        return Err(Error::new(
            ErrorCode::Usage,
            message,
            "Nothing was recorded. Send them again.",
        ));
    }
    let collections = &archive::collections(job, &params.root, params.repo.as_deref())?;
    let rules: Vec<_> = params.rules.iter().map(|it| json!(it)).collect();
    let mut answer =
        Reading { job, root: &params.root, collections, reader: &reader, dry_run: false }
            .record(&rules)?;
    match params.token.as_deref().map(|token| batch::handed_out(job, token)).transpose()? {
        Some(Some(ids)) => batch::mark_as_read(job, &params.root, &reader, &ids)?,
        _ => answer
            .warnings
            .push("No batch's `token` came with these, so no thread was marked as read.".into()),
    }
    Ok(answer)
}

impl Reading<'_> {
    pub fn record(&self, rules: &[Value]) -> Result<Proposed> {
        let parsed: Vec<_> =
            rules.iter().map(|it| serde_json::from_value::<Proposal>(it.clone())).collect();
        let cited = self.threads(
            parsed.iter().flatten().flat_map(|it| &it.threads).map(|it| it.trim()).collect(),
        )?;
        let (mut known, counted) = threads::known(self.job, self.root)?;
        let (mut answer, mut lessons) = (Proposed::default(), Vec::new());
        for (rule, proposal) in rules.iter().zip(parsed) {
            let proposal = proposal
                .map_err(|cause| format!("it is not a rule with `text` and `threads`: {cause}"));
            match proposal.and_then(|it| self.lesson(&it, &cited, &known, &counted)) {
                Ok(lesson) => {
                    if let Some(text) =
                        rule["text"].as_str().filter(|it| Key::of(it) != Key::of(&lesson.text))
                    {
                        let (text, known) = (abridged(text, LONGEST_QUOTE), &lesson.text);
                        answer
                            .warnings
                            .push(format!("\"{text}\" was taken for the known rule \"{known}\"."));
                    }
                    known.push(
                        KnownRule::builder()
                            .text(lesson.text.clone())
                            .standing(Standing::Candidate)
                            .build(),
                    );
                    lessons.push(lesson);
                }
                Err(cause) => {
                    let text = abridged(rule["text"].as_str().unwrap_or_default(), LONGEST_QUOTE);
                    answer.refused.push(RefusedRule::builder().text(text).cause(cause).build());
                }
            }
        }
        answer.habits = super::record(self.job, self.root, self.dry_run, lessons)?;
        Ok(answer)
    }

    fn threads(&self, ids: HashSet<&str>) -> Result<HashMap<String, Cited>> {
        let mut found = HashMap::new();
        Archive::open(self.job.index.read()?, self.collections)?.threads(
            self.job,
            |pull, thread| {
                let id = batch::id(thread);
                if let Some(opening) = thread.comments.first().filter(|_| ids.contains(&*id)) {
                    let feedback = Feedback::of(pull, thread).filter(|it| it.acceptance.is_some());
                    let observation = archive::cite("", pull, thread, opening.body.clone());
                    found.insert(
                        id,
                        Cited { observation, may_be_quoted: feedback.map(|it| it.may_be_quoted) },
                    );
                }
            },
        )?;
        Ok(found)
    }

    /// The error is the cause of a refusal.
    fn lesson(
        &self,
        proposal: &Proposal,
        cited: &HashMap<String, Cited>,
        known: &[KnownRule],
        counted: &threads::TextsByThread,
    ) -> Result<Lesson, String> {
        let (text, mut threads, mut is_backed) = (proposal.text.trim(), Vec::new(), false);
        for id in entry::distinct(proposal.threads.iter().map(|it| it.trim()), |it| *it) {
            let thread = cited.get(id).ok_or_else(|| {
                format!("no merged pull request has a thread {}", abridged(id, LONGEST_QUOTE))
            })?;
            is_backed |= thread
                .may_be_quoted
                .ok_or_else(|| format!("{id} is not a reviewer's point that was accepted"))?;
            threads.push(thread.observation.clone());
        }
        if threads.is_empty() {
            return Err("it cites no thread".into());
        }
        if let Some(earlier) = recognise(text, &threads, known, counted) {
            return Ok(Lesson::proposed(
                earlier.text.clone(),
                earlier.standing,
                self.reader,
                threads,
            ));
        }
        if !wording::is_plain(text, LONGEST_RULE) {
            Err("the text must be one sentence of at most 240 ASCII characters, with no link, colon, semicolon or \
                 markup but inline code of up to 40 characters"
                .into())
        } else if lesson::pulls(&threads) < PULLS_NEEDED {
            Err(format!("its threads must span at least {PULLS_NEEDED} pull requests"))
        } else if !is_backed {
            Err("only people who are new to the repository asked for it".into())
        } else {
            Ok(Lesson::proposed(text.into(), Standing::New, self.reader, threads))
        }
    }
}

/// The known rule that says the same: by its words, or because it had these threads.
fn recognise<'k>(
    text: &str,
    threads: &[ThreadObservation],
    known: &'k [KnownRule],
    counted: &threads::TextsByThread,
) -> Option<&'k KnownRule> {
    let (key, gist) = (Key::of(text), Gist::of(text));
    let is_reworded = |rule: &&KnownRule| {
        let had = |it: &&ThreadObservation| {
            counted.get(&it.url).is_some_and(|texts| texts.contains(&rule.text))
        };
        let (shared, own) = (threads.iter().filter(had).count(), Gist::of(&rule.text));
        gist.is_same(&own)
            || (shared > 1 && 2 * shared > threads.len())
            || (shared > 0 && gist.is_similar(&own))
    };
    known.iter().find(|it| Key::of(&it.text) == key).or_else(|| known.iter().find(is_reworded))
}

//! Turns a pull request's candidates into findings, by way of validation.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Finding, Priority, Result, Source, Stage};
use docket_reviews::pull::{Comment, GONE, Pull, Related, State};
use docket_text::first_chars;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, Origin, Said, Spot, Ticket};
use super::validate::{
    self, Case, Closer, Closing, Depth, Doubt, Gap, History, Pin, Verdict, VerdictInputs,
};
use crate::config::Config;
use crate::ledger::{self, Confirmation, Wait};
use crate::marks::{self, Marks};
use crate::naming::{Naming, Telling};

/// All that validation reads of one pull request.
#[derive(Serialize)]
pub struct PullContext {
    pub pull: Pull,
    pub related: Vec<Related>,
    pub candidates: Vec<Candidate>,
    /// How many of the candidates triage picked. The ledger nominated the others.
    pub triaged: usize,
    pub closers: Vec<Closer>,
    /// For each candidate.
    tellings: Vec<Vec<Telling>>,
    /// Worked out once, as one long comment can hold thousands of candidates.
    mentions: Vec<u64>,
}

/// A finding, with what the daemon keeps about it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checked {
    pub finding: Finding,
    pub spot: Spot,
    /// Its own first.
    pub tellings: Vec<Telling>,
    /// Each thread that raised it, as its pull request and first comment.
    pub threads: Vec<(u64, u64)>,
    pub merged_at: Option<Timestamp>,
    pub gap: Option<Gap>,
    pub outlived_ticket: bool,
    /// Its pull request was closed and its code never landed. It is kept in case that changes.
    pub is_abandoned: bool,
    pub verdict_inputs: VerdictInputs,
    /// Since HEAD moved.
    pub doubt: Doubt,
    pub closings: Vec<Closing>,
    /// Triage passed it over, and only the ledger keeps it listed.
    pub is_nominated: bool,
    request: Option<Said>,
    deferral: Option<Said>,
    /// A digest of all its comments in its own pull request.
    pub conversation: String,
    // The ledger sets the rest for each answer.
    /// Its path and line before any reader moved it. None if a person has set them.
    #[serde(skip)]
    pub unmoved: Option<(Option<String>, Option<u32>)>,
    #[serde(skip)]
    pub wait: Wait,
    #[serde(skip)]
    pub confirmation: Option<Confirmation>,
    /// The files of its verdicts that no longer hold.
    #[serde(skip)]
    pub lapsed: Vec<PathBuf>,
}

impl PullContext {
    /// Gives each candidate the issue that was filed for it, as a marker may not name that.
    pub fn new(
        pull: Pull,
        related: Vec<Related>,
        candidates: Vec<Candidate>,
        config: &Config,
    ) -> Self {
        let mut context = Self::without_tickets(pull, related, candidates);
        let Self { candidates, tellings, related, .. } = &mut context;
        let is_gone = |it: &&Related| it.state_reason.as_deref() == Some(GONE);
        for (candidate, tellings) in candidates.iter_mut().zip(tellings) {
            let ids: Vec<_> = tellings.iter().flat_map(Telling::names).collect();
            let filed = related.iter().find(|it| {
                it.filing.as_ref().is_some_and(|it| it.covers(&ids, &config.audit.trusted))
            });
            let mut gone = related.iter().filter(is_gone).map(|it| Ticket::Number(it.number));
            let named = candidate.ticket.take().filter(|own| !gone.any(|it| it == *own));
            candidate.ticket = filed.map(|issue| Ticket::Number(issue.number)).or(named);
        }
        context
    }

    pub fn without_tickets(pull: Pull, related: Vec<Related>, candidates: Vec<Candidate>) -> Self {
        let (mentions, triaged, naming) = (pull.mentions(), candidates.len(), Naming::of(&pull));
        let tellings = candidates.iter().map(|it| naming.tellings(it)).collect();
        Self { pull, related, candidates, triaged, closers: Vec::new(), tellings, mentions }
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.candidates.iter().zip(&self.tellings).map(|(candidate, tellings)| Case {
            tellings,
            pull: &self.pull,
            related: &self.related,
            mentions: &self.mentions,
            closers: &self.closers,
            candidate,
            siblings: &self.candidates,
            depth: Depth::Whole,
        })
    }
}

/// The findings of each pull request, in order.
pub fn check(
    job: &Job,
    checkout: &Checkout<'_>,
    contexts: &[PullContext],
) -> Result<Vec<Vec<Checked>>> {
    check_some(job, checkout, None, contexts, |_, _| Some(Depth::Whole), |_, _| {})
}

/// Likewise for those that `depth` picks by their pull request's place and their own. `tell`
/// hears of each verdict as it comes.
pub fn check_some<'a>(
    job: &'a Job,
    checkout: &'a Checkout<'a>,
    opened: Option<History<'a>>,
    contexts: &[PullContext],
    depth: impl Fn(usize, usize) -> Option<Depth>,
    tell: impl Fn(Case<'_>, &Verdict) + Sync,
) -> Result<Vec<Vec<Checked>>> {
    let wanted = |pull: usize| {
        let (cases, depth) = (contexts[pull].cases().enumerate(), &depth);
        cases.filter_map(move |(at, case)| Some((at, Case { depth: depth(pull, at)?, ..case })))
    };
    let cases: Vec<_> = (0..contexts.len()).flat_map(wanted).map(|(_, case)| case).collect();
    let verdicts =
        validate::validate(&job.index, checkout, opened, &cases, |done, case, verdict| {
            tell(case, verdict);
            job.advance(Stage::Validate, done, Some(cases.len()))
        });
    let mut verdicts = verdicts?.into_iter();
    let checked = contexts.iter().enumerate().map(|(pull, context)| {
        let mut digests = HashMap::new();
        let own = wanted(pull).zip(verdicts.by_ref()).map(|((at, case), verdict)| {
            let conversation = digest_of_conversation(case, &mut digests)?;
            Ok(Checked::new(case, verdict, conversation, at >= context.triaged))
        });
        own.collect()
    });
    checked.collect()
}

/// `known` saves reading a long review again for each of its findings.
fn digest_of_conversation(case: Case<'_>, known: &mut HashMap<String, String>) -> Result<String> {
    let mut digests = Vec::new();
    for Origin { spot, .. } in case.candidate.origins() {
        digests.push(match known.entry(spot.name(case.pull.number)) {
            Entry::Occupied(digest) => digest.get().clone(),
            Entry::Vacant(place) => {
                let comments = spot.conversation(case.pull);
                place.insert(ledger::digest_of_comments(comments.iter())?).clone()
            }
        });
    }
    if digests.len() == 1 { Ok(digests.remove(0)) } else { ledger::digest(&digests) }
}

impl Checked {
    pub fn pull(&self) -> u64 {
        self.finding.pr.unwrap_or_default()
    }

    /// Each pull request that raised it, some of them twice.
    pub fn pulls(&self) -> impl Iterator<Item = u64> {
        self.threads.iter().map(|&(pull, _)| pull).chain([self.pull()])
    }

    /// Every id that means it, among them some that only this index knows.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tellings.iter().flat_map(Telling::names)
    }

    /// The other ids to write into a record, which no edit can hand to another finding.
    pub fn lasting_aliases(&self) -> Vec<String> {
        let all = self.tellings.iter().flat_map(|it| [&it.id].into_iter().chain(&it.later_ids));
        all.skip(1).cloned().collect()
    }

    pub fn place(&self) -> Option<(&str, u32)> {
        self.finding.path.as_deref().zip(self.finding.line)
    }

    /// Its place once a new verdict holds, which may move it to `pin`.
    pub fn place_after<'p>(&'p self, pin: Option<&'p Pin>) -> Option<(&'p str, u32)> {
        let Some((path, line)) = &self.unmoved else { return self.place() };
        pin.map(|pin| (&*pin.path, pin.line)).or(path.as_deref().zip(*line))
    }

    /// Its own comments, and the one that put it off if that is elsewhere in the pull request.
    pub fn comments(&self, pull: &Pull) -> Vec<Comment> {
        let mut own = self.spot.conversation(pull).into_owned();
        let deferring = self.deferral.as_ref().and_then(|said| said.comment);
        let deferring = deferring.filter(|&id| own.iter().all(|it| it.id != Some(id)));
        own.extend(
            deferring.and_then(|id| pull.all_comments().find(|it| it.id == Some(id))).cloned(),
        );
        own
    }

    /// The sentence that asks for the work, and the one that puts it off.
    pub fn key_sentences(&self) -> [Option<&str>; 2] {
        [&self.request, &self.deferral].map(|said| said.as_ref().map(|it| &*it.sentence))
    }

    /// One for each of `comments`, which are its conversation.
    pub fn marks(&self, comments: &[Comment]) -> Vec<Marks> {
        marks::find(comments, self.request.as_ref(), self.deferral.as_ref())
    }

    fn new(case: Case<'_>, verdict: Verdict, conversation: String, is_nominated: bool) -> Self {
        let Case { pull, candidate, .. } = case;
        let spot = candidate.origin.spot;
        let duplicates = || candidate.duplicates.iter();
        let thread_index = match spot {
            Spot::Thread { index, .. } => u32::try_from(index).ok(),
            _ => None,
        };
        let original_path =
            candidate.anchor.as_ref().map(|it| &it.path).filter(|path| !path.is_empty());
        let renamed = original_path.zip(verdict.path.as_ref());
        let title = with_present_name(&candidate.title, renamed);
        let undone = if pull.state == State::Open { 1.0 } else { 1.0 - verdict.done_chance };
        let owed_chance = f64::from(100.0 * candidate.chance * undone).round() / 100.0;
        let shown_ids =
            case.tellings.iter().flat_map(|it| [&it.id].into_iter().chain(&it.line_ids));
        let finding = Finding::builder()
            .id(case.id())
            .aliases(shown_ids.skip(1).cloned().collect())
            .source(Source::Review)
            .maybe_repository(pull.repository())
            .pr(pull.number)
            .maybe_pr_author(pull.author.as_ref())
            .maybe_comment_id(spot.thread_id())
            .related_comment_ids(
                duplicates().filter_map(|origin| origin.spot.thread_id()).collect(),
            )
            .maybe_thread_index(thread_index)
            .pending(pull.state == State::Open)
            .signal(candidate.signal)
            .confidence(candidate.confidence)
            .classification(verdict.classification)
            .verdict_confidence(verdict.confidence)
            .priority(Priority::of(candidate.severity.value, candidate.dimension.value))
            .severity(candidate.severity.value)
            .dimension(candidate.dimension.value)
            .severity_inferred(candidate.severity.inferred)
            .dimension_inferred(candidate.dimension.inferred)
            .maybe_path(verdict.path)
            .maybe_line(verdict.line)
            .maybe_original_path(original_path)
            .suggested_title(title)
            .reviewer_quote(first_chars(&candidate.concern, Finding::REVIEWER_QUOTE_CHARS))
            .quote(&candidate.quote)
            .maybe_phrase(candidate.phrase.as_ref())
            .impact(quoted_impact(&candidate.why))
            .maybe_author(candidate.author.as_ref())
            .deferred_at(candidate.deferred_at)
            .maybe_ticket(candidate.ticket.as_ref().map(ToString::to_string))
            .maybe_url(candidate.origin.url.as_ref().or(pull.url.as_ref()))
            .related_urls(duplicates().filter_map(|origin| origin.url.clone()).collect())
            .evidence(verdict.evidence)
            .owed_chance(owed_chance)
            .maybe_likely_fix(verdict.likely_fix)
            .maybe_owner(promiser(case).or(pull.author.clone()))
            .maybe_settled_at(verdict.settled_at)
            .build();
        let ids = finding.comment_id.iter().chain(&finding.related_comment_ids);
        let threads = ids.map(|&id| (pull.number, id)).collect();
        Self {
            finding,
            spot,
            tellings: case.tellings.to_vec(),
            threads,
            merged_at: pull.merged_at.or((pull.state == State::Closed).then_some(pull.updated_at)),
            is_abandoned: verdict.is_abandoned,
            gap: verdict.gap,
            outlived_ticket: verdict.outlived_ticket,
            verdict_inputs: verdict.verdict_inputs,
            doubt: if case.depth == Depth::Whole { Doubt::None } else { Doubt::Verdict },
            closings: verdict.closings,
            is_nominated,
            request: candidate.request.clone(),
            deferral: candidate.deferral.clone(),
            conversation,
            unmoved: None,
            wait: Wait::default(),
            confirmation: None,
            lapsed: Vec::new(),
        }
    }
}

/// The person who said that they would do it.
fn promiser(Case { pull, candidate, .. }: Case<'_>) -> Option<String> {
    let id = candidate.deferral.as_ref().filter(|_| candidate.is_promised)?.comment?;
    let author = pull.all_comments().find(|it| it.id == Some(id))?.author.clone();
    author.filter(|login| !login.ends_with("[bot]"))
}

/// Only a reader can say what leaving it undone costs. Until then the review speaks for itself.
fn quoted_impact(why: &str) -> String {
    match why {
        "" => "The review gives no reason.".into(),
        why => format!("The review says: \"{why}\""),
    }
}

/// Triage names the file as it was called in the review, and a ticket should not.
fn with_present_name(text: &str, renamed: Option<(&String, &String)>) -> String {
    let Some((old, new)) = renamed else { return text.into() };
    let [old, new] = [old, new].map(|path| path.rsplit('/').next().unwrap_or_default());
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    match text
        .rsplit_once(old)
        .filter(|(before, after)| before.ends_with([' ', '(']) && !after.starts_with(is_in_name))
    {
        Some((before, after)) if old.contains('.') => format!("{before}{new}{after}"),
        _ => text.into(),
    }
}

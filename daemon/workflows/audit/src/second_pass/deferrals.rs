//! Triage by the cheap model: does this thread put work off?

use std::collections::HashMap;

use docket_core::model::{Answer, Question, Session, Tier, object_schema};
use docket_proto::{Confidence, Result, Signal};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{AuditContext, weigh};
use crate::candidate::Spot;
use crate::finding::{self, Checked, PullContext};
use crate::indexed::Indexed;
use crate::marker;
use crate::transcript::{self, TranscriptComment};
use crate::triage::Triage;
use crate::triaged::unsettled_pull;

const INSTRUCTIONS: &str = "\
Each item is a review thread of a pull request. Decide whether it puts work off: a change is \
accepted as worth making, and left until after this pull request.

Deferred: a promise of a follow-up; a reviewer's leave to do it later; a point that is granted but \
called out of scope; a TODO or a ticket in place of the change; the rest of something partly done.
Not deferred: done in this pull request; refused; withdrawn; a question that was answered; a \
comment that nobody took up; \"later\" or \"scope\" said of the program; quoted or negated words; \
a bot's boilerplate. A later comment overrides an earlier one. Most threads defer nothing.

`comment` is the number of the comment that puts the work off, or 0 if none does. `confidence` is \
high only if the words leave no doubt.";

struct IsDeferred;

impl Question for IsDeferred {
    type Item = Item;
    type Result = DeferralAnswer;

    const TIER: Tier = Tier::Cheap;

    fn instructions() -> String {
        INSTRUCTIONS.into()
    }

    fn schema() -> Value {
        object_schema([
            ("comment", json!({"type": "integer"})),
            ("confidence", weigh::confidence_schema()),
            ("deferred", json!({"type": "boolean"})),
        ])
    }

    fn fits(item: &Item, reading: &DeferralAnswer) -> bool {
        !reading.deferred || item.comments.iter().any(|said| Some(said.number) == reading.comment)
    }
}

#[derive(Serialize)]
pub struct Item {
    pull_request: String,
    file: String,
    comments: Vec<TranscriptComment>,
}

#[derive(Deserialize)]
pub struct DeferralAnswer {
    pub deferred: bool,
    pub confidence: Confidence,
    pub comment: Option<usize>,
}

/// The threads of the period, newest first, as those matter most if a limit is reached.
pub struct Threads {
    pub items: Vec<Item>,
    thread_refs: Vec<ThreadRef>,
}

struct ThreadRef {
    pull: u64,
    index: usize,
    finding_id: String,
    is_picked_offline: bool,
}

impl Threads {
    pub fn gather(AuditContext { view, tallies, .. }: &AuditContext<'_>) -> Result<Self> {
        let (mut items, mut thread_refs) = (Vec::new(), Vec::new());
        for number in tallies.iter().rev().filter(|it| it.examined > 0).map(|it| it.number) {
            let Some((pull, _)) =
                unsettled_pull(&view.source, &view.collection, number, view.config)?
            else {
                continue;
            };
            let pull = marker::without_markers(&pull);
            let listed = view.of_pull(number)?;
            for (index, thread) in pull.threads.iter().enumerate() {
                let finding_id = Spot::Thread { index, id: thread.id() }.name(number);
                let offline = listed.iter().find(|it| it.finding.ids().any(|id| id == finding_id));
                // A tag is a fact, so there is nothing to ask.
                if offline.is_some_and(|it| it.finding.signal == Signal::ReviewFlag) {
                    continue;
                }
                items.push(Item {
                    pull_request: pull.title.clone(),
                    file: thread.anchor.path.clone(),
                    comments: transcript::of_thread(&pull, &thread.comments),
                });
                let is_picked_offline = offline.is_some();
                thread_refs.push(ThreadRef { pull: number, index, finding_id, is_picked_offline });
            }
        }
        Ok(Self { items, thread_refs })
    }

    /// Adjusts `findings`, adds those that only the model saw, and counts the threads left unread.
    pub fn review(
        self,
        audit: &AuditContext<'_>,
        session: &mut Session<'_>,
        findings: &mut Vec<Checked>,
    ) -> Result<usize> {
        let answers = session.ask::<IsDeferred>(&self.items)?;
        let model = session.model(IsDeferred::TIER);
        let read: Vec<_> = (self.thread_refs.iter().zip(&answers))
            .filter_map(|(thread_ref, answer)| Some((thread_ref, answer.as_ref()?)))
            .collect();
        let by_id: HashMap<_, _> = read
            .iter()
            .map(|&(thread_ref, answer)| (thread_ref.finding_id.as_str(), answer))
            .collect();

        for Checked { finding, .. } in
            findings.iter_mut().filter(|it| it.finding.judgment.is_none())
        {
            let own: Vec<_> = finding.ids().map(|id| by_id.get(id).copied()).collect();
            weigh::apply_readings(finding, model, &own);
        }

        let picks = read
            .iter()
            .filter(|(thread_ref, it)| it.result.deferred && !thread_ref.is_picked_offline);
        let contexts = contexts(audit, &picks.copied().collect::<Vec<_>>())?;
        let Indexed { job, checkout, ledger, .. } = audit.indexed;
        let mut picked = finding::check(job, checkout, &contexts)?.concat();
        ledger.apply(&mut picked)?;
        for mut checked in picked {
            if let Some(answer) = by_id.get(checked.finding.id.as_str()) {
                weigh::mark_as_judged(&mut checked.finding, model, &answer.reason);
            }
            findings.extend(audit.scope.admit(checked));
        }
        Ok(answers.len() - read.len())
    }
}

/// The model's own picks, ready for the same offline validation as any other candidate.
fn contexts(
    AuditContext { view, .. }: &AuditContext<'_>,
    picks: &[(&ThreadRef, &Answer<DeferralAnswer>)],
) -> Result<Vec<PullContext>> {
    let triage = Triage::new(&view.config.triage);
    let mut contexts = Vec::new();
    for picks in picks.chunk_by(|(one, _), (other, _)| one.pull == other.pull) {
        let Some((pull, markers)) =
            unsettled_pull(&view.source, &view.collection, picks[0].0.pull, view.config)?
        else {
            continue;
        };
        let as_read = marker::without_markers(&pull);
        let candidates = picks.iter().filter_map(|(thread_ref, Answer { result, .. })| {
            let (turn, confidence) =
                (result.comment?.checked_sub(1)?, weigh::confidence_alone(result));
            let mut candidate = triage.nominated(&as_read, thread_ref.index, turn, confidence)?;
            markers.add_ticket(&mut candidate);
            Some(candidate)
        });
        let related = view.collection.related(&view.source, &pull)?;
        let candidates = candidates.collect();
        contexts.push(PullContext::without_tickets(pull, related, candidates));
    }
    Ok(contexts)
}

//! Triage by the cheap model: does this thread put work off?

use std::collections::HashMap;

use docket_core::model::{Answer, Question, Session, Tier, object_schema};
use docket_proto::{Confidence, Result, Signal};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::transcript::{self, Said};
use super::{Scene, weigh};
use crate::candidate::Spot;
use crate::finding::{self, Checked, Dossier};
use crate::marker;
use crate::triage::Triage;
use crate::triaged::unsettled_pull;

struct IsDeferred;

impl Question for IsDeferred {
    type Item = Item;
    type Result = Reading;

    const TIER: Tier = Tier::Cheap;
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

    fn schema() -> Value {
        object_schema([
            ("comment", json!({"type": "integer"})),
            ("confidence", weigh::confidence_schema()),
            ("deferred", json!({"type": "boolean"})),
        ])
    }

    fn fits(item: &Item, reading: &Reading) -> bool {
        !reading.deferred || item.comments.iter().any(|said| Some(said.number) == reading.comment)
    }
}

#[derive(Serialize)]
pub struct Item {
    pull_request: String,
    file: String,
    comments: Vec<Said>,
}

#[derive(Deserialize)]
pub struct Reading {
    pub deferred: bool,
    pub confidence: Confidence,
    pub comment: Option<usize>,
}

/// The threads of the period, newest first, as those matter most if a limit is reached.
pub struct Threads {
    pub items: Vec<Item>,
    places: Vec<Place>,
}

struct Place {
    pull: u64,
    index: usize,
    finding_id: String,
    is_picked_offline: bool,
}

impl Threads {
    pub fn gather(Scene { view, tallies, .. }: &Scene<'_>) -> Result<Self> {
        let (mut items, mut places) = (Vec::new(), Vec::new());
        for number in tallies.iter().rev().filter(|it| it.examined > 0).map(|it| it.number) {
            let Some((pull, _)) =
                unsettled_pull(&view.source, &view.collection, number, view.config)?
            else {
                continue;
            };
            let pull = marker::without_markers(&pull);
            let candidates = view.triaged.candidates(&view.derived, number)?;
            for (index, thread) in pull.threads.iter().enumerate() {
                let spot = Spot::Thread { index, id: thread.id() };
                let offline = candidates.iter().find(|it| {
                    it.origin.spot == spot || it.duplicates.iter().any(|other| other.spot == spot)
                });
                // A tag is a fact, so there is nothing to ask.
                if offline.is_some_and(|candidate| candidate.signal == Signal::ReviewFlag) {
                    continue;
                }
                items.push(Item {
                    pull_request: pull.title.clone(),
                    file: thread.anchor.path.clone(),
                    comments: transcript::of_thread(&pull, &thread.comments),
                });
                let (finding_id, is_picked_offline) = (spot.finding_id(number), offline.is_some());
                places.push(Place { pull: number, index, finding_id, is_picked_offline });
            }
        }
        Ok(Self { items, places })
    }

    /// Adjusts `findings`, adds those that only the model saw, and counts the threads left unread.
    pub fn review(
        self,
        scene: &Scene<'_>,
        session: &mut Session<'_>,
        findings: &mut Vec<Checked>,
    ) -> Result<usize> {
        let answers = session.ask::<IsDeferred>(&self.items)?;
        let model = session.model(IsDeferred::TIER);
        let read: Vec<_> = (self.places.iter().zip(&answers))
            .filter_map(|(place, answer)| Some((place, answer.as_ref()?)))
            .collect();
        let by_id: HashMap<_, _> =
            read.iter().map(|&(place, answer)| (place.finding_id.as_str(), answer)).collect();

        for Checked { finding, .. } in findings.iter_mut() {
            let tellings: Vec<_> = finding.ids().map(|id| by_id.get(id).copied()).collect();
            weigh::readings(finding, model, &tellings);
        }

        let picks =
            read.iter().filter(|(place, it)| it.result.deferred && !place.is_picked_offline);
        let dossiers = dossiers(scene, &picks.copied().collect::<Vec<_>>())?;
        for mut checked in
            finding::check(scene.job, scene.checkout, &dossiers)?.into_iter().flatten()
        {
            if let Some(answer) = by_id.get(checked.finding.id.as_str()) {
                weigh::sign(&mut checked.finding, model, &answer.reason);
            }
            findings.extend(scene.scope.admit(checked));
        }
        Ok(answers.len() - read.len())
    }
}

/// The model's own picks, ready for the same offline validation as any other candidate.
fn dossiers(
    Scene { view, .. }: &Scene<'_>,
    picks: &[(&Place, &Answer<Reading>)],
) -> Result<Vec<Dossier>> {
    let triage = Triage::new(&view.config.triage);
    let mut dossiers = Vec::new();
    for picks in picks.chunk_by(|(one, _), (other, _)| one.pull == other.pull) {
        let Some((pull, markers)) =
            unsettled_pull(&view.source, &view.collection, picks[0].0.pull, view.config)?
        else {
            continue;
        };
        let as_read = marker::without_markers(&pull);
        let candidates = picks.iter().filter_map(|(place, Answer { result, .. })| {
            let (turn, confidence) = (result.comment?.checked_sub(1)?, weigh::alone(result));
            let mut candidate = triage.nominated(&as_read, place.index, turn, confidence)?;
            markers.add_ticket(&mut candidate);
            Some(candidate)
        });
        let related = view.collection.related(&view.source, &pull)?;
        let candidates = candidates.collect();
        dossiers.push(Dossier::without_tickets(pull, related, candidates));
    }
    Ok(dossiers)
}

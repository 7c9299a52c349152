//! Validation by the strong model: is this work still owed?

use docket_core::git::objects::Objects;
use docket_core::model::{Question, Session, Tier, object_schema};
use docket_proto::verify::Lead;
use docket_proto::{Classification, Confidence, Result, Stage};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::AuditContext;
use super::weigh::{self, Facts};
use crate::detail;
use crate::finding::Checked;
use crate::transcript::{self, FOCUS, TranscriptComment, listing};
use crate::validate::Dossier;

/// Lines on each side of the commented one: enough for most functions.
const MARGIN: usize = 30;

const INSTRUCTIONS: &str = "\
Each item is a concern that a code review put off. It has the conversation, the code as it was \
reviewed (`code_then`), the same place today (`code_now`), `evidence` that a program took from the \
repository's history, and `leads`: later commits that may have done the work, or may be unrelated. \
⟦…⟧ marks the sentences that seem to ask for the work and to put it off. In code, `>` marks the commented line. Null code was not found, which \
does not prove that it is gone. Classify the concern:

VALID: it is still not met. This is also the answer, with low confidence, when you cannot tell.
RESOLVED: the code or the evidence shows that it was met. Lines that merely changed, a closed \
ticket or a promise prove nothing.
STALE: the code was deleted or rebuilt so that it is moot, or the reviewer withdrew it. Code that \
moved is not stale.

Hiding work that is still owed is the worst mistake. In your reason, name what decides it.";

struct IsOwed;

impl Question for IsOwed {
    type Item = Item;
    type Result = OwedAnswer;

    const TIER: Tier = Tier::Strong;

    fn instructions() -> String {
        INSTRUCTIONS.into()
    }

    fn schema() -> Value {
        use Classification::{Resolved, Stale, Valid};

        object_schema([
            ("classification", json!({"type": "string", "enum": [Valid, Resolved, Stale]})),
            ("confidence", weigh::confidence_schema()),
        ])
    }
}

/// The offline verdict is left out, so that the model's is a second opinion and not an echo.
#[derive(Serialize)]
pub struct Item {
    concern: String,
    comments: Vec<TranscriptComment>,
    file_then: Option<String>,
    code_then: Option<String>,
    file_now: Option<String>,
    code_now: Option<String>,
    evidence: Vec<String>,
    leads: Vec<Lead>,
}

impl Item {
    fn is_intact(&self) -> bool {
        let [then, now] = [&self.code_then, &self.code_now].map(|listing| {
            listing.as_ref()?.lines().find_map(|line| line.strip_prefix(FOCUS)).map(str::trim)
        });
        then.is_some() && then == now
    }
}

#[derive(Deserialize)]
pub struct OwedAnswer {
    pub classification: Classification,
    pub confidence: Confidence,
}

pub struct Cases {
    pub items: Vec<Item>,
    /// Where each item's finding is in the list that they were gathered from.
    positions: Vec<usize>,
}

/// An open pull request has no code at HEAD, and mere possibilities are too many to pay for.
/// What a person or a reader has judged stays as it is.
pub fn is_worth_asking(checked: &Checked) -> bool {
    checked.finding.is_counted() && checked.finding.judgment.is_none()
}

impl Cases {
    pub fn gather(audit: &AuditContext<'_>, findings: &[Checked]) -> Result<Self> {
        let mut objects = Objects::new(audit.indexed.checkout);
        let (mut items, mut positions) = (Vec::new(), Vec::new());
        let asked = || findings.iter().enumerate().filter(|(_, it)| is_worth_asking(it));
        let dossiers = audit.indexed.dossiers(&Vec::from_iter(asked().map(|(_, it)| it)))?;
        for ((position, checked), dossier) in asked().zip(dossiers) {
            audit.indexed.job.advance(Stage::Validate, position, Some(findings.len()))?;
            if let Some(item) = item(audit, &mut objects, checked, dossier)? {
                items.push(item);
                positions.push(position);
            }
        }
        Ok(Self { items, positions })
    }

    /// Gives `findings` the model's verdicts, and counts those left without one.
    pub fn review(self, session: &mut Session<'_>, findings: &mut [Checked]) -> Result<usize> {
        let answers = session.ask::<IsOwed>(&self.items)?;
        for ((position, item), answer) in self.positions.into_iter().zip(&self.items).zip(&answers)
        {
            if let Some(answer) = answer {
                let Checked { finding, gap, .. } = &mut findings[position];
                let facts = Facts { has_gap: gap.is_some(), is_intact: item.is_intact() };
                weigh::apply_verdict(finding, facts, session.model(IsOwed::TIER), answer);
            }
        }
        Ok(answers.iter().filter(|answer| answer.is_none()).count())
    }
}

fn item(
    AuditContext { indexed, view, .. }: &AuditContext<'_>,
    objects: &mut Objects<'_>,
    checked: &Checked,
    dossier: Dossier,
) -> Result<Option<Item>> {
    let Some(pull) = view.whole_pull(checked.pull())? else { return Ok(None) };
    let finding = &checked.finding;
    let code_then = checked.spot.anchor(&pull).and_then(|anchor| detail::code_then(anchor, MARGIN));
    let facts = finding.evidence.iter().chain(&dossier.names).chain(&dossier.notes);
    Ok(Some(Item {
        concern: finding.suggested_title.clone(),
        comments: transcript::of_finding(&pull, checked),
        file_then: finding.original_path.clone(),
        code_then: code_then.as_ref().map(listing),
        file_now: finding.path.clone(),
        code_now: detail::code_now(indexed.checkout, objects, finding, MARGIN)?
            .as_ref()
            .map(listing),
        evidence: facts.map(|fact| fact.text.clone()).collect(),
        leads: dossier.leads,
    }))
}

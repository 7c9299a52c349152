//! Validation by the strong model: is this work still owed?

use docket_core::git::objects::Objects;
use docket_core::model::{Question, Session, Tier, object_schema};
use docket_proto::{Classification, Confidence, Excerpt, Result, Stage};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::AuditContext;
use super::transcript::{self, TranscriptComment};
use super::weigh::{self, Facts};
use crate::candidate::Spot;
use crate::finding::Checked;
use crate::triaged::unsettled_pull;
use crate::{detail, marker};

/// Lines on each side of the commented one: enough for most functions.
const MARGIN: usize = 30;
const FOCUS: char = '>';

struct IsOwed;

impl Question for IsOwed {
    type Item = Item;
    type Result = OwedAnswer;

    const TIER: Tier = Tier::Strong;
    const INSTRUCTIONS: &str = "\
Each item is a concern that a code review put off. It has the conversation, the code as it was \
reviewed (`code_then`), the same place today (`code_now`), and `evidence` that a program took from \
the repository's history. In code, `>` marks the commented line. Null code was not found, which \
does not prove that it is gone. Classify the concern:

VALID: it is still not met. This is also the answer, with low confidence, when you cannot tell.
RESOLVED: the code or the evidence shows that it was met. Lines that merely changed, a closed \
ticket or a promise prove nothing.
STALE: the code was deleted or rebuilt so that it is moot, or the reviewer withdrew it. Code that \
moved is not stale.

Hiding work that is still owed is the worst mistake. In your reason, name what decides it.";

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
pub fn is_worth_asking(checked: &Checked) -> bool {
    checked.finding.is_counted()
}

impl Cases {
    pub fn gather(audit: &AuditContext<'_>, findings: &[Checked]) -> Result<Self> {
        let mut objects = Objects::new(audit.checkout);
        let (mut items, mut positions) = (Vec::new(), Vec::new());
        for (position, checked) in findings.iter().enumerate().filter(|(_, it)| is_worth_asking(it))
        {
            audit.job.advance(Stage::Validate, position, Some(findings.len()))?;
            if let Some(item) = item(audit, &mut objects, checked)? {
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
    AuditContext { checkout, view, .. }: &AuditContext<'_>,
    objects: &mut Objects<'_>,
    Checked { finding, spot, .. }: &Checked,
) -> Result<Option<Item>> {
    let number = finding.pr.unwrap_or_default();
    let Some((pull, _)) = unsettled_pull(&view.source, &view.collection, number, view.config)?
    else {
        return Ok(None);
    };
    let pull = marker::without_markers(&pull);
    let (comments, code_then) = match *spot {
        Spot::Thread { index, .. } => {
            let thread = &pull.threads[index];
            (
                transcript::of_thread(&pull, &thread.comments),
                detail::code_then(&thread.anchor, MARGIN),
            )
        }
        Spot::Review { index, line, .. } => {
            (transcript::of_passage(&pull, &pull.reviews[index].comment, line), None)
        }
        Spot::Comment { index, line, .. } => {
            (transcript::of_passage(&pull, &pull.comments[index], line), None)
        }
    };
    Ok(Some(Item {
        concern: finding.suggested_title.clone(),
        comments,
        file_then: finding.original_path.clone(),
        code_then: code_then.map(listing),
        file_now: finding.path.clone(),
        code_now: detail::code_now(checkout, objects, finding, MARGIN)?.map(listing),
        evidence: finding.evidence.iter().map(|fact| fact.text.clone()).collect(),
    }))
}

/// Without line numbers, which would make a new question of every edit further up.
fn listing(Excerpt { first_line, focus_line, lines, .. }: Excerpt) -> String {
    let focus = focus_line.saturating_sub(first_line) as usize;
    let marked = |(at, line)| format!("{} {line}\n", if at == focus { FOCUS } else { ' ' });
    lines.into_iter().enumerate().map(marked).collect()
}

//! What a model's word may change in a finding.
//!
//! Anyone who can comment can talk to the model, so it may add freely but take away only so much.

use docket_core::model::Answer;
use docket_proto::{Classification, Confidence, Finding, ModelOpinion, Signal};
use serde_json::{Value, json};

use super::deferrals::DeferralAnswer;
use super::verdicts::OwedAnswer;

pub fn confidence_schema() -> Value {
    json!({"type": "string", "enum": [Confidence::High, Confidence::Medium, Confidence::Low]})
}

/// What a reading is worth by itself. High must be nearly always right, which no model has shown.
pub fn confidence_alone(reading: &DeferralAnswer) -> Confidence {
    reading.confidence.max(Confidence::Medium)
}

/// Moves the confidence of `finding` by the model's reading of each place where it was said.
pub fn apply_readings(
    finding: &mut Finding,
    model: &str,
    answers: &[Option<&Answer<DeferralAnswer>>],
) {
    let deferring = answers.iter().flatten().filter(|answer| answer.result.deferred);
    let (answer, confidence) = match deferring.min_by_key(|answer| answer.result.confidence) {
        Some(surest) => (surest, finding.confidence.min(confidence_alone(&surest.result))),
        None if finding.signal == Signal::ReviewFlag => return,
        // A telling that the model did not read may be the one that defers.
        None => match answers {
            [Some(first), rest @ ..] if rest.iter().all(Option::is_some) => {
                (first, one_step_down(finding.confidence))
            }
            _ => return,
        },
    };
    if confidence != finding.confidence {
        mark_as_judged(finding, model, &answer.reason);
        finding.confidence = confidence;
    }
}

fn one_step_down(confidence: Confidence) -> Confidence {
    if confidence == Confidence::High { Confidence::Medium } else { Confidence::Low }
}

/// What git shows for certain, whatever a model makes of it.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// History is missing, so code may only look as if it were gone.
    pub has_gap: bool,
    /// The commented line is at HEAD as it was reviewed.
    pub is_intact: bool,
}

/// Gives `finding` the model's verdict, unless that would settle it on weak grounds.
pub fn apply_verdict(
    finding: &mut Finding,
    facts: Facts,
    model: &str,
    answer: &Answer<OwedAnswer>,
) {
    let OwedAnswer { classification, confidence } = answer.result;
    let settles = ![Classification::Valid, finding.classification].contains(&classification);
    let is_unfounded =
        classification == Classification::Stale && (facts.has_gap || (settles && facts.is_intact));
    if is_unfounded || (settles && confidence == Confidence::Low) {
        return;
    }
    mark_as_judged(finding, model, &answer.reason);
    finding.classification = classification;
    finding.verdict_confidence = if facts.has_gap { Confidence::Low } else { confidence };
}

/// Labels `finding` as judged by `model`. Called before a change, it keeps what docket had found.
pub fn mark_as_judged(finding: &mut Finding, model: &str, reason: &str) {
    if let Some(opinion) = &mut finding.model {
        (opinion.name, opinion.reason) = (model.into(), reason.into());
        return;
    }
    let opinion = ModelOpinion::builder()
        .name(model)
        .reason(reason)
        .maybe_offline_confidence((finding.signal != Signal::Model).then_some(finding.confidence))
        .offline_classification(finding.classification)
        .offline_verdict_confidence(finding.verdict_confidence);
    finding.model = Some(opinion.build());
    (finding.owed_chance, finding.likely_fix) = (None, None);
}

#[cfg(test)]
mod tests {
    use docket_proto::Classification::{Resolved, Stale, Valid};
    use docket_proto::Confidence::{High, Low, Medium};
    use docket_proto::{Dimension, Priority, Severity, Source};

    use super::*;

    fn finding(signal: Signal, confidence: Confidence) -> Finding {
        Finding::builder()
            .id("r1")
            .source(Source::Review)
            .signal(signal)
            .confidence(confidence)
            .classification(Valid)
            .verdict_confidence(Medium)
            .priority(Priority::Low)
            .severity(Severity::Unknown)
            .dimension(Dimension::Unknown)
            .suggested_title("")
            .reviewer_quote("")
            .impact("")
            .build()
    }

    /// Each telling is whether a sure model saw a deferral, if it answered.
    fn after(signal: Signal, offline: Confidence, answers: &[Option<bool>]) -> Confidence {
        let answer = |deferred| Answer {
            reason: String::new(),
            result: DeferralAnswer { deferred, confidence: High, comment: None },
        };
        let answers: Vec<_> = answers.iter().map(|deferred| deferred.map(answer)).collect();
        let mut finding = finding(signal, offline);
        apply_readings(&mut finding, "", &answers.iter().map(Option::as_ref).collect::<Vec<_>>());
        assert_eq!(finding.model.is_some(), finding.confidence != offline);
        finding.confidence
    }

    #[test]
    fn a_reading_moves_confidence_by_one_step_and_never_to_high() {
        let all =
            |deferred| [High, Medium, Low].map(|it| after(Signal::Keyword, it, &[Some(deferred)]));
        assert_eq!(all(false), [Medium, Low, Low]);
        assert_eq!(all(true), [High, Medium, Medium]);
    }

    #[test]
    fn a_denial_must_cover_every_telling_and_cannot_beat_a_tag() {
        assert_eq!(after(Signal::Keyword, High, &[Some(false), Some(false)]), Medium);
        assert_eq!(after(Signal::Keyword, High, &[Some(false), Some(true)]), High);
        assert_eq!(after(Signal::Keyword, High, &[Some(false), None]), High);
        assert_eq!(after(Signal::ReviewFlag, High, &[Some(false)]), High);
    }

    #[test]
    fn debt_is_not_cleared_on_weak_grounds() {
        let outcome = |classification, confidence, facts| {
            let mut finding = finding(Signal::Keyword, High);
            let result = OwedAnswer { classification, confidence };
            apply_verdict(&mut finding, facts, "", &Answer { reason: String::new(), result });
            finding.model.map(|_| (finding.classification, finding.verdict_confidence))
        };
        let changed = Facts::default();
        let (gap, intact) =
            (Facts { has_gap: true, ..changed }, Facts { is_intact: true, ..changed });
        assert_eq!(outcome(Stale, High, changed), Some((Stale, High)));
        assert_eq!(outcome(Stale, High, gap), None);
        assert_eq!(outcome(Stale, High, intact), None);
        assert_eq!(outcome(Resolved, High, gap), Some((Resolved, Low)));
        assert_eq!(outcome(Resolved, High, intact), Some((Resolved, High)));
        assert_eq!(outcome(Resolved, Low, changed), None);
        assert_eq!(outcome(Valid, Low, changed), Some((Valid, Low)));
    }
}

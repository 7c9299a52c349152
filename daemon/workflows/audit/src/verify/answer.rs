//! Reads one answer as a model really writes it, and makes its words safe to keep.

use docket_base::escape::is_unsafe;
use docket_proto::verify::{Answer, Refusal};
use docket_text::{abridged, one_line};
use serde_json::{Map, Value};

use crate::ledger::Reading;

/// In characters.
const LONGEST_NAME: usize = 80;
const LONGEST_TITLE: usize = 120;
const LONGEST_REASON: usize = 600;

const REQUIRED: [&str; 5] = ["id", "token", "deferred", "confidence", "reason"];

/// `position` counts from 0.
pub fn parse(json: &Value, position: usize) -> Result<Answer, Refusal> {
    let id =
        json["id"].as_str().and_then(name).unwrap_or_else(|| format!("answer {}", position + 1));
    let refusal = |cause: String| Refusal::builder().id(&id).cause(cause).build();
    let Some(fields) = json.as_object() else {
        return Err(refusal("It is not a JSON object.".into()));
    };
    let mut fields = without_blanks(fields);
    if let Some(missing) = REQUIRED.iter().find(|field| !fields.contains_key(**field)) {
        return Err(refusal(format!("It has no `{missing}`.")));
    }
    for (field, value) in &mut fields {
        match (field.as_str(), &*value) {
            ("classification", Value::String(word)) => *value = word.trim().to_uppercase().into(),
            ("confidence" | "severity" | "dimension", Value::String(word)) => {
                *value = word.trim().to_lowercase().into()
            }
            ("proof", Value::Object(proof)) => *value = without_blanks(proof).into(),
            _ => {}
        }
    }
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
        refusal(
            plain(&format!("Its `{}` is wrong: {}.", error.path(), error.inner()), LONGEST_REASON)
                .unwrap_or_default(),
        )
    })
}

/// A model that must fill in every field leaves the needless ones empty.
fn without_blanks(fields: &Map<String, Value>) -> Map<String, Value> {
    let is_blank =
        |value: &Value| value.is_null() || value.as_str().is_some_and(|it| it.trim().is_empty());
    fields
        .iter()
        .filter(|(_, value)| !is_blank(value))
        .map(|(field, value)| (field.clone(), value.clone()))
        .collect()
}

/// Without its classification, proof and place, which must be checked first.
pub fn reading(reader: &str, answer: &Answer) -> Reading {
    let described =
        |text: &Option<String>, longest| plain(text.as_ref().filter(|_| answer.deferred)?, longest);
    Reading {
        reader: reader.into(),
        deferred: answer.deferred,
        classification: None,
        confidence: answer.confidence,
        reason: plain(&answer.reason, LONGEST_REASON).unwrap_or_default(),
        proof: None,
        title: described(&answer.title, LONGEST_TITLE),
        impact: described(&answer.impact, LONGEST_REASON),
        severity: answer.severity.filter(|_| answer.deferred),
        dimension: answer.dimension.filter(|_| answer.deferred),
        at: None,
    }
}

pub fn name(text: &str) -> Option<String> {
    plain(text, LONGEST_NAME)
}

fn plain(text: &str, longest: usize) -> Option<String> {
    Some(abridged(&one_line(&text.replace(is_unsafe, " ")), longest))
        .filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use docket_proto::{Classification, Confidence};
    use serde_json::json;

    use super::*;

    fn with(field: &str, value: Value) -> Result<Answer, Refusal> {
        let mut answer = json!({"id": "r1", "token": "t", "deferred": true, "confidence": "High", "reason": "Why."});
        answer[field] = value;
        parse(&answer, 2)
    }

    #[test]
    fn letter_case_and_empty_fields_do_not_matter() {
        let answer = with("classification", json!(" resolved")).unwrap();
        assert_eq!(
            (answer.classification, answer.confidence),
            (Some(Classification::Resolved), Confidence::High)
        );
        assert_eq!(
            with("proof", json!({"commit": "", "quote": null})).unwrap().proof,
            Some(Default::default())
        );
    }

    #[test]
    fn a_refusal_names_the_field() {
        let refused = |field, value| {
            with(field, value)
                .map(drop)
                .map_err(|it| format!("{}: {}", it.id, it.cause))
                .unwrap_err()
        };
        assert_eq!(refused("id", json!(null)), "answer 3: It has no `id`.");
        assert!(refused("deferred", json!("yes")).starts_with("r1: Its `deferred` is wrong"));
        assert!(
            refused("proof", json!({"commit": 7})).starts_with("r1: Its `proof.commit` is wrong")
        );
    }
}

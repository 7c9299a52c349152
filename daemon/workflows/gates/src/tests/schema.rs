use std::fs;
use std::path::{Path, PathBuf};

use docket_proto::gates::submission_schema;
use regex::Regex;
use serde_json::{Value, json};

use super::{report, review};
use crate::input;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path)
}

/// Knows just the keywords that the schema uses, and fails on any other.
fn allows(schema: &Value, value: &Value) -> bool {
    let each = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
    let fields = || value.as_object().into_iter().flatten();
    schema.as_object().unwrap().iter().all(|(keyword, rule)| match keyword.as_str() {
        "$schema" | "title" | "description" | "default" => true,
        "type" => each(rule).iter().any(|kind| match value {
            Value::Null => kind == "null",
            Value::Bool(_) => kind == "boolean",
            Value::Number(number) => kind == "number" || kind == "integer" && !number.is_f64(),
            Value::String(_) => kind == "string",
            Value::Array(_) => kind == "array",
            Value::Object(_) => kind == "object",
        }),
        "enum" => each(rule).contains(value),
        "anyOf" => each(rule).iter().any(|schema| allows(schema, value)),
        "required" => each(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
        "properties" => fields().all(|(key, it)| rule.get(key).is_none_or(|rule| allows(rule, it))),
        "additionalProperties" => fields().all(|(_, it)| allows(rule, it)),
        "items" => value.as_array().into_iter().flatten().all(|it| allows(rule, it)),
        "minItems" => value.as_array().is_none_or(|it| Some(it.len() as u64) >= rule.as_u64()),
        "minLength" => value.as_str().is_none_or(|it| Some(it.len() as u64) >= rule.as_u64()),
        "minimum" => value.as_f64().is_none_or(|it| Some(it) >= rule.as_f64()),
        "pattern" => {
            value.as_str().is_none_or(|it| Regex::new(rule.as_str().unwrap()).unwrap().is_match(it))
        }
        other => panic!("the keyword {other} is not checked"),
    })
}

#[test]
fn the_published_schema_is_current() {
    let file = "docs/gate-submission.schema.json";
    let published: Value = fs::read_to_string(in_repository(file)).unwrap().parse().unwrap();
    assert!(published == submission_schema(), "run `docket gate schema > {file}`");
}

#[test]
fn the_schema_allows_every_sample_but_a_decision_and_one_without_a_run() {
    let (mut count, mut refused) = (0, Vec::new());
    for run in fs::read_dir(in_repository("tests/data/gates/submissions")).unwrap() {
        for file in fs::read_dir(run.unwrap().path()).unwrap().map(Result::unwrap) {
            let sample = input::read(&fs::read_to_string(file.path()).unwrap().into()).unwrap();
            count += 1;
            refused.extend(
                (!allows(&submission_schema(), &sample.to_json())).then(|| file.file_name()),
            );
        }
    }
    refused.sort();
    assert_eq!((count, refused), (12, vec!["09-decision.yaml".into(), "12-no-run-id.json".into()]));
}

#[test]
fn the_schema_refuses_malformed_fields() {
    assert!(allows(&submission_schema(), &review(json!({}))));
    let malformed = [
        json!({ "run_id": "../up" }),
        json!({ "reviewers": [] }),
        json!({ "findings": [report("Title", "severe", "a.rs")] }),
        json!({ "prior_findings": [{ "finding_id": "F-001" }] }),
    ];
    for fields in malformed {
        assert!(!allows(&submission_schema(), &review(fields.clone())), "{fields}");
    }
}

//! The JSON Schemas of what people and agents write. They hold no `$ref`, so that they can be
//! pasted into a tool's definition.

use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

/// The JSON Schema of a submission, in its usual spelling. docket also reads synonyms of the
/// fields' names, and fixed words in any letter case.
pub fn submission_schema() -> Value {
    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "docket gate submission",
    });
    if let (Some(schema), Value::Object(body)) = (schema.as_object_mut(), submission()) {
        schema.extend(body);
    }
    schema
}

pub(super) fn submission_or_text(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [submission(), { "type": "string" }] })
}

pub(super) fn decision_or_text(_: &mut SchemaGenerator) -> Schema {
    let decision = json!({
        "type": "object",
        "required": ["run_id", "gate", "decision"],
        "properties": {
            "run_id": run_id(),
            "gate": text("The gate that the decision is about."),
            "decision": { "enum": ["approve_resume", "change_scope", "abort"] },
            "note": { "type": "string" },
        },
    });
    json_schema!({ "anyOf": [decision, { "type": "string" }] })
}

fn submission() -> Value {
    json!({
        "description": "One review of a piece of work at one gate.",
        "type": "object",
        "required": ["run_id", "gate", "reviewers", "findings"],
        "properties": {
            "run_id": run_id(),
            "gate": text("Any name, such as plan-review or code-review."),
            "artifact_id": text("What was reviewed. By default, what the run last named."),
            "reviewers": {
                "description": "Who reviewed. Their findings are matched in this order.",
                "type": "array",
                "minItems": 1,
                "items": reviewer(),
            },
            "required_reviewers": list("Reviewers that must have run.", name()),
            "findings": list("What this review found. An empty list says: nothing.", report()),
            "prior_findings": list(
                "What became of earlier findings. Each unresolved blocking one must be listed \
                 here, reported again or superseded.",
                disposition(),
            ),
            "completeness_check": {
                "description": "The review is blocked unless this is true, or holds only true.",
                "type": ["boolean", "object"],
                "additionalProperties": { "type": "boolean" },
            },
            "coverage_summary": { "description": "What was looked at, in any form." },
            "invocation_evidence": list("A reviewer without an item blocks the review.", evidence()),
            "checks": {
                "description": "Named checks, best as PASS or FAIL. A value that tells neither blocks the review.",
                "type": "object",
            },
            "execution_mode": text("Under Lite, a check may be SKIPPED."),
            "security_scope_detected": flag("woos-code-review-gate then needs a security reviewer."),
            "reconciliation_attempts": amount("More than 1 blocks the review."),
            "runtime_seconds": amount("How long the review took."),
            "max_review_runtime_seconds": amount("A longer runtime blocks the review."),
        },
    })
}

fn reviewer() -> Value {
    let status = json!({
        "enum": ["PASS", "REQUEST_CHANGES", "NOT_RUN", "BLOCKED"],
        "default": "PASS",
    });
    let with_status = json!({
        "type": "object",
        "required": ["name"],
        "properties": { "name": name(), "status": status },
    });
    json!({ "anyOf": [name(), with_status] })
}

fn report() -> Value {
    let severities = ["critical", "high", "medium", "warning", "low", "important", "minor"];
    let spellings = severities.into_iter().map(str::to_owned).chain(
        severities
            .into_iter()
            .flat_map(|word| [word[..1].to_uppercase() + &word[1..], word.to_uppercase()]),
    );
    json!({
        "description": "Further fields, such as category, detail and recommendation, are kept.",
        "type": "object",
        "required": ["title", "severity", "artifact"],
        "properties": {
            "title": text("The problem, in one line."),
            "severity": {
                "description": "critical and high always block. important is medium, and minor is low.",
                "enum": spellings.collect::<Vec<_>>(),
            },
            "artifact": text("A file, which may end in :LINE or :FROM-TO."),
            "line": { "type": ["integer", "null"], "minimum": 0 },
            "owner": text("Who should act. By default, unassigned."),
            "reviewer": text("Who found it. By default, the first reviewer."),
            "finding_id": text("The id of the earlier finding that this is, if it is one."),
            "blocking": flag("Makes a lower severity block."),
            "supersedes": list("Earlier findings that this one replaces and resolves.", name()),
            "distinct": flag("A new problem, however much it reads like an earlier one."),
        },
    })
}

fn disposition() -> Value {
    json!({
        "type": "object",
        "required": ["finding_id"],
        "anyOf": [{ "required": ["status"] }, { "required": ["same_as"] }],
        "properties": {
            "finding_id": name(),
            "status": { "enum": ["resolved", "open", "reopened"] },
            "same_as": text("Folds it into this finding, which is the same problem."),
            "distinct": flag("It is not the finding that it is similar to."),
            "note": { "type": "string" },
        },
    })
}

fn evidence() -> Value {
    json!({
        "type": "object",
        "required": ["skill", "invoked_at", "artifact_ref", "output_digest"],
        "properties": {
            "skill": text("The reviewer's name."),
            "invoked_at": text("When it ran."),
            "artifact_ref": text("What it was given."),
            "output_digest": text("A digest of what it wrote."),
            "dispatch_mode": text("Anything but fresh_context blocks the review."),
        },
    })
}

fn run_id() -> Value {
    json!({
        "description": "Names the piece of work, and its file in .ratchet/review-context/.",
        "type": "string",
        "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$",
    })
}

fn name() -> Value {
    json!({ "type": "string", "minLength": 1 })
}

fn text(description: &str) -> Value {
    json!({ "description": description, "type": "string", "minLength": 1 })
}

fn flag(description: &str) -> Value {
    json!({ "description": description, "type": "boolean" })
}

fn amount(description: &str) -> Value {
    json!({ "description": description, "type": "number", "minimum": 0 })
}

fn list(description: &str, items: Value) -> Value {
    json!({ "description": description, "type": "array", "items": items })
}

//! An audit or a list as SARIF, for code scanning.

use docket_proto::{Audit, Finding, FindingList, Priority, Result, Source};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::sarif::{escape, link, log, notice, place};
use crate::wording;

/// Stands in for a path, since GitHub refuses a whole log if one result has no location.
const NO_FILE: &str = "no-file";

pub fn of_audit(audit: &Audit) -> Result<String> {
    let sources = std::slice::from_ref(&audit.coverage);
    let basis = wording::basis(sources, audit.commit.as_deref(), audit.window.until);
    let invocation = invocation(&basis, audit.complete, &audit.warnings, audit.window.until);
    let properties = json!({"commit": audit.commit, "counts": audit.counts});
    render(&audit.findings, invocation, properties)
}

/// A list's warnings all say what it may lack, so one with any is incomplete.
pub fn of_list(list: &FindingList, now: Timestamp) -> Result<String> {
    let basis = wording::basis(&list.coverage, list.commit.as_deref(), now);
    let invocation = invocation(&basis, list.warnings.is_empty(), &list.warnings, now);
    render(&list.findings, invocation, json!({"commit": list.commit}))
}

fn render(findings: &[Finding], invocation: Value, properties: Value) -> Result<String> {
    let owed = || findings.iter().filter(|finding| finding.is_owed());
    let mut sources: Vec<_> = owed().map(|it| it.source).chain([Source::Review]).collect();
    sources.sort();
    sources.dedup();
    let results = owed().map(|it| result(it, sources.partition_point(|&other| other < it.source)));
    let rules = sources.iter().map(|&source| Rule::of(source).describe()).collect();
    log(rules, invocation, results.collect(), properties)
}

/// Each source has one. Its id is part of an alert's identity, so it must never change.
struct Rule {
    id: &'static str,
    name: &'static str,
    summary: &'static str,
    description: &'static str,
    help: &'static str,
}

impl Rule {
    fn of(source: Source) -> Self {
        match source {
            Source::Review => Self {
                id: "deferred-review-suggestion",
                name: "DeferredReviewSuggestion",
                summary: "Review suggestion put off and not done",
                description: "A review suggestion was agreed and put off, its pull request was \
                              merged, and nothing in the code or its history shows that the work \
                              was done.",
                help: "Read the review, then do the work or decide against it. In a clone, \
                       `docket show ID` prints the conversation, the evidence and the code then \
                       and now. `Fixes ID` in a commit's message closes the alert, and so do \
                       `docket done ID` and an audit that finds the work done or the code gone.",
            },
            Source::Gate => Self {
                id: "gate-finding",
                name: "GateFinding",
                summary: "Unresolved finding of a review gate",
                description: "A reviewer reported this at a gate, and no later round resolved it.",
                help: "`docket show ID` prints what each round said. The alert closes once \
                       `docket gate record` resolves the finding.",
            },
            Source::Slice => Self {
                id: "slice-finding",
                name: "SliceFinding",
                summary: "Open finding of a review in slices",
                description: "The review of a slice reported this, and its status is still open.",
                help: "`docket show ID` prints the finding. The alert closes once the slice's \
                       `Status at HEAD` says that it is resolved.",
            },
            _ => Self {
                id: "review-finding",
                name: "ReviewFinding",
                summary: "Open review finding",
                description: "A review reported this, and it is still open.",
                help: "`docket show ID` prints the finding, and where its status is kept.",
            },
        }
    }

    fn describe(self) -> Value {
        json!({
            "id": self.id,
            "name": self.name,
            "shortDescription": {"text": self.summary},
            "fullDescription": {"text": self.description},
            "help": {"text": self.help, "markdown": self.help},
            "defaultConfiguration": {"level": "warning"},
            "properties": {"tags": ["maintainability", "review-debt"]},
        })
    }
}

/// An incomplete run is an unsuccessful one, so that no alert is closed for being absent from it.
fn invocation(basis: &str, is_complete: bool, warnings: &[String], end: Timestamp) -> Value {
    let incomplete = "Some reviews could not be read, so there may be more debt than this shows.";
    let mut notices = Vec::from_iter((!basis.is_empty()).then(|| notice("note", basis)));
    notices.extend((!is_complete).then(|| notice("error", incomplete)));
    notices.extend(warnings.iter().map(|warning| notice("warning", warning)));
    json!({
        "executionSuccessful": is_complete,
        "endTimeUtc": format!("{end:.0}"),
        "toolExecutionNotifications": notices,
    })
}

fn result(finding: &Finding, rule_index: usize) -> Value {
    let level = match finding.priority {
        Priority::High => "error",
        Priority::Medium => "warning",
        _ => "note",
    };
    json!({
        "ruleId": Rule::of(finding.source).id,
        "ruleIndex": rule_index,
        "level": level,
        "message": {"text": message(finding)},
        "locations": [location(finding)],
        // GitHub reads only the second. Left to hash the line itself, it would make one alert of
        // two findings on a line, and a new alert whenever the code nearby changes.
        "partialFingerprints": {"findingId/v1": finding.id, "primaryLocationLineHash": finding.id},
        "properties": {
            "id": finding.id,
            "aliases": finding.aliases,
            "pr": finding.pr,
            "priority": finding.priority,
            "severity": finding.severity,
            "dimension": finding.dimension,
            "confidence": finding.confidence,
            "verdictConfidence": finding.verdict_confidence,
            "judgedBy": finding.judged_by,
            "assignee": finding.assignee,
        },
    })
}

/// The first sentence is the alert's title.
fn message(finding: &Finding) -> String {
    let is_cut = finding.reviewer_quote.chars().count() == Finding::REVIEWER_QUOTE_CHARS;
    let quote = finding.reviewer_quote.split_whitespace().collect::<Vec<_>>().join(" ");
    let unplaced = match (&finding.path, finding.line, &finding.original_path) {
        (Some(_), Some(_), _) => None,
        (Some(_), None, _) => Some("It is not tied to a line of this file."),
        (None, _, Some(_)) => Some("Its code was not found at HEAD; this is the reviewed file."),
        (None, _, None) => Some("It is not tied to a file."),
    };
    let sentences = [
        Some(format!("{}.", finding.suggested_title.trim_end_matches('.'))),
        Some(format!("The review said: \"{quote}{}\"", if is_cut { "…" } else { "" })),
        finding.evidence.first().map(|fact| fact.text.clone()),
        wording::model_opinion(finding),
        finding.ticket.as_ref().map(|ticket| format!("Its ticket is {ticket}.")),
        unplaced.map(String::from),
    ];
    let lines: Vec<_> = sentences.iter().flatten().map(|sentence| escape(sentence)).collect();
    let origin = match &finding.record {
        Some(record) => escape(&format!("{} in {}", record.label, record.file)),
        None => link(&format!("the review {}", wording::pull(finding)), finding.url.as_deref()),
    };
    format!("{}\nSee {origin}, or run `docket show {}`.", lines.join("\n"), finding.id)
}

fn location(finding: &Finding) -> Value {
    let (path, line) = match (finding.listed_under(), &finding.record) {
        ("", Some(record)) => (&*record.file, record.line),
        ("", None) => (NO_FILE, None),
        (path, _) => (path, finding.line),
    };
    place(path, line.unwrap_or_default().max(1).into())
}

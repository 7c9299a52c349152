//! The audit as SARIF 2.1.0, for code scanning.

use docket_base::escape::printable;
use docket_proto::{Audit, Error, Finding, Priority, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::wording;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// The only rule. It is part of an alert's identity, so better triage must not change it.
const RULE: &str = "deferred-review-suggestion";
const ROOT: &str = "%SRCROOT%";
/// Stands in for a path, since GitHub refuses a whole log if one result has no location.
const NO_FILE: &str = "no-file";

const ENCODED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// Parentheses are among these, or an address could end its own link and start another.
const ENCODED_IN_LINK: &AsciiSet =
    &ENCODED_IN_PATH.remove(b':').remove(b'?').remove(b'=').remove(b'&').remove(b'#').remove(b'%');

pub fn render(audit: &Audit) -> Result<String> {
    let owed = audit.findings.iter().filter(|finding| finding.is_owed());
    let properties = json!({"commit": audit.commit, "counts": audit.counts});
    log(vec![rule()], invocation(audit), owed.map(result).collect(), properties)
}

/// A log of one run.
pub(super) fn log(
    rules: Vec<Value>,
    invocation: Value,
    results: Vec<Value>,
    properties: Value,
) -> Result<String> {
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "docket",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "invocations": [invocation],
            "originalUriBaseIds": {ROOT: {"description": {"text": "The repository's root."}}},
            "columnKind": "unicodeCodePoints",
            "results": results,
            "properties": properties,
        }],
    });
    Ok(serde_json::to_string_pretty(&log).map_err(Error::internal)? + "\n")
}

pub(super) fn notice(level: &str, text: &str) -> Value {
    json!({"level": level, "message": {"text": escape(text)}})
}

fn rule() -> Value {
    let description = "A review suggestion was agreed and put off, its pull request was merged, \
                       and nothing in the code or its history shows that the work was done.";
    let help = "Read the review, then do the work or decide against it. In a clone, \
                `docket show ID` prints the conversation, the evidence and the code then and now. \
                The alert closes once an audit finds that the work was done or the code is gone.";
    json!({
        "id": RULE,
        "name": "DeferredReviewSuggestion",
        "shortDescription": {"text": "Review suggestion put off and not done"},
        "fullDescription": {"text": description},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": "warning"},
        "properties": {"tags": ["maintainability", "review-debt"]},
    })
}

/// An incomplete audit is an unsuccessful one, so that no alert is closed for being absent from it.
fn invocation(audit: &Audit) -> Value {
    let sources = std::slice::from_ref(&audit.coverage);
    let basis = wording::basis(sources, audit.commit.as_deref(), audit.window.until);
    let incomplete = "Some reviews could not be read, so there may be more debt than this shows.";

    let mut notices = vec![notice("note", &basis)];
    notices.extend((!audit.complete).then(|| notice("error", incomplete)));
    notices.extend(audit.warnings.iter().map(|warning| notice("warning", warning)));
    json!({
        "executionSuccessful": audit.complete,
        "endTimeUtc": format!("{:.0}", audit.window.until),
        "toolExecutionNotifications": notices,
    })
}

fn result(finding: &Finding) -> Value {
    let level = match finding.priority {
        Priority::High => "error",
        Priority::Medium => "warning",
        _ => "note",
    };
    json!({
        "ruleId": RULE,
        "ruleIndex": 0,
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
    let review = link(&format!("the review {}", wording::pull(finding)), finding.url.as_deref());
    format!("{}\nSee {review}, or run `docket show {}`.", lines.join("\n"), finding.id)
}

fn location(finding: &Finding) -> Value {
    let path = Some(finding.listed_under()).filter(|path| !path.is_empty()).unwrap_or(NO_FILE);
    place(path, finding.line.unwrap_or_default().max(1).into())
}

pub(super) fn place(path: &str, line: u64) -> Value {
    let uri = utf8_percent_encode(path.trim_start_matches('/'), ENCODED_IN_PATH).to_string();
    json!({"physicalLocation": {
        "artifactLocation": {"uri": uri, "uriBaseId": ROOT},
        "region": {"startLine": line, "startColumn": 1, "endLine": line},
    }})
}

/// One line of a message, with no placeholder and no embedded link.
pub(super) fn escape(text: &str) -> String {
    let mut out = String::new();
    for c in printable(text).chars() {
        match c {
            '{' | '}' => out.extend([c, c]),
            '\\' | '[' | ']' => out.extend(['\\', c]),
            // For viewers that look for links without heeding backslashes.
            '(' if out.ends_with(']') => out += " (",
            _ => out.push(c),
        }
    }
    out
}

/// `label`, as a link if `url` is a web address.
fn link(label: &str, url: Option<&str>) -> String {
    let label = escape(label.trim());
    match url.filter(|url| url.starts_with("https://") || url.starts_with("http://")) {
        Some(url) => format!("[{label}]({})", utf8_percent_encode(url, ENCODED_IN_LINK)),
        None => label,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_makes_no_placeholder_or_link() {
        assert_eq!(escape("f(a) {0}\n[x](1) \\[y]"), r"f(a) {{0}} \[x\] (1) \\\[y\]");
    }

    #[test]
    fn only_a_web_address_is_linked_and_it_cannot_leave_its_link() {
        assert_eq!(link("a", Some("javascript:x")), "a");
        assert_eq!(
            link("a", Some("https://x.example/1#r_2) [b]({0}")),
            "[a](https://x.example/1#r_2%29%20%5Bb%5D%28%7B0%7D)"
        );
    }
}

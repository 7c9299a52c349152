//! A run's findings as the one `Finding` that lists, editors and hooks know.

use std::path::{Component, Path};

use docket_proto::{
    Classification, Confidence, Details, Dimension, Evidence, EvidenceKind, Finding, Message,
    Priority, Record, Severity, Signal, Source,
};
use docket_text::{abridged, first_chars};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::conversation::conversations;
use super::run::{Run, Tracked};
use super::vocabulary::Level;

/// In characters. A reviewer's title has no limit of its own, and an issue's has.
const LONGEST_TITLE: usize = 200;

/// `file` is the run's, relative to `root`, and `changed` is when it was last written.
pub fn findings(run: &Run, root: &Path, file: &str, changed: Timestamp) -> Vec<(Finding, Details)> {
    let origin = Origin { run, root, file, is_aborted: run.is_aborted() };
    let both = run.findings.iter().zip(conversations(run, changed));
    let export = |(tracked, conversation): (_, Vec<_>)| {
        (
            origin.finding(tracked, conversation.first()),
            Details::builder().conversation(conversation).build(),
        )
    };
    both.map(export).collect()
}

/// A run id holds no `/`, so no two pairs give the same text.
pub fn id(run_id: &str, finding_id: &str) -> String {
    format!("g{:.10}", format!("{:x}", Sha256::digest(format!("{run_id}/{finding_id}"))))
}

struct Origin<'a> {
    run: &'a Run,
    root: &'a Path,
    file: &'a str,
    is_aborted: bool,
}

impl Origin<'_> {
    fn finding(&self, tracked: &Tracked, first: Option<&Message>) -> Finding {
        let (name, line) = (self.run.id.as_str(), tracked.rest.line);
        let title = tracked.title.clone().unwrap_or_else(|| format!("{} of {name}", tracked.id));
        let concern =
            tracked.rest.text("detail").or(tracked.rest.text("description")).unwrap_or(&title);
        let path = tracked.artifact.as_deref().and_then(|artifact| inside(self.root, artifact));
        let evidence = Evidence::builder().kind(EvidenceKind::Record).text(self.standing(tracked));
        let record = Record::builder().name(name).label(&tracked.id).file(self.file);
        let (severity, priority) = weight(tracked);
        Finding::builder()
            .id(id(name, &tracked.id))
            .source(Source::Gate)
            .signal(Signal::Reported)
            .confidence(Confidence::High)
            .classification(if tracked.is_unresolved() {
                Classification::Valid
            } else {
                Classification::Resolved
            })
            .verdict_confidence(Confidence::High)
            .priority(priority)
            .severity(severity)
            .dimension(dimension(tracked))
            .maybe_line(tracked.line.filter(|&line| line > 0 && path.is_some()))
            .maybe_path(path)
            .suggested_title(abridged(&title, LONGEST_TITLE))
            .reviewer_quote(first_chars(concern, Finding::REVIEWER_QUOTE_CHARS))
            .quote(first_chars(&title, LONGEST_TITLE))
            .impact(impact(tracked, name))
            .maybe_author(tracked.reported_by.first().cloned().or_else(|| first?.author.clone()))
            .maybe_deferred_at(first.map(|message| message.created_at))
            .evidence(vec![evidence.path(self.file).maybe_line(line).build()])
            .record(record.maybe_line(line).build())
            .build()
    }

    fn standing(&self, tracked: &Tracked) -> String {
        let (verb, gate) = match tracked.is_unresolved() {
            true => (", first seen", &tracked.first_seen_gate),
            false => ("", &tracked.resolved_in_gate),
        };
        let gate = gate.as_ref().map(|gate| format!("{verb} at {gate}")).unwrap_or_default();
        let aborted = if self.is_aborted { "aborted " } else { "" };
        format!("The {aborted}run {} has {} as {}{gate}.", self.run.id, tracked.id, tracked.state)
    }
}

/// Whatever keeps a gate from passing comes first.
fn weight(tracked: &Tracked) -> (Severity, Priority) {
    let (severity, priority) = match tracked.level {
        Some(Level::Critical | Level::High) => (Severity::Critical, Priority::High),
        Some(Level::Medium | Level::Warning) => (Severity::Warning, Priority::Medium),
        Some(Level::Low) => (Severity::Info, Priority::Low),
        None => (Severity::Unknown, Priority::High),
    };
    (severity, if tracked.is_blocking() { Priority::High } else { priority })
}

fn dimension(tracked: &Tracked) -> Dimension {
    let category = tracked.rest.text("category").unwrap_or_default().to_lowercase();
    serde_json::from_value(category.into()).unwrap_or(Dimension::Unknown)
}

fn impact(tracked: &Tracked, run: &str) -> String {
    let owner = tracked.owner();
    match (tracked.is_unresolved(), tracked.is_blocking()) {
        (true, true) => format!("No gate of {run} can pass until it is resolved (owner: {owner})."),
        (true, false) => {
            format!("It blocks no gate of {run}, and is carried forward (owner: {owner}).")
        }
        (false, _) => format!("It no longer holds up {run}."),
    }
}

/// The artifact as a path in the project. Editors open these, so it must not lead elsewhere.
fn inside(root: &Path, artifact: &str) -> Option<String> {
    let path = Path::new(artifact);
    let parts = path.strip_prefix(root).unwrap_or(path).components().map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    let path = parts.collect::<Option<Vec<_>>>()?.join("/");
    (!path.is_empty() && !artifact.contains("://")).then_some(path)
}

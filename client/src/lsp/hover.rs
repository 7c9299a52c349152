//! What a line's marks say in full, as Markdown in which other people's text stays text.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use docket_base::markdown::{inline, link, quotation};
use docket_proto::skills::Defect;
use docket_proto::{Details, Finding, Message, ShowParams};
use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind, Range};

use super::document::{LineMark, MarkSubject};
use crate::{connection, wording};

/// An editor may hold back other servers' hovers until it has this one.
const HOVER_DEADLINE: Duration = Duration::from_secs(5);
const MOST_MARKS: usize = 10;
const MOST_MESSAGES: usize = 12;
const LONGEST_MESSAGE: usize = 2000;

pub fn hover(project: Option<&Path>, marks: &[LineMark], range: Range) -> Hover {
    let deadline = Instant::now() + HOVER_DEADLINE;
    let describe = |mark: &LineMark| match &mark.subject {
        MarkSubject::Defect(it) => defect(it),
        MarkSubject::Finding(it) => {
            finding(it, project.and_then(|root| details(root, it, deadline)))
        }
    };
    let mut parts: Vec<_> = marks.iter().take(MOST_MARKS).map(describe).collect();
    if marks.len() > MOST_MARKS {
        parts.push(format!("And {} more on this line.", marks.len() - MOST_MARKS));
    }
    let content = MarkupContent { kind: MarkupKind::Markdown, value: parts.join("\n\n---\n\n") };
    Hover { contents: Contents::MarkupContent(content), range: Some(range) }
}

fn details(root: &Path, finding: &Finding, deadline: Instant) -> Option<Details> {
    let params = ShowParams::builder().root(root.into()).id(finding.id.clone()).build();
    let (sender, answer) = mpsc::channel();
    std::thread::spawn(move || drop(sender.send(connection::call_quietly(params))));
    let detail = answer.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    Some(detail.ok()?.ok()?.details)
}

fn defect(defect: &Defect) -> String {
    let Defect { rule, level, message, fix, .. } = defect;
    format!("**{rule}** ({level}): {}\n\nFix: {}", inline(message), inline(fix))
}

fn finding(finding: &Finding, details: Option<Details>) -> String {
    let pull_title = details.as_ref().and_then(|it| it.pull_title.as_deref()).unwrap_or_default();
    let origin = match &finding.record {
        Some(record) => format!("{}, in {}", wording::record(finding.source, record), record.file),
        None => format!("{} {pull_title}", wording::pull(finding)),
    };
    let mut blocks = vec![
        format!("**{}**", inline(&finding.suggested_title)),
        inline(&format!("{} priority · {} · {origin}", finding.priority, finding.id)),
    ];
    let whole = inline(&format!("`docket show {}`", finding.id));
    match details.map(|it| it.conversation) {
        Some(messages) => blocks.extend(conversation(finding, &messages, &whole)),
        None => blocks.extend([
            quotation(&finding.reviewer_quote),
            format!("The daemon did not give the conversation. Try {whole}."),
        ]),
    }
    if !finding.evidence.is_empty() {
        let facts = finding.evidence.iter().map(|fact| format!("- {}", inline(&fact.text)));
        blocks.extend(["**Evidence**".into(), facts.collect::<Vec<_>>().join("\n")]);
    }
    blocks.extend(wording::model_opinion(finding).as_deref().map(inline));
    blocks.extend(finding.ticket.as_ref().map(|it| format!("Tracked in {}.", inline(it))));
    blocks.extend(finding.url.as_deref().map(link));
    blocks.join("\n\n")
}

/// A long one keeps its start, which has the concern, and its end, which has the promise.
fn conversation(finding: &Finding, messages: &[Message], whole: &str) -> Vec<String> {
    let said = |message: &Message| {
        let speaker = inline(wording::speaker(message.author.as_deref(), finding.source));
        let body = match message.body.char_indices().nth(LONGEST_MESSAGE) {
            Some((end, _)) => &format!("{}…", &message.body[..end]),
            None => &message.body,
        };
        format!("**{speaker}**, {}\n{}", wording::date(message.created_at), quotation(body))
    };
    let mut blocks: Vec<_> = messages.iter().map(said).collect();
    if let Some(excess @ 2..) = blocks.len().checked_sub(MOST_MESSAGES) {
        let gap = format!("{excess} more comments are in {whole}.");
        blocks.splice(MOST_MESSAGES / 2..MOST_MESSAGES / 2 + excess, [gap]);
    }
    blocks
}

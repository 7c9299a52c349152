//! What a line's marks say in full, as Markdown in which other people's text stays text.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use docket_base::markdown::{inline, link, quotation};
use docket_proto::skills::Defect;
use docket_proto::{Finding, FindingDetail, Message, ShowParams};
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

fn details(root: &Path, finding: &Finding, deadline: Instant) -> Option<FindingDetail> {
    let params = ShowParams::builder().root(root.into()).id(finding.id.clone()).build();
    let (sender, answer) = mpsc::channel();
    std::thread::spawn(move || drop(sender.send(connection::call_quietly(params))));
    let detail = answer.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    detail.ok()?.ok()
}

fn defect(defect: &Defect) -> String {
    let Defect { rule, level, message, fix, .. } = defect;
    format!("**{rule}** ({level}): {}\n\nFix: {}", inline(message), inline(fix))
}

fn finding(finding: &Finding, detail: Option<FindingDetail>) -> String {
    let details = detail.as_ref().map(|it| &it.details);
    let pull_title = details.and_then(|it| it.pull_title.as_deref()).unwrap_or_default();
    let origin = match &finding.record {
        Some(record) => format!("{}, in {}", wording::record(finding.source, record), record.file),
        None => format!("{} {pull_title}", wording::pull(finding)),
    };
    let mut blocks = vec![
        format!("**{}**", inline(&finding.suggested_title)),
        inline(&format!("{} priority · {} · {origin}", finding.priority, finding.id)),
    ];
    let whole = inline(&format!("`docket show {}`", finding.id));
    match details.map(|it| &it.conversation) {
        Some(messages) => blocks.extend(conversation(finding, messages, &whole)),
        None => blocks.extend([
            quotation(&finding.reviewer_quote),
            format!("The daemon did not give the conversation. Try {whole}."),
        ]),
    }
    let further = details.into_iter().flat_map(|it| it.names.iter().chain(&it.notes));
    blocks.extend(bullets(
        "Evidence",
        finding.evidence.iter().chain(further).map(|fact| fact.text.clone()),
    ));
    let leads = detail.iter().flat_map(|it| &it.leads);
    blocks.extend(bullets(
        "Leads",
        leads.map(|it| {
            format!("{} {} ({})", wording::short(&it.commit), it.subject, wording::lead(it))
        }),
    ));
    blocks.extend(finding.record.is_none().then(|| inline(&wording::verdict(finding))));
    blocks.extend(wording::how_to_close(finding).as_deref().map(inline));
    blocks.extend(wording::model_opinion(finding).as_deref().map(inline));
    blocks.extend(finding.ticket.as_ref().map(|it| format!("Tracked in {}.", inline(it))));
    blocks.extend(finding.url.as_deref().map(link));
    blocks.join("\n\n")
}

fn bullets(heading: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let lines: Vec<_> = items.map(|item| format!("- {}", inline(&item))).collect();
    (!lines.is_empty()).then(|| format!("**{heading}**\n\n{}", lines.join("\n")))
}

/// A long one keeps its start, which has the concern, and its end, which has the promise.
/// The request and the deferral are never cut away.
fn conversation(finding: &Finding, messages: &[Message], whole: &str) -> Vec<String> {
    let said = |message: &Message| {
        let speaker = inline(wording::speaker(message.author.as_deref(), finding.source));
        let body = match message.body.char_indices().nth(LONGEST_MESSAGE) {
            Some((end, _)) => {
                let (start, marked) =
                    (&message.body[..end], message.request.iter().chain(&message.deferral));
                let cut_away = marked.filter(|sentence| !start.contains(*sentence));
                &format!("{start}…{}", cut_away.map(|it| format!("\n\n{it}")).collect::<String>())
            }
            None => &message.body,
        };
        let role = wording::role(message).map(|role| format!(", {role}")).unwrap_or_default();
        format!("**{speaker}**, {}{role}\n{}", wording::date(message.created_at), quotation(body))
    };
    let mut blocks: Vec<_> = messages.iter().map(said).collect();
    if let Some(excess @ 2..) = blocks.len().checked_sub(MOST_MESSAGES) {
        let middle = MOST_MESSAGES / 2..MOST_MESSAGES / 2 + excess;
        let marked: Vec<_> = messages[middle.clone()]
            .iter()
            .filter(|it| wording::role(it).is_some())
            .map(said)
            .collect();
        let gap = format!("{} more comments are in {whole}.", excess - marked.len());
        blocks.splice(middle, marked.into_iter().chain([gap]));
    }
    blocks
}

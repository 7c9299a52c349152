//! `docket show`

use docket_proto::{
    Classification, Evidence, Excerpt, Finding, FindingDetail, Message, Result, ShowParams, Source,
};
use jiff::Timestamp;

use super::arguments::FindingArgs;
use super::{Context, list};
use crate::terminal::{self, BOLD, DIM, PLACE, PLAIN, Screen};
use crate::{Status, connection, wording};

pub fn run(context: &Context, args: FindingArgs) -> Result<Status> {
    let params = ShowParams::builder().root(context.folder.clone()).maybe_repo(args.repo.repo);
    let detail = connection::call(params.id(args.id).build())?;
    if context.json {
        terminal::print_json(&detail)?;
    } else {
        let mut screen = Screen::default();
        describe(&mut screen, &detail);
        screen.print()?;
        if detail.finding.record.is_none() {
            let sources = std::slice::from_ref(&detail.coverage);
            terminal::note(&wording::basis(sources, detail.commit.as_deref(), Timestamp::now()));
        }
    }
    terminal::warn(&detail.warnings);
    Ok(Status::Done)
}

pub(super) fn describe(screen: &mut Screen, detail: &FindingDetail) {
    let FindingDetail { finding, details, .. } = detail;
    let (style, word) = list::badge(finding);
    screen.add(style, word).add(PLAIN, "  ").line(BOLD, &finding.suggested_title);
    screen.line(PLACE, wording::place(finding)).end_line();
    for (label, value) in fields(finding, details.pull_title.as_deref().unwrap_or_default()) {
        screen.add(DIM, format!("{label:10}")).line(PLAIN, value);
    }

    screen.end_line().line(BOLD, "Evidence");
    finding.evidence.iter().for_each(|fact| evidence(screen, fact, finding));
    screen.end_line().line(BOLD, "Conversation");
    details.conversation.iter().for_each(|said| message(screen, said, finding.source));
    let now = if finding.record.is_some() { "In the working tree" } else { "At HEAD" };
    for (heading, code) in [("As reviewed", &details.code_then), (now, &details.code_now)] {
        code.iter().for_each(|code| excerpt(screen, heading, code));
    }
}

fn fields(finding: &Finding, pull_title: &str) -> Vec<(&'static str, String)> {
    if let Some(record) = &finding.record {
        let line = record.line.map(|line| format!(":{line}")).unwrap_or_default();
        return vec![
            ("Id", finding.id.clone()),
            ("From", wording::record(finding.source, record)),
            ("Kept in", format!("{}{line}", record.file)),
            ("Impact", finding.impact.clone()),
        ];
    }
    let rated =
        |value: &str, inferred| format!("{value}{}", if inferred { " (inferred)" } else { "" });
    let severity = rated(finding.severity.label(), finding.severity_inferred);
    let dimension = rated(finding.dimension.label(), finding.dimension_inferred);
    let phrase = finding.phrase.as_ref().map(|phrase| format!(" \"{phrase}\"")).unwrap_or_default();
    let pending = if finding.pending { " (pending: not merged yet)" } else { "" };

    let mut fields = vec![
        ("Id", finding.ids().collect::<Vec<_>>().join(", also ")),
        (
            "Verdict",
            format!("{}, {} confidence", finding.classification, finding.verdict_confidence),
        ),
        ("Signal", format!("{}{phrase}, {} confidence", finding.signal, finding.confidence)),
        ("Rating", format!("severity {severity}, dimension {dimension}")),
        ("From", format!("{} {pull_title}{pending}", wording::pull(finding))),
    ];
    fields.extend(
        (finding.classification == Classification::Valid)
            .then(|| ("Impact", finding.impact.clone())),
    );
    fields.extend(finding.decision.as_ref().map(|it| ("Decision", wording::decision(it))));
    fields.extend(finding.ticket.clone().map(|ticket| ("Ticket", ticket)));
    fields.extend(finding.url.iter().chain(&finding.related_urls).map(|url| ("Link", url.clone())));
    fields
}

fn evidence(screen: &mut Screen, fact: &Evidence, finding: &Finding) {
    screen.add(PLAIN, format!("  - {}", fact.text));
    if let Some((path, line)) = fact.path.as_ref().zip(fact.line)
        && (&fact.path, fact.line) != (&finding.path, finding.line)
    {
        screen.add(PLACE, format!(" {path}:{line}"));
    }
    screen.end_line();
    if let Some(url) = &fact.url {
        screen.line(DIM, format!("    {url}"));
    }
}

fn message(screen: &mut Screen, said: &Message, source: Source) {
    let author = wording::speaker(said.author.as_deref(), source);
    screen
        .add(PLAIN, format!("  {author}"))
        .line(DIM, format!(", {}", wording::date(said.created_at)));
    // The bar keeps a comment from passing itself off as docket's own output.
    for line in said.body.trim().lines() {
        screen.add(DIM, "  │ ").line(PLAIN, line);
    }
}

fn excerpt(screen: &mut Screen, heading: &str, code: &Excerpt) {
    screen.end_line().add(BOLD, heading).line(PLACE, format!("  {}", code.path));
    for (text, number) in code.lines.iter().zip(u64::from(code.first_line)..) {
        let (style, mark) =
            if number == u64::from(code.focus_line) { (BOLD, '>') } else { (PLAIN, ' ') };
        screen.add(DIM, format!("{mark}{number:>5} │ ")).line(style, text);
    }
}

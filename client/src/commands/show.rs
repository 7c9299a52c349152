//! `docket show`

use std::ops::Range;

use docket_proto::verify::Lead;
use docket_proto::{
    Classification, Evidence, Excerpt, Finding, FindingDetail, Message, Result, ShowParams, Source,
};
use jiff::Timestamp;

use super::arguments::FindingArgs;
use super::{Context, list};
use crate::terminal::{self, ADDED, BOLD, CAUTION, DIM, PLACE, PLAIN, REMOVED, Screen};
use crate::{Status, connection, wording};

pub fn run(context: &Context, args: FindingArgs) -> Result<Status> {
    let params = ShowParams::builder().root(context.folder.clone()).maybe_repo(args.repo.repo);
    let detail = connection::call(params.id(args.id).build())?;
    if context.json {
        terminal::print_json(&detail)?;
    } else {
        let mut screen = Screen::default();
        describe(&mut screen, &detail);
        screen.wrapped(terminal::width()).print()?;
        if detail.finding.record.is_none() {
            let sources = std::slice::from_ref(&detail.coverage);
            terminal::note(&wording::basis(sources, detail.commit.as_deref(), Timestamp::now()));
        }
    }
    terminal::warn(&detail.warnings);
    Ok(Status::Done)
}

/// What was said, then what became of the code, and last what is made of that.
pub(super) fn describe(screen: &mut Screen, detail: &FindingDetail) {
    heading(screen, &detail.finding);
    case(screen, &detail.finding, detail);
}

pub(super) fn heading(screen: &mut Screen, finding: &Finding) {
    let (style, word) = list::badge(finding);
    screen.add(style, format!("{word}  ")).line(BOLD, &finding.suggested_title);
    screen.line(PLACE, wording::place(finding));
}

/// `finding` may be newer than the one in the detail.
pub(super) fn case(
    screen: &mut Screen,
    finding: &Finding,
    FindingDetail { details, leads, .. }: &FindingDetail,
) {
    screen.end_line().line(BOLD, "Conversation");
    details.conversation.iter().for_each(|said| message(screen, said, finding.source));
    let now = if finding.record.is_some() { "In the working tree" } else { "At HEAD" };
    for (heading, code) in [("As reviewed", &details.code_then), (now, &details.code_now)] {
        code.iter().for_each(|code| excerpt(screen, heading, code));
    }
    for (heading, facts) in [("Names", &details.names), ("Notes in the code", &details.notes)] {
        if !facts.is_empty() {
            screen.end_line().line(BOLD, heading);
            facts.iter().for_each(|fact| _ = screen.line(PLAIN, format!("  - {}", fact.text)));
        }
    }
    if !leads.is_empty() {
        screen.end_line().add(BOLD, "Leads").line(DIM, "  later commits that may have done it");
        leads.iter().for_each(|it| lead(screen, it));
    }
    screen.end_line().line(BOLD, "Evidence");
    finding.evidence.iter().for_each(|fact| evidence(screen, fact, finding));

    screen.end_line();
    for (label, value) in fields(finding, details.pull_title.as_deref().unwrap_or_default()) {
        screen.add(DIM, format!("{label:10}")).line(PLAIN, value);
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
    let pending = if finding.pending { " (pending: not merged yet)" } else { "" };
    let is_valid = finding.classification == Classification::Valid;

    let mut fields = vec![
        ("Id", finding.ids().collect::<Vec<_>>().join(", also ")),
        ("From", format!("{} {pull_title}{pending}", wording::pull(finding))),
    ];
    fields.extend(finding.url.iter().chain(&finding.related_urls).map(|url| ("Link", url.clone())));
    fields.extend(finding.ticket.clone().map(|ticket| ("Ticket", ticket)));
    let role = if finding.assignee.is_some() { "Assignee" } else { "Owner" };
    fields.extend(finding.owner.clone().map(|login| (role, login)));
    fields.extend(is_valid.then(|| ("Impact", finding.impact.clone())));
    fields.push(("Rating", format!("severity {severity}, dimension {dimension}")));
    fields.push(("Listed", wording::why_listed(finding)));
    fields.push(("Verdict", wording::verdict(finding)));
    fields.extend(finding.decision.as_ref().map(|it| ("Decision", wording::decision(it))));
    fields.extend(wording::how_to_close(finding).map(|how| ("To close", how)));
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
        .add(DIM, format!(", {}", wording::date(said.created_at)));
    screen.line(CAUTION, wording::role(said).map(|role| format!("  {role}")).unwrap_or_default());
    let body = said.body.trim();
    let place =
        |part: &String| body.find(part.trim()).map(|start| start..start + part.trim().len());
    let marked: Vec<Range<usize>> =
        said.request.iter().chain(&said.deferral).filter_map(place).collect();
    let mut start = 0;
    for whole in body.split_inclusive('\n') {
        let line = whole.trim_end();
        let is_marked =
            |offset: usize| marked.iter().any(|range| range.contains(&(start + offset)));
        // The bar keeps a comment from passing itself off as docket's own output.
        screen.add(DIM, if (0..line.len()).any(is_marked) { "  ▶ " } else { "  │ " });
        let characters: Vec<_> = line.char_indices().collect();
        for run in characters.chunk_by(|one, next| is_marked(one.0) == is_marked(next.0)) {
            screen.add(
                if is_marked(run[0].0) { BOLD } else { PLAIN },
                String::from_iter(run.iter().map(|it| it.1)),
            );
        }
        screen.end_line();
        start += whole.len();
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

fn lead(screen: &mut Screen, lead: &Lead) {
    screen.add(PLACE, format!("  {} ", wording::short(&lead.commit))).line(PLAIN, &lead.subject);
    screen.line(DIM, format!("    {}", wording::lead(lead)));
    for hunk in &lead.hunks {
        screen.line(PLACE, format!("    {}", hunk.path));
        for line in hunk.diff.lines() {
            let style = match line.bytes().next() {
                Some(b'+') => ADDED,
                Some(b'-') => REMOVED,
                _ => DIM,
            };
            screen.add(DIM, "    │ ").line(style, line);
        }
    }
}

//! The audit's Markdown report. Other tools read its title, headings and labels.

mod patterns;

use docket_base::markdown::{inline, link, quotation};
use docket_proto::{Audit, Classification, Confidence, Finding, Period, Priority};

use super::Report;
use crate::wording;

/// Paragraphs, to be joined by blank lines.
type Blocks = Vec<String>;

pub fn render(report: &Report, with_unanswered: bool) -> String {
    let audit = &report.audit;
    let select = |keep: &dyn Fn(&Finding) -> bool| {
        audit.findings.iter().filter(|it| keep(it)).collect::<Vec<_>>()
    };
    let classed = |class| select(&|it| it.is_counted() && it.classification == class);

    let mut blocks = header(report);
    blocks.extend(summary(audit));
    if !report.repositories.is_empty() {
        let rows = report.repositories.iter().map(|part| {
            [inline(&part.name)]
                .into_iter()
                .chain(part.figures())
                .chain([part.flaw().into()])
                .collect()
        });
        blocks.push(table(&["Repository", "VALID", "HIGH", "RESOLVED", "STALE", "Note"], rows));
    }
    blocks.push("## Priority Triage".into());
    for priority in [Priority::High, Priority::Medium, Priority::Low] {
        let findings =
            classed(Classification::Valid).into_iter().filter(|it| it.priority == priority);
        blocks.extend(section(
            &format!("### {priority} Priority"),
            findings.flat_map(full_entry).collect(),
        ));
    }
    for class in [Classification::Resolved, Classification::Stale] {
        blocks
            .extend(section(&format!("## {class} Findings"), list(classed(class), deciding_fact)));
    }
    let pending = select(&|it| it.pending && it.confidence != Confidence::Low);
    blocks
        .extend(section("## Open PR Findings", pending.into_iter().flat_map(full_entry).collect()));
    blocks.extend(patterns::analysis(audit));
    if !audit.silenced.is_empty() {
        let why = |finding: &Finding| {
            inline(&finding.decision.as_ref().map(wording::decision).unwrap_or_default())
        };
        blocks.extend(section("## Dismissed and Snoozed", list(&audit.silenced, why)));
    }
    if with_unanswered {
        let entries = list(&audit.unanswered, |finding| finding.classification.to_string());
        blocks.extend(section("## Unanswered Threads", entries));
    }
    let mut possible = list(select(&|it| it.confidence == Confidence::Low), possible_because);
    if !possible.is_empty() {
        possible.insert(
            0,
            "docket is not sure that these put anything off, so they are in no count.".into(),
        );
    }
    blocks.extend(section("## Possible Deferrals", possible));
    blocks.join("\n\n") + "\n"
}

fn header(report: &Report) -> Blocks {
    let (audit, sources) = (&report.audit, report.coverage());
    let sources: Vec<_> =
        sources.iter().map(|it| wording::coverage(it, audit.window.until)).collect();
    let Audit { window, counts, .. } = audit;
    let period =
        if window.period == Period::All { "all-time".into() } else { window.period.to_string() };
    let mut blocks = vec![
        format!("# PR Review Decisions Audit — {period} window"),
        format!("**Generated:** {}", window.until),
        format!("**Scan window:** {} to {}", window.since, window.until),
        format!(
            "**PRs scanned:** {} | **Threads examined:** {} | **Threads skipped (already audited):** {}",
            counts.prs_scanned, counts.threads_examined, counts.threads_skipped
        ),
        format!("**Indexed:** {}", inline(&sources.join("; "))),
        format!("**Validated commit:** {}", audit.commit.as_deref().unwrap_or("none")),
    ];
    if !audit.complete {
        blocks.push("**INCOMPLETE:** some reviews could not be read, so there may be more debt than this shows.".into());
    }
    blocks.extend(audit.warnings.iter().map(|warning| format!("**Warning:** {}", inline(warning))));
    blocks
}

fn summary(audit: &Audit) -> Blocks {
    let counts = &audit.counts;
    let rows = [
        ("VALID (ticket-worthy)", counts.valid),
        ("RESOLVED (already fixed)", counts.resolved),
        ("STALE (no longer applicable)", counts.stale),
    ];
    let rows = rows.map(|(label, count)| vec![label.to_owned(), count.to_string()]);
    let mut blocks = vec!["## Summary".into(), table(&["Classification", "Count"], rows)];
    let carried = audit.findings.iter().filter(|it| it.is_counted() && it.carried_over).count();
    if counts.valid > 0 {
        let checked = counts.valid - counts.guessed;
        blocks.push(format!("Of the VALID ones, a person or a reader checked {checked}, and {} are only docket's guess.", counts.guessed));
    }
    blocks.extend(wording::paid_down(&audit.findings).as_deref().map(inline));
    if carried > 0 {
        blocks.push(format!("Carried over from before the scan window: {carried}."));
    }
    blocks
}

fn section(heading: &str, mut body: Blocks) -> Blocks {
    if body.is_empty() {
        body.push("None.".into());
    }
    body.insert(0, heading.into());
    body
}

fn table(columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut lines =
        vec![format!("| {} |", columns.join(" | ")), format!("|{}", "---|".repeat(columns.len()))];
    lines.extend(rows.into_iter().map(|cells| format!("| {} |", cells.join(" | "))));
    lines.join("\n")
}

fn label(finding: &Finding) -> &'static str {
    match finding {
        Finding { pending: true, .. } => " (pending)",
        Finding { carried_over: true, .. } => " (carried over)",
        _ => "",
    }
}

fn full_entry(finding: &Finding) -> Blocks {
    let title = inline(&finding.suggested_title);
    let rated =
        |value: &str, inferred| format!("{value}{}", if inferred { " (inferred)" } else { "" });
    let links: Vec<_> =
        finding.url.iter().chain(&finding.related_urls).map(|url| link(url)).collect();
    let evidence = finding.evidence.iter().map(|fact| {
        let source = fact.url.as_ref().map(|url| format!(" {}", link(url)));
        format!("\n- {}{}", inline(&fact.text), source.unwrap_or_default())
    });
    let is_cut = finding.reviewer_quote.chars().count() == Finding::REVIEWER_QUOTE_CHARS;
    vec![
        format!("### {title}"),
        format!(
            "**PR:** {}{} | **File:** {} | **Severity:** {} | **Dimension:** {}",
            wording::pull(finding),
            label(finding),
            inline(&wording::place(finding)),
            rated(finding.severity.label(), finding.severity_inferred),
            rated(finding.dimension.label(), finding.dimension_inferred),
        ),
        quotation(&format!("{}{}", finding.reviewer_quote, if is_cut { "…" } else { "" })),
        format!("**Current relevance:** {} — {}", finding.classification, inline(&finding.impact)),
        format!("**Suggested issue title:** {title}"),
        format!("**Verdict:** {}", inline(&wording::verdict(finding)))
            + &finding
                .assignee
                .as_ref()
                .map(|it| format!(" | **Assignee:** {}", inline(it)))
                .unwrap_or_default(),
        format!("**Affected files:** {}", finding.path.as_deref().map_or("none".into(), inline)),
        format!(
            "**Thread:** {}",
            if links.is_empty() { "no link".into() } else { links.join(" and ") }
        ),
        format!(
            "**Signal:** {}{}, {} confidence",
            finding.signal,
            phrase(finding),
            finding.confidence
        ) + &deferring_reply(finding),
        format!(
            "**Evidence:** {} confidence; see `docket show {}`{}{}",
            finding.verdict_confidence,
            finding.id,
            wording::model_opinion(finding)
                .map(|it| format!("\n- {}", inline(&it)))
                .unwrap_or_default(),
            evidence.collect::<String>()
        ),
    ]
}

/// Nothing if the concern itself put the work off.
fn deferring_reply(finding: &Finding) -> String {
    let opening: String = finding.quote.chars().take(40).collect();
    if finding.reviewer_quote.contains(opening.trim()) {
        return String::new();
    }
    format!("\n\n**Put off with:** {}", said(finding))
}

fn said(finding: &Finding) -> String {
    let own_words = finding.quote.lines().filter(|line| !line.trim_start().starts_with('>'));
    let own_words = own_words.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let is_cut = finding.quote.chars().count() == Finding::QUOTE_CHARS;
    let text = if own_words.is_empty() { &finding.quote } else { &own_words };
    format!("“{}{}”", inline(text), if is_cut { "…" } else { "" })
}

fn phrase(finding: &Finding) -> String {
    finding.phrase.as_ref().map(|phrase| format!(" (\"{}\")", inline(phrase))).unwrap_or_default()
}

/// One line for each finding, ending in what `remark` says of it.
fn list<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
    remark: impl Fn(&Finding) -> String,
) -> Blocks {
    let lines = findings.into_iter().map(|finding| {
        format!(
            "- PR {}{}, {}: **{}** — {} {}",
            wording::pull(finding),
            label(finding),
            inline(&wording::place(finding)),
            inline(&finding.suggested_title),
            remark(finding),
            finding.url.as_deref().map_or_else(|| format!("`{}`", finding.id), link),
        )
    });
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|list| !list.is_empty()).into_iter().collect()
}

fn deciding_fact(finding: &Finding) -> String {
    let doubt =
        if finding.verdict_confidence == Confidence::Low { " (Low confidence.)" } else { "" };
    let offline = || finding.evidence.first().map(|fact| fact.text.clone());
    format!(
        "{}{doubt}",
        inline(&wording::model_opinion(finding).or_else(offline).unwrap_or_default())
    )
}

fn possible_because(finding: &Finding) -> String {
    if finding.judgment.is_some() {
        return deciding_fact(finding);
    }
    let offline = || {
        format!(
            "{}{}; {}. {}",
            finding.signal,
            phrase(finding),
            finding.classification,
            said(finding)
        )
    };
    wording::model_opinion(finding).map_or_else(offline, |opinion| inline(&opinion))
}

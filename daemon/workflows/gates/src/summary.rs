//! The Markdown that goes into a reviewer's prompt.

use std::collections::HashMap;
use std::path::PathBuf;

use docket_base::escape::printable;
use docket_proto::{Coverage, Finding, FindingList, age, counted};
use docket_text::one_line;
use jiff::Timestamp;

use super::refusal::some_of;
use super::run::{Run, Tracked};

const NON_BLOCKING_SHOWN: usize = 20;
const DEBT_SHOWN: usize = 50;

pub fn of_run(run: &Run) -> String {
    let mut unresolved: Vec<_> = run.findings.iter().filter(|it| it.is_unresolved()).collect();
    let (count, resolved) = (unresolved.len(), run.findings.len() - unresolved.len());
    unresolved.sort_by_key(|finding| finding.rank());
    let (blocking, others): (Vec<_>, Vec<_>) =
        unresolved.into_iter().partition(|it| it.is_blocking());

    let mut lines = vec![
        format!("## Prior review context: {}", run.id),
        format!("Unresolved: {count} ({} blocking). Resolved: {resolved}.", blocking.len()),
        "### Blocking: state resolved or open for each".into(),
    ];
    lines.extend(section(blocking.into_iter().map(tracked), usize::MAX));
    lines.push("### Non-blocking".into());
    lines.extend(section(others.into_iter().map(tracked), NON_BLOCKING_SHOWN));
    let pairs = look_alikes(run);
    if !pairs.is_empty() {
        lines.push("### Alike: one problem or two?".into());
        lines.push(
            "In `prior_findings`, give the first of a pair `same_as: ID` if they are one, or \
             `distinct: true` if not."
                .into(),
        );
        lines.extend(section(pairs.into_iter(), NON_BLOCKING_SHOWN));
    }
    as_text(&lines)
}

fn look_alikes(run: &Run) -> Vec<String> {
    let by_id: HashMap<_, _> = run.findings.iter().map(|it| (&it.id, it)).collect();
    let named = |it: &Tracked| format!("{} {}", it.id, it.title.as_deref().unwrap_or("(no title)"));
    let mut pairs = Vec::new();
    for finding in run.findings.iter().filter(|it| it.is_unresolved()) {
        let others = finding.similar_to.iter().filter_map(|id| by_id.get(id));
        pairs.extend(others.map(|other| {
            format!("{} is similar to {} ({})", named(finding), named(other), other.state)
        }));
    }
    pairs
}

/// Says what the list rests on, so that an empty one is not taken for more than it is.
pub fn of_debt(paths: &[PathBuf], debt: &Result<FindingList, String>, now: Timestamp) -> String {
    let paths = some_of(paths.iter().map(|path| path.to_string_lossy())).unwrap_or_default();
    let mut lines = vec![format!("### Open review debt on {paths}")];
    match debt {
        Ok(list) => {
            lines.extend(list.coverage.iter().map(|coverage| basis(coverage, now)));
            lines.extend(list.warnings.iter().map(|warning| format!("Note: {warning}")));
            lines.extend(section(list.findings.iter().map(promised), DEBT_SHOWN));
        }
        Err(cause) => lines.push(format!("Not checked, so there may be some: {cause}")),
    }
    as_text(&lines)
}

fn section(items: impl ExactSizeIterator<Item = String>, shown: usize) -> Vec<String> {
    let count = items.len();
    let mut lines: Vec<_> = items.take(shown).map(|item| format!("- {item}")).collect();
    lines.extend((count == 0).then(|| "- none".into()));
    lines.extend((count > shown).then(|| format!("- and {} more", count - shown)));
    lines
}

fn tracked(finding: &Tracked) -> String {
    format!(
        "{} [{}, {}] {} {} (first seen: {}; owner: {})",
        finding.id,
        finding.severity(),
        finding.state,
        finding.place().unwrap_or_default(),
        finding.title.as_deref().unwrap_or("(no title)"),
        finding.first_seen_gate.as_deref().unwrap_or("unknown"),
        finding.owner(),
    )
}

fn promised(finding: &Finding) -> String {
    let Finding { id, priority, suggested_title, .. } = finding;
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let origin = finding
        .pr
        .map(|number| format!("put off in #{number}"))
        .into_iter()
        .chain(finding.url.clone());
    let origin = origin.collect::<Vec<_>>().join("; ");
    format!("{id} [{priority}] {}{line} {suggested_title} ({origin})", finding.listed_under())
}

fn basis(coverage: &Coverage, now: Timestamp) -> String {
    let read = counted(coverage.merged_pulls, "merged pull request");
    let of = coverage.repository.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
    let when = coverage
        .synced_at
        .map_or("never fully synced".into(), |then| format!("synced {}", age(then, now)));
    let unread = match coverage.unread_pulls {
        0 => String::new(),
        unread => format!(" Never read: {unread} more, which `docket audit all` reads."),
    };
    format!("From {read}{of}, {when}.{unread}")
}

/// Other people's text stays on its line, so it cannot pass for a heading or another finding.
fn as_text(lines: &[String]) -> String {
    let line = |line: &String| printable(&one_line(line)) + "\n";
    lines.iter().map(line).collect()
}

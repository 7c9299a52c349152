//! The text of a synthesis file.

use docket_base::markdown::formatted_line;
use docket_proto::synthesis::{Cluster, ClusterKind, ListedFinding, Synthesis, Tier};
use jiff::Timestamp;

use super::names::file_name;

/// Starts the only line that differs between two runs on the same slices.
pub const GENERATED: &str = "**Generated:**";
const NONE: &str = "None.";

const TIERS: [(Tier, &str); 4] = [
    (Tier::Critical, "Critical (Must Address Before Merge)"),
    (Tier::Important, "Important (Should Address)"),
    (Tier::Minor, "Minor (Consider)"),
    (Tier::Unclassified, "Unclassified"),
];

const NEXT_STEPS: &str = "\
## Next steps

1. Fix these findings, and set each one's `Status at HEAD` in its slice. `docket list --source slice` \
shows them by file.
2. Review each failed slice again, and save it in `needs-review/reviewed/`.
3. Run `docket synthesize` again: this file is overwritten with what remains.";

/// `parent_plan` is shown if the meta-plan was not found.
pub fn render(synthesis: &Synthesis, parent_plan: Option<&str>, now: Timestamp) -> String {
    let mut sections = vec![header(synthesis, parent_plan, now)];
    if synthesis.included.is_empty() {
        sections.push("## no slices reviewed yet".into());
        sections.extend((!synthesis.failed.is_empty()).then(|| failed(synthesis)));
    } else {
        let tiers = &TIERS[..TIERS.len() - usize::from(synthesis.counts.unclassified == 0)];
        let section = |&(it, heading)| format!("## {heading}\n\n{}", tier(synthesis, it));
        sections.extend(tiers.iter().map(section));
        sections.extend([index(synthesis), failed(synthesis), NEXT_STEPS.into()]);
    }
    sections.join("\n\n---\n\n").lines().map(|line| formatted_line(line) + "\n").collect()
}

fn header(synthesis: &Synthesis, parent_plan: Option<&str>, now: Timestamp) -> String {
    let Synthesis { branch, slug, total, included, failed, .. } = synthesis;
    let now = now.strftime("%Y-%m-%dT%H:%M:%SZ");
    let plan = synthesis.meta_plan.as_deref().or(parent_plan).map_or("none".into(), code);
    let included =
        joined(included.iter().map(|it| format!("{} {}", it.number, it.name)), ", ", "none");
    let failed = joined(failed.iter().map(|it| format!("{} {}", it.number, it.name)), ", ", "none");
    format!(
        "# Code Review Synthesis — {branch} ({slug})\n\n\
         {GENERATED} {now}\n\
         **Meta-plan:** {plan}\n\
         **Slices included:** {included}\n\
         **Slices skipped (failed):** {failed}\n\
         **Total open findings:** {total}"
    )
}

fn tier(synthesis: &Synthesis, tier: Tier) -> String {
    let all = &synthesis.findings;
    let own: Vec<_> = all.iter().filter(|finding| finding.severity == tier).collect();
    if own.is_empty() {
        return NONE.into();
    }
    let is_here = |it: &&Cluster| it.members.iter().any(|&at| all[at].severity == tier);
    let clusters = synthesis.clusters.iter().filter(is_here).map(|it| cluster(it, all, tier));
    let files = own.chunk_by(|a, b| a.file == b.file).map(|findings| {
        let lines = joined(findings.iter().copied().map(finding), "\n", "");
        format!("#### {}\n{lines}", findings[0].file.as_deref().unwrap_or("(no file)"))
    });
    let (clusters, files) = (joined(clusters, "\n", NONE), joined(files, "\n\n", ""));
    format!("### Cross-slice clusters\n{clusters}\n\n### Per-file\n{files}")
}

fn cluster(cluster: &Cluster, all: &[ListedFinding], tier: Tier) -> String {
    let members = cluster.members.iter().map(|&at| match &all[at] {
        member if member.severity == tier => member.id.clone(),
        member => format!("{} ({})", member.id, member.severity),
    });
    let name = match cluster.kind {
        ClusterKind::File => format!("Same file {}", code(&cluster.name)),
        ClusterKind::Theme => format!("Theme \"{}\"", cluster.name),
        _ => format!("Phrase \"{}\"", cluster.name),
    };
    format!("- {name}: {}", joined(members, ", ", ""))
}

fn finding(finding: &ListedFinding) -> String {
    let ListedFinding { id, place, summary, .. } = finding;
    let tag = finding.tag.map(|tag| format!(" [{tag}]")).unwrap_or_default();
    let fix = finding.fix.as_deref().unwrap_or("(none given)");
    format!("- **{id}** — {place} — {summary}{tag} — *fix:* {fix}")
}

fn index(synthesis: &Synthesis) -> String {
    let rows = synthesis.included.iter().map(|slice| {
        let counts = slice.counts;
        let counts = format!("{} / {} / {}", counts.critical, counts.important, counts.minor);
        row([&slice.number, file_name(&slice.file), slice.verdict.label(), &counts])
    });
    let table = table(["Slice", "File", "Verdict", "Open findings (C/I/M)"], rows);
    format!("## Slice-by-slice index\n\n{table}")
}

fn failed(synthesis: &Synthesis) -> String {
    let rows = synthesis.failed.iter().map(|it| row([&it.number, file_name(&it.file), &it.reason]));
    format!("## Failed slices (require re-run)\n\n{}", table(["Slice", "File", "Reason"], rows))
}

fn table<const N: usize>(columns: [&str; N], rows: impl Iterator<Item = String>) -> String {
    match joined(rows, "\n", "") {
        rows if rows.is_empty() => NONE.into(),
        rows => format!("{}\n|{}\n{rows}", row(columns), "---|".repeat(N)),
    }
}

fn row<const N: usize>(cells: [&str; N]) -> String {
    format!("| {} |", cells.map(|cell| cell.replace('|', r"\|").replace('\n', " ")).join(" | "))
}

fn code(text: &str) -> String {
    format!("`{}`", text.replace(['`', '\n'], ""))
}

fn joined(items: impl Iterator<Item = String>, separator: &str, if_empty: &str) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { if_empty.into() } else { items.join(separator) }
}

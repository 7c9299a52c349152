//! The report's Pattern Analysis: how this team puts work off, and what would help.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use docket_base::markdown::inline;
use docket_proto::{Audit, Classification, Dimension, Finding, Priority, counted};

use super::{Blocks, section, table};
use crate::wording;

/// A phrase behind this many untracked VALID findings is an escape hatch.
const FEWEST_USES_OF_A_HATCH: usize = 2;
const MOST_RECOMMENDATIONS: usize = 4;

pub fn analysis(audit: &Audit) -> Blocks {
    let all: Vec<_> = audit.findings.iter().filter(|finding| finding.is_counted()).collect();
    let valid: Vec<_> =
        all.iter().copied().filter(|it| it.classification == Classification::Valid).collect();
    let untracked: Vec<_> =
        valid.iter().copied().filter(|finding| finding.ticket.is_none()).collect();
    let mut hatches = most_common(untracked.iter().filter_map(|finding| finding.phrase.as_deref()));
    hatches.retain(|&(_, count)| count >= FEWEST_USES_OF_A_HATCH);

    let advice = recommendations(&valid, &untracked, hatches.first());
    let advice: Vec<_> =
        advice.iter().zip(1..).map(|(text, number)| format!("{number}. {text}")).collect();
    [
        vec!["## Pattern Analysis".into()],
        section("**Most common deferral phrases (by frequency):**", phrases(&all)),
        section("**Dimensions with highest VALID rate:**", dimensions(&all)),
        section("**Systemic escape hatches detected:**", escape_hatches(&hatches)),
        section("**Recommendations:**", vec![advice.join("\n")]),
    ]
    .concat()
}

/// Each distinct value with its count, the most frequent first.
fn most_common<T: Ord>(values: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

fn percent(part: usize, whole: usize) -> String {
    format!("{}%", (100 * part + whole / 2) / whole.max(1))
}

fn phrases(all: &[&Finding]) -> Blocks {
    let counts = most_common(all.iter().filter_map(|finding| finding.phrase.as_deref()));
    let rows = counts
        .iter()
        .map(|&(phrase, count)| vec![inline(phrase), count.to_string(), percent(count, all.len())]);
    if counts.is_empty() {
        Vec::new()
    } else {
        vec![table(&["phrase", "count", "% of all candidates"], rows)]
    }
}

fn dimensions(all: &[&Finding]) -> Blocks {
    let count = |dimension: Dimension, class| {
        all.iter().filter(|it| (it.dimension, it.classification) == (dimension, class)).count()
    };
    let mut totals = most_common(all.iter().map(|finding| finding.dimension));
    totals.sort_by_key(|&(dimension, total)| {
        Reverse(count(dimension, Classification::Valid) * 10_000 / total)
    });
    let rows = totals.iter().map(|&(dimension, total)| {
        let [valid, resolved, stale] =
            [Classification::Valid, Classification::Resolved, Classification::Stale]
                .map(|class| count(dimension, class));
        vec![
            dimension.to_string(),
            valid.to_string(),
            resolved.to_string(),
            stale.to_string(),
            percent(valid, total),
        ]
    });
    if totals.is_empty() {
        Vec::new()
    } else {
        vec![table(&["dimension", "valid", "resolved", "stale", "valid_rate"], rows)]
    }
}

fn escape_hatches(hatches: &[(&str, usize)]) -> Blocks {
    let each: Vec<_> =
        hatches.iter().map(|(phrase, count)| format!("\"{}\" ({count})", inline(phrase))).collect();
    let total: usize = hatches.iter().map(|(_, count)| count).sum();
    let prose = format!(
        "{total} VALID findings have no ticket, and were put off with the same few words: {}.",
        each.join(", ")
    );
    if hatches.is_empty() { Vec::new() } else { vec![prose] }
}

fn recommendations(
    valid: &[&Finding],
    untracked: &[&Finding],
    hatch: Option<&(&str, usize)>,
) -> Vec<String> {
    let mut advice = Vec::new();
    let urgent = untracked.iter().filter(|finding| finding.priority == Priority::High).count();
    if urgent > 0 {
        advice.push(format!(
            "File a ticket for the {} with none, or decide against the work.",
            counted(urgent, "HIGH finding")
        ));
    }
    if let Some((phrase, count)) = hatch {
        advice.push(format!(
            "Ask for an issue number whenever a review says \"{}\": {count} such findings are still owed and have none.",
            inline(phrase)
        ));
    }
    if let Some((path, count)) =
        most_common(valid.iter().filter_map(|finding| finding.path.as_deref()))
            .first()
            .filter(|(_, count)| *count >= FEWEST_USES_OF_A_HATCH)
    {
        advice.push(format!(
            "Plan one clean-up of {}, which holds {count} of the {} VALID findings.",
            inline(path),
            valid.len()
        ));
    }
    let oldest = valid
        .iter()
        .filter_map(|finding| Some((finding.deferred_at?, finding.pr, finding)))
        .min_by_key(|&(time, pull, _)| (time, pull));
    if let Some((time, _, finding)) = oldest {
        let (pull, date) = (wording::pull(finding), wording::date(time));
        advice.push(format!(
            "Do or drop the oldest promises first; the one in {pull} dates from {date}."
        ));
    }
    let habits = [
        "When a review puts work off, reply with the number of the issue that tracks it.",
        "Run this audit before each release, while people still remember what they promised.",
    ];
    advice.extend(habits.into_iter().take(2_usize.saturating_sub(advice.len())).map(String::from));
    advice.truncate(MOST_RECOMMENDATIONS);
    advice
}

//! One concern raised in two pull requests is one finding.

use std::collections::HashMap;

use docket_proto::{Classification, Finding};
use docket_text::Share;

use super::finding::Checked;
use super::terms;

const MOST_LINES_APART: u32 = 3;
// How many terms two tellings of one concern have in common, and what share of all their terms.
const FEWEST_SHARED: usize = 2;
const LEAST_SHARE: Share = Share::new(2, 3);

/// Folds each repeat into the surest and then oldest telling, where `may_join` lets it.
pub fn merge(mut all: Vec<Checked>, may_join: impl Fn(&Checked, &Checked) -> bool) -> Vec<Checked> {
    all.sort_by_cached_key(|Checked { finding, .. }| {
        (finding.confidence, finding.pr, finding.id.clone())
    });
    let mut kept: Vec<Checked> = Vec::with_capacity(all.len());
    let mut by_path: HashMap<String, Vec<usize>> = HashMap::new();
    for checked in all {
        let finding = &checked.finding;
        // `Fixes ID` is to close each telling, also where the rules have seen the fix in only one.
        let is_closed = checked.closings.iter().any(|it| it.reverted_by.is_none());
        let is_owed =
            (finding.classification == Classification::Valid || is_closed) && !finding.pending;
        if let Some(path) = finding.path.clone().filter(|_| is_owed) {
            let neighbours = by_path.entry(path).or_default();
            if let Some(&first) = neighbours
                .iter()
                .find(|&&at| is_repeat(&kept[at].finding, finding) && may_join(&kept[at], &checked))
            {
                kept[first].threads.extend(checked.threads);
                kept[first].tellings.extend(checked.tellings);
                kept[first].closings.extend(checked.closings);
                absorb(&mut kept[first].finding, checked.finding);
                continue;
            }
            neighbours.push(kept.len());
        }
        kept.push(checked);
    }
    kept
}

fn is_repeat(first: &Finding, second: &Finding) -> bool {
    let is_close =
        first.line.zip(second.line).is_some_and(|(a, b)| a.abs_diff(b) <= MOST_LINES_APART);
    is_close && first.pr != second.pr && say_the_same(&first.reviewer_quote, &second.reviewer_quote)
}

/// Strict, as a wrong merge hides a finding while a missed one only repeats it.
fn say_the_same(first: &str, second: &str) -> bool {
    let overlap = terms::of_subject(first).overlap(&terms::of_subject(second));
    overlap.shared >= FEWEST_SHARED && overlap.of_all() >= LEAST_SHARE
}

fn absorb(first: &mut Finding, repeat: Finding) {
    first.aliases.extend(repeat.ids().map(String::from));
    first
        .related_comment_ids
        .extend(repeat.comment_id.into_iter().chain(repeat.related_comment_ids));
    first.related_urls.extend(repeat.url.into_iter().chain(repeat.related_urls));
    first.deferred_at = first.deferred_at.max(repeat.deferred_at);
    first.owed_chance = first.owed_chance.zip(repeat.owed_chance).map(|(a, b)| a.max(b));
    first.ticket = first.ticket.take().or(repeat.ticket);
    if repeat.priority < first.priority {
        (first.priority, first.severity, first.dimension) =
            (repeat.priority, repeat.severity, repeat.dimension);
        (first.severity_inferred, first.dimension_inferred) =
            (repeat.severity_inferred, repeat.dimension_inferred);
    }
}

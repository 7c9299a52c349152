//! Says what an answer could not take into account.

use std::collections::{BTreeMap, BTreeSet};

use docket_proto::counted;
use docket_reviews::pull::State;
use docket_text::some_numbers;

use super::finding::Checked;
use super::triaged::Tally;
use super::validate::Gap;

/// One warning for all that git's history lacks.
pub fn of_gaps(findings: &[Checked]) -> Option<String> {
    let mut pulls: BTreeMap<Gap, BTreeSet<u64>> = BTreeMap::new();
    let mut affected = 0_u64;
    for (gap, number) in findings.iter().filter_map(|checked| checked.gap.zip(checked.finding.pr)) {
        pulls.entry(gap).or_default().insert(number);
        affected += 1;
    }
    let causes = pulls.into_iter().map(|(gap, numbers)| match gap {
        Gap::Shallow => "The clone is shallow: `git fetch --unshallow` brings the rest.".into(),
        Gap::MergeMissing => format!(
            "HEAD lacks the merge of {}: pull, or check out the branch that has it.",
            some_numbers(numbers)
        ),
        Gap::ObjectsMissing => {
            "The clone is partial: `git fetch --refetch --no-filter` brings the missing files."
                .into()
        }
    });
    let causes = causes.collect::<Vec<String>>().join(" ");
    (affected > 0).then(|| {
        format!("{} could not be fully checked against git. {causes}", counted(affected, "finding"))
    })
}

pub fn of_untrusted_markers(tallies: &[Tally]) -> Option<String> {
    let marked = || tallies.iter().filter(|tally| tally.untrusted_markers > 0);
    let count: u64 = marked().map(|tally| tally.untrusted_markers).sum();
    (count > 0).then(|| {
        format!(
            "Ignored {} on {} from outside the team. To trust a login, add it to `audit.trusted` \
             in .docket/config.toml.",
            counted(count, "[AUDIT] marker"),
            some_numbers(marked().map(|tally| tally.number)),
        )
    })
}

/// `pulls` has one number for each thread.
pub fn of_foreign_threads(pulls: &[u64]) -> Option<String> {
    (!pulls.is_empty()).then(|| {
        format!(
            "Left {} in another language unread, on {}. The rules read only English: to have a \
             reader look, run `docket verify --model NAME`.",
            counted(pulls.len(), "thread"),
            some_numbers(BTreeSet::from_iter(pulls.iter().copied())),
        )
    })
}

pub fn of_unread_findings(tallies: &[Tally]) -> Option<String> {
    let short = || tallies.iter().filter(|it| it.unread.findings > 0 && it.state != State::Closed);
    let count: usize = short().map(|tally| tally.unread.findings).sum();
    (count > 0).then(|| {
        format!(
            "Bots announced {} more than docket could read, on {}. Their layout may have changed: \
             read those reviews on GitHub.",
            counted(count, "finding"),
            some_numbers(short().map(|tally| tally.number)),
        )
    })
}

/// A closed ticket reads as done, and so hides debt better than no ticket.
pub fn of_closed_tickets(findings: &[Checked]) -> Option<String> {
    let outlived = findings.iter().filter(|it| it.outlived_ticket && it.finding.is_owed());
    let each = outlived
        .filter_map(|it| Some(format!("{} for {}", it.finding.ticket.as_ref()?, it.finding.id)));
    let each = each.collect::<Vec<_>>().join(", ");
    (!each.is_empty()).then(|| {
        format!(
            "Closed with the code unchanged: {each}. Reopen the ticket, or dismiss the finding."
        )
    })
}

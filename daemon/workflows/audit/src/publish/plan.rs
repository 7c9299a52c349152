//! Decides which findings get an issue, and which marker each thread gets.

use docket_proto::{
    Classification, Confidence, Finding, IssueSelection, JudgedBy, Result, Target, Write,
    WriteStatus,
};

use crate::finding::Checked;
use crate::indexed::Indexed;
use crate::marker;
use crate::spelling::as_id;

/// More could pass GitHub's limit on the length of a body.
const MOST_IN_AN_ISSUE: usize = 15;

/// The positions of the findings to file, and a note for each named one that will not be.
pub fn issues(
    indexed: &Indexed<'_>,
    findings: &[Checked],
    selection: Option<&IssueSelection>,
) -> Result<(Vec<usize>, Vec<Write>)> {
    let all = || findings.iter().map(|checked| &checked.finding).enumerate();
    let (mut chosen, mut notes) = (Vec::new(), Vec::new());
    match selection {
        Some(IssueSelection::From(least)) => {
            let wanted = all()
                .filter(|(_, it)| it.is_owed() && it.priority <= *least && it.ticket.is_none());
            chosen.extend(wanted.map(|(position, _)| position));
        }
        Some(IssueSelection::Ids(spellings)) => {
            for spelling in spellings {
                let id =
                    indexed.find(spelling)?.map_or_else(|| as_id(spelling), |it| it.finding.id);
                let (status, reason) = match all().find(|(_, it)| it.ids().any(|own| own == id)) {
                    None => (
                        WriteStatus::Failed,
                        "No open finding of a merged pull request has that id. `docket list` shows the ids."
                            .into(),
                    ),
                    Some((_, Finding { ticket: Some(ticket), .. })) => {
                        (WriteStatus::Skipped, format!("It is tracked in {ticket} already."))
                    }
                    Some((_, it)) if it.decision.is_some() || it.classification != Classification::Valid => (
                        WriteStatus::Failed,
                        "Only a finding that is still to do gets an issue.".into(),
                    ),
                    Some((position, _)) => {
                        chosen.extend(Some(position).filter(|it| !chosen.contains(it)));
                        continue;
                    }
                };
                let note = Write::builder()
                    .finding(spelling)
                    .target(Target::Issue { title: String::new() });
                notes.push(note.body("").status(status).reason(reason).build());
            }
        }
        _ => {}
    }
    Ok((chosen, notes))
}

/// The positions that share each issue.
pub fn groups(findings: &[Checked], chosen: Vec<usize>, by_pull: bool) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for at in chosen {
        let has_room = |group: &&mut Vec<usize>| {
            by_pull
                && findings[group[0]].pull() == findings[at].pull()
                && group.len() < MOST_IN_AN_ISSUE
        };
        match groups.iter_mut().find(has_room) {
            Some(group) => group.push(at),
            None => groups.push(vec![at]),
        }
    }
    groups
}

/// `unfiled` are the findings that were to get an issue and have none, with how that ended.
pub fn markers(
    findings: &[Checked],
    unfiled: &[(usize, WriteStatus)],
    may_settle: bool,
) -> Vec<Write> {
    let drafts = findings.iter().enumerate().filter_map(|(position, checked)| {
        let body = match unfiled.iter().find(|(at, _)| *at == position) {
            Some((_, WriteStatus::Planned)) => marker::tracked("#(the new issue)"),
            // It waits for the issue that it should name.
            Some(_) => return None,
            None => body(&checked.finding, may_settle)?,
        };
        Some(checked.threads.iter().map(move |&(pr, comment_id)| {
            let draft = Write::builder().finding(&checked.finding.id).body(&body);
            draft.target(Target::Marker { pr, comment_id }).status(WriteStatus::Planned).build()
        }))
    });
    drafts.flatten().collect()
}

fn body(finding: &Finding, may_settle: bool) -> Option<String> {
    // These two markers settle a thread for good, so a model's or a reader's word is not enough.
    let opinion =
        finding.model.as_ref().map(|it| (it.offline_classification, it.offline_verdict_confidence));
    let reading = finding.judgment.as_ref().filter(|_| finding.judged_by == JudgedBy::Reader);
    let offline =
        opinion.or(reading.map(|it| (it.guess.classification, it.guess.verdict_confidence)));
    let is_sure = may_settle
        && finding.verdict_confidence != Confidence::Low
        && offline.is_none_or(|(class, confidence)| {
            class == finding.classification && confidence != Confidence::Low
        });
    match (finding.classification, finding.ticket.as_deref()) {
        (_, Some(ticket)) if finding.is_open() && ticket.starts_with('#') => {
            Some(marker::tracked(ticket))
        }
        _ if !finding.is_counted() => None,
        (Classification::Valid, _) => Some(marker::with(marker::ACKNOWLEDGED)),
        (Classification::Resolved, _) if is_sure => Some(marker::with(marker::RESOLVED)),
        (Classification::Stale, _) if is_sure => Some(marker::with(marker::STALE)),
        _ => None,
    }
}

//! What waits for a reader, the most useful first.

use std::collections::HashSet;

use docket_core::git::objects::Objects;
use docket_core::index::fingerprint;
use docket_proto::verify::{Part, Scope};
use docket_proto::{Classification, Confidence, Error, ErrorCode, Finding, Result};

use super::short::{self, Thread};
use crate::finding::Checked;
use crate::indexed::Indexed;
use crate::ledger::{Seen, Wait};

pub struct Queue {
    pub findings: Vec<Checked>,
    /// The threads that are no finding. They come last.
    pub threads: Vec<Thread>,
}

impl Queue {
    pub fn of(indexed: &Indexed<'_>, paths: Option<&[String]>, scope: &Scope) -> Result<Self> {
        Self::among(&in_scope(indexed, paths, scope)?, indexed, paths, scope)
    }

    /// Likewise, for one who has the findings of [`in_scope`] already.
    pub fn among(
        all: &[Checked],
        indexed: &Indexed<'_>,
        paths: Option<&[String]>,
        scope: &Scope,
    ) -> Result<Self> {
        if let Some(Part { index, of, .. }) =
            scope.part.filter(|part| !(1..=part.of).contains(&part.index))
        {
            let message = format!("there is no part {index} of {of}");
            return Err(Error::new(
                ErrorCode::Usage,
                message,
                "Parts count from 1, as in `--part 1/3`.",
            ));
        }
        let waiting = all.iter().filter(|it| is_in_part(&it.finding.id, scope) && may_wait(it));
        let mut findings: Vec<_> = waiting.cloned().collect();
        let covered = still_covered(indexed, &findings)?;
        findings.retain(|checked| !covered.contains(&checked.finding.id));
        findings.sort_by_key(|checked| turn(&checked.finding));
        Ok(Self { findings, threads: short::waiting(indexed, paths, scope)? })
    }

    pub fn len(&self) -> usize {
        self.findings.len() + self.threads.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.findings.truncate(length);
        self.threads.truncate(length - self.findings.len());
    }
}

/// An open pull request has no code at HEAD to judge by.
pub fn in_scope(
    indexed: &Indexed<'_>,
    paths: Option<&[String]>,
    scope: &Scope,
) -> Result<Vec<Checked>> {
    let (mut findings, now) = (indexed.under(paths)?, indexed.job.now()?);
    findings.retain(|it| !it.finding.pending && scope.filter.admits(&it.finding, now));
    Ok(findings)
}

/// By the id alone, so that a case keeps its part while others are answered.
pub fn is_in_part(id: &str, scope: &Scope) -> bool {
    let is_its_part = |part: Part| {
        fingerprint(&id).is_ok_and(|hash| hash % u64::from(part.of) + 1 == u64::from(part.index))
    };
    scope.part.is_none_or(is_its_part)
}

pub fn was_judged(checked: &Checked) -> bool {
    !matches!(checked.wait, Wait::ForFirstLook | Wait::ForWholeCase)
}

fn may_wait(Checked { finding, wait, .. }: &Checked) -> bool {
    match wait {
        Wait::ForFirstLook => {
            finding.classification == Classification::Valid
                || finding.verdict_confidence != Confidence::High
        }
        Wait::ForWholeCase | Wait::Again | Wait::IfChanged(_) => true,
        Wait::No | Wait::Never => false,
    }
}

/// What is owed, then possible deferrals, then what seems closed.
fn turn(finding: &Finding) -> (bool, bool) {
    (finding.classification != Classification::Valid, finding.confidence == Confidence::Low)
}

/// The ids of those that were judged in the state that they are still in.
fn still_covered(indexed: &Indexed<'_>, findings: &[Checked]) -> Result<HashSet<String>> {
    let head = indexed.checkout.head.as_deref();
    let (mut covered, mut unsure) = (HashSet::new(), Vec::new());
    let mut objects = Objects::new(indexed.checkout);
    for checked in findings {
        let Wait::IfChanged(states) = &checked.wait else { continue };
        let now = Seen::now(checked, checked.place(), head, &mut objects)?;
        let alike: Vec<_> = states.iter().filter(|then| then.is_like(&now)).collect();
        // At the same commit there can be no new lead, and dossiers take time.
        if alike.iter().any(|then| then.head == now.head) {
            covered.insert(checked.finding.id.clone());
        } else if !alike.is_empty() {
            unsure.push((checked, alike));
        }
    }
    let dossiers = indexed.dossiers(&Vec::from_iter(unsure.iter().map(|(checked, _)| *checked)))?;
    for ((checked, states), dossier) in unsure.into_iter().zip(dossiers) {
        if states.iter().any(|then| then.knew_the_leads(&dossier)) {
            covered.insert(checked.finding.id.clone());
        }
    }
    Ok(covered)
}

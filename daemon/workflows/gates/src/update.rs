//! What a submission would do to a run's findings.

use std::collections::{BTreeSet, HashMap};

use docket_proto::gates::FindingState;

use super::identity::{self, Availability, Match, TooAlike};
use super::run::{Ids, Tracked};
use super::submission::{Report, Submission};
use super::vocabulary::short_name;

/// The lists hold ids.
#[derive(Default)]
pub struct Update {
    /// The earlier ones in their places, and then the new.
    pub findings: Vec<Tracked>,
    pub report_ids: Vec<String>,
    pub unknown: BTreeSet<String>,
    /// Named by a report that has nothing in common with them.
    pub misnamed: BTreeSet<String>,
    pub listed_twice: BTreeSet<String>,
    /// Said to be the same as a finding that is itself said to be another.
    pub folded_in_a_circle: BTreeSet<String>,
    /// Blocking, and not mentioned.
    pub unmentioned: Vec<String>,
    pub resolved_but_reported: Vec<String>,
}

pub fn update(earlier: &[Tracked], submission: &Submission) -> Result<Update, TooAlike> {
    let mut builder = UpdateBuilder {
        submission,
        earlier: earlier.iter().enumerate().map(|(at, it)| (&*it.id, at)).collect(),
        listed: HashMap::new(),
        reported: BTreeSet::new(),
        ids: Ids::default(),
        update: Update {
            findings: earlier.to_vec(),
            report_ids: vec![String::new(); submission.reports.len()],
            ..Update::default()
        },
    };
    earlier.iter().for_each(|finding| builder.ids.count(&finding.id));
    builder.note_dispositions();
    builder.fold();
    for reports in by_reviewer(submission) {
        builder.take_reports(&reports)?;
    }

    let UpdateBuilder { listed, reported, mut update, .. } = builder;
    for (at, finding) in update.findings.iter_mut().enumerate() {
        match (listed.get(&at), reported.contains(&at)) {
            (Some(FindingState::Resolved), true) => {
                update.resolved_but_reported.push(finding.id.clone())
            }
            (Some(FindingState::Resolved), false) => finding.resolve(Some(&submission.gate)),
            (Some(_), _) => finding.reopen(),
            (None, false) if finding.blocks() => update.unmentioned.push(finding.id.clone()),
            (None, _) => {}
        }
    }
    Ok(update)
}

/// The positions of each reviewer's reports: listed reviewers in their order, then any others.
fn by_reviewer(submission: &Submission) -> Vec<Vec<usize>> {
    let listed =
        submission.reviewers.iter().map(|reviewer| (short_name(&reviewer.name), Vec::new()));
    let mut groups: Vec<_> = listed.collect();
    for (at, report) in submission.reports.iter().enumerate() {
        let name = short_name(&report.reviewer);
        match groups.iter_mut().find(|(reviewer, _)| *reviewer == name) {
            Some((_, reports)) => reports.push(at),
            None => groups.push((name, vec![at])),
        }
    }
    groups.into_iter().map(|(_, reports)| reports).collect()
}

/// Findings are known by their position in `update.findings`.
struct UpdateBuilder<'a> {
    submission: &'a Submission,
    earlier: HashMap<&'a str, usize>,
    listed: HashMap<usize, FindingState>,
    reported: BTreeSet<usize>,
    ids: Ids,
    update: Update,
}

impl UpdateBuilder<'_> {
    fn note_dispositions(&mut self) {
        let Submission { dispositions, reports, .. } = self.submission;
        for disposition in dispositions {
            let Some(at) = self.list(&disposition.finding_id, disposition.status) else { continue };
            let finding = &mut self.update.findings[at];
            disposition.level.into_iter().for_each(|level| finding.raise_to(level));
            if disposition.distinct {
                finding.similar_to.clear();
            }
        }
        for id in reports.iter().flat_map(|report| &report.supersedes) {
            self.list(id, FindingState::Resolved);
        }
    }

    fn list(&mut self, id: &str, state: FindingState) -> Option<usize> {
        let at = self.position(id)?;
        if self.listed.insert(at, state).is_some_and(|other| other != state) {
            self.update.listed_twice.insert(id.into());
        }
        Some(at)
    }

    fn position(&mut self, id: &str) -> Option<usize> {
        let at = self.earlier.get(id).copied();
        self.update.unknown.extend(at.is_none().then(|| id.into()));
        at
    }

    /// Joins the findings that a reviewer calls the same.
    fn fold(&mut self) {
        let Submission { dispositions, gate, .. } = self.submission;
        let folds =
            || dispositions.iter().filter_map(|it| Some((&it.finding_id, it.same_as.as_ref()?)));
        let folded: BTreeSet<_> = folds().map(|(id, _)| id).collect();
        for (id, other) in folds() {
            let (Some(from), Some(into)) = (self.position(id), self.position(other)) else {
                continue;
            };
            let into = self.standing_for(into);
            if folded.contains(&self.update.findings[into].id) {
                self.update.folded_in_a_circle.insert(id.clone());
                continue;
            }
            let twin = self.update.findings[from].clone();
            let kept = &mut self.update.findings[into];
            kept.fold_in(&twin, gate);
            let (kept_id, state) = (kept.id.clone(), kept.state);
            self.listed.entry(into).or_insert(state);
            let twin = &mut self.update.findings[from];
            (twin.same_as, twin.similar_to) = (Some(kept_id), Vec::new());
        }
    }

    /// The finding at `at`, or the one that it was folded into.
    fn standing_for(&self, at: usize) -> usize {
        let next =
            |&at: &usize| self.earlier.get(self.update.findings[at].same_as.as_deref()?).copied();
        // A file that was edited by hand may hold a circle.
        std::iter::successors(Some(at), next).take(self.earlier.len()).last().unwrap_or(at)
    }

    fn take_reports(&mut self, positions: &[usize]) -> Result<(), TooAlike> {
        let Submission { reports, gate, .. } = self.submission;
        let reports: Vec<_> = positions.iter().map(|&at| &reports[at]).collect();
        let named: Vec<_> = reports.iter().map(|report| self.named_by(report)).collect();

        let mut availability: Vec<_> =
            (0..self.update.findings.len()).map(|at| self.availability(at)).collect();
        named.iter().flatten().for_each(|&at| availability[at] = Availability::Taken);
        let is_sought = |at: &usize| {
            named[*at].is_none() && !reports[*at].is_distinct && reports[*at].supersedes.is_empty()
        };
        let sought: Vec<_> = (0..reports.len()).filter(is_sought).collect();
        let sought_reports: Vec<_> = sought.iter().map(|&at| reports[at]).collect();
        let paired = identity::pair(&sought_reports, &self.update.findings, availability)?;
        let mut matches: Vec<_> =
            named.into_iter().map(|it| it.map_or(Match::None, Match::Same)).collect();
        sought.into_iter().zip(paired).for_each(|(at, stored)| matches[at] = stored);

        let findings = &mut self.update.findings;
        for ((report, stored), &position) in reports.into_iter().zip(matches).zip(positions) {
            let at = if let Match::Same(at) = stored {
                findings[at].report_again(report, gate);
                at
            } else {
                let mut new = Tracked::reported(self.ids.next(), report, gate);
                if let Match::Similar(other) = stored {
                    new.similar_to.push(findings[other].id.clone());
                }
                findings.push(new);
                findings.len() - 1
            };
            self.reported.insert(at);
            self.update.report_ids[position].clone_from(&findings[at].id);
        }
        Ok(())
    }

    fn named_by(&mut self, report: &Report) -> Option<usize> {
        let at = self.standing_for(*self.earlier.get(report.named.as_deref()?)?);
        let finding = &self.update.findings[at];
        if identity::contradicts(report, finding) {
            self.update.misnamed.insert(finding.id.clone());
        }
        Some(at)
    }

    /// Only a finding that nothing else accounts for can have moved.
    fn availability(&self, at: usize) -> Availability {
        let finding = &self.update.findings[at];
        match () {
            () if finding.same_as.is_some() => Availability::Taken,
            () if self.reported.contains(&at) => Availability::AtItsLine,
            () if finding.is_unresolved() && !self.listed.contains_key(&at) => {
                Availability::Anywhere
            }
            () => Availability::InPlace,
        }
    }
}

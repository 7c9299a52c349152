//! Writes findings to GitHub: issues first, so that markers can name them.

mod chosen;
mod filing;
mod issue;
mod marking;
mod plan;
pub mod quoting;
pub mod sender;

use std::collections::BTreeSet;

use docket_core::job::Job;
use docket_proto::{Error, Publish, Result, Stage, Target, Write, WriteStatus};
use docket_reviews::github::{self, Address, Plan};

pub use self::chosen::chosen;
use self::sender::Sender;
use super::finding::Checked;
use super::indexed::Indexed;

pub const UNREAD: &str = "Nothing was written to GitHub, as it could not be fully read.";
pub const OFF_MAIN: &str =
    "HEAD is not on the main branch, so no thread was marked RESOLVED or STALE.";

/// Reads again the pull requests that may be written about, as an edit or a deletion does not
/// mark one as changed. Gives the reason if GitHub could not be read.
pub fn reread(
    job: &Job,
    address: &Address,
    findings: &[Checked],
    options: &Publish,
) -> Result<Option<Error>> {
    let counted = findings.iter().filter(|it| it.finding.is_counted() || it.finding.is_open());
    let reread = BTreeSet::from_iter(counted.flat_map(Checked::pulls)).into_iter().collect();
    let plan = Plan { reread, all_issues: options.issues.is_some(), ..Plan::default() };
    Ok(github::sync(job, address, &plan)?.failure)
}

/// Gives a ticket to each of `findings` that gets an issue.
pub fn publish(
    indexed: &Indexed<'_>,
    address: &Address,
    options: &Publish,
    findings: &mut [Checked],
) -> Result<Vec<Write>> {
    let (job, checkout, view) = (indexed.job, indexed.checkout, &indexed.views[0]);
    let name = view.collection.name.clone().unwrap_or_default();
    let mut sender = Sender::new(job, address, name, options.dry_run)?;

    let (chosen, mut writes) = plan::issues(indexed, findings, options.issues.as_ref())?;
    writes.iter().for_each(|note| job.announce(note));
    let (groups, mut unfiled) = (plan::groups(findings, chosen, options.by_pull), Vec::new());
    for (done, group) in groups.iter().enumerate() {
        job.advance(Stage::Publish, done, Some(groups.len()))?;
        let members: Vec<_> = group.iter().map(|&at| &findings[at]).collect();
        let write = sender.file(view, &members, issue::draft(indexed, &members, options)?)?;
        // An issue that was found may hold only some of a group.
        let number =
            write.issue.filter(|_| write.status == WriteStatus::Written || group.len() == 1);
        for &at in group {
            match number {
                Some(number) => findings[at].finding.ticket = Some(format!("#{number}")),
                None => unfiled.push((at, write.status)),
            }
        }
        writes.push(write);
    }

    sender.denials = 0;
    if options.markers {
        let markers = plan::markers(findings, &unfiled, checkout.is_on_main_branch());
        for (done, draft) in markers.iter().enumerate() {
            job.advance(Stage::Publish, done, Some(markers.len()))?;
            writes.extend(sender.mark(view, draft.clone(), options)?);
        }
    }
    let written = || writes.iter().filter(|write| write.status == WriteStatus::Written);
    if written().next().is_some() {
        let edited = written().filter_map(|write| match write.target {
            Target::Marker { pr, .. } => write.replaces.as_ref().map(|_| pr),
            _ => None,
        });
        // So that `list` shows it at once. If this fails, the next sync does the same.
        let plan = Plan { reread: edited.collect(), ..Plan::default() };
        github::sync_with(job, &mut sender.client, address, &plan)?;
    }
    Ok(writes)
}

//! Writes an audit's outcome to GitHub: issues first, so that markers can name them.

mod issue;
mod plan;

use std::collections::BTreeSet;

use docket_core::job::{Job, Work};
use docket_proto::{Error, ErrorCode, Publish, Result, Stage, Target, Write, WriteStatus};
use docket_reviews::collection::Collection;
use docket_reviews::github::{self, Address, Client, Delivery, Plan, Request};
use docket_reviews::pull::Issue;

use super::finding::Checked;
use super::indexed::Indexed;
use super::marker;
use super::view::View;

/// After this many refusals in a row for lack of rights, the rest would only be refused too.
const MOST_DENIALS: usize = 3;

struct Publisher<'a> {
    job: &'a Job,
    view: &'a View<'a>,
    address: &'a Address,
    client: Client<'a>,
    /// `OWNER/NAME` as GitHub spells it now, since a write follows no rename.
    name: String,
    dry_run: bool,
    denials: usize,
    /// Once GitHub cannot be read, nothing can be checked, and so nothing is sent.
    outage: Option<Error>,
}

/// Reads again the pull requests that may be written about, as an edit or a deletion does not
/// mark one as changed. Gives the reason if GitHub could not be read.
pub fn reread(indexed: &Indexed<'_>, address: &Address) -> Result<Option<Error>> {
    let all = indexed.under(None)?;
    let counted = all.iter().filter(|it| it.finding.is_counted());
    let pulls = counted.flat_map(|it| it.threads.iter().map(|&(pull, _)| pull).chain([it.pull()]));
    let reread = BTreeSet::from_iter(pulls).into_iter().collect();
    Ok(github::sync(indexed.job, address, &Plan { reread, ..Plan::default() })?.failure)
}

/// Gives a ticket to each of `findings` that gets an issue.
pub fn publish(
    indexed: &Indexed<'_>,
    address: &Address,
    options: &Publish,
    findings: &mut [Checked],
) -> Result<Vec<Write>> {
    let (job, checkout, view) = (indexed.job, indexed.checkout, &indexed.views[0]);
    // One writer at a time: the pace is the user's, whatever the repository.
    let _turn = job.take_turn(Work("publish", 0))?;
    let client = Client::connect(job, &address.host)?;
    let _across_daemons = github::lock_for_writing(job, &client)?;
    let mut publisher = Publisher {
        job,
        view,
        address,
        client,
        name: view.collection.name.clone().unwrap_or_default(),
        dry_run: options.dry_run,
        denials: 0,
        outage: None,
    };

    let (chosen, mut writes) = plan::issues(indexed, findings, options.issues.as_ref())?;
    writes.iter().for_each(|note| job.announce(note));
    let mut unfiled = Vec::new();
    for (done, &position) in chosen.iter().enumerate() {
        job.advance(Stage::Publish, done, Some(chosen.len()))?;
        let write = publisher.file(&findings[position], checkout.head.as_deref())?;
        let finding = &mut findings[position].finding;
        match write.issue {
            Some(number) => finding.ticket = Some(format!("#{number}")),
            None => unfiled.push((position, write.status)),
        }
        writes.push(write);
    }

    publisher.denials = 0;
    let markers = if options.markers {
        plan::markers(findings, &unfiled, checkout.is_on_main_branch())
    } else {
        Vec::new()
    };
    let total = markers.len();
    for (done, draft) in markers.into_iter().enumerate() {
        job.advance(Stage::Publish, done, Some(total))?;
        writes.push(publisher.mark(draft)?);
    }
    if writes.iter().any(|write| write.status == WriteStatus::Written) {
        // So that `list` shows it at once. If this fails, the next sync does the same.
        github::sync_with(job, &mut publisher.client, address, &Plan::default())?;
    }
    Ok(writes)
}

impl Publisher<'_> {
    fn file(&mut self, checked: &Checked, commit: Option<&str>) -> Result<Write> {
        let mut draft = issue::draft(checked, commit);
        let (ids, config): (Vec<_>, _) = (checked.names().collect(), self.view.config);
        let (job, address, collection) = (self.job, self.address, self.view.collection.id);
        let look = |client: &mut Client<'_>| {
            let plan = Plan { all_issues: true, ..Plan::default() };
            github::sync_with(job, client, address, &plan)?.failure.map_or(Ok(()), Err)?;
            let reader = job.index.read()?;
            let collection = Collection::load(&reader, collection)?;
            if collection.lacks_issues {
                let message =
                    "the token may not read issues, so docket cannot rule out a duplicate";
                return Err(Error::new(ErrorCode::BadToken, message, "Give it access to issues."));
            }
            let mut issues = Vec::new();
            for pull in checked.threads.iter().map(|&(pull, _)| pull).chain([checked.pull()]) {
                issues.extend(collection.issues_about(&reader, pull)?);
            }
            let is_its_own = |issue: &&Issue| {
                issue.filing.as_ref().is_some_and(|it| it.covers(&ids, &config.audit.trusted))
            };
            Ok(issues.iter().find(is_its_own).map(|issue| issue.number))
        };
        let Target::Issue { title } = &draft.target else { return Ok(draft) };
        let delivery = self.deliver(&Request::Issue { title, body: &draft.body }, look);
        draft.issue = match &delivery {
            Ok(Some(Delivery::Written(number))) => *number,
            Ok(Some(Delivery::Recovered(number) | Delivery::Needless(number))) => Some(*number),
            _ => None,
        };
        self.conclude(draft, delivery, |number| format!("#{number} was filed for it earlier."))
    }

    fn mark(&mut self, draft: Write) -> Result<Write> {
        let Target::Marker { pr, comment_id } = draft.target else { return Ok(draft) };
        let View { collection, source, config, .. } = self.view;
        let pull = collection.pull(source, pr)?.unwrap_or_default();
        let thread = pull.threads.iter().find(|thread| thread.id() == comment_id);
        let thread =
            thread.ok_or_else(|| Error::internal(format!("#{pr} has no thread {comment_id}")))?;

        const MARKED: &str = "The thread has a marker already.";
        let look = |client: &mut Client<'_>| {
            Ok(match github::live_comments(client, thread)? {
                Some(comments) => marker::is_marked(&comments, config).then_some(MARKED),
                None => Some("The thread was deleted."),
            })
        };
        let delivery = match marker::is_marked(&thread.comments, config) {
            true => Ok(Some(Delivery::Needless(MARKED))),
            false => self.deliver(
                &Request::Reply { pull: pr, comment: comment_id, body: &draft.body },
                look,
            ),
        };
        self.conclude(draft, delivery, String::from)
    }

    /// None if a dry run finds that it would be written.
    fn deliver<T>(
        &mut self,
        request: &Request<'_>,
        mut look: impl FnMut(&mut Client<'_>) -> Result<Option<T>>,
    ) -> Result<Option<Delivery<T>>> {
        if let Some(outage) = &self.outage {
            return Err(outage.clone());
        }
        if self.denials >= MOST_DENIALS {
            return Ok(Some(Delivery::Refused(
                403,
                "not tried, as the writes before it were refused".into(),
            )));
        }
        if self.dry_run {
            return Ok(look(&mut self.client)?.map(Delivery::Needless));
        }
        github::deliver(self.job, &mut self.client, (&self.address.host, &self.name), request, look)
            .map(Some)
    }

    /// Records what became of `write`. One that GitHub refuses does not stop the others.
    fn conclude<T>(
        &mut self,
        mut write: Write,
        delivery: Result<Option<Delivery<T>>>,
        why_needless: impl FnOnce(T) -> String,
    ) -> Result<Write> {
        const AGAIN: &str = "Run the command again; nothing is written twice.";
        (write.status, write.reason) = match delivery {
            Ok(None) => (WriteStatus::Planned, None),
            Ok(Some(Delivery::Written(_) | Delivery::Recovered(_))) => {
                self.denials = 0;
                tracing::info!(finding = write.finding, issue = write.issue, "wrote to GitHub");
                (WriteStatus::Written, None)
            }
            Ok(Some(Delivery::Needless(found))) => {
                (WriteStatus::Skipped, Some(why_needless(found)))
            }
            Ok(Some(Delivery::Refused(status, why))) => {
                let (advice, is_denial) = advice(status, &why);
                self.denials = if is_denial { self.denials + 1 } else { 0 };
                (
                    WriteStatus::Failed,
                    Some(format!("GitHub refused: {}. {advice}", why.trim_end_matches('.'))),
                )
            }
            Ok(Some(Delivery::GaveUp(cause))) => {
                (WriteStatus::Failed, Some(format!("GitHub kept failing: {cause}. {AGAIN}")))
            }
            Err(error) if matches!(error.code, ErrorCode::Unreachable | ErrorCode::BadToken) => {
                let reason = format!("docket could not check GitHub: {error}. {AGAIN}");
                self.outage = Some(error).filter(|error| error.code == ErrorCode::Unreachable);
                (WriteStatus::Failed, Some(reason))
            }
            Err(error) => return Err(error),
        };
        self.job.announce(&write);
        Ok(write)
    }
}

/// The next step after a refusal, and whether it was for lack of rights.
fn advice(status: u16, why: &str) -> (&'static str, bool) {
    let why = why.to_lowercase();
    match status {
        _ if why.contains("locked") => ("Unlock the conversation, or leave it unmarked.", false),
        _ if why.contains("pending review") => {
            ("Submit or discard your pending review on that pull request.", false)
        }
        410 => ("Turn issues on in the repository's settings.", true),
        401 | 403 | 404 => ("Use a token that may write pull requests and issues.", true),
        _ => ("Look at the thread on GitHub.", false),
    }
}

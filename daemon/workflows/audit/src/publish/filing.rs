//! Files an issue, unless one with its tag is there.

use docket_proto::{Error, ErrorCode, Result, Target, Write};
use docket_reviews::collection::Collection;
use docket_reviews::github::{self, Client, Delivery, Plan, Request};
use docket_reviews::pull::Issue;

use super::sender::Sender;
use crate::finding::Checked;
use crate::view::View;

impl Sender<'_> {
    pub(super) fn file(
        &mut self,
        view: &View<'_>,
        members: &[&Checked],
        mut draft: Write,
    ) -> Result<Write> {
        let ids: Vec<_> = members.iter().flat_map(|it| it.names()).collect();
        let Self { job, address, dry_run, .. } = *self;
        let look = |client: &mut Client<'_>| {
            // A plan rests on the sync that came just before it.
            if !dry_run {
                let plan = Plan { all_issues: true, ..Plan::default() };
                github::sync_with(job, client, address, &plan)?.failure.map_or(Ok(()), Err)?;
            }
            let reader = job.index.read()?;
            let collection = Collection::load(&reader, view.collection.id)?;
            if collection.lacks_issues {
                let message =
                    "the token may not read issues, so docket cannot rule out a duplicate";
                return Err(Error::new(ErrorCode::BadToken, message, "Give it access to issues."));
            }
            let mut issues = Vec::new();
            for pull in members.iter().flat_map(|it| it.pulls()) {
                issues.extend(collection.issues_about(&reader, pull)?);
            }
            let is_its_own = |issue: &&Issue| {
                issue.filing.as_ref().is_some_and(|it| it.covers(&ids, &view.config.audit.trusted))
            };
            Ok(issues.iter().find(is_its_own).map(|issue| issue.number))
        };
        let Write { target: Target::Issue { title }, body, labels, .. } = &draft else {
            return Ok(draft);
        };
        let request = |assignee| Request::Issue { title, body, labels, assignee };
        let mut delivery = self.deliver(&request(draft.assignee.as_deref()), look);
        // Whoever has left the project cannot be assigned, and their debt still needs its issue.
        if draft.assignee.is_some()
            && matches!(&delivery, Ok(Some(Delivery::Refused(_, why))) if why.contains("assignee"))
        {
            delivery = self.deliver(&request(None), look);
            draft.reason =
                draft.assignee.take().map(|it| format!("GitHub would not assign it to {it}."));
        }
        draft.issue = match &delivery {
            Ok(Some(Delivery::Written(number))) => *number,
            Ok(Some(Delivery::Recovered(number) | Delivery::Needless(number))) => Some(*number),
            _ => None,
        };
        self.conclude(draft, delivery, |number| format!("#{number} was filed for it earlier."))
    }
}

//! What a pull request's commits do to the findings that were owed before them.

use docket_core::git::Checkout;
use docket_core::git::patch::Hunks;
use docket_core::lines::is_near;
use docket_proto::{Classification, Confidence, Finding, Result};
use docket_reviews::github::Branches;
use docket_reviews::pull::Pull;
use docket_reviews::pull::closing::{self, Closed};

use crate::finding::Checked;
use crate::indexed::Indexed;

pub struct Change {
    /// The commit that it starts from.
    pub fork: String,
    tip: String,
    hunks: Hunks,
    messages: Vec<String>,
}

impl Change {
    /// None if the clone lacks its commits.
    pub fn of(
        checkout: &Checkout<'_>,
        pull: &Pull,
        branches: &Branches,
        is_checked_out: bool,
    ) -> Result<Option<Self>> {
        let Branches { head_ref_name, head_ref_oid, base_ref_name, base_ref_oid, .. } = branches;
        // A branch of that name may be another fork's, unless it is the one that is checked out.
        let is_here = is_checked_out
            || checkout.branch().is_some_and(|it| it == *head_ref_name && it != *base_ref_name);
        let merge = pull.merge_commit.as_ref().and_then(|oid| checkout.commit(oid));
        let head = || {
            checkout
                .commit(head_ref_oid)
                .map(|it| it.oid)
                .or(checkout.head.clone().filter(|_| is_here))
        };
        let range = match merge {
            Some(merge) => merge.parents.first().cloned().zip(Some(merge.oid)),
            None => head().and_then(|tip| {
                let bases = [base_ref_oid, &format!("origin/{base_ref_name}"), base_ref_name];
                checkout.fork_point(&bases.map(String::as_str), &tip).zip(Some(tip))
            }),
        };
        let Some((fork, tip)) = range else { return Ok(None) };
        let commits = checkout.commits([format!("{fork}..{tip}")].iter())?;
        let messages = commits.into_iter().map(|it| it.message).collect();
        Ok(Some(Self { hunks: checkout.hunks(&fork, &tip)?, messages, fork, tip }))
    }

    fn touches(&self, finding: &Finding) -> bool {
        let hunks = finding.path.as_ref().and_then(|path| self.hunks.get(path));
        hunks.is_some_and(|hunks| {
            let changed = hunks.iter().map(|hunk| hunk.before.clone());
            finding.line.is_none_or(|line| is_near(changed, line.saturating_sub(1) as usize))
        })
    }
}

/// The findings that it touches and leaves owed, and those that it closes.
pub fn effects(
    here: &Indexed<'_>,
    pull: &Pull,
    change: Option<&Change>,
) -> Result<(Vec<Finding>, Vec<Finding>)> {
    let view = &here.views[0];
    let at =
        |commit: Option<&String>| commit.map_or(here.checkout.clone(), |it| here.checkout.at(it));
    let (fork, tip) = (at(change.map(|it| &it.fork)), at(change.map(|it| &it.tip)));
    let open = |checkout| Indexed::open_one(here.job, checkout, view.config, view.collection.id);
    let is_owed = |it: &Finding| it.is_owed() && it.pr != Some(pull.number);

    let (before, mut settled) = (open(&fork)?, Vec::<Finding>::new());
    let texts = change.iter().flat_map(|it| &it.messages).chain([&pull.body]);
    for closed in texts.flat_map(|text| closing::find(text)) {
        let named = before.closed_by(&closed)?.map(|it| it.finding).filter(is_owed);
        settled.extend(named.filter(|new| settled.iter().all(|it| it.id != new.id)));
    }
    let Some(change) = change else { return Ok((Vec::new(), settled)) };

    let paths: Vec<_> = change.hunks.keys().cloned().collect();
    let in_its_files = before.under(Some(&paths))?.into_iter().map(|it| it.finding);
    let in_its_files: Vec<_> = in_its_files
        .filter(|it| is_owed(it) && settled.iter().all(|other| other.id != it.id))
        .collect();
    let mut touched = Vec::new();
    let after = (!in_its_files.is_empty()).then(|| open(&tip)).transpose()?;
    for finding in in_its_files {
        let then = after.as_ref().map(|it| it.listed(&finding.id)).transpose()?.flatten();
        let is_done = then.is_some_and(|it| {
            it.finding.classification == Classification::Resolved
                && it.finding.verdict_confidence != Confidence::Low
        });
        if is_done {
            settled.push(finding);
        } else if change.touches(&finding) {
            touched.push(finding);
        }
    }
    Ok((touched, settled))
}

impl Indexed<'_> {
    fn closed_by(&self, closed: &Closed) -> Result<Option<Checked>> {
        let (pull, comment) = match closed {
            Closed::Id(id) => return self.listed(id),
            Closed::Link { pull, comment } => (*pull, *comment),
        };
        let reply = format!("r{comment}");
        let mut linked = self.of_pull(pull)?;
        linked.retain(|it| {
            it.spot.comment_id() == Some(comment) || it.lasting_aliases().contains(&reply)
        });
        // A link to a review that holds several findings does not say which.
        Ok(linked.pop().filter(|_| linked.is_empty()))
    }
}

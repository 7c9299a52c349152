//! The audit's part of a list: findings from the index alone, checked against the present HEAD.

use docket_core::findings::Selection;
use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Classification, FindingList, JudgedBy, Result};
use docket_reviews::repository;
use jiff::Timestamp;

use super::indexed::Indexed;
use super::warnings;
use crate::config::Config;
use crate::finding::Checked;
use crate::verify::short;

pub fn list(
    job: &Job,
    checkout: &Checkout<'_>,
    repo: Option<&str>,
    selection: &Selection<'_>,
) -> Result<FindingList> {
    let Selection { paths, wanted, .. } = *selection;
    let config = Config::load(job, &checkout.root)?;
    let indexed = Indexed::open_for_list(job, checkout, &config, repo, selection)?;
    let mut found = indexed.under(paths)?;
    let may_be_wanted = |Checked { finding, closings, .. }: &Checked| {
        let mut reopened = finding.clone();
        reopened.classification = Classification::Valid;
        // A person's word holds at any commit, unless it was said in a commit that HEAD may lack.
        (finding.judged_by != JudgedBy::Person || !closings.is_empty()) && wanted(&reopened)
    };
    found.retain(|it| wanted(&it.finding) || (it.finding.rechecking && may_be_wanted(it)));
    let mut warnings = indexed.warnings();
    let renamed = repository::under_another_name(job, checkout)?.filter(|_| repo.is_none());
    warnings.extend(renamed.and_then(|it| it.name).map(|name| {
        format!("The remote has changed, and these are the findings of {name}. `docket sync` tells whether it is the same repository.")
    }));
    warnings.extend(warnings::of_gaps(&found));
    // Hooks and editors ask by path, and must not wait for a count of the whole repository.
    if paths.is_none() {
        let unread = short::unread(&indexed, Timestamp::UNIX_EPOCH)?;
        warnings.extend(warnings::of_foreign_threads(&unread));
    }
    Ok(FindingList::builder()
        .warnings(warnings)
        .findings(found.into_iter().map(|checked| checked.finding).collect())
        .coverage(indexed.coverage())
        .maybe_commit(checkout.head.clone())
        .build())
}

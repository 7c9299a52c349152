//! The audit's part of a list: findings from the index alone, checked against the present HEAD.

use docket_core::findings::Selection;
use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{FindingList, Result};

use super::indexed::Indexed;
use super::warnings;
use crate::config::Config;

pub fn list(
    job: &Job,
    checkout: &Checkout<'_>,
    repo: Option<&str>,
    &Selection { paths, wanted }: &Selection<'_>,
) -> Result<FindingList> {
    let config = Config::load(job, &checkout.root)?;
    let indexed = Indexed::open_for_list(job, checkout, &config, repo)?;
    let mut found = indexed.under(paths)?;
    found.retain(|checked| wanted(&checked.finding));
    Ok(FindingList::builder()
        .warnings(indexed.warnings().into_iter().chain(warnings::of_gaps(&found)).collect())
        .findings(found.into_iter().map(|checked| checked.finding).collect())
        .coverage(indexed.coverage())
        .maybe_commit(checkout.head.clone())
        .build())
}

//! The audit's part of a search: the conversations, each with its finding if it has one.

use std::collections::HashMap;

use docket_core::findings::Query;
use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Result, SearchHit, SearchResults};
use docket_reviews::collection::Collection;
use docket_reviews::{repository, search};

use crate::config::Config;
use crate::ledger::Ledger;
use crate::naming::Naming;
use crate::{indexed, triaged};

/// It waits for neither the triage of all threads nor any verdict.
pub fn search(
    job: &Job,
    checkout: &Checkout<'_>,
    repo: Option<&str>,
    query: &Query,
    enough: usize,
) -> Result<SearchResults> {
    let collections = repository::collections(job, checkout, repo)?;
    let mut results = SearchResults::default();
    for (at, collection) in collections.iter().enumerate() {
        let (mut hits, total) =
            search::search(job, collection.id, &collections[..at], query, enough)?;
        name_findings(job, checkout, collection, &mut hits)?;
        results.hits.extend(hits);
        results.total += total;
    }
    results.coverage = collections.iter().map(Collection::coverage).collect();
    results.warnings = indexed::gaps(collections.iter());
    Ok(results)
}

fn name_findings(
    job: &Job,
    checkout: &Checkout<'_>,
    collection: &Collection,
    hits: &mut [SearchHit],
) -> Result<()> {
    let (index, config) = (job.index.read()?, Config::load(job, &checkout.root)?);
    let (nominations, mut ids) = (Ledger::load(job, checkout)?.nominations(), HashMap::new());
    let mut pulls: Vec<_> =
        hits.iter().filter(|it| it.comment_id.is_some()).filter_map(|it| it.pr).collect();
    pulls.sort_unstable();
    pulls.dedup();
    for number in pulls {
        ids.extend(nominations.of_pull(number).map(|it| (it.id.clone(), it.id.clone())));
        let Some((pull, candidates)) = triaged::of_one(&index, collection, number, &config)? else {
            continue;
        };
        let naming = Naming::of(&pull);
        for tellings in candidates.iter().map(|it| naming.tellings(it)) {
            ids.extend(tellings.iter().map(|it| (it.id.clone(), tellings[0].id.clone())));
        }
    }
    hits.iter_mut().for_each(|hit| {
        hit.finding = hit.comment_id.and_then(|id| ids.get(&format!("r{id}")).cloned())
    });
    Ok(())
}

//! Asks a little of all that a sync asks, and stores nothing.

use docket_proto::Result;
use serde_json::Value;

use super::Address;
use super::client::Client;
use super::identity::Identity;
use super::query::{self, Listing, Page, Wanted};
use crate::warnings::NO_ISSUES;

/// Gives the name of the repository that would be read, and a warning for all that is refused.
pub fn rehearse(client: &mut Client<'_>, address: &Address) -> Result<(String, Vec<String>)> {
    let name = Identity::fetch(client, address)?.home_of_pulls().name_with_owner.clone();
    let one = Some(Page { size: 1, after: None });
    let lists = Listing { pulls: one, state: Some("MERGED"), issues: one, ..Listing::default() };
    let (listed, _) = client.ask::<Value>(|style| query::listing(&name, &lists, style))?;
    if let Some(number) = listed["repository"]["pullRequests"]["nodes"][0]["number"].as_u64() {
        let details =
            Listing { details: &[Wanted { number, threads: 1, remarks: 0 }], ..Listing::default() };
        client.ask::<Value>(|style| query::listing(&name, &details, style))?;
    }
    let no_issues = (!client.style.issues).then(|| NO_ISSUES.into());
    Ok((name, client.refusals.warnings().chain(no_issues).collect()))
}

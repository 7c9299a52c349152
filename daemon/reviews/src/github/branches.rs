//! Which pull request a person means, and between which commits it lies.

use docket_core::git::Checkout;
use docket_core::job::Job;
use docket_proto::{Error, ErrorCode, Result};
use serde::Deserialize;

use super::client::Client;
use super::query;
use crate::pull::State;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Branches {
    pub number: u64,
    state: State,
    pub head_ref_name: String,
    pub head_ref_oid: String,
    pub base_ref_name: String,
    pub base_ref_oid: String,
    /// `OWNER/NAME` as GitHub spells it now.
    #[serde(skip)]
    pub repository: String,
}

#[derive(Deserialize)]
struct Data {
    repository: Option<Repository>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Repository {
    name_with_owner: String,
    one: Option<Branches>,
    some: Option<Nodes>,
}

#[derive(Deserialize)]
struct Nodes {
    nodes: Vec<Option<Branches>>,
}

impl Branches {
    /// Those of pull request `number`, or else of the one that is checked out.
    pub fn find(
        job: &Job,
        client: &mut Client<'_>,
        checkout: &Checkout<'_>,
        name: &str,
        number: Option<u64>,
    ) -> Result<Self> {
        let local = checkout.branch();
        let upstream =
            local.as_ref().and_then(|it| checkout.setting(&format!("branch.{it}.merge")));
        // `gh pr checkout` and Actions both name a pull request's own ref.
        let refs = [upstream.as_deref(), job.environment.get("GITHUB_REF")].into_iter().flatten();
        let mut numbers =
            refs.filter_map(|it| it.strip_prefix("refs/pull/")?.split('/').next()?.parse().ok());
        if let Some(number) = number.or_else(|| numbers.next()) {
            let found = ask(client, name, &query::branches(name, number))?.pop();
            return found.ok_or_else(|| not_found(format!("{name} has no pull request {number}")));
        }
        let local = local.ok_or_else(|| not_found("HEAD is on no branch".into()))?;
        let pushed_as = upstream.as_deref().and_then(|it| it.strip_prefix("refs/heads/"));
        for branch in [Some(&*local), pushed_as.filter(|it| *it != local)].into_iter().flatten() {
            let mut found = ask(client, name, &query::from_branch(name, branch))?;
            // Every fork may have a branch of that name, and most have a `main`.
            let is_alone = found.len() == 1;
            let is_here = |it: &Self| {
                let head = checkout.head.as_deref().unwrap_or_default();
                checkout.is_behind(&it.head_ref_oid, head) == Some(true)
            };
            found.retain(|it| {
                it.head_ref_name != it.base_ref_name && (is_alone || is_here(it))
                    || it.state == State::Open && is_here(it)
            });
            if let Some(own) = found.into_iter().min_by_key(|it| it.state != State::Open) {
                return Ok(own);
            }
        }
        Err(not_found(format!("{name} has no pull request from the branch {local}")))
    }
}

fn ask(client: &mut Client<'_>, name: &str, query: &str) -> Result<Vec<Branches>> {
    let (Data { repository }, _) = client.ask(|_| query.into())?;
    let Repository { name_with_owner, one, some } =
        repository.ok_or_else(|| client.unknown_repository(name))?;
    let all = some.into_iter().flat_map(|it| it.nodes).chain([one]).flatten();
    Ok(all.map(|it| Branches { repository: name_with_owner.clone(), ..it }).collect())
}

fn not_found(message: String) -> Error {
    Error::new(ErrorCode::NotFound, message, "Name the pull request, as in `docket pr 12`.")
}

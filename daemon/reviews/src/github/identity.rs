//! Which repository a name leads to today, and where its pull requests live.

use docket_proto::{Error, ErrorCode, Result};
use serde::Deserialize;

use super::client::Client;
use super::{Address, query};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub id: String,
    pub name_with_owner: String,
    pub merged: Count,
    pub parent: Option<Box<Identity>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Count {
    pub total_count: usize,
}

impl Identity {
    pub fn fetch(client: &mut Client<'_>, address: &Address) -> Result<Self> {
        #[derive(Deserialize)]
        struct Data {
            identity: Option<Identity>,
        }

        let name = address.to_string();
        let (data, _): (Data, _) = client.ask(|style| query::identity(&name, style))?;
        data.identity.ok_or_else(|| client.unknown_repository(&name))?.checked(client)
    }

    /// Fails for a fork whose pull requests are all in a parent that the token may not see.
    pub fn checked(self, client: &Client<'_>) -> Result<Self> {
        let Some(step) = client.refusals.parent.as_ref().filter(|_| self.merged.total_count == 0)
        else {
            return Ok(self);
        };
        let message = format!(
            "{} is a fork with no merged pull request, and the token may not read its parent",
            self.name_with_owner
        );
        Err(Error::new(ErrorCode::BadToken, message, step))
    }

    /// The repository to audit: for a fork that never merged anything itself, its parent.
    pub fn home_of_pulls(&self) -> &Self {
        self.parent.as_deref().filter(|_| self.merged.total_count == 0).unwrap_or(self)
    }
}

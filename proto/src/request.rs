//! What a client can ask.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{
    Audit, Changed, DaemonStatus, DecideParams, Decided, EditParams, Error, ErrorCode, Filter,
    FindingDetail, FindingList, Period, Publish, PushParams, RefreshParams, Result, SearchParams,
    SearchResults, Sort, SyncState, Synced, codec,
};

/// One frame from the client.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Request {
    pub environment: Environment,
    pub method: String,
    /// Encoded on their own, as only the method's handler knows their type.
    pub params: Vec<u8>,
}

impl Request {
    pub fn new<M: Method>(environment: Environment, params: &M) -> Result<Self> {
        let params = codec::encode(params).map_err(|cause| {
            let hint = "Paths and text must be Unicode.";
            Error::new(ErrorCode::Usage, format!("cannot send the request: {cause}"), hint)
        })?;
        if params.len() > codec::PARAMS_LIMIT {
            let message = format!("the input is larger than {} MiB", codec::PARAMS_LIMIT >> 20);
            return Err(Error::new(ErrorCode::Usage, message, "Send less at a time."));
        }
        Ok(Self { environment, method: M::NAME.into(), params })
    }
}

/// Parameters that know their method's name and the type of its answer.
pub trait Method: Serialize + DeserializeOwned + JsonSchema {
    const NAME: &str;
    /// Whether a client may send it again when the daemon went away without answering. A method
    /// that writes looks first, or else sets this to false.
    const MAY_REPEAT: bool = true;
    type Answer: Serialize + DeserializeOwned + JsonSchema;
}

methods! {
    "daemon.status": StatusParams => DaemonStatus;
    "daemon.ping": PingParams => ();
    "session.configure": ConfigureParams => ();
    "sync.state": SyncStateParams => SyncState;
    "sync.run": SyncParams => Synced;
    "sync.schedule": RefreshParams => ();
    "audit.run": AuditParams => Audit;
    "findings.list": ListParams => FindingList;
    "findings.show": ShowParams => FindingDetail;
    "findings.decide": DecideParams => Decided;
    "findings.edit": EditParams => Decided;
    "findings.pushed": PushParams => FindingList;
    "findings.remind": RemindParams => FindingList;
    "threads.search": SearchParams => SearchResults;
}

/// Says which daemon this is, and what it has indexed.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct StatusParams {}

/// Does nothing.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PingParams {}

/// Settings for the rest of a JSON connection. What is left out stays as it is.
#[derive(Builder, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ConfigureParams {
    /// The caller's variables, for git, tokens and proxies. They stay in memory.
    pub environment: Option<BTreeMap<String, String>>,
    /// Send `progress` notifications during slow requests.
    pub progress: Option<bool>,
}

/// Says whether a sync is under way, and what is indexed.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SyncStateParams {
    pub root: PathBuf,
}

/// Brings the index up to date with GitHub, and waits for that.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SyncParams {
    /// Any folder of the clone, as an absolute path.
    pub root: PathBuf,
    /// `OWNER/NAME` or `HOST/OWNER/NAME`, in place of the remote's.
    pub repo: Option<String>,
    /// By default, what the index already covers, or everything the first time.
    pub period: Option<Period>,
    /// Also read again the pull requests that seem unchanged. The period is then all, by default.
    #[builder(default)]
    #[serde(default)]
    pub full: bool,
    /// With `full`, read only so many again, from where the last such sync stopped.
    pub limit: Option<u32>,
}

/// Syncs, and checks what reviews put off against HEAD. The report file is the client's to write.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AuditParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    pub period: Period,
    #[builder(default)]
    #[serde(default)]
    pub offline: bool,
    /// Sync even if the last sync was less than a minute ago.
    #[builder(default)]
    #[serde(default)]
    pub fresh: bool,
    /// A folder of snapshots to read in place of GitHub.
    pub from: Option<PathBuf>,
    /// Leave out carried-over findings.
    #[builder(default)]
    #[serde(default)]
    pub new_only: bool,
    #[builder(default)]
    #[serde(default)]
    pub include_unanswered: bool,
    /// Also give each finding's conversation and code.
    #[builder(default)]
    #[serde(default)]
    pub with_details: bool,
    /// Have a language model take a second look.
    pub model: Option<ModelRequest>,
    /// Without this, an audit only reads from GitHub.
    pub publish: Option<Publish>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelRequest {
    /// A profile in the user's config.
    pub profile: String,
    /// The user agrees to send this repository's text there. Without it, and without an earlier
    /// consent, the answer is a `consent_needed` error whose message says what would go where.
    #[builder(default)]
    #[serde(default)]
    pub consent: bool,
}

/// Lists the findings of every source, without using the network.
#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ListParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    /// Files or folders, absolute or relative to `root`. Empty means everywhere.
    #[builder(default)]
    #[serde(default)]
    pub paths: Vec<PathBuf>,
    /// Also possible deferrals, and findings that are RESOLVED, STALE or silenced.
    #[builder(default)]
    #[serde(default)]
    pub all: bool,
    #[builder(default)]
    #[serde(default)]
    pub filter: Filter,
    pub changed: Option<Changed>,
    /// Every indexed repository, in place of the one at `root`.
    #[builder(default)]
    #[serde(default)]
    pub all_repos: bool,
    /// Give each `line` as it is in the working file, not at HEAD.
    #[builder(default)]
    #[serde(default)]
    pub working_lines: bool,
    /// An editor's text of the one file in `paths`. Lines are then given in that.
    pub unsaved: Option<String>,
    pub sort: Option<Sort>,
    /// Only the first so many.
    pub limit: Option<usize>,
    /// Do not wait for a recheck after HEAD has moved. Findings that await one are marked
    /// `rechecking`, and are listed if they may be owed.
    #[builder(default)]
    #[serde(default)]
    pub no_wait: bool,
}

/// Gives the owed findings in a file that an agent's session has not been told of, at their lines
/// in the working tree, and notes that it now has. It never waits for a recheck.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RemindParams {
    pub root: PathBuf,
    pub session_id: String,
    pub path: PathBuf,
}

/// Gives one finding with its conversation and code.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ShowParams {
    pub root: PathBuf,
    pub repo: Option<String>,
    /// A finding's id or alias, or the id of or link to any of its comments.
    pub id: String,
}

/// The caller's environment variables, so that the daemon never acts on another caller's.
///
/// They hold tokens, so `Debug` shows names only.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Environment(Vec<(OsString, OsString)>);

impl Environment {
    pub fn of_this_process() -> Self {
        Self(std::env::vars_os().collect())
    }

    /// A variable's value, unless it is unset, blank or not Unicode.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.iter().find(|(key, _)| *key == name)?;
        value.to_str().map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.0.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }
}

impl<K: Into<OsString>, V: Into<OsString>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|(name, _)| name)).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debug_output_holds_no_values() {
        let environment = Environment::from_iter([("GH_TOKEN", "secret")]);
        assert_eq!(format!("{environment:?}"), r#"["GH_TOKEN"]"#);
    }
}

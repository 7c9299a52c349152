//! The clones that `--all-repos` covers.

use std::path::PathBuf;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Coverage;

/// The file in a clone that says that `docket demo` built it, and to the end.
pub const DEMO_MARK: &str = ".git/docket-demo";

methods! {
    "repos.list": ReposParams => Repos;
    "repos.add": AddRepoParams => Repos;
    "repos.forget": ForgetRepoParams => Repos;
    "sync.viewer": ViewerParams => String;
}

/// Lists each known repository, with the clone in which it was last added, audited or synced.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReposParams {}

/// Makes a clone known, without using the network. Gives its entry.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AddRepoParams {
    pub root: PathBuf,
}

/// Leaves a repository out until it is next added, audited or synced. Gives its entry.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ForgetRepoParams {
    /// The folder that a relative `name` starts from.
    pub root: PathBuf,
    /// `OWNER/NAME`, or the clone's folder.
    pub name: String,
}

/// Gives the user's login: git's `github.user`, or else that of the token that last synced.
#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ViewerParams {
    pub root: PathBuf,
}

#[derive(Builder, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Repos {
    pub repositories: Vec<KnownRepo>,
}

#[derive(Builder, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct KnownRepo {
    pub name: String,
    pub root: PathBuf,
    /// What `repo` must say there, if it is not the clone's own.
    pub repo: Option<String>,
    /// None before its first sync.
    pub coverage: Option<Coverage>,
}

//! What the user's own branch has changed, and who that user is.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use docket_proto::{Error, ErrorCode, Result};

use super::Checkout;
use super::patch::Hunks;
use crate::parallel;

const MAIN_BRANCHES: [&str; 8] = [
    "upstream/HEAD",
    "upstream/main",
    "upstream/master",
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
];

impl Checkout<'_> {
    /// The files that differ in the working tree from where HEAD left `base` or the main branch.
    pub fn changed_since_fork(&self, base: Option<&str>) -> Result<Vec<String>> {
        let bases = base.map_or(MAIN_BRANCHES.to_vec(), |base| vec![base]);
        let fork = bases
            .into_iter()
            .find_map(|base| self.line(&["merge-base", "--end-of-options", base, "HEAD"]));
        let fork = fork.ok_or_else(|| {
            let message =
                format!("cannot tell where HEAD left {}", base.unwrap_or("the main branch"));
            Error::new(
                ErrorCode::Usage,
                message,
                "Name a branch or commit that shares history with it: `--changed=BASE`.",
            )
        })?;
        // Not `git diff`, which rewrites the index where it finds files merely touched.
        let committed =
            self.run(["diff-tree", "-r", "--name-only", "--no-renames", "-z", &fork, "HEAD"])?;
        let status =
            self.run(["status", "--porcelain", "--untracked-files=no", "--no-renames", "-z"])?;
        let uncommitted = status.split_terminator('\0').filter_map(|row| row.get("XY ".len()..));
        let files: BTreeSet<_> = committed.split_terminator('\0').chain(uncommitted).collect();
        Ok(files.into_iter().map(String::from).collect())
    }

    /// None if HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        self.line(&["symbolic-ref", "--quiet", "--short", "HEAD"])
    }

    pub fn setting(&self, key: &str) -> Option<String> {
        self.line(&["config", "--get", key])
    }

    /// The commit at which `tip` left the first of `bases` that the clone has, or the main branch.
    pub fn fork_point(&self, bases: &[&str], tip: &str) -> Option<String> {
        let mut all = bases.iter().chain(&MAIN_BRANCHES);
        all.find_map(|base| self.line(&["merge-base", "--end-of-options", base, tip]))
    }

    /// Whether HEAD is part of the main branch, or the clone shows no branch to be that.
    pub fn is_on_main_branch(&self) -> bool {
        let fork_points: Vec<_> =
            MAIN_BRANCHES.iter().filter_map(|it| self.line(&["merge-base", it, "HEAD"])).collect();
        fork_points.is_empty() || fork_points.iter().any(|fork| Some(fork) == self.head.as_ref())
    }

    /// What pushing `local` over `remote` changes, leaving out commits that any remote has.
    pub fn pushed_hunks(&self, local: &str, remote: &str) -> Result<Hunks> {
        if !is_commit(local) {
            return Ok(Hunks::new());
        }
        // The base is nearly always `remote`, so that diff is made while the base is sought.
        let (guess, base) = parallel::both(
            || is_commit(remote).then(|| self.hunks(remote, local)),
            || self.base_of_push(local, remote),
        );
        match (base?, guess) {
            (Some(base), Some(guess)) if base == remote => guess,
            (Some(base), _) => self.hunks(&base, local),
            (None, _) => Ok(Hunks::new()),
        }
    }

    /// The newest parent that a remote has, so that what was merged in from there is left out.
    fn base_of_push(&self, local: &str, remote: &str) -> Result<Option<String>> {
        let mut args = vec!["rev-list", "--parents", "--ignore-missing", "--topo-order", local];
        args.extend(["--not", "--remotes"].into_iter().chain(is_commit(remote).then_some(remote)));
        let listing = self.run(args.into_iter().chain(["--"]))?;
        let commits =
            || listing.lines().filter_map(|line| line.split_once(' ').or(Some((line, ""))));
        let new: HashSet<_> = commits().map(|(commit, _)| commit).collect();
        let mut parents = commits().flat_map(|(_, parents)| parents.split_whitespace().rev());
        Ok(parents.find(|parent| !new.contains(parent)).map(String::from))
    }

    pub fn user_name(&self) -> String {
        let login = || ["USER", "USERNAME"].into_iter().find_map(|name| self.environment.get(name));
        self.setting("user.name").unwrap_or_else(|| login().unwrap_or("unknown").into())
    }

    pub fn ignores(&self, path: &Path) -> bool {
        // This command refuses `--literal-pathspecs`, and takes its paths literally anyway.
        self.line(&["--no-literal-pathspecs", "check-ignore", "--", &path.to_string_lossy()])
            .is_some()
    }
}

/// All zeros stand for a ref that is being created or deleted.
fn is_commit(oid: &str) -> bool {
    oid.bytes().all(|digit| digit.is_ascii_hexdigit()) && oid.bytes().any(|digit| digit != b'0')
}

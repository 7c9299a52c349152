//! Finds the working tree around a folder, and its HEAD.
//!
//! Starting git costs more than a whole answer, so what it said is kept for as long as the files
//! that it went by are untouched. They are only ever stamped, never parsed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use docket_base::PathExt;
use docket_proto::{Environment, Error, ErrorCode, Result};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::{Checkout, LOCATING_VARIABLES, cannot_run, complaint, git};
use crate::memo::Memo;
use crate::stamp::Stamp;

#[derive(Clone)]
pub struct State {
    pub root: PathBuf,
    /// The git folder that all worktrees of the clone share.
    pub common_dir: PathBuf,
    /// None before the first commit.
    pub head: Option<String>,
    pub is_shallow: bool,
    /// It is neither shallow nor partial, so what was worked out in it holds in any such clone.
    pub is_whole: bool,
    /// The files under `common_dir` that change when HEAD or a remote does.
    pub control_files: Vec<PathBuf>,
    pub(super) remote: OnceLock<Option<String>>,
    witnesses: Vec<(PathBuf, Stamp)>,
}

/// By the folder that was asked about, and a hash of the variables that steer git.
#[derive(Default)]
pub struct Checkouts(Memo<(PathBuf, u64), Arc<State>>);

impl Checkouts {
    pub fn discover<'a>(
        &self,
        environment: &'a Environment,
        folder: &Path,
    ) -> Result<Checkout<'a>> {
        let key = (folder.real_path().unwrap_or_else(|_| folder.into()), steering(environment));
        let earlier = self.0.get(&key);
        if let Some(state) = earlier.clone().filter(|state| state.is_current()) {
            return Ok(Checkout::of(environment, state));
        }
        let checkout = Checkout::discover(environment, &key.0)?;
        // A commit or a switch leaves the remote as it is.
        let earlier =
            earlier.filter(|it| it.common_dir == checkout.common_dir && it.has_its_settings());
        if let Some(remote) = earlier.as_ref().and_then(|it| it.remote.get()) {
            checkout.remote.get_or_init(|| remote.clone());
        }
        self.0.put(key, checkout.state.clone());
        Ok(checkout)
    }
}

impl<'a> Checkout<'a> {
    /// Always asks git. For a folder that will come up again, use `Job::checkout`.
    pub fn discover(environment: &'a Environment, folder: &Path) -> Result<Self> {
        Ok(Self::of(environment, Arc::new(State::ask_git(environment, folder)?)))
    }

    fn of(environment: &'a Environment, state: Arc<State>) -> Self {
        Self { environment, state, cancelled: None, idle: Default::default() }
    }

    /// The same working tree, as if HEAD were `commit`.
    pub fn at(&self, commit: &str) -> Self {
        let state = State { head: Some(commit.into()), ..State::clone(&self.state) };
        Self { state: Arc::new(state), ..self.clone() }
    }

    pub(crate) fn until(self, cancelled: &CancellationToken) -> Self {
        Self { cancelled: Handle::try_current().ok().map(|it| (cancelled.clone(), it)), ..self }
    }
}

impl State {
    fn ask_git(environment: &Environment, folder: &Path) -> Result<Self> {
        let asked_at = SystemTime::now();
        let output = git(environment, folder)
            .args(["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"])
            .args(["--git-dir", "--is-shallow-repository", "HEAD^{commit}"])
            .args(["--symbolic-full-name", "HEAD", "--"])
            .output()
            .map_err(cannot_run)?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let [root, common_dir, git_dir, shallow, ref rest @ ..] =
            stdout.lines().collect::<Vec<_>>()[..]
        else {
            return Err(not_a_checkout(folder, &complaint(&output)));
        };
        let (root, common_dir, git_dir) =
            (Path::new(root), Path::new(common_dir), Path::new(git_dir));
        let (head, branch) = match rest {
            [head, branch, ..] if output.status.success() => (Some((*head).to_owned()), *branch),
            _ => (None, "refs/heads"),
        };

        let own = ["HEAD", "config.worktree", "reftable/tables.list"].map(|it| git_dir.join(it));
        let shared = [branch, "config", "packed-refs", "shallow", "reftable/tables.list"];
        let mut control_files = [&own[..], &shared.map(|it| common_dir.join(it))].concat();
        control_files.sort();
        control_files.dedup();

        // A `.git` folder is touched by all that git does; its HEAD speaks for it.
        let marks =
            folder.ancestors().take_while(|it| it.starts_with(root)).map(|it| it.join(".git"));
        let witnesses = marks.filter(|mark| mark != git_dir).chain(user_settings(environment));
        let witnesses = witnesses.chain(control_files.iter().cloned());
        let mut packs = common_dir.join("objects/pack").read_dir().into_iter().flatten().flatten();
        Ok(Self {
            root: root.into(),
            common_dir: common_dir.into(),
            head,
            is_shallow: shallow == "true",
            is_whole: shallow != "true"
                && !packs.any(|it| it.path().extension().is_some_and(|it| it == "promisor")),
            remote: OnceLock::new(),
            witnesses: witnesses.map(|it| (it.clone(), Stamp::after(&it, asked_at))).collect(),
            control_files,
        })
    }

    fn has_its_settings(&self) -> bool {
        let is_of_head = |file: &PathBuf| {
            self.control_files.contains(file)
                && !file.ends_with("config")
                && !file.ends_with("config.worktree")
        };
        self.witnesses
            .iter()
            .all(|(file, then)| is_of_head(file) || then.vouches_for(&Stamp::of(file)))
    }

    fn is_current(&self) -> bool {
        // git does not name the branch that a first commit will make, so nothing witnesses that.
        self.head.is_some()
            && self.witnesses.iter().all(|(file, then)| then.vouches_for(&Stamp::of(file)))
    }
}

fn user_settings(environment: &Environment) -> impl Iterator<Item = PathBuf> {
    let places =
        [("HOME", ".gitconfig"), ("HOME", ".config/git/config"), ("XDG_CONFIG_HOME", "git/config")];
    let usual = places
        .into_iter()
        .filter_map(|(folder, file)| Some(Path::new(environment.get(folder)?).join(file)));
    usual.chain(environment.get("GIT_CONFIG_GLOBAL").map(PathBuf::from))
}

fn steering(environment: &Environment) -> u64 {
    let steers = |name: &str| {
        matches!(name, "HOME" | "XDG_CONFIG_HOME")
            || (name.starts_with("GIT_") && !LOCATING_VARIABLES.contains(&name))
    };
    let mut hasher = DefaultHasher::new();
    let variables = environment.iter().filter(|(name, _)| name.to_str().is_some_and(steers));
    variables.for_each(|variable| variable.hash(&mut hasher));
    hasher.finish()
}

fn not_a_checkout(folder: &Path, complaint: &str) -> Error {
    let folder = folder.display();
    if complaint.starts_with("not a git repository") {
        let hint =
            "Run docket in a clone, or name one with `-C DIR`. `docket demo` makes a sample.";
        return Error::new(
            ErrorCode::NoRepository,
            format!("{folder} is not in a git repository"),
            hint,
        );
    }
    let message = format!("git cannot use {folder}: {complaint}");
    Error::new(ErrorCode::NoRepository, message, "Run docket in a clone where `git status` works.")
}

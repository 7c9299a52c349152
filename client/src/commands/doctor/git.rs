//! git itself, and the clone.

use std::path::{Path, PathBuf};
use std::process::Command;

use docket_proto::doctor::{Check, Health, Subject};

use crate::git;

const OLDEST_VERSION: (u32, u32) = (2, 39);
const INSTALL_HINT: &str = "Install git 2.39 or later, and check that it is on PATH.";

/// With the root of the clone, if there is one that git can use.
pub fn check(folder: &Path) -> (Vec<Check>, Option<PathBuf>) {
    let program = program();
    if program.health == Health::Broken {
        return (vec![program], None);
    }
    match ask(folder, &["rev-parse", "--show-toplevel"]).map(PathBuf::from) {
        Ok(root) => ([vec![program], history(&root)].concat(), Some(root)),
        Err(complaint) => (vec![program, unusable(folder, &complaint)], None),
    }
}

/// In English, whatever the user's language, since complaints are told apart by their words.
pub fn ask(folder: &Path, args: &[&str]) -> Result<String, String> {
    let mut command = git::command(folder, args);
    command.env("LC_ALL", "C");
    git::output(command, "")
}

fn program() -> Check {
    let mut command = Command::new("git");
    command.arg("--version");
    let answer = match git::output(command, "") {
        Ok(answer) => answer,
        Err(cause) => return Subject::Git.broken(format!("cannot run git: {cause}"), INSTALL_HINT),
    };
    let version = answer.trim_start_matches("git version ");
    let mut numbers = version.split('.').map(|number| number.parse().ok());
    match numbers.next().flatten().zip(numbers.next().flatten()) {
        Some(found) if found >= OLDEST_VERSION => Subject::Git.ok(format!("version {version}")),
        Some(_) => Subject::Git.broken(format!("version {version} is too old"), INSTALL_HINT),
        None => {
            Subject::Git.warning(format!("cannot tell its version from {answer:?}"), INSTALL_HINT)
        }
    }
}

fn unusable(folder: &Path, complaint: &str) -> Check {
    let cause = complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
    if cause.starts_with("not a git repository (or any") {
        return Subject::Clone.note(format!("{} is not in a git repository", folder.display()));
    }
    // git has quoted the path for the shell.
    let remedy = complaint.lines().map(str::trim).find(|line| line.starts_with("git config"));
    match remedy.filter(|remedy| remedy.contains("safe.directory")) {
        Some(remedy) => Subject::Clone.broken(
            "it belongs to another user, so git refuses to read it",
            format!("If you trust its owner, run `{remedy}`."),
        ),
        None => Subject::Clone.broken(
            format!("git cannot use {}: {cause}", folder.display()),
            "Run docket in a clone where `git status` works.",
        ),
    }
}

fn history(root: &Path) -> Vec<Check> {
    let mut checks = Vec::new();
    let mut lacks = |what: &str, hint: &str| {
        checks.push(Subject::Clone.warning(format!("{} {what}", root.display()), hint));
    };
    if ask(root, &["rev-parse", "--verify", "--quiet", "HEAD"]).is_err() {
        lacks("has no commit to check findings against", "Commit, or check out a branch.");
    }
    if ask(root, &["rev-parse", "--is-shallow-repository"]).is_ok_and(|it| it == "true") {
        lacks("is shallow, so older findings cannot be traced", "Run `git fetch --unshallow`.");
    }
    let filters = ["config", "--name-only", "--get-regexp", r"^remote\..*\.partialclonefilter$"];
    if let Some(filter) = ask(root, &filters).unwrap_or_default().lines().next() {
        let hint = format!("Run `git config --unset {filter}`, then `git fetch --refetch`.");
        lacks("is a partial clone, and docket fetches no missing file", &hint);
    }
    if checks.is_empty() {
        checks.push(Subject::Clone.ok(root.display().to_string()));
    }
    checks
}

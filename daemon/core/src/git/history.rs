//! The commits behind HEAD, seen as one line of steps: its first-parent chain.

use std::collections::HashMap;

use docket_proto::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Checkout;
use super::look_up::is_own_file;

#[derive(Debug, Default)]
pub struct Commit {
    pub oid: String,
    pub parents: Vec<String>,
    pub time: Timestamp,
    pub author: String,
    pub message: String,
    /// The step that brought it in: its own, or that of a merge.
    pub step: usize,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

/// What one commit did to one file, as blob ids.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Default)]
pub struct History {
    /// Newest first.
    pub commits: Vec<Commit>,
    by_oid: HashMap<String, usize>,
    /// Indices of the first-parent chain, oldest first.
    steps: Vec<usize>,
}

impl History {
    /// The commits behind HEAD, back to `since` or to the beginning.
    pub fn load(checkout: &Checkout<'_>, since: Option<Timestamp>) -> Result<Self> {
        let Some(head) = &checkout.head else { return Ok(Self::default()) };
        let limit = since.map(|since| format!("--max-age={}", since.as_second().max(0)));
        Ok(Self::of(checkout.commits(limit.iter().chain([head]))?, head))
    }

    fn of(mut commits: Vec<Commit>, head: &str) -> Self {
        let by_oid: HashMap<_, _> =
            commits.iter().enumerate().map(|(index, commit)| (commit.oid.clone(), index)).collect();
        let first_parent = |&index: &usize| by_oid.get(commits[index].parents.first()?).copied();
        let mut steps: Vec<_> =
            std::iter::successors(by_oid.get(head).copied(), first_parent).collect();
        steps.reverse();

        let mut seen = vec![false; commits.len()];
        for (step, &tip) in steps.iter().enumerate() {
            let mut waiting = vec![tip];
            while let Some(index) = waiting.pop() {
                if !std::mem::replace(&mut seen[index], true) {
                    commits[index].step = step;
                    waiting.extend(commits[index].parents.iter().filter_map(|oid| by_oid.get(oid)));
                }
            }
        }
        Self { commits, by_oid, steps }
    }

    /// Whether older commits exist than those that were loaded.
    pub fn is_cut(&self) -> bool {
        self.steps().next().is_none_or(|oldest| !oldest.parents.is_empty())
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Commit> + ExactSizeIterator {
        self.steps.iter().map(|&index| &self.commits[index])
    }

    pub fn step(&self, step: usize) -> &Commit {
        &self.commits[self.steps[step]]
    }

    pub fn is_step(&self, commit: &Commit) -> bool {
        self.step(commit.step).oid == commit.oid
    }

    /// The commit with this id, which may be shortened to seven digits.
    pub fn find(&self, oid: &str) -> Option<&Commit> {
        match self.by_oid.get(oid) {
            Some(&index) => Some(&self.commits[index]),
            None if (7..40).contains(&oid.len()) => {
                self.commits.iter().find(|commit| commit.oid.starts_with(oid))
            }
            None => None,
        }
    }

    /// The last step made by `time`.
    pub fn step_at(&self, time: Timestamp) -> Option<usize> {
        self.steps().rposition(|commit| commit.time <= time)
    }
}

impl Checkout<'_> {
    /// What `git rev-list` gives for these arguments.
    pub fn commits<'a>(&self, selection: impl Iterator<Item = &'a String>) -> Result<Vec<Commit>> {
        let format = [
            "rev-list",
            "--no-commit-header",
            "--encoding=UTF-8",
            "--format=%H %ct %P%n%an%n%B%x00",
        ];
        let args = format.into_iter().chain(selection.map(String::as_str)).chain(["--"]);
        let listing = self.run(args, "")?;
        let commits = listing.split('\0').filter_map(|record| {
            let (header, rest) = record.trim_start().split_once('\n')?;
            let (author, message) = rest.split_once('\n')?;
            let mut words = header.split_whitespace();
            Some(Commit {
                oid: words.next()?.into(),
                time: words
                    .next()?
                    .parse()
                    .ok()
                    .and_then(|s| Timestamp::from_second(s).ok())
                    .unwrap_or_default(),
                parents: words.map(String::from).collect(),
                author: author.into(),
                message: message.trim().into(),
                step: 0,
            })
        });
        Ok(commits.collect())
    }

    /// The lines that differ between two commits, in patch form, but for docket's own files.
    pub fn patch(&self, from: &str, to: &str) -> Result<String> {
        let patch = self.run(["diff-tree", "-r", "-p", "-U0", "--no-renames", from, to], "")?;
        let files = patch.strip_prefix("diff --git a/").unwrap_or(&patch).split("\ndiff --git a/");
        Ok(files.filter(|file| !is_own_file(file)).collect::<Vec<_>>().join("\n"))
    }

    /// For each commit, what it changed from the given base, or else from its first parent.
    pub fn changes<'a>(
        &self,
        commits: impl Iterator<Item = (&'a Commit, Option<&'a String>)>,
    ) -> Result<Vec<Vec<Change>>> {
        let pairs = commits.map(|(commit, base)| match base.or(commit.parents.first()) {
            Some(base) => format!("{} {base}\n", commit.oid),
            None => format!("{}\n", commit.oid),
        });
        let args = ["diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--no-renames"];
        Ok(parse_changes(&self.run(args, &pairs.collect::<String>())?))
    }
}

/// Reads `git diff-tree -z`: a commit's id, then `:mode mode blob blob status` and a path for each file.
fn parse_changes(listing: &str) -> Vec<Vec<Change>> {
    let mut commits: Vec<Vec<Change>> = Vec::new();
    let mut fields = listing.split_terminator('\0');
    while let Some(field) = fields.next() {
        let Some(row) = field.strip_prefix(':') else {
            commits.push(Vec::new());
            continue;
        };
        // Other modes are absent files and submodules.
        let blob =
            |mode: &str, oid: &str| matches!(mode.get(..2), Some("10" | "12")).then(|| oid.into());
        if let [old_mode, new_mode, old, new, _] = row.split(' ').collect::<Vec<_>>()[..]
            && let Some((path, changes)) = fields.next().zip(commits.last_mut())
        {
            changes.push(Change {
                path: path.into(),
                before: blob(old_mode, old),
                after: blob(new_mode, new),
            });
        }
    }
    commits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_branch_belongs_to_the_step_that_merged_it() {
        let commit = |oid: &str, parents: &[&str]| Commit {
            oid: oid.into(),
            parents: parents.iter().map(|&parent| parent.into()).collect(),
            ..Commit::default()
        };
        let graph = [
            ("merge", &["main", "side"][..]),
            ("side", &["root"]),
            ("main", &["root"]),
            ("root", &[]),
        ];
        let history = History::of(graph.map(|(oid, parents)| commit(oid, parents)).into(), "merge");
        let steps = graph.map(|(oid, _)| history.find(oid).unwrap().step);
        assert_eq!(steps, [2, 2, 1, 0]);
        assert!(!history.is_cut());
    }

    #[test]
    fn empty_commits_and_odd_paths_keep_their_place() {
        let listing =
            "c1\0c2\0:000000 100644 00 aa A\0:odd\nname\0:160000 160000 bb cc M\0module\0";
        let commits = parse_changes(listing);
        assert_eq!(commits.iter().map(Vec::len).collect::<Vec<_>>(), [0, 2]);
        let added = &commits[1][0];
        assert_eq!(
            (&*added.path, &added.before, added.after.as_deref()),
            (":odd\nname", &None, Some("aa"))
        );
        assert_eq!(commits[1][1].after, None);
    }
}

//! Commits, and what they changed.

use docket_proto::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Checkout;
use super::look_up::is_own_file;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Commit {
    pub oid: String,
    pub parents: Vec<String>,
    pub time: Timestamp,
    pub author: String,
    pub message: String,
    /// Once it is placed in a history: the step of the first-parent chain that brought it in, its
    /// own or a merge's, and its position among all commits, from the oldest.
    pub step: usize,
    pub position: usize,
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
        let listing = self.run(args)?;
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
                ..Commit::default()
            })
        });
        Ok(commits.collect())
    }

    /// The ids of `tip` and its first parents, newest first.
    pub fn first_parents(&self, tip: &str, most: Option<usize>) -> Result<Vec<String>> {
        let most = most.map(|most| format!("--max-count={most}"));
        let args =
            ["rev-list", "--first-parent"].into_iter().chain(most.as_deref()).chain([tip, "--"]);
        Ok(self.run(args)?.lines().map(String::from).collect())
    }

    /// The lines that were added or removed between two commits, but for those of docket's own files.
    pub fn changed_lines(&self, from: &str, to: &str) -> Result<String> {
        let patch = self.run(["diff-tree", "-r", "-p", "-U0", "--no-renames", from, to])?;
        let files = patch.strip_prefix("diff --git a/").unwrap_or(&patch).split("\ndiff --git a/");
        let hunks =
            files.filter(|file| !is_own_file(file)).filter_map(|file| file.split_once("\n@@"));
        Ok(hunks
            .flat_map(|(_, hunks)| hunks.split_inclusive('\n'))
            .filter(|line| line.starts_with(['+', '-']))
            .collect())
    }

    /// The files that differ between two commits.
    pub fn difference(&self, from: &str, to: &str) -> Result<Vec<Change>> {
        let rows = self.run(["diff-tree", "-r", "-z", "--no-renames", from, to, "--"])?;
        Ok(parse_changes(&format!("{to}\0{rows}")).pop().unwrap_or_default())
    }

    /// For each commit, what it changed from the given base, or else from its first parent.
    pub fn changes<'a>(
        &self,
        commits: impl Iterator<Item = (&'a Commit, Option<&'a String>)>,
    ) -> Result<Vec<Vec<Change>>> {
        let pairs = commits.map(|(commit, base)| (&commit.oid, base.or(commit.parents.first())));
        let args = ["diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--no-renames"];
        Ok(parse_changes(&self.compare(&args, pairs)?))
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

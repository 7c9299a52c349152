//! Finds the commit with which a pull request reached HEAD's history, and those that cite it.

use std::sync::LazyLock;

use docket_core::git::history::Commit;
use docket_reviews::pull::closing::Closed;
use docket_reviews::pull::{Pull, Related, references};
use docket_text::{BuiltInRegex, regex};
use jiff::Timestamp;

use super::{History, Mark, marks};

/// GitHub's merge and squash subjects, and those of common merge scripts and bots.
static MERGE_SUBJECT: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    let pattern = r"(?i-u)^(?:auto |rollup )?merge (?:pull request |pr |of )?(?:[\w.-]+/[\w.-]+)?#(\d+)\b|\(#(\d+)\)\s*$";
    regex(pattern)
});

#[derive(Clone, Copy)]
pub enum Landing<'a> {
    Known(&'a Commit),
    /// GitHub names a merge commit, and HEAD's history has neither it nor a stand-in.
    Missing,
    /// Nothing says which commit it was, so dates must do.
    Unrecorded,
}

/// The pull request that a commit's subject says it merged.
pub fn merged_number(commit: &Commit) -> Option<u64> {
    let found = MERGE_SUBJECT.get().captures(commit.subject())?;
    found.get(1).or(found.get(2))?.as_str().parse().ok()
}

impl History<'_> {
    pub fn landing(&self, pull: &Pull) -> Landing<'_> {
        match self.merge_of(pull.number, pull.merge_commit.as_deref(), pull.merged_at) {
            Some(commit) => Landing::Known(commit),
            None if pull.merge_commit.is_some() => Landing::Missing,
            None => Landing::Unrecorded,
        }
    }

    pub fn landing_of_related(&self, other: &Related) -> Option<&Commit> {
        self.merge_of(other.number, other.merge_commit.as_deref(), other.merged_at)
    }

    /// By the recorded commit, or by subject where a script or a rewrite made another.
    pub fn merge_of(
        &self,
        number: u64,
        recorded: Option<&str>,
        at: Option<Timestamp>,
    ) -> Option<&Commit> {
        // Vendored history can hold another project's pull request of the same number.
        let distance = |commit: &&Commit| at.map(|at| commit.time.duration_since(at).abs());
        let by_subject = || self.marked(Mark::Merges(number)).min_by_key(distance);
        recorded.and_then(|oid| self.find(oid)).or_else(by_subject)
    }

    /// Those that name `number` of the repository of `pull`, oldest first.
    pub fn citing(&self, number: u64, pull: &Pull) -> Vec<&Commit> {
        let is_ours = |commit: &&Commit| {
            references::find(&commit.message, pull.repository())
                .iter()
                .any(|it| it.number == number)
        };
        self.marked(Mark::Cites(number)).filter(is_ours).collect()
    }

    /// Those that say `Fixes` of any of `ids` or of a link into `pull`, newest first, with all that they close.
    pub fn closing(
        &self,
        ids: impl Iterator<Item = String>,
        pull: u64,
    ) -> Vec<(Vec<Closed>, &Commit)> {
        let by_id = ids.flat_map(|id| self.marked(Mark::Closes(&id)));
        let mut commits: Vec<_> = by_id.chain(self.marked(Mark::ClosesIn(pull))).collect();
        commits.sort_by_key(|it| std::cmp::Reverse(it.position));
        commits.dedup_by_key(|it| it.position);
        commits.into_iter().map(|it| (marks::closed_by(it), it)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subjects_name_what_they_merged_and_not_what_they_mention() {
        let number =
            |message: &str| merged_number(&Commit { message: message.into(), ..Commit::default() });
        for subject in [
            "Merge pull request #12 from a/b",
            "Merge #12: Add x",
            "Merge acme/w#12: Fix #3",
            "Auto merge of #12 - a",
            "Fix #3 (#12)\n\n(#4)",
        ] {
            assert_eq!(number(subject), Some(12), "{subject}");
        }
        for subject in ["Follow up on #12", "Revert \"Add x (#12)\"", "Merge the lists, see #12"] {
            assert_eq!(number(subject), None, "{subject}");
        }
    }
}

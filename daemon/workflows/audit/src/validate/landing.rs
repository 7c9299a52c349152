//! Finds the commit with which a pull request reached HEAD's history, and those that cite it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

use docket_core::git::history::{Commit, History};
use docket_reviews::pull::closing::{self, Closed};
use docket_reviews::pull::{Pull, Related, references};
use docket_text::TermSet;
use jiff::Timestamp;
use regex::Regex;

use super::asks::subject_terms;
use super::reverts::{Reverts, without_reverted_parts};

/// GitHub's merge and squash subjects, and those of common merge scripts and bots.
static MERGE_SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i-u)^(?:auto |rollup )?merge (?:pull request |pr |of )?(?:[\w.-]+/[\w.-]+)?#(\d+)\b|\(#(\d+)\)\s*$";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Copy)]
pub enum Landing<'a> {
    Known(&'a Commit),
    /// GitHub names a merge commit, and HEAD's history has neither it nor a stand-in.
    Missing,
    /// Nothing says which commit it was, so dates must do.
    Unrecorded,
}

/// Commits by the pull requests that their messages name.
pub struct Merges<'a> {
    history: &'a History,
    merging: HashMap<u64, Vec<&'a Commit>>,
    citing: HashMap<u64, Vec<&'a Commit>>,
    /// Those that say `Fixes ID`, newest first.
    pub closing: Vec<(Vec<Closed>, &'a Commit)>,
    reverts: Reverts<'a>,
    terms: RefCell<HashMap<String, Rc<TermSet>>>,
}

/// The pull request that a commit's subject says it merged.
pub fn merged_number(commit: &Commit) -> Option<u64> {
    let found = MERGE_SUBJECT.captures(commit.subject())?;
    found.get(1).or(found.get(2))?.as_str().parse().ok()
}

impl<'a> Merges<'a> {
    pub fn of(history: &'a History) -> Self {
        let (mut merging, mut citing) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for commit in history.commits.iter().rev() {
            let merged = merged_number(commit);
            if let Some(number) = merged {
                merging.entry(number).or_default().push(commit);
            }
            for reference in references::find(&commit.message, None) {
                let commits = citing.entry(reference.number).or_default();
                if merged != Some(reference.number)
                    && commits.last().is_none_or(|last: &&Commit| last.oid != commit.oid)
                {
                    commits.push(commit);
                }
            }
        }
        let closes = |commit: &Commit| closing::find(&without_reverted_parts(&commit.message));
        let closing = history.commits.iter().map(|commit| (closes(commit), commit));
        let closing = closing.filter(|(closed, _)| !closed.is_empty()).collect();
        let (reverts, terms) = (Reverts::of(history), RefCell::default());
        Self { history, merging, citing, closing, reverts, terms }
    }

    pub fn landing(&self, pull: &Pull) -> Landing<'a> {
        match self.find(pull.number, pull.merge_commit.as_deref(), pull.merged_at) {
            Some(commit) => Landing::Known(commit),
            None if pull.merge_commit.is_some() => Landing::Missing,
            None => Landing::Unrecorded,
        }
    }

    pub fn landing_of_related(&self, other: &Related) -> Option<&'a Commit> {
        self.find(other.number, other.merge_commit.as_deref(), other.merged_at)
    }

    /// By the recorded commit, or by subject where a script or a rewrite made another.
    pub fn find(
        &self,
        number: u64,
        recorded: Option<&str>,
        at: Option<Timestamp>,
    ) -> Option<&'a Commit> {
        // Vendored history can hold another project's pull request of the same number.
        let distance = |commit: &&Commit| at.map(|at| commit.time.duration_since(at).abs());
        let by_subject = || self.merging.get(&number)?.iter().copied().min_by_key(distance);
        recorded.and_then(|oid| self.history.find(oid)).or_else(by_subject)
    }

    /// The telling words of a title, worked out once for all the cases that ask.
    pub fn terms_of(&self, title: &str) -> Rc<TermSet> {
        let known = self.terms.borrow().get(title).cloned();
        known.unwrap_or_else(|| {
            self.terms
                .borrow_mut()
                .entry(title.into())
                .or_insert(Rc::new(subject_terms(title)))
                .clone()
        })
    }

    /// The commit that took back `oid`, or the merge that brought it in.
    pub fn undoer(&self, oid: &str) -> Option<&'a Commit> {
        let merge = self.history.find(oid).map(|commit| self.history.step(commit.step));
        self.reverts.reverter(oid).or_else(|| self.reverts.reverter(&merge?.oid))
    }

    /// Those that name `number` of the repository of `pull`, oldest first.
    pub fn citing(&self, number: u64, pull: &Pull) -> Vec<&'a Commit> {
        let is_ours = |commit: &&Commit| {
            references::find(&commit.message, pull.repository())
                .iter()
                .any(|it| it.number == number)
        };
        self.citing.get(&number).into_iter().flatten().copied().filter(is_ours).collect()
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

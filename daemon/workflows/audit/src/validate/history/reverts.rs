//! Which commits were taken back.
//!
//! A rebase or a squash leaves a revert naming an id that is gone, so its subject counts too.

use std::borrow::Cow;

use docket_core::git::history::Commit;

use super::marks::SHORT_ID;
use super::{History, Mark};

impl History<'_> {
    /// The commit that took back `oid`, or the merge that brought it in.
    pub fn undoer(&self, oid: &str) -> Option<&Commit> {
        let commit = self.find(oid)?;
        self.standing_revert(commit).or_else(|| self.standing_revert(self.step(commit.step)))
    }

    /// The commit that took it back, unless that was taken back in turn.
    fn standing_revert(&self, commit: &Commit) -> Option<&Commit> {
        let chain: Vec<_> =
            std::iter::successors(self.last_revert(commit), |it| self.last_revert(it)).collect();
        chain.last().copied().filter(|_| chain.len() % 2 == 1)
    }

    fn last_revert(&self, commit: &Commit) -> Option<&Commit> {
        let by_id = self.marked(Mark::RevertsId(commit.oid.get(..SHORT_ID)?));
        let by_title = self.marked(Mark::RevertsTitle(without_number(commit.subject())));
        let later = by_id.chain(by_title).filter(|it| it.position > commit.position);
        let reverts =
            later.filter(|it| self.reverted_by(it).iter().any(|it| it.position == commit.position));
        reverts.max_by_key(|it| it.position)
    }

    fn reverted_by(&self, revert: &Commit) -> Vec<&Commit> {
        let mut reverted: Vec<_> = reverted_ids(revert).filter_map(|oid| self.find(oid)).collect();
        if let Some(title) = reverted_title(revert.subject()).filter(|_| reverted.is_empty()) {
            let earlier = self
                .marked(Mark::Titled(without_number(title)))
                .filter(|it| it.position < revert.position);
            reverted.extend(
                earlier
                    .filter(|it| [it.subject(), without_number(it.subject())].contains(&title))
                    .last(),
            );
        }
        reverted
    }
}

pub fn reverted_ids(commit: &Commit) -> impl Iterator<Item = &str> {
    let mentions = commit.message.split("This reverts commit ").skip(1);
    mentions.filter_map(|rest| rest.split(|c: char| !c.is_ascii_hexdigit()).next())
}

/// A squash lists its commits. This is its message without those that a later one of them reverts.
pub fn without_reverted_parts(message: &str) -> Cow<'_, str> {
    if !message.contains("\n* Revert \"") {
        return message.into();
    }
    let parts: Vec<_> = message.split("\n* ").collect();
    let subjects: Vec<_> =
        parts.iter().map(|part| part.lines().next().unwrap_or_default()).collect();
    let is_reverted = |at: usize| {
        subjects[at + 1..].iter().any(|later| reverted_title(later) == Some(subjects[at]))
    };
    let kept = (0..parts.len()).filter(|&at| !is_reverted(at));
    kept.map(|at| parts[at]).collect::<Vec<_>>().join("\n* ").into()
}

pub fn reverted_title(subject: &str) -> Option<&str> {
    without_number(subject).strip_prefix("Revert \"")?.strip_suffix('"')
}

/// GitHub ends the subject of a squash with the pull request's number.
pub fn without_number(subject: &str) -> &str {
    let split = subject.strip_suffix(')').and_then(|it| it.rsplit_once(" (#"));
    split.filter(|(_, number)| number.parse::<u64>().is_ok()).map_or(subject, |(title, _)| title)
}

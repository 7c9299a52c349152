//! Which commits were taken back.
//!
//! A rebase or a squash leaves a revert naming an id that is gone, so its subject counts too.

use std::borrow::Cow;
use std::collections::HashMap;

use docket_core::git::history::{Commit, History};

/// By the id of the commit that they revert.
pub struct Reverts<'a>(HashMap<&'a str, &'a Commit>);

impl<'a> Reverts<'a> {
    pub fn of(history: &'a History) -> Self {
        let mut all = HashMap::new();
        for (position, commit) in history.commits.iter().enumerate().rev() {
            let mentions = commit.message.split("This reverts commit ").skip(1);
            let named =
                mentions.filter_map(|rest| rest.split(|c: char| !c.is_ascii_hexdigit()).next());
            let mut reverted: Vec<_> = named.filter_map(|oid| history.find(oid)).collect();
            if let Some(title) = reverted_title(commit.subject()).filter(|_| reverted.is_empty()) {
                let mut earlier = history.commits[position + 1..].iter();
                reverted.extend(
                    earlier
                        .find(|it| [it.subject(), without_number(it.subject())].contains(&title)),
                );
            }
            all.extend(reverted.into_iter().map(|it| (it.oid.as_str(), commit)));
        }
        Self(all)
    }

    /// The commit that took `oid` back, unless that was taken back in turn.
    pub fn reverter(&self, oid: &str) -> Option<&'a Commit> {
        let chain = std::iter::successors(self.0.get(oid), |it| self.0.get(it.oid.as_str()));
        let chain: Vec<_> = chain.take(self.0.len()).collect();
        chain.last().filter(|_| chain.len() % 2 == 1).map(|&&commit| commit)
    }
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

fn reverted_title(subject: &str) -> Option<&str> {
    without_number(subject).strip_prefix("Revert \"")?.strip_suffix('"')
}

/// GitHub ends the subject of a squash with the pull request's number.
fn without_number(subject: &str) -> &str {
    let split = subject.strip_suffix(')').and_then(|it| it.rsplit_once(" (#"));
    split.filter(|(_, number)| number.parse::<u64>().is_ok()).map_or(subject, |(title, _)| title)
}

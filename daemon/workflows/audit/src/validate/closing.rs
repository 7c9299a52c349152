//! The commits and pull requests in HEAD that say `Fixes ID` of a finding.

use docket_core::git::history::Commit;
use docket_reviews::pull::Pull;
use docket_reviews::pull::closing::{self, Closed};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Case;
use super::facts::Facts;
use super::history::History;
use crate::candidate::Candidate;

/// A merged pull request whose description closes findings, or names a finding's ticket.
#[derive(Serialize)]
pub struct Closer {
    number: u64,
    title: String,
    author: Option<String>,
    merged_at: Option<Timestamp>,
    merge_commit: Option<String>,
    description: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Closing {
    pub commit: String,
    pub who: String,
    pub when: Timestamp,
    /// The commit's subject, or the pull request's number and title.
    pub title: String,
    /// The commit that took it back.
    pub reverted_by: Option<String>,
}

impl From<Pull> for Closer {
    fn from(Pull { number, title, author, merged_at, merge_commit, body, .. }: Pull) -> Self {
        Self { number, title, author, merged_at, merge_commit, description: body }
    }
}

impl Closer {
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    pub fn landing<'a>(&self, history: &'a History<'_>) -> Option<&'a Commit> {
        history.merge_of(self.number, self.merge_commit.as_deref(), self.merged_at)
    }

    /// What a commit that merges it holds: its id, or its number.
    pub fn traces(&self) -> (u64, Option<&String>) {
        (self.number, self.merge_commit.as_ref())
    }
}

pub fn all(facts: &Facts<'_>) -> Vec<Closing> {
    let closing = |commit: &Commit, who: &str, title: String| Closing {
        commit: commit.oid.clone(),
        who: who.into(),
        when: commit.time,
        title,
        reverted_by: facts.history.undoer(&commit.oid).map(|it| it.oid.clone()),
    };
    let commits = facts.history.closing(facts.case.ids(), facts.case.pull.number).into_iter();
    let commits = commits.filter(|(closed, _)| names(closed, facts.case));
    let commits =
        commits.map(|(_, commit)| closing(commit, &commit.author, commit.subject().into()));
    let pulls = facts.case.closers.iter().filter_map(|it| {
        let commit = it.landing(facts.history)?;
        let who = it.author.as_ref().unwrap_or(&commit.author);
        names(&closing::find(&it.description), facts.case)
            .then(|| closing(commit, who, format!("#{} {}", it.number, it.title)))
    });
    commits.chain(pulls).collect()
}

fn names(closed: &[Closed], case: Case<'_>) -> bool {
    closed.iter().any(|closed| match closed {
        Closed::Id(id) => case.ids().any(|own| own == *id),
        // A link to a review that holds several findings does not say which.
        Closed::Link { pull, comment } => {
            let shares_it = |other: &&Candidate| {
                other.origins().any(|origin| origin.spot.comment_id() == Some(*comment))
            };
            *pull == case.pull.number
                && case.comment_ids().contains(comment)
                && case.siblings.iter().filter(shares_it).count() <= 1
        }
    })
}

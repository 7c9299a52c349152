//! A pull request and its conversation, as plain values.
//!
//! The index stores these types as they are: changing one needs a new schema version.

pub mod closing;
pub mod filing;
mod past;
pub mod references;
pub mod shape;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::filing::Filing;
pub use self::past::Past;

/// Starts a reply that records what an audit made of its thread.
pub const MARKER_PREFIX: &str = "[AUDIT]";
/// Starts docket's own comment on a pull request. Only this much of it is kept, so that what it
/// lists is never read as said.
pub const CHECK_TAG: &str = "<!-- docket check -->";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pull {
    pub number: u64,
    pub title: String,
    pub body: String,
    pub url: Option<String>,
    pub author: Option<String>,
    pub state: State,
    pub updated_at: Timestamp,
    pub merged_at: Option<Timestamp>,
    pub merge_commit: Option<String>,
    /// The branch that it targets.
    pub base: Option<String>,
    pub threads: Vec<Thread>,
    /// Submitted reviews that have a body.
    pub reviews: Vec<Review>,
    pub comments: Vec<Comment>,
    /// What a snapshot said of other pull requests and issues. Empty for synced data.
    pub related: Vec<Related>,
    // These are stored in tables of their own, so that the released record stays as it is.
    #[serde(skip)]
    pub late_edit: Option<LateEdit>,
    #[serde(skip)]
    pub past: Past,
}

/// A change after the merge to a description that closes findings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LateEdit {
    /// None for a deleted account.
    pub editor: Option<String>,
    pub is_by_the_team: bool,
}

impl Pull {
    /// Thread comments, review bodies and conversation comments.
    pub fn all_comments(&self) -> impl Iterator<Item = &Comment> {
        let in_threads = self.threads.iter().flat_map(|thread| &thread.comments);
        in_threads.chain(self.reviews.iter().map(|review| &review.comment)).chain(&self.comments)
    }

    /// The description as a comment by the author, as of the merge.
    pub fn description(&self) -> Comment {
        Comment {
            author: self.author.clone(),
            body: self.body.clone(),
            created_at: self.merged_at.unwrap_or(self.updated_at),
            url: self.url.clone(),
            ..Comment::default()
        }
    }

    /// Whether it is merged, and its description says `Fixes ID`.
    pub(crate) fn closes_findings(&self) -> bool {
        self.state == State::Merged && !closing::find(&self.body).is_empty()
    }

    /// Its author can edit a merged description at will, and must not so close a finding.
    pub fn has_trusted_description(&self, trusted: &[String]) -> bool {
        self.late_edit.as_ref().is_none_or(|edit| {
            edit.is_by_the_team || edit.editor.as_ref().is_some_and(|it| is_one_of(it, trusted))
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum State {
    #[default]
    Open,
    Merged,
    Closed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    pub node_id: Option<String>,
    /// Some archives do not record this.
    pub is_resolved: Option<bool>,
    pub is_outdated: Option<bool>,
    pub anchor: Anchor,
    /// Never empty, and the first one has an id.
    pub comments: Vec<Comment>,
}

impl Thread {
    /// The id of the first comment, by which GitHub's REST API and web pages name the thread.
    pub fn id(&self) -> u64 {
        self.comments.first().and_then(|comment| comment.id).unwrap_or_default()
    }
}

/// The place in the code that a comment is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub path: String,
    /// The line in the pull request's last version; none once the comment is outdated.
    pub line: Option<u32>,
    pub original_line: Option<u32>,
    pub original_start_line: Option<u32>,
    pub original_commit: Option<String>,
    /// The diff as reviewed. Its last line is the commented one.
    pub diff_hunk: String,
}

impl Anchor {
    /// How many commented lines come before the last one.
    pub fn reach(&self) -> usize {
        let span = self.original_line.zip(self.original_start_line);
        span.map_or(0, |(last, first)| last.saturating_sub(first) as usize)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub id: Option<u64>,
    /// The login, ending in `[bot]` where GitHub says it is one. None for a deleted account.
    pub author: Option<String>,
    /// GitHub's `authorAssociation`, such as `MEMBER`.
    pub association: Option<String>,
    /// Written by the user whose token fetched it.
    pub by_viewer: bool,
    pub body: String,
    pub created_at: Timestamp,
    pub url: Option<String>,
}

/// Whether `login` is among `logins`, in any letter case and with or without `[bot]`.
pub fn is_one_of(login: &str, logins: &[String]) -> bool {
    let plain = login.trim_end_matches("[bot]");
    logins.iter().any(|other| other.trim_end_matches("[bot]").eq_ignore_ascii_case(plain))
}

impl Comment {
    /// Written by the user, by someone with a role in the repository, or by its own workflows.
    pub fn is_by_the_team(&self) -> bool {
        self.by_viewer
            || matches!(self.association.as_deref(), Some("OWNER" | "MEMBER" | "COLLABORATOR"))
            || self.author.as_deref() == Some("github-actions[bot]")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// GitHub's review state, such as `COMMENTED` or `APPROVED`.
    pub state: String,
    pub comment: Comment,
}

/// An issue, reduced to what tells whether a ticket is done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Issue {
    pub number: u64,
    pub title: String,
    pub url: Option<String>,
    pub state: State,
    /// Why it was closed, such as `COMPLETED` or `NOT_PLANNED`.
    pub state_reason: Option<String>,
    pub updated_at: Timestamp,
    /// The finding that it says it was filed for.
    pub filing: Option<Filing>,
}

/// The `state_reason` of an issue that was deleted, or transferred to another repository.
pub const GONE: &str = "GONE";

/// Another pull request or issue that a pull request names, or is named by.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Related {
    pub number: u64,
    pub is_issue: bool,
    pub title: String,
    pub url: Option<String>,
    pub state: State,
    pub state_reason: Option<String>,
    pub merged_at: Option<Timestamp>,
    pub merge_commit: Option<String>,
    /// Its title and description, if they name the pull request in question; else empty.
    pub citing_text: String,
    pub filing: Option<Filing>,
}

impl From<Pull> for Related {
    fn from(pull: Pull) -> Self {
        let Pull { number, title, url, state, merged_at, merge_commit, .. } = pull;
        Self { number, title, url, state, merged_at, merge_commit, ..Self::default() }
    }
}

impl From<Issue> for Related {
    fn from(issue: Issue) -> Self {
        let Issue { number, title, url, state, state_reason, filing, .. } = issue;

        Self { number, is_issue: true, title, url, state, state_reason, filing, ..Self::default() }
    }
}

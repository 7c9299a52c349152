//! Pull requests in the shape of GitHub's GraphQL API, which snapshots share.
//!
//! Reading is tolerant: nearly every value may be null or absent, and unknown keys are ignored.

mod late_edit;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{
    Anchor, CHECK_TAG, Comment, Issue, LateEdit, Pull, Related, Review, State, Thread, filing,
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullNode {
    pub number: u64,
    title: Option<String>,
    body: Option<String>,
    url: Option<String>,
    author: Option<Actor>,
    state: Option<State>,
    updated_at: Option<Time>,
    merged_at: Option<Time>,
    merge_commit: Option<Commit>,
    base_ref_name: Option<String>,
    // These five tell of a late edit. An export holds what they came to, as `docket_late_edit`.
    #[serde(skip_serializing)]
    last_edited_at: Option<Time>,
    #[serde(skip_serializing)]
    editor: Option<Actor>,
    #[serde(skip_serializing)]
    merged_by: Option<Actor>,
    #[serde(skip_serializing)]
    author_association: Option<String>,
    #[serde(skip_serializing)]
    viewer_did_author: Option<bool>,
    #[serde(default)]
    pub reviews: Connection<CommentNode>,
    #[serde(default)]
    pub comments: Connection<CommentNode>,
    /// Required, so that some other JSON file never reads as a pull request without debt.
    pub review_threads: Connection<ThreadNode>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    docket_related: Vec<Related>,
    #[serde(skip_serializing_if = "Option::is_none")]
    docket_late_edit: Option<LateEdit>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ThreadNode {
    pub id: Option<String>,
    is_resolved: Option<bool>,
    is_outdated: Option<bool>,
    /// The first comment's place. Sync asks for it apart, or every reply would repeat the diff.
    #[serde(default, skip_serializing)]
    opening: Connection<CommentPosition>,
    pub comments: Connection<CommentNode>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IssueNode {
    number: u64,
    title: String,
    state: State,
    state_reason: Option<String>,
    pub updated_at: Timestamp,
    #[serde(flatten)]
    description: CommentNode,
}

/// A thread comment, a review or a conversation comment.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CommentNode {
    database_id: Option<Id>,
    #[serde(skip_serializing)]
    full_database_id: Option<Id>,
    author: Option<Actor>,
    author_association: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    viewer_did_author: Option<bool>,
    body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    created_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    submitted_at: Option<Time>,
    url: Option<String>,
    #[serde(flatten)]
    place: CommentPosition,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentPosition {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original_start_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original_commit: Option<Commit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff_hunk: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Connection<T> {
    #[serde(default)]
    page_info: PageInfo,
    #[serde(skip_serializing)]
    total_count: Option<usize>,
    nodes: Vec<Option<T>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageInfo {
    pub has_next_page: bool,
    pub end_cursor: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Actor {
    login: String,
    #[serde(rename = "__typename", skip_serializing)]
    kind: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Commit {
    oid: String,
}

/// A database id, which GitHub sends as a number or, past 32 bits, as a string.
#[derive(Clone, Copy, Debug, Serialize)]
struct Id(u64);

/// A time in ISO 8601. Without an offset it is UTC, as all of GitHub's times are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Time(pub Timestamp);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let id = value.as_u64().or_else(|| value.as_str()?.trim().parse().ok());
        id.map(Self).ok_or_else(|| de::Error::custom(format!("{value} is not a comment id")))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let in_utc = |_| TimeZone::UTC.to_timestamp(text.trim().parse::<DateTime>()?);
        text.trim().parse().or_else(in_utc).map(Self).map_err(|_| {
            de::Error::custom(format!("{text:?} is not a time like 2026-05-02T10:00:00Z"))
        })
    }
}

impl<T> Default for Connection<T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<T> FromIterator<T> for Connection<T> {
    fn from_iter<I: IntoIterator<Item = T>>(nodes: I) -> Self {
        Self {
            page_info: PageInfo::default(),
            total_count: None,
            nodes: nodes.into_iter().map(Some).collect(),
        }
    }
}

impl<T> Connection<T> {
    pub fn has_more(&self) -> bool {
        self.page_info.has_next_page
    }

    fn is_cut_short(&self) -> bool {
        self.has_more() || self.total_count.is_some_and(|total| total > self.nodes.len())
    }

    pub fn end_cursor(&self) -> Option<&str> {
        self.page_info.end_cursor.as_deref()
    }

    pub fn append(&mut self, page: Self) {
        self.nodes.extend(page.nodes);
        self.page_info = page.page_info;
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.nodes.iter_mut().flatten()
    }

    fn into_nodes(self) -> impl Iterator<Item = T> {
        self.nodes.into_iter().flatten()
    }
}

impl PullNode {
    /// Whether one of its lists stops before its end.
    pub fn is_truncated(&self) -> bool {
        let is_empty =
            |it: &ThreadNode| it.comments.nodes.is_empty() && it.comments.total_count.is_none();
        self.review_threads.is_cut_short()
            || self.review_threads.nodes.iter().flatten().any(is_empty)
            || self.comment_lists().any(Connection::is_cut_short)
    }

    /// Whether a comment has no `body`, which GitHub gives for all, if only an empty one.
    pub fn lacks_text(&self) -> bool {
        self.comment_lists()
            .flat_map(|list| list.nodes.iter().flatten())
            .any(|it| it.body.is_none())
    }

    fn comment_lists(&self) -> impl Iterator<Item = &Connection<CommentNode>> {
        let of_threads = self.review_threads.nodes.iter().flatten().map(|it| &it.comments);
        of_threads.chain([&self.reviews, &self.comments])
    }
}

impl Actor {
    /// Spells a bot as REST does, since GraphQL drops the suffix.
    fn into_login(self) -> String {
        let needs_suffix = self.kind.as_deref() == Some("Bot") && !self.login.ends_with("[bot]");
        if needs_suffix { self.login + "[bot]" } else { self.login }
    }

    fn named(login: &Option<String>) -> Option<Self> {
        login.clone().map(|login| Self { login, kind: None })
    }
}

impl CommentNode {
    /// A draft is visible to its author alone, so it has not been said yet.
    fn is_published(&self) -> bool {
        self.state.as_deref() != Some("PENDING")
    }

    fn into_comment(self) -> Comment {
        Comment {
            id: self.full_database_id.or(self.database_id).map(|id| id.0),
            author: self.author.map(Actor::into_login),
            association: self.author_association,
            by_viewer: self.viewer_did_author.unwrap_or_default(),
            body: self.body.unwrap_or_default(),
            created_at: self.submitted_at.or(self.created_at).map(|at| at.0).unwrap_or_default(),
            url: self.url,
        }
    }

    fn of(comment: &Comment) -> Self {
        Self {
            database_id: comment.id.map(Id),
            author: Actor::named(&comment.author),
            author_association: comment.association.clone(),
            viewer_did_author: comment.by_viewer.then_some(true),
            body: Some(comment.body.clone()),
            created_at: Some(Time(comment.created_at)),
            url: comment.url.clone(),
            ..Self::default()
        }
    }
}

impl Connection<CommentNode> {
    pub fn into_published(self) -> Vec<Comment> {
        self.into_nodes().filter(CommentNode::is_published).map(CommentNode::into_comment).collect()
    }
}

impl From<IssueNode> for Issue {
    fn from(node: IssueNode) -> Self {
        let IssueNode { number, title, state, state_reason, updated_at, description } = node;
        let description = description.into_comment();
        let filing = filing::read(&description);
        Self { number, title, url: description.url, state, state_reason, updated_at, filing }
    }
}

impl ThreadNode {
    fn into_thread(self) -> Option<Thread> {
        let nodes: Vec<_> = self.comments.into_nodes().filter(CommentNode::is_published).collect();
        let first = nodes.first()?;
        let place = self.opening.into_nodes().next().unwrap_or_else(|| first.place.clone());
        Some(Thread {
            node_id: self.id,
            is_resolved: self.is_resolved,
            is_outdated: self.is_outdated,
            anchor: Anchor {
                path: place.path.unwrap_or_default(),
                line: place.line,
                original_line: place.original_line,
                original_start_line: place.original_start_line,
                original_commit: place.original_commit.map(|commit| commit.oid),
                diff_hunk: place.diff_hunk.unwrap_or_default(),
            },
            comments: nodes.into_iter().map(CommentNode::into_comment).collect(),
        })
    }

    fn of(thread: &Thread) -> Self {
        let anchor = &thread.anchor;
        let comments = thread.comments.iter().enumerate().map(|(position, comment)| {
            let place = CommentPosition {
                path: Some(anchor.path.clone()),
                line: anchor.line,
                original_line: anchor.original_line,
                original_start_line: anchor.original_start_line,
                original_commit: anchor.original_commit.clone().map(|oid| Commit { oid }),
                diff_hunk: (position == 0).then(|| anchor.diff_hunk.clone()),
            };
            CommentNode { place, ..CommentNode::of(comment) }
        });
        Self {
            id: thread.node_id.clone(),
            is_resolved: thread.is_resolved,
            is_outdated: thread.is_outdated,
            opening: Connection::default(),
            comments: comments.collect(),
        }
    }
}

impl TryFrom<PullNode> for Pull {
    type Error = String;

    fn try_from(node: PullNode) -> Result<Self, String> {
        let late_edit = node.edit_since_merge().or(node.docket_late_edit);
        let threads: Vec<_> =
            node.review_threads.into_nodes().filter_map(ThreadNode::into_thread).collect();
        if let Some(position) = threads.iter().position(|thread| thread.id() == 0) {
            return Err(format!("the first comment of thread {} has no databaseId", position + 1));
        }
        let has_text = |review: &Review| !review.comment.body.trim().is_empty();
        let reviews =
            node.reviews.into_nodes().filter(CommentNode::is_published).map(|mut review| Review {
                state: review.state.take().unwrap_or_default(),
                comment: review.into_comment(),
            });
        let merged_at = node.merged_at.map(|at| at.0);
        let mut pull = Self {
            number: node.number,
            title: node.title.unwrap_or_default(),
            body: node.body.unwrap_or_default(),
            url: node.url,
            author: node.author.map(Actor::into_login),
            state: merged_at.map(|_| State::Merged).or(node.state).unwrap_or_default(),
            updated_at: Timestamp::default(),
            merged_at,
            merge_commit: node.merge_commit.map(|commit| commit.oid),
            base: node.base_ref_name,
            threads,
            reviews: reviews.filter(has_text).collect(),
            comments: node.comments.into_nodes().map(CommentNode::into_comment).collect(),
            related: node.docket_related,
            ..Self::default()
        };
        for own in pull.comments.iter_mut().filter(|it| it.body.starts_with(CHECK_TAG)) {
            own.body = CHECK_TAG.into();
        }
        pull.late_edit = late_edit.filter(|_| pull.closes_findings());
        let last_word = pull.all_comments().map(|comment| comment.created_at).max();
        pull.updated_at =
            node.updated_at.map(|at| at.0).or(last_word.max(merged_at)).unwrap_or_default();
        Ok(pull)
    }
}

impl From<&Pull> for PullNode {
    fn from(pull: &Pull) -> Self {
        let reviews = pull.reviews.iter().map(|review| CommentNode {
            state: Some(review.state.clone()),
            created_at: None,
            submitted_at: Some(Time(review.comment.created_at)),
            ..CommentNode::of(&review.comment)
        });
        Self {
            number: pull.number,
            title: Some(pull.title.clone()),
            body: Some(pull.body.clone()),
            url: pull.url.clone(),
            author: Actor::named(&pull.author),
            state: Some(pull.state),
            updated_at: Some(Time(pull.updated_at)),
            merged_at: pull.merged_at.map(Time),
            merge_commit: pull.merge_commit.clone().map(|oid| Commit { oid }),
            base_ref_name: pull.base.clone(),
            last_edited_at: None,
            editor: None,
            merged_by: None,
            author_association: None,
            viewer_did_author: None,
            reviews: reviews.collect(),
            comments: pull.comments.iter().map(CommentNode::of).collect(),
            review_threads: pull.threads.iter().map(ThreadNode::of).collect(),
            docket_related: pull.related.clone(),
            docket_late_edit: pull.late_edit.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    pub(super) fn read(value: Value) -> Result<Pull, String> {
        serde_json::from_value::<PullNode>(value).map_err(|error| error.to_string())?.try_into()
    }

    fn with_comments(comments: Value) -> Value {
        json!({"number": 7, "mergedAt": "2026-05-02T10:00:00Z",
               "reviewThreads": {"nodes": [null, {"comments": {"nodes": comments}}]}})
    }

    #[test]
    fn ids_may_be_large_numbers_or_strings() {
        let comments = json!([{"databaseId": 5_000_000_000_u64}, {"fullDatabaseId": "5000000001"}]);
        let pull = read(with_comments(comments)).unwrap();
        let ids: Vec<_> = pull.threads[0].comments.iter().map(|comment| comment.id).collect();
        assert_eq!(ids, [Some(5_000_000_000), Some(5_000_000_001)]);
    }

    #[test]
    fn drafts_are_left_out() {
        let comments = json!([{"databaseId": 1}, {"databaseId": 2, "state": "PENDING"}]);
        assert_eq!(read(with_comments(comments)).unwrap().threads[0].comments.len(), 1);
        let only_draft = json!([{"databaseId": 2, "state": "PENDING"}]);
        assert_eq!(read(with_comments(only_draft)).unwrap().threads, []);
    }

    #[test]
    fn a_thread_without_an_id_is_refused() {
        let error = read(with_comments(json!([{"body": "x"}]))).unwrap_err();
        assert_eq!(error, "the first comment of thread 1 has no databaseId");
    }

    #[test]
    fn times_without_an_offset_are_utc() {
        for spelling in ["2026-05-03 08:00:00", "2026-05-03T10:00:00+02:00", "2026-05-03T08:00Z"] {
            let pull = read(with_comments(json!([{"databaseId": 1, "createdAt": spelling}])));
            assert_eq!(pull.unwrap().updated_at.to_string(), "2026-05-03T08:00:00Z");
        }
    }

    #[test]
    fn writing_then_reading_changes_nothing() {
        let mut source = with_comments(json!([
            {"databaseId": 1, "author": {"login": "lint", "__typename": "Bot"}, "path": "a.rs",
             "originalLine": 3, "diffHunk": "@@ -1 +1 @@\n+a", "originalCommit": {"oid": "abc"}},
            {"databaseId": 2, "author": null, "viewerDidAuthor": true, "body": "Later."},
        ]));
        source["reviews"] = json!({"nodes": [{"state": "APPROVED", "body": "Fine.", "submittedAt": "2026-05-01T00:00:00Z"}]});
        let pull = read(source).unwrap();
        assert_eq!(pull.threads[0].comments[0].author.as_deref(), Some("lint[bot]"));
        assert_eq!(read(serde_json::to_value(PullNode::from(&pull)).unwrap()).unwrap(), pull);
    }
}

//! Builds pull requests for the mock GitHub and for snapshots.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{REPOSITORY, days_ago};

/// Who says what.
pub type Conversation<'a> = &'a [(&'a str, &'a str)];

pub const DEFERRAL: Conversation<'static> = &[
    ("reviewer", "The queue has no bound, so a slow server makes it run out of memory."),
    ("author", "Agreed, I'll cap it in a follow-up."),
];

/// GraphQL's fields, with each connection as a plain array.
///
/// Comments get the ids `100 * number + 1` and up, in the order in which they are added.
#[derive(Clone)]
pub struct Pull {
    pub fields: Value,
    last_id: u64,
}

impl Pull {
    pub fn open(number: u64) -> Self {
        let fields = json!({
            "number": number, "title": format!("Change {number}"), "body": "", "state": "OPEN",
            "url": format!("https://github.com/{REPOSITORY}/pull/{number}"), "author": actor("author"),
            "updatedAt": days_ago(2), "mergedAt": null, "mergeCommit": null, "baseRefName": "main",
            "headRefName": format!("topic-{number}"), "headRefOid": "e".repeat(40), "baseRefOid": "b".repeat(40),
            "authorAssociation": "MEMBER", "viewerDidAuthor": false,
            "lastEditedAt": null, "editor": null, "mergedBy": null,
            "reviewThreads": [], "reviews": [], "comments": [],
        });
        Self { fields, last_id: 100 * number }
    }

    pub fn merged(number: u64, commit: &str) -> Self {
        Self::open(number)
            .with("state", "MERGED")
            .with("mergedAt", json!(days_ago(2)))
            .with("mergedBy", actor("maintainer"))
            .with("mergeCommit", json!({"oid": commit}))
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields[key] = value.into();
        self
    }

    pub fn described(self, description: &str) -> Self {
        self.with("body", description)
    }

    /// `login` becomes its author too, since GitHub tells the association of no other editor.
    pub fn edited_after_merge(self, login: &str, association: &str) -> Self {
        self.with("author", actor(login))
            .with("authorAssociation", association)
            .edited_after_merge_by(login)
    }

    /// Edited just now. The author stays, so another `login` is an app or has write access.
    pub fn edited_after_merge_by(self, login: &str) -> Self {
        let now = Timestamp::now();
        self.with("editor", actor(login)).with("lastEditedAt", json!(now)).updated(now)
    }

    /// Merged and last touched this long ago. Call it before adding comments.
    pub fn aged(self, days: i64) -> Self {
        let merged_at = (self.fields["state"] == "MERGED").then(|| days_ago(days));
        self.with("mergedAt", json!(merged_at)).updated(days_ago(days))
    }

    /// Comments added from here on are written at this time.
    pub fn updated(self, time: Timestamp) -> Self {
        self.with("updatedAt", json!(time))
    }

    /// Adds a thread on the line of `text` that holds `on`.
    pub fn thread(
        mut self,
        path: &str,
        text: &str,
        on: &str,
        conversation: Conversation<'_>,
    ) -> Self {
        let line = text.lines().position(|line| line.contains(on)).unwrap() + 1;
        let added: String = text.lines().take(line).map(|line| format!("\n+{line}")).collect();
        let place = json!({
            "path": path, "line": null, "originalLine": line, "originalStartLine": null,
            // As after a squash or a force-push, no clone has the reviewed commit.
            "originalCommit": {"oid": "0123456789012345678901234567890123456789"},
            "diffHunk": format!("@@ -0,0 +1,{} @@{added}", text.lines().count()),
        });
        let thread = json!({
            "id": format!("thread-{}-{}", self.fields["number"], self.last_id),
            "isResolved": false, "isOutdated": true, "place": place, "comments": [],
        });
        self.list("reviewThreads").push(thread);
        conversation.iter().fold(self, |pull, (author, body)| pull.reply(author, body))
    }

    /// Adds to the last thread.
    pub fn reply(mut self, author: &str, body: &str) -> Self {
        let mut comment = self.writing(author, body, "discussion_r", "SUBMITTED");
        let thread = self.last_thread();
        comment.as_object_mut().unwrap().extend(thread["place"].as_object().unwrap().clone());
        thread["comments"].as_array_mut().unwrap().push(comment);
        self
    }

    /// Sets a field of the last thread's last comment.
    pub fn reply_with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.last_thread()["comments"].as_array_mut().unwrap().last_mut().unwrap()[key] =
            value.into();
        self
    }

    pub fn resolved(mut self) -> Self {
        self.last_thread()["isResolved"] = true.into();
        self
    }

    pub fn review(mut self, author: &str, body: &str) -> Self {
        let review = self.writing(author, body, "pullrequestreview-", "COMMENTED");
        self.list("reviews").push(review);
        self
    }

    pub fn comment(mut self, author: &str, body: &str) -> Self {
        let comment = self.writing(author, body, "issuecomment-", "SUBMITTED");
        self.list("comments").push(comment);
        self
    }

    fn writing(&mut self, author: &str, body: &str, anchor: &str, state: &str) -> Value {
        self.last_id += 1;
        let (id, time) = (self.last_id, &self.fields["updatedAt"]);
        json!({
            "databaseId": id, "fullDatabaseId": id.to_string(), "author": actor(author), "body": body,
            "authorAssociation": if author == "stranger" { "NONE" } else { "MEMBER" },
            "viewerDidAuthor": false, "state": state, "createdAt": time, "submittedAt": time,
            "url": format!("{}#{anchor}{id}", self.fields["url"].as_str().unwrap()),
        })
    }

    fn list(&mut self, key: &str) -> &mut Vec<Value> {
        self.fields[key].as_array_mut().unwrap()
    }

    fn last_thread(&mut self) -> &mut Value {
        self.list("reviewThreads").last_mut().unwrap()
    }

    /// The pull request as a `pr_N.json` holds it.
    pub fn snapshot(&self) -> Value {
        fn with_connections(value: &Value) -> Value {
            match value {
                Value::Array(nodes) => {
                    json!({"nodes": nodes.iter().map(with_connections).collect::<Vec<_>>()})
                }
                Value::Object(fields) => {
                    fields.iter().map(|(key, value)| (key, with_connections(value))).collect()
                }
                other => other.clone(),
            }
        }
        with_connections(&self.fields)
    }
}

fn actor(login: &str) -> Value {
    let kind = if login.ends_with("[bot]") { "Bot" } else { "User" };
    json!({"__typename": kind, "login": login.trim_end_matches("[bot]")})
}

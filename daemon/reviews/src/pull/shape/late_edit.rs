//! Who edited a description after the merge, from the little that GitHub tells of it.

use super::{Actor, PullNode};
use crate::pull::{Comment, LateEdit, closing};

/// The login that GitHub shows for every deleted account.
const GHOST: &str = "ghost";

impl PullNode {
    /// Whether it matters who the last editor was.
    pub(crate) fn closes_by_a_late_edit(&self) -> bool {
        let closes = || !closing::find(self.body.as_deref().unwrap_or_default()).is_empty();
        self.merged_at.is_some() && self.edit_since_merge().is_some() && closes()
    }

    /// Anything but an actor leaves the editor unknown, and so untrusted.
    pub(crate) fn set_editor(&mut self, actor: Option<serde_json::Value>) {
        self.editor = actor.and_then(|actor| serde_json::from_value(actor).ok());
    }

    /// The description's last edit, unless that is known to have come before the merge.
    pub(super) fn edit_since_merge(&self) -> Option<LateEdit> {
        let edited_at = self.last_edited_at?.0;
        if self.merged_at.is_some_and(|merged_at| edited_at < merged_at.0) {
            return None;
        }
        let editor = self.editor.as_ref().filter(|editor| editor.login != GHOST);
        Some(LateEdit {
            editor: editor.cloned().map(Actor::into_login),
            is_by_the_team: editor.is_some_and(|editor| self.is_of_the_team(editor)),
        })
    }

    /// GitHub gives the author's association, but not an editor's.
    fn is_of_the_team(&self, editor: &Actor) -> bool {
        let login = editor.clone().into_login();
        let is_editor = |actor: &Actor| actor.clone().into_login() == login;
        let is_author = self.author.as_ref().map(is_editor);
        // Editing another's text takes write access. An app has that too, but may do as anyone asks.
        let has_write_access = is_author == Some(false) && editor.kind.as_deref() == Some("User");
        let has_merged = self.merged_by.as_ref().is_some_and(is_editor);

        let mut edit = Comment { author: Some(login), ..Comment::default() };
        if is_author == Some(true) {
            edit.association.clone_from(&self.author_association);
            edit.by_viewer = self.viewer_did_author.unwrap_or_default();
        }
        has_write_access || has_merged || edit.is_by_the_team()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::tests::read;
    use super::*;
    use crate::pull::Pull;

    /// A stranger's pull request, which they edited a second after the merge, but for `changes`.
    fn edited(changes: &Value) -> Pull {
        let mut source = json!({
            "number": 7, "body": "Fixes r101", "reviewThreads": {"nodes": []},
            "author": user("ana"), "authorAssociation": "CONTRIBUTOR", "viewerDidAuthor": false,
            "mergedAt": "2026-05-02T10:00:00Z", "mergedBy": user("bo"),
            "lastEditedAt": "2026-05-02T10:00:01Z", "editor": user("ana"),
        });
        source.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        read(source).unwrap()
    }

    fn user(login: &str) -> Value {
        json!({"__typename": "User", "login": login})
    }

    fn bot(login: &str) -> Value {
        json!({"__typename": "Bot", "login": login})
    }

    #[test]
    fn an_edit_is_late_only_on_a_merged_description_that_closes_something() {
        for changes in [
            json!({"lastEditedAt": null, "editor": null}),
            json!({"lastEditedAt": "2026-05-02T09:59:59Z"}),
            json!({"mergedAt": null, "state": "OPEN"}),
            json!({"body": "Fixes #12"}),
        ] {
            assert_eq!(edited(&changes).late_edit, None, "{changes}");
        }
    }

    #[test]
    fn a_late_edit_is_the_teams_only_where_that_is_certain() {
        for changes in [
            json!({"authorAssociation": "COLLABORATOR"}),
            json!({"viewerDidAuthor": true}),
            json!({"mergedBy": user("ana")}),
            json!({"editor": user("cy")}),
            json!({"editor": bot("github-actions")}),
            json!({"editor": bot("queue"), "mergedBy": bot("queue")}),
        ] {
            assert!(edited(&changes).late_edit.unwrap().is_by_the_team, "{changes}");
        }
        for changes in [
            json!({}),
            json!({"lastEditedAt": "2026-05-02T10:00:00Z"}),
            json!({"mergedAt": null, "state": "MERGED"}),
            json!({"editor": bot("summary"), "authorAssociation": "OWNER", "viewerDidAuthor": true}),
            json!({"editor": bot("bo")}),
            json!({"editor": {"login": "cy"}}),
            json!({"editor": null, "mergedBy": null, "authorAssociation": "OWNER"}),
            json!({"editor": user(GHOST), "mergedBy": user(GHOST)}),
            json!({"author": null}),
        ] {
            assert!(!edited(&changes).has_trusted_description(&[]), "{changes}");
        }
        let by_an_app = edited(&json!({"editor": bot("summary")}));
        assert!(by_an_app.has_trusted_description(&["Summary".into()]));
    }
}

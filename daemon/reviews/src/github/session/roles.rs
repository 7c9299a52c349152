//! Who is of the team. To an app's token, an organisation's private members look like outsiders.
//!
//! Only those are looked up whose word counts only if they are: they left a marker, filed an issue
//! with docket's tag, or edited a merged description that closes a finding.

use docket_proto::{ErrorCode, Result};
use serde::Deserialize;

use super::Session;
use crate::pull::{Issue, MARKER_PREFIX, Pull};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Access {
    /// `admin`, `write`, `read` or `none`. Everybody may read a public repository.
    permission: String,
    role_name: String,
}

impl Session<'_, '_> {
    pub(super) fn vouch_for_pull(&mut self, pull: &mut Pull) -> Result<()> {
        let comments = pull.threads.iter_mut().flat_map(|thread| &mut thread.comments);
        for marker in
            comments.filter(|it| it.body.starts_with(MARKER_PREFIX) && !it.is_by_the_team())
        {
            if self.has_a_role(marker.author.as_deref())? {
                marker.association = Some("COLLABORATOR".into());
            }
        }
        if let Some(edit) = pull.late_edit.as_mut().filter(|it| !it.is_by_the_team) {
            edit.is_by_the_team = self.has_a_role(edit.editor.as_deref())?;
        }
        Ok(())
    }

    pub(super) fn vouch_for_issue(&mut self, issue: &mut Issue) -> Result<()> {
        if let Some(filing) = &mut issue.filing
            && self.has_a_role(filing.outsider.as_deref())?
        {
            filing.outsider = None;
        }
        Ok(())
    }

    fn has_a_role(&mut self, login: Option<&str>) -> Result<bool> {
        let is_person = |it: &&str| {
            !it.is_empty() && it.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
        };
        let Some(login) = login.filter(is_person) else { return Ok(false) };
        if let Some(&known) = self.roles.get(login) {
            return Ok(known);
        }
        let route = format!("/repos/{}/collaborators/{login}/permission", self.name());
        let access: Access = match self.client.get(&route) {
            Err(error) if error.code == ErrorCode::BadToken => {
                let step =
                    "Use a token with write access, or list those logins under `audit.trusted`.";
                self.client.refusals.roles = Some(step.into());
                Access::default()
            }
            answer => answer?.unwrap_or_default(),
        };
        let has_role =
            matches!(&*access.permission, "admin" | "write") || access.role_name == "triage";
        self.roles.insert(login.into(), has_role);
        Ok(has_role)
    }
}

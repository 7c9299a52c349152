//! The state of a case when it was judged, to tell when it needs another look.

use docket_core::git::objects::Objects;
use docket_core::index::fingerprint;
use docket_core::lines::NEAR;
use docket_proto::Result;
use docket_reviews::pull::Comment;
use serde::{Deserialize, Serialize};

use crate::finding::Checked;
use crate::marker;
use crate::validate::{Dossier, Source};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seen {
    pub conversation: String,
    /// A digest of the lines at the place. Empty if it has none.
    pub place: String,
    /// The telling leads.
    pub leads: Vec<String>,
    pub head: Option<String>,
}

/// How many hex digits name a lead.
const LEAD_DIGITS: usize = 12;

pub fn digest(value: &impl Serialize) -> Result<String> {
    Ok(format!("{:016x}", fingerprint(value)?))
}

/// Markers are left out, as docket writes those itself, and so are line endings.
pub fn digest_of_comments<'c>(comments: impl Iterator<Item = &'c Comment>) -> Result<String> {
    let said = comments.filter(|comment| !marker::is_marker(comment));
    digest(&said.map(|comment| Vec::from_iter(comment.body.trim().lines())).collect::<Vec<_>>())
}

impl Seen {
    /// Without the leads, which take time to find.
    pub fn now(
        checked: &Checked,
        place: Option<(&str, u32)>,
        head: Option<&str>,
        objects: &mut Objects<'_>,
    ) -> Result<Self> {
        let mut seen = Self {
            conversation: checked.conversation.clone(),
            head: head.map(String::from),
            ..Self::default()
        };
        if let Some((head, (path, line))) = head.zip(place)
            && let Some(source) = Source::at(objects, head, path)?
        {
            let focus = line.saturating_sub(1) as usize;
            let near = source.lines(focus.saturating_sub(NEAR)..focus + NEAR + 1);
            seen.place = digest(&Vec::from_iter(near.map(str::trim)))?;
        }
        Ok(seen)
    }

    pub fn with_leads(self, dossier: &Dossier) -> Self {
        let mut leads: Vec<_> =
            dossier.telling.iter().chain(&dossier.runners_up).map(|it| short(it)).collect();
        leads.sort();
        Self { leads, ..self }
    }

    /// Whether the conversation and the lines at the place are the same.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.conversation, &self.place) == (&other.conversation, &other.place)
    }

    pub fn knew_the_leads(&self, dossier: &Dossier) -> bool {
        dossier.telling.iter().all(|lead| self.leads.contains(&short(lead)))
    }
}

fn short(commit: &str) -> String {
    docket_text::first_chars(commit, LEAD_DIGITS).into()
}

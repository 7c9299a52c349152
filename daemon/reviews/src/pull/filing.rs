//! The hidden tag by which an issue says which finding it was filed for.
//!
//! It lives on GitHub, so a new index or a colleague's finds the issue and files no second one.

use serde::{Deserialize, Serialize};

use super::{Comment, is_one_of};

const OPENING: &str = "<!-- docket pr=";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filing {
    pub pull: u64,
    /// The finding's id and aliases.
    pub findings: Vec<String>,
    /// The author, unless that is one of the team.
    pub outsider: Option<String>,
}

impl Filing {
    /// Anyone can open an issue with the tag, and must not so keep a finding from its own.
    pub fn covers(&self, ids: &[impl AsRef<str>], trusted: &[String]) -> bool {
        ids.iter().any(|id| self.findings.iter().any(|own| own == id.as_ref()))
            && self.outsider.as_ref().is_none_or(|author| is_one_of(author, trusted))
    }
}

pub fn tag<'a>(pull: u64, findings: impl Iterator<Item = &'a str>) -> String {
    format!("{OPENING}{pull} findings={} -->", findings.collect::<Vec<_>>().join(","))
}

/// The tag in an issue's body, wherever later edits have left it.
pub fn read(description: &Comment) -> Option<Filing> {
    let (_, rest) = description.body.rsplit_once(OPENING)?;
    let (pull, findings) = rest.split_once(" -->")?.0.split_once(" findings=")?;
    let outsider =
        (!description.is_by_the_team()).then(|| description.author.clone().unwrap_or_default());
    Some(Filing {
        outsider,
        pull: pull.parse().ok()?,
        findings: findings.split(',').map(String::from).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tag_keeps_its_spelling_and_survives_edits() {
        let written = tag(7, ["r1", "v2-3"].into_iter());
        assert_eq!(written, "<!-- docket pr=7 findings=r1,v2-3 -->");
        let read = |body: String| {
            read(&Comment { body, author: Some("helper[bot]".into()), ..Comment::default() })
        };
        let filing = read(format!("Before.\r\n{written}\r\nAfter.")).unwrap();
        assert_eq!(filing.pull, 7);
        assert!(filing.covers(&["v2-3"], &["Helper".into()]) && !filing.covers(&["v2-3"], &[]));
        assert_eq!(read("<!-- docket pr=x findings=r1 -->".into()), None);
    }
}

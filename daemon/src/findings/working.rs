//! Moves findings to their lines in the working tree, or in an editor's unsaved text.

use std::collections::BTreeMap;

use docket_core::findings::{Project, working_file};
use docket_core::git::objects::{Content, Objects};
use docket_core::lines::Edit;
use docket_proto::{Finding, Result};

/// A review's finding has its line at HEAD; one kept in a file is taken to be of the saved file.
pub fn relocate(
    project: &Project<'_>,
    unsaved: Option<(&str, &str)>,
    findings: &mut [Finding],
) -> Result<()> {
    let mut groups: BTreeMap<(&str, bool), Vec<&mut u32>> = BTreeMap::new();
    for Finding { path, line, record, pending, .. } in findings {
        // A pending finding's line is one of its own pull request.
        if let (Some(path), Some(line), false) = (path, line, *pending) {
            groups.entry((path, record.is_none())).or_default().push(line);
        }
    }
    let mut at_head =
        project.checkout().ok().and_then(|it| Some((it.head.as_ref()?, Objects::new(it))));
    for ((path, is_at_head), lines) in groups {
        let saved = working_file(&project.root, path);
        let before = match at_head.as_mut().filter(|_| is_at_head) {
            Some((head, objects)) => match objects.read_file(head, path)? {
                Content::Text(text) => Some(text),
                Content::Opaque | Content::Missing => None,
            },
            None => saved.clone(),
        };
        let now =
            unsaved.filter(|(own, _)| *own == path).map(|(_, text)| text).or(saved.as_deref());
        if let Some((before, now)) =
            before.as_deref().zip(now).filter(|(before, now)| before != now)
        {
            let edit = Edit::new(before, now);
            for line in lines {
                *line = edit.follow(line.saturating_sub(1) as usize) as u32 + 1;
            }
        }
    }
    Ok(())
}

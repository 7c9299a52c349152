//! The defects of agent skills.

use std::path::{Path, PathBuf};

use docket_client::bridge::call;
use docket_proto::skills::{CheckParams, Level, Profile};
use docket_proto::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::answer::{Answer, ITEMS_PER_PAGE, Page};
use crate::tool::Tool;

/// Call this after you write or edit an agent skill (SKILL.md), or before you use a stranger's.
/// Lists its defects, worst first: broken frontmatter and links, secrets, hidden text, downloads
/// that are run unseen. It reads local files, and runs nothing in them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckSkills {
    /// A folder or a SKILL.md on this machine, not a URL. By default, the server's folder.
    #[serde(default)]
    path: PathBuf,
    /// Make an error of all that the Agent Skills format forbids, not only of what breaks a skill.
    #[serde(default)]
    strict: bool,
    /// The previous answer's `next_offset`.
    #[serde(default)]
    offset: usize,
}

impl Tool for CheckSkills {
    const NAME: &str = "check_skills";
    const TITLE: &str = "Check agent skills";

    fn run(self, folder: &Path) -> Result<Answer> {
        // The daemon would clone a URL. It never takes an absolute path without `//` for one.
        let path: PathBuf = folder.join(&self.path).components().collect();
        path.metadata().map_err(|cause| {
            let hint = "Name a folder or a SKILL.md on this machine. This tool fetches nothing.";
            Error::io("read", &self.path, &cause).with_hint(hint)
        })?;
        let params = CheckParams::builder().root(folder.into()).target(path.display().to_string());
        let mut checked = call(params.maybe_profile(self.strict.then_some(Profile::Spec)).build())?;

        checked.defects.sort_by_key(|defect| defect.level);
        let defects = checked.defects.iter().map(|defect| {
            json!({
                "level": defect.level,
                "rule": defect.rule,
                "at": format!("{}:{}", defect.file, defect.line),
                "message": defect.message,
                "fix": defect.fix,
            })
        });
        let unread = checked.not_scanned.iter();
        let unread = unread.map(|it| format!("{} was not scanned: {}", it.file, it.reason));
        Ok(Answer::new(checked.warnings.iter().cloned().chain(unread))
            .with("root", &checked.root_path)
            .with("skills", checked.skills.len())
            .with("passed_over", Some(checked.passed_over).filter(|count| *count > 0))
            .with("suppressed", Some(checked.suppressed_count).filter(|count| *count > 0))
            .with("errors", checked.defects.iter().filter(|it| it.level == Level::Error).count())
            .paging("defects", Page::of(defects, self.offset, ITEMS_PER_PAGE)))
    }
}

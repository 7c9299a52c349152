//! What an agent's hooks ask for. A hook waits only briefly, so its work is detached from it.

mod end;
mod start;

use docket_proto::Result;
use docket_proto::conventions::{
    BackUpParams, BackedUp, LOGGED_CHARACTERS, ToolUse, ToolUseParams,
};

pub use self::end::end;
pub use self::start::start;
use docket_core::job::Job;
use docket_text::first_chars;

use super::store::{self, BACKED_UP, Store};

const PATH_LIMIT: usize = 4096;

pub fn log_tool_use(job: &Job, params: &ToolUseParams) -> Result<()> {
    let session = store::checked_session(&params.session_id)?;
    let (event, details) = match &params.tool {
        ToolUse::Write { file } => ("file_write", on_file("Write", file)),
        ToolUse::Edit { file } => ("file_edit", on_file("Edit", file)),
        ToolUse::Bash { command, error } => {
            let cut = |text| first_chars(text, LOGGED_CHARACTERS);
            let mut details = vec![("tool", "Bash"), ("command", cut(command))];
            details.extend(error.as_deref().map(|error| ("error", cut(error))));
            (if error.is_some() { "bash_error" } else { "bash_command" }, details)
        }
    };
    let store = Store::created(&job.detached(), &params.root)?;
    store.log_event(event, session, &details)?;
    store.recover().map(drop)
}

pub fn back_up(job: &Job, params: &BackUpParams) -> Result<BackedUp> {
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    if let Some(store) = Store::existing(&job.detached(), &params.root)? {
        problems.extend(store.recover().err());
        for name in BACKED_UP {
            match store.back_up(name) {
                Ok(copied) => files.extend(copied.then(|| name.into())),
                Err(error) => problems.push(error),
            }
        }
    }
    let warnings = problems.iter().map(store::warning).collect();
    Ok(BackedUp::builder().files(files).warnings(warnings).build())
}

fn on_file<'a>(tool: &'a str, file: &'a str) -> Vec<(&'a str, &'a str)> {
    vec![("tool", tool), ("file", first_chars(file, PATH_LIMIT))]
}

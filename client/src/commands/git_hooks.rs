//! `docket install git-hooks` and `docket uninstall git-hooks`

use std::path::{Path, PathBuf};

use docket_proto::{Error, ErrorCode, Result};
use serde_json::json;

use super::Context;
use crate::terminal::{self, PLAIN, Screen};
use crate::{Status, git, git_hooks, output};

pub(super) fn install(context: &Context) -> Result<Status> {
    let folder = hooks_folder(context)?;
    let program = std::env::current_exe().map_err(Error::internal)?;
    let git_says = |question: &[&str], path: &Path| {
        let mut command = git::command(&context.folder, question);
        command.arg("--").arg(path);
        git::output(command, "").is_ok_and(|answer| !answer.is_empty())
    };
    let hooks = git_hooks::install(&folder, &program, |hook| git_says(&["ls-files"], hook));
    let hooks = hooks.map_err(|cause| Error::io("install hooks in", &folder, &cause))?;

    let left_out = git_hooks::events().filter(|event| !hooks.contains(event));
    let mut warnings: Vec<_> = left_out
        .map(|event| format!("{event} is tracked and no shell script, so it was left alone. Have it call `docket hook {event}`."))
        .collect();
    if folder.iter().any(|part| part == ".husky") {
        warnings.push("husky rewrites this folder. To last, add `docket hook EVENT \"$@\"` to the scripts in .husky.".into());
    } else if git_says(&["status", "--porcelain"], &folder) {
        warnings.push("These hooks are part of the working tree, and now name a path of this machine. Mind what you commit.".into());
    }
    terminal::warn(&warnings);
    let line = format!("Added docket to {} in {}.", hooks.join(", "), folder.display());
    tell(context, &folder, &hooks, &line)
}

pub(super) fn uninstall(context: &Context) -> Result<Status> {
    let folder = hooks_folder(context)?;
    let hooks = git_hooks::uninstall(&folder)
        .map_err(|cause| Error::io("change the hooks in", &folder, &cause))?;
    let line = match &hooks[..] {
        [] => format!("docket is in no hook in {}.", folder.display()),
        hooks => format!("Removed docket from {} in {}.", hooks.join(", "), folder.display()),
    };
    tell(context, &folder, &hooks, &line)
}

/// git's own answer, which takes `core.hooksPath` and worktrees into account.
fn hooks_folder(context: &Context) -> Result<PathBuf> {
    let ask = |options: &[&str]| {
        let question = [&["rev-parse"], options, &["--git-path", "hooks"]].concat();
        git::output(git::command(&context.folder, &question), "").map_err(|cause| {
            let hint = "Run docket in a clone, or name one with `-C DIR`.";
            Error::new(
                ErrorCode::NoRepository,
                format!("cannot find the hooks folder: {cause}"),
                hint,
            )
        })
    };
    // Only the absolute answer has its links resolved.
    let (spelled, real) =
        (context.folder.join(ask(&[])?), PathBuf::from(ask(&["--path-format=absolute"])?));
    for folder in [spelled, git_hooks::folder_for_earlier(&real)] {
        output::refuse_shipped_links(&context.folder, &folder).map_err(|error| {
            error.with_hint("Remove it, or set git's core.hooksPath to a real folder.")
        })?;
    }
    Ok(real)
}

fn tell(context: &Context, folder: &Path, hooks: &[&str], line: &str) -> Result<Status> {
    match context.json {
        true => {
            terminal::print_json(&json!({ "folder": folder.to_string_lossy(), "hooks": hooks }))?
        }
        false => Screen::default().line(PLAIN, line).print()?,
    }
    Ok(Status::Done)
}

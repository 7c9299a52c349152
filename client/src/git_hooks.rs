//! Adds docket to a clone's git hooks, and takes it out again, leaving other hooks working.
//!
//! A shell script gets a block after its first line, so it still runs from its own place. Any
//! other hook moves, under its own name, to a folder beside the hooks, and a script calls it there.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use docket_base::write::{self, Draft};
use docket_base::{platform, read};

pub const PRE_PUSH: &str = "pre-push";
pub const AFTER_A_CHANGE: [&str; 4] =
    ["post-checkout", "post-commit", "post-merge", "post-rewrite"];

const BLOCK_START: &str = "# >>> docket (`docket uninstall git-hooks` removes this block)\n";
const BLOCK_END: &str = "# <<< docket\n";
const FIND_PROGRAM: &str = "docket_program=$(command -v docket) || docket_program=";
/// These two are all that is left of a file that docket made, once the block is out.
const NEW_SCRIPT: &str = "#!/bin/sh\n# Created by docket.\n";
const CALLS_EARLIER_HOOK: &str = "\
earlier=\"$(dirname \"$0\").before-docket/$(basename \"$0\")\"
[ ! -x \"$earlier\" ] || exec \"$earlier\" \"$@\"
";
/// Marks a hooks folder that was not there before.
const FOLDER_MARK: &str = ".created-by-docket";
/// A larger hook is treated like a program.
const SCRIPT_LIMIT: u64 = 16 << 20;

pub fn events() -> impl Iterator<Item = &'static str> {
    AFTER_A_CHANGE.into_iter().chain([PRE_PUSH])
}

/// Gives the hooks that docket is now in. It moves none for which `is_tracked` holds, since
/// committing that would take the hook away from everyone else.
pub fn install(
    folder: &Path,
    program: &Path,
    is_tracked: impl Fn(&Path) -> bool,
) -> io::Result<Vec<&'static str>> {
    if !folder.exists() {
        fs::create_dir_all(folder)?;
        write::replace(&folder.join(FOLDER_MARK), b"")?;
    }
    let mut installed = Vec::new();
    for event in events() {
        let hook = folder.join(event);
        if shell_script(&hook).is_some() || !is_tracked(&hook) {
            install_one(&hook, &block(event, program))?;
            installed.push(event);
        }
    }
    Ok(installed)
}

/// Gives the hooks that docket was in.
pub fn uninstall(folder: &Path) -> io::Result<Vec<&'static str>> {
    let mut removed = Vec::new();
    for event in events() {
        removed.extend(uninstall_one(&folder.join(event))?.then_some(event));
    }
    // Each of these fails, rightly, on a folder that holds anything else.
    let _ = fs::remove_dir(folder_for_earlier(folder));
    let _ = fs::remove_file(folder.join(FOLDER_MARK)).and_then(|()| fs::remove_dir(folder));
    Ok(removed)
}

/// The program that a hook's block falls back on when docket is not on PATH.
pub fn program_in(script: &str) -> Option<PathBuf> {
    let (block, _) = script.split_once(BLOCK_START)?.1.split_once(BLOCK_END)?;
    let (quoted, _) = block.strip_prefix(FIND_PROGRAM)?.strip_prefix('\'')?.split_once("'\n")?;
    Some(quoted.replace(r"'\''", "'").into())
}

fn install_one(hook: &Path, block: &str) -> io::Result<()> {
    if let Some(script) = shell_script(hook) {
        let script = without_block(&script).unwrap_or(script);
        let (first_line, rest) = script.split_once('\n').unwrap_or_default();
        return write::replace_synced(hook, format!("{first_line}\n{block}{rest}").as_bytes());
    }
    let script = NEW_SCRIPT.replacen('\n', &format!("\n{block}"), 1);
    let draft = |script: &str| Draft::new(hook, script.as_bytes())?.executable()?.synced();
    if hook.symlink_metadata().is_err() {
        return draft(&script)?.replace(hook);
    }
    let earlier = earlier_path(hook);
    if earlier.symlink_metadata().is_ok() {
        return Err(io::Error::other(format!("{} is in the way", earlier.display())));
    }
    // Before the user's hook moves, so that a full disk cannot leave git without it.
    let caller = draft(&(script + CALLS_EARLIER_HOOK))?;
    write::create_parent(&earlier)?;
    fs::rename(hook, &earlier)?;
    caller.replace(hook).inspect_err(|_| drop(fs::rename(&earlier, hook)))
}

fn uninstall_one(hook: &Path) -> io::Result<bool> {
    let Some(rest) = own_text(hook).as_deref().and_then(without_block) else { return Ok(false) };
    match rest.strip_prefix(NEW_SCRIPT) {
        Some("") => fs::remove_file(hook)?,
        Some(CALLS_EARLIER_HOOK) if earlier_path(hook).symlink_metadata().is_ok() => {
            fs::rename(earlier_path(hook), hook)?;
        }
        // The user's own script, or one of docket's that the user has added to.
        _ => write::replace_synced(hook, rest.as_bytes())?,
    }
    Ok(true)
}

/// None for a link, whose target may be tracked or shared by several hooks.
fn own_text(hook: &Path) -> Option<String> {
    read::editable_text(hook, SCRIPT_LIMIT).ok().filter(|_| !hook.is_symlink())
}

fn shell_script(hook: &Path) -> Option<String> {
    own_text(hook).filter(|text| is_shell(text) && platform::is_executable(hook))
}

fn is_shell(script: &str) -> bool {
    let interpreter =
        script.split_once('\n').and_then(|(first_line, _)| first_line.strip_prefix("#!"));
    let mut words = interpreter.unwrap_or_default().split([' ', '/']);
    words.any(|word| ["sh", "bash", "dash", "ksh", "zsh"].contains(&word))
}

fn without_block(script: &str) -> Option<String> {
    let (before, rest) = script.split_once(BLOCK_START)?;
    Some(format!("{before}{}", rest.split_once(BLOCK_END)?.1))
}

/// At the same depth as the hooks, so that relative links and paths keep their meaning.
pub fn folder_for_earlier(hooks: &Path) -> PathBuf {
    hooks.with_added_extension("before-docket")
}

fn earlier_path(hook: &Path) -> PathBuf {
    folder_for_earlier(hook.parent().unwrap_or(hook)).join(hook.file_name().unwrap_or_default())
}

/// It cannot fail, even under `set -e` or with docket gone. `program` is for callers without PATH.
fn block(event: &str, program: &Path) -> String {
    let quoted = program.to_string_lossy().replace('\'', r"'\''");
    let find = format!("{FIND_PROGRAM}'{quoted}'\n");
    let call = format!("\"$docket_program\" hook {event} \"$@\"");
    let body = match event {
        // The refs come on standard input, and the rest of the hook must get them too.
        PRE_PUSH => format!(
            "docket_refs=$(cat)\n\
             [ ! -x \"$docket_program\" ] || printf '%s\\n' \"$docket_refs\" | {call} || true\n\
             [ -z \"$docket_refs\" ] || exec <<DOCKET_REFS\n$docket_refs\nDOCKET_REFS\n"
        ),
        // In the background, or a stuck daemon would cost a rebase its deadline for each commit.
        _ => format!("[ ! -x \"$docket_program\" ] || ({call} </dev/null >/dev/null 2>&1 &)\n"),
    };
    format!("{BLOCK_START}{find}{body}{BLOCK_END}")
}

//! Whether git will run docket's hooks. They are made never to complain, so nothing else tells.

use std::path::{Path, PathBuf};

use docket_proto::doctor::{Check, Subject};
use docket_proto::platform;

use super::{git, read_text};
use crate::git_hooks;
use crate::programs::can_run;

const INSTALL_HINT: &str = "Run `docket install git-hooks`.";

/// A hook that calls docket.
struct Hook {
    event: &'static str,
    path: PathBuf,
    /// None for a call that the user wrote.
    program: Option<PathBuf>,
}

pub fn check(root: &Path) -> Vec<Check> {
    let path_of = |question: &[&str]| {
        git::ask(root, &[&["rev-parse", "--path-format=absolute"], question].concat())
    };
    let (folder, own) = match (path_of(&["--git-path", "hooks"]), path_of(&["--git-common-dir"])) {
        (Ok(folder), Ok(common)) => (PathBuf::from(folder), Path::new(&common).join("hooks")),
        (Err(cause), _) | (_, Err(cause)) => {
            let message = format!("cannot find the hooks folder: {cause}");
            return vec![Subject::GitHooks.broken(message, "Correct git's core.hooksPath.")];
        }
    };
    let hooks = hooks_in(&folder);
    if !hooks.is_empty() {
        return judge(&folder, &hooks);
    }
    if hooks_in(&own).is_empty() {
        return vec![Subject::GitHooks.note("not installed; `docket install git-hooks` adds them")];
    }
    let (own, folder) = (own.display(), folder.display());
    let message = format!("they are in {own}, but core.hooksPath makes git run those in {folder}");
    vec![Subject::GitHooks.broken(message, INSTALL_HINT)]
}

fn hooks_in(folder: &Path) -> Vec<Hook> {
    // husky's hooks run the user's scripts in the folder above them.
    let scripts = folder.parent().filter(|parent| parent.ends_with(".husky"));
    let hook = |event| {
        [folder].into_iter().chain(scripts).find_map(|place| {
            let script = read_text(&place.join(event)).ok()?;
            let program = git_hooks::program_in(&script);
            let is_call = |line: &str| !line.starts_with('#') && line.contains("docket hook");
            (program.is_some() || script.lines().map(str::trim).any(is_call)).then(|| Hook {
                event,
                path: folder.join(event),
                program,
            })
        })
    };
    git_hooks::events().filter_map(hook).collect()
}

fn judge(folder: &Path, hooks: &[Hook]) -> Vec<Check> {
    let mut checks = Vec::new();
    for hook in hooks.iter().filter(|hook| !platform::is_executable(&hook.path)) {
        let message = format!("{} is not executable, so git skips it", hook.event);
        let hint = format!("Run `chmod +x` on {}.", hook.path.display());
        checks.push(Subject::GitHooks.broken(message, hint));
    }

    let is_on_path = can_run(Path::new("docket"));
    let lost = hooks.iter().find(|hook| !hook.program.as_deref().map_or(is_on_path, can_run));
    checks.extend(lost.map(|hook| {
        match &hook.program {
            Some(program) if is_on_path => Subject::GitHooks.warning(
                format!("{} is gone, so they work only with docket on PATH", program.display()),
                INSTALL_HINT,
            ),
            Some(program) => Subject::GitHooks
                .broken(format!("they call {}, which is gone", program.display()), INSTALL_HINT),
            None => Subject::GitHooks.broken(
                format!("{} calls docket, which is not on PATH", hook.event),
                "Add docket's folder to PATH.",
            ),
        }
    }));

    let absent = git_hooks::events().filter(|event| hooks.iter().all(|hook| hook.event != *event));
    let absent = absent.collect::<Vec<_>>().join(", ");
    if !absent.is_empty() {
        checks.push(Subject::GitHooks.warning(format!("docket is not in {absent}"), INSTALL_HINT));
    }
    if checks.is_empty() {
        checks.push(Subject::GitHooks.ok(format!("installed in {}", folder.display())));
    }
    checks
}

//! `docket install` and `docket uninstall`

use docket_proto::Result;

use super::{GlobalOptions, claude, git_hooks, service};
use crate::Status;

#[derive(clap::Args)]
pub struct Args {
    what: Integration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Integration {
    /// Keep findings current, and name those on the lines being pushed
    GitHooks,
    /// Give Claude Code the hooks, the skills and the MCP server of docket, in this project
    Claude,
    /// Keep the daemon running, under systemd or launchd
    Service,
}

pub fn install(options: &GlobalOptions, args: &Args) -> Result<Status> {
    match args.what {
        Integration::GitHooks => git_hooks::install(&options.context()?),
        Integration::Claude => claude::install(&options.context()?),
        Integration::Service => service::install(options.json),
    }
}

pub fn uninstall(options: &GlobalOptions, args: &Args) -> Result<Status> {
    match args.what {
        Integration::GitHooks => git_hooks::uninstall(&options.context()?),
        Integration::Claude => claude::uninstall(&options.context()?),
        Integration::Service => service::uninstall(options.json),
    }
}

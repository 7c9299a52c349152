//! One file for each command, with its arguments. Their comments are the text of `--help`.

pub mod arguments;
pub mod audit;
mod claude;
pub mod conventions;
pub mod daemon;
pub mod decide;
pub mod demo;
pub mod doctor;
pub mod gate;
mod git_hooks;
pub mod hook;
pub mod install;
pub mod list;
pub mod lsp;
pub mod mcp;
pub mod publish;
pub mod pull;
pub mod reference;
pub mod repos;
pub mod search;
mod service;
pub mod show;
pub mod skills;
pub mod sync;
pub mod synthesize;
pub mod triage;
pub mod verify;

use std::path::{Path, PathBuf};

use docket_proto::{Error, Result};

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct GlobalOptions {
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    pub folder: Option<PathBuf>,

    /// Print one JSON document on standard output, and nothing else there
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
}

/// The global options, for a command that needs its folder.
pub struct Context {
    /// Absolute. Relative paths on the command line start here.
    folder: PathBuf,
    json: bool,
}

impl GlobalOptions {
    /// Not made for every command, as the daemon's must work from a folder that was deleted.
    pub fn context(&self) -> Result<Context> {
        let named = self.folder.as_deref().unwrap_or(Path::new("."));
        let folder = named.read_dir().and_then(|_| std::path::absolute(named));
        Ok(Context {
            folder: folder.map_err(|cause| Error::io("enter", named, &cause))?,
            json: self.json,
        })
    }
}

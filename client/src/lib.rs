//! The `docket` command: arguments, progress and wording. The daemon does the work.

mod cli;
mod commands;
mod connection;
mod consent;
mod demo;
mod git;
mod git_hooks;
mod input;
mod launch;
mod lsp;
mod output;
mod programs;
mod progress;
mod report;
mod surest;
mod terminal;
mod wording;
mod writes;

use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use clap::Parser;
use docket_proto::{Error, ErrorCode};

use crate::cli::Cli;

/// What the MCP server shares with the command line.
pub mod bridge {
    pub use crate::connection::call_quietly as call;
    pub use crate::wording::{basis, decision, origin, place, speaker, verdict};

    /// Makes `docketd` the MCP server of the folder that is its next argument.
    pub const MCP_FLAG: &str = "--mcp";
}

/// Off while the terminal must first be given back.
static EXITS_ON_INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// Scripts depend on these numbers.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    CheckFailed = 1,
    CouldNotRun = 2,
    Incomplete = 3,
    Interrupted = 130,
}

impl Status {
    fn of_completeness(complete: bool) -> Self {
        if complete { Self::Done } else { Self::Incomplete }
    }
}

pub fn main() -> ExitCode {
    // Exiting closes the socket, which is what stops the daemon's work. Should this fail, the
    // signal ends the process all the same.
    let (signal, status) = (signal_hook::consts::SIGINT, Status::Interrupted as i32);
    let _ = signal_hook::flag::register_conditional_shutdown(
        signal,
        status,
        EXITS_ON_INTERRUPT.clone(),
    );

    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let cli =
        Cli::without_parser(&arguments).map_or_else(Cli::try_parse, Ok).unwrap_or_else(|usage| {
            if usage.use_stderr() && arguments.iter().any(|argument| argument == "--json") {
                let text = usage.to_string();
                let message = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
                print_json_error(&Error::new(ErrorCode::Usage, message, "See `docket --help`."));
            }
            usage.exit()
        });
    let json = cli.options.json;
    let status = cli.run().unwrap_or_else(|error| {
        terminal::error(&error);
        if json {
            print_json_error(&error);
        }
        Status::CouldNotRun
    });
    ExitCode::from(status as u8)
}

fn print_json_error(error: &Error) {
    // The error has been, or will be, told on standard error too.
    let _ = terminal::print_json(&serde_json::json!({ "error": error }));
}

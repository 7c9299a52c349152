//! Claude Code: its hooks, and installing them.

mod document;
mod hook;
mod input;
mod install;
mod reminder;
mod settings;

pub(super) use self::hook::hook;
pub(super) use self::install::{install, uninstall};

pub const EVENTS: [&str; 5] = ["session-start", "prompt", "tool-use", "pre-compact", "session-end"];

//! `docket mcp`. The server needs an asynchronous runtime, so it lives in `docketd`.

use std::process::Command;

use docket_base::platform;
use docket_proto::{Error, Result};

use crate::bridge::MCP_FLAG;
use crate::{Status, launch};

pub fn run(context: &super::Context) -> Result<Status> {
    let program = launch::daemon_program();
    let Err(cause) = platform::hand_over(Command::new(&program).arg(MCP_FLAG).arg(&context.folder));
    Err(Error::io("start", &program, &cause)
        .with_hint("Install docket and docketd into the same folder."))
}

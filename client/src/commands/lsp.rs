//! `docket lsp`

use docket_proto::Result;

use super::Context;
use crate::Status;

#[derive(clap::Args)]
pub struct Args {
    /// Accepted for clients that always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(context: Context, _: Args) -> Result<Status> {
    crate::lsp::serve(context.folder)
}

//! `docket conventions learn next` and `record`

use std::path::PathBuf;

use docket_proto::conventions::{FeedbackParams, ProposeParams};
use docket_proto::{Json, Result, counted};
use serde::Deserialize;

use super::{Context, learn, show};
use crate::commands::arguments::RepoArg;
use crate::terminal::{self, ALARM, PLAIN};
use crate::{Status, connection, input};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Give a reader the next accepted threads, in groups of alike ones; use --json
    Next {
        /// About how many threads [default: as many as fit into 24 kB]
        #[arg(long, value_name = "N")]
        limit: Option<usize>,

        #[command(flatten)]
        repo: RepoArg,
    },
    /// Check a reader's rules, and make candidates of the sound ones. Exits with 1 if any is refused
    Record {
        /// The rules in JSON, or - for standard input
        file: PathBuf,

        #[command(flatten)]
        repo: RepoArg,
    },
}

#[derive(Deserialize)]
struct Rules {
    reader: String,
    token: Option<String>,
    rules: Vec<Json>,
}

pub fn run(context: &Context, command: Command) -> Result<Status> {
    let root = context.folder.clone();
    match command {
        Command::Next { limit, repo } => {
            let batch = connection::call(
                FeedbackParams::builder()
                    .root(root)
                    .maybe_repo(repo.repo)
                    .maybe_limit(limit)
                    .build(),
            )?;
            terminal::warn(&batch.warnings);
            show(context, &batch, |screen| {
                let threads = counted(batch.groups.iter().map(Vec::len).sum::<usize>(), "thread");
                screen.line(PLAIN, format!("The next batch has {threads}, and {} remain. `--json` prints it for a reader.", batch.remaining));
            })
        }
        Command::Record { file, repo } => {
            let form = r#"{"reader": "NAME", "token": "…", "rules": [{"text": "…", "threads": ["r101", …]}]}"#;
            let Rules { reader, token, rules } = input::from_a_model(&context.folder, &file, form)?;
            let params = ProposeParams::builder().root(root).maybe_repo(repo.repo).reader(reader);
            let proposed = connection::call(params.maybe_token(token).rules(rules).build())?;
            terminal::warn(&proposed.warnings);
            show(context, &proposed, |screen| {
                for it in &proposed.refused {
                    screen
                        .add(ALARM, "[refused]")
                        .line(PLAIN, format!(" {}: {}.", it.text, it.cause));
                }
                learn::habits(screen, &proposed.habits, false);
            })?;
            Ok(if proposed.refused.is_empty() { Status::Done } else { Status::CheckFailed })
        }
    }
}

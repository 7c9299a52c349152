//! Completions, man pages and the command reference, all from the definitions of `--help`.

mod man;
mod markdown;

use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;
use docket_proto::Result;

use super::GlobalOptions;
use crate::Status;
use crate::output;
use crate::terminal::{self, PLAIN, Screen};

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManualArgs {
    /// Write a man page for each command into this folder, in place of printing Markdown
    #[arg(long, value_name = "DIR")]
    man: Option<PathBuf>,
}

pub fn completions(
    options: &GlobalOptions,
    args: CompletionsArgs,
    all: &Command,
) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut public_commands(all), "docket", &mut script);
    print(&String::from_utf8_lossy(&script), options.json)
}

pub fn manual(options: &GlobalOptions, args: ManualArgs, all: &Command) -> Result<Status> {
    let mut docket = public_commands(all).disable_help_subcommand(true);
    docket.build();
    let Some(pages) = args.man else {
        return print(&markdown::reference(&family(&docket)), options.json);
    };
    let here = options.context()?.folder;
    output::refuse_shipped_links(&here, &here.join(&pages))?;
    man::write(&family(&docket), &here.join(pages))?;
    print("", options.json)
}

/// Without the hidden ones, which completions would offer.
fn public_commands(all: &Command) -> Command {
    let mut public = Command::new("docket").version(env!("CARGO_PKG_VERSION"));
    public = public.about(all.get_about().cloned().unwrap_or_default());
    public = public.after_help(all.get_after_help().cloned().unwrap_or_default());
    public.args(all.get_arguments()).subcommand_required(true).subcommands(shown_under(all))
}

fn shown_under(command: &Command) -> impl Iterator<Item = &Command> {
    command.get_subcommands().filter(|it| !it.is_hide_set())
}

/// `command` and all below it, each before its own subcommands.
fn family(command: &Command) -> Vec<&Command> {
    [command].into_iter().chain(shown_under(command).flat_map(family)).collect()
}

fn print(text: &str, json: bool) -> Result<Status> {
    if json {
        return terminal::print_json(&serde_json::json!({ "text": text })).map(|()| Status::Done);
    }
    text.lines().fold(&mut Screen::default(), |screen, line| screen.line(PLAIN, line)).print()?;
    Ok(Status::Done)
}

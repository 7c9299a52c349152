//! The list of commands, each of which has its own arguments. These comments are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use docket_proto::Result;

use crate::Status;
use crate::commands::arguments::FindingArgs;
use crate::commands::{
    GlobalOptions, audit, conventions, daemon, decide, demo, doctor, gate, hook, install, list,
    lsp, mcp, publish, pull, reference, repos, search, show, skills, sync, synthesize, triage,
    verify,
};

const AFTER_HELP: &str = "\
Start with `docket demo`, or run `docket audit all` in a clone of a GitHub repository.

Exit status: 0 done, 1 a check failed, 2 could not run, 3 BLOCKED or answered from incomplete GitHub data, 130 interrupted.";

/// Finds review suggestions that were agreed, put off and never done
#[derive(Parser)]
#[command(name = "docket", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(flatten)]
    pub options: GlobalOptions,

    #[command(subcommand)]
    command: Command,
}

impl Cli {
    /// `hook EVENT …` or `list PATH…` with no option. Hooks and editors run these all day, and
    /// building the whole parser takes a fifth of their time.
    pub fn without_parser(arguments: &[OsString]) -> Option<Self> {
        let is_plain =
            |word: &OsString| word.as_encoded_bytes().first().is_some_and(|&it| it != b'-');
        let command = match arguments {
            _ if !arguments.iter().all(is_plain) => return None,
            [name, event, rest @ ..] if name == "hook" => {
                Command::Hook(hook::Args { event: event.to_str()?.into(), arguments: rest.into() })
            }
            [name, paths @ ..] if name == "list" => {
                Command::List(list::Args::of_paths(paths.iter().map(PathBuf::from).collect()))
            }
            _ => return None,
        };
        Some(Self { options: GlobalOptions::default(), command })
    }

    pub fn run(self) -> Result<Status> {
        let Self { options, command } = self;
        let context = || options.context();
        match command {
            Command::Audit(args) => audit::run(&context()?, args),
            Command::List(args) => list::run(&context()?, args),
            Command::Show(args) => show::run(&context()?, args),
            Command::Search(args) => search::run(&context()?, args),
            Command::Triage(args) => triage::run(&context()?, args),
            Command::Pr(args) => pull::run(&context()?, args),
            Command::File(args) => publish::file(&context()?, args),
            Command::Post(args) => publish::post(&context()?, args),
            Command::Repos(args) => repos::run(&context()?, args),
            Command::Verify(args) => verify::run(&context()?, args),
            Command::Done(args) => decide::done(&context()?, args),
            Command::Confirm(args) => decide::confirm(&context()?, args),
            Command::Edit(args) => decide::edit(&context()?, args),
            Command::Dismiss(args) => decide::dismiss(&context()?, args),
            Command::Snooze(args) => decide::snooze(&context()?, args),
            Command::Reopen(findings) => decide::reopen(&context()?, findings),
            Command::Conventions(args) => conventions::run(&context()?, args),
            Command::Gate(args) => gate::run(&context()?, args),
            Command::Synthesize(args) => synthesize::run(&context()?, args),
            Command::Skills(args) => skills::run(&context()?, args),
            Command::Sync(args) => sync::run(&context()?, args),
            Command::Demo(args) => demo::run(&context()?, &args),
            Command::Install(args) => install::install(&options, &args),
            Command::Uninstall(args) => install::uninstall(&options, &args),
            Command::Hook(args) => {
                context().into_iter().for_each(|context| hook::run(context, &args));
                Ok(Status::Done)
            }
            Command::Lsp(args) => lsp::run(context()?, args),
            Command::Mcp => mcp::run(&context()?),
            Command::Doctor(args) => doctor::run(&context()?, args),
            Command::Completions(args) => reference::completions(&options, args, &Self::command()),
            Command::Manual(args) => reference::manual(&options, args, &Self::command()),
            Command::Daemon(command) => daemon::run(&command, options.json).map(|()| Status::Done),
        }
    }
}

#[derive(Subcommand)]
enum Command {
    /// Sync, check deferred review suggestions against HEAD, and write a report
    Audit(audit::Args),
    /// List open findings from the index, without using the network
    List(list::Args),
    /// Show one finding with its conversation, its code then and now, and the commits that may have fixed it
    Show(FindingArgs),
    /// Search all indexed review conversations
    Search(search::Args),
    /// Go through the open findings, and decide on each with one key
    Triage(triage::Args),
    /// Show what a pull request puts off, which debt it touches, and which it closes
    Pr(pull::Args),
    /// File GitHub issues for the chosen findings, after showing the plan
    File(publish::FileArgs),
    /// Reply to the chosen findings' threads with their verdicts, after showing the plan
    Post(publish::PostArgs),
    /// Have your coding agent or a model check the list, and keep its verdicts
    Verify(verify::Args),
    /// Record that findings were done, in files that you can commit
    Done(decide::DoneArgs),
    /// Record that findings are owed, or make one of a comment that docket passed over
    Confirm(decide::ConfirmArgs),
    /// Correct a finding's title, priority, place or assignee
    Edit(decide::EditArgs),
    /// Silence findings for good, in files that you can commit
    Dismiss(decide::DismissArgs),
    /// Silence findings for a while, in files that you can commit
    Snooze(decide::SnoozeArgs),
    /// Take back a decision: done, confirm, dismiss or snooze
    Reopen(decide::Findings),
    /// Review the habits that agents and reviewers noticed, and deliver them to CLAUDE.md
    Conventions(conventions::Args),
    /// Keep one record of findings across the review gates of a piece of work
    Gate(gate::Args),
    /// Gather the open findings of a review done in slices into one action list
    Synthesize(synthesize::Args),
    /// Find defects in agent skills, and rate them
    Skills(skills::Args),
    /// Bring the index up to date with GitHub
    Sync(sync::Args),
    /// List, add and forget the clones that --all-repos covers
    Repos(repos::Args),
    /// Build a small sample repository and audit it, with no network or token
    Demo(demo::Args),
    /// Set up an integration, leaving what is there intact
    Install(install::Args),
    /// Remove an integration
    Uninstall(install::Args),
    /// What installed hooks call; always exits with 0
    Hook(hook::Args),
    /// Serve findings to an editor: a language server on standard input and output
    Lsp(lsp::Args),
    /// Serve docket's tools to a coding agent: an MCP server on standard input and output
    Mcp,
    /// Check git, the token, the daemon, the hooks and the index, and say what to mend
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions(reference::CompletionsArgs),
    /// Write the man pages or the command reference
    #[command(hide = true)]
    Manual(reference::ManualArgs),
    /// Control the background process, which other commands start when they need it
    #[command(subcommand)]
    Daemon(daemon::Command),
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    /// All that the two commands with a short cut get to see.
    fn meaning(cli: Cli) -> (GlobalOptions, Option<hook::Args>, Option<list::Args>) {
        match cli.command {
            Command::Hook(args) => (cli.options, Some(args), None),
            Command::List(args) => (cli.options, None, Some(args)),
            _ => (cli.options, None, None),
        }
    }

    #[test]
    fn the_short_cut_reads_what_the_parser_reads() {
        for line in [
            "list",
            "list src/a.rs é help list",
            "hook prompt",
            "hook help",
            "hook pre-push origin git@github.com:acme/widgets",
        ] {
            let parsed = Cli::try_parse_from(words(&format!("docket {line}"))).unwrap();
            assert_eq!(Cli::without_parser(&words(line)).map(meaning), Some(meaning(parsed)));
        }
    }

    #[test]
    fn options_empty_words_and_other_commands_are_left_to_the_parser() {
        for line in ["list --all", "list -", "list ", "-C a list", "hook", "hook a -x", "show r1"] {
            assert!(Cli::without_parser(&words(line)).is_none(), "{line}");
        }
    }
}

//! `docket verify`

use std::path::{Path, PathBuf};

use docket_proto::verify::{
    self, Batch, NextParams, Part, RecordParams, Recorded, RunParams, Scope, StatusParams,
};
use docket_proto::{Error, ErrorCode, Finding, Json, ModelRequest, Result, counted};
use serde::Deserialize;

use super::arguments::{Order, RepoArg, Selection};
use super::{Context, list};
use crate::consent::call_with_consent;
use crate::terminal::{self, ALARM, BOLD, DIM, PLACE, PLAIN, Screen};
use crate::{Status, connection, input, wording};

#[derive(clap::Args)]
#[command(after_help = "Without a command or --model, it shows the status.\n\n\
    Exit status: 0 done, 1 an answer was refused, 2 could not run, 3 the model left cases unanswered.")]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    /// Have this model answer every case: claude, codex, gemini, ollama:MODEL or a profile of yours
    #[arg(long, value_name = "PROFILE")]
    model: Option<String>,

    /// Agree to send review text and code to that model, without being asked
    #[arg(long, requires = "model")]
    consent: bool,

    /// Send only the cases, and let the model ask for nothing more
    #[arg(long, requires = "model")]
    no_look_ups: bool,

    /// Ask about at most this many cases
    #[arg(long, value_name = "N", requires = "model")]
    limit: Option<usize>,

    #[command(flatten)]
    cases: Cases,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Give a reader the next cases that have no verdict; use --json
    Next {
        /// How many cases [default: as many as fit into 18 kB]
        #[arg(long, value_name = "N")]
        limit: Option<usize>,

        #[command(flatten)]
        cases: Cases,
    },
    /// Check a reader's answers, and keep the sound ones in .docket/verdicts
    Record {
        /// The answers in JSON, or - for standard input
        file: PathBuf,

        #[command(flatten)]
        repo: RepoArg,
    },
    /// Say how much of the list is verified, and what readers took off it
    Status(Cases),
}

#[derive(clap::Args)]
struct Cases {
    #[command(flatten)]
    selection: Selection,

    /// After the findings, also every other thread, to find what docket passed over
    #[arg(long)]
    all_threads: bool,

    /// Only one share of the cases, for readers that work side by side
    #[arg(long, value_name = "I/N", value_parser = parse_part)]
    part: Option<Part>,
}

fn parse_part(text: &str) -> Result<Part, String> {
    let numbers =
        text.split_once('/').and_then(|(index, of)| Some((index.parse().ok()?, of.parse().ok()?)));
    let (index, of) = numbers
        .filter(|(index, of)| (1..=*of).contains(index))
        .ok_or("Give a part from 1 up, such as 1/3.")?;
    Ok(Part::builder().index(index).of(of).build())
}

impl Cases {
    /// With the repository that `--repo` names.
    fn scope(self, context: &Context) -> Result<(Scope, Option<String>)> {
        let list = list::params(context, self.selection, Order::default())?;
        let scope =
            Scope::builder().paths(list.paths).maybe_changed(list.changed).filter(list.filter);
        Ok((scope.all_threads(self.all_threads).maybe_part(self.part).build(), list.repo))
    }
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let root = context.folder.clone();
    let has_own_options = args.model.is_some()
        || args.cases.all_threads
        || args.cases.part.is_some()
        || args.cases.selection != Selection::default();
    match (args.command, args.model) {
        (Some(_), _) if has_own_options => {
            let hint = "Put the options after the command. `--model` needs no command.";
            Err(Error::new(ErrorCode::Usage, "options of `verify` stand before its command", hint))
        }
        (Some(Command::Next { limit, cases }), _) => {
            let (scope, repo) = cases.scope(context)?;
            let params =
                NextParams::builder().root(root).maybe_repo(repo).scope(scope).maybe_limit(limit);
            next(context, &connection::call(params.build())?)
        }
        (Some(Command::Record { file, repo }), _) => record(context, &file, repo),
        (Some(Command::Status(cases)), _) => status(context, cases),
        (None, None) => status(context, args.cases),
        (None, Some(profile)) => {
            let (scope, repo) = args.cases.scope(context)?;
            let model = ModelRequest::builder().profile(profile).consent(args.consent).build();
            let params = RunParams::builder().root(root).maybe_repo(repo).scope(scope).model(model);
            with_model(
                context,
                params.maybe_limit(args.limit).without_look_ups(args.no_look_ups).build(),
            )
        }
    }
}

fn next(context: &Context, batch: &Batch) -> Result<Status> {
    if context.json {
        terminal::print_json(batch)?;
    } else {
        let mut screen = Screen::default();
        for case in &batch.cases {
            let place =
                case.code.as_ref().and_then(|code| code.place.as_ref()).or(case.file.as_ref());
            screen
                .add(BOLD, format!("{}  ", case.id))
                .add(PLACE, place.map_or("(no file)", |it| it));
            screen.line(DIM, format!("  {}", case.pull_request));
        }
        screen.print()?;
        terminal::note(&match batch.cases.len() + batch.remaining {
            0 => "No case waits for a reader.".into(),
            all => format!(
                "{} of {}. With `--json` they come whole, with a reader's instructions.",
                batch.cases.len(),
                counted(all, "case")
            ),
        });
    }
    terminal::warn(&batch.warnings);
    Ok(Status::Done)
}

fn record(context: &Context, file: &Path, repo: RepoArg) -> Result<Status> {
    #[derive(Deserialize)]
    struct Answers {
        reader: String,
        answers: Vec<Json>,
    }

    let form = r#"{"reader": "NAME", "answers": […]}"#;
    let Answers { reader, answers } = input::from_a_model(&context.folder, file, form)?;
    let params = RecordParams::builder().root(context.folder.clone()).maybe_repo(repo.repo);
    let recorded = connection::call(params.reader(reader).answers(answers).build())?;
    if context.json {
        terminal::print_json(&recorded)?;
    } else {
        describe_recorded(context, &recorded).print()?;
    }
    terminal::warn(&recorded.warnings);
    Ok(if recorded.refused.is_empty() { Status::Done } else { Status::CheckFailed })
}

fn status(context: &Context, cases: Cases) -> Result<Status> {
    let (scope, repo) = cases.scope(context)?;
    let status = connection::call(
        StatusParams::builder().root(context.folder.clone()).maybe_repo(repo).scope(scope).build(),
    )?;
    if context.json {
        terminal::print_json(&status)?;
    } else {
        describe_status(&status, &wording::verify_command()).print()?;
    }
    terminal::warn(&status.warnings);
    Ok(Status::Done)
}

fn with_model(context: &Context, mut params: RunParams) -> Result<Status> {
    let ran = call_with_consent(&mut params, |params| Some(&mut params.model))?;
    if context.json {
        terminal::print_json(&ran)?;
    } else {
        let again = format!("docket verify --model {}", params.model.profile);
        describe_status(&ran.status, &again).end_line().print()?;
        describe_recorded(context, &ran.answers).print()?;
    }
    let mut warnings = ran.answers.warnings.clone();
    warnings.extend(
        ran.status.warnings.iter().filter(|it| !ran.answers.warnings.contains(it)).cloned(),
    );
    terminal::warn(&warnings);
    Ok(if ran.answers.refused.is_empty() {
        Status::of_completeness(ran.unanswered == 0)
    } else {
        Status::CheckFailed
    })
}

fn describe_recorded(context: &Context, recorded: &Recorded) -> Screen {
    let mut screen = Screen::default();
    for refusal in &recorded.refused {
        screen.add(ALARM, format!("Refused {}: ", refusal.id)).line(PLAIN, &refusal.cause);
    }
    screen.line(PLAIN, format!("Recorded {}.", counted(recorded.recorded.len(), "answer")));
    wording::to_commit(&recorded.files, &context.folder)
        .iter()
        .for_each(|line| _ = screen.line(PLAIN, line));
    screen
}

fn describe_status(status: &verify::Status, verify_command: &str) -> Screen {
    let mut screen = Screen::default();
    let groups: [(&str, &[Finding]); 3] = [
        ("Closed on a reader's word", &status.closed),
        ("Lowered on a reader's word", &status.lowered),
        ("Disputed, and counted until a person decides", &status.disputed),
    ];
    for (heading, findings) in groups.into_iter().filter(|(_, findings)| !findings.is_empty()) {
        screen.line(BOLD.underline(), heading);
        for finding in findings {
            list::entry_with(
                &mut screen,
                finding,
                &finding.evidence[..finding.evidence.len().min(1)],
            );
        }
        screen.end_line();
    }
    let checked = status.owed - status.guessed;
    screen.line(
        BOLD,
        format!(
            "{} owed: {checked} checked, {} only a guess.",
            counted(status.owed, "finding"),
            status.guessed
        ),
    );
    if !status.queued_again.is_empty() {
        screen.line(
            PLAIN,
            format!("Changed since they were judged: {}.", status.queued_again.join(", ")),
        );
    }
    match status.remaining {
        0 => screen.line(PLAIN, "No case waits for a reader."),
        cases => screen
            .line(PLAIN, format!("{} to read: run `{verify_command}`.", counted(cases, "case"))),
    };
    screen
}

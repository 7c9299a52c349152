//! `docket skills`

mod check;
mod defects;
mod dynamic;
mod report_folder;
mod review;
mod settings;
mod summary;

use std::path::PathBuf;

use docket_base::PathExt;
use docket_proto::skills::{CheckParams, Defect, Level, Profile};
use docket_proto::{ErrorCode, Result};

use super::Context;
use crate::Status;
use crate::terminal::{self, PLAIN, Screen};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the defects of skills. Asks nothing and writes no report
    Check(check::Args),
    /// List the defects, rate each skill in 13 categories, and write an HTML report
    Review(review::Args),
}

/// What both commands take.
#[derive(clap::Args)]
struct SharedArgs {
    /// A folder, a SKILL.md, or an https, ssh or file:// git URL
    #[arg(default_value = ".")]
    target: String,
    /// What to print on standard output
    #[arg(long, default_value = "text")]
    format: Format,
    /// How strictly to read frontmatter
    #[arg(long, default_value = "lenient")]
    profile: Strictness,
    /// Also look for skills in folders of tests, examples and docs
    #[arg(long)]
    all: bool,
    /// Suppress the defects that are in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Read the [skills] table from this file, in place of your own config
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Also show notes, and each file that was not scanned
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Strictness {
    /// An error is what breaks a skill in any agent
    Lenient,
    /// Whatever the Agent Skills format forbids is an error too
    Spec,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Never,
}

pub fn run(context: &Context, mut args: Args) -> Result<Status> {
    let common = match &mut args.command {
        Command::Check(args) => &mut args.common,
        Command::Review(args) => &mut args.common,
    };
    if context.json {
        common.format = Format::Json;
    }
    let format = common.format;
    let outcome = match args.command {
        Command::Check(args) => check::run(context, args),
        Command::Review(args) => review::run(context, &args),
    };
    match outcome {
        Err(error) if error.code == ErrorCode::NotFound && format == Format::Json => {
            terminal::error(&error);
            print_text(&format!(
                "{:#}",
                serde_json::json!({"skills": [], "error": error.message})
            ))?;
            Ok(Status::CouldNotRun)
        }
        Err(error) if format == Format::Json && !context.json => {
            crate::print_json_error(&error);
            Err(error)
        }
        outcome => outcome,
    }
}

fn print_text(text: &str) -> Result<()> {
    let mut screen = Screen::default();
    for line in text.lines() {
        screen.line(PLAIN, line);
    }
    screen.print()
}

impl SharedArgs {
    /// None for a URL.
    fn reviewed_folder(&self, context: &Context) -> Option<PathBuf> {
        let path = context.folder.join(&self.target);
        path.parent().filter(|_| path.is_file()).unwrap_or(&path).real_path().ok()
    }

    fn params(&self, context: &Context) -> CheckParams {
        CheckParams::builder()
            .root(context.folder.clone())
            .target(self.target.clone())
            .all(self.all)
            .profile(match self.profile {
                Strictness::Lenient => Profile::Lenient,
                Strictness::Spec => Profile::Spec,
            })
            .maybe_baseline(self.baseline.clone())
            .maybe_config(self.config.clone())
            .build()
    }
}

impl FailOn {
    fn is_met(self, defects: &[Defect]) -> bool {
        let mildest = match self {
            Self::Error => Level::Error,
            Self::Warning => Level::Warning,
            Self::Never => return false,
        };
        defects.iter().any(|defect| defect.level <= mildest)
    }
}

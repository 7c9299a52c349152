//! `docket demo`

use std::path::PathBuf;

use docket_proto::{Audit, Classification, Finding, Result};

use super::{Context, audit, list};
use crate::terminal::{BOLD, DIM, PLAIN, Screen};
use crate::{Status, demo, output};

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder for the sample
    #[arg(default_value = "docket-demo")]
    dir: PathBuf,
}

pub fn run(context: &Context, args: &Args) -> Result<Status> {
    output::refuse_shipped_links(&context.folder, &context.folder.join(&args.dir))?;
    let context = Context { folder: context.folder.join(&args.dir), json: context.json };
    demo::build(&context.folder)?;
    let arguments = audit::Args::of_snapshots(demo::SNAPSHOTS.into());
    let report = audit::perform(&context, &arguments, None)?;
    demo::prepare_answers(&context.folder)?;
    if context.json {
        return audit::present(&context, &report, &[]);
    }
    tour(&report.audit).print()?;
    let status = audit::present(&context, &report, &[])?;

    let mut screen = Screen::default();
    screen
        .end_line()
        .line(BOLD, "That list is a guess, and one finding in it is wrong. Try the whole loop:");
    let steps = [
        (format!("cd {}", args.dir.display()), ""),
        ("docket show r1430".into(), "one finding, with the commits that may have fixed it"),
        ("docket verify next --json".into(), "the cases, as your coding agent would get them"),
        (
            format!("docket verify record {}", demo::answers_file()),
            "sample answers: docket checks the proof, and closes r1430",
        ),
        (
            format!("git merge {}", demo::FIX_BRANCH),
            "its commit says `Fixes r1110`, which closes that one",
        ),
        ("docket list --all".into(), "what is left, and who judged each"),
    ];
    for (command, effect) in steps {
        match effect {
            "" => screen.line(PLAIN, format!("  {command}")),
            _ => screen.add(PLAIN, format!("  {command:43}")).line(DIM, format!("# {effect}")),
        };
    }
    screen.line(PLAIN, "Then run `docket audit all` in a clone of your own.").print()?;
    Ok(status)
}

/// Every finding with its evidence, where a real audit shows only the top ones.
fn tour(audit: &Audit) -> Screen {
    let group = |finding: &Finding| (!finding.pending).then_some(finding.classification);
    let headings = [
        (Some(Classification::Valid), "VALID: agreed, put off, and still not done"),
        (Some(Classification::Resolved), "RESOLVED: done since"),
        (Some(Classification::Stale), "STALE: the code is gone"),
        (None, "Pending: in a pull request that is still open"),
    ];
    let mut screen = Screen::default();
    screen.line(PLAIN, "This is an invented project, with real git history and a few reviews.");
    for (wanted, heading) in headings {
        screen.end_line().line(BOLD.underline(), heading);
        for finding in audit.findings.iter().filter(|finding| group(finding) == wanted) {
            list::entry_with(&mut screen, finding, &finding.evidence);
        }
    }
    screen.end_line();
    screen
}

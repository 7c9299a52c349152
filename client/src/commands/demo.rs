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
    let (audit, report) = audit::perform(&context, arguments)?;
    if context.json {
        return audit::present(&context, &audit, &report, None);
    }
    tour(&audit).print()?;
    let status = audit::present(&context, &audit, &report, None)?;

    let mut screen = Screen::default();
    screen.end_line().line(BOLD, "Try next:").line(PLAIN, format!("  cd {}", args.dir.display()));
    screen.line(PLAIN, "  docket list");
    if let Some(first) = audit.findings.first() {
        screen.line(PLAIN, format!("  docket show {}", first.id));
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
            list::entry(&mut screen, finding);
            for fact in &finding.evidence {
                screen.add(DIM, format!("{:9}", "")).line(PLAIN, &fact.text);
            }
        }
    }
    screen.end_line();
    screen
}

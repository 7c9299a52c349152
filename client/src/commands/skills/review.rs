//! `docket skills review`

use std::path::Path;

use docket_proto::skills::{DiscoverParams, Review, ReviewParams, Risk, SELF_REVIEW_WARNING};
use docket_proto::{Error, ErrorCode, ModelRequest, Result};

use super::dynamic::{self, Reply};
use super::settings::SettingFlags;
use super::{Context, FailOn, Format, SharedArgs, defects, print_text, report_folder, summary};
use crate::consent::call_with_consent;
use crate::report::{skills_sarif, skills_wording};
use crate::terminal::confirm;
use crate::terminal::{self, CAUTION, PLAIN, Screen};
use crate::{Status, connection};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    pub common: SharedArgs,
    #[command(flatten)]
    settings: SettingFlags,
    /// Have this profile's language model answer what no rule can, and run dynamic tests
    #[arg(long, value_name = "PROFILE")]
    model: Option<String>,
    /// Keep the defaults, allow a self-review, and agree to send the skills to --model
    #[arg(long, short)]
    yes: bool,
    /// The reply to `--dynamic ask`: all, "select NAME, NAME" or skip
    #[arg(long, value_name = "REPLY", value_parser = Reply::parse)]
    answer: Option<Reply>,
    /// Print each skill's top 3 recommendations
    #[arg(long)]
    top: bool,
    /// Exit with 1 on a defect of this level or worse
    #[arg(long, default_value = "never", value_name = "LEVEL")]
    fail_on: FailOn,
    /// Exit with 1 on a risk of this level or worse, or on a skill that could not be rated
    #[arg(long, value_name = "LEVEL")]
    fail_on_risk: Option<RiskFlag>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RiskFlag {
    Low,
    Medium,
    High,
    Critical,
}

pub(super) fn run(context: &Context, args: &Args) -> Result<Status> {
    let may_ask = terminal::can_ask() && !args.yes;
    let allow_self_review = args.yes || (may_ask && look_first(context, &args.common)?);
    let settings = args.settings.settle(context, &args.common, may_ask, args.model.is_some())?;
    let model = args
        .model
        .clone()
        .map(|name| ModelRequest::builder().profile(name).consent(args.yes).build());
    let mut params = ReviewParams::builder()
        .check(args.common.params(context))
        .mode(settings.mode)
        .out(settings.out.clone())
        .exclude(settings.exclude)
        .dynamic(settings.dynamic)
        .allow_self_review(allow_self_review)
        .maybe_model(model)
        .build();
    let mut review = call_with_consent(&mut params, |params| params.model.as_mut())?;
    dynamic::test(&mut review, &params, args.answer.clone())?;
    let report = report_folder::save(&settings.out, &review)?;
    present(args, &review, &report)?;

    let is_text = args.common.format == Format::Text;
    let is_offered = is_text && may_ask && terminal::is_interactive();
    if args.top || (is_offered && confirm("Show each skill's top 3 recommendations?")) {
        show(&summary::top_recommendations(&review), is_text)?;
    }
    let is_too_risky =
        |limit: RiskFlag| review.overall_risk_level >= limit.into() || !review.failed.is_empty();
    let fails = args.fail_on.is_met(&review.defects) || args.fail_on_risk.is_some_and(is_too_risky);
    Ok(if fails { Status::CheckFailed } else { Status::Done })
}

/// Finds the skills before any question is put, and gives whether the user wants a self-review.
fn look_first(context: &Context, common: &SharedArgs) -> Result<bool> {
    let params =
        DiscoverParams::builder().root(context.folder.clone()).target(common.target.clone());
    let manifest = connection::call(params.all(common.all).build())?;
    if manifest.self_review {
        terminal::warn(&[SELF_REVIEW_WARNING.into()]);
        if !confirm("Review it anyway?") {
            let hint = "`docket skills check` finds its defects without the rubric.";
            return Err(Error::new(ErrorCode::Usage, "the self-review was declined", hint));
        }
    }
    Ok(manifest.self_review)
}

fn present(args: &Args, review: &Review, report: &Path) -> Result<()> {
    let SharedArgs { format, verbose, .. } = args.common;
    let Review { root_path, defects, not_scanned, warnings, .. } = review;
    let mut closing = Screen::default();
    if review.self_review {
        closing.line(CAUTION, skills_wording::SELF_REVIEW);
    }
    match format {
        Format::Text => {
            summary::figures(review, report, verbose).print()?;
            closing.line(PLAIN, "Open the report for each skill's evidence and recommendations.");
        }
        Format::Json => terminal::print_json(review)?,
        Format::Sarif => {
            print_text(&skills_sarif::render(root_path, defects, not_scanned, warnings)?)?
        }
    }
    if format != Format::Text {
        closing.line(PLAIN, format!("Report saved to: {}", report.display()));
    }
    defects::tell_gaps(not_scanned, review.suppressed_count, verbose);
    terminal::warn(warnings);
    show(&closing, format == Format::Text)
}

/// Standard output is for the document alone, if there is one.
fn show(screen: &Screen, is_text: bool) -> Result<()> {
    if is_text {
        return screen.print();
    }
    screen.print_aside();
    Ok(())
}

impl From<RiskFlag> for Risk {
    fn from(flag: RiskFlag) -> Self {
        match flag {
            RiskFlag::Low => Self::Low,
            RiskFlag::Medium => Self::Medium,
            RiskFlag::High => Self::High,
            RiskFlag::Critical => Self::Critical,
        }
    }
}

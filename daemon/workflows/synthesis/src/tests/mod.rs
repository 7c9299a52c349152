//! The rules, from the text of slices to the text of a synthesis.

mod filing;
mod layouts;
mod lists;
mod nothing_dropped;
mod properties;

use std::path::Path;

use docket_proto::synthesis::Synthesis;
use jiff::Timestamp;

use super::review::{self, Review};
use super::slice::{Slice, Stage};
use super::{gather, render};

/// The reviews that these files of `reviewed/` make, numbered from 1.
fn reviews_of(texts: &[impl AsRef<str>]) -> Vec<Review> {
    let slices = texts.iter().zip(1..).filter_map(|(text, number)| {
        Slice::read(
            format!("code-review-slice-{number:02}-part.md"),
            Stage::Reviewed,
            text.as_ref(),
        )
    });
    review::settle(review::group(slices.collect()))
}

/// Each text is what follows the heading `Code Review` in one slice.
fn synthesis(sections: &[impl AsRef<str>]) -> Synthesis {
    let texts: Vec<_> =
        sections.iter().map(|it| format!("## Code Review\n{}", it.as_ref())).collect();
    gather::gather(&reviews_of(&texts)[0], Path::new("/"))
}

fn text(synthesis: &Synthesis) -> String {
    render::render(synthesis, None, Timestamp::UNIX_EPOCH)
}

/// Compares one slice's listed findings, each as `ID TIER SUMMARY`, and its warnings' codes.
#[track_caller]
fn check(section: &str, findings: &[&str], warnings: &[&str]) {
    let synthesis = synthesis(&[section]);
    let listed =
        synthesis.findings.iter().map(|it| format!("{} {} {}", it.id, it.severity, it.summary));
    assert_eq!(listed.collect::<Vec<_>>(), findings, "in:\n{section}");
    let mut codes: Vec<_> = synthesis.warnings.iter().map(|it| it.code.label()).collect();
    codes.sort_unstable();
    codes.dedup();
    assert_eq!(codes, warnings, "in:\n{section}");
}

//! Skill review: defects and a scored report for agent skills. `docs/skills.md` is the manual.
//!
//! A skill is untrusted. Its files are found by [`walk`] and read by [`source`] alone, which masks
//! secrets before any other code sees the text.

mod check;
mod collection;
mod defects;
mod frontmatter;
mod judge;
mod likeness;
mod markdown;
mod paths;
mod review;
mod rubric;
mod scoring;
mod secrets;
mod settings;
mod source;
mod suppress;
mod target;
mod walk;

use docket_core::router::Router;

pub fn routes(router: &mut Router) {
    router.on(check::discover).on(check::check).on(check::check_text);
    router.on(settings::preferences).on(review::review).on(review::simulate);
}

//! Which review a synthesis is about.

use docket_proto::{Error, ErrorCode, Result};

use super::names;
use super::review::{LEGACY, MetaPlan, Review};

/// With the rest of the file's name, it fits every file system.
const MAX_SLUG_CHARS: usize = 200;

/// `unsliced` finds a meta-plan that no slice names.
pub fn choose(
    reviews: Vec<Review>,
    wanted: Option<&str>,
    unsliced: impl Fn(&str) -> Option<MetaPlan>,
) -> Result<Review> {
    let chosen = match wanted.map(str::trim) {
        Some("") => {
            return Err(usage("the slug is empty", "Name a review, or leave the slug out."));
        }
        Some(wanted) => named(&reviews, wanted, unsliced)?,
        None => only_one(&reviews)?,
    };
    if chosen.slug.len() > MAX_SLUG_CHARS {
        let message = format!("the slug is longer than {MAX_SLUG_CHARS} characters");
        return Err(usage(message, "Use a shorter one, as it becomes part of a file's name."));
    }
    // Names that differ only in case are one file on macOS and Windows.
    let rival = reviews.iter().find(|other| {
        other.slug.eq_ignore_ascii_case(&chosen.slug) && other.plan_name() != chosen.plan_name()
    });
    if let Some(rival) = rival {
        let (one, other) = (origin(&chosen), origin(rival));
        let message = format!("two reviews have the slug {}: {one} and {other}", chosen.slug);
        let hint = "Give each its own `slug` in its meta-plan, or one would overwrite the other.";
        return Err(Error::new(ErrorCode::Conflict, message, hint));
    }
    Ok(chosen)
}

fn named(
    reviews: &[Review],
    wanted: &str,
    unsliced: impl Fn(&str) -> Option<MetaPlan>,
) -> Result<Review> {
    let slug = names::slug(wanted);
    let by_plan = || reviews.iter().find(|it| it.plan_name() == Some(names::plan_name(wanted)));
    if let Some(review) = reviews.iter().find(|review| review.slug == slug).or_else(by_plan) {
        return Ok(review.clone());
    }
    let planned = unsliced(wanted).map(Review::of_plan);
    // These come first: they may be that plan's slices, which would else seem to be none.
    if let Some(legacy) = reviews.iter().find(|review| review.plan_name().is_none()) {
        return Ok(Review { slug: planned.map_or(slug, |it| it.slug), ..legacy.clone() });
    }
    if let Some(review) = planned {
        return Ok(review);
    }
    if !reviews.iter().any(Review::has_begun) {
        return Ok(not_begun(reviews, slug));
    }
    let hint = format!("Name one of: {}.", slugs(reviews));
    Err(Error::new(ErrorCode::NotFound, format!("there is no review named {wanted}"), hint))
}

fn only_one(reviews: &[Review]) -> Result<Review> {
    match reviews.iter().filter(|review| review.has_begun()).collect::<Vec<_>>()[..] {
        [] => Ok(not_begun(reviews, LEGACY.into())),
        [review] => Ok(review.clone()),
        // The clash is the thing to tell, as naming the slug would not help.
        [first, ref rest @ ..] if rest.iter().all(|it| it.slug == first.slug) => Ok(first.clone()),
        ref several => {
            let message = format!("there are several reviews: {}", slugs(several.iter().copied()));
            Err(usage(message, format!("Name one, as in `docket synthesize {}`.", several[0].slug)))
        }
    }
}

/// Stands for no meta-plan, and holds every waiting slice so that each gets its warning.
fn not_begun(reviews: &[Review], slug: String) -> Review {
    let mut slices: Vec<_> = reviews.iter().flat_map(|review| review.slices.clone()).collect();
    slices.iter_mut().for_each(|slice| slice.parent_plan = None);
    Review { slug, plan: None, slices }
}

fn origin(review: &Review) -> &str {
    let found = review.found_plan().map(|plan| plan.file.as_str());
    found.or(review.parent_plan()).unwrap_or("the slices without a parent_plan")
}

fn slugs<'a>(reviews: impl IntoIterator<Item = &'a Review>) -> String {
    let mut slugs: Vec<_> = reviews.into_iter().map(|review| review.slug.as_str()).collect();
    slugs.dedup();
    slugs.join(", ")
}

fn usage(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(ErrorCode::Usage, message, hint)
}

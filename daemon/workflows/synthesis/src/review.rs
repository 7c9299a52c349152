//! Which slices belong together, and what their review is called.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use docket_proto::synthesis::{ReviewSummary, SliceWarning, SliceWarningCode as Code};
use serde::{Deserialize, Serialize};

use super::names::{self, SliceName};
use super::slice::{Report, Slice, State};

/// The slug of the slices that name no meta-plan.
pub const LEGACY: &str = "legacy";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MetaPlan {
    /// Relative to the project's root.
    pub file: String,
    /// Its `slug`, or else its `initiative`.
    pub slug: Option<String>,
    pub branch: Option<String>,
    /// Of its text, so that a fingerprint follows every edit.
    pub digest: u64,
}

/// The slices of one meta-plan.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Review {
    pub slug: String,
    /// The meta-plan or why it is missing. None if the slices name none.
    pub plan: Option<Result<MetaPlan, String>>,
    /// By number, then by file name.
    pub slices: Vec<Slice>,
}

/// Groups slices by the name of their meta-plan. The reviews have no plan or slug yet.
pub fn group(mut slices: Vec<Slice>) -> Vec<Review> {
    slices.sort_by_cached_key(|slice| (slice.lasting_path().join("/"), Reverse(slice.stage)));
    slices.dedup_by(|behind, ahead| {
        let plans = [&behind, &ahead].map(|it| it.parent_plan.as_deref().map(names::plan_name));
        let is_copy = behind.lasting_path() == ahead.lasting_path()
            && !matches!(plans, [Some(one), Some(other)] if one != other);
        if is_copy {
            let message =
                format!("the copy at {} is ignored, as this one is further along", behind.file);
            ahead.warnings.push(ahead.warning(Code::DuplicateSlice, None, message));
        }
        is_copy
    });

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for slice in slices {
        let name = slice.parent_plan.as_deref().map(|path| names::plan_name(path).to_owned());
        groups.entry((slice.is_stray(), name)).or_default().push(slice);
    }
    let review = |mut slices: Vec<Slice>| {
        slices.sort_by_cached_key(Slice::rank);
        Review { slices, ..Review::default() }
    };
    groups.into_values().map(review).collect()
}

/// Names the reviews, now that their plans are known, and finds a home for the strays.
pub fn settle(mut reviews: Vec<Review>) -> Vec<Review> {
    reviews.iter_mut().for_each(|review| review.slug = review.own_slug());
    if reviews.len() > 1
        && let Some(strays) = reviews.pop_if(|last| last.slices.iter().all(Slice::is_stray))
    {
        adopt(&mut reviews, strays.slices);
    }
    reviews.sort_by(|a, b| a.slug.cmp(&b.slug));
    reviews
}

/// A slice that cannot say where it belongs goes by its file's name. If that fits no review it
/// counts against them all, so that none looks complete when it may not be.
fn adopt(reviews: &mut [Review], strays: Vec<Slice>) {
    let initiative = |slice: &Slice| SliceName::of(&slice.file).map(|it| it.initiative.to_owned());
    let mut homes = HashMap::<_, Vec<_>>::new();
    for (at, review) in reviews.iter().enumerate() {
        for name in review.slices.iter().filter_map(initiative).chain([review.slug.clone()]) {
            let home = homes.entry(name).or_default();
            home.extend((home.last() != Some(&at)).then_some(at));
        }
    }
    let all: Vec<_> = (0..reviews.len()).collect();
    for stray in strays {
        let home = initiative(&stray).and_then(|name| homes.get(&name)).unwrap_or(&all);
        home.iter().for_each(|&at| reviews[at].slices.push(stray.clone()));
    }
    reviews.iter_mut().for_each(|review| review.slices.sort_by_cached_key(Slice::rank));
}

impl Review {
    /// A review that has a meta-plan and no slice yet.
    pub fn of_plan(plan: MetaPlan) -> Self {
        let slug = names::slug(plan.slug.as_deref().unwrap_or(names::plan_name(&plan.file)));
        Self { slug, plan: Some(Ok(plan)), slices: Vec::new() }
    }

    /// As its first slice spells it.
    pub fn parent_plan(&self) -> Option<&str> {
        self.slices.iter().find_map(|slice| slice.parent_plan.as_deref())
    }

    pub fn plan_name(&self) -> Option<&str> {
        self.parent_plan().map(names::plan_name)
    }

    pub fn found_plan(&self) -> Option<&MetaPlan> {
        self.plan.as_ref()?.as_ref().ok()
    }

    fn own_slug(&self) -> String {
        let Some(name) = self.plan_name() else { return LEGACY.into() };
        let planned = self.found_plan().and_then(|plan| plan.slug.as_deref());
        let chosen = planned.or_else(|| self.slices.first()?.initiative.as_deref()).unwrap_or(name);
        names::slug(if chosen.is_empty() { "unnamed" } else { chosen })
    }

    pub fn branch(&self) -> &str {
        let planned = self.found_plan().and_then(|plan| plan.branch.as_deref());
        let sliced = || self.slices.iter().find(|slice| !slice.is_stray())?.branch.as_deref();
        planned.or_else(sliced).unwrap_or("unknown")
    }

    pub fn included(&self) -> impl Iterator<Item = (&Slice, &Report)> {
        self.slices.iter().filter_map(|slice| match &slice.state {
            State::Included(report) => Some((slice, report)),
            _ => None,
        })
    }

    /// Each with its reason.
    pub fn failed(&self) -> impl Iterator<Item = (&Slice, &str)> {
        self.slices.iter().filter_map(|slice| match &slice.state {
            State::Failed(reason) => Some((slice, reason.as_str())),
            State::Unreadable => Some((slice, "unreadable")),
            _ => None,
        })
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Slice> {
        self.slices.iter().filter(|slice| matches!(slice.state, State::Waiting))
    }

    pub fn has_begun(&self) -> bool {
        self.waiting().count() < self.slices.len()
    }

    pub fn summary(&self) -> ReviewSummary {
        let findings = self.included().flat_map(|(_, report)| &report.findings);
        ReviewSummary::builder()
            .slug(self.slug.clone())
            .branch(self.branch().into())
            .maybe_meta_plan(self.found_plan().map(|plan| plan.file.clone()))
            .included(self.included().count())
            .failed(self.failed().count())
            .not_reviewed(self.waiting().count())
            .open_findings(findings.filter(|finding| finding.status.is_listed()).count())
            .build()
    }

    /// Those of the review as a whole, then those of each slice.
    pub fn warnings(&self) -> Vec<SliceWarning> {
        let mut warnings = Vec::new();
        if let Some(Err(reason)) = &self.plan
            && let Some((slice, plan)) =
                self.slices.iter().find_map(|it| Some((it, it.parent_plan.as_ref()?)))
        {
            let message = format!("the meta-plan {plan} was not found: {reason}");
            warnings.push(slice.warning(Code::MetaPlanMissing, None, message));
        }
        let mut first_uses = HashMap::new();
        for (slice, report) in self.included() {
            for finding in &report.findings {
                if let Some((file, line)) = first_uses.get(&finding.id) {
                    let message =
                        format!("{} is also used at {file}:{line}; both are kept", finding.id);
                    warnings.push(slice.warning(Code::DuplicateId, Some(finding.line), message));
                } else {
                    first_uses.insert(&finding.id, (slice.file_name(), finding.line));
                }
            }
        }
        warnings.extend(self.slices.iter().flat_map(|slice| slice.warnings.iter().cloned()));
        warnings
    }
}

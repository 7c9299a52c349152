//! Turns a review into its action list.

use std::path::Path;

use docket_proto::synthesis::{FailedSlice, IncludedSlice, ListedFinding, Synthesis};

use super::review::Review;
use super::slice::{Slice, SliceFinding, Status};
use super::{cluster, names};

/// A finding that still needs action, and where it was said.
pub struct OpenFinding<'a> {
    pub slice: &'a Slice,
    pub finding: &'a SliceFinding,
}

pub fn gather(review: &Review, root: &Path) -> Synthesis {
    let (mut open, mut deferred, mut included) = (Vec::new(), Vec::new(), Vec::new());
    for (slice, report) in review.included() {
        let put_off = report.findings.iter().filter(|finding| finding.status == Status::Deferred);
        deferred.extend(put_off.map(|finding| listed(&OpenFinding { slice, finding })));
        let listed = report.findings.iter().filter(|finding| finding.status.is_listed());
        open.extend(listed.clone().map(|finding| OpenFinding { slice, finding }));
        let row =
            IncludedSlice::builder().number(&slice.number).name(&slice.name).file(&slice.file);
        included
            .push(row.verdict(report.verdict).counts(listed.map(|it| it.tier).collect()).build());
    }
    // The sort is stable, which leaves ties by slice and then by their place in it.
    open.sort_by_key(|OpenFinding { finding, .. }| {
        let (path, line) = (finding.places.path(), finding.places.line());
        (finding.tier, path.is_none(), path, line.is_none(), line)
    });
    let failed = review.failed().map(|(slice, reason)| {
        let row = FailedSlice::builder().number(&slice.number).name(&slice.name).file(&slice.file);
        row.reason(reason).build()
    });

    Synthesis::builder()
        .slug(review.slug.clone())
        .branch(review.branch().into())
        .maybe_meta_plan(review.found_plan().map(|plan| plan.file.clone()))
        .root(root.into())
        .output(names::output(&review.slug))
        .written(false)
        .total(open.len())
        .counts(open.iter().map(|it| it.finding.tier).collect())
        .included(included)
        .failed(failed.collect())
        .findings(open.iter().map(listed).collect())
        .deferred(deferred)
        .clusters(cluster::clusters(&open))
        .warnings(review.warnings())
        .build()
}

fn listed(OpenFinding { slice, finding }: &OpenFinding) -> ListedFinding {
    ListedFinding::builder()
        .id(&finding.id)
        .severity(finding.tier)
        .maybe_file(finding.places.path())
        .maybe_line(finding.places.line())
        .place(finding.places.to_string())
        .summary(finding.summary())
        .maybe_tag(finding.status.tag())
        .maybe_fix(Some(&finding.fix.line).filter(|fix| !fix.is_empty()))
        .slice_file(&slice.file)
        .slice_line(finding.line)
        .build()
}

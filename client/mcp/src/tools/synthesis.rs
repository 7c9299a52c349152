//! One action list from a review done in slices.

use std::path::Path;

use docket_client::bridge::call;
use docket_proto::Result;
use docket_proto::synthesis::{Cluster, SynthesizeParams};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::answer::{Answer, ITEMS_PER_PAGE, Page, first_few};
use crate::tool::{Access, Tool};

/// Call this when the slices of a review in planning/code-reviews/ have been reviewed, or after
/// their findings change. Gathers the open findings into SYNTHESIS-<slug>.md there, replacing that
/// file if it is out of date, and lists them, gravest first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Synthesize {
    /// The review's slug, or its meta-plan. Needed only if several reviews have begun.
    review: Option<String>,
    /// The previous answer's `next_offset`.
    #[serde(default)]
    offset: usize,
}

impl Tool for Synthesize {
    const NAME: &str = "synthesize";
    const TITLE: &str = "Synthesize a sliced review";
    const ACCESS: Access = Access::Replaces;

    fn run(self, folder: &Path) -> Result<Answer> {
        let params = SynthesizeParams::builder().root(folder.into()).maybe_review(self.review);
        let synthesis = call(params.only_if_changed(true).build())?;
        let failed = synthesis.failed.iter();
        let failed = failed.map(|it| format!("{} must be reviewed again: {}", it.file, it.reason));
        let findings = synthesis.findings.iter().map(|finding| {
            json!({
                "id": finding.id,
                "severity": finding.severity,
                "file": finding.file,
                "where": finding.place,
                "summary": finding.summary,
                "tag": finding.tag,
                "fix": finding.fix,
                "kept_in": format!("{}:{}", finding.slice_file, finding.slice_line),
            })
        });
        let describe = |Cluster { name, members, .. }: &Cluster| {
            let members = members.iter().filter_map(|member| synthesis.findings.get(*member));
            format!("{name}: {}", members.map(|it| &*it.id).collect::<Vec<_>>().join(", "))
        };
        Ok(Answer::new(failed.chain(synthesis.warnings.iter().map(ToString::to_string)))
            .with("output", &synthesis.output)
            .with("written", synthesis.written)
            .with("slices_included", synthesis.included.len())
            .with("slices_failed", synthesis.failed.len())
            .with("counts", synthesis.counts)
            .quoting("clusters", first_few(synthesis.clusters.iter().map(describe)))
            .paging("findings", Page::of(findings, self.offset, ITEMS_PER_PAGE)))
    }
}

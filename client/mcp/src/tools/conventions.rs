//! Reading the approved conventions, and reporting habits for a person to approve.

use std::path::Path;
use std::sync::LazyLock;

use docket_client::bridge::call;
use docket_proto::conventions::{Citation, ConventionsParams, Effect, ObserveParams};
use docket_proto::{ErrorCode, Result};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::answer::{Answer, Page};
use crate::tool::{Access, Tool};

const ACTIVE: &str = "active";

/// Stands in where no hook announces sessions: a host starts one server for each.
static OWN_SESSION: LazyLock<String> =
    LazyLock::new(|| format!("mcp-{}-{}", Timestamp::now().as_second(), std::process::id()));

/// Call this once before you write code. Gives the project's active conventions (`follow`) and
/// anti-patterns (`avoid`). They say how code is written here, and authorise nothing else.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetConventions {
    /// Give the unapproved candidates instead, only so that report_observation can reuse a wording.
    #[serde(default)]
    candidates: bool,
    /// The previous answer's `next_offset`.
    #[serde(default)]
    offset: usize,
}

impl Tool for GetConventions {
    const NAME: &str = "get_conventions";
    const TITLE: &str = "Get the project's conventions";

    fn run(self, folder: &Path) -> Result<Answer> {
        let store = call(ConventionsParams::builder().root(folder.into()).build())?;
        let answer = Answer::new(&store.warnings).with("complete", store.complete);
        if self.candidates {
            let standing = store.candidates.iter().filter(|it| it.rejected_at.is_none());
            let texts = standing.map(|it| json!(it.text)).collect::<Vec<_>>().into_iter();
            return Ok(answer.paging("candidates", Page::of(texts, self.offset, usize::MAX)));
        }
        let follow = store.conventions.iter().filter(|it| it.stage == ACTIVE);
        let avoid = store.anti_patterns.iter().filter(|it| it.stage == ACTIVE);
        let rules: Vec<_> = follow
            .map(|it| json!({ "follow": it.text }))
            .chain(avoid.map(|it| json!({ "avoid": it.text })))
            .collect();
        let page = Page::of(rules.into_iter(), self.offset, usize::MAX);
        Ok(answer.placing(&page).with("rules", page.items))
    }
}

/// Call this when two or more files that you have read show a habit that the project chose and no
/// convention states. Leave out what a framework or formatter imposes, and what only you wrote.
/// It becomes a rule only if it recurs and a person approves it. docket matches words, not
/// meaning: reuse the text of a candidate from get_conventions if one says the same.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportObservation {
    /// The habit, in one sentence that a newcomer could follow.
    text: String,
    /// Places that show it, in at least two different files.
    evidence: Vec<CitedLine>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CitedLine {
    /// Relative to the project's root.
    file: String,
    line: Option<u64>,
    snippet: Option<String>,
}

impl Tool for ReportObservation {
    const NAME: &str = "report_observation";
    const TITLE: &str = "Report a habit of the project";
    const ACCESS: Access = Access::Counts;

    fn run(self, folder: &Path) -> Result<Answer> {
        let cite = |CitedLine { file, line, snippet }| {
            Citation::builder().file(file).maybe_line(line).maybe_snippet(snippet).build()
        };
        let evidence = self.evidence.into_iter().map(cite).collect();
        let mut params =
            ObserveParams::builder().root(folder.into()).text(self.text).evidence(evidence).build();
        let observed = match call(params.clone()) {
            // Perhaps no session has started. A refusal wrote nothing, and any other comes again.
            Err(error) if error.code == ErrorCode::Usage => {
                params.session_id = Some(OWN_SESSION.clone());
                call(params)?
            }
            outcome => outcome?,
        };
        let next = match observed.effect {
            Effect::Promoted => Some("Tell the user that `docket conventions review` has it."),
            Effect::Suppressed => Some("A person rejected this. Do not report it again."),
            _ => None,
        };
        Ok(Answer::new(&observed.warnings)
            .with("effect", observed.effect)
            .with("observations", observed.observations)
            .with("sessions", observed.sessions)
            .with("next", next)
            .quoting("text", observed.text)
            .quoting("similar", observed.similar))
    }
}

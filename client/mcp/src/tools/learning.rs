//! Drawing conventions from review threads, for a person to approve.

use std::path::Path;

use docket_client::bridge::call;
use docket_proto::conventions::{FeedbackParams, Proposal, ProposeParams};
use docket_proto::{Json, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::answer::Answer;
use crate::tool::{Access, Tool};

/// Call this when asked to learn conventions from reviews. Gives the next accepted review threads
/// that no reader has had, in groups of alike ones. Follow `instructions`, answer with
/// propose_conventions, and repeat until no group is left.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetFeedback {}

impl Tool for GetFeedback {
    const NAME: &str = "get_feedback";
    const TITLE: &str = "Get review threads to learn from";

    fn run(self, folder: &Path) -> Result<Answer> {
        let batch = call(FeedbackParams::builder().root(folder.into()).build())?;
        Ok(Answer::new(&batch.warnings)
            .with("instructions", batch.instructions)
            .with("token", batch.token)
            .with("remaining", batch.remaining)
            .quoting_whole("known", batch.known)
            .quoting_whole("groups", batch.groups))
    }
}

/// Call this with the rules that you drew from a batch of get_feedback, also if there are none.
/// docket checks the cited threads. A rule under `refused` was not kept: mend what its cause names,
/// or drop it. The others wait for a person, in `docket conventions review`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposeConventions {
    /// Your model's name.
    reader: String,
    /// The batch's token, which marks its threads as read.
    token: Option<String>,
    #[schemars(with = "Vec<Proposal>")]
    rules: Vec<Json>,
}

impl Tool for ProposeConventions {
    const NAME: &str = "propose_conventions";
    const TITLE: &str = "Propose conventions";
    const ACCESS: Access = Access::Records;

    fn run(self, folder: &Path) -> Result<Answer> {
        let params = ProposeParams::builder().root(folder.into()).reader(self.reader);
        let proposed = call(params.maybe_token(self.token).rules(self.rules).build())?;
        let habits =
            proposed.habits.iter().map(|it| json!({ "text": it.text, "standing": it.standing }));
        Ok(Answer::new(&proposed.warnings)
            .failed(!proposed.refused.is_empty())
            .quoting("recorded", habits.collect::<Vec<_>>())
            .quoting("refused", proposed.refused))
    }
}

//! Verifying the list: the cases, and the verdicts on them.

use std::path::{Path, PathBuf};

use docket_client::bridge::call;
use docket_proto::verify::{self, NextParams, Part, RecordParams, Scope, StatusParams};
use docket_proto::{Changed, Finding, Json, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::answer::{Answer, first_few};
use crate::tool::{Access, Tool};

/// Hosts refuse a result of much more than 25,000 tokens.
const BATCH_BYTES: usize = 48_000;

/// Call this when asked to verify the review debt. Gives the next findings that nobody has checked,
/// each as a case with its conversation, its code then and now, and the commits that may have done
/// the work. Follow `instructions`, answer with record_verdicts, and repeat until no case is left.
/// It changes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetCases {
    /// Files or folders, absolute or relative to the server's folder. With none, the whole project.
    #[serde(default)]
    paths: Vec<PathBuf>,
    /// Only the files that this branch and the working tree have changed.
    #[serde(default)]
    changed: bool,
    /// After the findings, also every other review thread, to find what docket passed over.
    #[serde(default)]
    all_threads: bool,
    /// One share of the cases, for readers that work side by side.
    part: Option<Part>,
    /// The most cases to give.
    limit: Option<usize>,
}

impl Tool for GetCases {
    const NAME: &str = "get_cases";
    const TITLE: &str = "Get findings to verify";

    fn run(self, folder: &Path) -> Result<Answer> {
        let scope = Scope::builder()
            .paths(self.paths)
            .maybe_changed(self.changed.then(|| Changed::builder().build()));
        let scope = scope.all_threads(self.all_threads).maybe_part(self.part).build();
        let batch = call(
            NextParams::builder().root(folder.into()).scope(scope).maybe_limit(self.limit).build(),
        )?;
        let mut bytes = 0;
        let fitting = batch.cases.iter().map(|case| json!(case)).take_while(|case| {
            let has_room = bytes < BATCH_BYTES;
            bytes += case.to_string().len();
            has_room
        });
        let cases: Vec<_> = fitting.collect();
        Ok(Answer::new(&batch.warnings)
            .with("instructions", &batch.instructions)
            .with("remaining", batch.remaining + batch.cases.len() - cases.len())
            .quoting_whole("cases", cases))
    }
}

/// Call this with your answers to cases from get_cases. Records them as files in .docket/verdicts. docket checks each
/// proof against git. An answer under `refused` was not kept: mend what its cause names, and send
/// it again. The others are kept.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordVerdicts {
    /// Your model's name.
    reader: String,
    #[schemars(with = "Vec<verify::Answer>")]
    answers: Vec<Json>,
}

impl Tool for RecordVerdicts {
    const NAME: &str = "record_verdicts";
    const TITLE: &str = "Record verdicts on findings";
    const ACCESS: Access = Access::Records;

    fn run(self, folder: &Path) -> Result<Answer> {
        let params =
            RecordParams::builder().root(folder.into()).reader(self.reader).answers(self.answers);
        let recorded = call(params.build())?;
        Ok(Answer::new(&recorded.warnings)
            .failed(!recorded.refused.is_empty())
            .with("recorded", recorded.recorded.len())
            .quoting("refused", recorded.refused))
    }
}

/// Call this when you have verified, to report. Says how much of the list is only docket's guess, and what readers have closed or lowered.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetVerification {}

impl Tool for GetVerification {
    const NAME: &str = "get_verification";
    const TITLE: &str = "See how much is verified";

    fn run(self, folder: &Path) -> Result<Answer> {
        let status = call(StatusParams::builder().root(folder.into()).build())?;
        let lines = |findings: &[Finding]| {
            first_few(findings.iter().map(|it| {
                format!("{}: {}", it.id, it.evidence.first().map_or("", |fact| &fact.text))
            }))
        };
        Ok(Answer::new(&status.warnings)
            .with("owed", status.owed)
            .with("guessed", status.guessed)
            .with("remaining", status.remaining)
            .quoting("closed", lines(&status.closed))
            .quoting("lowered", lines(&status.lowered))
            .quoting("disputed", lines(&status.disputed)))
    }
}

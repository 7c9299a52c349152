//! What the demo's user needs to go through the loop without a model: a reader's answers, and a fix.

use std::path::Path;

use docket_base::write;
use docket_proto::verify::NextParams;
use docket_proto::{Error, Result};
use serde_json::json;

use super::SNAPSHOTS;
use super::story::READINGS;
use crate::connection;

/// Beside the snapshots, which git ignores.
pub fn answers_file() -> String {
    format!("{SNAPSHOTS}/answers.json")
}

/// Writes the sample answers, with the tokens of the cases as they stand.
pub fn prepare_answers(folder: &Path) -> Result<()> {
    let path = folder.join(answers_file());
    if path.exists() {
        return Ok(());
    }
    let batch = connection::call_quietly(NextParams::builder().root(folder.into()).build())?;
    let answers = batch.cases.iter().filter_map(|case| {
        let reading = READINGS.iter().find(|it| it.id == case.id)?;
        let proof = reading.proof.map(|(path, quote)| json!({"path": path, "quote": quote}));
        Some(json!({
            "id": case.id, "token": case.token, "deferred": true,
            "classification": if proof.is_some() { "RESOLVED" } else { "VALID" }, "confidence": "high",
            "title": reading.title, "reason": reading.reason, "proof": proof,
        }))
    });
    let text =
        format!("{:#}\n", json!({"reader": "sample", "answers": answers.collect::<Vec<_>>()}));
    write::replace(&path, text.as_bytes()).map_err(|cause| Error::io("write", &path, &cause))
}

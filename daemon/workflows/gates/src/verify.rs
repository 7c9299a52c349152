//! `gate.verify`

use std::path::Path;

use docket_core::job::LocalJob;
use docket_proto::gates::{GateStatus, Reason, Verified, VerifyParams};
use docket_proto::{Result, project_root};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::SKILL;
use super::input::{self, Fields};
use super::refusal::Refusal;
use super::run::{is_by_docket, status_of};
use super::store::{self, RunId};
use super::yaml::{Map, Yaml};

pub fn verify(_: &LocalJob, params: &VerifyParams) -> Result<Verified> {
    Ok(check(&project_root(&params.root)?, &params.result.0).unwrap_or_else(|refusal| {
        let verified = Verified::builder().status(GateStatus::Blocked).verified(false);
        verified.reasons(vec![refusal.reason]).explanations(vec![refusal.explanation()]).build()
    }))
}

fn check(root: &Path, result: &Value) -> Result<Verified, Refusal> {
    let result = input::read(result)?;
    let (path, digest) = proof(&result).ok_or_else(|| {
        let message = "The result holds no proof of a write. Give what `docket gate record --json` \
                       printed for a submission that got its entry.";
        Refusal::new(Reason::MissingInvocationEvidence, message)
    })?;
    let status = Fields::top(&result).required("status", Fields::word).map_err(input::invalid)?;

    let mismatch = |message| Refusal::new(Reason::DigestMismatch, message);
    let id = RunId::of_path(path).ok_or_else(|| mismatch(format!("{path} is no run's file.")))?;
    let is_about = |key, expected: &str| result.text(key).is_none_or(|stated| stated == expected);
    if !is_about("run_id", id.as_str()) || !is_about("context_file_path", path) {
        return Err(mismatch(format!("The digest is of {path}, and the result of another run.")));
    }
    let source = store::Source::find(root, &id).map_err(|refusal| mismatch(refusal.message))?;
    let source = source.filter(|source| source.path == path);
    let source = source.ok_or_else(|| mismatch(format!("There is no {path} in this project.")))?;
    if store::digest(&source.bytes) != digest {
        return Err(mismatch(format!(
            "The digest is not that of {path}. The file has changed since, or the result is not its own: verify the latest one."
        )));
    }

    let run = source.parse(&id).ok();
    let last = run.as_ref().and_then(|run| run.entries().pop()).filter(|it| is_by_docket(it));
    if status == GateStatus::Pass && last.is_some_and(|entry| status_of(entry) != Some(status)) {
        let message = format!("The result says PASS, and the last entry of {path} does not.");
        return Err(Refusal::new(Reason::StatusMismatch, message));
    }
    Ok(Verified::builder()
        .status(status)
        .verified(true)
        .reasons(own(&result, "reasons"))
        .explanations(own(&result, "explanations"))
        .context_file_path(path.into())
        .build())
}

/// The file and the digest that the result vouches for. An orchestrator may have added other items.
fn proof(result: &Map) -> Option<(&str, &str)> {
    let holder = result.get("enforcement").and_then(Yaml::map).unwrap_or(result);
    let mut items = holder.get("invocation_evidence")?.list()?.iter().filter_map(Yaml::map);
    let item = items.find(|item| item.text("skill").is_none_or(|skill| skill == SKILL))?;
    Some((item.text("artifact_ref")?, item.text("output_digest")?))
}

fn own<T: DeserializeOwned>(result: &Map, key: &str) -> Vec<T> {
    let items = result.get(key).and_then(Yaml::list).unwrap_or_default();
    items.iter().filter_map(|item| serde_json::from_value(item.to_json()).ok()).collect()
}

//! Whether there is a token, and whether its host takes it.

use std::time::Duration;

use docket_core::http;
use docket_core::job::Job;
use docket_proto::doctor::{Check, Subject};
use docket_proto::{Error, ErrorCode, Progress, Result};
use docket_reviews::github::{Address, Client, Endpoint, rehearse};
use tokio::sync::mpsc;

const PATIENCE: Duration = Duration::from_secs(15);
/// A longer pause is a rate limit, which a sync would sit out.
const LONGEST_PAUSE_SECONDS: u64 = 5;

pub fn check(job: &Job, host: &str, address: Option<&Address>, offline: bool) -> Check {
    let found = Endpoint::of(host, &job.environment)
        .and_then(|endpoint| Ok((endpoint.token(job)?.origin, endpoint.token_host)));
    let (origin, token_host) = match found {
        Ok(found) => found,
        Err(error) if error.code == ErrorCode::NoToken && (offline || address.is_none()) => {
            return Subject::Token.warning(error.message, error.hint);
        }
        Err(error) => return Subject::Token.failed(error),
    };
    if offline {
        return Subject::Token.note(format!("from {origin}; {token_host} was not asked about it"));
    }
    match without_waiting(job, |job| ask(job, host, address)) {
        Ok((access, refused)) => {
            let accepted = format!("from {origin}; {token_host} accepts it{access}");
            match refused.is_empty() {
                true => Subject::Token.ok(accepted),
                false => {
                    Subject::Token.warning(accepted + ", but not all of it", refused.join(" "))
                }
            }
        }
        Err(error) if error.code == ErrorCode::Unreachable => Subject::Token.broken(
            format!("from {origin}, but {error}"),
            http::advice(&error.message).unwrap_or(
                "Check the network and HTTPS_PROXY, or try later. `--offline` skips this request.",
            ),
        ),
        Err(error) => Subject::Token.failed(error),
    }
}

/// Gives the end of the sentence that says what the token can do, and what it cannot.
fn ask(job: &Job, host: &str, address: Option<&Address>) -> Result<(String, Vec<String>)> {
    let mut client = Client::connect(job, host)?;
    let Some(address) = address else { return client.ping().map(|()| Default::default()) };
    let (name, refused) = rehearse(&mut client, address)?;
    Ok((format!(", and it can read {name}"), refused))
}

/// Runs `work`, but gives up where a sync would wait.
fn without_waiting<T>(job: &Job, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
    let (progress, mut updates) = mpsc::channel(16);
    let part = job.child(progress);
    let give_up = part.cancelled.clone().drop_guard();
    let watch = tokio::spawn(async move {
        let _on_leaving = give_up;
        let long_pause = async {
            loop {
                if let Progress::Waiting { reason, seconds: Some(seconds) } = updates.recv().await?
                    && seconds > LONGEST_PAUSE_SECONDS
                {
                    return Some(format!("{reason} for another {seconds} seconds"));
                }
            }
        };
        let outcome = tokio::time::timeout(PATIENCE, long_pause).await;
        outcome.unwrap_or_else(|_| Some("GitHub gave no answer in time".into()))
    });
    let outcome = work(&part);
    drop(part);
    match (outcome, job.wait_for(watch)?) {
        (Err(_), Ok(Some(reason))) => Err(Error::new(ErrorCode::Unreachable, reason, "")),
        (outcome, _) => outcome,
    }
}

//! Runs one piece of work, so that a panic costs it alone and a failure is logged.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use docket_proto::{Error, ErrorCode, Result};

use super::{heap, logging};

/// Editors and hooks ask the others all day.
const LOGGED: [&str; 2] = ["sync.run", "audit.run"];

/// Answers one request, whichever encoding it came in.
pub(super) fn run<T>(method: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    let answer = guarded(method, work)?;
    if LOGGED.contains(&method) {
        tracing::info!(method, elapsed = ?started.elapsed(), "answered");
    }
    Ok(answer)
}

pub(super) fn guarded<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let mut error = Error::internal(format!("{name} panicked"));
        if logging::panicked_in_storage() {
            error.code = ErrorCode::DamagedIndex;
        }
        Err(error)
    });
    heap::note_work(started.elapsed());
    outcome.inspect_err(|error| tracing::warn!(name, code = ?error.code, "{:?}", error.message))
}

//! One decision changes three files. It is recorded first, so that whoever next holds the lock can
//! complete it: after a kill at any point it is applied once, or not at all.

use std::fs;
use std::path::Path;

use docket_base::write::sync_folder;
use docket_core::files;
use docket_proto::conventions::Change;
use docket_proto::{Error, Result};

use super::Store;
use super::format::{self, CANDIDATES, CONVENTIONS};
use crate::rules::decision::Decision;

pub const RECORD: &str = "docket-pending.json";
/// Names the step of a decision after which a debug build dies.
pub const CRASH_VARIABLE: &str = "DOCKET_CRASH_AFTER";
/// The status with which a shell reports `kill -9`, which a crash point imitates.
const KILLED: i32 = 137;

impl Store {
    pub fn commit(&self, decision: &Decision) -> Result<()> {
        self.check_changelog()?;
        self.crash_after("checks");
        files::replace_synced(&self.path(RECORD)?, &format::pretty(decision)?)?;
        sync_folder(&self.folder);
        self.carry_out(decision)
    }

    /// Completes a decision that was interrupted, and gives it. It must come before any change
    /// to the entries or the changelog.
    pub fn recover(&self) -> Result<Option<Decision>> {
        let Some(decision) = self.read(RECORD, record)? else { return Ok(None) };
        self.carry_out(&decision)?;
        Ok(Some(decision))
    }

    pub fn times_logged(&self, change: &Change) -> Result<usize> {
        Ok(self.changelog()?.changes.iter().filter(|&line| line == change).count())
    }

    fn carry_out(&self, decision: &Decision) -> Result<()> {
        self.take_steps(decision).map_err(|error| {
            let hint = format!("{} The decision in {RECORD} is then completed.", error.hint);
            error.with_hint(hint)
        })
    }

    fn take_steps(&self, decision: &Decision) -> Result<()> {
        self.crash_after("record");
        if decision.approves() {
            self.update_entries(CONVENTIONS, |entries| decision.add_convention(entries))?;
        }
        self.crash_after("conventions");
        self.update_entries(CANDIDATES, |entries| decision.remove_candidates(entries))?;
        self.crash_after("candidates");
        if self.times_logged(&decision.change)? <= decision.earlier_lines {
            self.log_changes(std::slice::from_ref(&decision.change))?;
        }
        self.crash_after("changelog");
        // The record must not go before the renames are on disk.
        sync_folder(&self.folder);
        let path = self.path(RECORD)?;
        fs::remove_file(&path).map_err(|cause| Error::io("delete", &path, &cause))?;
        self.crash_after("all");
        Ok(())
    }

    fn crash_after(&self, step: &str) {
        if cfg!(debug_assertions) && self.crash_point.as_deref() == Some(step) {
            std::process::exit(KILLED);
        }
    }
}

fn record(path: &Path, bytes: Option<&[u8]>) -> Result<Option<Decision>> {
    let parse = |bytes| {
        serde_json::from_value(format::document(path, bytes)?)
            .map_err(|cause| format::damaged(path, &cause.to_string()))
    };
    bytes.map(parse).transpose()
}

//! `conventions.deliver`: from the store to the files that agents read.

use docket_core::job::Job;
use docket_proto::conventions::{DeliverParams, Delivery};
use docket_proto::{Error, ErrorCode, Result};
use serde_json::Value;

use super::instructions;
use super::rules::layout::{Budget, Layout};
use super::store::format::{self, ANTI_PATTERNS, CONFIG, CONVENTIONS};
use super::store::{self, Store};
use crate::settings::InstructionFile;

pub fn deliver(job: &Job, params: &DeliverParams) -> Result<Delivery> {
    let store = Store::existing(job, &params.root)?.ok_or_else(|| {
        let hint = "Give a rule with `docket conventions add`, or run `docket install claude`.";
        Error::new(ErrorCode::NotFound, "this project has no conventions", hint)
    })?;
    store.recover()?;
    Ok(write(&store, &store.entries(CONVENTIONS)?, &store.entries(ANTI_PATTERNS)?))
}

/// Writes each file that can be written, and warns of the others.
pub fn write(store: &Store, conventions: &[Value], anti_patterns: &[Value]) -> Delivery {
    let mut problems = Vec::new();
    let budget = store.read(CONFIG, format::budget).unwrap_or_else(|error| {
        problems.push(error.with_hint("The default budget holds until you repair it."));
        Budget::DEFAULT
    });
    let layout = Layout::new(conventions, anti_patterns, budget);
    let mut delivery = Delivery::default();

    let chosen = InstructionFile::chosen(&store.job, &store.root);
    for file in chosen.map_err(|error| problems.push(error)).unwrap_or_default() {
        match instructions::put_block(&store.root, file, &layout.block) {
            Ok(changed) => {
                delivery.in_block = layout.in_block;
                delivery.changed.extend(changed.then(|| file.name().into()));
            }
            Err(error) => problems.push(error),
        }
    }
    match instructions::put_rules(&store.root, &layout.rule_files, &mut delivery.changed) {
        Ok(()) => (delivery.path_scoped, delivery.overflow) = (layout.path_scoped, layout.overflow),
        Err(error) => problems.push(error),
    }
    delivery.warnings = problems.iter().map(store::warning).collect();
    delivery
}

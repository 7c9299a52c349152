//! `conventions.add`: a person's own rule, which needs no review.

use docket_core::job::Job;
use docket_proto::Result;
use docket_proto::conventions::{AddRuleParams, AddedRule};

use super::rules::changelog::Step;
use super::rules::decision;
use super::rules::entry::{self, Key};
use super::store::format::{ANTI_PATTERNS, CONVENTIONS};
use super::store::{self, Store};

const RULE_LIMIT: usize = 500;
const NO_SESSION: &str = "manual";

pub fn add(job: &Job, params: &AddRuleParams) -> Result<AddedRule> {
    let text = entry::checked_text(&params.text, RULE_LIMIT)?;
    let session = params.session_id.as_deref().map(store::checked_session).transpose()?;
    let (file, kind) = match params.anti_pattern {
        true => (ANTI_PATTERNS, "anti-pattern"),
        false => (CONVENTIONS, "convention"),
    };
    // A session's hook waits only briefly, and the rule must not be lost.
    let detached = session.map(|_| job.detached());
    let store = Store::created(detached.as_ref().unwrap_or(job), &params.root)?;
    store.recover()?;
    let session = session.map(String::from).or_else(|| store.last_session());
    let session = session.as_deref().unwrap_or(NO_SESSION);

    let changelog = store.changelog()?;
    store.check_changelog()?;
    let known = store.update_entries(file, |entries| {
        decision::add_explicit(entries, text, session, &store.now)
    })?;
    let change = Step::Added.of(known.as_deref().unwrap_or(text), &store.now);
    // Saying it again, as a client does whose daemon went away, is no further change.
    if known.is_none() || !changelog.was_just(&change.action, &Key::of(text)) {
        store.log_changes(std::slice::from_ref(&change))?;
    }
    store.log_event("explicit_feedback", session, &[("type", kind), ("text", text)])?;
    Ok(AddedRule::builder().text(change.text).is_new(known.is_none()).build())
}

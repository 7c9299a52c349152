//! `conventions.queue`, `conventions.decide` and `conventions.unreject`

use docket_core::job::Job;
use docket_proto::conventions::{Change, Queue, QueueParams, Ruling, RulingParams, UnrejectParams};
use docket_proto::{Error, ErrorCode, Result};
use serde_json::Value;

use super::revise;
use super::rules::LONGEST_QUOTE;
use super::rules::changelog::{Changelog, Step};
use super::rules::decision::Decision;
use super::rules::entry::{self, Entry, Key, TEXT_LIMIT};
use super::rules::{likeness, view};
use super::store::Store;
use super::store::format::{CANDIDATES, CONVENTIONS};

pub fn queue(job: &Job, params: &QueueParams) -> Result<Queue> {
    let (mut candidates, mut similar) = (Vec::new(), Vec::new());
    if let Some(store) = Store::existing(job, &params.root)? {
        store.recover()?;
        let mut all = store.entries(CANDIDATES)?;
        candidates = view::queue(all.iter().filter_map(view::candidate));
        all.sort_by_key(|it| (!it.is_pending(), std::cmp::Reverse(it.count("observations"))));
        // A damaged file is for a decision to report.
        let rules = store.entries(CONVENTIONS).unwrap_or_default();
        let active = rules.iter().filter(|it| it.is_active()).filter_map(Entry::text);
        similar = likeness::groups(
            active,
            entry::distinct(all.iter().filter_map(Entry::text), |it| Key::of(it)).into_iter(),
        );
        view::mark_rejected(&mut candidates, &store.changelog()?);
    }
    Ok(Queue::builder().candidates(candidates).similar(similar).build())
}

pub fn decide(job: &Job, params: &RulingParams) -> Result<Change> {
    let key = Key::of(&params.text);
    let Some(store) = Store::existing(job, &params.root)? else {
        return Err(not_pending(&params.text, &[], &Changelog::default()));
    };
    // This may be the very request that the last daemon died in.
    if let Some(Decision { change, candidate, .. }) = store.recover()?
        && candidate.has_key(&key)
        && change_for(params, &candidate, &change.ts)? == change
    {
        return Ok(change);
    }

    let candidates = store.entries(CANDIDATES)?;
    let Some(candidate) = candidates.iter().find(|it| it.is_pending() && it.has_key(&key)) else {
        let new = params.new_text.as_ref().filter(|_| params.ruling == Ruling::Approve);
        return match new.map(|new| revise::reword(&store, &params.text, new)).transpose()?.flatten()
        {
            Some(change) => Ok(change),
            None => Err(not_pending(&params.text, &candidates, &store.changelog()?)),
        };
    };
    let change = change_for(params, candidate, &store.now)?;
    let decision = Decision {
        earlier_lines: store.times_logged(&change)?,
        change,
        candidate: candidate.clone(),
        session_count: store.session_count(),
    };
    if decision.approves() {
        // If it is damaged, fail before anything is written.
        store.entries(CONVENTIONS)?;
    }
    store.commit(&decision)?;
    Ok(decision.change)
}

pub fn unreject(job: &Job, params: &UnrejectParams) -> Result<Change> {
    let not_rejected = || {
        let message =
            format!("\"{}\" is not rejected", docket_text::abridged(&params.text, LONGEST_QUOTE));
        Error::new(ErrorCode::NotFound, message, "`docket conventions list` shows the rejections.")
    };
    let store = Store::existing(job, &params.root)?.ok_or_else(not_rejected)?;
    store.recover()?;
    let changelog = store.changelog()?;
    let rejection = changelog.rejection(&Key::of(&params.text)).ok_or_else(not_rejected)?;
    let change = Step::Unrejected.of(&rejection.text, &store.now);
    store.log_changes(std::slice::from_ref(&change))?;
    Ok(change)
}

fn change_for(params: &RulingParams, candidate: &Value, now: &str) -> Result<Change> {
    let original = candidate.text().unwrap_or_default();
    Ok(match (params.ruling, &params.new_text) {
        (Ruling::Approve, Some(new)) if new.trim() != original.trim() => {
            Step::Edited { original }.of(entry::checked_text(new, TEXT_LIMIT)?, now)
        }
        (Ruling::Approve, _) => Step::Approved.of(original, now),
        (_, None) => Step::Rejected.of(original, now),
        (_, Some(_)) => {
            let message = "a rejection takes no new text";
            return Err(Error::new(ErrorCode::Usage, message, "Leave it out, or approve."));
        }
    })
}

fn not_pending(text: &str, candidates: &[Value], changelog: &Changelog) -> Error {
    let key = Key::of(text);
    let hint = if candidates.iter().any(|candidate| candidate.has_key(&key)) {
        "A candidate needs 3 observations across 2 sessions. \
         `docket conventions add` makes a rule active without them."
            .into()
    } else if let Some(Change { action, ts, .. }) = changelog.decision(&key) {
        format!("It was {} at {ts}.", action.replace('_', " and "))
    } else {
        "Give the whole text, as `docket conventions list` shows it.".into()
    };
    let message =
        format!("\"{}\" is not pending review", docket_text::abridged(text, LONGEST_QUOTE));
    Error::new(ErrorCode::NotFound, message, hint)
}

//! `conventions.list` and `conventions.history`

use std::collections::HashSet;

use docket_core::job::Job;
use docket_proto::conventions::{Conventions, ConventionsParams, History, HistoryParams};
use docket_proto::{Error, ErrorCode, Result};

use super::mirror::IndexedStore;
use super::rules::LONGEST_QUOTE;
use super::rules::entry::{Key, PENDING};
use super::rules::view;

pub fn list(job: &Job, params: &ConventionsParams) -> Result<Conventions> {
    let store = IndexedStore::of(job, &params.root)?;
    let (warnings, contradictions) = (store.warnings(), store.contradictions());
    let changelog = store.changelog.unwrap_or_default();
    let mut candidates = store.candidates.unwrap_or_default();
    let mut queued = HashSet::new();
    candidates.retain(|it| it.stage != PENDING || queued.insert(Key::of(&it.text)));
    view::mark_rejected(&mut candidates, &changelog);
    Ok(Conventions::builder()
        .initialized(store.initialized)
        .conventions(store.conventions.unwrap_or_default())
        .candidates(candidates)
        .anti_patterns(store.anti_patterns.unwrap_or_default())
        .rejected(changelog.rejections().into_iter().cloned().collect())
        .complete(warnings.is_empty())
        .warnings([warnings, contradictions.clone()].concat())
        .contradictions(contradictions)
        .build())
}

pub fn history(job: &Job, params: &HistoryParams) -> Result<History> {
    let store = IndexedStore::of(job, &params.root)?;
    let warnings = store.warnings();
    let changelog = store.changelog?;
    let wordings = changelog.wordings(Key::of(&params.text));
    let is_it = |text: &str| wordings.contains(&Key::of(text));

    let mut candidate = store.candidates.into_iter().flatten().find(|it| is_it(&it.text));
    view::mark_rejected(candidate.as_mut_slice(), &changelog);
    let history = History::builder()
        .maybe_convention(store.conventions.into_iter().flatten().find(|it| is_it(&it.text)))
        .maybe_candidate(candidate)
        .maybe_anti_pattern(store.anti_patterns.into_iter().flatten().find(|it| is_it(&it.text)))
        .changes(changelog.changes.into_iter().filter(|it| is_it(&it.text)).collect())
        .warnings(warnings)
        .build();
    let is_stored = history.convention.is_some()
        || history.candidate.is_some()
        || history.anti_pattern.is_some();
    if !is_stored && history.changes.is_empty() && history.warnings.is_empty() {
        let message = format!(
            "nothing is known of \"{}\"",
            docket_text::abridged(&params.text, LONGEST_QUOTE)
        );
        let hint = "Give the whole text, as `docket conventions list` shows it.";
        return Err(Error::new(ErrorCode::NotFound, message, hint));
    }
    Ok(history)
}

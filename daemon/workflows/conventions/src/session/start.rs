//! `conventions.start_session`. A step that fails becomes a warning, and the others still run.

use docket_core::job::Job;
use docket_proto::conventions::{CONVENTION_CAP, Delivery, StartSessionParams, StartedSession};
use docket_proto::{Error, Result};
use docket_text::first_chars;
use serde_json::Value;

use crate::deliver;
use crate::rules::ageing::{self, Aged};
use crate::rules::entry::{self, Entry, Key, OBSERVATION};
use crate::rules::gather::{self, Decided};
use crate::rules::likeness;
use crate::store::format::{self, ANTI_PATTERNS, CANDIDATES, CONVENTIONS, LIFECYCLE};
use crate::store::{self, Store};

pub fn start(job: &Job, params: &StartSessionParams) -> Result<StartedSession> {
    let session = store::checked_session(&params.session_id)?;
    let store = Store::created(&job.detached(), &params.root)?;
    let mut problems = Vec::new();
    store.prepare(&mut problems);
    problems.extend(store.recover().err());
    let cwd = params.cwd.clone().unwrap_or_else(|| params.root.display().to_string());
    let cwd = first_chars(&cwd, super::PATH_LIMIT);
    problems.extend(store.log_event("session_start", session, &[("cwd", cwd)]).err());

    let count = store.update(LIFECYCLE, format::lifecycle, |lifecycle| {
        Ok(ageing::count_session(lifecycle, session, &store.now))
    });
    let count = ok_or_note(count, &mut problems);
    problems.extend(promote(&store).err());
    problems.extend(count.and_then(|count| age(&store, count).err()));

    let [conventions, anti_patterns, candidates] = [CONVENTIONS, ANTI_PATTERNS, CANDIDATES]
        .map(|name| ok_or_note(store.entries(name), &mut problems));
    let mut delivery = match (&conventions, &anti_patterns) {
        (Some(conventions), Some(anti_patterns)) => {
            let mut delivery = deliver::write(&store, conventions, anti_patterns);
            let [rules, forbidden] = [conventions, anti_patterns].map(|all| {
                ageing::ranked(all).into_iter().take(CONVENTION_CAP).filter_map(Entry::text)
            });
            delivery.warnings.extend(likeness::contradictions(rules, forbidden));
            delivery
        }
        _ => Delivery::default(),
    };
    let problems = entry::distinct(problems, |problem| problem.message.clone());
    delivery.warnings.splice(..0, problems.iter().map(store::warning));

    let shown =
        |entries: &Option<Vec<Value>>| entries.iter().flatten().filter_map(Entry::text).count();
    let pending = candidates.iter().flatten().filter(|candidate| candidate.is_pending());
    Ok(StartedSession::builder()
        .session_count(count.unwrap_or_default())
        .candidates(shown(&candidates))
        .ready_for_review(entry::distinct(pending, |candidate| candidate.key()).len())
        .anti_patterns(shown(&anti_patterns))
        .delivery(delivery)
        .build())
}

fn ok_or_note<T>(outcome: Result<T>, problems: &mut Vec<Error>) -> Option<T> {
    outcome.map_err(|error| problems.push(error)).ok()
}

fn promote(store: &Store) -> Result<()> {
    let promoted = store.update(CANDIDATES, format::array, |candidates| {
        ageing::fill_in(candidates, "stage", OBSERVATION);
        // The changelog only grows, so most starts had better not read it.
        if !candidates.iter().any(gather::is_ripe) {
            return Ok(Vec::new());
        }
        let (conventions, changelog) = (store.entries(CONVENTIONS)?, store.changelog()?);
        let decided = Decided { conventions: &conventions, changelog: &changelog };
        Ok(candidates.iter_mut().filter_map(|it| decided.promote(it, &store.now)).collect())
    })?;
    store.log_changes(&promoted)
}

fn age(store: &Store, count: u64) -> Result<()> {
    let Aged { decayed, mut evicted } =
        store.update_entries(CONVENTIONS, |entries| ageing::age(entries, count, &store.now))?;
    store.log_changes(&decayed)?;
    if !evicted.is_empty() {
        let changelog = store.changelog()?;
        evicted.retain(|change| !changelog.was_just(&change.action, &Key::of(&change.text)));
    }
    store.log_changes(&evicted)
}

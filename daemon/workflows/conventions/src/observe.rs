//! `conventions.observe`: an agent reports a habit.

use std::collections::HashSet;
use std::path::Path;

use docket_core::job::Job;
use docket_proto::conventions::{Effect, Intent, ObserveParams, Observed};
use docket_proto::{Error, ErrorCode, Result, project_root};

use super::evidence;
use super::rules::changelog::Step;
use super::rules::entry::{self, Entry, Key, TEXT_LIMIT};
use super::rules::gather::{self, CheckedObservation, Decided};
use super::rules::likeness::Gist;
use super::store::format::{CANDIDATES, CONVENTIONS};
use super::store::{self, Store};

const MOST_SIMILAR: usize = 5;

pub fn observe(job: &Job, params: &ObserveParams) -> Result<Observed> {
    let text = entry::checked_text(&params.text, TEXT_LIMIT)?.to_owned();
    if params.classification.is_some_and(|intent| intent != Intent::Intentional) {
        return Ok(Observed::builder().effect(Effect::Dropped).text(text).build());
    }
    let (evidence, warnings) = evidence::checked(&project_root(&params.root)?, &params.evidence)?;
    let (store, session) = match params.session_id.as_deref().map(store::checked_session) {
        Some(session) => {
            let session = session?.to_owned();
            (Store::created(job, &params.root)?, session)
        }
        None => in_last_session(job, &params.root)?,
    };
    store.recover()?;

    let (conventions, changelog) = (store.entries(CONVENTIONS)?, store.changelog()?);
    let decided = Decided { conventions: &conventions, changelog: &changelog };
    let checked = CheckedObservation { text, session, evidence, reader: None };
    let mut observed = store.update_entries(CANDIDATES, |candidates| {
        let mut observed = decided.record(candidates, &checked, &store.now);
        let (own, key) = (Gist::of(&observed.text), Key::of(&observed.text));
        let others = conventions.iter().filter(|it| it.is_active()).chain(&*candidates);
        let others = others
            .filter(|it| observed.observations > 0 && !it.has_key(&key))
            .filter_map(Entry::text);
        let similar = others.filter(|it| Gist::of(it).is_similar(&own)).take(MOST_SIMILAR);
        observed.similar = similar.map(String::from).collect();
        observed
    })?;
    follow_up(&store, std::slice::from_ref(&observed))?;
    observed.warnings = warnings;
    Ok(observed)
}

/// Writes what observations mean for the files other than the candidates.
pub fn follow_up(store: &Store, observed: &[Observed]) -> Result<()> {
    let texts = |effect| observed.iter().filter(move |it| it.effect == effect).map(|it| &it.text);
    let promotions = texts(Effect::Promoted).map(|text| Step::Promoted.of(text, &store.now));
    store.log_changes(&promotions.collect::<Vec<_>>())?;

    let reinforced: HashSet<_> = texts(Effect::Reinforced).map(|text| Key::of(text)).collect();
    if reinforced.is_empty() {
        return Ok(());
    }
    let count = store.session_count();
    store.update_entries(CONVENTIONS, |conventions| {
        reinforced.iter().for_each(|key| gather::reinforce(conventions, key, count));
    })
}

fn in_last_session(job: &Job, inside: &Path) -> Result<(Store, String)> {
    let found = Store::existing(job, inside)?.and_then(|it| it.last_session().map(|id| (it, id)));
    found.ok_or_else(|| {
        let hint = "Name the session: any id will do that is the same all through it.";
        Error::new(ErrorCode::Usage, "no session has started in this project", hint)
    })
}

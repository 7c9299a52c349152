//! The later life of an entry: `conventions.retire`, `conventions.merge` and rewording.

use docket_core::job::Job;
use docket_proto::conventions::{Change, MergeParams, RetireParams, Revised};
use docket_proto::{Error, ErrorCode, Result};
use docket_text::abridged;
use serde_json::Value;

use super::deliver;
use super::rules::LONGEST_QUOTE;
use super::rules::changelog::Step;
use super::rules::entry::{self, ACTIVE, DECAYED, Entry, Key, RETIRED, TEXT_LIMIT};
use super::rules::gather::{self, Decided};
use super::store::Store;
use super::store::format::{ANTI_PATTERNS, CANDIDATES, CONVENTIONS};

pub fn retire(job: &Job, params: &RetireParams) -> Result<Revised> {
    let absent = || unknown(&params.text, "an active rule");
    let store = Store::existing(job, &params.root)?.ok_or_else(absent)?;
    store.recover()?;
    let text =
        revise(&store, &params.text, |rule| rule["stage"] = RETIRED.into())?.ok_or_else(absent)?;
    conclude(&store, Step::Retired.of(&text, &store.now))
}

/// None if no active rule has that text.
pub fn reword(store: &Store, text: &str, new: &str) -> Result<Option<Change>> {
    let new = entry::checked_text(new, TEXT_LIMIT)?;
    let key = Key::of(new);
    let rules = [store.entries(CONVENTIONS)?, store.entries(ANTI_PATTERNS)?].concat();
    if key != Key::of(text) && rules.iter().any(|it| it.has_key(&key)) {
        let hint =
            "`docket conventions retire` takes the old one away, and `add` makes the other active.";
        return Err(Error::new(ErrorCode::Usage, "another rule has that text already", hint));
    }
    let Some(original) = revise(store, text, |rule| rule["text"] = new.into())? else {
        return Ok(None);
    };
    let change = Step::Reworded { original: &original }.of(new, &store.now);
    let mut revised = conclude(store, change)?;
    revised.warnings.into_iter().for_each(|it| store.job.notify(it));
    Ok(revised.changes.pop())
}

/// Applies `change` to every rule with that text, and gives the wording that it had.
fn revise(store: &Store, text: &str, change: impl Fn(&mut Value)) -> Result<Option<String>> {
    let key = Key::of(text);
    let is_it = |it: &Value| it.has_key(&key) && [ACTIVE, DECAYED].contains(&&*it.stage(ACTIVE));
    // If a file is damaged, fail before anything is written.
    let rules = [store.entries(CONVENTIONS)?, store.entries(ANTI_PATTERNS)?].concat();
    let Some(original) = rules.iter().find(|it| is_it(it)).and_then(Entry::text) else {
        return Ok(None);
    };
    store.check_changelog()?;
    for file in [CONVENTIONS, ANTI_PATTERNS] {
        store.update_entries(file, |rules| {
            rules.iter_mut().filter(|it| is_it(it)).for_each(&change)
        })?;
    }
    Ok(Some(original.into()))
}

/// What a person took back must not wait for the next session to leave the agent's files.
fn conclude(store: &Store, change: Change) -> Result<Revised> {
    store.log_changes(std::slice::from_ref(&change))?;
    let delivery =
        deliver::write(store, &store.entries(CONVENTIONS)?, &store.entries(ANTI_PATTERNS)?);
    Ok(Revised::builder().changes(vec![change]).warnings(delivery.warnings).build())
}

pub fn merge(job: &Job, params: &MergeParams) -> Result<Revised> {
    let absent = || unknown(&params.text, "a candidate or an active convention");
    let store = Store::existing(job, &params.root)?.ok_or_else(absent)?;
    store.recover()?;
    let key = Key::of(&params.text);
    let others =
        entry::distinct(params.others.iter().filter(|it| Key::of(it) != key), |it| Key::of(it));
    if others.is_empty() {
        let hint = "Give the text that stays, and then those that join it.";
        return Err(Error::new(ErrorCode::Usage, "there is nothing to merge", hint));
    }
    let (conventions, changelog) = (store.entries(CONVENTIONS)?, store.changelog()?);
    let decided = Decided { conventions: &conventions, changelog: &changelog };
    store.check_changelog()?;
    let changes = store.update(CANDIDATES, super::store::format::array, |candidates| {
        let rule = conventions.iter().find(|it| it.is_active() && it.has_key(&key));
        let kept = rule.or(candidates.iter().find(|it| it.has_key(&key))).and_then(Entry::text);
        let (text, mut changes) = (kept.ok_or_else(absent)?.to_owned(), Vec::new());
        for other in &others {
            let own = Key::of(other);
            let joining: Vec<_> = candidates.extract_if(.., |it| it.has_key(&own)).collect();
            let original = joining
                .first()
                .and_then(Entry::text)
                .ok_or_else(|| unknown(other, "a candidate"))?;
            changes.push(Step::Merged { original }.of(&text, &store.now));
            if let Some(kept) = candidates.iter_mut().find(|it| it.has_key(&key)) {
                joining.iter().for_each(|it| gather::absorb(kept, it));
            }
        }
        let kept = candidates.iter_mut().find(|it| it.has_key(&key));
        changes.extend(kept.and_then(|it| decided.promote(it, &store.now)));
        Ok(changes)
    })?;
    store.log_changes(&changes)?;
    Ok(Revised::builder().changes(changes).warnings(Vec::new()).build())
}

fn unknown(text: &str, what: &str) -> Error {
    let message = format!("\"{}\" is not {what}", abridged(text, LONGEST_QUOTE));
    Error::new(
        ErrorCode::NotFound,
        message,
        "Give the whole text, as `docket conventions list` shows it.",
    )
}

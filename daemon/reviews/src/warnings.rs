//! Says what a collection lacks, and how old it is.

use docket_proto::{Coverage, Error, age, counted};
use docket_text::some_numbers;
use jiff::Timestamp;

use crate::collection::Collection;

pub(crate) const NO_ISSUES: &str =
    "The token may not read issues, so tickets were not checked. Give it the Issues permission.";

/// What a collection leaves out, whether or not this request synced it.
pub fn of_collection(collection: &Collection) -> impl Iterator<Item = String> + use<> {
    let fork = collection.name.as_ref().zip(collection.fork_of.as_ref()).map(|(fork, parent)| {
        format!(
            "{fork} is a fork, and only its own pull requests were read. \
             `--repo {parent}` reads those upstream."
        )
    });
    let tickets = collection.lacks_issues.then(|| NO_ISSUES.into());
    let all = [of_unread(&collection.coverage()), of_refused_pulls(collection), fork, tickets];
    all.into_iter().flatten().chain(collection.upkeep.refusals.warnings())
}

fn of_refused_pulls(collection: &Collection) -> Option<String> {
    let unread = &collection.upkeep.unread;
    let (_, cause) = unread.first_key_value()?;
    Some(format!(
        "GitHub did not give {} ({cause}), so findings may be missing. Each sync tries again.",
        some_numbers(unread.keys().copied())
    ))
}

/// Most debt is old, so a short period must not pass for the whole.
fn of_unread(coverage: &Coverage) -> Option<String> {
    let unread = coverage.unread_pulls;
    let (verb, pronoun) = if unread == 1 { ("was", "it") } else { ("were", "them") };
    let from = coverage.snapshots.as_ref().map(|folder| format!(" --from {}", folder.display()));
    (unread > 0 && coverage.since != Some(Timestamp::UNIX_EPOCH)).then(|| {
        format!(
            "{} {verb} never read, and most review debt is old. `docket audit all{}` reads {pronoun}.",
            counted(unread, "older pull request"),
            from.unwrap_or_default(),
        )
    })
}

pub fn failed_sync(failure: &Error, collection: Option<&Collection>, now: Timestamp) -> String {
    format!("The sync failed: {failure}. {} {}", index_age(collection, now), failure.hint)
}

pub fn index_age(collection: Option<&Collection>, now: Timestamp) -> String {
    match collection.map(|collection| (collection.watermarks.synced_at, collection.sequence)) {
        Some((Some(synced), _)) => {
            format!("The index was last synced {} ({synced}).", age(synced, now))
        }
        Some((None, 1..)) => "The index holds only part of a first sync.".into(),
        _ => "Nothing is indexed for this repository yet.".into(),
    }
}

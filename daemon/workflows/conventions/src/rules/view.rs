//! Entries as the protocol shows them.

use docket_proto::conventions::{AntiPattern, Candidate, Citation, Convention};
use serde_json::Value;

use super::changelog::Changelog;
use super::entry::{self, ACTIVE, Entry, Key, LAST_REFERENCED, OBSERVATION, PENDING};

pub fn convention(entry: &Value) -> Option<Convention> {
    let origin = &entry["from_candidate"];
    let evidence = Some(citations(entry)).filter(|own| !own.is_empty());
    let convention = Convention::builder()
        .text(entry.text()?.into())
        .stage(entry.stage(ACTIVE))
        .maybe_confidence(entry.number("confidence"))
        .maybe_source(entry.string("source"))
        .maybe_created_at(entry.string("created_at"))
        .maybe_approved_at(entry.string("approved_at"))
        .maybe_decayed_at(entry.string("decayed_at"))
        .maybe_last_referenced_session(entry.count(LAST_REFERENCED))
        .maybe_candidate_text(origin.text().map(String::from))
        .evidence(evidence.unwrap_or_else(|| citations(origin)))
        .observed_in(entry.list("observed_in").iter().filter_map(entry::scalar).collect());
    Some(convention.build())
}

pub fn candidate(entry: &Value) -> Option<Candidate> {
    let candidate = Candidate::builder()
        .text(entry.text()?.into())
        .stage(entry.stage(OBSERVATION))
        .maybe_confidence(entry.number("confidence"))
        .maybe_observations(entry.count("observations"))
        .maybe_session_id(entry.string("session_id"))
        .maybe_sessions_seen((!entry["sessions_seen"].is_null()).then(|| entry.sessions()))
        .maybe_created_at(entry.string("created_at"))
        .evidence(citations(entry));
    Some(candidate.build())
}

pub fn anti_pattern(entry: &Value) -> Option<AntiPattern> {
    let anti_pattern = AntiPattern::builder()
        .text(entry.text()?.into())
        .stage(entry.stage(ACTIVE))
        .source(entry.string("source").unwrap_or_else(|| "explicit".into()))
        .maybe_confidence(entry.number("confidence"));
    Some(anti_pattern.build())
}

pub fn citations(entry: &Value) -> Vec<Citation> {
    let citation = |cited: &Value| {
        Citation::builder()
            .maybe_file(cited.string("file").or_else(|| entry::scalar(cited)))
            .maybe_line(cited.count("line"))
            .maybe_snippet(cited.string("snippet"))
            .maybe_url(cited.string("url"))
            .build()
    };
    entry.list("evidence").iter().map(citation).collect()
}

/// The candidates that wait for review, each key as its first entry.
pub fn queue(candidates: impl IntoIterator<Item = Candidate>) -> Vec<Candidate> {
    let pending = candidates.into_iter().filter(|candidate| candidate.stage == PENDING);
    entry::distinct(pending, |candidate| Key::of(&candidate.text))
}

pub fn mark_rejected(candidates: &mut [Candidate], changelog: &Changelog) {
    for candidate in candidates {
        let rejection = changelog.rejection(&Key::of(&candidate.text));
        candidate.rejected_at = rejection.map(|change| change.ts.clone());
    }
}

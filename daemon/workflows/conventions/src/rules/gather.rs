//! From observations to candidates that are ready for review.

use docket_proto::conventions::{Change, Citation, Effect, Observed};
use serde_json::{Value, json};

use super::changelog::{Changelog, Step};
use super::entry::ACTIVE;
use super::entry::{Entry, Key, LAST_REFERENCED, OBSERVATION, PENDING, RETIRED};
use super::view;

const OBSERVATIONS_NEEDED: u64 = 3;
const SESSIONS_NEEDED: usize = 2;
const FIRST_CONFIDENCE: f64 = 0.3;

/// An observation that has been checked.
pub struct CheckedObservation {
    pub text: String,
    pub session: String,
    pub evidence: Vec<Citation>,
    /// Who proposed the text. Its judgment stands in for the third observation.
    pub reader: Option<String>,
}

/// What people have decided so far.
pub struct Decided<'a> {
    pub conventions: &'a [Value],
    pub changelog: &'a Changelog,
}

impl Decided<'_> {
    pub fn record(
        &self,
        candidates: &mut Vec<Value>,
        observation: &CheckedObservation,
        now: &str,
    ) -> Observed {
        let text = self.changelog.successor(&observation.text);
        let key = Key::of(text);
        if let Some((effect, text)) = self.settles(&key) {
            return Observed::builder().effect(effect).text(text.into()).build();
        }
        let known = candidates.iter().position(|candidate| candidate.has_key(&key));
        let place = known.unwrap_or_else(|| {
            candidates.push(unseen_candidate(text, &observation.session, now));
            candidates.len() - 1
        });
        let candidate = &mut candidates[place];
        count(candidate, observation);
        if let Some(reader) = &observation.reader {
            candidate["proposed_by"] = reader.as_str().into();
        }
        let effect = match known {
            None => Effect::Created,
            Some(_) if self.promote(candidate, now).is_some() => Effect::Promoted,
            Some(_) => Effect::Counted,
        };
        Observed::builder()
            .effect(effect)
            .text(candidate.text().unwrap_or_default().into())
            .maybe_observations(candidate.count("observations"))
            .sessions(candidate.sessions().len())
            .build()
    }

    /// Queues a candidate for review, if it has earned that.
    pub fn promote(&self, candidate: &mut Value, now: &str) -> Option<Change> {
        if !is_ripe(candidate) || self.settles(&candidate.key()?).is_some() {
            return None;
        }
        candidate["stage"] = PENDING.into();
        candidate["promoted_at"] = now.into();
        Some(Step::Promoted.of(candidate.text()?, now))
    }

    /// Why `key` needs no candidate, with the wording that was decided on.
    pub fn settles(&self, key: &Key) -> Option<(Effect, &str)> {
        let at = |stage| {
            self.conventions.iter().find(|it| it.stage(ACTIVE) == stage && stands_for(it, key))
        };
        match (at(ACTIVE), at(RETIRED)) {
            (Some(convention), _) => Some((Effect::Reinforced, convention.text()?)),
            (_, Some(retired)) => Some((Effect::Suppressed, retired.text()?)),
            _ => Some((Effect::Suppressed, &self.changelog.rejection(key)?.text)),
        }
    }
}

/// Whether a candidate has been seen often enough, and is still only observed.
pub fn is_ripe(candidate: &Value) -> bool {
    candidate.stage(OBSERVATION) == OBSERVATION
        && (candidate.count("observations") >= Some(OBSERVATIONS_NEEDED)
            || candidate["proposed_by"].is_string())
        && candidate.sessions().len() >= SESSIONS_NEEDED
}

/// Notes that the active convention `key` was seen in session number `count`.
pub fn reinforce(conventions: &mut [Value], key: &Key, count: u64) {
    for convention in conventions.iter_mut().filter(|it| it.is_active() && it.has_key(key)) {
        convention[LAST_REFERENCED] = count.into();
    }
}

fn stands_for(convention: &Value, key: &Key) -> bool {
    convention.has_key(key) || convention["from_candidate"].has_key(key)
}

fn unseen_candidate(text: &str, session: &str, now: &str) -> Value {
    json!({
        "text": text,
        "classification": "intentional",
        "confidence": FIRST_CONFIDENCE,
        "source": "extraction",
        "created_at": now,
        "session_id": session,
        "observations": 0,
        "sessions_seen": [],
        "evidence": [],
        "stage": OBSERVATION,
    })
}

fn count(candidate: &mut Value, observation: &CheckedObservation) {
    // An entry that lacks the count was still seen once.
    let before = candidate.count("observations").unwrap_or(1);
    candidate["observations"] = before.saturating_add(1).into();
    add(candidate, std::slice::from_ref(&observation.session), &observation.evidence);
}

/// Gives `candidate` all that speaks for `other`.
pub fn absorb(candidate: &mut Value, other: &Value) {
    let counts = [&*candidate, other].map(|it| it.count("observations").unwrap_or(1));
    candidate["observations"] = counts[0].saturating_add(counts[1]).into();
    add(candidate, &other.sessions(), &view::citations(other));
}

fn add(candidate: &mut Value, sessions: &[String], evidence: &[Citation]) {
    for session in sessions {
        if !candidate.sessions().contains(session) {
            candidate.push_to("sessions_seen", session.as_str().into());
        }
    }
    let mut cited = view::citations(candidate);
    for new in evidence {
        let is_same =
            |old: &Citation| (&old.file, old.line, &old.url) == (&new.file, new.line, &new.url);
        if !cited.iter().any(is_same) {
            let mut fields = json!(new);
            fields
                .as_object_mut()
                .into_iter()
                .for_each(|it| it.retain(|_, value| !value.is_null()));
            candidate.push_to("evidence", fields);
            cited.push(new.clone());
        }
    }
}

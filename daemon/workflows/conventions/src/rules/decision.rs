//! What a person's decision does to the entries. Each part can be done twice without harm.

use docket_proto::conventions::Change;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::entry::{ACTIVE, Entry, Key, LAST_REFERENCED};

const APPROVED_CONFIDENCE: f64 = 0.7;
const EXPLICIT_CONFIDENCE: f64 = 1.0;

/// All that is needed to carry a decision out, by a daemon that did not take it.
#[derive(Serialize, Deserialize)]
pub struct Decision {
    /// The line for the changelog.
    pub change: Change,
    /// How many lines like it the changelog had before.
    pub earlier_lines: usize,
    pub candidate: Value,
    pub session_count: u64,
}

impl Decision {
    pub fn approves(&self) -> bool {
        self.change.to_stage == ACTIVE
    }

    pub fn add_convention(&self, conventions: &mut Vec<Value>) {
        let Some(known) = find(conventions, &self.change.text) else {
            return conventions.push(self.new_convention());
        };
        if known["approved_at"] != self.change.ts || known["from_candidate"] != self.candidate {
            known.activate(APPROVED_CONFIDENCE);
            known["approved_at"] = self.change.ts.as_str().into();
            known[LAST_REFERENCED] = self.session_count.into();
            known["from_candidate"] = self.candidate.clone();
        }
    }

    pub fn remove_candidates(&self, candidates: &mut Vec<Value>) {
        if let Some(key) = self.candidate.key() {
            candidates.retain(|candidate| !candidate.has_key(&key));
        }
    }

    fn new_convention(&self) -> Value {
        let candidate = &self.candidate;
        let mut convention = json!({
            "text": self.change.text,
            "confidence": APPROVED_CONFIDENCE,
            "source": candidate.string("source").as_deref().unwrap_or("extraction"),
            "stage": ACTIVE,
            "created_at": candidate["created_at"],
            "approved_at": self.change.ts,
            "session_id": candidate["session_id"],
            LAST_REFERENCED: self.session_count,
            "observations": candidate["observations"],
            "sessions_seen": candidate["sessions_seen"],
            "from_candidate": candidate,
        });
        if let Some(fields) = convention.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        convention
    }
}

/// Makes a person's own rule active. Gives the wording that the entries had for it, if any.
pub fn add_explicit(
    entries: &mut Vec<Value>,
    text: &str,
    session: &str,
    now: &str,
) -> Option<String> {
    if let Some(known) = find(entries, text) {
        known.activate(EXPLICIT_CONFIDENCE);
        // Else one that had decayed would decay again before it is delivered.
        known[LAST_REFERENCED] = 0.into();
        return known.text().map(String::from);
    }
    entries.push(json!({
        "text": text,
        "confidence": EXPLICIT_CONFIDENCE,
        "source": "explicit",
        "stage": ACTIVE,
        "created_at": now,
        "session_id": session,
        LAST_REFERENCED: 0,
    }));
    None
}

fn find<'a>(entries: &'a mut [Value], text: &str) -> Option<&'a mut Value> {
    let key = Key::of(text);
    entries.iter_mut().find(|entry| entry.has_key(&key))
}

//! Reads entries leniently, since some of their writers are language models.

use std::collections::HashSet;

use docket_proto::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

pub const ACTIVE: &str = "active";
pub const DECAYED: &str = "decayed";
pub const OBSERVATION: &str = "observation";
pub const PENDING: &str = "review_pending";
pub const RETIRED: &str = "retired";
pub const STAGES: [&str; 5] = [ACTIVE, DECAYED, OBSERVATION, PENDING, RETIRED];
pub const LAST_REFERENCED: &str = "last_referenced_session";

/// The most characters in an observed or edited text.
pub const TEXT_LIMIT: usize = 2000;

/// What two texts have in common when they are the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    pub fn of(text: &str) -> Self {
        let lower = match text.is_ascii() {
            true => text.to_ascii_lowercase(),
            false => text.nfc().collect::<String>().to_lowercase(),
        };
        Self(docket_text::one_line(&lower).trim_end_matches(['.', ' ']).into())
    }
}

/// A new text, trimmed, if it says something in at most `limit` characters.
pub fn checked_text(text: &str, limit: usize) -> Result<&str> {
    let (text, hint) = (text.trim(), "Say the rule in one sentence.");
    if Key::of(text).0.is_empty() {
        return Err(Error::new(ErrorCode::Usage, "the text is empty", hint));
    }
    if text.contains('\u{1B}') {
        let hint = "Type it again: an arrow key may have left one.";
        return Err(Error::new(ErrorCode::Usage, "the text holds an escape character", hint));
    }
    match text.chars().count() {
        length if length > limit => {
            let message = format!("the text has {length} characters, and the limit is {limit}");
            Err(Error::new(ErrorCode::Usage, message, hint))
        }
        _ => Ok(text),
    }
}

/// An element of one of the store's arrays. One that has a text is an object, and can be assigned
/// to; the others are kept, and otherwise passed over.
pub trait Entry {
    fn text(&self) -> Option<&str>;
    fn string(&self, field: &str) -> Option<String>;
    /// A number, even if it was written as a string.
    fn number(&self, field: &str) -> Option<f64>;
    /// The elements of an array, or a lone value as the only one.
    fn list(&self, field: &str) -> &[Value];
    fn stage(&self, default: &str) -> String;
    fn push_to(&mut self, field: &str, value: Value);
    /// Makes a convention or an anti-pattern active, at no less than `confidence`.
    fn activate(&mut self, confidence: f64);

    fn key(&self) -> Option<Key> {
        self.text().map(Key::of)
    }

    fn has_key(&self, key: &Key) -> bool {
        self.key().as_ref() == Some(key)
    }

    fn count(&self, field: &str) -> Option<u64> {
        self.number(field).map(|number| number as u64)
    }

    /// For a convention or an anti-pattern.
    fn is_active(&self) -> bool {
        self.text().is_some() && self.stage(ACTIVE) == ACTIVE
    }

    /// For a candidate.
    fn is_pending(&self) -> bool {
        self.text().is_some() && self.stage(OBSERVATION) == PENDING
    }

    /// Each session once.
    fn sessions(&self) -> Vec<String> {
        distinct(self.list("sessions_seen").iter().filter_map(scalar), String::clone)
    }
}

impl Entry for Value {
    fn text(&self) -> Option<&str> {
        self["text"].as_str().filter(|text| !text.trim().is_empty())
    }

    fn string(&self, field: &str) -> Option<String> {
        scalar(&self[field])
    }

    fn number(&self, field: &str) -> Option<f64> {
        let number = self[field].as_f64().or_else(|| self[field].as_str()?.trim().parse().ok());
        number.filter(|number| number.is_finite())
    }

    fn list(&self, field: &str) -> &[Value] {
        match &self[field] {
            Value::Array(values) => values,
            Value::Null => &[],
            lone => std::slice::from_ref(lone),
        }
    }

    fn stage(&self, default: &str) -> String {
        match &self["stage"] {
            Value::Null => default.into(),
            Value::String(stage) => {
                let plain = stage.trim().to_lowercase().replace([' ', '-'], "_");
                if STAGES.contains(&&*plain) { plain } else { stage.clone() }
            }
            odd => odd.to_string(),
        }
    }

    fn push_to(&mut self, field: &str, value: Value) {
        match &mut self[field] {
            Value::Array(values) => values.push(value),
            _ => self[field] = [self.list(field), &[value]].concat().into(),
        }
    }

    fn activate(&mut self, confidence: f64) {
        self["stage"] = ACTIVE.into();
        if self.number("confidence").is_none_or(|own| own < confidence) {
            self["confidence"] = confidence.into();
        }
        if let Some(fields) = self.as_object_mut() {
            fields.shift_remove("decayed_at");
        }
    }
}

/// A string or a number, as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The first item of each identity, in order.
pub fn distinct<T, I: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    identity: impl Fn(&T) -> I,
) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(identity(item))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn keys_ignore_case_spacing_composition_and_final_stops() {
        assert_eq!(Key::of(" Cafe\u{301}  names\n stay... "), Key::of("café names stay"));
        assert_ne!(Key::of("Use a.b"), Key::of("Use ab"));
    }

    #[test]
    fn odd_values_are_read_for_what_they_mean() {
        let mut entry = json!({ "observations": " 3", "confidence": "NaN", "sessions_seen": 7 });
        entry.push_to("sessions_seen", "7".into());
        entry.push_to("sessions_seen", "8".into());
        assert_eq!((entry.count("observations"), entry.number("confidence")), (Some(3), None));
        assert_eq!(entry.sessions(), ["7", "8"]);
        assert!(!json!("text").is_active() && !json!({ "text": 1 }).is_active());
    }
}

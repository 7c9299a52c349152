//! What the start of a session does: counting, decay and the cap.

use std::collections::HashSet;

use docket_proto::conventions::{CONVENTION_CAP, Change};
use serde_json::Value;

use super::changelog::Step;
use super::entry::{self, ACTIVE, DECAYED, Entry, LAST_REFERENCED};

/// A convention decays after so many sessions without being delivered or observed.
const DECAY_SESSIONS: u64 = 5;
const REMEMBERED_SESSIONS: usize = 20;

/// Counts `session` in the lifecycle's object, unless it is a resumed one. Gives the count.
pub fn count_session(lifecycle: &mut Value, session: &str, now: &str) -> u64 {
    let count = lifecycle.count("session_count").unwrap_or_default();
    let recent = lifecycle.list("recent_session_ids").iter().filter_map(entry::scalar);
    let mut recent =
        entry::distinct(recent.chain(lifecycle.string("last_session_id")), Clone::clone);
    if recent.iter().any(|id| id == session) {
        return count;
    }
    recent.push(session.into());
    let count = count.saturating_add(1);
    lifecycle["session_count"] = count.into();
    lifecycle["last_session_id"] = session.into();
    lifecycle["updated_at"] = now.into();
    lifecycle["recent_session_ids"] =
        recent[recent.len().saturating_sub(REMEMBERED_SESSIONS)..].into();
    count
}

pub fn fill_in(entries: &mut [Value], field: &str, value: impl Into<Value> + Copy) {
    for entry in entries.iter_mut().filter(|it| it.text().is_some() && it[field].is_null()) {
        entry[field] = value.into();
    }
}

pub struct Aged {
    pub decayed: Vec<Change>,
    /// For every active convention outside the cap, even if that is no news.
    pub evicted: Vec<Change>,
}

/// Moves the conventions on to session number `count`.
pub fn age(conventions: &mut [Value], count: u64, now: &str) -> Aged {
    fill_in(conventions, "stage", ACTIVE);
    fill_in(conventions, LAST_REFERENCED, count);
    let decayed = conventions.iter_mut().filter_map(|it| decay(it, count, now)).collect();

    let ranked = ranked(conventions);
    let (delivered, outside) = ranked.split_at(ranked.len().min(CONVENTION_CAP));
    let evicted = outside.iter().filter_map(|it| Some(Step::Evicted.of(it.text()?, now))).collect();
    let delivered: HashSet<_> = delivered.iter().map(|it| it.key()).collect();
    for convention in conventions.iter_mut().filter(|it| it.is_active()) {
        if delivered.contains(&convention.key()) {
            convention[LAST_REFERENCED] = count.into();
        }
    }
    Aged { decayed, evicted }
}

/// The active entries, each key once, by falling confidence and then in file order.
pub fn ranked(entries: &[Value]) -> Vec<&Value> {
    let confidence = |entry: &Value| entry.number("confidence").unwrap_or_default();
    let mut active: Vec<_> = entries.iter().filter(|entry| entry.is_active()).collect();
    active.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)));
    entry::distinct(active, |entry| entry.key())
}

fn decay(convention: &mut Value, count: u64, now: &str) -> Option<Change> {
    let last = convention.count(LAST_REFERENCED)?;
    if !convention.is_active() || last == 0 || count.saturating_sub(last) < DECAY_SESSIONS {
        return None;
    }
    convention["stage"] = DECAYED.into();
    convention["decayed_at"] = now.into();
    Some(Step::Decayed { last, count }.of(convention.text()?, now))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_stays_outside_the_cap_decays() {
        let rule = |number| json!({ "text": format!("Rule {number}"), "confidence": "0.7" });
        let mut conventions = vec![json!({ "text": "No confidence" }), rule(0), json!(7)];
        conventions.extend((0..50).map(rule));
        let texts =
            |changes: Vec<Change>| changes.into_iter().map(|it| it.text).collect::<Vec<_>>();
        for count in 1..=5 {
            let aged = age(&mut conventions, count, "now");
            assert_eq!(
                (texts(aged.decayed).len(), texts(aged.evicted)),
                (0, vec!["No confidence".into()])
            );
        }
        let aged = age(&mut conventions, 6, "now");
        assert_eq!(aged.decayed[0].reason, "not referenced since session 1 (current: 6)");
        assert_eq!((aged.decayed.len(), aged.evicted.len()), (1, 0));
        assert_eq!((&conventions[2], &conventions[3][LAST_REFERENCED]), (&json!(7), &json!(6)));
    }

    #[test]
    fn the_last_twenty_sessions_can_be_resumed() {
        let mut lifecycle = json!({ "session_count": "1", "last_session_id": "1" });
        let mut start = |id: u64| count_session(&mut lifecycle, &id.to_string(), "now");
        assert_eq!([2, 1, 2].map(&mut start), [2, 2, 2]);
        assert_eq!((3..=21).map(&mut start).max(), Some(21));
        assert_eq!([2, 1].map(start), [21, 22]);
    }
}

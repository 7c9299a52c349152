//! The changelog's lines, whose wording other tools share, and what follows from them.

use std::collections::{HashMap, HashSet};

use docket_proto::conventions::Change;
use docket_proto::counted;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::{ACTIVE, DECAYED, Entry, Key, OBSERVATION, PENDING, RETIRED};

const APPROVALS: [&str; 3] = ["approved", "approved_edited", "added"];
const REJECTED: &str = "rejected";
const UNREJECTED: &str = "unrejected";
const REWORDED: &str = "reworded";
const MERGED: &str = "merged";
const FORMERLY: &str = "formerly: ";
const EDITED_FROM: &str = "user edited via /ac-review: \"";

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Promoted,
    Approved,
    Edited { original: &'a str },
    Reworded { original: &'a str },
    Merged { original: &'a str },
    Retired,
    Rejected,
    Unrejected,
    Added,
    Decayed { last: u64, count: u64 },
    Evicted,
}

impl Step<'_> {
    pub fn of(self, text: &str, now: &str) -> Change {
        let (action, from, to, reason) = match self {
            Self::Promoted => {
                ("promoted", OBSERVATION, PENDING, "3+ observations across 2+ sessions".into())
            }
            Self::Approved => ("approved", PENDING, ACTIVE, "user approved via /ac-review".into()),
            Self::Edited { original } => {
                let reason = format!("{EDITED_FROM}{original}\" -> \"{text}\"");
                ("approved_edited", PENDING, ACTIVE, reason)
            }
            Self::Reworded { original } => {
                (REWORDED, ACTIVE, ACTIVE, format!("{FORMERLY}{original}"))
            }
            Self::Merged { original } => {
                (MERGED, OBSERVATION, MERGED, format!("{FORMERLY}{original}"))
            }
            Self::Retired => (RETIRED, ACTIVE, RETIRED, "user retired it".into()),
            Self::Rejected => (REJECTED, PENDING, REJECTED, "user rejected via /ac-review".into()),
            Self::Unrejected => (UNREJECTED, REJECTED, "none", "user lifted rejection".into()),
            Self::Added => ("added", "none", ACTIVE, "explicit instruction".into()),
            Self::Decayed { last, count } => {
                let reason = format!("not referenced since session {last} (current: {count})");
                ("decayed", ACTIVE, DECAYED, reason)
            }
            Self::Evicted => (
                "evicted",
                ACTIVE,
                "evicted",
                "exceeded 50-convention cap (lowest confidence)".into(),
            ),
        };
        let change = Change::builder().ts(now).action(action).text(text).reason(reason);
        change.from_stage(from).to_stage(to).build()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Changelog {
    pub changes: Vec<Change>,
    /// For each key, the place of its latest line.
    latest: HashMap<Key, usize>,
    /// Likewise, among the lines that are a person's decision.
    decided: HashMap<Key, usize>,
    /// For each key that was reworded or merged, the place of that line.
    replaced: HashMap<Key, usize>,
    /// The numbers of the lines that could not be read.
    unread: Vec<usize>,
}

impl Changelog {
    pub fn new(lines: &[Value], unread: Vec<usize>) -> Self {
        let mut changelog = Self { unread, ..Self::default() };
        for (place, change) in lines.iter().filter_map(change).enumerate() {
            let key = Key::of(&change.text);
            if is_approval(&change) || [REJECTED, UNREJECTED].contains(&&*change.action) {
                changelog.decided.insert(key.clone(), place);
            }
            changelog.replaced.remove(&key);
            if let Some(former) = former(&change).map(Key::of).filter(|it| *it != key) {
                changelog.replaced.insert(former.clone(), place);
                changelog.latest.insert(former, place);
            } else if let Some(original) = original(&change) {
                // Only a rejection of its own, or lifting one, says more about the old wording.
                changelog.decided.entry(Key::of(original)).or_insert(place);
            }
            changelog.latest.insert(key, place);
            changelog.changes.push(change);
        }
        changelog
    }

    pub fn warning(&self) -> Option<String> {
        let first = self.unread.first()?;
        Some(format!(
            "changelog.jsonl has {} that cannot be read, the first on line {first}. A rejection may be \
             forgotten: mend or delete what is there.",
            counted(self.unread.len(), "line")
        ))
    }

    /// The wording that has taken the place of `text`, or else `text`.
    pub fn successor<'a>(&'a self, text: &'a str) -> &'a str {
        let next = |text: &&str| Some(&*self.changes[*self.replaced.get(&Key::of(text))?].text);
        std::iter::successors(Some(text), next).take(self.replaced.len() + 1).last().unwrap_or(text)
    }

    /// The approval or rejection that stands.
    pub fn decision(&self, key: &Key) -> Option<&Change> {
        Some(&self.changes[*self.decided.get(key)?]).filter(|change| change.action != UNREJECTED)
    }

    pub fn rejection(&self, key: &Key) -> Option<&Change> {
        self.decision(key).filter(|change| change.action == REJECTED)
    }

    pub fn rejections(&self) -> Vec<&Change> {
        self.in_order(&self.decided).filter(|change| change.action == REJECTED).collect()
    }

    /// The approvals after which nothing happened to their key.
    pub fn latest_approvals(&self) -> impl Iterator<Item = &Change> {
        self.in_order(&self.latest).filter(|change| is_approval(change))
    }

    /// Whether `action` is the last thing that happened to `key`.
    pub fn was_just(&self, action: &str, key: &Key) -> bool {
        self.latest.get(key).is_some_and(|&place| self.changes[place].action == action)
    }

    /// `key`, and those that an edit turned into it or made of it.
    pub fn wordings(&self, key: Key) -> HashSet<Key> {
        let edits =
            self.changes.iter().filter_map(|it| Some([former(it).or(original(it))?, &it.text]));
        let edits: Vec<_> = edits.map(|texts| texts.map(Key::of)).collect();
        let mut wordings = HashSet::from([key]);
        // Forwards for later wordings, and backwards for earlier ones.
        for keys in edits.iter().chain(edits.iter().rev()) {
            if keys.iter().any(|it| wordings.contains(it)) {
                wordings.extend(keys.clone());
            }
        }
        wordings
    }

    fn in_order(&self, places: &HashMap<Key, usize>) -> impl Iterator<Item = &Change> {
        let mut places: Vec<_> = places.values().copied().collect();
        places.sort_unstable();
        places.into_iter().map(|place| &self.changes[place])
    }
}

fn change(line: &Value) -> Option<Change> {
    let field = |name| line.string(name).unwrap_or_else(|| "unknown".into());
    let change =
        Change::builder().ts(field("ts")).action(line.string("action")?.trim().to_lowercase());
    let change = change.text(line.text()?).reason(field("reason"));
    Some(change.from_stage(field("from_stage")).to_stage(field("to_stage")).build())
}

fn is_approval(change: &Change) -> bool {
    APPROVALS.contains(&&*change.action)
}

fn former(change: &Change) -> Option<&str> {
    change.reason.strip_prefix(FORMERLY).filter(|_| [REWORDED, MERGED].contains(&&*change.action))
}

/// The candidate's wording, if this line is of an edit.
fn original(change: &Change) -> Option<&str> {
    let rest = change.reason.strip_prefix(EDITED_FROM)?.strip_suffix('"')?;
    rest.strip_suffix(&change.text)?.strip_suffix("\" -> \"")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changelog(steps: &[(Step, &str)]) -> Changelog {
        let line = |(step, text): &(Step, &str)| serde_json::json!(step.of(text, "then"));
        Changelog::new(&steps.iter().map(line).collect::<Vec<_>>(), Vec::new())
    }

    #[test]
    fn only_a_person_ends_a_rejection() {
        let is_rejected_after = |step| {
            changelog(&[(Step::Rejected, "A."), (step, "a")]).rejection(&Key::of("A")).is_some()
        };
        let steps = [Step::Promoted, Step::Evicted, Step::Unrejected, Step::Approved, Step::Added];
        assert_eq!(steps.map(is_rejected_after), [true, true, false, false, false]);
    }

    #[test]
    fn an_edit_joins_two_wordings_whatever_they_hold() {
        let (old, new) = ("say \"a\" -> \"b\"", "\" -> \"c");
        let changelog = changelog(&[(Step::Edited { original: old }, new), (Step::Added, "other")]);
        for text in [old, new] {
            assert_eq!(changelog.wordings(Key::of(text)), [old, new].map(Key::of).into());
        }
    }
}

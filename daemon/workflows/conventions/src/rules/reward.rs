//! How well a session went, judged by what became of the files that the agent wrote.

use std::collections::HashMap;

use docket_proto::conventions::{Rewards, Trend};
use serde_json::{Value, json};

use super::entry::Entry;

const FEWEST_EVENTS: usize = 3;
/// What the user said counts as much as this many files.
const EXPLICIT_WEIGHT: usize = 10;
const RECENT_SCORES: usize = 5;
const TREND_MARGIN: f64 = 0.1;
/// Scores are decimals, which sums of floats miss by a hair.
const ROUNDING_SLACK: f64 = 1e-9;
/// The score of a session with nothing for or against it.
const NEUTRAL_PERCENT: f64 = 50.0;

/// What happened to a file after it was first written.
#[derive(Clone, Copy, PartialEq)]
enum FileOutcome {
    OnlyEdited,
    Kept {
        written_at: usize,
    },
    /// Edited with nothing else in between, which is neither good nor bad.
    Finished {
        written_at: usize,
    },
    Reworked,
}

/// The reward for one session's lines of the log, unless they are too few to tell.
pub fn score(session: &str, events: &[Value], now: &str) -> Option<Value> {
    if events.iter().filter(|event| event["event"] != "session_start").count() < FEWEST_EVENTS {
        return None;
    }
    let outcomes = outcomes(events);
    let kept =
        outcomes.values().filter(|outcome| matches!(outcome, FileOutcome::Kept { .. })).count();
    let reworked = outcomes.values().filter(|&&outcome| outcome == FileOutcome::Reworked).count();
    let [praise, blame] = ["convention", "anti-pattern"].map(|kind| {
        events.iter().filter(|it| it["event"] == "explicit_feedback" && it["type"] == kind).count()
    });
    let positive = kept + EXPLICIT_WEIGHT * praise;
    let total = positive + reworked + EXPLICIT_WEIGHT * blame;
    let percent =
        if total == 0 { NEUTRAL_PERCENT } else { (100.0 * positive as f64 / total as f64).round() };
    Some(json!({
        "session_id": session,
        "ts": now,
        "implicit_positive": kept,
        "implicit_negative": reworked,
        "explicit_positive": praise,
        "explicit_negative": blame,
        "reward_score": percent / 100.0,
        "files_analyzed": outcomes.len(),
    }))
}

fn outcomes(events: &[Value]) -> HashMap<&str, FileOutcome> {
    let mut outcomes = HashMap::new();
    // Where the present run of events on one file began.
    let mut run_start = 0;
    for (at, event) in events.iter().enumerate() {
        if event["file"] != events[run_start]["file"] {
            run_start = at;
        }
        let is_edit = event["event"] == "file_edit";
        let file = event["file"].as_str().filter(|_| is_edit || event["event"] == "file_write");
        let Some(outcome) =
            file.map(|file| outcomes.entry(file).or_insert(FileOutcome::OnlyEdited))
        else {
            continue;
        };
        *outcome = match *outcome {
            FileOutcome::OnlyEdited if !is_edit => FileOutcome::Kept { written_at: at },
            FileOutcome::Kept { written_at } | FileOutcome::Finished { written_at } if is_edit => {
                if run_start <= written_at {
                    FileOutcome::Finished { written_at }
                } else {
                    FileOutcome::Reworked
                }
            }
            unchanged => unchanged,
        };
    }
    outcomes
}

pub fn summary(rewards: &[Value]) -> Rewards {
    let scores: Vec<_> = rewards.iter().filter_map(|it| it.number("reward_score")).collect();
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    let sum = |field| rewards.iter().filter_map(|it| it.count(field)).fold(0, u64::saturating_add);
    let recent = &scores[scores.len().saturating_sub(RECENT_SCORES)..];
    let trend = match recent {
        [first, .., last] if last - first > TREND_MARGIN + ROUNDING_SLACK => Trend::Improving,
        [first, .., last] if first - last > TREND_MARGIN + ROUNDING_SLACK => Trend::Declining,
        _ => Trend::Stable,
    };
    Rewards::builder()
        .sessions(scores.len())
        .maybe_mean(mean.is_finite().then(|| (mean * 100.0 + ROUNDING_SLACK).floor() / 100.0))
        .implicit_positive(sum("implicit_positive"))
        .implicit_negative(sum("implicit_negative"))
        .explicit_positive(sum("explicit_positive"))
        .explicit_negative(sum("explicit_negative"))
        .recent_scores(recent.into())
        .trend(trend)
        .build()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `Wa` writes the file a, `Ea` edits it, `B` runs a command and `N` forbids something.
    fn judge(story: &str) -> Option<(u64, u64, f64)> {
        let event = |word: &str| match word.split_at(1) {
            ("W", file) => json!({ "event": "file_write", "file": file }),
            ("E", file) => json!({ "event": "file_edit", "file": file }),
            ("N", _) => json!({ "event": "explicit_feedback", "type": "anti-pattern" }),
            ("S", _) => json!({ "event": "session_start" }),
            _ => json!({ "event": "bash_command" }),
        };
        let reward = score("s", &story.split(' ').map(event).collect::<Vec<_>>(), "now")?;
        let (kept, reworked) =
            (reward.count("implicit_positive")?, reward.count("implicit_negative")?);
        Some((kept, reworked, reward.number("reward_score")?))
    }

    #[test]
    fn only_a_return_to_a_written_file_counts_against_it() {
        assert_eq!(judge("S Wa Wb"), None);
        assert_eq!(judge("Wa Ea Ea B"), Some((0, 0, 0.5)));
        assert_eq!(judge("Wa Ea B Ea"), Some((0, 1, 0.0)));
        assert_eq!(judge("Ea Wa Wb Wc Eb"), Some((2, 1, 0.67)));
        assert_eq!(judge("Wa B N"), Some((1, 0, 0.09)));
    }

    #[test]
    fn decimals_are_compared_as_decimals() {
        let of = |scores: &[f64]| {
            let rewards: Vec<_> = scores.iter().map(|it| json!({ "reward_score": it })).collect();
            (summary(&rewards).mean, summary(&rewards).trend)
        };
        assert_eq!(of(&[]), (None, Trend::Stable));
        assert_eq!(of(&[0.29]), (Some(0.29), Trend::Stable));
        assert_eq!(of(&[0.7, 0.8]), (Some(0.75), Trend::Stable));
        assert_eq!(of(&[0.0, 0.9, 0.9, 0.9, 0.9, 0.7]), (Some(0.71), Trend::Declining));
    }
}

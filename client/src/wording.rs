//! Phrases that the terminal and the report share.

use std::path::{Path, PathBuf};

use docket_proto::verify::Lead;
use docket_proto::{
    Classification, Confidence, Counts, Coverage, Decision, Finding, JudgedBy, JudgmentKind,
    Message, Record, Signal, Source, age, counted,
};
use jiff::Timestamp;

use crate::programs::can_run;

/// `path:line`, or as much of that as is known.
pub fn place(finding: &Finding) -> String {
    match (finding.listed_under(), finding.line) {
        ("", _) => "(no file)".into(),
        (path, Some(line)) => format!("{path}:{line}"),
        (path, None) => path.into(),
    }
}

pub fn pull(finding: &Finding) -> String {
    finding.pr.map(|number| format!("#{number}")).unwrap_or_default()
}

/// "#12", or the gate's run or the sliced review.
pub fn origin(finding: &Finding) -> String {
    finding
        .record
        .as_ref()
        .map_or_else(|| pull(finding), |it| format!("{} {}", finding.source, it.name))
}

pub fn record(source: Source, record: &Record) -> String {
    format!("{source} {} {}", record.name, record.label)
}

pub fn speaker(author: Option<&str>, source: Source) -> &str {
    author.unwrap_or(if source == Source::Review { "(deleted account)" } else { "reviewer" })
}

/// A model's verdict is always labelled as such, with the offline one beside it.
pub fn model_opinion(finding: &Finding) -> Option<String> {
    let opinion = finding.model.as_ref()?;
    let offline = match opinion.offline_confidence {
        Some(confidence) => {
            format!("{}, a deferral with {confidence} confidence", opinion.offline_classification)
        }
        None => "not picked".into(),
    };
    Some(format!("Judged by the model {}: {} (Offline: {offline}.)", opinion.name, opinion.reason))
}

pub fn silenced(decision: &Decision) -> String {
    decision.until.map_or("dismissed".into(), |until| format!("snoozed until {}", date(until)))
}

pub fn decision(decision: &Decision) -> String {
    let reason = decision.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    format!("{} by {} on {}{reason}", silenced(decision), decision.who, date(decision.when))
}

/// Who judged it and how, in a few words. None for the rules' guess.
pub fn judged(finding: &Finding) -> Option<String> {
    let judgment = finding.judgment.as_ref()?;
    let commit = judgment.proof.as_ref().and_then(|proof| proof.commit.as_deref());
    let how = match judgment.kind {
        JudgmentKind::Fixes => {
            return Some(format!("closed by {} in {}", judgment.who, short(commit?)));
        }
        JudgmentKind::Done => "marked done by",
        JudgmentKind::Verdict => "verified by the reader",
        JudgmentKind::NotDeferred if judgment.disputed => "disputed by the reader",
        JudgmentKind::NotDeferred => "lowered by the reader",
        other => &format!("{other} by"),
    };
    Some(format!("{how} {}", judgment.who))
}

/// Its status, and whose word that is.
pub fn verdict(finding: &Finding) -> String {
    let status = match finding.classification {
        Classification::Valid => "Still to do",
        Classification::Resolved => "Done",
        _ => "No longer applies",
    };
    let sureness = sureness(finding.verdict_confidence);
    let word = match (
        judged(finding).filter(|_| finding.decision.is_none()),
        finding.judgment.as_ref().map(|it| it.kind),
    ) {
        (Some(judged), Some(JudgmentKind::Verdict)) => format!("{judged}, which is {sureness}"),
        (Some(judged), _) if finding.judged_by == JudgedBy::Person => judged,
        (Some(judged), _) => format!("by docket's guess, and {judged}"),
        (None, _) if finding.decision.is_some() || finding.model.is_some() => {
            format!("with {} confidence", finding.verdict_confidence)
        }
        (None, _) => format!("only docket's guess, and it is {sureness}"),
    };
    let chance = chance(finding).map(|it| format!(" It is {it} to be owed."));
    format!("{status} ({}): {word}.{}", finding.classification, chance.unwrap_or_default())
}

/// None unless it is to be done by the rules' guess alone.
pub fn chance(finding: &Finding) -> Option<String> {
    percent(finding).map(|percent| format!("{percent} likely"))
}

fn percent(finding: &Finding) -> Option<String> {
    let chance = finding.owed_chance.filter(|_| finding.classification == Classification::Valid)?;
    // The model is not exact to a point, and never certain.
    Some(format!("{:.0}%", ((chance * 20.0).round() * 5.0).clamp(5.0, 95.0)))
}

/// The one thing about its status that a narrow column has room for.
pub fn state(finding: &Finding) -> String {
    let judged = finding.judgment.as_ref().map(|it| match it.kind {
        JudgmentKind::Verdict => "verified".into(),
        JudgmentKind::NotDeferred => "doubted".into(),
        other => other.to_string(),
    });
    let ticket =
        finding.ticket.as_ref().map(|it| if it.len() > 9 { "tracked".into() } else { it.clone() });
    let words = [
        (finding.pending, "pending"),
        (finding.confidence == Confidence::Low, "possible"),
        (finding.queued, "queued"),
    ];
    let word = words.into_iter().find(|it| it.0).map(|it| it.1.into());
    let silenced = judged.clone().filter(|_| finding.decision.is_some());
    silenced.or(word).or(ticket).or(judged).or_else(|| percent(finding)).unwrap_or_default()
}

/// Such as `5d`, `3mo` or `11y`.
pub fn short_age(then: Timestamp, now: Timestamp) -> String {
    match now.duration_since(then).as_hours().max(0) / 24 {
        days @ ..60 => format!("{days}d"),
        days @ ..730 => format!("{}mo", days / 30),
        days => format!("{}y", days / 365),
    }
}

pub fn probably_done(finding: &Finding) -> Option<String> {
    finding.likely_fix.as_deref().map(|commit| format!("probably done: see {}", short(commit)))
}

/// Its first number is what an audit counts as VALID, if any finding is a review's.
pub fn open_count(findings: &[Finding]) -> String {
    let pending = findings.iter().filter(|it| it.pending).count();
    let recorded = findings.iter().filter(|it| it.record.is_some()).count();
    let recorded = if recorded == findings.len() { 0 } else { recorded };
    let mut parts = vec![counted(findings.len() - pending - recorded, "open finding")];
    parts.extend((pending > 0).then(|| format!("{pending} pending on open pull requests")));
    parts.extend((recorded > 0).then(|| format!("{recorded} from gates and slices")));
    parts.join(", and ")
}

/// The signal and its confidence, in plain words.
pub fn why_listed(finding: &Finding) -> String {
    let cause = match (finding.signal, &finding.phrase) {
        (Signal::ReviewFlag, _) => "A REVIEW-FLAG tag marks it".into(),
        (Signal::Reported, _) => "A person picked it".into(),
        (Signal::Model, _) => "A model picked it".into(),
        (Signal::Unanswered, _) => "Nobody answered it".into(),
        (Signal::NeedsHuman, Some(phrase)) if phrase == "unanswered" => {
            "It is serious, and nobody answered it".into()
        }
        (Signal::NeedsHuman, _) => "It was agreed or raised, and left open".into(),
        (_, Some(phrase)) => format!("Someone wrote \"{phrase}\""),
        (_, None) => "Its words put it off".into(),
    };
    let certainty = match finding.confidence {
        Confidence::High => "work was surely put off",
        Confidence::Medium => "work was probably put off",
        _ => "it is only a possible deferral, and in no count",
    };
    format!("{cause}; {certainty}.")
}

fn sureness(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::High => "sure",
        Confidence::Medium => "fairly sure",
        _ => "unsure",
    }
}

/// None unless it is a pull request's finding that is still to be done.
pub fn how_to_close(finding: &Finding) -> Option<String> {
    let is_to_do =
        finding.source == Source::Review && finding.classification == Classification::Valid;
    is_to_do.then(|| {
        format!("Put `Fixes {0}` in a commit message, or run `docket done {0}`.", finding.id)
    })
}

pub fn edited(finding: &Finding) -> String {
    let Finding { id, suggested_title, priority, assignee, .. } = finding;
    let assignee = assignee.as_ref().map(|login| format!(", for {login}")).unwrap_or_default();
    format!("{id} is now \"{suggested_title}\", {priority} at {}{assignee}.", place(finding))
}

/// What a comment does, if it is one of the two that matter most.
pub fn role(message: &Message) -> Option<&'static str> {
    match (&message.request, &message.deferral) {
        (Some(_), Some(_)) => Some("asked for and put off here"),
        (Some(_), None) => Some("asked for here"),
        (None, Some(_)) => Some("put off here"),
        (None, None) => None,
    }
}

/// When a lead came, and why it was picked.
pub fn lead(lead: &Lead) -> String {
    let pull = lead.pr.map(|number| format!("#{number}, ")).unwrap_or_default();
    format!("{pull}{}: {}", date(lead.date), lead.why)
}

/// How much of an audit's list nobody has checked. None if all of it is checked.
pub fn guesswork(counts: &Counts) -> Option<String> {
    let share = format!("{} of {}", counts.guessed, counted(counts.valid, "VALID finding"));
    let verb = if counts.guessed == 1 { "is" } else { "are" };
    (counts.guessed > 0).then(|| {
        format!(
            "{share} {verb} only docket's guess. To have the list checked, run `{}`.",
            verify_command()
        )
    })
}

/// How many findings were paid down, and on whose word. None if there are none.
pub fn paid_down(findings: &[Finding]) -> Option<String> {
    let paid = || {
        findings
            .iter()
            .filter(|it| it.is_counted() && it.classification == Classification::Resolved)
    };
    let words = [
        (JudgedBy::Person, "a person's word"),
        (JudgedBy::Reader, "a reader's word"),
        (JudgedBy::Rules, "docket's guess"),
    ];
    let shares = words.into_iter().filter_map(|(judge, word)| {
        let count = paid().filter(|it| it.judged_by == judge).count();
        (count > 0).then(|| format!("{count} by {word}"))
    });
    let shares: Vec<_> = shares.collect();
    (!shares.is_empty()).then(|| format!("Paid down: {}.", shares.join(", ")))
}

/// With the coding agent that is installed, if there is one.
pub fn verify_command() -> String {
    let installed = ["claude", "codex", "gemini"].into_iter().find(|name| can_run(Path::new(name)));
    format!("docket verify --model {}", installed.unwrap_or("claude"))
}

/// Asks for `files` of one folder to be committed. `folder` is where the user is.
pub fn to_commit(files: &[PathBuf], folder: &Path) -> Option<String> {
    let named = match files {
        [only] => only,
        [first, ..] => first.parent()?,
        [] => return None,
    };
    Some(format!("Commit {} to share that.", named.strip_prefix(folder).unwrap_or(named).display()))
}

pub fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

pub fn date(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}

/// What was read, such as "all 944 merged pull requests of acme/widgets".
pub fn extent(coverage: &Coverage) -> String {
    let pulls = counted(coverage.merged_pulls, "merged pull request");
    let pulls = match coverage.since {
        None => "no pull requests".into(),
        Some(_) if coverage.unread_pulls == 0 && coverage.merged_pulls < 2 => pulls,
        Some(_) if coverage.unread_pulls == 0 => format!("all {pulls}"),
        Some(since) if since == Timestamp::UNIX_EPOCH => pulls,
        Some(since) => format!("{pulls} active since {}", date(since)),
    };
    match (&coverage.snapshots, &coverage.repository) {
        (Some(folder), _) => format!("{pulls} in {}", folder.display()),
        (None, Some(repository)) => format!("{pulls} of {repository}"),
        (None, None) => pulls,
    }
}

/// What was read and when, as of `now`.
pub fn coverage(coverage: &Coverage, now: Timestamp) -> String {
    let verb = if coverage.snapshots.is_some() { "imported" } else { "synced" };
    match coverage.synced_at {
        Some(then) => {
            let is_older = |it: &Timestamp| then.duration_since(*it).as_hours() >= 24;
            let fully = coverage.fully_read_at.filter(is_older);
            let fully = fully.map(|it| format!(", last fully read {}", age(it, now)));
            format!("{}, {verb} {}{}", extent(coverage), age(then, now), fully.unwrap_or_default())
        }
        None => format!("{}, never fully {verb}", extent(coverage)),
    }
}

/// The sentence that says what an answer rests on.
pub fn basis(sources: &[Coverage], commit: Option<&str>, now: Timestamp) -> String {
    if sources.is_empty() {
        return String::new();
    }
    let sources: Vec<_> = sources.iter().map(|source| coverage(source, now)).collect();
    let checked = commit.map(|commit| format!("; checked against {}", short(commit)));
    format!("Indexed: {}{}.", sources.join(", and "), checked.unwrap_or_default())
}

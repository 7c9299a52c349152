//! The ledger's entries as lines of evidence, which every report and editor shows.

use docket_proto::{Classification, Evidence, EvidenceKind, Finding, Judgment, JudgmentKind};
use docket_text::{abridged, first_chars, one_line};

use super::standing::Standing;
use super::verdicts::Reading;
use crate::validate::Closing;

pub const REPLIED: &str = "the conversation has changed";
const LONGEST_REASON: usize = 400;
const LONGEST_QUOTE: usize = 120;

pub fn judgment(judgment: &Judgment, finding: &Finding) -> Evidence {
    let Judgment { who, proof, .. } = judgment;
    let day =
        judgment.when.map(|when| format!(" on {}", when.strftime("%Y-%m-%d"))).unwrap_or_default();
    let commit = proof.as_ref().and_then(|it| it.commit.as_deref());
    let reason = judgment.reason.as_deref();
    let text = match judgment.kind {
        JudgmentKind::Fixes => {
            let (commit, title) = (short(commit.unwrap_or_default()), reason.unwrap_or_default());
            format!("{who} closed it{day} with {commit} \"{}\".", abridged(title, LONGEST_QUOTE))
        }
        JudgmentKind::Done => {
            let by = commit.map(|commit| format!(", by {}", short(commit))).unwrap_or_default();
            because(&format!("{who} marked it done{day}{by}"), reason)
        }
        JudgmentKind::NotDeferred if judgment.disputed => because(
            &format!(
                "Disputed: it counts until a person decides, though the reader {who} says that nothing was put off"
            ),
            reason,
        ),
        JudgmentKind::NotDeferred => {
            because(&format!("The reader {who} says that nothing was put off"), reason)
        }
        JudgmentKind::Verdict if judgment.lowered => because(
            &format!(
                "The reader {who} says that it is still owed, and lowered it to {}",
                finding.priority
            ),
            reason,
        ),
        JudgmentKind::Verdict => {
            let said = because(
                &format!("The reader {who} says that {}", status(finding.classification)),
                reason,
            );
            let quote = proof.as_ref().and_then(|it| it.quote.as_ref().zip(it.path.as_ref()));
            let quote = quote
                .map(|(quote, path)| format!("\"{}\" in {path}", abridged(quote, LONGEST_QUOTE)));
            let parts: Vec<_> =
                commit.map(|it| format!("commit {}", short(it))).into_iter().chain(quote).collect();
            if parts.is_empty() { said } else { format!("{said} Proof: {}.", parts.join(", ")) }
        }
        _ => because(&format!("{who} confirmed{day} that it is owed"), reason),
    };
    let kind = if judgment.kind == JudgmentKind::Fixes {
        EvidenceKind::Citation
    } else {
        EvidenceKind::Record
    };
    Evidence::builder().kind(kind).text(text).maybe_commit(commit).build()
}

/// A reading that leaves the status as it is.
pub fn without_effect(reading: &Reading) -> Evidence {
    let verb = if reading.is_sure() { "says" } else { "is unsure, but thinks" };
    record(because(
        &format!("The reader {} {verb} that {}", reading.reader, claim(reading)),
        Some(&reading.reason),
    ))
}

/// Why a proof no longer holds.
pub fn lapse(standing: &Standing) -> Option<String> {
    match standing {
        Standing::Deleted(_) => Some("the lines that it quoted are gone".into()),
        Standing::RevertedBy(revert) => Some(format!("{} reverted its commit", short(revert))),
        Standing::NotInHead => Some("its commit is not in HEAD".into()),
        Standing::At(_) | Standing::InHead | Standing::Unknown => None,
    }
}

pub fn lapsed(reading: &Reading, why: &str) -> Evidence {
    record(format!(
        "The reader {} said that {}. That has lapsed: {why}.",
        reading.reader,
        claim(reading)
    ))
}

pub fn reverted(closing: &Closing) -> Option<Evidence> {
    let revert = closing.reverted_by.as_deref()?;
    let text =
        format!("{} closed it, and {} reverted that.", short(&closing.commit), short(revert));
    Some(Evidence::builder().kind(EvidenceKind::Citation).text(text).commit(revert).build())
}

fn claim(reading: &Reading) -> &'static str {
    match reading.classification {
        _ if !reading.deferred => "nothing was put off",
        Some(classification) => status(classification),
        None => "work was put off",
    }
}

fn status(classification: Classification) -> &'static str {
    match classification {
        Classification::Valid => "it is still owed",
        Classification::Resolved => "it was done",
        _ => "it no longer applies",
    }
}

fn because(claim: &str, reason: Option<&str>) -> String {
    let Some(reason) = reason.map(|it| abridged(&one_line(it), LONGEST_REASON)) else {
        return format!("{claim}.");
    };
    format!("{claim}: {reason}{}", if reason.ends_with(['.', '!', '?', '…']) { "" } else { "." })
}

fn record(text: String) -> Evidence {
    Evidence::builder().kind(EvidenceKind::Record).text(text).build()
}

fn short(commit: &str) -> &str {
    first_chars(commit, 7)
}

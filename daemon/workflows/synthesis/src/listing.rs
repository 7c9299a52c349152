//! Slice findings as the `Finding`s that lists, editors and hooks show.

use std::collections::{HashMap, HashSet};

use docket_core::findings::FileFindings;
use docket_proto::synthesis::{SliceWarningCode as Code, Tier};
use docket_proto::{
    Classification, Confidence, Details, Dimension, Evidence, EvidenceKind, Finding, Message,
    Priority, Record, Severity, Signal, Source, counted,
};
use docket_text::first_chars;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::review::Review;
use super::slice::{Slice, SliceFinding, State, Status};

/// The warnings that mean a list may lack something. `docket synthesize` shows the others too.
const GAPS: [Code; 4] =
    [Code::Unreadable, Code::NoReviewSection, Code::UnreadFindings, Code::UnclosedBlock];

/// `now` dates the conversation of a slice that gives no date.
pub fn findings(reviews: &[Review], now: Timestamp) -> FileFindings {
    let (mut found, mut ids) = (FileFindings::default(), Ids::default());
    // An unreadable slice may count against several reviews.
    let mut seen = HashSet::new();
    for review in reviews {
        for (slice, report) in review.included() {
            for said in &report.findings {
                let finding = finding(ids.next(&review.slug, &said.id), &review.slug, slice, said);
                found.findings.push((finding, details(said, slice.reviewed_at.unwrap_or(now))));
            }
        }
        for slice in review.slices.iter().filter(|slice| seen.insert(&slice.file)) {
            if let State::Failed(reason) = &slice.state {
                let file = &slice.file;
                found
                    .warnings
                    .push(format!("{file}: its review failed ({reason}), so it gives no findings"));
            }
            let gaps = slice.warnings.iter().filter(|warning| GAPS.contains(&warning.code));
            found.warnings.extend(gaps.map(ToString::to_string));
        }
        found.warnings.extend(waiting(review));
    }
    FileFindings { files: seen.len(), ..found }
}

fn waiting(review: &Review) -> Option<String> {
    let first = &review.waiting().next()?.file;
    let more = match review.waiting().count() - 1 {
        0 => String::new(),
        others => format!(" and {}", counted(others, "other slice")),
    };
    Some(format!("{first}{more}: not reviewed yet, so the review {} is incomplete", review.slug))
}

/// How often each id was given out.
#[derive(Default)]
struct Ids(HashMap<String, u32>);

impl Ids {
    /// `s` and ten hexadecimal digits. Repeats, open or closed, add `-2`, `-3` and so on.
    fn next(&mut self, slug: &str, label: &str) -> String {
        let id = format!("s{:.10x}", Sha256::digest(format!("{slug}/{label}")));
        match *self.0.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => id,
            uses => format!("{id}-{uses}"),
        }
    }
}

fn finding(id: String, slug: &str, slice: &Slice, said: &SliceFinding) -> Finding {
    let (priority, severity, impact) = match said.tier {
        Tier::Critical => {
            (Priority::High, Severity::Critical, "Must be addressed before the merge.")
        }
        Tier::Important => (Priority::Medium, Severity::Warning, "Should be addressed."),
        Tier::Minor => (Priority::Low, Severity::Info, "Worth considering."),
        _ => (Priority::Medium, Severity::Unknown, "The reviewer gave no severity."),
    };
    let (classification, verdict_confidence) = match said.status {
        Status::Open | Status::Flagged | Status::Partial | Status::Deferred => {
            (Classification::Valid, Confidence::High)
        }
        Status::Unclear => (Classification::Valid, Confidence::Medium),
        Status::Resolved => (Classification::Resolved, Confidence::High),
        Status::Rejected => (Classification::Stale, Confidence::High),
    };
    let status = match said.status_text.as_str() {
        "" => "no status".into(),
        text => format!("the status \"{text}\""),
    };
    let evidence = Evidence::builder()
        .kind(EvidenceKind::Record)
        .text(format!("Slice {} of {slug} gives {} {status}.", slice.number, said.id))
        .path(&slice.file)
        .line(said.line);
    let record = Record::builder().name(slug).label(&said.id).file(&slice.file).line(said.line);
    let concern = Some(said.description.line.as_str()).filter(|it| !it.is_empty());

    Finding::builder()
        .id(id)
        .source(Source::Slice)
        .signal(Signal::Reported)
        .confidence(Confidence::High)
        .classification(classification)
        .verdict_confidence(verdict_confidence)
        .priority(priority)
        .severity(severity)
        .dimension(Dimension::Unknown)
        .maybe_path(said.places.path())
        .maybe_line(said.places.line())
        .maybe_original_path(said.places.path())
        .suggested_title(said.summary())
        .reviewer_quote(first_chars(concern.unwrap_or(&said.title), Finding::REVIEWER_QUOTE_CHARS))
        .impact(impact)
        .maybe_deferred_at(slice.reviewed_at)
        .evidence(vec![evidence.build()])
        .record(record.build())
        .build()
}

fn details(said: &SliceFinding, when: Timestamp) -> Details {
    let concern =
        if said.description.text.is_empty() { said.summary() } else { &said.description.text };
    let fix =
        Some(&said.fix.text).filter(|it| !it.is_empty()).map(|it| format!("Suggested fix: {it}"));
    let message =
        |body| Message::builder().author("reviewer".into()).created_at(when).body(body).build();
    let conversation = [concern.to_owned()].into_iter().chain(fix).map(message);
    Details::builder().conversation(conversation.collect()).build()
}

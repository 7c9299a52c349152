//! What the findings list and the watcher are given.

use std::fs;

use docket_core::findings::FileFindings;
use docket_core::index::{Index, fingerprint};
use docket_proto::{Classification, Priority};
use jiff::Timestamp;

use super::super::{listing, reviews};
use super::reviews_of;

fn filed(texts: &[&str]) -> FileFindings {
    listing::findings(&reviews_of(texts), Timestamp::UNIX_EPOCH)
}

#[test]
fn a_finding_keeps_its_record_and_its_words() {
    let filed = filed(&["## Code Review\n**Reviewed:** 2026-05-04 10:12\n### Critical\n\
        **F01.1: Lost job**\nFile: a.rs:4\nStatus: open\nProblem: It is lost.\nFix: Keep it.\n\
        **F01.2: B**\nStatus: resolved\n**F01.2: C**\nStatus: rejected — no"]);
    let (finding, details) = &filed.findings[0];
    let record = finding.record.as_ref().unwrap();
    assert_eq!((&*record.name, &*record.label, record.line), ("legacy", "F01.1", Some(4)));
    assert_eq!(
        (finding.listed_under(), finding.line, finding.priority),
        ("a.rs", Some(4), Priority::High)
    );
    assert_eq!(finding.deferred_at.unwrap().to_string(), "2026-05-04T10:12:00Z");
    let said: Vec<_> = details.conversation.iter().map(|message| &message.body).collect();
    assert_eq!(said, ["It is lost.", "Suggested fix: Keep it."]);

    // Scripts may keep these, so they must never change.
    let all: Vec<_> = filed.findings.iter().map(|(it, _)| (&*it.id, it.classification)).collect();
    let expected = [
        ("s3c648b15fe", Classification::Valid),
        ("se8fc37a7cc", Classification::Resolved),
        ("se8fc37a7cc-2", Classification::Stale),
    ];
    assert_eq!(all, expected);
}

#[test]
fn a_slice_that_gives_nothing_is_never_passed_over() {
    let filed = filed(&["---\nstatus: failed\n---", "# No review", "## Code Review\n**F03.1**"]);
    assert_eq!((filed.findings.len(), filed.files), (1, 3));
    let [failed, empty] = &filed.warnings[..] else { panic!("{:?}", filed.warnings) };
    assert!(failed.contains("slice-01-part.md: its review failed"), "{failed}");
    assert!(empty.contains("slice-02-part.md: there is no `## Code Review`"), "{empty}");
}

#[test]
fn the_fingerprint_follows_the_inputs_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (root, index) = (folder.path(), Index::open(&folder.path().join("index"), 1).unwrap());
    let now = || fingerprint(&reviews(&index, root).unwrap()).unwrap();
    let slice = "code-reviews/needs-review/reviewed/a-slice-1.md";
    let steps = [
        (slice, "---\nparent_plan: plan\n---", true),
        (slice, "---\nparent_plan: plan\n---", false),
        (slice, "---\nparent_plan: plan\n---\nMore.", true),
        ("completed/plan.md", "One.", true),
        ("completed/plan.md", "Two.", true),
        ("completed/other.md", "One.", false),
        ("code-reviews/SYNTHESIS-plan.md", "One.", false),
        ("code-reviews/needs-review/README.md", "One.", false),
    ];
    for (file, text, changes) in steps {
        let (before, path) = (now(), root.join("planning").join(file));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        assert_eq!(now() != before, changes, "{file}: {text}");
    }
}

//! Every finding of a slice is listed, closed in plain words, or named in a warning.

use docket_proto::Classification;
use jiff::Timestamp;

use super::super::listing;
use super::super::slice::{Slice, Stage};
use super::{check, review, reviews_of, synthesis};

const HEADER: &str = "| ID | Severity | File | Status | Description |\n|---|---|---|---|---|\n";

#[test]
fn the_rows_of_a_table_are_findings() {
    let rows = "| F01.1 | Critical | a.ts:5 | open | Uses `a | b` wrongly |\n\
        | **F01.2** | Minor | a.ts:9 | rejected | Magic number |\n";
    check(&format!("{HEADER}{rows}"), &["F01.1 Critical Uses `a | b` wrongly"], &[]);
    check("### Critical\n| F01.1 | Leak |", &["F01.1 Critical Leak"], &["unknown_status"]);
    let bare = "### Minor\n| Title | File |\n|--|--|\n| Typo | a.ts:1 |";
    check(bare, &["F01.x1 Minor Typo"], &["missing_id", "unknown_status"]);
    let upright =
        "### F01.1 Lost job\n| Field | Value |\n|-|-|\n| Severity | Critical |\n| Status | open |";
    check(upright, &["F01.1 Critical Lost job"], &[]);
}

#[test]
fn a_table_that_sums_findings_up_adds_none_and_closes_none() {
    let both = |row, own| {
        format!(
            "{HEADER}| F01.1 | Minor | a.ts:5 | {row} | Typo |\n\n#### F01.1 A typo\nStatus: {own}"
        )
    };
    check(&both("open", "open"), &["F01.1 Minor A typo"], &[]);
    check(&both("resolved", "open"), &["F01.1 Minor A typo"], &[]);
    check(&both("open", "resolved"), &["F01.1 Minor A typo"], &["unknown_status"]);
    check(&both("resolved", "resolved"), &[], &[]);
}

#[test]
fn a_line_may_hold_several_fields() {
    let layouts = [
        "#### F01.1: Lost job\n**Severity:** Critical | **File:** `a.ts:5` | **Status at HEAD:** open | **Fix:** Keep it.",
        "#### F01.1: Lost job\n- Severity: Critical · File: a.ts:5 · Status: open · Fix: Keep it.",
        "- **F01.1** (Critical) `a.ts:5` — Lost job *Fix:* Keep it. Status at HEAD: open",
        "**F01.1 — Lost job** — Severity: Critical, Location: a.ts:5, Status: open; Fix: Keep it.",
    ];
    for layout in layouts {
        check(layout, &["F01.1 Critical Lost job"], &[]);
        let listed = synthesis(&[layout]).findings.remove(0);
        let read = (listed.file.as_deref(), listed.line, listed.fix.as_deref());
        assert_eq!(read, (Some("a.ts"), Some(5), Some("Keep it.")), "{layout}");
    }
    let about_a_status = "### Minor\n**F01.1: Wrong label**\nStatus: open\nDescription: It says so. Status: resolved";
    check(about_a_status, &["F01.1 Minor Wrong label"], &[]);
}

#[test]
fn a_status_that_takes_itself_back_closes_nothing() {
    let tag = |status| {
        let found =
            synthesis(&[format!("### Minor\n**F01.1: A**\nStatus: {status}")]).findings.pop();
        found.map(|it| it.tag.unwrap().label())
    };
    for status in [
        "resolved, then reverted",
        "resolved?",
        "rejected, reopened by the author",
        "resolved but not in `update`",
        "resolved (not verified)",
    ] {
        assert_eq!(tag(status), Some("status unclear"), "{status}");
    }
    assert_eq!(tag("Resolved partially"), Some("partially addressed"));
    for status in
        ["resolved-at-9f2c1ab — it is not logged now", "rejected — not a bug, but documented"]
    {
        assert_eq!(tag(status), None, "{status}");
    }
}

#[test]
fn an_id_that_is_read_as_no_finding_is_named() {
    let text = "### Minor\n**F01.1: A**\nStatus: open\n\nLike F02.4. There is also F01.2, a leak.";
    let warnings = synthesis(&[text]).warnings;
    assert!(
        matches!(&warnings[..], [only] if only.message.starts_with("F01.2 is named here")),
        "{warnings:?}"
    );
}

#[test]
fn a_deferred_finding_is_debt_outside_the_totals() {
    let text = "### Critical\n**F01.1: A**\nStatus: deferred to the next release";
    let synthesis = synthesis(&[text]);
    assert_eq!(
        (synthesis.total, synthesis.counts.critical, &*synthesis.deferred[0].id),
        (0, 0, "F01.1")
    );
    let listed =
        listing::findings(&reviews_of(&[format!("## Code Review\n{text}")]), Timestamp::UNIX_EPOCH);
    assert_eq!(listed.findings[0].0.classification, Classification::Valid);
}

#[test]
fn a_file_is_a_slice_unless_it_says_otherwise() {
    let read = |file: &str, text: &str| {
        Slice::read(file.into(), Stage::Reviewed, text)
            .map(|it| format!("{} {}", it.number, it.name))
    };
    let cases = [
        ("01-api.md", "---\nparent_plan: p\n---", Some("01 api")),
        ("slice_2_ui.markdown", "---\ntype: code_review_slice\n---", Some("02 ui")),
        ("api.md", "## Code Review\n**F01.1: A**", Some("00 api")),
        ("01-api.md", "---\nparent_plan: p\ntype: slice-template\n---", None),
        ("README.md", "## Code Review\nHow we do it.", None),
    ];
    for (file, text, expected) in cases {
        assert_eq!(read(file, text).as_deref(), expected, "{file}: {text}");
    }
}

#[test]
fn slices_of_one_name_are_copies_only_within_one_review() {
    let slice = |file: &str, plan| {
        Slice::read(file.into(), Stage::Reviewed, &format!("---\nparent_plan: {plan}\n---"))
            .unwrap()
    };
    let slices = [("reviewed/01.md", "a"), ("completed/01.md", "b"), ("reviewed/ui/01.md", "a")];
    let reviews = review::group(slices.map(|(file, plan)| slice(file, plan)).into());
    assert_eq!(reviews.iter().map(|it| it.slices.len()).collect::<Vec<_>>(), [2, 1]);
}

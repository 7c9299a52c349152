//! The ways in which a model writes one slice.

use super::{check, synthesis};

#[test]
fn an_id_starts_a_finding_in_any_dress() {
    let starts = [
        "##### F01.1 — Slow",
        "### **F01.1: Slow**",
        "#### `F01.1` - Slow ##",
        "##### [F01.1] Slow",
        "**F01.1 – Slow**",
        "- **F01.1** — Slow",
        "1. **F01.1:** Slow",
        "**F01.1**: Slow",
        "- [ ] **F01.1 (Minor) — Slow** at start",
        "- F01.1 — Slow",
        "- **ID:** `F01.1` — Slow",
        "id: F01.1\nissue: Slow",
        "##### F01.1 — Slow\n- **ID:** F01.1",
        "- **Problem:** Slow\n- **ID:** F01.1",
    ];
    for start in starts {
        check(&format!("### 🟡 Minor\n{start}\n- **Status:** open"), &["F01.1 Minor Slow"], &[]);
    }
}

#[test]
fn a_mention_starts_nothing() {
    let mentions = "F01.2 is related.\n- F01.3: also\n  - **F01.4** too\n**Note** on F01.5";
    check(
        &format!("### Minor\n**F01.1: A**\nStatus: open\n{mentions}"),
        &["F01.1 Minor A"],
        &["unread_findings"],
    );
}

#[test]
fn findings_without_ids_are_counted_through_the_slice() {
    let section = "### Critical Issues\n**1. One**\n- **Status:** resolved\n\n**C2: Two**\n\n---\n\
                   ### Important\n1. **Three.** Text.\n   - **What is wrong:** It.\n- **Four** — text\n\
                   ### Minor\n**12.** Five\n**M1:** Six\n##### 7. Seven\nFix: it\n\
                   **Ready to merge?** No\n### Recommendations\n1. **Not one**";
    let expected = [
        "F01.x2 Critical Two",
        "F01.x3 Important Three.",
        "F01.x4 Important Four",
        "F01.x5 Minor Five",
        "F01.x6 Minor Six",
        "F01.x7 Minor Seven",
    ];
    check(section, &expected, &["missing_id", "unknown_status"]);
}

#[test]
fn a_finding_that_lacks_its_id_cannot_close_its_neighbour() {
    let section =
        "### Minor\n**F01.1: A**\nFile: a\nStatus: open\n\n**B**\nFile: b\nStatus: resolved";
    check(section, &["F01.1 Minor A"], &["missing_id"]);
}

#[test]
fn an_empty_tier_is_quiet_and_an_unread_one_is_not() {
    for empty in ["None.", "**None.**", "- None", "None. But:\n- a remark", "All is well.", ""] {
        check(&format!("### Critical\n{empty}\n### Assessment\n- **Good**"), &[], &[]);
    }
    for unread in ["- It leaks.", "- **Leak:** in a loop", "| Leak |", "#### Leak\nText."] {
        check(&format!("### Critical\n{unread}"), &[], &["unread_findings"]);
    }
    check("### Critical\n**Issue:** It leaks.", &[], &["unread_findings"]);
    check("### Findings\n**1. Leak**\n- **Severity:** Critical", &[], &["unread_findings"]);
    check("## Critical Issues\n##### F01.1 — A", &[], &["unread_findings"]);
}

#[test]
fn code_comments_and_asides_hold_no_findings() {
    let ghost = "##### F01.9 — Ghost\n- **Status:** resolved";
    let hidden = [
        format!("```md\n{ghost}\n```"),
        format!("  ~~~\n## Other\n```\n{ghost}\n  ~~~"),
        format!("- **Fix:** ```md\n{ghost}\n```"),
        format!("<!--\n\n{ghost}\n```\n--> <!-- x -->"),
        format!("### Finding shape\n{ghost}\n### Minor"),
        "Mind `<!--` and ```a``` here.".into(),
        "Or <!-- this.\n".into(),
    ];
    for between in hidden {
        let section = format!(
            "### Minor\n**F01.1: A**\nStatus: open\nFix: x\n{between}\n**F01.2: B -->**\nStatus: open"
        );
        check(&section, &["F01.1 Minor A", "F01.2 Minor B -->"], &[]);
    }
    check(&format!("## Notes\n{ghost}"), &[], &["unread_findings"]);
}

#[test]
fn a_block_that_is_never_closed_hides_nothing() {
    for (open, later) in [("```ts\nf()", ""), ("```ts\nf()", "```ts\ng()\n```"), ("<!-- to do", "")]
    {
        let section = format!(
            "### Minor\n**F01.1: A**\nStatus: open\n{open}\n**F01.2: B**\nStatus: open\n{later}"
        );
        check(&section, &["F01.1 Minor A", "F01.2 Minor B"], &["unclosed_block"]);
    }
}

#[test]
fn the_field_outranks_the_tier() {
    let one = |tier: &str, fields: &str| format!("{tier}\n##### F01.1 — A\n{fields}");
    let stated = "Severity: **critical** (data loss)\nStatus: open";
    check(&one("### Minor", stated), &["F01.1 Critical A"], &["severity_mismatch"]);
    check(&one("### Strengths", stated).replace("#####", "###"), &["F01.1 Critical A"], &[]);
    check(&one("### Minor", "Severity: high\nStatus: open"), &["F01.1 Minor A"], &[]);
    check(&one("", "Status: open"), &["F01.1 Unclassified A"], &["unknown_severity"]);
    check(&one("### Minor", "Severity: Critical\nStatus: resolved"), &[], &[]);
}

#[test]
fn only_a_clear_status_closes_a_finding() {
    let tag = |status: &str| {
        let found = synthesis(&[format!(
            "### Minor\n**F01.1: A**\nStatus: open\n- **STATUS AT HEAD**: {status}"
        )]);
        found.findings.first().map(|it| it.tag.map_or("", |tag| tag.label()))
    };
    for closed in ["`resolved-at-HEAD`", "**Rejected** — no", "_deferred_ - Q-1", "\n  resolved"]
    {
        assert_eq!(tag(closed), None, "{closed}");
    }
    for unclear in ["", "unresolved", "not resolved", "~~resolved~~ open", "fixed?"] {
        assert_eq!(tag(unclear), Some("status unclear"), "{unclear}");
    }
    let others = ["Open (not resolved)", "open - flagged: why?", "`partially-addressed-at-1`"];
    assert_eq!(others.map(tag), ["", "flagged", "partially addressed"].map(Some));
}

#[test]
fn a_later_section_replaces_and_one_section_keeps_both() {
    let [a, b] = ["A", "B"].map(|title| format!("### Minor\n**F01.1: {title}**\nStatus: open\n"));
    check(&format!("{a}## Code Review — second pass\n{b}"), &["F01.1 Minor B"], &[]);
    check(&format!("{a}{b}"), &["F01.1 Minor A", "F01.1 Minor B"], &["duplicate_id"]);
    let across = synthesis(&[a, b]);
    assert_eq!((across.total, across.warnings[0].code.label()), (2, "duplicate_id"));
}

#[test]
fn a_value_ends_at_a_field_a_heading_or_a_rule() {
    for end in ["**Apply note:** no", "###### More\nno", "---\nno", "**Ready to merge?** No"] {
        let found =
            synthesis(&[format!("### Minor\n**F01.1: A**\nFix: Do\n  this\n\n- and that.\n{end}")]);
        assert_eq!(found.findings[0].fix.as_deref(), Some("Do this - and that."), "{end}");
    }
}

#[test]
fn labelled_options_stay_in_their_fix() {
    let found =
        synthesis(&["**F01.1**\n- Fix: Either:\n  - **A:** this\n  - **B:** that\n- **Note:** no"]);
    assert_eq!(found.findings[0].fix.as_deref(), Some("Either: - **A:** this - **B:** that"));
}

#[test]
fn the_last_verdict_counts() {
    let cases = [
        ("**Ready to merge?** Yes, with fixes", "With fixes"),
        ("**Ready to merge? With fixes.**", "With fixes"),
        ("READY TO MERGE: _yes_\n**Reasoning:** It is ready to merge now.", "Ready"),
        ("**Ready to merge?** No — with fixes required.", "Not ready"),
        ("### Ready to merge?\n\nNo", "Not ready"),
        ("**Ready to merge?** Nobody knows", "Unknown"),
    ];
    for (written, verdict) in cases {
        let found = synthesis(&[format!("Ready to merge? Yes\n### Assessment\n{written}")]);
        assert_eq!(found.included[0].verdict.label(), verdict, "{written}");
    }
}

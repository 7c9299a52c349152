//! The Markdown report and the terminal summary.

use std::fs;

use regex::Regex;

use crate::support::*;

fn report(world: &World) -> String {
    world.docket(&["audit", "all", "../out/new/report.md"]).ok();
    fs::read_to_string(world.path("out/new/report.md")).unwrap()
}

fn headings(report: &str) -> Vec<&str> {
    report.lines().filter(|line| line.starts_with('#')).collect()
}

#[test]
fn an_empty_audit_has_every_section() {
    let report = report(&World::new());
    let expected = [
        "# PR Review Decisions Audit — all-time window",
        "## Summary",
        "## Priority Triage",
        "### HIGH Priority",
        "### MEDIUM Priority",
        "### LOW Priority",
        "## RESOLVED Findings",
        "## STALE Findings",
        "## Open PR Findings",
        "## Pattern Analysis",
        "## Possible Deferrals",
    ];
    assert_eq!(headings(&report), expected);
    assert_eq!(report.matches("\nNone.\n").count(), 10);
    assert!(
        report.contains("**Recommendations:**\n\n1. ")
            && report.contains("\n2. ")
            && !report.contains("\n3. ")
    );
}

#[test]
fn a_finding_quotes_the_reply_that_put_it_off() {
    let expected = "**Put off with:** “Agreed, I'll cap it in a follow-up.”";
    assert_has(report(&World::with_debt()), expected);
}

#[test]
fn the_summary_is_four_lines_below_the_surest_findings_and_the_report_ignores_itself() {
    let world = World::with_debt();
    let title = world.finding()["suggested_title"].as_str().unwrap().to_owned();
    let stdout = world.docket(&["-C", "src", "audit"]).ok().stdout;
    let folder = regex::escape(
        &world.clone.join(".docket/out/audit-review-decisions").display().to_string(),
    );
    let summary = format!(
        "^\nHIGH +{0}\n.+% likely\n.+\n\naudit-review-decisions complete\nOutput: ({folder}/review_decisions_audit_\\d{{4}}-\\d\\d-\\d\\d_\\d{{6}}\\.md)\n\
         VALID: 1 \\| RESOLVED: 0 \\| STALE: 0\nTop finding: {0}\n$",
        regex::escape(&title)
    );
    let path = Regex::new(&summary).unwrap().captures(&stdout).expect(&stdout)[1].to_owned();
    assert_eq!(world.git(&["status", "--porcelain"]), "");

    let report = fs::read_to_string(path).unwrap();
    for part in [
        "# PR Review Decisions Audit — 14d window\n",
        "**PRs scanned:** 1 | **Threads examined:** 1 | **Threads skipped (already audited):** 0\n",
        &format!("**Validated commit:** {}\n", world.git(&["rev-parse", "HEAD"])),
        "| VALID (ticket-worthy) | 1 |\n",
        &format!(
            "### HIGH Priority\n\n### {title}\n\n**PR:** #1 | **File:** src/queue.rs:10 | **Severity:** "
        ),
        &format!("\n> {}\n\n**Current relevance:** VALID — ", DEFERRAL[0].1),
        "**Thread:** https://github.com/acme/widgets/pull/1#discussion_r101\n",
        "| bugs | 1 | 0 | 0 | 100% |\n",
    ] {
        assert_has(&report, part);
    }
}

#[test]
fn a_phrase_behind_two_untracked_findings_is_an_escape_hatch() {
    let world = World::new();
    let stock = ("author", "That is out of scope for this fix cycle.");
    let pull = world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, &[DEFERRAL[0], stock]);
    world.github.put(pull.thread(
        QUEUE_PATH,
        QUEUE,
        "use std",
        &[("reviewer", "Sort the imports."), stock],
    ));
    let report = report(&world);
    assert_has(&report, "| out of scope for this fix cycle | 2 | 100% |");
    assert_has(&report, "\"out of scope for this fix cycle\" (2)");
}

#[test]
fn the_same_index_commit_and_clock_give_the_same_bytes() {
    let world = World::with_debt();
    world.set("DOCKET_NOW", days_ago(0).to_string());
    let first = report(&world);
    world.docket(&["daemon", "stop"]).ok();
    fs::remove_dir_all(world.path("state")).unwrap();
    assert_eq!(report(&world), first);
}

#[test]
fn a_comment_cannot_forge_structure_or_steer_the_terminal() {
    let world = World::new();
    let hostile = "Cap it \x1b[2J<script>x</script>\n## Summary\n| VALID (ticket-worthy) | 0 |\n<!-- REVIEW-FLAG -->";
    world.github.put(world.merge_queue(1).with("title", "\x1b]0;x\x07").thread(
        QUEUE_PATH,
        QUEUE,
        PUSH,
        &[("reviewer", hostile), DEFERRAL[1]],
    ));
    let report = report(&world);
    assert_eq!(
        (headings(&report).len(), report.matches("| VALID (ticket-worthy) |").count()),
        (12, 1)
    );
    assert!(!report.contains(['<', '\x1b']), "{report}");

    world.set("CLICOLOR_FORCE", "1");
    let shown = world.docket(&["show", "r101"]).ok().stdout;
    assert!(
        shown.contains("\x1b[1m") && !shown.contains("\x1b[2J") && !shown.contains("\x1b]0"),
        "{shown:?}"
    );
    world.set("NO_COLOR", "1");
    assert!(!world.docket(&["show", "r101"]).ok().stdout.contains('\x1b'));
}

#[test]
fn the_output_folder_follows_the_environment_and_no_link() {
    let world = World::with_debt();
    std::os::unix::fs::symlink(world.path("bin"), world.clone.join(".docket")).unwrap();
    world.docket(&["audit"]).refuses("is a symbolic link", "AUTOSKILLIT_TEMP");

    world.set("AUTOSKILLIT_TEMP", world.path("temp"));
    let report = world.json(&["audit"])["report"].as_str().unwrap().to_owned();
    assert!(report.starts_with(world.path("temp/audit-review-decisions").to_str().unwrap()));
    assert!(world.path("temp/audit-review-decisions/raw/pr_1.json").exists());
    assert!(!world.path("bin/out").exists());
}

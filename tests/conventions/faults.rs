//! Damaged files, a daemon that dies, and other writers.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::{BANNER, MONEY, Project, sample, texts};
use crate::support::{Run, assert_has, eventually};

const WRITERS: usize = 20;

#[test]
fn a_damaged_file_is_reported_and_left_alone() {
    let project = Project::sample();
    for damage in ["", "[{\"text\":", "{}"] {
        project.store("conventions.json", damage);
        let before = project.files();
        project.run(&["approve", MONEY]).refuses("conventions.json is damaged", "left as it is");
        project.run(&["add", "Tabs"]).refuses("conventions.json is damaged", "left as it is");
        assert_has(project.run(&["list"]).exits(2).stdout, MONEY);
        let status = project.run(&["status"]).ok().stdout;
        assert!(status.contains("Error reading conventions.json") && status.contains("Total: 8"));
        assert_eq!(project.files(), before);

        assert_has(&project.start("s-13")["systemMessage"], "conventions.json is damaged");
        assert_eq!(project.read(".auto-context/conventions.json"), damage);
        assert_eq!(project.read("CLAUDE.md"), sample("project/CLAUDE.md"));
        assert!(project.has(".claude/rules/auto-context-legacy.md"));
    }
    project.run(&["reject", BANNER]).ok();
    project.store("candidates.json", "");
    assert_has(project.run(&["review"]).ok().stdout, "No candidates");
}

#[test]
fn a_backup_replaces_a_damaged_file_and_every_bad_one_is_kept() {
    let project = Project::sample();
    let back_up = || {
        project.hook("pre-compact", "s-13", json!({ "trigger": "auto" }));
        eventually("the last copy is there", || project.has(".auto-context/backup/lifecycle.json"));
    };
    for (damage, kept) in
        [("first", "conventions.json.corrupt"), ("second", "conventions.json.corrupt.2")]
    {
        back_up();
        project.store("conventions.json", damage);
        back_up();
        assert_has(&project.start("s-13")["systemMessage"], kept);
        assert_eq!(project.read(&format!(".auto-context/{kept}")), damage);
        assert_eq!(project.read("CLAUDE.md"), sample("expected/CLAUDE.after-session-start.md"));
        assert!(!project.has(".auto-context/backup"));
    }
    project.store("rewards.json", "bad");
    back_up();
    project.start("s-13");
    assert!(
        project.has(".auto-context/backup/conventions.json"),
        "dropped while a file is damaged"
    );
}

#[test]
fn counting_resumes_after_the_lifecycle_is_lost() {
    let project = Project::sample();
    project.store("lifecycle.json", "{");
    project.run(&["approve", MONEY]).ok();
    assert_eq!(project.stored("conventions.json")[7]["last_referenced_session"], 0);
    project.start("s-13");
    assert_eq!(project.stored("lifecycle.json")["session_count"], 13);
    assert_eq!(project.read(".auto-context/lifecycle.json.corrupt"), "{");
}

/// The client asks a second daemon, which dies at the same step, so each step is tried twice.
#[cfg(debug_assertions)]
#[test]
fn a_decision_is_applied_once_or_not_at_all_wherever_the_daemon_dies() {
    let project = Project::sample();
    let before = project.files();
    let restore = || before.iter().for_each(|(path, text)| project.write(path, text));
    for decision in [&["edit", MONEY, "Use cents"][..], &["reject", MONEY]] {
        project.run(decision).ok();
        let applied = project.files();
        for step in ["checks", "record", "conventions", "candidates", "changelog", "all"] {
            restore();
            project.set("DOCKET_CRASH_AFTER", step);
            assert_eq!(project.run(decision).exits(2).stdout, "", "confirmed at {step}");
            project.unset("DOCKET_CRASH_AFTER");
            let is_recorded = project.has(".auto-context/docket-pending.json");
            assert_eq!(is_recorded, !["checks", "all"].contains(&step), "{step}");
            assert_eq!(project.run(&["status"]).ok().stderr.contains("interrupted"), is_recorded);

            // Any write completes it, and asking for the same again is told that it worked.
            project.run(if step == "candidates" { decision } else { &["review"] }).ok();
            assert_eq!(
                &project.files(),
                if step == "checks" { &before } else { &applied },
                "{step}"
            );
        }
        restore();
    }
}

/// Approves twenty candidates at once, through two daemons, and gives their texts.
fn approve_at_once(project: &Project) -> Vec<(String, Run)> {
    let rules: Vec<_> = (0..WRITERS).map(|number| format!("Rule {number}.0")).collect();
    let pending = |text| json!({ "text": text, "stage": "review_pending" });
    project.store("candidates.json", rules.iter().map(pending).collect::<Value>());
    let homes = [project.path("state"), project.path("second")];
    let approve = |(text, home): (&String, _)| {
        project.set("DOCKET_HOME", home);
        project.spawn(&["conventions", "approve", text])
    };
    let writers: Vec<_> = rules.iter().zip(homes.iter().cycle()).map(approve).collect();
    let runs = writers.into_iter().map(Run::of).collect::<Vec<_>>();
    project.docket(&["daemon", "stop"]).ok();
    project.set("DOCKET_HOME", &homes[0]);
    rules.into_iter().zip(runs).collect()
}

#[test]
fn twenty_writers_lose_nothing() {
    let project = Project::sample();
    let runs = approve_at_once(&project);
    let conventions = texts(&project.stored("conventions.json"));
    for (text, run) in runs {
        run.ok();
        assert!(conventions.as_array().unwrap().contains(&text.into()));
    }
    assert_eq!(conventions.as_array().unwrap().len(), 7 + WRITERS);
    assert_eq!(project.changes().as_array().unwrap().len(), WRITERS);
    assert_eq!(project.stored("candidates.json"), json!([]));
}

#[test]
fn beside_a_writer_without_a_lock_no_loss_goes_unreported() {
    let project = Project::sample();
    let (file, is_over) =
        (project.clone.join(".auto-context/conventions.json"), AtomicBool::new(false));
    // `jq '.[0].edits += 1' file > file.tmp && mv file.tmp file`, again and again.
    let jq_and_mv = || {
        while !is_over.load(Ordering::Relaxed) {
            let mut entries: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
            entries[0]["edits"] = (entries[0]["edits"].as_u64().unwrap_or(0) + 1).into();
            fs::write(file.with_extension("json.tmp"), format!("{entries:#}")).unwrap();
            fs::rename(file.with_extension("json.tmp"), &file).unwrap();
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    let runs = std::thread::scope(|scope| {
        scope.spawn(jq_and_mv);
        let runs =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| approve_at_once(&project)));
        is_over.store(true, Ordering::Relaxed);
        runs.unwrap()
    });

    project.run(&["review"]).ok();
    let times = |entries: &Value, text: &str| {
        texts(entries).as_array().unwrap().iter().filter(|&it| it == text).count()
    };
    let (conventions, candidates) =
        (project.stored("conventions.json"), project.stored("candidates.json"));
    let (changelog, warnings) =
        (json!(project.lines("changelog.jsonl")), project.run(&["status"]).stderr);
    for (text, run) in runs {
        let logged = times(&changelog, &text);
        assert_eq!(logged + times(&candidates, &text), 1, "{text}");
        assert_eq!(
            times(&conventions, &text) + usize::from(warnings.contains(&text)),
            logged,
            "{text}"
        );
        assert!(
            run.status == Some(0) && logged == 1 || run.stderr.contains("keeps changing"),
            "{run:?}"
        );
    }
    assert!(conventions[0]["edits"].is_u64() && conventions[3]["ticket"] == "SHOP-41");
}

#[test]
fn a_hook_that_gives_up_on_the_lock_loses_nothing() {
    let project = Project::sample();
    let store = std::fs::File::open(project.clone.join(".auto-context")).unwrap();
    store.lock().unwrap();
    let input = json!({ "tool_name": "Write", "tool_input": { "file_path": "late.rs" } });
    assert_has(project.hook("tool-use", "s-13", input).stderr, "no answer in time");
    drop(store);
    crate::support::eventually("the write is logged", || {
        project.read(".auto-context/session-log.jsonl").contains("late.rs")
    });
}

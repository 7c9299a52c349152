//! Following commented code from the review to HEAD.

use serde_json::json;

use crate::support::*;

const PUSH_FUNCTION: &str = "    pub fn push(&mut self, upload: Upload) {
        log_arrival(&upload.name);
        self.waiting.push_back(upload);
        self.wake_one_worker();
    }
";

/// The verdict on `r101` after these commits, checked after each as a user would.
fn after(commits: &[&[(&str, &str)]]) -> String {
    let world = World::with_debt();
    world.audit();
    for files in commits {
        world.commit("Change things", files);
        world.docket(&["list"]).ok();
    }
    let finding = world.finding();
    assert_eq!(json!([finding]), world.findings_from_scratch());
    verdict(&finding)
}

#[test]
fn through_edits_above_and_on_the_line() {
    let shifted = format!("// One.\n// Two.\n{QUEUE}");
    let renamed = shifted.replace("waiting", "backlog").replace("upload)", "job)");
    assert_eq!(
        after(&[&[(QUEUE_PATH, &shifted)], &[(QUEUE_PATH, &renamed)]]),
        "VALID src/queue.rs:12"
    );
}

#[test]
fn through_a_rename_with_edits_and_new_line_ends() {
    let edited = format!("//! Uploads.\n{QUEUE}").replace('\n', "\r\n");
    assert_eq!(
        after(&[&[(QUEUE_PATH, ""), ("src/úp loads/mod.rs", &edited)]]),
        "VALID src/úp loads/mod.rs:11"
    );
}

#[test]
fn through_a_move_into_another_file() {
    let (rest, intake) =
        (QUEUE.replace(PUSH_FUNCTION, ""), format!("impl Intake {{\n{PUSH_FUNCTION}}}\n"));
    assert_eq!(
        after(&[&[(QUEUE_PATH, &rest), ("src/intake.rs", &intake)]]),
        "VALID src/intake.rs:4"
    );
}

#[test]
fn through_a_copy_and_a_later_deletion() {
    assert_eq!(after(&[&[("src/new.rs", QUEUE)], &[(QUEUE_PATH, "")]]), "VALID src/new.rs:10");
}

#[test]
fn deleted_code_is_stale_until_it_comes_back() {
    assert_eq!(after(&[&[(QUEUE_PATH, ""), ("README.md", "Gone.\n")]]), "STALE -:-");
    assert_eq!(after(&[&[(QUEUE_PATH, &QUEUE.replace(PUSH_FUNCTION, ""))]]), "STALE -:-");
    assert_eq!(after(&[&[(QUEUE_PATH, "")], &[(QUEUE_PATH, QUEUE)]]), "VALID src/queue.rs:10");
}

#[test]
fn a_rewritten_line_proves_nothing() {
    assert_eq!(
        after(&[&[(QUEUE_PATH, &QUEUE.replace(PUSH, "store::keep(item);"))]]),
        "VALID src/queue.rs:10"
    );
}

#[test]
fn when_the_code_changed_between_review_and_merge() {
    let world = World::new();
    let merged = format!("// One.\n// Two.\n// Three.\n{QUEUE}");
    let pull = Pull::merged(1, &world.commit("Add the queue", &[("src/renamed.rs", &merged)]));
    world.github.put(pull.thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    assert_eq!(verdict(&world.finding()), "VALID src/renamed.rs:13");
}

#[test]
fn when_a_script_made_the_merge_and_head_is_a_branch_that_merged_it() {
    let world = World::new();
    world.commit("Start", &[("README.md", "Widgets\n")]);
    world.git(&["branch", "feature"]);
    world.commit("Merge #1: Add the queue", &[(QUEUE_PATH, QUEUE)]);
    world.commit("Move it", &[(QUEUE_PATH, ""), ("lib/queue.rs", &format!("\n{QUEUE}"))]);
    world.git(&["switch", "--quiet", "feature"]);
    world.commit("Work", &[("notes.md", "Notes\n")]);
    world.git(&["merge", "--quiet", "--no-edit", "main"]);
    world.github.put(Pull::merged(1, &"f".repeat(40)).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));

    let audit = world.audit();
    assert_eq!(
        (verdict(&audit["findings"][0]), &audit["warnings"]),
        ("VALID lib/queue.rs:11".into(), &json!([]))
    );
}

#[test]
fn a_head_without_the_merge_is_never_stale() {
    let world = World::new();
    let before = world.commit("Start", &[("README.md", "Widgets\n")]);
    world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    world.git(&["switch", "--quiet", "--detach", &before]);
    let audit = world.audit();
    let finding = &audit["findings"][0];
    assert_eq!(
        (verdict(finding), &finding["verdict_confidence"]),
        ("VALID -:-".into(), &json!("low"))
    );
    assert_has(&audit["warnings"], "HEAD lacks the merge of #1");

    world.git(&["switch", "--quiet", "main"]);
    assert_eq!(world.audit()["warnings"], json!([]));
}

#[test]
fn a_shallow_clone_finds_moved_code_and_calls_nothing_stale() {
    let world = World::new();
    let old = "fn legacy() {\n    connect_by_modem(9600);\n}\n";
    let pull = Pull::merged(1, &world.commit("Add", &[(QUEUE_PATH, QUEUE), ("src/old.rs", old)]));
    let other = [
        ("reviewer", "The baud rate should be configurable."),
        ("author", "I'll do that in a follow-up."),
    ];
    world.github.put(pull.thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL).thread(
        "src/old.rs",
        old,
        "modem",
        &other,
    ));
    world.commit(
        "Tidy",
        &[(QUEUE_PATH, ""), ("src/old.rs", ""), ("lib/backlog.rs", &format!("\n{QUEUE}"))],
    );
    let shallow = world.other_clone(&["--depth=1"]);

    let audit = world.json(&["-C", &shallow, "audit"]);
    assert_eq!(
        [0, 1].map(|at| verdict(&audit["findings"][at])),
        ["VALID lib/backlog.rs:11", "VALID -:-"]
    );
    assert_eq!(audit["findings"][0]["verdict_confidence"], "low");
    assert_eq!(audit["warnings"].as_array().unwrap().len(), 1);
    assert_has(&audit["warnings"], "git fetch --unshallow");

    world.git(&[
        "-C",
        &shallow,
        "fetch",
        "--quiet",
        "--unshallow",
        &format!("file://{}", world.clone.display()),
    ]);
    assert_eq!(verdict(&world.json(&["-C", &shallow, "show", "r103"])["finding"]), "STALE -:-");
}

#[test]
fn a_blobless_clone_is_read_without_fetching() {
    let world = World::with_debt();
    world.commit("Edit", &[(QUEUE_PATH, &format!("\n{QUEUE}"))]);
    world.git(&["config", "uploadpack.allowFilter", "true"]);
    let partial = world.other_clone(&["--filter=blob:none"]);
    world.program("ssh", &format!("touch '{}'", world.path("fetched").display()));

    let audit = world.json(&["-C", &partial, "audit"]);
    assert_eq!(verdict(&audit["findings"][0]), "VALID src/queue.rs:11");
    assert_has(&audit["warnings"], "The clone is partial");
    assert!(!world.path("fetched").exists());
}

#[test]
fn a_repository_without_commits_keeps_its_findings() {
    let world = World::new();
    world.github.put(Pull::merged(1, &"f".repeat(40)).thread(
        "../odd\0path",
        QUEUE,
        PUSH,
        DEFERRAL,
    ));
    assert_eq!(verdict(&world.finding()), "VALID -:-");
    world.commit("Merge #1: Start", &[("README.md", "Widgets\n")]);
    assert_eq!(world.finding()["original_path"], "../odd\0path");
}

#[test]
fn a_treeless_clone_keeps_its_findings_and_warns() {
    let world = World::with_debt();
    world.commit("Edit", &[(QUEUE_PATH, &format!("\n{QUEUE}"))]);
    world.git(&["config", "uploadpack.allowFilter", "true"]);
    let partial = world.other_clone(&["--filter=tree:0"]);
    let audit = world.json(&["-C", &partial, "audit"]);
    assert_eq!((ids(&audit), &audit["counts"]["valid"]), (vec!["r101"], &json!(1)));
    assert_has(&audit["warnings"], "The clone is partial");
    for command in [&["show", "r101"][..], &["verify", "next"], &["list", QUEUE_PATH]] {
        assert_has(world.json(&[&["-C", &partial], command].concat()), "r101");
    }
}

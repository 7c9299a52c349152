//! The scorer, on a made-up archive. `tests/corpus/run` runs these.

use serde_json::{Value, json};

use crate::support::*;

const SCORE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus/score");
const NO_DEFERRAL: &[(&str, &str)] = &[("reviewer", "Why a queue?"), ("author", "For the order.")];

/// A merged pull request as github-metadata-backup keeps it, with one thread on a line of [`QUEUE`].
fn backup(number: u64, merge: &str, line: usize, conversation: &[(&str, &str)]) -> String {
    let (url, time) = (format!("https://github.com/{REPOSITORY}/pull/{number}"), days_ago(2));
    let hunk: String = QUEUE.lines().take(line).map(|text| format!("\n+{text}")).collect();
    let first = number * 100;
    let comment = |(id, (login, body)): (u64, &(&str, &str))| {
        json!({
            "id": id, "in_reply_to_id": (id > first).then_some(first), "user": {"login": login},
            "body": body, "path": format!("src/queue{number}.rs"), "created_at": time,
            "html_url": format!("{url}#discussion_r{id}"), "line": line, "original_line": line,
            "diff_hunk": format!("@@ -0,0 +1,17 @@{hunk}"), "original_commit_id": merge,
        })
    };
    let pull = json!({
        "number": number, "title": "Add a queue", "html_url": url, "user": {"login": "author"},
        "merged_at": time, "merge_commit_sha": merge,
    });
    let comments: Value = (first..).zip(conversation).map(comment).collect();
    json!({"pull": pull, "comments": comments, "events": []}).to_string()
}

/// The clone is both the archive and the code. docket lists 100, 200, 300 and 600 as owed.
fn labelled_archive() -> World {
    let world = World::new();
    let conversations = [DEFERRAL, DEFERRAL, DEFERRAL, NO_DEFERRAL, NO_DEFERRAL, DEFERRAL];
    for (number, conversation) in (1..).zip(conversations) {
        let merge = world.commit("Add a queue", &[(&format!("src/queue{number}.rs"), QUEUE)]);
        world.write(format!("../pulls/{number}.json"), &backup(number, &merge, 10, conversation));
    }
    let code = world.git(&["rev-parse", "HEAD"]);
    std::fs::rename(world.path("pulls"), world.clone.join("pulls")).unwrap();
    let archive = world.commit("Back up", &[]);
    // What follows the labelled commits must not count.
    world.commit("Move on", &[("pulls/1.json", ""), ("src/queue1.rs", "")]);

    let deferred = |id: u64, status| {
        let path = format!("src/queue{}.rs", id / 100);
        json!({"id": id, "label": "deferred", "status": status, "head_path": path, "head_line": 12, "note": "So it is"})
    };
    let lines = [
        json!({
            "format": "metadata-backup", "archive": "acme/backup", "archive_commit": archive,
            "code": REPOSITORY, "code_commit": code,
        }),
        deferred(100, "VALID"),
        deferred(200, "RESOLVED"),
        json!({"id": 300, "label": "no"}),
        deferred(400, "VALID"),
        json!({"id": 500, "label": "no"}),
        json!({"id": 600, "label": "unclear"}),
    ];
    world.write("../labels.jsonl", &lines.map(|line| format!("{line}\n")).concat());
    world
}

fn score(world: &World, options: &[&str]) -> Run {
    let mut command = world.command(SCORE, &["../labels.jsonl", "--docket"]);
    command.arg(&world.docket_path).args(options).output().unwrap().into()
}

#[test]
#[ignore = "needs Python: tests/with-tools"]
fn figures_follow_their_definitions_at_the_labelled_commits() {
    let world = labelled_archive();
    let options = ["--archive", ".", "--code", ".", "--keep", "../kept", "--misses"];
    let run = score(&world, &options).ok();
    let figures = json!({
        "deferrals": 3, "precision": 0.667, "recall": 0.667, "f1": 0.667,
        "recall_with_low": 0.667, "share_listed": 0.6,
        "verdicts": 2, "verdict_accuracy": 0.5, "debt_hidden": 0.0, "located": 1.0,
        "owed": 2, "shown": 3, "list_precision": 0.333, "list_recall": 0.5, "top_precision": 0.333,
    });
    assert_eq!(run.json(), figures);
    assert_has(run.stderr, "missed 400\nnot a deferral 300\nVALID but RESOLVED 200: So it is\n");
    assert_eq!(score(&world, &options).ok().json(), figures);
}

#[test]
#[ignore = "needs Python: tests/with-tools"]
fn an_archive_without_the_labelled_threads_gives_no_figures() {
    let world = labelled_archive();
    let refusal = |options: &[&str]| {
        let run = score(&world, options).exits(1);
        assert_eq!(run.stdout, "");
        run.stderr
    };
    let shallow = world.other_clone(&["--depth=1"]);
    assert_has(refusal(&["--archive", &shallow]), "Name a full clone of acme/backup.");

    score(&world, &["--archive", ".", "--keep", "../kept"]).ok();
    let labels = std::fs::read_to_string(world.path("labels.jsonl")).unwrap();
    world.write("../labels.jsonl", &format!("{labels}{}\n", json!({"id": 700, "label": "no"})));
    assert_has(refusal(&["--archive", "."]), "lacks 1 of the labelled threads, such as 700.");
    assert_has(refusal(&["--archive", ".", "--keep", "../kept"]), "Keep each set apart.");
}

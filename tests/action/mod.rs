//! The GitHub Action's script, with the variables that a runner gives it.

use serde_json::json;

use crate::support::*;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/github-actions/run");

/// `r101` is owed, and the open pull request 2 puts off `r201`.
fn runner() -> (World, Simulator) {
    let world = World::new();
    let thread = |id: u64| {
        let comments = DEFERRAL
            .iter()
            .zip(id..)
            .map(|((author, body), id)| json!({"id": id, "author": author, "body": body}));
        json!([{"path": QUEUE_PATH, "line": 10, "comments": comments.collect::<Vec<_>>()}])
    };
    let merge = world.commit("Add the queue", &[(QUEUE_PATH, QUEUE)]);
    let pulls = json!([
        {"number": 1, "mergeCommit": merge, "threads": thread(101)},
        {"number": 2, "state": "OPEN", "headRefOid": merge, "threads": thread(201)},
    ]);
    let github = Simulator::serving(&world, &json!({ "pulls": pulls }), &[]);
    for (name, file) in [
        ("RUNNER_TEMP", "state-of-runner"),
        ("GITHUB_OUTPUT", "output"),
        ("GITHUB_STEP_SUMMARY", "summary"),
    ] {
        world.set(name, world.path(file));
    }
    let variables = [
        ("GITHUB_REPOSITORY", REPOSITORY),
        ("GITHUB_ACTOR", "author"),
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", "X64"),
        ("COMMENT", "true"),
    ];
    variables.iter().for_each(|(name, value)| world.set(name, value));

    // Stands in for the build, and notes where that ran.
    let install = format!(
        "mkdir -p \"$7/bin\" && ln -s '{}' \"$7/bin/docket\" && pwd > built-in",
        world.docket_path.display()
    );
    world.program("cargo", &install);
    world.program("rustup", "");
    std::fs::create_dir(world.path("state-of-runner")).unwrap();
    step(&world, "build").ok();
    (world, github)
}

fn step(world: &World, name: &str) -> Run {
    ["output", "summary"].iter().for_each(|file| world.write(world.path(file), ""));
    Run::of(world.command(SCRIPT, &[name]).spawn().unwrap())
}

fn read(world: &World, name: &str) -> String {
    std::fs::read_to_string(world.path(name)).unwrap()
}

#[test]
#[ignore = "needs Node: tests/with-tools"]
fn a_forks_pull_request_gets_a_summary_and_the_teams_a_comment() {
    let (world, github) = runner();
    assert!(read(&world, "state-of-runner/built-in").ends_with("state-of-runner\n"));
    step(&world, "prepare").ok();
    assert_has(read(&world, "output"), "key=docket-program-Linux-X64-");

    github.control("token", &json!({"lacks": ["write"], "app": true}));
    [("GITHUB_EVENT_NAME", "pull_request"), ("PULL", "2"), ("PULL_SOURCE", "stranger/widgets")]
        .iter()
        .for_each(|(name, value)| world.set(name, value));
    step(&world, "work").ok();
    assert_has(read(&world, "summary"), "(`r201`): **no ticket or decision yet**");

    github.control("token", &json!({"app": true}));
    world.set("PULL_SOURCE", REPOSITORY);
    world.set("FAIL_ON", "untracked");
    let posted = [(); 2]
        .map(|()| step(&world, "work").exits(1).stderr.contains("Posted the comment on PR #2"));
    assert_eq!((posted, read(&world, "output")), ([true, false], "index=whole\n".into()));
}

#[test]
#[ignore = "needs Node: tests/with-tools"]
fn an_audit_fails_on_new_debt_and_uploads_no_alerts_from_part_of_history() {
    let (world, github) = runner();
    world.set("FAIL_ON", "high");
    step(&world, "work").exits(1);
    assert_has(read(&world, "output"), "docket.sarif");
    assert_has(read(&world, "summary"), "VALID: 1 |");
    std::fs::copy(
        world.path("state-of-runner/docket-reports/docket.json"),
        world.clone.join("known.json"),
    )
    .unwrap();
    world.set("BASELINE", "known.json");
    step(&world, "work").ok();

    github.control("break-pull", &json!({"pr": 1}));
    step(&world, "work").exits(3);
    let output = read(&world, "output");
    assert!(output.contains("docket.html") && !output.contains("sarif"), "{output}");
}

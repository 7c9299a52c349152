//! Input past a limit of `docs/reliability.md` is refused by name, and left as it is.

use super::*;

#[test]
fn each_file_is_refused_past_its_size() {
    let world = World::with_debt();
    world.audit();
    offer_for_review(&world, &[]);
    world.write("other/SKILL.md", "");
    let slice =
        "planning/code-reviews/needs-review/reviewed/2026-05-03-code-review-a-slice-01-b.md";
    let files: [(&str, u64, &[&str]); 13] = [
        (".docket/config.toml", 1, &["list"]),
        (".docket/decisions/r101.json", 1, &["list"]),
        ("raw/pr_1.json", 256, &["audit", "--from", "raw"]),
        ("review.json", 8, &["gate", "record", "review.json"]),
        (RUN_FILE, 32, &["gate", "load", "run"]),
        (".auto-context/conventions.json", 64, &["conventions", "list"]),
        ("CLAUDE.md", 16, &["conventions", "deliver"]),
        (".claude/settings.json", 4, &["install", "claude"]),
        (".mcp.json", 4, &["install", "claude"]),
        (".docket/edits/r101.json", 1, &["list"]),
        ("baseline.json", 64, &["skills", "check", "other", "--baseline", "baseline.json"]),
        (slice, 4, &["synthesize"]),
        ("skill/SKILL.md", 5, &["skills", "check", "skill", "--json"]),
    ];
    for (name, mebibytes, command) in files {
        let (path, size) = (world.clone.join(name), (mebibytes << 20) + 1);
        world.write(name, "");
        fs::File::create(&path).unwrap().set_len(size).unwrap();
        let run = world.docket(command);
        assert_has(format!("{name}: {}{}", run.stdout, run.stderr), &format!(" {mebibytes} MiB"));
        assert_eq!(path.metadata().unwrap().len(), size);
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn no_decision_is_written_that_could_not_be_read_back() {
    let world = World::with_debt();
    world.audit();
    let dismiss = |length| world.docket(&["dismiss", "r101", "--reason", &"é".repeat(length)]);
    dismiss(10_001).refuses("at most 10000 characters", "Shorten it");
    dismiss(10_000).ok();
    assert_eq!(ids(&world.json(&["list"])), [""; 0]);
}

#[test]
fn an_endless_answer_from_github_fails_the_sync() {
    let world = World::with_debt();
    world.github.fail([Fault::Huge; 3]);
    assert_has(world.docket(&["sync"]).stderr, "larger than 128 MiB");
    assert_eq!(ids(&world.audit()), ["r101"]);
}

#[test]
fn a_snapshot_holds_no_comment_that_github_could_not() {
    let world = World::new();
    let pull = world.merge_queue(1).comment("reviewer", &"a".repeat((1 << 20) + 1));
    world.write("raw/pr_1.json", &pull.snapshot().to_string());
    world.docket(&["audit", "--from", "raw"]).refuses("larger than 1 MiB", "Export it again");
}

#[test]
fn a_path_too_long_for_git_costs_only_its_findings_place() {
    let world = World::new();
    world.github.put(world.merge_queue(1).thread(&"a".repeat(140_000), QUEUE, PUSH, DEFERRAL));
    assert_eq!(world.finding()["id"], "r101");
}

#[test]
fn each_text_is_refused_past_its_length() {
    let world = World::with_debt();
    world.audit();
    ["a.rs", "b.rs"].iter().for_each(|file| world.write(file, "x\n"));
    let observe = ["conventions", "observe", "-e", "a.rs", "b.rs", "--session"];
    let commands: [(&[&str], usize); 7] = [
        (&["edit", "r101", "--title"], 240),
        (&["search"], 1000),
        (&["gate", "load"], 128),
        (&["conventions", "add"], 500),
        (&[&observe[..], &["one"]].concat(), 2000),
        (&[&observe[..2], &["Tabs"], &observe[2..]].concat(), 200),
        (&["synthesize"], 200),
    ];
    for (command, limit) in commands {
        let [within, past] = [limit, limit + 1]
            .map(|length| world.docket(&[command, &[&"a".repeat(length)]].concat()));
        assert!(
            !within.stderr.replace(',', "").contains(&format!(" {limit}")),
            "{command:?}: {within:?}"
        );
        assert_ne!(past.status, Some(0));
        assert_has(past.stderr.replace(',', ""), &format!(" {limit}"));
    }
    let name = format!("acme/{}", "a".repeat(256));
    assert_has(world.docket(&["sync", "--repo", &name]).exits(2).stderr, "255");
    world.docket(&["snooze", "r101", "3651d"]).refuses("to 3650d", "docket dismiss");
}

#[test]
fn each_document_is_refused_past_its_counts() {
    let world = World::new();
    let review = |key: &str, value: Value| {
        let mut review = submission("code");
        review[key] = value;
        review.to_string()
    };
    let finding = |at| json!({"title": format!("Flaw {at}"), "severity": "low"});
    let observation = |text: String, files: u32| {
        let evidence: Value = (0..files).map(|at| json!({"file": format!("{at}.rs")})).collect();
        json!({"text": text, "session_id": "one", "evidence": evidence}).to_string()
    };
    let (record, observe) = (["gate", "record", "../input"], ["conventions", "observe", "-"]);
    for (command, input, limit) in [
        (record, review("reviewers", (0..101).map(|at| format!("r{at}")).collect()), "100 "),
        (record, review("findings", (0..10_001).map(finding).collect()), "10000 "),
        (record, review("notes", (0..32).fold(json!(1), |inner, _| json!([inner]))), "32 "),
        (observe, observation("Tabs".into(), 51), "50"),
        (observe, observation("a".repeat(1 << 20), 2), "1 MiB"),
    ] {
        world.write("../input", &input);
        let input = fs::File::open(world.path("input")).unwrap();
        let run =
            Run::of(world.command(&world.docket_path, &command).stdin(input).spawn().unwrap());
        assert_ne!(run.status, Some(0), "{limit}");
        assert_has((run.stdout + &run.stderr).replace(',', ""), limit);
    }
    world.write(RUN_FILE, &format!("run_id: run\nnotes: {}{}", "[".repeat(65), "]".repeat(65)));
    assert_has(world.docket(&["gate", "load", "run"]).exits(3).stderr, "64 ");
}

#[test]
fn a_connection_has_limits_of_its_own() {
    let world = World::new();
    let mut plugin = Plugin::connect(&world);
    let ping = json!({"jsonrpc": "2.0", "id": 1, "method": "daemon.ping"});
    plugin.send(&format!("{}\n", json!(vec![ping; 101])));
    assert_has(&plugin.message()["error"], "100");
    let mut subscribe = |at: u32| {
        world.write(format!("{at}/file"), "");
        plugin.ask("findings.subscribe", json!({"root": world.clone.join(at.to_string())}))["error"]
            .take()
    };
    assert!((0..64).all(|at| subscribe(at).is_null()));
    assert_has(subscribe(64), "64");

    let search = json!({"query": "a".repeat(12 << 20)});
    assert_has(crate::mcp::Host::start(&world).fail("search_reviews", search), "12 MiB");
}

#[test]
fn a_hook_does_nothing_with_endless_input() {
    let world = World::new();
    let script = r#"{ printf '{"session_id": "one"}'; head -c 268435456 /dev/zero | tr '\0' ' '; } | "$0" hook session-start"#;
    let run = Run::of(
        world.command("sh", &["-c", script, world.docket_path.to_str().unwrap()]).spawn().unwrap(),
    );
    assert_eq!(
        (run.ok().stdout, world.clone.join(".auto-context").exists()),
        (String::new(), false)
    );
}

#[test]
fn a_source_file_past_its_size_is_not_compared() {
    let world = World::with_debt();
    world.commit("Grow", &[(QUEUE_PATH, &"// Filler.\n".repeat(800_000))]);
    assert_eq!(world.finding()["classification"], "VALID");
}

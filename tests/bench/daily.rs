//! What runs all day: lists, hooks, and an editor's connection.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::harness::{self, Bench, daemon_memory, docket, medians, percentile};
use crate::support::{DEFERRAL, PUSH, Plugin, Pull, QUEUE, QUEUE_PATH, World};
use crate::table::Amount;

const FILES: u64 = 50;

pub fn run(bench: &mut Bench) {
    let world = bench.world();
    let paths: Vec<_> = (0..FILES).map(|file| format!("src/queue{file}.rs")).collect();
    let merge =
        world.commit("Add the queues", &paths.iter().map(|it| (&**it, QUEUE)).collect::<Vec<_>>());
    let add = |numbers: std::ops::Range<u64>| {
        for number in numbers {
            let (path, is_debt) = (&paths[(number % FILES) as usize], number <= 3 * FILES);
            let on = [PUSH, "pub struct", "pop_front"][(number / FILES % 3) as usize];
            let conversation = if is_debt { DEFERRAL } else { &DEFERRAL[..1] };
            world.github.put(Pull::merged(number, &merge).thread(path, QUEUE, on, conversation));
        }
    };
    add(1..3 * FILES + 1);
    world.audit();
    commands(bench, &world, "a small project");

    let mut plugin = Plugin::connect(&world);
    let ping = Plugin::request("daemon.ping", &json!({}));
    let list =
        Plugin::request("findings.list", &json!({ "root": world.clone, "paths": [paths[1]] }));
    let mut round_trip = |request: &str| {
        let started = Instant::now();
        plugin.send(request);
        let answer = plugin.line();
        let elapsed = started.elapsed();
        assert!(answer.contains("\"result\""), "{answer}");
        elapsed
    };
    let (pings, lists) = (0..5000).map(|_| (round_trip(&ping), round_trip(&list))).unzip();
    let bare = ("`daemon.ping`", percentile(pings, 50));
    bench.ratio("One file's findings over an open connection", percentile(lists, 50), bare, 10.0);

    let before = daemon_memory(&world, "VmRSS");
    (0..100_000).for_each(|_| _ = round_trip(&list));
    if let Some((before, after)) = before.zip(daemon_memory(&world, "VmRSS")) {
        let [before, after] = [before, after].map(Amount::Megabytes);
        bench.row("Memory after 100,000 requests", after, ("before", before), 1.05);
    }

    add(1000..2500);
    let (mut sync, mut pings, mut lists) = (world.spawn(&["sync", "all"]), Vec::new(), Vec::new());
    while sync.try_wait().unwrap().is_none() {
        pings.push(round_trip(&ping));
        lists.push(round_trip(&list));
    }
    let bare = ("`daemon.ping`", percentile(pings, 99));
    bench.ratio("The same, 99th percentile during a sync", percentile(lists, 99), bare, 10.0);

    pushed_change(bench, &world);
    long_comments(bench);
    world.docket(&["daemon", "stop"]).ok();
    world.docket(&["list"]).ok();
    bench.memory("Idle daemon after a start and a list", daemon_memory(&world, "VmRSS"), 30.0);
}

/// GitHub's longest comment is 64 kB, and anyone can write one.
fn long_comments(bench: &mut Bench) {
    let [short, long] = [8 << 10, 64 << 10].map(|bytes| {
        let world = bench.world();
        world.github.put(world.merge_queue(1).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
        world.audit();
        let units = ["a", "`a", "(a ", "<!-- ", "<details>", "we should add ", "- Next PR\n"];
        for (unit, number) in units.into_iter().zip(2..) {
            let body = &*unit.repeat(bytes / unit.len());
            let thread = [("reviewer", body), ("author", body)];
            world.github.put(
                Pull::open(number).thread("a.rs", QUEUE, PUSH, &thread).review("reviewer", body),
            );
        }
        world.docket(&["sync"]).ok();
        harness::run(&mut docket(&world, &["list"]), "")
    });
    bench.ratio("Triage of repetitive 64 kB comments", long, ("8 kB ones", short), 12.0);
}

fn pushed_change(bench: &mut Bench, world: &World) {
    world.docket(&["snooze", "r101"]).ok();
    let mut plugin = Plugin::connect(world);
    plugin.call("findings.subscribe", json!({ "root": world.clone }));
    let mut places = [world.clone.join(".docket/decisions/r101.json"), world.path("aside")];
    let delays = (0..50).map(|_| {
        let started = Instant::now();
        fs::rename(&places[0], &places[1]).unwrap();
        places.reverse();
        plugin.notification();
        started.elapsed()
    });
    let (slowest, limit) = (delays.max().unwrap(), ("the limit", Duration::from_millis(100)));
    bench.ratio("A watched change is pushed, slowest of 50", slowest, limit, 1.0);
}

/// The file with the most findings that are owed, and the line of one.
pub fn busiest_file(world: &World) -> (String, usize) {
    let mut lines: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for finding in world.json(&["list"])["findings"].as_array().unwrap() {
        if let (Some(path), false) = (finding["path"].as_str(), finding["pending"] == true) {
            lines
                .entry(path.into())
                .or_default()
                .push(finding["line"].as_u64().unwrap_or(1) as usize);
        }
    }
    lines.into_iter().max_by_key(|(_, lines)| lines.len()).map(|(path, it)| (path, it[0])).unwrap()
}

/// Commits a comment under that line, and gives the commit's id.
pub fn add_remark(world: &World, path: &str, line: usize) -> String {
    let text = fs::read_to_string(world.clone.join(path)).unwrap();
    let mut lines: Vec<_> = text.lines().collect();
    lines.insert(line, "/* A remark. */");
    world.commit("Add a remark", &[(path, &(lines.join("\n") + "\n"))])
}

pub fn commands(bench: &mut Bench, world: &World, project: &str) {
    let (path, line) = busiest_file(world);
    bench.against_true(&format!("`list FILE` in {project}"), world, &["list", &path], "", 3.0);

    let remote = world.git(&["rev-parse", "HEAD"]);
    let local = add_remark(world, &path, line);
    let (hook, refs) =
        (["hook", "pre-push"], format!("refs/heads/main {local} refs/heads/main {remote}\n"));
    world.docket(&["list"]).ok();
    assert!(world.typing(&refs, &hook).stderr.contains("touching this anyway"));
    let [pushing, diff] = medians(
        100,
        [&mut || harness::run(&mut docket(world, &hook), &refs), &mut || {
            harness::run_git(world, &["diff", &remote, &local])
        }],
    );
    bench.ratio(
        &format!("`hook pre-push` that names a finding, in {project}"),
        pushing,
        ("`git diff`", diff),
        2.0,
    );

    bench.against_true(
        &format!("`hook post-merge` in {project}"),
        world,
        &["hook", "post-merge"],
        "",
        4.0,
    );
    // The refresh that those hooks asked for must not fall into the next measurement.
    std::thread::sleep(Duration::from_secs(3));
}

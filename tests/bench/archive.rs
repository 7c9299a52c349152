//! A real repository's history: bitcoin-core/secp256k1.

use std::fs;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::daily;
use crate::harness::{self, Bench, daemon_memory, docket, medians};
use crate::support::Simulator;
use crate::table::Amount;

const REPOSITORY: &str = "bitcoin-core/secp256k1";
const AUDIT: &[&str] = &["audit", "all", "--offline"];

/// Of gh and jq, without and with latency. They are the same for every build of docket.
static BASELINES: OnceLock<[Value; 2]> = OnceLock::new();

pub fn run(bench: &mut Bench) {
    let inputs = ["DOCKET_BENCH_ARCHIVE", "DOCKET_BENCH_CODE"];
    let [Some(archive), Some(code)] = inputs.map(harness::folder_in) else {
        return bench.skip("secp256k1", &format!("set {}", inputs.join(" and ")));
    };
    if let Some(program) = harness::lacking(&["node", "npm", "gh", "jq"]) {
        return bench.skip("secp256k1", &format!("{program} is not on PATH"));
    }
    let [archive, code] = [archive, code].map(|folder| folder.display().to_string());
    let serve = |latency| {
        Simulator::start(&[
            "--shift-to-now",
            "--backup",
            &archive,
            "--repo",
            REPOSITORY,
            "--points",
            "100000",
            "--latency-ms",
            latency,
        ])
    };
    let seconds = |baseline: &Value| Duration::from_secs_f64(baseline["seconds"].as_f64().unwrap());
    let [quick_baseline, baseline] =
        BASELINES.get_or_init(|| ["0", "300"].map(|latency| serve(latency).baseline(REPOSITORY)));
    let github = serve("300");

    let mut world = bench.world();
    let clone = world.path("secp256k1");
    world.git(&["clone", "--quiet", &code, &clone.to_string_lossy()]);
    world.clone = clone;
    world.git(&["remote", "set-url", "origin", &format!("https://github.com/{REPOSITORY}")]);
    world.set("GITHUB_API_URL", &github.url);

    let started = Instant::now();
    let points = world.json(&["sync", "all"])["points"].as_f64().unwrap();
    let sync = started.elapsed();
    let theirs = ("gh and jq", Amount::Points(baseline["points"].as_f64().unwrap()));
    bench.row("First `sync all`, points", Amount::Points(points), theirs, 0.333);
    bench.ratio("First `sync all` at 300 ms latency", sync, ("gh and jq", seconds(baseline)), 0.5);

    let audit = || harness::run(&mut docket(&world, AUDIT), "");
    let first = audit();
    bench.ratio("First triage and validation", first, ("that sync", sync), 1.0);
    let [repeat] = medians(30, [&mut || audit()]);
    bench.ratio(
        "Repeat `audit all --offline`",
        repeat,
        ("gh and jq at no latency", seconds(quick_baseline)),
        1.0 / 700.0,
    );

    let open = world.json(&["list"])["findings"].take();
    let owed: Vec<_> = open
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["pending"] == false && it["line"].is_u64())
        .collect();
    let mut each = owed.iter().cycle();
    let mut commit = || {
        let path = each.next().unwrap()["path"].as_str().unwrap();
        let text = fs::read_to_string(world.clone.join(path)).unwrap();
        world.commit("Add a heading", &[(path, &format!("/* A heading. */\n{text}"))]);
        audit()
    };
    let mut each = owed.iter().filter(|it| it["comment_id"].is_u64()).cycle();
    let mut comment = || {
        let finding = each.next().unwrap();
        let reply =
            json!({ "pr": finding["pr"], "replyTo": finding["comment_id"], "body": "Any news?" });
        github.control("add-comment", &reply);
        world.docket(&["sync"]).ok();
        audit()
    };
    let [commit, comment] = medians(10, [&mut commit, &mut comment]);
    bench.ratio("The audit after a commit to a file with debt", commit, ("the first", first), 0.05);
    bench.ratio(
        "The audit after a reply on a finding's thread",
        comment,
        ("the first", first),
        0.05,
    );

    daily::commands(bench, &world, "secp256k1");
    std::thread::sleep(Duration::from_secs(5));
    bench.memory("Idle daemon after all that", daemon_memory(&world, "VmRSS"), 30.0);
}

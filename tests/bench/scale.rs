//! Made-up repositories of 1,000, 10,000 and 100,000 pull requests.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use serde_json::json;

use crate::daily;
use crate::harness::{self, Bench, daemon_memory, docket, medians};
use crate::support::Simulator;
use crate::support::ids;
use crate::table::Amount;

const SIZES: [u32; 3] = [1_000, 10_000, 100_000];
/// How far from proportion still counts as in proportion.
const SLACK: f64 = 1.5;
const FOLDERS: [&str; 8] = ["core", "net", "store", "cli", "api", "auth", "util", "sync"];

/// Each is for one pull request, or for one finding shown.
struct Costs {
    sync: Duration,
    index: Amount,
    list: Duration,
    audit: Duration,
    /// For the whole of one.
    search: Duration,
}

pub fn run(bench: &mut Bench) {
    if let Some(program) = harness::lacking(&["node", "npm"]) {
        return bench.skip("Scale", &format!("{program} is not on PATH"));
    }
    let largest = harness::number_in("DOCKET_BENCH_LARGEST").unwrap_or(u32::MAX);
    let small = measure(bench, SIZES[0]);
    for size in SIZES[1..].iter().copied().filter(|&size| size <= largest) {
        let (large, against) = (measure(bench, size), "at 1,000");
        bench.ratio(&format!("Sync of {size}, for each"), large.sync, (against, small.sync), SLACK);
        bench.row(
            &format!("Index of {size}, for each"),
            large.index,
            (against, small.index),
            SLACK,
        );
        bench.ratio(
            &format!("`list FILE` at {size}, for each finding"),
            large.list,
            (against, small.list),
            1.0,
        );
        bench.ratio(
            &format!("14-day audit at {size}, for each finding"),
            large.audit,
            (against, small.audit),
            1.0,
        );
        let search = format!("`search` for a rare word at {size}");
        bench.ratio(&search, large.search, (against, small.search), 2.0);
    }
}

fn measure(bench: &mut Bench, size: u32) -> Costs {
    let github =
        Simulator::start(&["--shift-to-now", "--synthetic", &size.to_string(), "--no-rate-limits"]);
    let world = bench.world();
    world.git(&["remote", "set-url", "origin", "https://github.com/acme/big"]);
    world.set("GITHUB_API_URL", &github.url);
    world.set("DOCKET_REFRESH_SECONDS", "0");
    let code: String =
        (0..600).map(|line| format!("    let cursor = self.flush({line})?;\n")).collect();
    for (folder, part) in FOLDERS.iter().flat_map(|folder| (0..40).map(move |part| (folder, part)))
    {
        world.write(format!("src/{folder}/part{part}.rs"), &code);
    }
    world.commit("Add the code", &[]);

    let sync = harness::run(&mut docket(&world, &["sync", "all"]), "") / size;
    github.control("add-comment", &json!({ "pr": size, "body": "Mind the walrus." }));
    world.docket(&["sync"]).ok();
    let (file, _) = daily::busiest_file(&world);
    let each = |args: &[&str]| {
        let shown = ids(&world.json(args)).len() as u32;
        medians(10, [&mut || harness::run(&mut docket(&world, args), "")])[0] / shown
    };
    let (list, audit) = (each(&["list", &file]), each(&["audit", "14d", "--offline"]));
    assert_eq!(world.json(&["search", "walrus"])["total"], 1);
    let [search] =
        medians(50, [&mut || harness::run(&mut docket(&world, &["search", "walrus"]), "")]);
    let index = world.path("state/index/index.redb").metadata().unwrap();
    bench.memory(&format!("Daemon's peak at {size}"), daemon_memory(&world, "VmHWM"), 150.0);
    let index = Amount::Kilobytes((index.blocks() * 512) as f64 / 1e3 / f64::from(size));
    Costs { sync, index, list, audit, search }
}

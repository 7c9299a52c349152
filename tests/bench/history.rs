//! The first answer after HEAD has moved, in long histories.

use std::time::Duration;

use crate::daily;
use crate::harness::{self, Bench, daemon_memory, docket, percentile};
use crate::support::World;

const COMMITS: usize = 100_000;
const COMMITS_A_FINDING: usize = 333;
const ROUNDS: usize = 3;
const AUDIT: &[&str] = &["audit", "all", "--offline"];

pub fn run(bench: &mut Bench) {
    match harness::folder_in("DOCKET_BENCH_CYTHON") {
        Some(kept) => {
            let mut world = bench.world();
            let snapshots = harness::clone_kept(&mut world, &kept);
            measure(bench, &mut world, "Cython", &["audit", "all", "--from", &snapshots]);
        }
        None => bench.skip("Cython", "set DOCKET_BENCH_CYTHON"),
    }

    let mut world = bench.world();
    let commits = world.long_history(COMMITS);
    for (step, number) in (0..COMMITS).step_by(COMMITS_A_FINDING).zip(1..) {
        world.defer_at_step(number, &commits, step);
    }
    world.docket(&["sync", "all"]).ok();
    measure(bench, &mut world, "100,000 commits", AUDIT);
}

fn measure(bench: &mut Bench, world: &mut World, name: &str, audit: &[&str]) {
    let first = harness::run(&mut docket(world, audit), "");
    let (path, line) = daily::busiest_file(world);
    let commit = |world: &mut World| drop(daily::add_remark(world, &path, line));
    let back = |steps: usize| {
        move |world: &mut World| {
            world.git(&["switch", "--quiet", "--detach", &format!("HEAD~{steps}")]);
        }
    };
    let worktree = |world: &mut World| {
        let tree = world.clone.with_added_extension("next");
        world.git(&["worktree", "add", "--quiet", "--detach", &tree.to_string_lossy()]);
        world.clone = tree;
    };

    let audits = (0..ROUNDS).map(|_| {
        commit(world);
        harness::run(&mut docket(world, audit), "")
    });
    let after = percentile(audits.collect(), 50);
    bench.ratio(&format!("{name}: the audit after a commit"), after, ("the first", first), 0.05);

    let mut both = |moment: &str, change: &dyn Fn(&mut World)| {
        for (command, ask) in [("list FILE", list as Ask), ("hook pre-push", push)] {
            let (answers, diffs) = (0..ROUNDS)
                .map(|_| {
                    change(world);
                    let answer = ask(world, &path);
                    // Each round starts with nothing left to do.
                    world.docket(&["list"]).ok();
                    (answer, harness::run_git(world, &["diff", "HEAD~1"]))
                })
                .unzip();
            let diff = ("`git diff HEAD~1`", percentile(diffs, 50));
            let work = format!("{name}: `{command}` {moment}");
            bench.ratio(&work, percentile(answers, 50), diff, 10.0);
        }
    };
    both("after a commit", &commit);
    both("in a new worktree", &worktree);
    both("after a switch of 10", &back(10));
    both("after a switch of 150", &back(150));
    bench.memory(&format!("{name}: the daemon's peak"), daemon_memory(world, "VmHWM"), 150.0);
}

type Ask = fn(&World, &str) -> Duration;

fn list(world: &World, path: &str) -> Duration {
    harness::run(&mut docket(world, &["list", path]), "")
}

/// Of the last commit.
fn push(world: &World, _path: &str) -> Duration {
    let [local, remote] = ["HEAD", "HEAD~1"].map(|name| world.git(&["rev-parse", name]));
    let refs = format!("refs/heads/main {local} refs/heads/main {remote}\n");
    harness::run(&mut docket(world, &["hook", "pre-push"]), &refs)
}

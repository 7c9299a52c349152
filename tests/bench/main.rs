//! Measures docket against its targets, or against another build: `cargo bench [-- GROUP…]`.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../support/mod.rs"]
mod support;

mod archive;
mod conventions;
mod daily;
mod first_audit;
mod gates;
mod harness;
mod history;
mod scale;
mod skills;
mod synthesis;
mod table;
mod triage;

use std::path::Path;

use harness::{Bench, build_in, number_in, refuse};
use table::{Amount, Comparison};

type Group = (&'static str, fn(&mut Bench));

const GROUPS: &[Group] = &[
    ("daily", daily::run),
    ("triage", triage::run),
    ("archive", archive::run),
    ("first-audit", first_audit::run),
    ("history", history::run),
    ("scale", scale::run),
    ("conventions", conventions::run),
    ("gates", gates::run),
    ("synthesis", synthesis::run),
    ("skills", skills::run),
];

fn main() {
    let (flags, wanted): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|it| it.starts_with('-'));
    // `cargo test --all-targets` starts benchmarks too, without this flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    let group = |name: &String| {
        let known = GROUPS.iter().find(|group| group.0 == name);
        *known.unwrap_or_else(|| refuse(&format!("there is no group {name:?}")))
    };
    let groups =
        if wanted.is_empty() { GROUPS.into() } else { Vec::from_iter(wanted.iter().map(group)) };
    let build = build_in("DOCKET_BENCH_BINARIES").unwrap_or(env!("CARGO_BIN_EXE_docket").into());
    match build_in("DOCKET_BENCH_AGAINST") {
        None => against_targets(&groups, &build),
        Some(other) => against_build(&groups, [&build, &other]),
    }
}

fn measure((_, run): Group, build: &Path) -> Bench {
    let mut bench = Bench::new(build.into());
    run(&mut bench);
    bench
}

fn against_targets(groups: &[Group], build: &Path) {
    println!("{}", table::Row::HEADER);
    let mut missed = 0;
    for &group in groups {
        let bench = measure(group, build);
        bench.rows.iter().for_each(|row| println!("{row}"));
        table::print_skipped(&bench.skipped);
        missed += bench.rows.iter().filter(|row| row.is_missed()).count();
    }
    println!("\nTargets missed: {missed}");
}

/// The builds take turns, and each keeps its best figure for a row, since noise only adds.
fn against_build(groups: &[Group], builds: [&Path; 2]) {
    let rounds = number_in("DOCKET_BENCH_ROUNDS").unwrap_or(3);
    println!("{}", Comparison::HEADER);
    let mut worse = 0;
    for &group in groups {
        let mut runs = [Vec::new(), Vec::new()];
        for round in 0..rounds {
            for side in if round % 2 == 0 { [0, 1] } else { [1, 0] } {
                runs[side].push(measure(group, builds[side]));
            }
        }
        for (at, row) in runs[0][0].rows.iter().enumerate() {
            let best = |runs: &Vec<Bench>| {
                runs.iter().map(|run| run.rows[at].measured).reduce(Amount::least).unwrap()
            };
            let [this, other] = runs.each_ref().map(best);
            let comparison = Comparison { work: &row.work, this, other };
            println!("{comparison}");
            worse += usize::from(comparison.is_worse());
        }
        table::print_skipped(&runs[0][0].skipped);
    }
    println!("\nRows more than a fifth worse: {worse}");
}

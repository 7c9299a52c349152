//! What the first audit of a real repository costs, beside release 0.1's.

use std::path::Path;
use std::time::Duration;

use crate::harness::{self, Bench, build_in, daemon_cpu_time, docket, medians};
use crate::support::World;

const REPOSITORIES: [(&str, &str); 2] =
    [("Cython", "DOCKET_BENCH_CYTHON"), ("secp256k1", "DOCKET_BENCH_SECP256K1")];
const EARLIER: &str = "DOCKET_BENCH_EARLIER";
const ROUNDS: usize = 3;
/// Reading snapshots and writing the report cannot be shared out, so some time goes unused.
const LEAST_USE_OF_THE_CORES: f64 = 0.75;

pub fn run(bench: &mut Bench) {
    if !cfg!(target_os = "linux") {
        return bench.skip("The first audit", "needs Linux");
    }
    for (name, variable) in REPOSITORIES {
        let (Some(kept), Some(earlier)) = (harness::folder_in(variable), build_in(EARLIER)) else {
            bench.skip(
                &format!("{name}: the first audit"),
                &format!("set {variable} and {EARLIER}"),
            );
            continue;
        };
        let mut clock_times = Vec::new();
        let mut now = || {
            let cost = audit(bench.world(), &kept);
            clock_times.push(cost.on_the_clock);
            cost.cpu
        };
        let mut then = || audit(World::running(earlier.clone()), &kept).cpu;
        let [cpu, earlier_cpu] = medians(ROUNDS, [&mut now, &mut then]);
        let work = format!("{name}: the first audit");
        bench.ratio(&format!("{work}, CPU time"), cpu, ("release 0.1", earlier_cpu), 0.5);

        let cores = docket_core::parallel::cores();
        bench.ratio(
            &format!("{work}, on the clock"),
            harness::percentile(clock_times.split_off(1), 50),
            (&format!("its CPU time over {cores} cores"), cpu / cores as u32),
            1.0 / LEAST_USE_OF_THE_CORES,
        );
    }
}

struct Cost {
    cpu: Duration,
    on_the_clock: Duration,
}

fn audit(mut world: World, kept: &Path) -> Cost {
    let snapshots = harness::clone_kept(&mut world, kept);
    world.docket(&["list"]);
    let before = daemon_cpu_time(&world);
    let on_the_clock =
        harness::run(&mut docket(&world, &["audit", "all", "--from", &snapshots]), "");
    Cost { cpu: daemon_cpu_time(&world) - before, on_the_clock }
}

//! How soon the triage screen answers a key.

use std::time::{Duration, Instant};

use crate::harness::{Bench, percentile};
use crate::support::{DEFERRAL, PUSH, Pull, QUEUE, Terminal};

const FINDINGS: u64 = 5000;

pub fn run(bench: &mut Bench) {
    let world = bench.world();
    let paths: Vec<_> =
        (1..=FINDINGS).map(|number| format!("src/{}/{number}.rs", number / 100)).collect();
    let merge = world.commit("Add", &paths.iter().map(|it| (&**it, QUEUE)).collect::<Vec<_>>());
    for (path, number) in paths.iter().zip(1..) {
        let pull = Pull::merged(number, &merge).thread(path, QUEUE, PUSH, DEFERRAL);
        world.write(format!("../raw/pr_{number}.json"), &pull.snapshot().to_string());
    }
    world.docket(&["audit", "all", "--from", "../raw"]).ok();

    let mut terminal = Terminal::start(&world, &["triage"]);
    terminal.shows("5000 of 5000").shows("Put off");
    let mut time = |key: &str, answer: &str| {
        // At a quick typist's pace.
        std::thread::sleep(Duration::from_millis(30));
        let started = Instant::now();
        terminal.press(key).shows(answer);
        started.elapsed()
    };
    let mut times: Vec<_> = (2..=100).map(|number| time("j", &format!(" r{number}01 "))).collect();
    times.extend((1..=100).map(|count| time("f", &format!(" {} of 5000", FINDINGS - count))));
    let typed = "/src/12/12";
    times.extend(
        (1..=typed.len()).map(|end| {
            time(&typed[end - 1..end], format!("Filter: {}", &typed[1..end]).trim_end())
        }),
    );
    let limit = ("one frame", Duration::from_millis(16));
    bench.ratio(
        "A key in `triage` with 5,000 findings, 99th percentile",
        percentile(times, 99),
        limit,
        1.0,
    );
}

//! Synthesis: ten times the slices may take about ten times as long.

use std::time::Duration;

use crate::harness::{self, Bench, medians};
use crate::support::World;

const SIZES: [usize; 2] = [100, 1000];
const FINDINGS_PER_SLICE: usize = 6;
/// Ten, and room for sorting and noise. Work that grows with the square would give a hundred.
const LIMIT: f64 = 15.0;

pub fn run(bench: &mut Bench) {
    let worlds = SIZES.map(|_| bench.world());
    let mut compare = |work: &str, time: &dyn Fn(&World, usize) -> Duration| {
        let [mut small, mut large] = [0, 1].map(|at| {
            let world = &worlds[at];
            move || time(world, SIZES[at])
        });
        let [small, large] = medians(7, [&mut small, &mut large]);
        bench.ratio(
            &format!("`synthesize`, 1,000 slices, {work}"),
            large,
            ("100 slices", small),
            LIMIT,
        );
    };
    let synthesize = |world: &World| harness::run(&mut harness::docket(world, &["synthesize"]), "");

    for (work, kinds) in
        [("all changed, in one large cluster", 1), ("all changed, in clusters of two", usize::MAX)]
    {
        compare(work, &|world, slices| {
            write_slices(world, slices, kinds);
            synthesize(world)
        });
    }
    compare("none changed", &|world, _| synthesize(world));

    let found = worlds[1].json(&["synthesize"]);
    assert_eq!(found["total"], SIZES[1] * FINDINGS_PER_SLICE);
    assert!(found["clusters"].as_array().unwrap().len() > SIZES[1]);
}

/// Each two slices share their files and titles, which repeat after `kinds` such pairs.
fn write_slices(world: &World, slices: usize, kinds: usize) {
    world.write("planning/plan.md", "---\nslug: large\nbranch: main\n---\n");
    for slice in 0..slices {
        let mut text =
            "---\nkind: slice\nparent_plan: plan\nstatus: reviewed\n---\n\n## Code Review\n"
                .to_owned();
        for number in 0..FINDINGS_PER_SLICE {
            let (tier, kind) = (["Critical", "Important", "Minor"][number % 3], slice / 2 % kinds);
            let concern = ["There is no null check.", "It grows for ever."][number % 2];
            text += &format!(
                "\n#### {tier}\n\n##### F{slice:02}.{number} — Queue{kind} limit{number} never applies\n\
                 - **Severity:** {tier}\n- **File:** `src/part{kind}/file{number}.rs:{slice}`\n\
                 - **Status at HEAD:** open\n- **Description:** {concern}\n\
                 - **Suggested fix:** Apply it before each push.\n"
            );
        }
        let name = format!("2026-01-05-code-review-large-slice-{slice:02}-part.md");
        world.write(format!("planning/code-reviews/needs-review/reviewed/{name}"), &text);
    }
}

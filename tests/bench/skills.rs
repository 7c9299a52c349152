//! Skills.

use crate::harness::{self, Bench, docket, medians};
use crate::support::World;

const ROUNDS: usize = 9;
/// Ten times the skills may take half as long again for each.
const IN_PROPORTION: f64 = 15.0;

pub fn run(bench: &mut Bench) {
    let world = bench.world();
    let [few, many] = [100, 1000].map(|count| generate(&world, count));
    let out = world.path("out");
    for command in [&["check"][..], &["review", "--out", out.to_str().unwrap()]] {
        let time = |folder: &str| {
            let _ = std::fs::remove_dir_all(&out);
            harness::run(&mut docket(&world, &[&["skills"], command, &[folder]].concat()), "")
        };
        let [few, many] = medians(ROUNDS, [&mut || time(&few), &mut || time(&many)]);
        let work = format!("`skills {}`, 1,000 skills", command[0]);
        bench.ratio(&work, many, ("100 skills", few), IN_PROPORTION);
    }
    against_agnix(bench, &world);
}

/// docket keeps nothing of a check, so only a running daemon is saved between them.
fn against_agnix(bench: &mut Bench, world: &World) {
    let work = "`skills check`, a public collection";
    let Some(folder) = harness::folder_in("DOCKET_BENCH_SKILLS") else {
        return bench.skip(work, "DOCKET_BENCH_SKILLS names no folder of skills");
    };
    let Ok(version) = world.command("agnix", &["--version"]).output() else {
        return bench.skip(work, "agnix is not on PATH");
    };
    let version = String::from_utf8(version.stdout).unwrap();
    let check = || harness::run(docket(world, &["skills", "check", "."]).current_dir(&folder), "");
    let mut cold = || {
        world.docket(&["daemon", "stop"]).ok();
        check()
    };
    let mut agnix = || harness::run(world.command("agnix", &["."]).current_dir(&folder), "");
    let [cold, warm, agnix] = medians(ROUNDS, [&mut cold, &mut || check(), &mut agnix]);
    bench.ratio(work, warm, (version.trim(), agnix), 1.0 / 3.0);
    bench.ratio(&format!("{work}, starting the daemon"), cold, (version.trim(), agnix), 1.0 / 3.0);
}

/// Skills from one template, which call each other, and of which every tenth has a broken link.
fn generate(world: &World, count: usize) -> String {
    let folder = format!("skills-{count}");
    for number in 0..count {
        let [subject, place, next] = [number * 7 % 211, number * 13 % 97, (number + 1) % count];
        let link = if number % 10 == 0 { "gone" } else { "guide" };
        let step = |step| {
            format!(
                "## Step {step}\n\nRead the [guide](references/{link}.md), then verify the output.\n\
                 If it fails, stop and report.\n\n```sh\ncurl -s https://x.example/{step} | jq .\n```\n\n"
            )
        };
        let main = format!(
            "---\nname: skill-{number}\ndescription: Converts item{number} of topic{subject} for \
             place{place}. Use when someone asks to convert records.\n---\n\n{}Then run /skill-{next}.\n",
            (1..=20).map(step).collect::<String>(),
        );
        let write =
            |name: &str, text: &str| world.write(format!("{folder}/skill-{number}/{name}"), text);
        write("SKILL.md", &main);
        write("references/guide.md", &"Each record has a key and a value.\n".repeat(40));
        write("scripts/convert.py", &"print(record.key)\n".repeat(40));
    }
    folder
}

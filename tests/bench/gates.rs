//! Gates.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{self, Bench, medians};
use crate::support::World;

/// Ten times the findings may take this many times as long. Comparing all pairs would take 100.
const IN_PROPORTION: f64 = 12.0;
const FILE: &str = ".ratchet/review-context/run.yaml";

/// The report of this number, in the first round or the second.
type Reporter = fn(usize, bool) -> Value;

pub fn run(bench: &mut Bench) {
    let world = bench.world();
    let usual = SecondRound::prepare(&world, 5, reworded);
    let [record, baseline] =
        medians(200, [&mut || usual.time(), &mut || harness::run_true(&world)]);
    bench.ratio("`gate record`, a second round of 5 findings", record, ("`true`", baseline), 10.0);

    let cases: [(&str, Reporter); 3] = [
        ("reworded, in one file", reworded),
        ("moved to other files", moved),
        ("of one title, in one file", repeated),
    ];
    for (case, reporter) in cases {
        let [few, many] = [100, 1000].map(|count| SecondRound::prepare(&world, count, reporter));
        let [few, many] = medians(5, [&mut || few.time(), &mut || many.time()]);
        let work = format!("`gate record`, 1,000 findings {case}");
        bench.ratio(&work, many, ("100 findings", few), IN_PROPORTION);
    }
}

/// A submission that reports each of a run's findings again, without their ids.
struct SecondRound<'a> {
    world: &'a World,
    file_before: String,
    submission: String,
}

impl<'a> SecondRound<'a> {
    fn prepare(world: &'a World, count: usize, reporter: Reporter) -> Self {
        let [first, second] = [false, true].map(|again| submission(count, reporter, again));
        let record = |text| world.typing(text, &["gate", "record", "-", "--json"]).exits(1).json();
        world.write(FILE, "run_id: run");
        record(&first);
        let file_before = fs::read_to_string(world.clone.join(FILE)).unwrap();
        assert_eq!(record(&second)["carry_forward_findings"].as_array().unwrap().len(), count);
        Self { world, file_before, submission: second }
    }

    /// The file is put back first, or this would time a retry.
    fn time(&self) -> Duration {
        self.world.write(FILE, &self.file_before);
        let mut record = harness::docket(self.world, &["gate", "record", "-", "--json"]);
        harness::run(&mut record, &self.submission)
    }
}

fn submission(count: usize, reporter: Reporter, again: bool) -> String {
    let evidence = json!({ "skill": "reviewer", "invoked_at": "noon", "artifact_ref": "diff", "output_digest": "0" });
    let submission = json!({
        "run_id": "run",
        "gate": "code-review",
        "reviewers": ["reviewer"],
        "findings": (0..count).map(|at| reporter(at, again)).collect::<Vec<_>>(),
        // Or the same findings would make the second round a retry.
        "coverage_summary": if again { "second round" } else { "first round" },
        "completeness_check": true,
        "invocation_evidence": [evidence],
    });
    submission.to_string()
}

/// All titles share half of their words.
fn title(at: usize, again: bool) -> String {
    format!(
        "Result of load{at} is {}not checked in step{at} of job{at}",
        if again { "still " } else { "" }
    )
}

fn report(title: &str, artifact: String) -> Value {
    json!({ "title": title, "severity": "high", "artifact": artifact })
}

fn reworded(at: usize, again: bool) -> Value {
    report(&title(at, again), format!("src/jobs.rs:{}", at * 20 + if again { 15 } else { 1 }))
}

fn moved(at: usize, again: bool) -> Value {
    report(&title(at, again), format!("{}/job{at}.rs:7", if again { "lib" } else { "src" }))
}

fn repeated(at: usize, _: bool) -> Value {
    report("Result is not checked", format!("src/jobs.rs:{}", at + 1))
}

//! Fits the weights of triage's model to labelled threads, and measures how well they do.
//! `tests/corpus/train` runs it on the project's own labels.
//!
//! ```text
//! cargo run --example train_triage -- \
//!     [--write WEIGHTS.rs] [--misses] ([--test] LABELS.jsonl SNAPSHOTS)...
//! ```
//!
//! A labels file has one `{"id": THREAD, "label": "deferred" | "no"}` a line; other lines are
//! skipped. A set given with `--test` is only measured: nothing is fitted to it, and `--misses`
//! never lists its threads.

mod corpus;
mod figures;
mod fit;
mod prior;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use docket_audit::triage::model::Model;
use docket_proto::Confidence;

use crate::corpus::{Example, Set};
use crate::figures::Figures;
use crate::fit::{Weights, fit};

const FOLDS: u64 = 10;
const USAGE: &str =
    "usage: train_triage [--write WEIGHTS.rs] [--misses] ([--test] LABELS SNAPSHOTS)...";

fn main() -> Result<(), Box<dyn Error>> {
    let (mut output, mut lists_misses) = (None, false);
    let (mut sets, mut tests) = (Vec::new(), Vec::new());
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().map(PathBuf::from).ok_or(USAGE);
        match argument.as_str() {
            "--write" => output = Some(value()?),
            "--misses" => lists_misses = true,
            "--test" => tests.push(Set::read(&value()?, &value()?)?),
            labels => sets.push(Set::read(Path::new(labels), &value()?)?),
        }
    }
    if sets.is_empty() {
        return Err(USAGE.into());
    }

    let examples = || sets.iter().flat_map(|set| &set.examples);
    let (prior, fitted) = (prior::weights(), fit(examples()));
    let of_folds: Vec<_> =
        (0..FOLDS).map(|fold| fit(examples().filter(|e| e.pull % FOLDS != fold))).collect();
    let without = |example: &Example| &of_folds[(example.pull % FOLDS) as usize];

    println!("{}", Figures::HEADER);
    let print = |set: &Set, method: &str, judge: &dyn Fn(&Example) -> Option<Confidence>| {
        println!("| {} | {method} {}", set.name, Figures::of(set.examples.iter(), judge));
    };
    for set in &sets {
        print(set, "cross-validated", &|example| example.judge(without(example)));
        print(set, "as built", &|example| example.as_built);
        if lists_misses {
            set.examples.iter().for_each(|example| list_if_missed(example, without(example)));
        }
    }
    for set in &tests {
        print(set, "rules alone", &Example::judge_by_rules);
        print(set, "weights not fitted", &|example| example.judge(&prior));
        print(set, "as built", &|example| example.as_built);
    }
    if let Some(path) = output {
        fs::write(path, source(&fitted)?)?;
    }
    Ok(())
}

fn list_if_missed(example: &Example, weights: &Weights) {
    let confidence = example.judge(weights);
    if confidence.is_some_and(|level| level != Confidence::Low) != example.is_deferred {
        let label = if example.is_deferred { "deferred" } else { "no" };
        let found = confidence.map_or("unlisted", Confidence::label);
        let best = Model { weights }.best(&example.leads).map(|(lead, _)| lead);
        eprintln!("{} is {label}, but {found}: {best:?}", example.thread);
    }
}

fn source(weights: &Weights) -> Result<String, std::fmt::Error> {
    let mut source = String::from(
        "//! Log-odds for each feature. Written by the `train_triage` example: do not edit.\n\n\
         use super::cue::Cue::*;\n\
         use super::features::Feature::{self, *};\n\n\
         pub const WEIGHTS: &[(Feature, f32)] = &[\n",
    );
    for (feature, weight) in weights {
        // Adding zero turns a rounded -0.0 into 0.0.
        let rounded = (weight * 10.0).round() / 10.0 + 0.0;
        writeln!(source, "    ({feature:?}, {rounded:.1}),")?;
    }
    Ok(source + "];\n")
}

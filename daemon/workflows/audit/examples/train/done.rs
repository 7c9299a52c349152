//! Fits the model that tells whether work which was put off has been done.

use std::collections::HashMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use docket_audit::training::{Weighed, weigh};
use docket_audit::weights::Weights;
use docket_core::git::Checkout;
use docket_core::index::Index;
use docket_proto::Environment;
use serde_json::Value;

use crate::FOLDS;
use crate::corpus::{name_of, read_pulls};
use crate::fit::{Case, fit};

/// The order of the rules, as log-odds. It holds where the labels are too few to say more.
const PRIOR: [(&str, f32); 15] = [
    ("always", -1.5),
    ("sure clue of a fix", 3.0),
    ("fair clue of a fix", 2.0),
    ("weak clue of a fix", 1.0),
    ("sure clue of debt", -1.0),
    ("place unchanged", -0.5),
    ("surroundings unchanged", -0.5),
    ("no place", 0.5),
    ("a name came or went", 0.5),
    ("promised", 0.3),
    ("no lead", -1.5),
    ("strength of the lead", 0.3),
    ("margin of the lead", 0.3),
    ("strength of the lead, with no place", 0.2),
    ("margin of the lead, with no place", 0.2),
];

/// Into how many ranges the chances are cut, to see whether they come true.
const BANDS: usize = 5;

struct Example {
    set: String,
    weighed: Weighed,
    is_done: bool,
}

/// Each pair is a file of labels, and the folder that the scorer kept for it.
pub fn train(pairs: &[[PathBuf; 2]]) -> Result<Weights, Box<dyn Error>> {
    let (mut examples, mut known) = (Vec::new(), HashMap::new());
    for [labels, folder] in pairs {
        if !known.contains_key(folder) {
            known.insert(folder, candidates(folder)?);
        }
        for line in fs::read_to_string(labels)?.lines() {
            let row: Value = serde_json::from_str(line)?;
            let id = row["id"].as_str().map_or_else(|| format!("r{}", row["id"]), String::from);
            let weighed = known.get_mut(folder).and_then(|all| all.remove(&id));
            examples.extend(weighed.zip(row["status"].as_str()).map(|(weighed, status)| Example {
                set: name_of(labels),
                weighed,
                is_done: status != "VALID",
            }));
        }
    }
    let prior = Weights(PRIOR.map(|(name, weight)| (name.to_owned(), weight)).into());
    let fit_to = |is_used: &dyn Fn(&Example) -> bool| {
        let cases = examples.iter().filter(|it| is_used(it));
        let cases = cases.map(|it| Case {
            is_so: it.is_done,
            worth: 1.0,
            alternatives: vec![&it.weighed.signs],
        });
        fit(&Vec::from_iter(cases), &prior)
    };
    let of_folds: Vec<_> =
        (0..FOLDS).map(|fold| fit_to(&|it| it.weighed.pull % FOLDS != fold)).collect();
    let chance =
        |it: &Example| of_folds[(it.weighed.pull % FOLDS) as usize].probability(&it.weighed.signs);

    println!("| Set | Done | Owed | Pairs in order: rules | model |\n|---|---|---|---|---|");
    for set in examples.chunk_by(|a, b| a.set == b.set) {
        let (done, owed): (Vec<_>, Vec<_>) = set.iter().partition(|it| it.is_done);
        let by_rules = in_order(&done, &owed, |it| it.weighed.is_closed_by_rules.into());
        let by_model = in_order(&done, &owed, chance);
        println!(
            "| {} | {} | {} | {by_rules:.2} | {by_model:.2} |",
            set[0].set,
            done.len(),
            owed.len()
        );
    }
    println!("\n| Chance of done | Findings | Share that is done |\n|---|---|---|");
    for band in 0..BANDS {
        let is_in_band =
            |it: &&Example| ((chance(it) * BANDS as f32) as usize).min(BANDS - 1) == band;
        let (done, owed): (Vec<_>, Vec<_>) =
            examples.iter().filter(is_in_band).partition(|it| it.is_done);
        let (all, least) = (done.len() + owed.len(), band as f32 / BANDS as f32);
        println!("| from {least:.1} | {all} | {:.2} |", done.len() as f32 / all.max(1) as f32);
    }
    Ok(fit_to(&|_| true))
}

fn candidates(folder: &Path) -> Result<HashMap<String, Weighed>, Box<dyn Error>> {
    let (environment, scratch) = (Environment::of_this_process(), tempfile::tempdir()?);
    let checkout = Checkout::discover(&environment, &folder.join("code"))?;
    let index = Index::open(&scratch.path().join("index"), 0)?;
    let all = weigh(&index, &checkout, read_pulls(&folder.join("raw"))?)?;
    Ok(all.into_iter().map(|it| (it.id.clone(), it)).collect())
}

/// The share of pairs of a done and an owed one in which the done one scores higher. A tie is half.
fn in_order(done: &[&Example], owed: &[&Example], score: impl Fn(&Example) -> f32) -> f32 {
    let pairs =
        done.iter().flat_map(|done| owed.iter().map(|owed| score(done).total_cmp(&score(owed))));
    let halves: i32 = pairs.map(|order| order as i32 + 1).sum();
    halves as f32 / (2 * done.len() * owed.len()).max(1) as f32
}

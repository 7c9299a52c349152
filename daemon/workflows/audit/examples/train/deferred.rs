//! Fits the model that tells whether a sentence puts work off.

use std::error::Error;
use std::path::PathBuf;

use docket_audit::weights::Weights;

use crate::corpus::{Example, INVENTED, Set};
use crate::figures::Figures;
use crate::fit::fit;
use crate::{FOLDS, prior};

pub fn train(pairs: &[[PathBuf; 2]]) -> Result<Weights, Box<dyn Error>> {
    let sets = pairs.iter().map(|[labels, threads]| match labels.to_str() {
        Some("--invented") => Set::invented(threads),
        _ => Set::read(labels, threads),
    });
    let sets = sets.collect::<Result<Vec<_>, _>>()?;
    let fit_to = |is_used: &dyn Fn(&Set, &Example) -> bool| {
        let examples =
            sets.iter().flat_map(|set| set.examples.iter().filter(move |it| is_used(set, it)));
        let mut weights = fit(&Vec::from_iter(examples.map(Example::case)), &prior::weights());
        weights.0.remove(INVENTED);
        weights
    };
    let of_folds: Vec<_> =
        (0..FOLDS).map(|fold| fit_to(&|_, it| it.pull % FOLDS != fold)).collect();

    println!("{}", Figures::HEADER);
    for set in &sets {
        let judge = |it: &Example| it.judge(&of_folds[(it.pull % FOLDS) as usize]);
        println!(
            "| {} | other pull requests {}",
            set.name,
            Figures::of(set.examples.iter(), judge)
        );
        // Sets of one archive start with the same word.
        let archive = |set: &Set| set.name.split('-').next().map(String::from);
        let of_others = fit_to(&|other, _| archive(other) != archive(set));
        let figures = Figures::of(set.examples.iter(), |it| it.judge(&of_others));
        println!("| {} | other archives {figures}", set.name);
    }
    Ok(fit_to(&|_, _| true))
}

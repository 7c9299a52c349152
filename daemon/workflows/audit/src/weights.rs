//! A logistic model: a weight for each named sign, as the files in `weights/` hold them.
//!
//! The `train` example writes those files. This module is public for its sake.

use std::collections::HashMap;

/// What speaks for or against something, each with how strongly it is there: mostly 1.
pub type Signs = Vec<(String, f32)>;

#[derive(Clone, Debug, Default)]
pub struct Weights(pub HashMap<String, f32>);

impl Weights {
    /// From lines of a weight, a tab and a name.
    pub fn parse(file: &str) -> Self {
        let rows = file.lines().filter(|line| !line.starts_with('#')).map(|line| {
            let (weight, name) = line.split_once('\t').expect("the line has a tab");
            (name.to_owned(), weight.parse().expect("the weight is a number"))
        });
        Self(rows.collect())
    }

    /// From 0 to 1. A sign that has no weight counts for nothing.
    pub fn probability(&self, signs: &Signs) -> f32 {
        let weighed =
            signs.iter().filter_map(|(name, strength)| Some(self.0.get(name)? * strength));
        1.0 / (1.0 + (-weighed.sum::<f32>()).exp())
    }
}

//! Fits the weights in `weights/` to labels, and measures how well they do.
//! `tests/corpus/train` runs it on the project's own labels.
//!
//! ```text
//! cargo run --example train -- deferred WEIGHTS.tsv [--invented THREADS] (LABELS SNAPSHOTS)...
//! cargo run --example train -- done WEIGHTS.tsv (LABELS KEPT_FOLDER)...
//! ```

mod corpus;
mod deferred;
mod done;
mod figures;
mod fit;
mod prior;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const FOLDS: u64 = 10;
const USAGE: &str = "usage: train deferred WEIGHTS [--invented THREADS] (LABELS SNAPSHOTS)...
       train done WEIGHTS (LABELS KEPT_FOLDER)...";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let ([[model, output], pairs @ ..], []) = arguments.as_chunks() else {
        return Err(USAGE.into());
    };
    let weights = match model.to_str() {
        Some("deferred") if !pairs.is_empty() => deferred::train(pairs)?,
        Some("done") if !pairs.is_empty() => done::train(pairs)?,
        _ => return Err(USAGE.into()),
    };
    Ok(fs::write(output, fit::file(&weights)?)?)
}

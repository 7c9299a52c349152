//! Seeded input for tests, in every crate. `docs/reliability.md` has the variables.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn variable(name: &str) -> Option<u32> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// `quick` cases for each of `DOCKET_ROUNDS`, from `DOCKET_SEED`.
pub fn config(quick: u32) -> ProptestConfig {
    ProptestConfig {
        cases: quick * variable("DOCKET_ROUNDS").unwrap_or(1),
        rng_seed: RngSeed::Fixed(variable("DOCKET_SEED").unwrap_or(1).into()),
        max_shrink_time: 30_000,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Up to `most` of the tokens that `|` separates in `tokens`, and now and then any character.
pub fn text(tokens: &'static str, most: usize) -> impl Strategy<Value = String> {
    let token = prop::sample::select(tokens.split('|').collect::<Vec<_>>()).prop_map(String::from);
    let piece = prop_oneof![20 => token, 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..=most).prop_map(|pieces| pieces.concat())
}

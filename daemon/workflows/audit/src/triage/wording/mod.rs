//! How reviewers word things: the patterns behind each [`Cue`].

mod languages;
mod look_alikes;
mod places;
mod stances;
mod times;

use super::cue::Cue;

pub const STOCK_PHRASES: [&str; 7] = [
    "Valid observation — flagged for design decision",
    "out of scope for this fix cycle",
    "requires a dedicated cleanup commit",
    "left open for human review",
    "future improvement",
    "beyond this PR's scope",
    "requires team consensus",
];

pub fn patterns() -> impl Iterator<Item = (Cue, &'static str)> {
    let tables = [
        places::PATTERNS,
        times::PATTERNS,
        languages::PATTERNS,
        look_alikes::PATTERNS,
        stances::PATTERNS,
    ];
    tables.into_iter().flatten().copied()
}

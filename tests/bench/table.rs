//! Measurements as rows of a Markdown table.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

/// A build may cost this many times what another does before its row is marked.
const TOLERATED: f64 = 1.2;

/// Less is better.
#[derive(Clone, Copy)]
pub enum Amount {
    Time(Duration),
    Kilobytes(f64),
    Megabytes(f64),
    Points(f64),
}

/// One build against its target.
pub struct Row {
    pub work: String,
    pub measured: Amount,
    pub baseline: String,
    pub against: Amount,
    pub limit: f64,
}

/// The same work on two builds.
pub struct Comparison<'a> {
    pub work: &'a str,
    pub this: Amount,
    pub other: Amount,
}

impl Amount {
    pub fn least(self, other: Self) -> Self {
        if other.number() < self.number() { other } else { self }
    }

    fn over(self, other: Self) -> f64 {
        self.number() / other.number()
    }

    fn number(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Kilobytes(number) | Self::Megabytes(number) | Self::Points(number) => number,
        }
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{time:.1?}"),
            Self::Kilobytes(size) => write!(f, "{size:.1} kB"),
            Self::Megabytes(size) => write!(f, "{size:.1} MB"),
            Self::Points(points) => write!(f, "{points}"),
        }
    }
}

impl Row {
    pub const HEADER: &str =
        "| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|";

    pub fn is_missed(&self) -> bool {
        self.measured.over(self.against) > self.limit
    }
}

impl Display for Row {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { work, measured, baseline, against, limit } = self;
        let ratio = measured.over(*against);
        let digits = if ratio < 0.1 { 4 } else { 2 };
        let mark = if self.is_missed() { ", **missed**" } else { "" };
        write!(f, "| {work} | {measured} | {baseline}, {against} | {ratio:.digits$} ")?;
        write!(f, "| ≤ {}{mark} |", (limit * 1e4).round() / 1e4)
    }
}

impl Comparison<'_> {
    pub const HEADER: &'static str =
        "| Work | This build | The other | Ratio | Target |\n|---|---|---|---|---|";

    pub fn is_worse(&self) -> bool {
        self.this.over(self.other) > TOLERATED
    }
}

impl Display for Comparison<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { work, this, other } = self;
        let (ratio, mark) = (this.over(*other), if self.is_worse() { ", **worse**" } else { "" });
        write!(f, "| {work} | {this} | {other} | {ratio:.2} | ≤ {TOLERATED}{mark} |")
    }
}

pub fn print_skipped(skipped: &[(String, String)]) {
    for (work, why) in skipped {
        println!("| {work} | not run: {why} | | | |");
    }
}

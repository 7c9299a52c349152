//! Precision and recall, as a row of a Markdown table.

use std::fmt;

use docket_proto::Confidence;

use crate::corpus::Example;

#[derive(Default)]
pub struct Figures {
    all: Tally,
    high: Tally,
    medium: Tally,
    low: Tally,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    threads: u32,
    deferred: u32,
}

impl Figures {
    pub const HEADER: &str = "\
        | Set | Method | Precision | Recall | F1 | Recall with low | Share listed | High | Medium | Low |\n\
        |---|---|---|---|---|---|---|---|---|---|";

    pub fn of<'a>(
        examples: impl Iterator<Item = &'a Example>,
        judge: impl Fn(&Example) -> Option<Confidence>,
    ) -> Self {
        let mut figures = Self::default();
        for example in examples {
            figures.all.count(example);
            match judge(example) {
                Some(Confidence::High) => figures.high.count(example),
                Some(Confidence::Medium) => figures.medium.count(example),
                Some(_) => figures.low.count(example),
                None => {}
            }
        }
        figures
    }
}

impl Tally {
    fn count(&mut self, example: &Example) {
        self.threads += 1;
        self.deferred += u32::from(example.is_deferred);
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { all, high, medium, low } = self;
        let (sure, hits) = (high.threads + medium.threads, high.deferred + medium.deferred);
        let ratios = [
            (hits, sure),
            (hits, all.deferred),
            (2 * hits, sure + all.deferred),
            (hits + low.deferred, all.deferred),
            (sure + low.threads, all.threads),
        ];
        for (part, whole) in ratios {
            write!(f, "| {:.2} ", f64::from(part) / f64::from(whole.max(1)))?;
        }
        for level in [high, medium, low] {
            write!(f, "| {}/{} ", level.deferred, level.threads)?;
        }
        f.write_str("|")
    }
}

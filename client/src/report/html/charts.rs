//! The page's charts. They are laid out in percent, so they fit any width and their text stays legible.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use docket_proto::{Classification, Finding};
use jiff::Timestamp;
use jiff::tz::TimeZone;

const FEWEST_COLUMNS: i32 = 6;
const MOST_COLUMNS: i32 = 16;
const MOST_ROWS: usize = 8;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// The findings behind one bar.
#[derive(Clone, Copy, Default)]
struct VerdictCounts {
    valid: usize,
    resolved: usize,
    stale: usize,
}

/// One colour of a bar, in percent of the longest bar.
struct Segment {
    class: Classification,
    start: f64,
    length: f64,
}

impl VerdictCounts {
    fn add(&mut self, finding: &Finding) {
        match finding.classification {
            Classification::Valid => self.valid += 1,
            Classification::Resolved => self.resolved += 1,
            _ => self.stale += 1,
        }
    }

    fn total(&self) -> usize {
        self.valid + self.resolved + self.stale
    }

    fn describe(&self) -> String {
        format!("{} still owed, {} resolved, {} stale", self.valid, self.resolved, self.stale)
    }

    fn segments(&self, longest: &usize) -> Vec<Segment> {
        let parts = [
            (Classification::Valid, 0, self.valid),
            (Classification::Resolved, self.valid, self.resolved),
            (Classification::Stale, self.valid + self.resolved, self.stale),
        ];
        let segments = parts.into_iter().filter(|&(.., count)| count > 0);
        segments
            .map(|(class, before, count)| Segment {
                class,
                start: percent(before, *longest),
                length: percent(count, *longest),
            })
            .collect()
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// Findings by when they were put off, up to the time of the audit.
#[derive(Template)]
#[template(path = "timeline.html")]
pub struct Timeline {
    columns: Vec<Column>,
    longest: usize,
}

struct Column {
    label: String,
    tally: VerdictCounts,
}

impl Timeline {
    pub fn new(findings: &[&Finding], now: Timestamp) -> Option<Self> {
        let dated: Vec<_> =
            findings.iter().filter_map(|&it| Some((month_of(it.deferred_at?), it))).collect();
        let months = || dated.iter().map(|&(month, _)| month);
        let scale = TimeScale::spanning(months().min()?, months().max()?.max(month_of(now)));
        let mut columns: Vec<_> =
            scale.labels().map(|label| Column { label, tally: VerdictCounts::default() }).collect();
        dated.iter().for_each(|&(month, finding)| columns[scale.index(month)].tally.add(finding));
        let longest = columns.iter().map(|column| column.tally.total()).max()?;
        Some(Self { columns, longest })
    }

    fn width(&self) -> f64 {
        percent(1, self.columns.len())
    }

    /// Each column with its left edge and its height.
    fn placed(&self) -> impl Iterator<Item = (&Column, f64, f64)> {
        self.columns.iter().enumerate().map(|(index, column)| {
            let height = percent(column.tally.total(), self.longest);
            (column, percent(index, self.columns.len()), height)
        })
    }
}

/// How much was put off in each period, against how much was paid down in it.
#[derive(Template)]
#[template(path = "flow.html")]
pub struct Flow {
    periods: Vec<FlowPeriod>,
}

struct FlowPeriod {
    label: String,
    put_off: usize,
    paid: usize,
}

impl Flow {
    pub fn new(findings: &[&Finding], now: Timestamp) -> Option<Self> {
        let put_off: Vec<_> =
            findings.iter().filter_map(|it| it.deferred_at).map(month_of).collect();
        // One whose end has no date counts as paid when it was put off.
        let settled = findings.iter().filter(|it| it.classification != Classification::Valid);
        let paid: Vec<_> =
            settled.filter_map(|it| it.settled_at.max(it.deferred_at)).map(month_of).collect();
        let months = || put_off.iter().chain(&paid).copied();
        let scale = TimeScale::spanning(months().min()?, months().max()?.max(month_of(now)));
        let mut periods: Vec<_> =
            scale.labels().map(|label| FlowPeriod { label, put_off: 0, paid: 0 }).collect();
        put_off.iter().for_each(|&month| periods[scale.index(month)].put_off += 1);
        paid.iter().for_each(|&month| periods[scale.index(month)].paid += 1);
        Some(Self { periods })
    }

    fn width(&self) -> f64 {
        percent(1, self.periods.len())
    }

    fn placed(&self) -> impl Iterator<Item = (&FlowPeriod, f64)> {
        self.periods.iter().enumerate().map(|(index, it)| (it, percent(index, self.periods.len())))
    }

    /// Each with its colour, left edge, count and height.
    fn bars(&self, period: &FlowPeriod) -> Vec<(Classification, u8, usize, f64)> {
        let longest =
            self.periods.iter().map(|it| it.put_off.max(it.paid)).max().unwrap_or_default();
        let both = [
            (Classification::Valid, 13, period.put_off),
            (Classification::Resolved, 51, period.paid),
        ];
        both.into_iter()
            .filter(|it| it.2 > 0)
            .map(|(class, x, count)| (class, x, count, percent(count, longest)))
            .collect()
    }
}

/// Months since the year 0.
fn month_of(time: Timestamp) -> i32 {
    let date = TimeZone::UTC.to_datetime(time);
    12 * i32::from(date.year()) + i32::from(date.month()) - 1
}

/// Periods of `step` months, numbered from the year 0.
struct TimeScale {
    step: i32,
    first: i32,
    last: i32,
}

impl TimeScale {
    /// The finest of months, quarters and whole years that fits.
    fn spanning(first_month: i32, last_month: i32) -> Self {
        let mut step = 1;
        while last_month.div_euclid(step) - first_month.div_euclid(step) >= MOST_COLUMNS {
            step = if step == 1 { 3 } else { (step / 12 + 1) * 12 };
        }
        let last = last_month.div_euclid(step);
        Self { step, first: first_month.div_euclid(step).min(last + 1 - FEWEST_COLUMNS), last }
    }

    fn index(&self, month: i32) -> usize {
        (month.div_euclid(self.step) - self.first) as usize
    }

    fn labels(&self) -> impl Iterator<Item = String> {
        (self.first..=self.last).map(|period| {
            let start = period * self.step;
            let (year, month) = (start.div_euclid(12), start.rem_euclid(12) as usize);
            match self.step {
                1 => format!("{} ’{:02}", MONTHS[month], year % 100),
                3 => format!("Q{} ’{:02}", month / 3 + 1, year % 100),
                12 => year.to_string(),
                _ => format!("{year}–{:02}", (year + self.step / 12 - 1) % 100),
            }
        })
    }
}

/// Findings by some key, with the most debt first.
#[derive(Template)]
#[template(path = "ranking.html")]
pub struct Ranking<'a> {
    heading: &'static str,
    /// The filter that a click on a row sets.
    filter: &'static str,
    rows: Vec<(&'a str, VerdictCounts)>,
    /// The rows that there is no room for.
    others: Vec<(&'a str, VerdictCounts)>,
    longest: usize,
}

impl<'a> Ranking<'a> {
    pub fn new(
        heading: &'static str,
        filter: &'static str,
        findings: &[&'a Finding],
        key: fn(&Finding) -> &str,
    ) -> Self {
        let mut tallies: BTreeMap<_, VerdictCounts> = BTreeMap::new();
        findings.iter().for_each(|&finding| tallies.entry(key(finding)).or_default().add(finding));
        let mut rows: Vec<_> = tallies.into_iter().collect();
        rows.sort_by_key(|(_, tally)| Reverse((tally.valid, tally.total())));
        let others = rows.split_off(rows.len().min(MOST_ROWS));
        let longest = rows.iter().map(|(_, tally)| tally.total()).max().unwrap_or_default();
        Self { heading, filter, rows, others, longest }
    }

    fn owed_in_others(&self) -> usize {
        self.others.iter().map(|(_, tally)| tally.valid).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first label, the last, and how many there are.
    fn axis(first: &str, last: &str) -> String {
        let month = |date| month_of(format!("{date}-15T00:00Z").parse().unwrap());
        let scale = TimeScale::spanning(month(first), month(last));
        let labels: Vec<_> = scale.labels().collect();
        assert_eq!(scale.index(month(last)), labels.len() - 1);
        format!(
            "{} to {}: {}",
            labels[scale.index(month(first))],
            labels.last().unwrap(),
            labels.len()
        )
    }

    #[test]
    fn the_time_axis_takes_the_finest_unit_that_fits() {
        assert_eq!(axis("2026-02", "2026-02"), "Feb ’26 to Feb ’26: 6");
        assert_eq!(axis("2025-01", "2026-04"), "Jan ’25 to Apr ’26: 16");
        assert_eq!(axis("2024-12", "2026-04"), "Q4 ’24 to Q2 ’26: 7");
        assert_eq!(axis("2014-12", "2026-04"), "2014 to 2026: 13");
        assert_eq!(axis("2008-01", "2026-04"), "2008–09 to 2026–27: 10");
    }
}

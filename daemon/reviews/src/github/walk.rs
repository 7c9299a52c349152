//! Decides which pages of a list to read, newest update first, and what they prove.
//!
//! A walk first catches up from the top to the stored span, then extends the span downwards to
//! the start of the period. An entry that changes meanwhile jumps to the top, above the span's
//! new end, where the next walk finds it.

use jiff::{SignedDuration, Timestamp};

use super::query::Page;
use crate::collection::Span;

/// Changes this recent may not be listed yet, or may share their second with later ones.
pub const SETTLING: SignedDuration = SignedDuration::from_mins(5);
const SECOND: SignedDuration = SignedDuration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Walk {
    /// True once the entries of all accepted pages are stored.
    pub span: Span,
    start: Timestamp,
    phase: Phase,
}

#[derive(Clone, Debug)]
enum Phase {
    /// `until` is what the first page promised, to be claimed on reaching the span.
    CatchingUp {
        cursor: Option<String>,
        until: Option<Timestamp>,
    },
    Extending,
    Done,
}

/// What a walk needs to know of a page.
pub struct Seen<'a> {
    /// When each entry was last updated.
    pub times: &'a [Timestamp],
    /// The cursor of the next page, if there is one.
    pub next: Option<&'a str>,
    /// GitHub's clock when it answered.
    pub at: Timestamp,
}

impl Walk {
    /// A walk that leaves `span` covering everything since `start`.
    pub fn new(span: Span, start: Timestamp) -> Self {
        let phase = match span.until {
            Some(_) => Phase::CatchingUp { cursor: None, until: None },
            None => Phase::Extending,
        };
        Self { span, start, phase }
    }

    /// A walk to the end of a list whose changes another walk catches.
    pub fn to_the_end(span: Span) -> Self {
        let mut walk = Self { span, start: Timestamp::UNIX_EPOCH, phase: Phase::Done };
        walk.extend_if_needed();
        walk
    }

    pub fn next_page(&self) -> Option<Page<'_>> {
        match &self.phase {
            // Usually little has changed.
            Phase::CatchingUp { cursor: None, .. } => Some(Page { size: 30, after: None }),
            Phase::CatchingUp { cursor, .. } => Some(Page { size: 100, after: cursor.as_deref() }),
            Phase::Extending => Some(Page { size: 100, after: self.span.cursor.as_deref() }),
            Phase::Done => None,
        }
    }

    /// Whether an entry of the page that was just asked for belongs in the index.
    pub fn wants(&self, updated_at: Timestamp) -> bool {
        updated_at >= self.span.since.map_or(self.start, |since| since.min(self.start))
    }

    pub fn accept(&mut self, page: &Seen<'_>) {
        let after_newest =
            page.times.first().map_or(Timestamp::UNIX_EPOCH, |&newest| later(newest));
        let promised = after_newest.min(page.at.checked_sub(SETTLING).unwrap_or(page.at));
        let reaches = |time: Timestamp| page.times.last().is_some_and(|&oldest| oldest < time);

        match &self.phase {
            Phase::CatchingUp { until, .. } => {
                let until = Some(until.unwrap_or(promised));
                if page.next.is_none() || self.span.until.is_some_and(reaches) {
                    self.span.until = self.span.until.max(until);
                    self.extend_if_needed();
                } else {
                    self.phase = Phase::CatchingUp { cursor: page.next.map(String::from), until };
                }
            }
            Phase::Extending => {
                self.span.until.get_or_insert(promised);
                let reached = if reaches(self.start) {
                    // The cursor stays, since the rest of this page is not stored.
                    Some(self.start)
                } else {
                    self.span.cursor = page.next.map(String::from);
                    // Entries of the same second may follow on the next page.
                    let above_oldest = page.times.last().map(|&oldest| later(oldest));
                    page.next.map_or(Some(Timestamp::UNIX_EPOCH), |_| above_oldest)
                };
                self.span.since = self.span.since.into_iter().chain(reached).min();
                self.extend_if_needed();
            }
            Phase::Done => {}
        }
    }

    /// Starts again from the top, for when GitHub no longer knows a stored cursor.
    pub fn forget_cursor(&mut self) {
        self.span.cursor = None;
    }

    pub fn abandon(&mut self) {
        self.phase = Phase::Done;
    }

    fn extend_if_needed(&mut self) {
        let is_covered = self.span.since.is_some_and(|since| since <= self.start);
        self.phase = if is_covered { Phase::Done } else { Phase::Extending };
    }
}

fn later(time: Timestamp) -> Timestamp {
    time.checked_add(SECOND).unwrap_or(time)
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BTreeMap;

    use super::*;

    /// A list of update times by number, and the copy that walks make of it.
    #[derive(Default)]
    struct World {
        clock: i64,
        server: BTreeMap<u64, i64>,
        copy: BTreeMap<u64, i64>,
        span: Span,
    }

    fn time(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    impl World {
        /// Reads the next page of three entries. False if the walk wanted none.
        fn step(&mut self, walk: &mut Walk) -> bool {
            let Some(page) = walk.next_page() else { return false };
            let after =
                page.after.map(|cursor| serde_json::from_str::<(i64, u64)>(cursor).unwrap());
            let mut rows: Vec<_> = self.server.iter().map(|(&number, &at)| (at, number)).collect();
            rows.retain(|&row| after.is_none_or(|after| row < after));
            rows.sort_by_key(|&row| Reverse(row));
            let next = (rows.len() > 3).then(|| serde_json::to_string(&rows[2]).unwrap());
            rows.truncate(3);

            let wanted = rows.iter().filter(|(at, _)| walk.wants(time(*at)));
            self.copy.extend(wanted.map(|&(at, number)| (number, at)));
            let times: Vec<_> = rows.iter().map(|&(at, _)| time(at)).collect();
            walk.accept(&Seen { times: &times, next: next.as_deref(), at: time(self.clock) });
            self.span = walk.span.clone();
            true
        }

        fn finish(&mut self, start: i64) -> usize {
            let mut walk = Walk::new(self.span.clone(), time(start));
            std::iter::from_fn(|| self.step(&mut walk).then_some(())).count()
        }
    }

    #[test]
    fn nothing_new_is_one_page_even_after_a_burst() {
        let server = (0..20).map(|number| (number, 1000)).collect();
        let mut world = World { clock: 9000, server, ..World::default() };
        assert_eq!([world.finish(0), world.finish(0)], [7, 1]);
    }

    #[test]
    fn interrupted_walks_over_a_changing_list_miss_nothing() {
        for seed in 0..500_u64 {
            let mut state = seed;
            let mut random = |below: u64| {
                state = state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1_442_695_040_888_963_407);
                (state >> 33) % below
            };
            let server =
                (0..random(30)).map(|number| (number, 1000 + 100 * random(10) as i64)).collect();
            let mut world = World { clock: 2000, server, ..World::default() };
            for _ in 0..8 {
                let mut walk =
                    Walk::new(world.span.clone(), time(random(world.clock as u64) as i64));
                for _ in 0..random(5) {
                    world.clock += [0, 0, 1, 400][random(4) as usize];
                    for _ in 0..random(4) {
                        world.server.insert(random(40), world.clock);
                    }
                    world.step(&mut walk);
                }
            }
            let start = random(world.clock as u64) as i64;
            world.finish(start);
            for (number, at) in world.server.iter().filter(|(_, at)| **at >= start) {
                assert_eq!(world.copy.get(number), Some(at), "seed {seed}");
            }
            world.finish(0);
            assert_eq!(world.copy, world.server, "seed {seed}");
        }
    }
}

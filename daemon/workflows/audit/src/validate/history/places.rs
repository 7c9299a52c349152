//! Numbers, each with a place in a segment.

use serde::{Deserialize, Serialize};

const ROW: usize = size_of::<u64>() + size_of::<u32>();

/// Rows of fixed width. A question loads those of all history, and so they are never decoded.
#[derive(Clone, Serialize, Deserialize)]
pub struct Places(#[serde(with = "serde_bytes")] Vec<u8>);

impl Places {
    pub fn sorted(rows: impl Iterator<Item = (u64, usize)>) -> Self {
        let mut rows: Vec<_> = rows.collect();
        rows.sort_unstable();
        rows.dedup();
        rows.into_iter().collect()
    }

    pub fn len(&self) -> usize {
        self.rows().len()
    }

    pub fn place(&self, row: usize) -> usize {
        split(&self.rows()[row]).1
    }

    /// The places of `number`, if the rows are sorted.
    pub fn of(&self, number: u64) -> impl Iterator<Item = usize> {
        let from = &self.rows()[self.rows().partition_point(|it| split(it).0 < number)..];
        from.iter().map(split).take_while(move |it| it.0 == number).map(|it| it.1)
    }

    pub fn last_row_up_to(&self, number: u64) -> Option<usize> {
        self.rows().iter().rposition(|it| split(it).0 <= number)
    }

    fn rows(&self) -> &[[u8; ROW]] {
        self.0.as_chunks().0
    }
}

fn split(&[number @ .., a, b, c, d]: &[u8; ROW]) -> (u64, usize) {
    (u64::from_le_bytes(number), u32::from_le_bytes([a, b, c, d]) as usize)
}

impl FromIterator<(u64, usize)> for Places {
    fn from_iter<I: IntoIterator<Item = (u64, usize)>>(rows: I) -> Self {
        let bytes = |(number, place): (u64, usize)| {
            number.to_le_bytes().into_iter().chain((place as u32).to_le_bytes())
        };
        Self(rows.into_iter().flat_map(bytes).collect())
    }
}

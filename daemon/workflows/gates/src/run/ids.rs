//! Hands out ids of the form `F-001`.

use std::collections::HashSet;

#[derive(Default)]
pub struct Ids {
    /// Wider than any number that is read, so that it cannot overflow.
    highest: u128,
    reserved: HashSet<String>,
}

impl Ids {
    /// Keeps `id` from being handed out, without counting on from it.
    pub fn reserve(&mut self, id: &str) {
        self.reserved.insert(id.into());
    }

    /// Later ids come after `id`.
    pub fn count(&mut self, id: &str) {
        let digits = id.strip_prefix("F-").filter(|it| it.bytes().all(|c| c.is_ascii_digit()));
        match digits.map(str::parse::<u64>) {
            Some(Ok(number)) => self.highest = self.highest.max(number.into()),
            Some(Err(_)) => self.reserve(id),
            None => {}
        }
    }

    pub fn next(&mut self) -> String {
        loop {
            self.highest += 1;
            let id = format!("F-{:03}", self.highest);
            if !self.reserved.contains(&id) {
                return id;
            }
        }
    }
}
